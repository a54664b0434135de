"""Moved ends against fresh solves, and the die's derivatives against finite differences."""

from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from strategies import special_boards

from ladderlab import Board, InputError, analyse, analyse_race, sweep_jumps
from ladderlab.analysis.sensitivity import LoadedDie, load_die, move_ends, race_effects

SMALL = Board(12, {2: 7, 3: 9, 10: 4}, {"die": 3})
CHAINED = Board(12, {2: 5, 5: 9, 10: 2, 8: 0}, {"die": 3, "chain_jumps": True, "extra_roll_on": 3})


def assert_moves_equal_fresh_solves(board):
    for row in move_ends(board).itertuples():
        jumps = {start: end for start, end in board.jumps.items() if start != row.start}
        try:
            exact = analyse(board.with_jumps(jumps | {row.new_start: row.new_end}))
        except InputError:
            assert row.unfinishable
        else:
            assert (row.mean, row.std) == pytest.approx((exact.mean, exact.std), rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("board", [SMALL, CHAINED])
def test_moved_ends_equal_fresh_solves(board):
    assert_moves_equal_fresh_solves(board)


@given(special_boards())
@settings(max_examples=15)
def test_moved_ends_equal_fresh_solves_under_any_rules(board):
    assert_moves_equal_fresh_solves(board)


def test_an_end_goes_wherever_a_new_jumps_could():
    moves = move_ends(SMALL).query("start == 10")
    assert list(moves[moves.moved == "start"].new_start) == [1, 5, 6, 8, 11, 12]
    assert list(moves[moves.moved == "end"].new_end) == [1, 5, 6, 7, 8, 9, 11, 12]


def test_the_derivatives_on_a_board_solved_by_hand():
    # Two squares and a coin that shows 2 with chance p: the mean is 2 - p if any roll may finish.
    faces, dice, _ = load_die(Board(2, rules={"die": 2, "finish": "overshoot"}), 0.5)
    assert list(faces.mean_derivative) == pytest.approx([0.5, -0.5])
    assert list(faces.std_derivative) == pytest.approx([0, 0], abs=1e-12)
    assert list(dice["mean"]) == pytest.approx([1.5, 1.25, 1.75, 1], abs=1e-5)


@given(special_boards())
@settings(max_examples=40)
def test_the_derivatives_equal_finite_differences(board):
    exact, die, step = analyse(board), board.rules.die, Fraction(1, 10**6)
    assume(exact.mean < 1000 and exact.std > 0.01)
    assume(board.rules.extra_roll_on != "doubles" and not board.rules.throws)  # need plain dice
    weights = {
        face: Fraction(w, sum(die.weights)) for face, w in zip(die.faces, die.weights, strict=True)
    }
    loaded = LoadedDie(board)
    slopes = loaded.mean_and_slopes(loaded.chances)[1], loaded.std_slopes(loaded.chances)
    for face, *found in zip(die.faces, *slopes, strict=True):
        up, down = (
            analyse(board.with_rules(die=weights | {face: weights[face] + change}))
            for change in (step, -step)
        )
        expected = np.array([up.mean - down.mean, up.std - down.std]) / float(2 * step)
        assert found == pytest.approx(expected, rel=1e-4, abs=1e-5)


def test_no_die_on_a_grid_is_quicker_or_slower_than_those_found():
    faces, dice, _ = load_die(SMALL, 0.5)
    mean = dict(zip(dice.die, dice["mean"], strict=True))
    grid = [weights for weights in product(range(1, 17), repeat=3) if sum(weights) == 18]
    means = {w: analyse(SMALL.with_rules(die=dict(enumerate(w, 1)))).mean for w in grid}
    near = [means[weights] for weights in grid if min(weights) >= 3 and max(weights) <= 9]
    assert mean["quickest"] - 1e-9 <= min(near) < max(near) <= mean["slowest"] + 1e-9
    assert mean["quickest_of_all"] <= min(means.values())
    slowest = dict(zip(faces.face, faces.slowest, strict=True))
    assert analyse(SMALL.with_rules(die=slowest)).mean == pytest.approx(mean["slowest"])
    assert faces.slowest.between(1 / 6 - 1e-9, 1 / 2 + 1e-9).all()


@pytest.mark.parametrize("board", [Board(3), Board(16, {3: 9, 14: 2}, {"finish": "bounce"})])
def test_another_machines_rounding_finds_the_same_dice(board, monkeypatch):
    here, exactly = load_die(board, 0.5), LoadedDie.mean_and_slopes
    random = np.random.default_rng(0)

    def rounded_otherwise(die, chances):
        mean, slopes = exactly(die, chances)
        return mean * (1 + 1e-14 * random.normal()), slopes + 1e-14 * random.normal(size=6)

    monkeypatch.setattr(LoadedDie, "mean_and_slopes", rounded_otherwise)
    for ours, theirs in zip(here[:2], load_die(board, 0.5)[:2], strict=True):
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-11, atol=1e-11)


def test_a_board_that_may_not_end_has_no_derivatives():
    faces, _, note = load_die(Board(9, {7: 1, 8: 1}, {"die": 2}), 0.5)
    assert faces.empty and "infinite" in note


@pytest.mark.parametrize("capture", [False, True])
def test_a_changes_effect_on_a_race(capture):
    board = SMALL.with_rules(capture=capture)
    removal = race_effects(board, sweep_jumps(board).head(1), 10**6).iloc[0]
    before, after = analyse_race(board), analyse_race(board.with_jumps({3: 9, 10: 4}))
    assert removal.delta_mean_turns == pytest.approx(after.mean_turns - before.mean_turns)
    assert removal.first_seat_wins == pytest.approx(after.seat_wins[0])
