"""Tiny chances in a race keep their digits."""

from fractions import Fraction

import pytest
from pytest import approx

from ladderlab import Board, analyse, analyse_race

COIN = {"die": [0, 1]}


def test_the_far_tail_of_the_waits_for_everyone():
    race, rounds = analyse_race(Board(1, rules=COIN), 2), 50
    by = [(1 - Fraction(1, 2**n)) ** 2 for n in (rounds - 1, rounds)]
    assert race.rounds_to_end.pmf[rounds] == approx(float(by[1] - by[0]), rel=1e-12, abs=0)
    assert race.turns_to_end.pmf[60] == approx(59 / 2**60, rel=1e-12, abs=0)


@pytest.mark.parametrize("meeting", ["share", "block"])
def test_the_chance_of_a_seat_that_is_far_behind(meeting):
    # One seat needs 41 heads and the other one. Odd squares and even never meet.
    board = Board(81, rules={"die": [0, 2], "finish": "overshoot", "meeting": meeting})
    # The first head comes in time with chance 2/3, and each later one with 1/3.
    assert analyse_race(board, starts=[0, 79]).seat_wins[0] == approx(2 / 3**41, rel=1e-9, abs=0)


def test_a_very_slow_fall_into_a_trap():
    # Each turn has one chance in 10,000 of a move, which wins or traps. Two fall in 1.5 waits.
    board = Board(2, rules={"die": {0: 19_998, 1: 1, 2: 1}}, special={1: {"hold": 5}})
    assert analyse_race(board, 1).mean_turns_played == approx(10_000, rel=1e-9)
    race = analyse_race(board, 2)
    assert (race.turns_to_draw.chance, race.note) == (approx(1 / 4, rel=1e-9), "")
    assert race.turns_to_draw.mean_if_finished == approx(2 * 15_000, abs=2)


def test_a_tiny_chance_keeps_its_digits_on_a_board_too_large_to_factorise():
    size, pit = 35_000, dict.fromkeys(range(10, 16), 3)
    snakes = dict.fromkeys(range(200, size - 300, 97), 5)  # each ends behind the pit's wall
    ladders = {start: start + 250 for start in range(1000, size - 1000, 970)}
    jumps = pit | snakes | ladders
    # Every move that keeps a chance goes forwards, so the chances follow from the end backwards.
    wins = [0.0] * size + [1.0] * 6
    for square in range(size - 1, 19, -1):
        wins[square] = sum(wins[jumps.get(to, to)] for to in range(square + 1, square + 7)) / 6
    board = Board(size, jumps, rules={"start": 20, "finish": "overshoot"})
    assert 0 < wins[20] < 1e-40
    assert analyse(board).win_probability == approx(wins[20], rel=1e-9, abs=0)
