"""How large a maze's arena is, and whether solving it will fit in memory."""

import math
from dataclasses import dataclass, replace

from ladderlab.base.errors import InputError
from ladderlab.base.memory import free_memory
from ladderlab.pyrat.maze import Maze

MAX_CHEESES = 30
_VALUE_BYTES = 2
_AIMS = 3  # winning, scoring and not losing are solved one by one
LAYERS_REMEMBERED = 8
_LAYERS_HELD = LAYERS_REMEMBERED + 4


@dataclass(frozen=True)
class ArenaSize:
    """A layer is a set of cheeses left with a score; a place is a cell or a stage of some mud."""

    places: int
    cheeses: int

    @classmethod
    def of(cls, maze: Maze) -> "ArenaSize":
        return cls(maze.cells + sum(map(maze.longest_wait, maze.adjacency)), len(maze.cheese))

    def _layers_by_eaten(self) -> list[int]:
        total = self.cheeses
        return [math.comb(total, eaten) * len(open_scores(total, eaten)) for eaten in range(total)]

    @property
    def layers(self) -> int:
        return sum(self._layers_by_eaten())

    @property
    def vertices(self) -> int:
        """Every pair of places in every layer, whether or not play can get there."""
        return self.layers * self.places**2

    @property
    def bytes(self) -> int:
        """The memory needed to answer every kind of question."""
        entrances = sum(eaten * count for eaten, count in enumerate(self._layers_by_eaten()))
        kept = _AIMS * entrances * 2 * self.places
        return _VALUE_BYTES * (kept + _LAYERS_HELD * self.places**2) + 32 * 2**self.cheeses


def open_scores(cheeses: int, eaten: int) -> range:
    """The rat's possible scores, in half points, while neither player has over half."""
    return range(max(0, 2 * eaten - cheeses), min(2 * eaten, cheeses) + 1)


def check_fits(maze: Maze, memory: float | None = None) -> None:
    """Refuse a maze that needs over `memory` bytes (by default, what is free), saying what fits."""
    memory = free_memory() if memory is None else memory
    size = ArenaSize.of(maze)
    if size.cheeses > MAX_CHEESES:
        problem = f"{size.cheeses} cheeses are over the limit of {MAX_CHEESES}"
    elif size.bytes > memory:
        problem = (
            f"this arena of {size.vertices:,} vertices needs {_in_units(size.bytes)}, "
            f"and there is {_in_units(memory)}"
        )
    else:
        return
    raise InputError(f"{problem}; {_what_fits(size, maze.cells, memory)}")


def _what_fits(size: ArenaSize, cells: int, memory: float) -> str:
    def most_cheeses(places: int) -> int:
        counts = range(1, min(size.cheeses, MAX_CHEESES) + 1)
        return sum(replace(size, places=places, cheeses=n).bytes <= memory for n in counts)

    as_it_is, without_mud = most_cheeses(size.places), most_cheeses(cells)
    if as_it_is:
        more = f", or {without_mud} without its mud" if without_mud > as_it_is else ""
        return f"this maze would fit with {as_it_is} of its cheeses{more}"
    if without_mud:
        return f"without its mud, this maze would fit with {without_mud} of its cheeses"
    places = math.isqrt(max(int(memory), 0) // _VALUE_BYTES // _LAYERS_HELD)
    return f"a maze of about {places} cells would fit"


def _in_units(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"
