"""Over many seeds, 95% intervals hold the exact value about 95% of the time. `-s` prints it."""

import math

import numpy as np
import pytest

from ladderlab import Board, analyse, analyse_race, read_board, simulate
from ladderlab.analysis.races import simulated_race
from ladderlab.base.estimate import Estimate
from ladderlab.simulation.races import simulate_race

SEEDS = range(1000)
LUCK = 3.3 * math.sqrt(0.95 * 0.05 / len(SEEDS))
"""A true 95% strays further than this once in a thousand times."""


def coverage(what, estimates, exact):
    share = np.mean([estimate.covers(exact) for estimate in estimates])
    print(f"\n{what}: {share:.1%} of {len(estimates):,} intervals cover {exact:.6g}", end="")
    return share


def test_means_and_deviations():
    board = read_board("milton-bradley")
    exact, runs = analyse(board), [simulate(board, 2000, seed) for seed in SEEDS]
    means = [Estimate.of_histogram(run.counts) for run in runs]
    assert (means[0].low, means[0].high) == pytest.approx(runs[0].interval())
    assert coverage("mean", means, exact.mean) == pytest.approx(0.95, abs=LUCK)
    spreads = [Estimate.of_spread(run.counts) for run in runs]
    assert coverage("deviation", spreads, exact.std) == pytest.approx(0.95, abs=LUCK)


def test_seats_and_lengths_of_races_with_capture():
    board = Board(20, {3: 12, 17: 5}, {"capture": True})
    exact = analyse_race(board, 3)
    assert exact.method == "exact"
    races = [simulated_race(simulate_race(board, 3, 500, seed)) for seed in SEEDS]
    for seat, chance in enumerate(exact.seat_wins):
        found = coverage(f"seat {seat + 1}", [race.seat_estimates[seat] for race in races], chance)
        assert found == pytest.approx(0.95, abs=LUCK)
    figures = [race.estimates for race in races]
    found = coverage("turns", [each["mean_turns"] for each in figures], exact.mean_turns)
    assert found == pytest.approx(0.95, abs=LUCK)
    # The ends of a quantile's interval are whole turns, so it can only cover more.
    p90 = [each["p90_turns"] for each in figures]
    assert coverage("90th percentile", p90, exact.turns.quantile(0.9)) > 0.95 - LUCK
