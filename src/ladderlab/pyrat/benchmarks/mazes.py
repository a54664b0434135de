"""The PyRat solver against plain NumPy at the course's size, and alone with 13 cheeses."""

import time
import tracemalloc
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement, best_seconds
from ladderlab.pyrat.arrays import lay_out
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.solution import OBJECTIVES, solve_maze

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


BASELINE = "layered NumPy, turns to win only"


def measure() -> list[Measurement]:
    return [
        *_against_numpy("PyRat 15×11, 7 cheeses", _maze(cheeses=7, mud=0)),
        *_against_numpy("PyRat 15×11, 7 cheeses, mud", _maze(cheeses=7, mud=0.2)),
        *_time_and_memory("PyRat 15×11, 13 cheeses", _maze(cheeses=13, mud=0)),
    ]


def _maze(cheeses: int, mud: float) -> Maze:
    return generate_maze(15, 11, Recipe(seed=1, cheeses=cheeses, mud=mud))


def _against_numpy(name: str, maze: Maze) -> list[Measurement]:
    started = time.process_time()
    plain = plain_turns_to_win(maze)
    baseline = time.process_time() - started

    solution, pairs = solve_maze(maze), np.ix_(maze.starts, maze.starts)
    turns = solution.turns_to_win(solution.first_layer, *pairs)
    if not np.array_equal(np.where(turns, turns, NO_WIN), plain[pairs]):
        raise CheckFailed(f"{name}: the solver and its baseline disagree")

    wins = best_seconds(lambda: solve_maze(maze).verdict())
    everything = best_seconds(lambda: solve_maze(maze).prepare(*OBJECTIVES))
    return [
        Measurement(name, wins, "s", baseline / wins, BASELINE, target=5),
        Measurement(
            f"{name}, scores and safety too", everything, "s", baseline / everything, BASELINE
        ),
    ]


def _time_and_memory(name: str, maze: Maze) -> list[Measurement]:
    tracemalloc.start()
    started = time.process_time()
    solution = solve_maze(maze)
    wins = time.process_time() - started
    solution.prepare(*OBJECTIVES)
    everything = time.process_time() - started
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [
        Measurement(name, wins, "s"),
        Measurement(f"{name}, scores and safety too", everything, "s"),
        Measurement(f"{name}, peak memory of all three", peak / 1e9, "GB"),
    ]
