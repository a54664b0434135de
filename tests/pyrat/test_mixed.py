import numpy as np
import pytest
from scipy.optimize import linprog

from ladderlab.pyrat.mixed_strategies import MixedGame, solve_matrix_games, solve_mixed


def test_matrix_games_against_linear_programming():
    rng = np.random.default_rng(1)
    payoffs = np.concatenate([rng.random((40, 4, 5)), rng.integers(3, size=(80, 4, 5)) / 2])
    for matrix, value, rows, columns in zip(payoffs, *solve_matrix_games(payoffs), strict=True):
        at_least = np.column_stack([-matrix.T, np.ones(5)])
        best = linprog([0, 0, 0, 0, -1], at_least, np.zeros(5), [[1, 1, 1, 1, 0]], [1])
        assert value == pytest.approx(-best.fun, abs=1e-9)
        assert [(rows @ matrix).min(), (matrix @ columns).max()] == pytest.approx([value] * 2)


def solved(following, endings):
    return solve_mixed(MixedGame(np.array(following), np.array(endings, float)))


def test_hide_or_run_is_worth_a_win_that_no_strategy_makes_sure():
    """The runner gets home unless the one snowball is thrown just then."""
    value, low, high, ours, _ = solved([[[0, 2], [2, 1]]], [0, 1])
    assert (value[0], low[0], high[0]) == pytest.approx((1, 1, 1), abs=1e-4)
    assert 0 < ours[0, 1] < 1e-3


def test_a_gamble_whose_cost_comes_late_is_not_worth_waiting_for():
    """From 0, wait or gamble: the gamble wins at once or loses two turns later, as they guess."""
    lost, won = 3, 4
    following = [[[0, 0], [won, 1], [1, won]], [[2, 2]] * 3, [[lost, lost]] * 3]
    assert solved(following, [0, 1]).value == pytest.approx([0.5, 0, 0], abs=1e-6)
