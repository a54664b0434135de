"""Races between tokens that meet, once each round is the one before, only less likely."""

import pytest
from pytest import approx

from ladderlab import Board, analyse, analyse_race
from ladderlab.exact import joint_race, race_chain
from ladderlab.exact.joint_race import pair_wins, solve_race
from ladderlab.exact.race_chain import NotSolved, RaceChain
from ladderlab.exact.storage import Limits, choose_chain

SNAKY = Board(14, dict.fromkeys([3, 4, 7], 1), {"die": 3, "meeting": "capture"})
HELD = Board(14, SNAKY.jumps, {"die": 3, "meeting": "block"}, special={12: {"hold": 5}})
DRAWN = Board(14, {3: 1, 4: 1, 7: 1, 12: 11}, {"die": [2, 3], "meeting": "swap"})


@pytest.mark.parametrize("board", [SNAKY, DRAWN])
def test_repeating_a_round_equals_playing_it(monkeypatch, board):
    repeated, pairs = analyse_race(board, 3), pair_wins(analyse(board))
    monkeypatch.setattr(joint_race, "ROUNDS_BETWEEN_TESTS", 10**9)
    monkeypatch.setattr(race_chain, "_STEADY", -1)
    played = analyse_race(board, 3)
    assert repeated.seat_wins == approx(played.seat_wins, rel=1e-11)
    assert repeated.nobody_wins == approx(played.nobody_wins, rel=1e-11)
    for name in ("turns", "rounds_to_end", "turns_to_end"):
        one, other = getattr(repeated, name), getattr(played, name)
        assert one.mean_if_finished == approx(other.mean_if_finished, rel=1e-11, nan_ok=True)
    assert pairs == approx(pair_wins(analyse(board)), abs=1e-11)


def test_a_settled_race_is_no_longer_pushed(monkeypatch):
    turns, play = [], RaceChain.forward

    def counted(chain, chances):
        turns.append(chain.players)
        return play(chain, chances)

    monkeypatch.setattr(RaceChain, "forward", counted)
    race = analyse_race(SNAKY, 3)
    assert turns.count(3) < len(race.turns.pmf) / 2


def test_who_wins_from_each_pair_of_squares_on_a_very_slow_board():
    snakes = dict.fromkeys([3, 4, 7, 8, 11, 12, 15, 16, 19, 20], 1)
    board = Board(40, snakes, {"die": 3, "meeting": "capture"})
    wins = pair_wins(analyse(board))
    for starts in ([0, 0], [17, 5], [2, 18]):
        assert wins[*starts] == approx(analyse_race(board, starts=starts).seat_wins[0], rel=1e-9)


def test_who_wins_from_each_pair_of_squares_when_slow_races_end_at_two_rates():
    # A move wins or traps, each with chance p. A trapped token blocks the trap, so the other wins.
    # Then w = p + (1 - 2p)(1 - w), which is one half whatever p is.
    rules = {"die": {0: 199_998, 1: 1, 2: 1}, "meeting": "block"}
    wins = pair_wins(analyse(Board(2, rules=rules, special={1: {"hold": 5}})))
    assert wins[0, 0] == approx(1 / 2, rel=1e-9)


@pytest.mark.parametrize("players", [2, 3])
def test_a_very_slow_race_of_tokens_that_could_meet_but_never_do(players):
    rules = {"die": {0: 9999, 2: 1}}
    apart = analyse_race(Board(2, rules=rules), players)
    joint = analyse_race(Board(2, rules=rules | {"meeting": "capture"}), players)
    for name in ("rounds_to_end", "turns_to_end"):
        one, other = getattr(joint, name), getattr(apart, name)
        assert (one.mean, one.std) == approx((other.mean, other.std), rel=1e-9)
    assert joint.turns_to_end.mean == approx(players * 10_000, rel=1e-11)


@pytest.mark.parametrize("board", [SNAKY, HELD])
def test_summing_the_wait_for_everyone_equals_playing_it(monkeypatch, board):
    played = analyse_race(board, 3)
    monkeypatch.setattr(joint_race, "MAX_STORED_ROUNDS", 200)
    monkeypatch.setattr(joint_race.LastHome, "play_on", lambda *_: None)
    summed = analyse_race(board, 3)
    for name in ("rounds_to_end", "turns_to_end"):
        one, other = getattr(summed, name), getattr(played, name)
        assert one.tail.chance > 1e-9
        assert (one.chance, one.mean_if_finished, one.std_if_finished) == approx(
            (other.chance, other.mean_if_finished, other.std_if_finished), rel=1e-10
        )


def test_a_mean_that_is_nan_has_its_reason():
    assert analyse_race(SNAKY).note == ""
    assert analyse_race(DRAWN).note == "The wait for everyone to finish never ends."
    hopeless = analyse_race(Board(3, rules={"die": [2]}))
    assert hopeless.note.startswith("The wait for a win never ends.")
    assert "nan" not in repr(hopeless) + repr(hopeless.turns) + repr(hopeless.turns_to_draw)


def test_a_large_race_that_cannot_be_followed_is_given_up_at_once(monkeypatch):
    monkeypatch.setattr(RaceChain, "forward", None)
    with pytest.raises(NotSolved, match="too long"):
        solve_race(analyse(Board(1000, {990: 3, 995: 4}, {"capture": True})), 2, 10**7)


@pytest.mark.parametrize(
    ("squares", "meeting", "again"), [(300, "capture", 6), (60, "swap", [1, 6])]
)
def test_extra_rolls_that_would_fill_a_matrix_are_pushed(squares, meeting, again):
    game = analyse(Board(squares, rules={"meeting": meeting, "extra_roll_on": again}))
    assert choose_chain(game, [0, 0], Limits()).storage == "dense"
