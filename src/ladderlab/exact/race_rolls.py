"""The rolls that a race takes, which decide its minutes, where the players do not meet.

A turn has no roll if it is missed, and several if it earns more. The rolls of a race are the sum
of each player's, and these are independent once the winning turn is fixed. So the distribution of
the sum is the race's usual product, with a polynomial in rolls in the place of each chance.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ladderlab.exact import lengths
from ladderlab.exact.chain import build_chain
from ladderlab.exact.durations import (
    Duration,
)
from ladderlab.exact.lone_game import LoneGame
from ladderlab.game.table import Flags, Floats, MoveTable

MAX_WORK = 4e9
"""Multiplications to spend on following one player for a quantile."""
MAX_COEFFICIENTS = 2**23
_FIRST_ROUNDS = 256
"""A slower race has usually become geometric by then."""
_TRANSFORM_NOISE = 1e-15
"""A Fourier transform cannot tell a smaller chance from none."""
_UNFOLLOWED = 1e-19
"""A number of turns that is less likely than this is dropped, well below that noise."""
_GEOMETRIC = 1e-7
_SMOOTHED = 1000


def rolls_in_a_turn(table: MoveTable, reachable: Flags) -> Floats:
    """From each `reachable` state, a lone token's mean rolls until its turn ends."""
    rolls = ((np.arange(table.states) != table.goal) & ~table.misses_turn).astype(float)
    if len((mid_turn := build_chain(table, reachable & ~table.starts_turn)).states):
        further = np.append(mid_turn.solver.steps, 0)[mid_turn.index[table.moves.next]]
        rolls *= 1 + table.rows.sums(table.move_chances() * further)
    return rolls


@lru_cache(4)  # races of each size ask for the same
def rolls_by_turn(game: LoneGame, turns: int) -> Floats:
    """One player's mean rolls on turns 0 to `turns`. One who has finished makes none."""
    made = _rolling_walk(game).distribution(at_least=turns, at_most=turns)[0][: turns + 1]
    return np.pad(made, (0, turns + 1 - len(made)))


def rolls_beyond(game: LoneGame, turn: int, hazard: float, steps: Floats) -> Floats:
    """As `rolls_by_turn`, so many steps after a turn from which it fades by this hazard."""
    limit, fading = _rolls_a_turn_for_ever(game), math.log1p(-hazard)
    window = np.hanning(_SMOOTHED)  # a trap of missed turns may roll only on every other one
    above = window @ (rolls_by_turn(game, turn + _SMOOTHED - 1)[turn:] - limit)
    return limit + above / (window @ np.exp(np.arange(_SMOOTHED) * fading)) * np.exp(steps * fading)


def _rolls_a_turn_for_ever(game: LoneGame) -> float:
    """The limit of `rolls_by_turn`, which comes from the games that are caught in a trap."""
    if game.ending == "always":
        return 0.0
    walk = _rolling_walk(game, with_goal=True)
    if len(walk.start) > lengths.MAX_SQUARED_SQUARES:
        return math.nan
    limit = (walk.moves.toarray() + np.eye(len(walk.start))) / 2  # which has no period
    for _ in range(64):
        limit = limit @ limit
        limit /= limit.sum(axis=1, keepdims=True)
    return float(walk.start @ limit @ walk.wins_next)


def _rolling_walk(game: LoneGame, with_goal: bool = False) -> lengths.Walk:
    """The player's turns, with the mean rolls of each as the reward in the place of a win."""
    table, reachable = game._table, game._reach.reachable
    playing, rolls = np.arange(table.states) != table.goal, rolls_in_a_turn(table, reachable)
    states = np.flatnonzero(reachable & table.starts_turn & (playing | with_goal))
    start = (states == table.start).astype(float)
    moves = game._turn_matrix[states][:, states]
    return lengths.Walk(moves, rolls[states], np.ones(len(states)), start)


class _Counted(NamedTuple):
    """One player's chances, as `[turns taken, rolls made]`."""

    finished: Floats
    going: Floats


class RollsApart:
    """All players' rolls until one wins. It has the means and quantiles of a `Duration`."""

    games = 0

    def __init__(
        self, seats: Sequence[LoneGame], turns: Duration, rolls_in_wins: Callable[[], float]
    ) -> None:
        self._seats, self._turns, self._rolls_in_wins = seats, turns, rolls_in_wins
        self.chance = turns.chance

    @property
    def mean(self) -> float:
        return self.mean_if_finished if self._turns.certain else math.inf

    @cached_property
    def mean_if_finished(self) -> float:
        return math.nan if self._turns.why_no_mean else self._rolls_in_wins() / self.chance

    def quantile(self, share: float) -> int | None:
        """The least n that this share of all races do not pass; None if it is not found."""
        if (turns := self._turns.quantile(share)) is None:
            return None
        rounds = min(5 * turns // (4 * len(self._seats)) + 8, _FIRST_ROUNDS)
        while (pmf := self._followed(rounds)) is not None:
            if (found := lengths.quantile(pmf, share)) is not None:
                return found
            if hazard := self._hazard(pmf):
                left = (self.chance - share) / (self.chance - pmf.sum())
                return len(pmf) - 1 + math.ceil(math.log(left) / math.log1p(-hazard))
            rounds *= 2
        return None

    def _followed(self, rounds: int) -> Floats | None:
        """The chance of a win with each number of rolls that these rounds settle."""
        lone = {}
        for game in dict.fromkeys(self._seats):
            if not (counted := _count(game, rounds, len(self._seats) == 1)):
                return None
            lone[game] = counted
        size = 1 << sum(lone[game].going.shape[1] for game in self._seats).bit_length()
        if rounds * size > MAX_COEFFICIENTS:
            return None
        spectra = {game: np.fft.rfft(counted, size) for game, counted in lone.items()}
        won, all_going = np.zeros(1), np.ones(1)
        for finished, going in map(spectra.__getitem__, self._seats):
            # Seats that come after the winner have had one turn fewer.
            won, all_going = won * going[:-1] + all_going * finished[1:], all_going * going[1:]
        pmf, still_open = np.fft.irfft([won.sum(axis=0), all_going[-1]], size)
        return pmf[: np.argmax(np.append(still_open, 1) > _TRANSFORM_NOISE)].clip(0)

    def _hazard(self, pmf: Floats) -> float:
        """The share of the races left that each later roll ends, or 0 if that is not constant.

        The rate that the last rolls show must be the one that the exact mean leaves for the rest.
        """
        stretch, left = len(pmf) // 4, self.chance - pmf.sum()
        if not (stretch and left > _TRANSFORM_NOISE):
            return 0.0
        later = (self.chance * self.mean_if_finished - pmf @ np.arange(len(pmf))) / left
        if not (wait := later - (len(pmf) - 1)) > 1:
            return 0.0
        shown = math.log1p(pmf[-stretch:].sum() / left) / stretch
        return 1 / wait if math.isclose(shown, -math.log1p(-1 / wait), rel_tol=_GEOMETRIC) else 0.0


@lru_cache(4)  # races of each size ask for the same
def _count(game: LoneGame, turns: int, alone: bool) -> _Counted | None:
    """Follow one player roll by roll through so many turns; None if that is too much work."""
    table, reach = game._table, game._reach
    # With nobody else to win the race, a trapped token is of no interest, and may never roll.
    states = np.flatnonzero(reach.reachable & (reach.can_finish | (not alone)))
    forwards = table.matrix()[states][:, states].T.tocsr()
    between, home = int(table.starts_turn[states].sum()), states == table.goal
    playing = 1.0 * (table.starts_turn[states] & ~home)
    missing = np.flatnonzero(table.misses_turn[states])
    woken = np.union1d(missing, forwards[:, missing].nonzero()[0])
    waited, still = forwards[woken][:, missing], np.isin(woken, missing)
    # Only a band of turns is in use after so many rolls. `where` is `[state, turn - first]`.
    where, first, work, counted = (states == table.start)[:, None] * 1.0, 0, 0, list[Floats]()
    while work < MAX_WORK and len(counted) * turns < MAX_COEFFICIENTS:
        waiting, room = where[missing], turns + 1 - first
        for later in range(1, room):
            if not waiting.any():
                break
            if where.shape[1] < (stop := min(later + waiting.shape[1], room)):
                where = np.pad(where, ((0, 0), (0, min(later, room - where.shape[1]))))
            waiting = waited @ waiting[:, : stop - later]
            where[woken, later:stop] += waiting
            waiting = waiting[still]
        counted.append(np.zeros((2, turns + 1)))
        counted[-1][:, first : first + where.shape[1]] = where[home].sum(0), playing @ where
        where[home] = where[missing] = where[:, room - 1 :] = 0
        if not len(used := np.flatnonzero(where.sum(axis=0) > _UNFOLLOWED)):
            return _Counted(*np.stack(counted, axis=-1))
        after, first = forwards @ where[:, used[0] : used[-1] + 1], first + used[0]
        where = np.zeros((len(states), after.shape[1] + 1))
        where[:between, 1:], where[between:, :-1] = after[:between], after[between:]
        work += forwards.nnz * where.shape[1] + len(states) * turns
    return None
