"""How a simulated number is printed, and what its intervals are."""

import math
import re

import pytest
from scipy import stats

from ladderlab import Board, analyse_race, simulate
from ladderlab.base.estimate import Estimate, exceeds


@pytest.mark.parametrize(
    ("estimate", "percent", "text"),
    [
        (Estimate.of_share(12_705, 50_000), True, "≈25.4% ± 0.4%"),
        (Estimate.of_share(0, 500), True, "≈0.0% (0.0% to 0.8%)"),
        (Estimate.of_mean(39.22512, 25.2, 10**5), False, "≈39.23 ± 0.16"),
        (Estimate.of_mean(39.2251223, 25.2, 10**12), False, "≈39.22512 ± 0.00005"),
        (Estimate.of_mean(123_456.7, 10**5, 100), False, "≈123,000 ± 20,000"),
        (Estimate.of_mean(-0.001, 3, 100), False, "≈0.0 ± 0.6"),
        (Estimate.of_values([7, 7, 7]), False, "≈7 ± 0"),
        (Estimate.of_values([7]), False, "≈7 (no interval)"),
        (Estimate(225.123, 120.456, math.inf, 60), False, "≈230 (120 or more)"),
        (Estimate(-9.123, -math.inf, -4.456, 60), False, "≈−9 (−4 or less)"),
        (Estimate.of_values([]), False, "–"),
        (Estimate.of_share(0, 0), True, "–"),
    ],
)
def test_only_the_digits_that_the_games_support_are_printed(estimate, percent, text):
    assert estimate.text(percent) == text


def test_the_intervals_are_those_of_scipy():
    share, values = Estimate.of_share(3, 40), [3, 9, 4, 4, 12]
    wilson = stats.binomtest(3, 40).proportion_ci(method="wilson")
    assert (share.low, share.high) == pytest.approx(tuple(wilson))
    mean, student = Estimate.of_values(values), stats.ttest_1samp(values, 0).confidence_interval()
    assert (mean.low, mean.high) == pytest.approx(tuple(student))


def test_a_row_gives_back_what_it_was_given_and_nothing_for_an_exact_number():
    share = Estimate.of_share(3, 40, of="races")
    assert Estimate.from_row(share.columns("wins") | {"races": 40}, "wins") == share
    assert Estimate.from_row({"wins": 0.5, "wins_low": math.nan, "races": 40}, "wins") is None


def test_numbers_whose_intervals_overlap_are_not_ranked():
    first, second, third = (Estimate.of_share(hits, 50_000) for hits in (17_200, 16_350, 16_450))
    assert exceeds(first, third) and exceeds(first, 1 / 3) and exceeds(1 / 3, second)
    assert not exceeds(third, second) and not exceeds(second, third)


def test_what_python_shows_of_a_simulation_is_marked():
    board = Board(12, {3: 9}, {"capture": True})
    race = analyse_race(board, 3, exact_states=0, games=2000)
    for shown in map(repr, (simulate(board, 2000), race, race.turns)):
        assert "2,000" in shown and "95%" in shown and "≈" in shown
        assert not re.search(r"\d\.\d", re.sub(r"≈\S+ ± \S+", "", shown))
    assert "≈" not in repr(analyse_race(board, 3))
