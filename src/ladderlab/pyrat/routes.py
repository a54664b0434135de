"""Shortest ways through a maze, counted in turns, so that mud is weighed."""

import heapq
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ladderlab.pyrat.maze import Adjacency, Maze

Allowed = Callable[[int, int], bool]
"""Whether the passage from one cell to another may be used."""
FAR = 2**28
"""The turns to a cell that cannot be reached: over any real way, and safe to add to in 32 bits."""


def step_to_nearest(
    passages: Adjacency, start: int, goals: Container[int], allowed: Allowed = lambda *_: True
) -> int:
    """The next cell on a shortest way to the nearest goal, or `start` if there is no way.

    This is Dijkstra's method, which asks `allowed` only of the passages that it comes to.
    """
    waiting, reached = [(0, start, start, start)], set()
    while waiting:
        turns, cell, first, before = heapq.heappop(waiting)
        if cell not in reached and (cell == start or allowed(before, cell)):
            if cell in goals:
                return first
            reached.add(cell)
            for after, more in passages[cell].items():
                heapq.heappush(
                    waiting, (turns + more, after, after if cell == start else first, cell)
                )
    return start


class Ways(NamedTuple):
    """Shortest ways from everywhere to some goals. Both arrays are `[goal, cell]`."""

    turns: NDArray[np.int32]
    step: NDArray[np.int32]
    """The next cell on the way; negative at the goal, and where there is no way."""


def passage_matrix(maze: Maze) -> csr_array:
    """`[cell, neighbour]`: the turns that a passage takes."""
    passages = [(a, b, n) for a, around in maze.adjacency.items() for b, n in around.items()]
    cell, neighbour, turns = np.array(passages, np.int32).reshape(-1, 3).T
    return csr_array((turns.astype(float), (cell, neighbour)), shape=(maze.cells, maze.cells))


def ways_to(passages: csr_array, goals: Sequence[int]) -> Ways:
    turns, step = dijkstra(passages, indices=list(goals), return_predecessors=True)
    return Ways(np.minimum(turns, FAR).astype(np.int32), step)
