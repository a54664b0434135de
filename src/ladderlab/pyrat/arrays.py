"""A maze as arrays, for the compiled solver.

Places are numbered so that most moves add a fixed amount, which lets a processor try one move
from many places at once. A cell keeps its number; the mud on the way to each cell comes after the
cells, in order of waiting, so that a turn in mud is a step west.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from ladderlab.base.compiled import internal
from ladderlab.pyrat.arena_size import open_scores
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import Place, moves

Values = NDArray[np.uint16]
Numbers = NDArray[np.int64]
TOP = 2**16 - 1
MOVES = 5
_VECTOR = 32


class MazeArrays(NamedTuple):
    """The moves of a maze and the numbering of its layers."""

    width: int
    following: Numbers
    """`[place, move]`: where it leads. Missing moves repeat another."""
    preceding: Numbers
    """The places that lead to each place, from `first_preceding[place]` on."""
    first_preceding: Numbers
    barred: Values
    """`[step, place]`: TOP unless a move adds that step: 0, -1, 1, -width or width."""
    leaps: NDArray[np.uint32]
    """The moves `(from, to)` that are no such step: into mud and out of it."""
    cheese: Numbers
    first_entrance: Numbers
    """Where the entrances of the layers begin, for each set of cheeses left (a bit each)."""

    @property
    def places(self) -> int:
        return len(self.following)


def number_places(maze: Maze) -> dict[Place, int]:
    """The number of every place where a player can be."""
    waits = {cell: range(1, maze.longest_wait(cell) + 1) for cell in maze.adjacency}
    mud = [Place(cell, wait) for cell in waits for wait in waits[cell]]
    cells = {Place(cell): cell for cell in maze.adjacency}
    return cells | {place: maze.cells + rank for rank, place in enumerate(mud)}


def lay_out(maze: Maze) -> MazeArrays:
    """Work out the arrays for a maze. A hole is a place that leads only to itself."""
    number = number_places(maze)
    places = maze.cells + len(number) - len(maze.adjacency)
    following = np.repeat(np.arange(places)[:, None], MOVES, axis=1)
    for place, index in number.items():
        targets = [number[after] for after in moves(maze, place).values()]
        following[index] = (targets * MOVES)[:MOVES]

    source, target = np.divmod(np.unique(np.arange(places)[:, None] * places + following), places)
    steps = target - source == np.array([0, -1, 1, -maze.width, maze.width])[:, None]
    barred = np.full((MOVES, -(-places // _VECTOR) * _VECTOR), TOP, np.uint16)
    step, move = np.nonzero(steps)
    barred[step, source[move]] = 0
    leaps = np.column_stack([source, target])[~steps.any(axis=0)].astype(np.uint32)

    by_target = np.argsort(target, kind="stable")
    first_preceding = np.searchsorted(target[by_target], np.arange(places + 1))
    return MazeArrays(
        maze.width,
        following,
        source[by_target],
        first_preceding,
        barred,
        leaps,
        np.array(maze.cheese, np.int64),
        _first_entrances(len(maze.cheese)),
    )


def _first_entrances(cheeses: int) -> Numbers:
    """A layer has an entrance for each cheese that is gone. The last number is their total."""
    per_set = [eaten * len(open_scores(cheeses, eaten)) for eaten in range(cheeses)]
    eaten = cheeses - np.bitwise_count(np.arange(2**cheeses))
    return np.cumulative_sum(np.array([*per_set, 0])[eaten], include_initial=True)


@intrinsic
def _population(_context: Any, _number: Any) -> Any:
    return int64(int64), lambda _context, builder, _signature, values: builder.ctpop(values[0])


count_bits: Any = _population


@internal
def lowest_bit(bits: int) -> int:
    return count_bits(~bits & bits - 1)
