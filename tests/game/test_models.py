"""Games written as a function, and ladders that may be declined."""

import json
import math
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from pytest import approx
from reference_player import follow_every_race
from strategies import special_boards

from ladderlab import (
    Board,
    InputError,
    analyse,
    analyse_race,
    explore,
    read_model,
    simulate,
    solve_choices,
)
from ladderlab.analysis.choice_tables import choice_tables
from ladderlab.exact.joint_race import pair_wins

# `published` is from github.com/bdevoghel/LSINF2275-2021-Decision-Making-Project, and the rest is
# from an independent program.
FORKED = json.loads((Path(__file__).parent / "data/forked-board.json").read_text())


def model(name, **settings):
    game = read_model(name, **settings, **{"put_back": True} if name == "candy-land" else {})
    return explore(game.start, game.moves, lambda state: game.winner(state) == 0)


@pytest.mark.parametrize(
    ("name", "moments", "mode", "quantiles", "after_150"),
    [
        (
            "candy-land",
            (39.161086953677, 26.018749442),
            (26, 0.024781363),
            [21, 32, 50, 90],
            0.00464379,
        ),
        (
            "hi-ho-cherry-o",
            (15.801979299407, 12.408674717),
            (5, 0.065389421),
            [7, 12, 21, 41],
            6.90602e-6,
        ),
    ],
)
def test_childrens_games(name, moments, mode, quantiles, after_150):
    exact = analyse(model(name))
    assert (exact.mean, exact.std) == approx(moments, abs=1e-9)
    assert (exact.mode, exact.pmf[exact.mode]) == approx(mode, abs=1e-9)
    assert [exact.quantile(share) for share in (0.25, 0.5, 0.75, 0.95)] == quantiles
    assert exact.pmf[151:].sum() == approx(after_150, rel=1e-6)


def test_a_model_is_solved_by_state_played_and_raced():
    game = model("hi-ho-cherry-o")
    exact, run = analyse(game), simulate(game, 100_000, seed=1)
    assert exact.fractions[0] == Fraction(494813746, 31313403)
    assert (exact.turns_left[0], exact.turns_left[12]) == (approx(exact.mean), 0)
    assert exact.chance_of_reaching(10, before=[0, 7], start=9) == approx(1 / 7)
    assert run.mean == approx(exact.mean, abs=5 * run.std / 100_000**0.5)
    ahead = analyse_race(game, starts=[0, 9]).seat_wins
    assert ahead[1] > analyse_race(game, 2).seat_wins[0] > 0.5


@pytest.mark.parametrize("case", FORKED)
def test_the_forked_board(case):
    best = solve_choices(model("forked-board", layout=case["layout"], circle=case["circle"]))
    left = [best.turns_left[square] for square in range(1, 15)]
    assert left == approx(case["expected_turns"], abs=1e-10)
    assert left == approx(case["published"], abs=5e-5)
    assert all(best.policy[square] in dice for square, dice in enumerate(case["optimal_dice"], 1))
    assert best.fractions[0] == Fraction(case["start_fraction"])


def test_costs_and_chances_that_differ_by_state():
    def moves(state):
        return {"a": [(0.1, "b", 0), (0.9, "a", 3)], "b": [(1 / 3, "won", 2), (2 / 3, "b")]}[state]

    game = explore("a", moves, lambda state: state == "won")
    exact, run = analyse(game), simulate(game, 200_000, seed=1)
    assert exact.fractions[0] == 9 * 3 + 2 + 2
    assert (exact.minimum, exact.mean_rolls) == (2, approx(13))
    assert run.mean == approx(31, abs=5 * exact.std / 200_000**0.5)
    assert run.rolls / run.games == approx(13, rel=0.01)


def test_a_model_may_never_end():
    game = explore(0, lambda n: [(0.25, 1), (0.75, 2)] if n == 0 else [(1, n)], lambda n: n == 1)
    assert (analyse(game).win_probability, analyse(game).traps) == (0.25, [2])
    race = analyse_race(game, 2)
    assert (race.nobody_wins, race.mean_turns, race.mean_turns_played) == (0.5625, math.inf, 1.75)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (lambda n: [(1, 7)] if n == 0 else [(0.5, 0), (0.4, 9)], "state 7: the chances sum to 0.9"),
        (lambda n: [(1, [n])], r"from state 0: state \[0\] cannot be hashed"),
        (lambda n: [(1, 1 // n)], r"moves\(0\) raised ZeroDivisionError"),
        (lambda n: [(1, n - 1)], "state -50 is past the limit of 50 states"),
        (lambda n: {"go": [(2, 9), (-1, 9)]}, "state 0, option 'go': an outcome has the chance -1"),
        (lambda n: [(1, 9, 0.5)], "state 0: a move costs 0.5"),
        (lambda n: None, "state 0: an empty value is not an outcome"),
        (lambda n: {}, "state 0 has no options"),
    ],
)
def test_a_mistake_names_its_state(moves, message):
    with pytest.raises(InputError, match=message):
        explore(0, moves, lambda n: n == 9, max_states=50)


def test_optional_ladders():
    board = Board(36, {3: 12, 5: 30, 8: 21, 23: 2, 32: 1, 33: 6, 34: 4})
    best = solve_choices(board.with_rules(optional_ladders=True))
    assert (best.mean, analyse(board).mean) == approx((29.477252908, 29.93149378), abs=1e-8)
    kept = {start: end for start, end in board.jumps.items() if start not in best.declined}
    assert best.fractions == analyse(board.with_jumps(kept)).fractions
    tables, note = choice_tables(best, 20_000, 10, seed=1)
    assert tables["summary"].agrees[0] and not note
    assert len(tables["race"]) == 36**2
    with pytest.raises(InputError, match="solve_choices"):
        analyse(best.board)


@given(special_boards(most_squares=8, most_jumps=4))
@settings(max_examples=40)
def test_the_best_ladders_are_those_that_the_plain_player_finds(board):
    # Without extra rolls a policy is a set of ladders.
    board = board.with_rules(extra_roll_on=None, chain_jumps=False)
    assume(board.ladders and not any(effects.roll_again for effects in board.special.values()))
    best = solve_choices(board.with_rules(optional_ladders=True))
    assume(best.mean < 8 and best.std < 8 and not board.special.keys() & board.ladders.keys())
    means = []
    for count in range(len(board.ladders) + 1):
        for climbed in combinations(board.ladders, count):
            pmf = follow_every_race(board, [board.rules.start], 300, climbed.__contains__)[0]
            means.append(np.arange(301) @ pmf + 300 * (1 - sum(pmf)))
    assert best.mean == approx(min(means))


@given(special_boards(most_squares=7))
@settings(max_examples=20)
def test_equal_dice_are_no_choice_on_special_squares(board):
    exact = analyse(board)
    assume(exact.mean_if_finished < 20 and exact.ending != "never")
    best = solve_choices(board.with_rules(dice=[board.rules.die] * 2))
    assert (best.mean, best.win_probability) == approx((exact.mean, exact.win_probability))
    assert best.race.win_chances == approx(pair_wins(exact), abs=1e-8)
    assert choice_tables(best, 2000, 500, seed=1)[0]["summary"].agrees[0]


def test_a_chance_too_small_for_floats_is_refused():
    tiny = Fraction(1, 10**400)
    with pytest.raises(InputError, match="from state 0: an outcome's chance is below 1e-300"):
        explore(0, lambda state: [(1 - tiny, 0), (tiny, 1)], bool)
