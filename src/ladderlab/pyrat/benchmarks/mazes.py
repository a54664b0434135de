"""The PyRat solver against plain NumPy at the course's size, and alone with 13 cheeses."""

import time
import tracemalloc

import numpy as np

from ladderlab.benchmarks.measurement import Measurement, best_seconds
from ladderlab.errors import CheckFailed
from ladderlab.pyrat.benchmarks.maze_baseline import NO_WIN, plain_turns_to_win
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.solution import OBJECTIVES, solve_maze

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
