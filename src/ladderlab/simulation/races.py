"""Races between several players, really played. This module alone chooses their kernel.

The scalar kernel (`race_kernel.py`) plays any race. The vector kernel (`race_lanes.py`) is several
times faster, and takes those races of stream 2 that fit in bytes. Boards of several tokens have
their own (`token_kernel.py`), which plays by `policies` and stops when someone wins.

Unless a turn cap is given, every race is played until it is won or nobody can win. A few trial
races say first whether that can be done, and whether the other players can be followed home too.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.game.models import Model, table_of
from ladderlab.game.table import Flags, Indices, MoveTable, with_options
from ladderlab.simulation.limits import (
    DEFAULT_STREAM,
    MAX_GAMES,
    MAX_PLAYERS,
    MAX_SEED,
    PILOT_GAMES,
    SERIAL_STREAM,
    USUAL_TURNS,
    TooLong,
    checked,
    checked_cap,
    checked_stream,
    most_rolls_in_races,
)
from ladderlab.simulation.race_kernel import (
    FIRST_ROUND,
    LAST_ROUND,
    LOG_COLUMNS,
    OUTCOME_COLUMNS,
    STOPPED,
    Policies,
    RaceState,
    make_race,
    play_by_policies,
    play_races,
)
from ladderlab.simulation.race_lanes import LaneRace, cohorts_of_races, fit_lane_race
from ladderlab.simulation.tally import Counts, RaceRun, no_races
from ladderlab.simulation.token_kernel import (
    WATCHED_COLUMNS,
    Seating,
    TokenRace,
    make_token_race,
    play_token_races,
)

AnyRace = RaceState | TokenRace

TRIAL_TURNS = 2_000_000
"""All players' turns, for which a trial race is followed. The races proper get ten times that."""
_BATCH = 4096
_SHORT_BATCH = 2**16
"""For races that end at a win, of which fewer would take less time than the call."""
_NO_LOG = np.zeros((0, len(LOG_COLUMNS)), np.int32)
_ROLLS_IN_A_CALL = 20_000_000
"""A fraction of a second. Between calls Python can be interrupted."""
_SPAWN_KEYS = {1: 1, 2: 3}
"""By stream. They keep the rolls of races apart from those of shards and of recorded games."""


def simulate_race(
    game: Board | Model,
    players: int,
    games: int,
    seed: int,
    turn_cap: int | None = None,
    starts: Sequence[int] | None = None,
    stream: int = DEFAULT_STREAM,
    policies: Seating = (),
) -> RaceRun:
    """Play races, seats in order, until everyone finishes or `turn_cap` rounds have passed.

    `starts` has each seat's square in the move table. No more races begin once they have made
    `most_rolls_in_races` rolls, so the count that is played depends on the arguments alone.
    With no cap, races that take too long to be won raise `TooLong`.
    """
    return RacePlayer(game, players, seed, turn_cap, starts, stream, policies).play(0, games)


def simulate_policies(
    tables: Sequence[MoveTable],
    picks: Indices,
    hopeless: Flags,
    games: int,
    most_rolls: int,
    random: np.random.Generator,
) -> RaceRun:
    """Play until someone wins, with the table that the mover `picks` for each turn.

    The arrays are as in `Policies`. No race starts after `most_rolls`, or takes more turns.
    """
    (table, offsets), players = with_options(tables), len(picks)
    starts, unused = table.starts_for(players), np.random.SeedSequence(0)
    race = make_race(table, starts, most_rolls // players, unused, ends_at_win=True)
    race = race._replace(most_rolls=most_rolls)
    policies = Policies(np.ascontiguousarray(offsets[picks]), np.ascontiguousarray(hopeless))
    total, rolled = no_races(players), 0
    while total.games < games and rolled < most_rolls:
        outcomes = np.zeros((min(_SHORT_BATCH, games - total.games), OUTCOME_COLUMNS), np.int64)
        pause = min(rolled + _ROLLS_IN_A_CALL, most_rolls)
        played, rolled = play_by_policies(race, policies, random, outcomes, _NO_LOG, rolled, pause)
        total += _totals(outcomes[:played], players)
    return total


def reason_not_to_race(
    game: Board | Model, players: int, turn_cap: int | None, policies: Seating = ()
) -> str | None:
    """Why racing would take long and show nothing, as when players capture each other for ever."""
    if (turn_cap := checked_cap(turn_cap)) is None:
        try:
            simulate_race(game, players, 1, 0, None, None, SERIAL_STREAM, policies)
        except TooLong as reason:
            return str(reason)
        return None
    rounds = max(turn_cap, USUAL_TURNS)
    pilot = simulate_race(game, players, PILOT_GAMES, 0, rounds, None, SERIAL_STREAM, policies)
    if pilot.capped <= pilot.games // 2:
        return None
    return (
        f"{pilot.capped} of {pilot.games} trial races of {players} were still going after "
        f"{rounds:,} rounds, so none were simulated; a higher turn_cap allows longer races."
    )


class _Extent(NamedTuple):
    """How far races are followed."""

    rounds: int
    ends_at_win: bool = False
    rolls_a_race: int = 1
    """About what one takes, if they are long."""


class RacePlayer:
    """A race made ready once, for any number of shards. `policies` has each seat's, if it picks."""

    def __init__(
        self,
        game: Board | Model,
        players: int,
        seed: int,
        turn_cap: int | None,
        starts: Sequence[int] | None = None,
        stream: int = DEFAULT_STREAM,
        policies: Seating = (),
    ) -> None:
        self._players, self._policies = checked("players", players, 1, MAX_PLAYERS), policies
        self._board = game if policies and isinstance(game, Board) else None
        if not self._board:
            self._table = table_of(game)
            self._starts = list(starts or self._table.starts_for(self._players))
        self._seed, self._stream = checked("seed", seed, 0, MAX_SEED), checked_stream(stream)
        self._turn_cap = checked_cap(turn_cap)

    def play(self, index: int, games: int) -> RaceRun:
        """Play one shard, whose rolls depend on the seed, the stream and `index` alone."""
        games, total = checked("games", games, 1, MAX_GAMES), no_races(self._players)
        with Progress("Racing", games) as progress:
            for part in self._parts(index, games):
                if part.capped and not self._turn_cap:
                    raise self._too_long(self._extent.rounds)
                total += part
                progress.update(part.games)
        return total

    def watch(self, games: int) -> Counts:
        """The first shard's races of several tokens, as rows with `WATCHED_COLUMNS`."""
        seeds, games, budget = self._shard(0, games)
        race = self._race(self._extent.rounds, seeds, True)
        return np.concatenate(list(_batches(race, games, budget, WATCHED_COLUMNS)))

    def _shard(self, index: int, games: int) -> tuple[np.random.SeedSequence, int, int]:
        """Its seeds, the races that it can afford, and its budget of rolls."""
        key = _SPAWN_KEYS[self._stream], self._players, *((index,) if index else ())
        budget = most_rolls_in_races(games)
        games = min(games, max(budget // self._extent.rolls_a_race, 1))
        return np.random.SeedSequence(self._seed, spawn_key=key), games, budget

    def _race(self, rounds: int, seeds: np.random.SeedSequence, ends_at_win: bool) -> AnyRace:
        if self._board:
            return make_token_race(self._board, self._policies, rounds, seeds)
        return make_race(self._table, self._starts, rounds, seeds, ends_at_win)

    def _parts(self, index: int, games: int) -> Iterator[RaceRun]:
        (seeds, games, budget), (rounds, ends_at_win, _) = self._shard(index, games), self._extent
        if self._lanes and not ends_at_win:
            return cohorts_of_races(self._lanes, self._starts, games, rounds, budget, seeds)
        race = self._race(rounds, seeds, ends_at_win)
        return (_totals(outcomes, self._players) for outcomes in _batches(race, games, budget))

    @cached_property
    def _extent(self) -> _Extent:
        if self._turn_cap:
            return _Extent(self._turn_cap)
        rounds = max(TRIAL_TURNS // self._players, USUAL_TURNS)
        race = self._race(rounds, np.random.SeedSequence(0), False)
        outcomes, rolled = np.zeros((PILOT_GAMES, 1, OUTCOME_COLUMNS), np.int64), 0
        for outcome in outcomes:
            _, rolled = _play(race, outcome, rolled, rolled + 1)
            if outcome[0, STOPPED]:
                if not outcome[0, FIRST_ROUND]:
                    raise self._too_long(rounds)
                race = race._replace(ends_at_win=True)
        are_long = outcomes[..., [FIRST_ROUND, LAST_ROUND]].max() > USUAL_TURNS
        return _Extent(10 * rounds, race.ends_at_win, rolled // PILOT_GAMES if are_long else 1)

    def _too_long(self, rounds: int) -> TooLong:
        most = self._race(1, np.random.SeedSequence(0), True).most_rolls
        endless = self._board or not self._table.starts_turn.all()
        rolls = f" or {most:,} rolls in one turn" if endless else ""
        return TooLong(
            f"A race of {self._players} was still going after {rounds:,} rounds{rolls}, "
            "which is too long to play to the end, so none were simulated."
        )

    @cached_property
    def _lanes(self) -> LaneRace | None:
        is_scalar = self._board or self._stream == SERIAL_STREAM
        return None if is_scalar else fit_lane_race(self._table, self._starts)


def _play(race: AnyRace, outcomes: Counts, rolled: int, pause_at: int) -> tuple[int, int]:
    if isinstance(race, TokenRace):
        return play_token_races(race, outcomes, rolled, pause_at)
    return play_races(race, outcomes, _NO_LOG, rolled, pause_at)


def _batches(
    race: AnyRace, games: int, rolls_left: int, columns: int = OUTCOME_COLUMNS
) -> Iterator[Counts]:
    """The outcome of every race, some thousands at a time."""
    for first in range(0, games, _BATCH):
        outcomes, rolled = np.zeros((min(_BATCH, games - first), columns), np.int64), 0
        while len(outcomes):
            if rolled >= rolls_left:
                return
            played, rolled = _play(race, outcomes, rolled, rolled + _ROLLS_IN_A_CALL)
            yield outcomes[:played]
            outcomes = outcomes[played:]
        rolls_left -= rolled


def _totals(outcomes: Counts, players: int) -> RaceRun:
    winner, first_round, first_roll, last_round, last_turn, last_roll, stopped = outcomes.T
    first_turn = (first_round - 1) * players + winner + 1
    won, ended = first_round > 0, last_round > 0
    return RaceRun(
        first_rounds=np.bincount(first_round[won]),
        first_turns=np.bincount(first_turn[won]),
        last_rounds=np.bincount(last_round[ended]),
        last_turns=np.bincount(last_turn[ended]),
        seat_wins=np.bincount(winner[won], minlength=players),
        games=len(outcomes),
        capped=int(stopped[~won].sum()),
        unfollowed=int(stopped.sum()),
        first_rolls=np.bincount(first_roll[won]),
        last_rolls=np.bincount(last_roll[ended]),
    )
