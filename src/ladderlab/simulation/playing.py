"""Playing a `Game` by calling its own functions, move by move. No state is kept or explored."""

import random
from bisect import bisect
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.progress import Progress
from ladderlab.game.exploring import (
    blamed_on,
    check_start,
    checked_outcomes,
    cost_of,
    endless_turn,
    options_in,
)
from ladderlab.game.games import Game

USUAL_GAMES, USUAL_WORK = 10_000, 4_000_000
"""Unless told how many, so many are played, or fewer once they have listed so many outcomes."""
FEWEST_GAMES = 100
TURN_CAP = MAX_FREE_MOVES = 100_000
_MOST_CUT_TURNS = 5 * TURN_CAP
"""No game begins after so many turns were spent on games that had to be stopped."""
STOPPED = NO_LEADER = -1


class PlayedGames(NamedTuple):
    """One entry for each game."""

    winner: NDArray[np.intp]
    """A seat, the number after the last seat for nobody, or STOPPED."""
    turns: NDArray[np.intp]
    rolls: NDArray[np.intp]
    lead_changes: NDArray[np.intp]
    comeback: NDArray[np.intp]


def play_games(
    game: Game,
    games: int | None,
    seed: int,
    turn_cap: int | None = None,
    watch: bool = False,
    *,
    local: bool = False,
) -> PlayedGames:
    """The game must offer no choices. With `watch`, its `progress` is read after each round.

    `local` says that its policies pick alike in states with one `own_part`, so moves can be kept.
    """
    check_start(game, game.start)
    player, played, cut = _Player(game, seed, turn_cap, watch, local), list[tuple[int, ...]](), 0
    with Progress("Playing", games or USUAL_GAMES) as progress:
        while len(played) < (games or USUAL_GAMES) and cut < _MOST_CUT_TURNS:
            if not games and player.work > USUAL_WORK and len(played) >= FEWEST_GAMES:
                break
            played.append(player.play())
            cut += TURN_CAP * (played[-1][0] == STOPPED)
            progress.update()
    return PlayedGames(*np.array(played, np.intp).T)


class _Player:
    def __init__(
        self, game: Game, seed: int, turn_cap: int | None, watch: bool, local: bool
    ) -> None:
        self._game, self._watch, self._random = game, watch, random.Random(seed).random
        self._round = game.seats if game.rounds else 1
        self._turn_cap, self.work = turn_cap * self._round if turn_cap else TURN_CAP, 0
        self._local, self._kept = local, dict[Any, Any]()

    def play(self) -> tuple[int, ...]:
        game, state, winner, turns, rolls, free = self._game, self._game.start, None, 0, 0, 0
        standings = [game._progress_of(state)] if self._watch else []
        while winner is None and turns < self._turn_cap:
            after, cost = self._move(state)
            rolls, state, winner = rolls + game.is_roll(state, after), after, game._winner_of(after)
            cost = cost or winner is not None  # the last turn always counts
            turns, free = turns + cost, 0 if cost else free + 1
            if free > MAX_FREE_MOVES:
                raise endless_turn(state)
            if self._watch and (rounds := turns // self._round + 1 - len(standings)):
                level = [0.0] * game.seats
                standings += [game._progress_of(state) if winner is None else level] * rounds
        if winner is None or not self._watch:
            return STOPPED if winner is None else winner, turns, rolls, 0, 0
        leaders = [_sole(row, max(row)) for row in standings] + [winner] * (winner < game.seats)
        leaders = [seat for seat in leaders if seat != NO_LEADER]
        changes = sum(before != now for before, now in pairwise(leaders))
        half = standings[-(-turns // self._round) // 2]
        return winner, turns, rolls, changes, _sole(half, min(half)) == winner

    def _move(self, state: Any) -> tuple[Any, int]:
        part = self._game.own_part(state) if self._local else None
        if part is not None and part not in self._kept:
            self._kept[part] = self._listed(state)
        names, bounds, outcomes = self._listed(state) if part is None else self._kept[part]
        outcome = outcomes[bisect(bounds, self._random() * bounds[-1], hi=len(bounds) - 1)]
        after = outcome[1] if part is None else self._game.with_own_part(state, outcome[1])
        self.work += len(bounds)
        if len(outcome) == 2 or (type(outcome[2]) is int and 0 <= outcome[2] <= 1):
            return after, outcome[2] if len(outcome) > 2 else 1
        with blamed_on(state, names, 0):
            return after, cost_of(outcome)

    def _listed(self, state: Any) -> tuple[Any, list[float], Any]:
        names, (listed,) = options_in(self._game, state)
        chances, outcomes = checked_outcomes(state, names, 0, listed)
        return names, list(accumulate(chances)), outcomes


def _sole(row: list[float], value: float) -> int:
    return row.index(value) if row.count(value) == 1 else NO_LEADER
