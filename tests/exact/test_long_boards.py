"""The distribution of length on boards so long that only a span of squares is followed."""

import math

import numpy as np
import pytest
from scipy.stats import nbinom

from ladderlab import Board, analyse
from ladderlab.exact import lengths, linear


@pytest.mark.slow
def test_the_median_of_200_000_squares_without_jumps():
    exact = analyse(Board(200_000))
    turns = np.arange(len(exact.pmf))
    assert exact.pmf.sum() == pytest.approx(1, abs=1e-10)
    assert exact.pmf @ turns == pytest.approx(exact.mean, rel=1e-10)
    assert exact.pmf @ (turns - exact.mean) ** 2 == pytest.approx(exact.variance, rel=1e-8)
    # Nearly normal, about a mean of 57,147.6 with a deviation of 116.8.
    assert (exact.mode, exact.median, exact.quantile(0.9)) == (57_147, 57_147, 57_297)


@pytest.mark.parametrize(("slight_work", "least_chance"), [(3e8, 1e-250), (0, 1e-14)])
def test_a_moving_span_keeps_each_chance(monkeypatch, slight_work, least_chance):
    monkeypatch.setattr(lengths, "_SLIGHT_WORK", slight_work)
    pmf = analyse(Board(3000, rules={"die": {0: 1, 1: 1}})).pmf
    expected = nbinom.pmf(np.arange(len(pmf)) - 3000, 3000, 0.5)
    assert pmf == pytest.approx(expected, rel=1e-7, abs=least_chance * 1e-7)


def test_jumps_in_and_out_of_the_span(monkeypatch):
    board = Board(450, {200: 400, 430: 300, 350: 5}, {"die": 2, "extra_roll_on": 2})
    monkeypatch.setattr(lengths, "_SPAN_STEP", 1)
    spanned = analyse(board).pmf
    monkeypatch.setattr(lengths, "MAX_DENSE_SQUARES", 10**4)
    assert spanned == pytest.approx(analyse(board).pmf, rel=1e-9, abs=1e-250)


@pytest.mark.parametrize(("limit", "value"), [("MAX_TURNS", 5000), ("QUICK_WORK", 2e7)])
def test_a_median_out_of_reach_is_given_up_at_once(monkeypatch, limit, value):
    monkeypatch.setattr(lengths, "_SLIGHT_WORK", 1e5)
    monkeypatch.setattr(lengths, limit, value)
    exact = analyse(Board(30_000))
    assert (exact.quick_quantile(0.5), exact.tail) == (None, pytest.approx(1))
    assert len(exact.pmf) < 200


def test_a_quantile_that_is_asked_for_is_followed_past_the_limits(monkeypatch):
    monkeypatch.setattr(lengths, "MAX_TURNS", 1000)
    exact = analyse(Board(2500, rules={"die": [0, 1]}))
    assert [exact.median, exact.quantile(0.9)] == list(2500 + nbinom.ppf([0.5, 0.9], 2500, 0.5))


def test_a_large_slow_board_has_its_quantiles():
    """Rare wins after many fresh starts make the length all but exponential."""
    snakes = {first + more: 1 for first in (500, 1000, 1500) for more in range(5)}
    exact = analyse(Board(2100, {3: 9} | snakes, {"finish": "stay"}))
    row, least = exact.table("exact").iloc[0], exact.mean - exact.std
    assert row["median"] == exact.median == pytest.approx(least + exact.std * math.log(2), abs=2)
    assert row.p99 == pytest.approx(least + exact.std * math.log(100), abs=2)


def test_a_large_slow_chain_keeps_its_digits(monkeypatch):
    """Elimination without subtraction, which smaller chains get, is the reference."""
    snakes = {first + more: 1 for first in range(50, 400, 60) for more in range(5)}
    accurate = analyse(Board(420, snakes))
    expected = accurate.mean, accurate.std, accurate.jump_uses[350]
    monkeypatch.setattr(linear, "MAX_ELIMINATED_STATES", 100)
    refined = analyse(accurate.board)
    assert (refined.mean, refined.std) == pytest.approx(expected[:2], rel=1e-12)
    assert refined.jump_uses[350] == pytest.approx(expected[2], rel=1e-9)


def test_a_quantile_past_a_trillion_turns():
    exact = analyse(Board(1, rules={"die": {0: 10**13 - 1, 1: 1}}))
    assert exact.median == pytest.approx(10**13 * math.log(2), rel=1e-9)


def test_an_early_bump_is_not_taken_for_the_mode(monkeypatch):
    monkeypatch.setattr(lengths, "MAX_TURNS", 64)
    assert analyse(Board(100, {1: 100}, {"die": {1: 1, 0: 1, 2: 998}})).mode == 50
    exact = analyse(Board(300, {1: 300}, {"die": {1: 1, 0: 1, 2: 998}}))
    assert (exact.quick_mode, exact.mode) == (None, 150)


def test_a_mode_that_is_asked_for_is_followed_while_the_chances_rise(monkeypatch):
    monkeypatch.setattr(lengths, "MAX_TURNS", 64)
    exact = analyse(Board(40, rules={"die": [0, 1]}))
    assert (exact.quick_mode, exact.mode) == (None, 78)
