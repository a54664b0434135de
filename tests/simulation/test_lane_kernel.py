"""The vector kernel for extra rolls and larger boards makes the general kernel's counts."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from strategies import boards, special_boards

from ladderlab import Board, explore
from ladderlab.benchmarks.simulation import milton_bradley
from ladderlab.game.graph import find_reach
from ladderlab.game.models import table_of
from ladderlab.simulation.cohorts import play_cohorts
from ladderlab.simulation.dice import with_one_die
from ladderlab.simulation.general_kernel import GeneralEngine
from ladderlab.simulation.lane_kernel import COHORT, LaneEngine, fit_lane_board


def in_lanes(board):
    table = with_one_die(table_of(board))
    return fit_lane_board(table, find_reach(table), 10_000)


def assert_same_counts(board, games, turn_cap=10_000):
    table = table_of(board)
    lanes = LaneEngine(in_lanes(board), np.random.SeedSequence(5))
    general = GeneralEngine(table, find_reach(table).can_finish, 10_000, np.random.SeedSequence(5))
    ours, theirs = (play_cohorts(table, each, games, turn_cap, int) for each in (lanes, general))
    assert ours == theirs


@pytest.mark.parametrize("third", ["play", "end_turn", "cancel", "restart"])
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"finish": "stay", "enter_on": 6},
        {"finish": "bounce", "enter_on": [1, 6], "extra_roll_on": [1, 6], "restart_square": 7},
        {"die": "2d6", "extra_roll_on": "doubles", "start": 2},
    ],
)
@pytest.mark.parametrize("squares", [100, 225])
def test_the_rules_that_families_play(squares, rules, third):
    rules = {"extra_roll_on": 6, "three_in_a_row": third} | rules
    assert_same_counts(milton_bradley(squares).with_rules(**rules), 2 * COHORT + 65)


@pytest.mark.parametrize(
    ("finish", "largest"), [("stay", 255), ("overshoot", 255), ("bounce", 251)]
)
def test_the_largest_boards_that_fit(finish, largest):
    for squares in (122, 123, 127, 128, 129, 250, largest):
        assert_same_counts(milton_bradley(squares).with_rules(finish=finish), 500)
    assert not in_lanes(milton_bradley(largest + 1).with_rules(finish=finish))


@pytest.mark.parametrize("turn_cap", [1, 40, 1024, 1025, 10**9])
def test_cohorts_that_outlast_a_stretch_or_the_cap(turn_cap):
    slow = Board(130, {129: 1}, {"die": {0: 3, 1: 1, 2: 1}, "extra_roll_on": 2})
    assert_same_counts(slow, 2 * COHORT + 1, turn_cap)


def test_more_games_than_one_call_plays_with_a_jump_on_every_roll():
    board = Board(5, {1: 3, 2: 3, 4: 5}, {"die": 2, "extra_roll_on": 2})
    assert_same_counts(board, 70 * COHORT)


def test_the_most_jumps_that_can_be_counted():
    board = Board(255, {start: start + 1 for start in range(1, 255, 2)})
    assert_same_counts(board.with_rules(finish="overshoot"), 3000)


@pytest.mark.parametrize("rules", [{}, {"extra_roll_on": 6, "three_in_a_row": "cancel"}])
@pytest.mark.parametrize("turns", [1, 2, 20])
def test_missed_turns_are_played_in_lanes(turns, rules):
    special = {19: {"miss_turns": turns}, 28: {"miss_turns": 1}}
    assert_same_counts(replace(milton_bradley(), special=special).with_rules(**rules), COHORT + 65)


def test_holds_are_played_in_lanes():
    special = {30: {"hold": [1, 6]}, 50: {"hold": 3, "miss_turns": 1}}
    assert_same_counts(replace(milton_bradley(), special=special), 1000)


DECK = [{"move": 4}, {"move": -3}, {"miss_turns": 1}, {"roll_again": True}, {}]


@pytest.mark.parametrize(
    ("special", "rules"),
    [
        ({}, {"ladder_chance": 0.37}),
        ({}, {"ladder_chance": 0.5, "extra_roll_on": 6, "three_in_a_row": "cancel"}),
        ({}, {"ladder_chance": "1/3", "die": "2d6", "extra_roll_on": "doubles"}),
        ({}, {"die": "3d6"}),
        ({}, {"die": {1: 2**61 + 1, 2: 2**60, 3: 2**59}}),
        ({30: {"go_to": [25, 31, 35]}, 60: {"go_to": [0, 100]}}, {"finish": "bounce"}),
        ({30: {"draw": "deck"}, 45: {"draw": "deck"}}, {"ladder_chance": 0.5}),
        ({30: {"roll_again": True}, 33: {"roll_again": True}}, {"extra_roll_on": 6}),
        ({30: {"hold": "rescue"}, 50: {"hold": 6}}, {}),
        ({30: {"hold": "rescue"}}, {"extra_roll_on": 6, "three_in_a_row": "restart"}),
    ],
)
def test_luck_squares_that_roll_again_and_traps_are_played_in_lanes(special, rules):
    board = replace(milton_bradley(), special=special, cards={"deck": DECK})
    assert_same_counts(board.with_rules(**rules), COHORT + 65)


def test_one_die_for_all_states_plays_the_games_that_their_own_chances_do():
    table = table_of(milton_bradley(400).with_rules(ladder_chance=0.3))
    assert not table.die and len(with_one_die(table).die.faces) == 12
    runs = []
    for each in (table, with_one_die(table)):
        engine = GeneralEngine(each, find_reach(each).can_finish, 10, np.random.SeedSequence(5))
        runs.append(play_cohorts(table, engine, 5000, 10_000, int))
    assert runs[0] == runs[1]


def test_a_turn_that_is_cut_off():
    snakes = dict.fromkeys(range(3, 60, 2), 1)
    assert_same_counts(Board(60, snakes, {"die": 2, "extra_roll_on": [1, 2]}), 10)


def test_a_model_that_moves_like_a_board():
    game = explore(0, lambda n: [(0.5, n + 1), (0.5, min(n + 2, 140))], lambda n: n == 140)
    assert_same_counts(game, 1000)


@settings(max_examples=150)
@given(boards() | boards(250, 30) | special_boards())
def test_any_board_that_fits(board):
    assume(in_lanes(board))
    assert_same_counts(board, 300, 50)
