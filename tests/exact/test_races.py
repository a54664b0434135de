import math

import pytest
from hypothesis import given, settings
from pytest import approx
from strategies import boards

from ladderlab import Board, analyse_race
from ladderlab.analysis.race_tables import race_tables


@pytest.mark.parametrize(
    ("players", "rounds", "turns", "first"),
    [(2, 24.135, 47.761, 0.5087), (3, 19.894, 58.661, 0.3440), (4, 17.650, 69.062, 0.2612)],
)
def test_races_on_berrys_board(shipped, players, rounds, turns, first):
    race = analyse_race(shipped("milton-bradley"), players=players)
    assert (race.mean_rounds, race.mean_turns) == approx((rounds, turns), abs=5e-4)
    assert (race.seat_wins[0], race.seat_wins.sum()) == approx((first, 1), abs=5e-5)
    assert race.turns_to_end.mean == approx(players * 36.193070219)


def test_a_race_of_coins_by_hand():
    race = analyse_race(Board(2, rules={"die": 2}), players=2)
    assert race.seat_wins == approx([2 / 3, 1 / 3])
    assert (race.mean_turns, race.mean_rounds, race.rounds_to_end.mean) == approx((2, 4 / 3, 8 / 3))


def test_a_race_that_nobody_may_win():
    race = analyse_race(Board(20, {1: 20, 10: 3, 11: 4}, {"die": 2}), players=2)
    assert race.seat_wins == approx([1 / 2, 1 / 4])
    assert (race.mean_turns, race.turns.mean_if_finished) == (math.inf, approx(4 / 3))


@given(boards(most_squares=10, most_jumps=4))
@settings(max_examples=40)
def test_solved_and_played_races_agree_in_every_duration(board):
    tables, _ = race_tables(board, 3, 4000, 10, seed=1, turn_cap=10_000)  # it raises if they do not
    assert tables["players"].method.tolist() == ["exact"] * 3


def test_exact_states_decides_between_solving_and_playing(shipped):
    board = Board(30, {3: 22, 17: 4}, {"capture": True})
    solved = analyse_race(board, 3, exact_states=28**3)
    played = analyse_race(board, 3, exact_states=28**3 - 1, games=20_000)
    assert (solved.method, solved.games, played.method, played.games) == (
        "exact",
        None,
        "simulated",
        20_000,
    )
    assert played.mean_turns == approx(solved.mean_turns, abs=5 * solved.turns.std / 20_000**0.5)


def test_a_row_says_why_its_figures_are_missing():
    trapping = Board(3, {1: 3}, {"die": [1, 2]}, special={2: {"hold": 5}})
    notes = race_tables(trapping, 1, 100, 10, seed=1, turn_cap=100)[0]["players"].note
    assert notes.tolist() == ["Under 90% of races are won."]
    endless = race_tables(Board(3, rules={"die": [2]}), 1, 100, 10, seed=1, turn_cap=100)[0]
    assert "can never be finished" in endless["players"].note[0]
