import math

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx
from reference_player import follow_every_game
from strategies import boards

from ladderlab import Board, analyse
from ladderlab.analysis.sweep import rule_comparison
from ladderlab.benchmarks.exact import large_board
from ladderlab.exact import lengths, linear


def test_berrys_board(shipped):
    exact = analyse(shipped("milton-bradley"))
    assert exact.mean == approx(36.1930702190, abs=1e-10)
    assert exact.variance == approx(563.253036, abs=1e-6)
    assert (exact.mode, exact.median, exact.minimum, exact.shortest.ways) == (20, 30, 7, 552)
    assert exact.pmf[7] == approx(552 / 6**7)
    assert exact.pmf.sum() + exact.tail == approx(1, abs=1e-13)
    assert (exact.transition_matrix.shape, len(exact.resting_squares)) == ((101, 101), 82)
    ladders = [exact.jump_uses[start] for start in exact.board.ladders]
    published = [0.1667, 0.2269, 0.2711, 0.3579, 0.5690, 0.5722, 0.4028, 0.2629, 0.4391]
    assert ladders == approx(published, abs=5e-5)
    assert np.flatnonzero(exact.occupancy(1)[1]).tolist() == [2, 3, 5, 6, 14, 38]


def test_the_three_finish_rules_and_the_best_spinner(shipped):
    table = rule_comparison(shipped("milton-bradley"), 16).set_index("finish")
    own_die = table[table.spinner.isna()]["mean"].to_dict()
    assert own_die == approx(
        {"overshoot": 36.193070219, "stay": 39.59836564, "bounce": 43.73964332}
    )
    assert table.loc["stay"].nsmallest(1, "mean").spinner.item() == 15


def test_ellis_board_with_the_slide(shipped):
    rules = {"extra_roll_on": 6, "three_in_a_row": "restart", "restart_square": 1}
    exact = analyse(shipped("milton-bradley-47").with_rules(finish="bounce", **rules))
    assert (exact.mean, exact.mean_rolls) == approx((38.3283, 45.6259), abs=5e-5)


def test_a_board_solved_by_hand():
    # From either square a coin wins half the time, so the length is geometric.
    exact = analyse(Board(2, rules={"die": 2}))
    assert exact.fractions == (2, 2)
    assert exact.pmf[:4] == approx([0, 1 / 2, 1 / 4, 1 / 8])
    assert (exact.median, exact.turns_left.tolist(), exact.visits.tolist()) == (
        1,
        [2, 2, 0],
        [1, 1, 1],
    )
    assert analyse(Board(100)).mean == approx(100 / 3)


def test_a_game_with_no_chance_in_it():
    exact = analyse(Board(500, rules={"die": 1}))
    assert (exact.mean, exact.variance, exact.mode, exact.tail) == (500, 0, 500, 0)


@given(boards())
@settings(max_examples=150)
def test_the_chain_agrees_with_following_every_game(board):
    exact = analyse(board)
    pmf, uses, rolls = follow_every_game(board, 120)
    assert np.pad(exact.pmf, (0, 121))[:121] == approx(pmf, abs=1e-12)
    assert exact.minimum == next((turns for turns, chance in enumerate(pmf) if chance), None)
    if sum(pmf) > 1 - 1e-11:
        turns = np.arange(121)
        assert exact.mean == approx(turns @ pmf)
        assert exact.variance == approx((turns - exact.mean) ** 2 @ pmf, abs=1e-5)
        assert exact.mean_rolls == approx(rolls)
        assert exact.jump_uses == approx({start: uses[start] for start in board.jumps}, abs=1e-7)
    if exact.fractions:
        moments = exact.mean_if_finished, exact.variance_if_finished
        assert moments == approx(tuple(map(float, exact.fractions)), rel=1e-9)


def test_a_board_that_is_finished_half_the_time():
    exact = analyse(Board(20, {1: 20, 10: 3, 11: 4}, {"die": 2}))
    assert (exact.ending, exact.win_probability, exact.mean) == ("sometimes", 0.5, math.inf)
    assert (exact.mean_if_finished, exact.variance_if_finished, exact.minimum) == (1, 0, 1)
    assert exact.traps == list(range(2, 10))
    assert (exact.median, exact.quantile(0.6)) == (1, None)


def test_a_board_that_is_never_finished():
    exact = analyse(Board(20, {10: 3, 11: 4}, {"die": 2}))
    assert (exact.win_probability, exact.mean, exact.minimum) == (0, math.inf, None)
    assert (exact.median, exact.mode, exact.pmf.sum(), exact.fractions) == (None, None, 0, None)
    assert exact.turns_left[[0, 19]].tolist() == [math.inf, 2]


def test_a_trap_out_of_reach_changes_nothing():
    over = {1: 15, 2: 16}
    trapped, clear = (analyse(Board(20, j, {"die": 2})) for j in (over | {10: 3, 11: 4}, over))
    assert (trapped.ending, trapped.mean, trapped.variance) == (
        "always",
        clear.mean,
        clear.variance,
    )


def gauntlet(walls):
    """Rows of five snakes, each of which lets about one token in twenty by."""
    snakes = {8 * wall + step: 1 for wall in range(1, walls + 1) for step in range(5)}
    return Board(8 * walls + 12, snakes)


@pytest.mark.parametrize("walls", [5, 12, 30, 50])
def test_a_very_slow_board_has_an_accurate_mean(walls):
    exact = analyse(gauntlet(walls))
    assert exact.mean > 1e5
    assert (exact.mean, exact.variance) == approx(tuple(map(float, exact.fractions)), rel=1e-11)


def test_a_slow_board_states_its_tail_and_still_has_a_median():
    exact = analyse(gauntlet(7))
    assert exact.tail > 0.5
    assert exact.median == approx(math.log(2) * exact.mean, rel=1e-4)  # all but memoryless


@pytest.mark.parametrize("longest", [30, None])
@pytest.mark.parametrize("rules", [{}, {"extra_roll_on": 6, "finish": "bounce"}])
def test_the_sparse_solvers_agree_with_the_dense_one(monkeypatch, longest, rules):
    def figures():
        exact = analyse(large_board(700, longest).with_rules(**rules))
        return [exact.mean, exact.variance, *exact.jump_uses.values(), *exact.pmf[:200]]

    sparse = figures()
    monkeypatch.setattr(linear, "MAX_DENSE_STATES", 2000)
    monkeypatch.setattr(lengths, "MAX_DENSE_SQUARES", 2000)
    assert sparse == approx(figures(), rel=1e-9, abs=1e-11)


def test_fractions_from_a_process_of_their_own(monkeypatch):
    monkeypatch.setattr(linear, "MAX_QUICK_FRACTIONS", 0)
    assert analyse(Board(2, rules={"die": 2})).fractions == (2, 2)
