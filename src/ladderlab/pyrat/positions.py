"""PyRat's rules, a turn at a time, as the engine `pyrat-game` 6.7 plays them."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.exact.arena import Arena, explore
from ladderlab.pyrat.maze import STAY, Maze

MAX_TURNS = 200_000
Player = Literal["rat", "python"]
PLAYERS: tuple[Player, Player] = ("rat", "python")
Where = int | tuple[int, int] | None
"""A cell, `(cell, turns until it gets there)` in mud, or `None` for the player's start."""


class Place(NamedTuple):
    """A player on `cell`, or stuck in mud and `wait` turns from reaching it."""

    cell: int
    wait: int = 0


class Position(NamedTuple):
    """A vertex of the arena. `cheese` is the cells that still have one."""

    rat: Place
    python: Place
    cheese: frozenset[int]
    rat_score: float = 0.0
    python_score: float = 0.0

    @property
    def winner(self) -> Player | None:
        """Who has won already, by a lead that the cheese left cannot close."""
        lead = self.rat_score - self.python_score
        if abs(lead) <= len(self.cheese):
            return None
        return "rat" if lead > 0 else "python"

    @property
    def over(self) -> bool:
        return not self.cheese or self.winner is not None

    def seen_by(self, player: Player) -> "Position":
        """The position with `player` as the rat, since the rules treat both alike."""
        if player == "rat":
            return self
        return Position(self.python, self.rat, self.cheese, self.python_score, self.rat_score)


def opening(maze: Maze) -> Position:
    """The position before the first turn."""
    return Position(Place(maze.rat), Place(maze.python), frozenset(maze.cheese))


def every_opening(maze: Maze) -> list[Position]:
    """The position before the first turn, for each pair of starting cells."""
    places = list(map(Place, maze.starts))
    return [Position(rat, python, frozenset(maze.cheese)) for rat in places for python in places]


def checked_position(
    maze: Maze, rat: object, python: object, cheese: Iterable[int] | None, score: Sequence[float]
) -> Position:
    """A position that a user describes, if the rules allow it. `None` is as at the start."""
    listed = maze.cheese if cheese is None else cheese
    left = frozenset(whole(cell) for cell in listed)
    if strays := sorted(left - set(maze.cheese)):
        raise InputError(f"cell {strays[0]} never had a cheese; choose from {list(maze.cheese)}")
    eaten = len(maze.cheese) - len(left)
    if tuple(score) not in [(half / 2, eaten - half / 2) for half in range(2 * eaten + 1)]:
        fix = f"give (rat, python) in halves that add up to {eaten}, the cheeses eaten"
        raise InputError(f"the score {shown(score)} is not possible; {fix}")
    return Position(
        _checked_place(maze, maze.rat if rat is None else rat, left),
        _checked_place(maze, maze.python if python is None else python, left),
        left,
        *map(float, score),
    )


def _checked_place(maze: Maze, value: object, cheese: frozenset[int]) -> Place:
    cell, wait = value if isinstance(value, tuple | list) and len(value) == 2 else (value, 0)
    place = Place(maze.checked_cell(cell), whole(wait))
    if not 0 <= place.wait <= (longest := maze.longest_wait(place.cell)):
        raise InputError(f"no mud ends on cell {cell} after {wait} turns; use 0 to {longest}")
    if place.cell in cheese and not place.wait:
        raise InputError(f"a player on cell {cell} has eaten its cheese; use another cell")
    return place


def moves(maze: Maze, place: Place) -> dict[str, Place]:
    """Where each move leads. Walking into a wall is left out, as it is the same as staying."""
    if place.wait:
        return {STAY: Place(place.cell, place.wait - 1)}
    turns, exits = maze.adjacency[place.cell], maze.exits(place.cell)
    return {STAY: place} | {move: Place(cell, turns[cell] - 1) for move, cell in exits.items()}


def arrive(position: Position, rat: Place, python: Place) -> Position:
    """The position once both players have moved to these places and eaten."""
    rat_eats, python_eats = (
        not place.wait and place.cell in position.cheese for place in (rat, python)
    )
    share = 0.5 if rat == python else 1.0
    eaten = [rat.cell] * rat_eats + [python.cell] * python_eats
    return Position(
        rat,
        python,
        position.cheese.difference(eaten) if eaten else position.cheese,
        position.rat_score + share * rat_eats,
        position.python_score + share * python_eats,
    )


def play_turn(maze: Maze, position: Position, rat_move: str, python_move: str) -> Position:
    """The position after both players have made a move, possible or not."""
    rat, python = moves(maze, position.rat), moves(maze, position.python)
    return arrive(position, rat.get(rat_move, rat[STAY]), python.get(python_move, python[STAY]))


def rat_arena(maze: Maze, starts: Iterable[Position]) -> Arena[Position]:
    """Every position that can follow `starts`, one by one: only for small mazes."""

    def options(position: Position) -> dict[str, list[Position]]:
        if position.over:
            return {}
        replies = moves(maze, position.python).values()
        return {
            move: [arrive(position, rat, python) for python in replies]
            for move, rat in moves(maze, position.rat).items()
        }

    return explore(starts, options)


class Bot(Protocol):
    """A player, who sees itself as the rat. It is not asked for a move while it is in mud."""

    def move(self, position: Position) -> str: ...


class Game:
    """A game played out: `moves[t]` is the rat's and the python's move from `positions[t]`."""

    def __init__(self, maze: Maze, start: Position | None = None) -> None:
        self.maze, self.positions = maze, [start or opening(maze)]
        self.moves: list[tuple[str, str]] = []

    @property
    def over(self) -> bool:
        return self.positions[-1].over

    def next_moves(self, *bots: Bot) -> list[str]:
        """What the rat's bot and the python's would do now."""
        views = zip(bots, map(self.positions[-1].seen_by, PLAYERS), strict=True)
        return [STAY if seen.rat.wait else bot.move(seen) for bot, seen in views]

    def play(self, rat_move: str, python_move: str) -> None:
        self.moves.append((rat_move, python_move))
        self.positions.append(play_turn(self.maze, self.positions[-1], rat_move, python_move))
