"""On random boards with special squares, the chain, the kernels and the plain player agree."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from pytest import approx
from reference_player import follow_every_game
from strategies import special_boards

from ladderlab import Board, InputError, analyse, simulate
from ladderlab.analysis.agreement import compare
from ladderlab.analysis.race_tables import race_tables

TURNS = 9


def opening(pmf):
    return np.pad(pmf, (0, TURNS + 1))[: TURNS + 1]


@given(special_boards())
@settings(max_examples=200)
def test_one_player_finishes_when_the_plain_player_does(board):
    exact = analyse(board)
    assume(exact.ending == "always" or board.rules.three_in_a_row != "play")  # endless turns
    assert opening(exact.pmf) == approx(follow_every_game(board, TURNS)[0], abs=1e-9)


@given(special_boards(most_squares=8))
@settings(max_examples=60)
def test_means_fractions_jumps_and_rolls_are_the_plain_players(board):
    exact = analyse(board)
    assume(exact.ending == "always" and exact.mean_rolls < 12 and exact.quantile(1 - 1e-9) < 200)
    pmf, uses, rolls = follow_every_game(board, 250)
    assert exact.mean == approx(np.arange(251) @ pmf)
    assert exact.fractions == approx((exact.mean, exact.variance), abs=1e-9)
    assert exact.mean_rolls == approx(rolls) == exact.visits.sum() - 1
    assert exact.jump_uses == approx({start: uses[start] for start in board.jumps}, abs=1e-6)


@given(special_boards())
@settings(max_examples=40)
def test_played_games_and_races_agree_with_the_chain(board):
    exact = analyse(board)
    assume(exact.mean_if_finished < 50)
    assert compare(exact, simulate(board, 20_000, seed=1), 10_000).agrees
    race_tables(board, 3, 3000, 10, seed=1, turn_cap=10_000)  # it raises if any figure disagrees


def test_effects_by_hand():
    def mean(special, **rules):
        return analyse(Board(6, {}, {"die": 1, **rules}, special=special)).mean

    assert mean({2: {"miss_turns": 2}}) == 8
    assert mean({2: {"roll_again": True}}) == mean({2: {"repeat_move": True}}) == 5
    assert mean({2: {"miss_turns": 1}}, extra_roll_on=1) == 3
    assert mean({2: {"go_to": [3, 5]}}) == 4
    jump_onto_a_wait = {1: {"move": 2}, 3: {"miss_turns": 5}}
    assert (mean(jump_onto_a_wait), mean(jump_onto_a_wait, chain_jumps=True)) == (4, 9)
    assert mean({2: {"hold": [1, 6]}}) == 6
    assert analyse(Board(6, {}, {"die": 1}, special={2: {"hold": "rescue"}})).traps == [0, 1, 2]


def test_effects_that_loop_are_refused_by_name_or_never_end():
    with pytest.raises(InputError, match=r"squares \d -> \d -> \d chain in a cycle;"):
        Board(9, {5: 2}, {"chain_jumps": True}, special={2: {"move": 3}})
    with pytest.raises(InputError, match="cycle after a roll of 3"):
        Board(9, {5: 2}, {"chain_jumps": True}, special={2: {"repeat_move": True}})
    for_ever = Board(9, {}, {"die": 1}, special={2: {"move": -1, "roll_again": True}})
    assert analyse(for_ever).ending == "never"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"special": {3: {"skip": 1}}}, "unknown key 'skip'"),
        ({"special": {3: {"move": -4}}}, "sends a token to -1"),
        ({"special": {3: {"move": 1, "go_to": 5}}}, "both move the token"),
        ({"special": {3: {"hold": "forever"}}}, "or 'rescue'"),
        ({"special": {9: {"roll_again": True}}}, "is the goal"),
        ({"special": {4: {"move": 1}}, "jumps": {4: 7}}, "starts a jump"),
        ({"goal": 10}, "off the board"),
        ({"labels": {3: ["a"]}}, "not text"),
        ({"rules": {"extra_roll_on": "doubles"}}, "one die cannot throw doubles"),
        ({"rules": {"throws": {0: {"4,5": 8}}}}, "cannot throw 4,5"),
        ({"rules": {"ladder_chance": 50}}, "not a chance"),
        ({"rules": {"meeting": "swap", "capture": True}}, "disagree"),
    ],
)
def test_mistakes_are_explained(given, message):
    with pytest.raises(InputError, match=message):
        Board(9, **given)
