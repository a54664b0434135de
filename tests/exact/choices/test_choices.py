import math
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_player import roll, token_on
from strategies import DICE, boards

from ladderlab import Board, InputError, analyse, solve_choices
from ladderlab.analysis.choice_tables import choice_tables
from ladderlab.exact import layers, slow_layers
from ladderlab.exact.joint_race import pair_wins


@st.composite
def choice_boards(draw, most_squares=10):
    dice = draw(st.lists(st.sampled_from([*DICE, [0], [2], [3]]), min_size=2, max_size=3))
    return draw(boards(most_squares)).with_rules(dice=dice)


def plain_turns(board):
    """By the reference player: a turn's `{(square, opponent): chance}`, and whether it must end."""
    variants = [board.with_rules(die=die) for die in board.rules.dice]

    @cache
    def turn(die, square, opponent=-1):
        variant, ends, rolling = variants[die], Counter(), {(token_on(square), opponent): 1.0}
        for _ in range(90):
            rolling, before = Counter(), rolling
            for (token, other), chance in before.items():
                for face, share in zip(*faces_of(variant), strict=True):
                    after, _, over = roll(variant, token, face)
                    now = (
                        board.rules.start
                        if board.rules.capture and after.square == other
                        else other
                    )
                    (ends if over else rolling)[after.square if over else after, now] += (
                        chance * share
                    )
        return ends, not rolling

    return turn


def faces_of(board):
    return board.rules.die.faces, board.rules.die.chances


def turn_matrices(board):
    turn, dice = plain_turns(board), range(len(board.rules.dice))
    matrices = np.zeros((len(dice), board.squares, board.squares + 1))
    for die, square in product(dice, range(board.squares)):
        for (end, _), chance in turn(die, square)[0].items():
            matrices[die, square, end] = chance
    return matrices


def test_efrons_dice_take_245_over_24_turns(shipped):
    choices = solve_choices(shipped("efron"))
    assert choices.mean == pytest.approx(245 / 24, rel=1e-14)
    assert choices.win_probability == 1


def test_a_board_solved_by_hand():
    # From 0: one step twice takes 2 turns; a third of a chance of two steps takes 3 on average.
    choices = solve_choices(Board(2, rules={"dice": [[0, 0, 2], [1]]}))
    assert (choices.mean, choices.variance, list(choices.policy)) == (2, 0, [1, 1])
    assert list(choices.turns_by_die[:, 0]) == pytest.approx([1 + 2 / 3 * 2, 2])
    assert list(choices.sure.turns) == [2, 1]
    # With the opponent one step from home, only the long shot can win.
    assert choices.race.win_chances[0, 1] == pytest.approx(1 / 3)
    assert (choices.race.policy[0, 1], choices.race.gain[0, 1]) == (0, pytest.approx(1 / 3))
    assert choices.race.sure.turns.tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize("rules", [{}, {"capture": True, "extra_roll_on": 6}])
def test_a_choice_between_equal_dice_is_no_choice(rules):
    board = Board(30, {3: 22, 11: 26, 17: 4, 27: 1}, rules)
    choices, exact = solve_choices(board.with_rules(dice=[6, 6])), analyse(board)
    assert (choices.mean, choices.variance) == pytest.approx((exact.mean, exact.variance))
    assert choices.race.win_chances == pytest.approx(pair_wins(exact), abs=1e-9)


@given(choice_boards(most_squares=6))
@settings(max_examples=40)
def test_no_policy_does_better(board):
    """Every policy is followed for 2^20 turns, by squaring its matrix."""
    matrices, squares = turn_matrices(board), range(board.squares)
    policies = list(product(range(len(matrices)), repeat=board.squares))
    moves = matrices[policies, squares]
    power, visits = moves[..., :-1], np.broadcast_to(np.eye(board.squares), moves[..., :-1].shape)
    for _ in range(20):
        power, visits = power @ power, visits + power @ visits
    chances = (visits @ moves[..., -1:])[..., 0]
    means = np.where(chances > 1 - 1e-9, visits.sum(axis=2), np.inf)

    choices, start = solve_choices(board), board.rules.start
    ours = policies.index(tuple(choices.policy))
    for found in (chances.max(axis=0), chances[ours]):
        assert choices.win_chances == pytest.approx(found)
    for found in (means.min(axis=0), means[ours]):
        assert choices.turns_left == pytest.approx(found)
    if math.isfinite(choices.mean):
        second_moment = visits[ours, start] @ (2 * visits[ours].sum(axis=1) - 1)
        assert choices.variance == pytest.approx(second_moment - choices.mean**2, abs=1e-6)


@given(choice_boards(most_squares=8))
@settings(max_examples=30)
def test_the_race_equals_a_plain_one(board):
    turn, goal, dice = plain_turns(board), board.squares, range(len(board.rules.dice))
    pairs = list(product(range(goal), repeat=2))
    onward, home = np.zeros((len(dice), goal**2, goal**2)), np.zeros((len(dice), goal**2))
    for die, (index, pair) in product(dice, enumerate(pairs)):
        for (end, other), chance in turn(die, *pair)[0].items():
            if end == goal:
                home[die, index] += chance
            else:
                onward[die, index, other * goal + end] += chance

    def guaranteed(pick):
        win, before = np.zeros(goal**2), -1
        while np.abs(win - before).max() > 1e-14:
            win, before = pick(home + onward @ (onward @ win).min(axis=0)), win
        return pytest.approx(win, abs=1e-9)

    race = solve_choices(board).race
    assert race.win_chances.ravel() == guaranteed(lambda by_die: by_die.max(axis=0))
    # The policy must collect that chance, and not only keep it.
    ours = race.policy.ravel(), range(goal**2)
    assert race.win_chances.ravel() == guaranteed(lambda by_die: by_die[ours])

    @cache
    def forced(mover, waiter, turns):
        return turns > 0 and any(wins_with(die, mover, waiter, turns) for die in dice)

    def wins_with(die, mover, waiter, turns):
        ends, finite = turn(die, mover, waiter)
        return finite and all(end == goal or helpless(other, end, turns - 1) for end, other in ends)

    def helpless(mover, waiter, turns):
        return all(
            finite and all(end != goal and forced(other, end, turns) for end, other in ends)
            for ends, finite in (turn(die, mover, waiter) for die in dice)
        )

    for pair in pairs:
        fewest = next((turns for turns in range(3 * goal) if forced(*pair, turns)), 0)
        assert race.sure.turns[pair] == fewest
        assert not fewest or wins_with(race.sure.die[pair], *pair, fewest)


@given(choice_boards())
@settings(max_examples=25)
def test_played_games_agree_under_every_house_rule(board):
    checks = choice_tables(solve_choices(board), games=4000, races=4000, seed=1)[0]["checks"]
    assert checks.agrees.all()
    assert list(checks.games) == [4000] * len(checks)


def test_a_wrong_policy_fails_the_simulated_check(shipped):
    choices = solve_choices(shipped("efron"))
    choices.policy = np.zeros_like(choices.policy)
    assert not choice_tables(choices, games=2000, races=1, seed=1)[0]["summary"].agrees[0]


def test_a_board_that_no_policy_finishes():
    choices = solve_choices(Board(5, rules={"dice": [[2], [0, 4]]}))
    assert (choices.mean, choices.variance, choices.win_probability) == (math.inf, math.inf, 0)
    assert choices.race.win_probability == 0


def test_where_finishing_is_uncertain_the_likeliest_die_is_picked():
    # Square 3 is a dead end, since both dice then overshoot. Staying put is safe but gets nowhere.
    choices = solve_choices(Board(4, rules={"dice": [[0], [3, 3, 4], [3, 4]]}))
    assert (choices.mean, choices.win_probability, choices.policy[0]) == (math.inf, 0.5, 2)


def test_a_very_slow_race_is_solved_if_small_and_otherwise_given_up(monkeypatch):
    monkeypatch.setattr(layers, "MAX_WORK", 1e7)
    monkeypatch.setattr("ladderlab.analysis.choice_tables.MAX_ROLLS", 10_000)
    choices = solve_choices(Board(2, rules={"dice": [[0], {0: 10**12 - 1, 1: 1}]}))
    assert choices.mean == pytest.approx(2e12)
    assert solve_choices(choices.board).race.win_probability == pytest.approx(0.5, abs=1e-11)
    monkeypatch.setattr(slow_layers, "MAX_DIGITS", 0)
    tables, note = choice_tables(choices, games=100, races=100, seed=1)
    assert tables["race"].empty
    assert "too long for best play" in note
    assert math.isnan(tables["summary"].z[0])


def test_boards_past_the_limits_are_refused():
    with pytest.raises(InputError, match="over the limit of 1,000,000"):
        solve_choices(Board(200_000, rules={"dice": [4, 6]}))
    with pytest.raises(InputError, match="limited to 447 squares"):
        _ = solve_choices(Board(448, rules={"dice": [4, 6]})).race


def test_solving_choices_does_not_import_numba():
    code = "import sys, ladderlab; ladderlab.solve_choices; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
