"""Pig to 100: exploring beside a bare loop, and a proved solve beside SciPy's value iteration."""

import time
from multiprocessing import get_context

import numpy as np

from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement, best_seconds, peak_megabytes
from ladderlab.exact.choices.games import ERROR, Solution
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.game.exploring import explored
from ladderlab.game.games import read_model
from ladderlab.game.options import Graph

FIRST_SEAT_WINS = 0.530592725274
"""From an independent program."""
_SETTLED = 1e-10


def measure() -> list[Measurement]:
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:  # each has its own peak memory
        listing, visiting = pool.apply(_bare_listing), pool.apply(_bare_visit)
        exploring, solving, error, megabytes, iterating = pool.apply(_pig)
    return [
        Measurement("Pig: exploring", exploring, "s", listing / exploring, "a bare loop", 1 / 1.5),
        Measurement(
            "Pig: exploring", exploring, "s", visiting / exploring, "one that keeps no move"
        ),
        Measurement("Pig: solving", solving, "s", iterating / solving, "SciPy, with no bound", 5),
        Measurement("Pig: proved error", error, ""),
        Measurement("Pig: peak memory", megabytes, "MB"),
    ]


def _pig() -> tuple[float, ...]:
    solve_choices(read_model("pig", goal=5))  # so that it is compiled
    started = time.process_time()
    found = explored(read_model("pig"))
    exploring, best = time.process_time() - started, Solution(found, ERROR)
    megabytes, started = peak_megabytes(), time.process_time()
    plain = _value_iteration(found.graph)
    iterating = time.process_time() - started
    if abs(best.seat_wins[0] - FIRST_SEAT_WINS) > best.error or abs(plain - FIRST_SEAT_WINS) > 1e-7:
        raise CheckFailed(f"the first seat wins {best.seat_wins[0]} of Pig, and {plain} by SciPy")
    return exploring, best_seconds(lambda: Solution(found, ERROR)), best.error, megabytes, iterating


def _bare_listing() -> float:
    """It numbers the states and lists the outcomes, as a matrix needs, and checks nothing."""
    game, started = read_model("pig"), time.process_time()
    states, numbers, targets, chances = [game.start], {game.start: 0}, [], []
    for state in states:
        for outcomes in game.moves(state).values():
            for outcome in outcomes:
                if (after := outcome[1]) not in numbers:
                    numbers[after] = len(numbers)
                    if game.winner(after) is None:
                        states.append(after)
                targets.append(numbers[after])
                chances.append(float(outcome[0]))
    return time.process_time() - started


def _bare_visit() -> float:
    game, started = read_model("pig"), time.process_time()
    states, seen = [game.start], {game.start}
    for state in states:
        for outcomes in game.moves(state).values():
            for outcome in outcomes:
                if (after := outcome[1]) not in seen and game.winner(after) is None:
                    seen.add(after)
                    states.append(after)
    return time.process_time() - started


def _value_iteration(graph: Graph) -> float:
    values, sides = np.append(np.zeros(graph.size), [1, 0, 0]), 1.0 - 2 * graph.mover
    signed = graph.matrix.multiply(graph.options.each(sides)[:, None]).tocsr()
    while True:
        better = sides * graph.most(signed @ values)
        change, values[: graph.size] = np.abs(better - values[: graph.size]).max(), better
        if change < _SETTLED:
            return float(values[0])
