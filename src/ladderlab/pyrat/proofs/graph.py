"""A maze as the proof search sees it: distances, and which moves can be of any use.

It never hurts to be somewhere sooner, since one can wait there. So no player needs mud that a way
round is as quick as, or a part of the maze that holds no cheese and has one entrance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ladderlab.pyrat.arrays import MOVES, Numbers, number_places
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import Place, moves
from ladderlab.pyrat.routes import FAR, passage_matrix, ways_to

EVERY_CHEESE = -1


class Tables(NamedTuple):
    """Places are numbered as by `number_places`, and a set of cheeses has a bit for each."""

    following: Numbers
    """`[place, move]`: where it leads. Move 0 is to stay, or to wade on."""
    prospects: Numbers
    """`[place, move]`: the cheeses that the move can help to get."""
    turns: NDArray[np.int32]
    """`[place, cheese]`: the turns to get there."""
    pull: NDArray[np.float32]
    """`[place, cheese]`: how attractive it is from there. It only orders the search."""
    eats: Numbers
    """`[place]`: the set of the cheese that lies there, if any."""
    cheese: Numbers
    """`[cheese]`: its place."""


class MazeGraph:
    """What a maze's passages imply, whichever cheeses are left."""

    def __init__(self, maze: Maze) -> None:
        self.maze, self.number = maze, number_places(maze)
        places = max(maze.cells, max(self.number.values()) + 1)
        self._cell, self._wait = np.arange(places), np.zeros(places, np.int32)
        self._following = np.repeat(np.arange(places)[:, None], MOVES, axis=1)
        for place, index in self.number.items():
            self._cell[index], self._wait[index] = place
            after = [self.number[after] for after in moves(maze, place).values()]
            self._following[index, : len(after)] = after
        passages = passage_matrix(maze)
        self._between_cells = ways_to(passages, range(maze.cells)).turns
        self._needed = self._without_slow_mud(passages)
        self._region = np.array([self._regions_around(gate) for gate in range(maze.cells)])

    def tables(self, cheese: Sequence[int]) -> Tables:
        here, there = np.broadcast_arrays(self._cell[:, None], self._cell[self._following])
        needed = self._needed[here.ravel(), there.ravel()].reshape(here.shape) > 0
        prospects = self._this_side(here, there, cheese) * needed
        prospects[self._wait > 0] = [EVERY_CHEESE, *[0] * (MOVES - 1)]
        eats = np.zeros(len(self._cell), np.int64)
        eats[list(cheese)] = 1 << np.arange(len(cheese))
        turns = np.ascontiguousarray(self._turns_to(cheese))
        pull = (1 / np.square(turns + 1.0) / (turns + 1.0)).astype(np.float32)
        return Tables(self._following, prospects, turns, pull, eats, np.array(cheese, np.int64))

    def no_worse_than(self, place: Place, cheese: Sequence[int]) -> tuple[Numbers, Numbers]:
        """Places that are as good as this one, each with the cheeses for which that holds.

        Whoever is first at a gate can wait there, and is as well placed for all that lies beyond.
        """
        gates = np.arange(self.maze.cells)
        this_side = self._this_side(gates, np.full_like(gates, place.cell), cheese)
        beyond = 2 ** len(cheese) - 1 - this_side
        turns = self._turns_to(gates[beyond > 0])
        places, gate = np.nonzero(turns <= turns[self.number[place]])
        return places.copy(), beyond[beyond > 0][gate]

    def _turns_to(self, cells: Sequence[int] | Numbers) -> NDArray[np.int32]:
        return np.minimum(self._between_cells[:, cells][self._cell] + self._wait[:, None], FAR)

    def _this_side(self, gates: Numbers, cells: Numbers, cheese: Sequence[int]) -> Numbers:
        """The cheeses that can be reached from each cell without setting foot on its gate."""
        together = self._region[:, list(cheese)][gates] == self._region[gates, cells][..., None]
        return together @ (1 << np.arange(len(cheese))) * (gates != cells)

    def _without_slow_mud(self, passages: csr_array) -> csr_array:
        needed = passages.copy()
        for cell, around in self.maze.adjacency.items():
            for other, turns in around.items():
                ways = (
                    n + self._between_cells[by, other] for by, n in around.items() if by != other
                )
                if min(ways, default=FAR) <= turns:
                    needed[cell, other] = 0
        return needed

    def _regions_around(self, gate: int) -> NDArray[np.int32]:
        """A label for each cell, which two share if one can be reached from the other."""
        shut = self._needed.copy()
        shut.data[shut.indices == gate] = 0
        shut.eliminate_zeros()
        return connected_components(shut, connection="strong")[1]
