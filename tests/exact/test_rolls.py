"""Minutes of play charge each roll, and no missed turn."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from plain_races import plain_rolls
from pytest import approx
from strategies import special_boards

from ladderlab import Board, analyse, analyse_race, explore
from ladderlab.analysis.race_tables import compare_races
from ladderlab.base.estimate import Estimate
from ladderlab.exact import independent_race as race_apart
from ladderlab.workflow.race_shards import merge_races, store_races
from ladderlab.workflow.store import ShardFile
from ladderlab.workflow.tables import read_table

SPECIAL = {2: {"miss_turns": 2}, 4: {"roll_again": True}}
BOARDS = {
    "a three rolls again": Board(7, {5: 1}, {"die": 3, "extra_roll_on": 3}),
    "missed turns": Board(7, {5: 1}, {"die": 3}, special=SPECIAL),
    "capture": Board(6, {}, {"die": 3, "extra_roll_on": 3, "capture": True}, special=SPECIAL),
    "rescue": Board(6, {}, {"die": 3, "meeting": "swap"}, special={3: {"hold": "rescue"}}),
}
TRAPS = Board(12, {3: 9, 7: 5, 8: 5}, {"die": 2}, special={1: {"miss_turns": 1}, 2: SPECIAL[4]})


def mean_of(pmf):
    return pmf @ np.arange(len(pmf)) / pmf.sum()


def check_against_the_plain_player(board, starts, most):
    race, pmf = analyse_race(board, starts=starts), plain_rolls(board, starts, most)
    assert race.minutes(30) == approx(mean_of(pmf) / 2, rel=1e-7)
    for share in (0.11, 0.51, 0.9, 0.99):
        rolls = np.searchsorted(pmf.cumsum(), share) if share < pmf.sum() else math.nan
        assert race.minutes(60, share) == approx(rolls, nan_ok=True)
    return race


@pytest.mark.parametrize("starts", [[0], [0, 0], [0, 1, 0]], ids=len)
@pytest.mark.parametrize("board", [*BOARDS.values(), TRAPS], ids=[*BOARDS, "traps"])
def test_minutes_are_the_plain_players_rolls(board, starts):
    race = check_against_the_plain_player(board, starts, 170)
    all_home = plain_rolls(board, starts, 200, winners=len(starts))
    assert race.minutes(60, to_end=True) == approx(mean_of(all_home), rel=1e-7)


@given(special_boards(most_squares=7, most_jumps=2))
@settings(max_examples=25)
def test_minutes_under_any_rules(board):
    race = analyse_race(board, 2)
    assume(race.turns.mean_if_finished < 8 and race.turns.std_if_finished < 6)
    assume(board.rules.extra_roll_on != (1, 3))
    check_against_the_plain_player(board, [board.rules.start] * 2, 200)


@pytest.mark.parametrize("stream", [1, 2])
@pytest.mark.parametrize("name", ["capture", "rescue", "sixes"])
def test_simulated_races_count_their_rolls(name, stream):
    board = BOARDS.get(name, BOARDS["a three rolls again"].with_rules(capture=True))
    exact = analyse_race(board, 3)
    played = analyse_race(board, 3, exact_states=0, games=20_000, stream=stream)
    assert played.note.startswith("Not solved, as its joint chain has")
    assert exact.minutes_estimate() is None
    for which in ({}, {"share": 0.75}, {"to_end": True}):
        found = played.minutes_estimate(**which)
        assert found.value == approx(played.minutes(**which))
        assert found.value == approx(exact.minutes(**which), abs=2 * found.margin + 1e-12)


def test_stored_races_count_turns_and_still_give_minutes(tmp_path):
    board, path = BOARDS["capture"], tmp_path / "key" / "000000-20000.parquet"
    settings = {"seed": 1, "turn_cap": None, "max_players": 2, "stream": 2, "shard_races": 20_000}
    store_races(path, board, ShardFile(0, 20_000), settings)
    assert not read_table(path).quantity.str.contains("rolls").any()
    tables = compare_races(board, merge_races([path], board, settings), 60, None, exact_states=0)
    minutes = Estimate.from_row(tables["players"].to_dict("records")[1], "minutes")
    assert minutes.value == approx(mean_of(plain_rolls(board, [0, 0], 170)), abs=2 * minutes.margin)


def test_a_race_of_coins_by_hand():
    # Heads wins. Tails loses a turn, which takes no time, so the race is two tosses on average.
    race = analyse_race(Board(2, {}, {"die": [0, 2]}, special={1: {"miss_turns": 1}}), 2)
    assert race.minutes(30) == approx(1)
    waits = explore(0, lambda _: [(0.5, 0, 3), (0.5, 1, 2)], lambda state: state == 1)
    race = analyse_race(waits, 1)
    assert (race.mean_turns, race.minutes(30), race.minutes(60, 0.9)) == approx((5, 1, 4))


def test_extra_rolls_make_a_game_with_capture_slower(shipped):
    plain = shipped("milton-bradley").with_rules(capture=True)
    sixes = analyse_race(plain.with_rules(extra_roll_on=6), 2)
    assert sixes.mean_turns < analyse_race(plain, 2).mean_turns < sixes.rolls.mean
    assert sixes.minutes() == approx(sixes.rolls.mean / 6)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_very_slow_race_has_its_minutes(players):
    # Each roll wins with the same tiny chance, so the rolls are geometric whoever makes them.
    die, chance = {0: 499_999, 3: 500_000, 1: 1}, 1e-6
    race = analyse_race(Board(1, {}, {"die": die, "extra_roll_on": 3}), players)
    assert (race.rolls.mean, race.mean_turns) == approx((1 / chance, 0.5 / chance), rel=1e-7)
    assert race.rolls.quantile(0.9) == math.ceil(math.log(0.1) / math.log1p(-chance))


def test_summing_the_tail_of_a_race_with_traps_equals_following_it(monkeypatch):
    def moves(state):
        if state == "out":
            return [(1, state, 2)]
        return [(0.002, "home"), (0.001, "out"), (0.497, state, 0), (0.5, state)]

    game = explore("on", moves, lambda state: state == "home")
    followed = analyse_race(game, 3).rolls.mean_if_finished
    monkeypatch.setattr(race_apart, "MAX_STORED_ROUNDS", 100)
    monkeypatch.setattr(race_apart, "_FEWEST_STORED_ROUNDS", 50)
    summed = analyse_race(game, 3)
    assert summed.turns.tail and summed.rolls.mean_if_finished == approx(followed, rel=1e-5)


def test_nobody_plays_after_a_turn_that_never_ends():
    board = Board(12, {3: 9, 7: 5, 8: 5}, {"die": 2, "extra_roll_on": [1, 2]})
    race = analyse_race(board, 2)
    assert race.seat_wins == approx([analyse(board).win_probability, 0])
    assert race.minutes(60) == approx(mean_of(plain_rolls(board, [0, 0], 60)))
