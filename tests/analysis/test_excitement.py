import math
import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from plain_excitement import count_a_race, turns_on
from strategies import boards, special_boards

import ladderlab
from ladderlab import Board, InputError, analyse, analyse_excitement
from ladderlab.analysis.excitement import FIGURES, play_excitement, two_player_race
from ladderlab.exact import storage
from ladderlab.exact.excitement import TwoPlayerRace, standing

CLASSIC = ladderlab.read_board("milton-bradley-47")
COUNTED = ("mean_turns", "lead_changes", "comeback", "waiting_share")
SMALL = Board(12, {3: 8, 10: 2}, {"die": 3})


def figures(excitement):
    return {name: getattr(excitement, name) for name in FIGURES}


def test_the_classic_board_to_eight_digits():
    """The figures come from a separate program, written from the definitions alone."""
    found = analyse_excitement(CLASSIC)
    assert (found.method, found.games) == ("exact", None)
    assert [getattr(found, name) for name in FIGURES[:5]] == pytest.approx(
        [52.15400169, 3.203295787, 7.00164778, 3.665749427, 2.791155186], rel=1e-9
    )


def test_a_board_solved_by_hand():
    """A coin wins or stays put. The mover's chance is 2/3, and every turn moves it by 1/3."""
    found = analyse_excitement(Board(1, rules={"die": [1, 2]}))
    swings = 2 * math.sqrt(2) / 3
    assert list(figures(found).values()) == pytest.approx([2, 0, 1, swings, swings, 0, 0.5])


@settings(max_examples=8)
@given(boards(most_squares=12) | special_boards(most_squares=9), st.integers(2, 4))
def test_the_figures_agree_with_the_plain_players_counts(board, players):
    assume(3 < analyse(board).mean < 12)
    race = ladderlab.analyse_race(board, players)
    assume(not race.nobody_wins and race.mean_turns < 40)
    dice, turn = random.Random(1), turns_on(board)
    races = [count_a_race(board, players, dice, turn) for _ in range(1500)]
    found = analyse_excitement(board, players, games=20_000)
    means = {name: getattr(found, name) for name in ("lead_changes", "comeback")}
    means |= {"turns": found.mean_turns, "wasted": found.waiting_share * found.mean_turns}
    for name, mean in means.items():
        counts = np.array([race[name] for race in races])
        assert abs(counts.mean() - mean) < (4.5 * counts.std() + 0.2) / math.sqrt(len(races)), name


@pytest.mark.parametrize(
    "board",
    [
        SMALL.with_rules(meeting="swap", extra_roll_on=3, ladder_chance=0.5),
        SMALL.with_rules(meeting="block", finish="bounce"),
        Board(12, {9: 7, 8: 7, 5: 10}, {"die": 2}),  # 7 is a trap
        Board(10, {}, {"die": 3}, special={4: {"hold": "rescue"}, 6: {"miss_turns": 1}}),
    ],
)
def test_played_races_of_two_agree_with_the_exact_figures(board):
    played = play_excitement(analyse(board), 2, 30_000, 0, 10_000)
    exact = analyse_excitement(board)
    for name in COUNTED:
        low, high = played.interval(name)
        assert abs(getattr(played, name) - getattr(exact, name)) <= high - low, name  # 4 errors


def test_the_squared_swings_sum_to_the_variance_of_the_outcome():
    """Winning chances are a martingale, so this holds on any board without draws."""
    race = two_player_race(analyse(CLASSIC.with_rules(capture=True)))
    mover, other, _ = race.chances
    going_on = race.chain.mean_reward(lambda now, then: (then - now) ** 2, mover[None], other[None])
    squares = race.total(going_on[0] + race.chain.wins_now * (1 - mover) ** 2)
    first = ladderlab.analyse_race(CLASSIC.with_rules(capture=True)).seat_wins[0]
    assert squares == pytest.approx(first * (1 - first), rel=1e-9)


@pytest.mark.parametrize("rounds", [0, 2000], ids=["factoring", "a geometric tail"])
def test_a_very_slow_race_is_the_same_by_doubling_and_by(monkeypatch, rounds):
    monkeypatch.setattr(storage, "_ROUNDS_BEFORE_FACTORING", rounds)
    slow = Board(22, dict.fromkeys(range(3, 22, 2), 1), {"die": {1: 2, 2: 1}})
    exact = analyse(slow)
    joint = TwoPlayerRace(
        storage.SparseChain(two_player_race(exact).chain.positions), standing(exact)
    )
    found = analyse_excitement(slow)
    assert found.mean_turns == pytest.approx(ladderlab.analyse_race(slow).mean_turns)
    assert found.mean_turns > 10**5
    assert figures(joint) == pytest.approx(figures(found), rel=1e-7)


def test_more_players_are_simulated_marked_and_repeatable():
    found = analyse_excitement(SMALL, players=3, games=2000, seed=4)
    low, high = found.interval("lead_changes")
    assert (found.method, found.games) == ("simulated", 2000) and low < found.lead_changes < high
    assert all(map(math.isnan, (found.suspense, found.surprise, found.favourite_changes)))
    assert "lead_changes ≈" in repr(found) and "≈" not in repr(analyse_excitement(SMALL))
    assert found.table().lead_changes_low[0] == low
    assert found.comeback == analyse_excitement(SMALL, 3, games=2000, seed=4).comeback
    assert found.lead_changes != analyse_excitement(SMALL, 3, games=2000, seed=5).lead_changes


def test_a_board_too_large_to_solve_is_simulated():
    found = analyse_excitement(Board(2000, rules={"die": 100}), games=300)
    assert found.method == "simulated" and found.lead_changes > 1


def test_a_model_is_led_by_the_token_with_fewer_turns_left():
    def count_down(left):
        return [(1 / 3, max(left - roll, 0)) for roll in (1, 2, 3)]

    model = analyse_excitement(ladderlab.explore(9, count_down, lambda left: left == 0))
    board = analyse_excitement(Board(9, rules={"die": 3, "finish": "overshoot"}))
    assert math.isnan(model.waiting_share) and board.waiting_share == 0
    assert figures(model) | {"waiting_share": 0} == pytest.approx(figures(board))


def test_a_slight_risk_of_being_out_makes_a_slight_difference(shipped):
    jumps = shipped("milton-bradley").jumps

    def with_risk(risk):
        def moves(square):
            if square == "out":
                return [(1, "out")]
            ends = [jumps.get(square + roll, min(square + roll, 100)) for roll in range(1, 7)]
            return [((1 - risk) / 6, end) for end in ends] + [(risk, "out")] * (risk > 0)

        return ladderlab.explore(0, moves, lambda square: square == 100)

    safe, risky = (analyse_excitement(with_risk(risk)) for risk in (0, 1e-6))
    assert (safe.lead_changes, safe.comeback) == pytest.approx((3.778, 0.372), abs=5e-4)
    assert (risky.lead_changes, risky.comeback) == pytest.approx((3.778, 0.372), abs=1e-3)
    assert analyse_excitement(with_risk(1e-6), 3, games=200).lead_changes > 3


def test_a_long_wait_at_the_end_leaves_the_order_of_a_model():
    def moves(left):
        if left == 1:
            return [(1e-9, 0), (1 - 1e-9, 1)]
        return [(0.5, left - 1), (0.5, left)]

    ranks = standing(ladderlab.analyse(ladderlab.explore(6, moves, lambda left: left == 0)))
    assert (ranks[:-1] < ranks[1:]).all()


def test_played_excitement_says_why_it_is_not_exact():
    assert "only two players" in analyse_excitement(Board(9), 3, games=10).note


def test_a_race_that_nobody_can_win_has_no_excitement():
    never = Board(9, rules={"die": [2]})
    assert set(figures(analyse_excitement(never)).values()) == {0}
    assert analyse_excitement(never, 3, games=10).mean_turns == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 1}, "players is 1; use a whole number from 2"),
        ({"players": 2.5}, "players is 2.5"),
        ({"players": 3, "games": 0}, "games is 0"),
        ({"players": 3, "turn_cap": 5}, "still going after 5 rounds; raise turn_cap"),
        ({"players": 3, "turn_cap": 2}, "no race ends within 2 rounds"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        analyse_excitement(SMALL, **arguments)
