"""PyRat solved the plain way in NumPy: a matrix of bytes for each layer, revised as a whole."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ladderlab.pyrat.arrays import lay_out
from ladderlab.pyrat.maze import Maze

Bytes = NDArray[np.uint8]
NO_WIN = 255


def plain_turns_to_win(maze: Maze) -> Bytes:
    """`[rat, python]` with all the cheese present: the rat's turns to a sure win, if below 255."""
    following = lay_out(maze).following.T
    total, shape = len(maze.cheese), (following.shape[1],) * 2

    @cache
    def layer(cheese: frozenset[int], score: int) -> Bytes:
        if score > total:
            return np.zeros(shape, np.uint8)
        turns = np.full(shape, NO_WIN, np.uint8)
        if not cheese or 2 * (total - len(cheese)) - score > total:
            return turns
        for cell in cheese:
            turns[cell] = layer(cheese - {cell}, score + 2)[cell]
            turns[:, cell] = layer(cheese - {cell}, score)[:, cell]
        for rat in cheese:
            for python in cheese:
                after = layer(cheese - {rat, python}, score + (1 if rat == python else 2))
                turns[rat, python] = after[rat, python]
        clear = ~np.isin(np.arange(len(turns)), list(cheese))
        return _settled(turns, following, clear & clear[:, None])

    return layer(frozenset(maze.cheese), 0)


def _settled(turns: Bytes, following: NDArray[np.int64], inside: NDArray[np.bool_]) -> Bytes:
    while True:
        # Whole rows are much quicker to gather than columns, hence the transposes.
        slowest = np.ascontiguousarray(turns.T)[following].max(axis=0)
        quickest = np.ascontiguousarray(slowest.T)[following].min(axis=0)
        revised = np.where(inside, quickest + (quickest < NO_WIN), turns)
        if np.array_equal(revised, turns):
            return turns
        turns = revised
