"""Races in lanes: bit for bit against the plain player, and against the exact chain."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from reference_player import results_of, token_on
from simulated import ONE_TRAP, assert_mean, assert_shares, fair_vectors
from strategies import boards, special_boards

from ladderlab import Board, analyse_race
from ladderlab.benchmarks.simulation import milton_bradley
from ladderlab.game.models import table_of
from ladderlab.simulation import races
from ladderlab.simulation.race_lanes import COHORT, fit_lane_race
from ladderlab.simulation.races import RacePlayer, simulate_race
from ladderlab.simulation.tally import HISTOGRAMS

MEETINGS = ["share", "capture", "swap", "block"]


class PlainRace:
    def __init__(self, board, starts):
        self.board, self.tokens, self.turns = board, list(map(token_on, starts)), 0

    def playing(self):
        goal = self.board.winning_square
        return [seat for seat, token in enumerate(self.tokens) if token.square != goal]

    def roll(self, seat, face):
        """Whether the seat rolls again."""
        others = [other for other in self.playing() if other != seat]
        theirs = tuple(self.tokens[other] for other in others)
        ((_, token, theirs, _, over),) = results_of(self.board, self.tokens[seat], (face,), theirs)
        for who, after in [(seat, token), *zip(others, theirs, strict=True)]:
            self.tokens[who] = after
        return not over


def modelled(board, starts, games, turn_cap):
    """64 races share each vector of rolls. Ended ones keep their lanes until they are an eighth."""
    vectors = fair_vectors(board.rules.die, np.random.SeedSequence(3, spawn_key=(3, len(starts))))
    lanes, seen = [PlainRace(board, starts) for _ in range(games)], Counter()
    for round_number in range(1, turn_cap + 1):
        for first in range(0, len(lanes), 64):
            for seat in range(len(starts)):
                some = dict(enumerate(lanes[first : first + 64]))
                some = {lane: race for lane, race in some.items() if seat in race.playing()}
                take_turn(some, seat, vectors)
                for race in some.values():
                    seen.update(events(race, seat, round_number))
        playing = [race for race in lanes if race.playing()]
        lanes = playing if 8 * len(playing) <= 7 * len(lanes) else lanes
    return seen


def take_turn(rolling, seat, vectors):
    while True:
        faces = next(vectors).tolist()
        rolling = {lane: race for lane, race in rolling.items() if race.roll(seat, faces[lane])}
        if not rolling:
            return


def events(race, seat, round_number):
    race.turns += 1
    left = race.playing()
    if seat not in left and len(left) == len(race.tokens) - 1:
        yield from [
            ("first_rounds", round_number),
            ("first_turns", race.turns),
            ("seat_wins", seat),
        ]
    if not left:
        yield from [("last_rounds", round_number), ("last_turns", race.turns)]


def assert_matches_model(board, starts, games, turn_cap):
    assert fit_lane_race(table_of(board), starts)
    run = simulate_race(board, len(starts), games, 3, turn_cap, starts, stream=2)
    counts = {(name, n): c for name in HISTOGRAMS for n, c in enumerate(getattr(run, name)) if c}
    assert counts == modelled(board, starts, games, turn_cap)
    assert (run.games, run.capped) == (games, run.no_winner)


@pytest.mark.parametrize("meeting", MEETINGS)
@pytest.mark.parametrize("third", ["play", "end_turn", "cancel", "restart"])
def test_each_meeting_under_each_third_in_a_row(meeting, third):
    rules = {"die": 3, "extra_roll_on": 3, "three_in_a_row": third, "meeting": meeting}
    board = Board(14, {3: 8, 12: 4}, rules | {"enter_on": [1, 3], "restart_square": 2})
    assert_matches_model(board, [0, 0, 5], 100, 20)


def test_a_large_board_on_which_the_turns_need_two_digits():
    assert_matches_model(milton_bradley(225).with_rules(capture=True), [0] * 4, 20, 300)


@settings(max_examples=40)
@given(boards() | special_boards(), st.integers(1, 4))
def test_any_board_that_fits(board, players):
    starts, table = [board.rules.start] * players, table_of(board)
    assume(table.rolls == board.rules.die.faces and fit_lane_race(table, starts))
    assume(not isinstance(board.rules.die.as_written(), str))  # the model throws one die
    assert_matches_model(board, starts, 70, 8)


@pytest.mark.parametrize("meeting", MEETINGS)
def test_races_agree_with_the_exact_chain(meeting):
    rules = {"die": "2d2", "extra_roll_on": "doubles", "three_in_a_row": "cancel"}
    board = Board(20, {3: 11, 17: 4}, rules | {"meeting": meeting, "finish": "overshoot"})
    assert fit_lane_race(table_of(board), [0] * 3)
    run, exact = simulate_race(board, 3, 5 * COHORT + 1, 0, stream=2), analyse_race(board, 3)
    assert (run.games, run.no_winner, run.not_all_finished) == (5 * COHORT + 1, 0, 0)
    assert_shares(run.seat_wins, run.games, exact.seat_wins)
    assert_mean(run.first_turns, exact.mean_turns)
    assert_mean(run.last_rounds, exact.rounds_to_end.mean)
    assert_mean(run.last_turns, exact.turns_to_end.mean)


def test_races_that_outlast_many_stretches_and_two_digits():
    slow = Board(250, rules={"die": {0: 127, 1: 1}})
    run = simulate_race(slow, 3, 200, 0, turn_cap=10**9, stream=2)
    assert run.not_all_finished == 0
    assert_mean(run.last_turns, 3 * 250 * 128)


def test_races_that_never_end_stop_at_the_cap_and_the_budget(monkeypatch):
    march = Board(4, rules={"die": 1, "capture": True})
    monkeypatch.setattr(races, "most_rolls_in_races", lambda _: 10**6)
    run = simulate_race(march, 2, 10**15, 0, turn_cap=100, stream=2)
    assert run.games == run.capped == run.no_winner == COHORT


@pytest.mark.parametrize("board", [milton_bradley(), ONE_TRAP])
def test_each_stream_and_shard_has_its_own_races(board):
    players = [RacePlayer(board, 2, 0, 1000, stream=stream) for stream in (1, 2)]
    runs = [player.play(index, 5000) for player in players for index in (0, 1, 1)]
    assert len({tuple(run.first_turns) for run in runs}) == 4
