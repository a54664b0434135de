"""How the reach of the solver for one position grows with time, on mazes like the engine's."""

import math
import random
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace

from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement
from ladderlab.pyrat.budget import Budget
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import opening
from ladderlab.pyrat.prover import UNKNOWN, MazeGraph, Prover, compile_prover
from ladderlab.pyrat.routes import step_to_nearest
from ladderlab.pyrat.solution import solve_maze
from ladderlab.pyrat.tournaments.spec import MazeKind

POSITIONS = {11: 100, 14: 40, 17: 20, 21: 12}
CLOSE_POSITIONS = {11: 50, 21: 4}
SECONDS = (0.1, 1, 3, 10, 30)
_CAPACITY = 2**28
_NODES_AT_A_TIME = 50_000


def measure() -> Iterator[Measurement]:
    compile_prover()
    yield _against_the_full_solver(cheeses=11, positions=5)
    for cheeses, count in POSITIONS.items():
        yield from _reach(f"{cheeses} cheeses", [_maze(cheeses, seed) for seed in range(count)])
    for cheeses, count in CLOSE_POSITIONS.items():
        mazes = [_side_by_side(_maze(cheeses, seed)) for seed in range(count)]
        yield from _reach(f"{cheeses} cheeses, side by side", mazes)


def _reach(name: str, mazes: list[Maze]) -> Iterator[Measurement]:
    times = [_settle(maze)[1] for maze in mazes]
    yield Measurement(f"{name}: median time", statistics.median(times), "s")
    for seconds in SECONDS:
        settled = sum(taken <= seconds for taken in times)
        yield Measurement(f"  settled within {seconds:g} s", settled, f"of {len(mazes)}")
        if settled == len(mazes):
            break


def _side_by_side(maze: Maze) -> Maze:
    """The python next to the rat, unless cheese is in the way: close races take long proofs."""
    step = step_to_nearest(maze.adjacency, maze.rat, set(maze.starts) - {maze.rat})
    return maze if step in maze.cheese else replace(maze, python=step)


def _maze(cheeses: int, seed: int) -> Maze:
    """With no score yet, and two different starts: on one cell, the answer is known at once."""
    maze = MazeKind(cheeses=cheeses).maze(seed)
    order = random.Random(seed).random
    rat, python, *_ = sorted(maze.starts, key=lambda _: order())
    return replace(maze, rat=rat, python=python)


def _settle(maze: Maze) -> tuple[str | None, float]:
    """The winner, and the processor time from the bare maze, which is infinite if it is unknown."""
    started = time.process_time()
    prover = Prover(MazeGraph(maze), maze.cheese, _CAPACITY)
    while time.process_time() - started < max(SECONDS) and not prover.is_full:
        if (winner := prover.winner(opening(maze), Budget(_NODES_AT_A_TIME))) != UNKNOWN:
            return winner, time.process_time() - started
    return UNKNOWN, math.inf


def _against_the_full_solver(cheeses: int, positions: int) -> Measurement:
    ours = theirs = 0.0
    solve_maze(_maze(1, 0)).verdict()  # so that compiling is not timed
    for maze in (_maze(cheeses, seed) for seed in range(positions)):
        winner, seconds = _settle(maze)
        started = time.process_time()
        if solve_maze(maze).verdict().winner != winner:
            raise CheckFailed("the solver for one position and the full solver disagree")
        ours, theirs = ours + seconds, theirs + time.process_time() - started
    name = f"{cheeses} cheeses, mean of {positions} positions"
    return Measurement(name, ours / positions, "s", theirs / ours, "the full solver")
