"""A PyRat maze: its passages, its cheese and where the players start."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import shown, whole

MAX_CELLS = 10_000
MAX_MUD_TURNS = 10_000
STAY = "stay"
Adjacency = dict[int, dict[int, int]]


@dataclass(frozen=True)
class Maze:
    """Cell `row * width + column` has a passage of `adjacency[cell][neighbour]` turns.

    A cell that `adjacency` lacks is a hole, and a neighbour that it lacks is behind a wall.
    """

    width: int
    height: int
    adjacency: Adjacency
    cheese: tuple[int, ...]
    rat: int
    python: int
    title: str = field(default="", compare=False)
    source: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        width, height = checked_size(self.width, self.height)
        self._set(width=width, height=height, adjacency=_numbered(self.adjacency))
        self._check_passages()
        self._set(
            cheese=tuple(sorted(self.checked_cell(cell, ("cheese",)) for cell in self.cheese)),
            rat=self.checked_cell(self.rat, ("rat",)),
            python=self.checked_cell(self.python, ("python",)),
        )
        self._check_cheese()

    def __hash__(self) -> int:
        return hash((self.width, self.height, self.cheese, self.rat, self.python))

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _check_passages(self) -> None:
        for cell, passages in self.adjacency.items():
            if not 0 <= cell < self.cells:
                fix = f"use cells 0 to {self.cells - 1}, or correct 'width' and 'height'"
                raise InputError(f"cell {cell} is off the maze; {fix}", ("adjacency", cell))
            for other, turns in passages.items():
                if problem := self._passage_problem(cell, other, turns):
                    raise InputError(f"passage {cell} -> {other} {problem}", ("adjacency", cell))

    def _passage_problem(self, cell: int, other: int, turns: int) -> str | None:
        if other not in grid_neighbours(cell, self.width, self.height).values():
            return f"joins cells that do not touch at width {self.width}; correct it, or 'width'"
        if not 1 <= turns <= MAX_MUD_TURNS:
            return f"takes {turns} turns; use 1 to {MAX_MUD_TURNS:,}, or remove it for a wall"
        if self.adjacency.get(other, {}).get(cell) != turns:
            return f"is not the same both ways; list {cell}: {turns} under {other}"
        return None

    def _check_cheese(self) -> None:
        if not self.cheese:
            raise InputError("there is no cheese; list at least one cell", ("cheese",))
        for cell, count in Counter(self.cheese).items():
            if count > 1:
                raise InputError(f"cell {cell} is listed twice; keep one", ("cheese",))
            if cell in (self.rat, self.python):
                raise InputError(f"a player starts on cell {cell}; move one of them", ("cheese",))

    def checked_cell(self, value: object, key: Key = ()) -> int:
        """A cell's number, if one can stand there."""
        cell = whole(value, key)
        if cell not in self.adjacency:
            where = "a hole" if 0 <= cell < self.cells else "off the maze"
            raise InputError(f"cell {cell} is {where}; use a cell listed in 'adjacency'", key)
        return cell

    @property
    def cells(self) -> int:
        """How many cells there are, holes included."""
        return self.width * self.height

    @property
    def starts(self) -> list[int]:
        """The cells on which a player could start."""
        return sorted(self.adjacency.keys() - set(self.cheese))

    def exits(self, cell: int) -> dict[str, int]:
        """The neighbour in each direction that has a passage."""
        around = grid_neighbours(cell, self.width, self.height)
        return {move: other for move, other in around.items() if other in self.adjacency[cell]}

    def move_between(self, cell: int, other: int) -> str:
        """The move that leads to a neighbour; to any other cell, staying."""
        return next((move for move, to in self.exits(cell).items() if to == other), STAY)

    def longest_wait(self, cell: int) -> int:
        """The most turns that a player can spend stuck in mud on its way to this cell."""
        return max(self.adjacency[cell].values(), default=1) - 1

    def as_dict(self) -> dict[str, Any]:
        """The maze as plain values, for `Maze(**values)`."""
        return vars(self) | {"cheese": list(self.cheese)}


def checked_size(width: object, height: object) -> tuple[int, int]:
    """A width and height, if a maze can have them."""
    columns, rows = whole(width, ("width",)), whole(height, ("height",))
    if min(columns, rows) < 1 or not 2 <= columns * rows <= MAX_CELLS:
        fix = f"a maze has 2 to {MAX_CELLS:,} cells"
        raise InputError(f"{columns} by {rows} is not a possible size; {fix}", ("width",))
    return columns, rows


def grid_neighbours(cell: int, width: int, height: int) -> dict[str, int]:
    """The cells that touch this one, by direction."""
    row, column = divmod(cell, width)
    steps = {"north": (-1, 0), "south": (1, 0), "east": (0, 1), "west": (0, -1)}
    return {
        move: cell + down * width + right
        for move, (down, right) in steps.items()
        if 0 <= row + down < height and 0 <= column + right < width
    }


def _numbered(adjacency: object) -> Adjacency:
    """The passages with numbers for keys, since JSON can only have text."""
    return {
        cell: {
            other: whole(turns, ("adjacency", cell, other))
            for other, turns in _by_cell(passages, ("adjacency", cell)).items()
        }
        for cell, passages in _by_cell(adjacency, ("adjacency",)).items()
    }


def _by_cell(values: object, key: Key) -> dict[int, object]:
    if not isinstance(values, Mapping):
        form = "write passages as {cell: {neighbour: turns}}"
        raise InputError(f"{shown(values)} is not a mapping; {form}", key)
    numbered = {whole(cell, key): value for cell, value in values.items()}
    if len(numbered) < len(values):
        raise InputError("a cell is given twice; keep one", key)
    return dict(sorted(numbered.items()))


def checked_maze(maze: object) -> Maze:
    if not isinstance(maze, Maze):
        raise InputError(f"{shown(maze)} is not a maze; get one from ladderlab.read_maze")
    return maze
