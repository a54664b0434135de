"""Races and recorded games, against the plain player and the exact chain."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_player import roll, token_on
from simulated import ONE_TRAP, assert_mean, assert_shares
from strategies import boards

from ladderlab import Board, InputError, analyse, analyse_excitement, analyse_race
from ladderlab.simulation import record
from ladderlab.simulation.races import reason_not_to_race, simulate_race
from ladderlab.simulation.record import record_games


@given(boards(), st.integers(1, 4))
def test_the_plain_player_replays_every_recorded_roll(board, players):
    start, turn_cap = board.rules.start, 25
    moves = pd.DataFrame(record_games(board, players, 4, 0, turn_cap))
    for _, game in moves.groupby("game"):
        tokens, turn = [token_on(start)] * players, 0
        for row in game.itertuples():
            assert (row.turn - 1, row.seat) == divmod(turn, players)
            token, used, over = roll(board, tokens[row.seat], row.roll)
            assert (row.before, row.after) == (tokens[row.seat].square, token.square)
            assert (row.jump, row.landed) == ((used[0], used[0]) if used else (0, row.after))
            tokens[row.seat] = token_on(start)
            hit = [board.rules.capture and start != t.square == token.square for t in tokens]
            tokens = [token_on(start) if out else t for t, out in zip(tokens, hit, strict=True)]
            tokens[row.seat], turn = token, turn + over
            assert (row.captured, row.won) == (sum(hit), token.square == board.squares)
        assert not game.won.iloc[:-1].any()
        if not game.won.iloc[-1] and turn < players * turn_cap:
            alone = board.with_rules(capture=False)
            assert analyse(alone).win_probability < 1


@pytest.mark.parametrize("stream", [1, 2])
@pytest.mark.parametrize(("players", "capture"), [(1, False), (2, False), (5, False), (2, True)])
def test_races_agree_with_the_exact_chain(players, capture, stream):
    rules = {"die": 3, "extra_roll_on": 3, "three_in_a_row": "cancel", "capture": capture}
    board, games = Board(20, {3: 11, 17: 4, 14: 9}, rules), 200_000
    run = simulate_race(board, players, games, 0, stream=stream)
    exact = analyse_race(board, players)
    assert (run.games, run.no_winner, run.not_all_finished) == (games, 0, 0)
    assert_shares(run.seat_wins, games, exact.seat_wins)
    assert_mean(run.first_rounds, exact.mean_rounds)
    assert_mean(run.first_turns, exact.mean_turns)


def test_without_capture_the_last_to_finish_is_the_slowest_of_lone_games(shipped):
    board = shipped("milton-bradley")
    run, exact = simulate_race(board, 3, 50_000, 0, stream=1), analyse(board)
    assert_mean(run.last_turns, 3 * exact.mean)
    assert_mean(run.last_rounds, np.sum(1 - np.cumsum(exact.pmf) ** 3))


def test_a_race_with_no_luck_counts_rounds_and_turns():
    march = Board(4, rules={"die": 1})
    run = simulate_race(march, 3, 10, 0, turn_cap=4)
    histograms = run.first_rounds, run.first_turns, run.last_rounds, run.last_turns
    assert [(len(counts) - 1, counts[-1]) for counts in histograms] == [
        (value, 10) for value in (4, 10, 4, 12)
    ]
    assert run.seat_wins.tolist() == [10, 0, 0]
    assert simulate_race(march, 3, 10, 0, turn_cap=3).no_winner == 10
    endless = simulate_race(march.with_rules(capture=True), 2, 10, 0, turn_cap=100)
    assert (endless.capped, endless.drawn) == (10, 0)


def test_a_pilot_notices_endless_capture():
    march = Board(4, rules={"die": 1, "capture": True})
    assert "after 10,000 rounds" in reason_not_to_race(march, 2, 3)
    assert reason_not_to_race(march, 1, 3) is None
    assert reason_not_to_race(ONE_TRAP, 11, 3) is None


def test_finished_tokens_are_not_captured():
    run = simulate_race(Board(1, rules={"die": 1, "capture": True}), 3, 10, 0)
    assert run.last_turns.tolist() == [0, 0, 0, 10]


def test_races_stop_when_every_token_left_is_trapped():
    run = simulate_race(ONE_TRAP, 2, 40_000, 0, turn_cap=10**9)
    assert_shares([*run.seat_wins, run.not_all_finished], run.games, [1 / 2, 1 / 4, 3 / 4])


def test_tokens_that_can_only_swap_beyond_the_goal_do_not_play_on():
    board = Board(24, {3: 11, 17: 5}, {"meeting": "swap"}, goal=20)
    crowd = simulate_race(board, 6, 1000, seed=1, turn_cap=200)
    assert (crowd.games, crowd.unfollowed) == (1000, 0)
    exact, played = analyse_race(board, 3), simulate_race(board, 3, 20_000, seed=1)
    chances = [*exact.seat_wins, exact.nobody_wins]
    counts = [*played.seat_wins, played.games - played.seat_wins.sum()]
    assert np.divide(counts, played.games) == pytest.approx(chances, abs=4 * 0.5 / 20_000**0.5)
    assert analyse_excitement(board, 6, games=1000).lead_changes > 0


def test_capture_frees_a_trapped_token():
    run = simulate_race(ONE_TRAP.with_rules(capture=True), 2, 40_000, 0, turn_cap=10**9)
    assert run.no_winner == 0
    assert_shares([*run.seat_wins, run.not_all_finished], run.games, [2 / 3, 1 / 3, 3 / 4])


def test_tokens_in_separate_traps_do_not_play_on():
    two_traps = dict.fromkeys([11, 12, 13], 10) | dict.fromkeys([16, 17, 18], 15)
    ways_in = {1: 20, 2: 10, 3: 5, 6: 10, 7: 15, 8: 15}
    board = Board(20, two_traps | ways_in, {"die": 3, "capture": True})
    assert 0 < simulate_race(board, 2, 1000, 0, turn_cap=10**9).no_winner < 1000


@pytest.mark.parametrize(
    "board",
    [
        Board(10, {10: 1}, {"capture": True}),
        Board(10, rules={"die": [3], "extra_roll_on": 3}),
        Board(10, rules={"die": {1: 1, 6: 2**61}, "extra_roll_on": 6}),
    ],
)
def test_races_that_cannot_end_return_at_once(board):
    run = simulate_race(board, 3, 20, 0, turn_cap=10**9)
    assert (run.no_winner, run.not_all_finished, run.seat_wins.tolist()) == (20, 20, [0, 0, 0])
    assert not record_games(board, 3, 2, 0, 10**9)["won"].any()


def test_the_seed_alone_decides(shipped):
    board = shipped("store")
    races = [simulate_race(board, 2, 500, seed).first_turns.tolist() for seed in (1, 1, 2)]
    rolls = [record_games(board, 2, 5, seed, 1000)["roll"].tolist() for seed in (1, 1, 2)]
    assert races[0] == races[1] != races[2]
    assert rolls[0] == rolls[1] != rolls[2]


def test_too_many_recorded_rolls_are_refused(monkeypatch):
    monkeypatch.setattr(record, "MAX_RECORDED_ROLLS", 100)
    march = Board(10, rules={"die": 1})
    assert record_games(march, 1, 10, 0, 100)["won"].sum() == 10
    with pytest.raises(InputError, match="record fewer games"):
        record_games(march, 1, 11, 0, 100)
    assert record_games(march, 1, 11, 0)["won"].tolist() == ([False] * 9 + [True]) * 10


@pytest.mark.parametrize("play", [simulate_race, record_games])
def test_a_race_needs_a_player(play):
    with pytest.raises(InputError, match="players is 0"):
        play(Board(10), 0, 10, 0, 100)
