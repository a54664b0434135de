"""How exciting a race of two is, exactly. `docs/excitement.md` defines each measure.

Most are an expected sum over a race: the expected visits to each position, times the reward for one
turn from there. A new one is a property of `TwoPlayerRace`, and a field of the same name in
`analysis.excitement.Excitement`.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import eye_array
from scipy.sparse.linalg import spsolve

from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.race_chain import ListedChain, TooSlow
from ladderlab.exact.storage import MAX_DOUBLINGS, ProductChain
from ladderlab.exact.turns import turns_are_rolls
from ladderlab.game.table import Flags, Floats

EVEN = 0.5 + 1e-12
"""A favourite's chance is above this, so that rounding makes no favourite of an even race."""
_LEVEL = 1e-10
"""States whose turns left differ by less than this share are alike but for rounding."""
_LEAST_DRAW = 1e-12
"""A turn's chances that fall short of 1 by less than this do so by rounding."""
MAX_COMEBACK_WORK = 1e10
"""Multiplications to spend. A race that is neither over nor steady by then has no answer."""
_CALL_WORK = 100_000
"""What Python spends on a step, however small the chain, in multiplications."""
_COMEBACK_ERROR = 1e-11


def standing(exact: LoneGame) -> Floats:
    """How far ahead each state is: by its square, or in a model by its expected turns left.

    Where a token may be trapped, those are the turns until it wins or is trapped, over its chance
    of winning. So a slight risk makes a slight difference, and a trapped token is last.
    """
    table = exact._table
    if table.board is not None:
        return table.square.astype(float)
    if table.board_square is not None:
        return table.board_square.astype(float)
    chain, left = exact._chain, np.full(table.states, np.finfo(float).max)
    if len(chain.states):
        with np.errstate(divide="ignore", over="ignore"):
            left[chain.states] = np.minimum(chain.turns_left / chain.win_chances, left[0])
    left[table.goal] = 0
    values, places = np.unique(left, return_inverse=True)
    behind = np.diff(values, prepend=0) > _LEVEL * values
    return -np.cumsum(behind).astype(float)[places]


class Swings(NamedTuple):
    favourite_changes: float
    suspense: float
    surprise: float


class Half(NamedTuple):
    """The races with one half time: their chance, and that of those won from behind."""

    won: float
    from_behind: float


class TwoPlayerRace:
    """A race of two from the start. `standing` says how far ahead each of the table's states is.

    Each figure is worked out when it is first asked for, and may raise `TooSlow`.
    """

    _next_view = (1, 0, 2)
    """The outcomes of `chances` as they are a turn later, when the other seat is the mover."""

    def __init__(self, chain: ListedChain, standing: Floats) -> None:
        self.chain, positions = chain, chain.positions
        mover, other = (positions.by_token(standing, token) for token in (0, 1))
        self._leads: Flags = np.array([mover > other, other > mover])
        """`[seat, position]`, as a round starts."""
        start, self._start = (
            positions.number_of(positions.table.starts_for(2)),
            np.zeros(chain.size),
        )
        self._start[start] = chain.can_be_won[start]

    @cached_property
    def _round_visits(self) -> Floats:
        visits = self.chain.over_rounds(self._start, forwards=True)
        if visits.sum() > 2.0**MAX_DOUBLINGS:  # a turn then moves the chances less than rounding
            raise TooSlow
        return visits

    @cached_property
    def _turn_visits(self) -> Floats:
        visits = self._round_visits
        return visits + self.chain.forward(visits).going_on if self.chain.players > 1 else visits

    @cached_property
    def _turn_wins(self) -> Floats:
        """`[outcome, position]`: the chance that this turn ends the race so."""
        return self.chain.wins_now[None]

    @cached_property
    def _round_wins(self) -> Floats:
        """`[seat, position]`: its chance of winning in the round that starts there."""
        return np.array([self.chain.wins_now, self.chain.backward(self.chain.wins_now)])

    def total(self, reward: Floats) -> float:
        """The mean sum over a race of this reward for a turn from each position."""
        return float(self._turn_visits @ reward)

    @property
    def mean_turns(self) -> float:
        """Both players' turns, until one wins or nobody can."""
        return float(self._turn_visits.sum())

    @property
    def mean_rolls(self) -> float:
        positions = self.chain.positions
        return (
            self.mean_turns if turns_are_rolls(positions.table) else self.total(positions.rolls())
        )

    @property
    def waiting_share(self) -> float:
        return self.total(self.chain.positions.wasted()) / (self.mean_turns or 1)

    # The lead

    @cached_property
    def lead_changes(self) -> float:
        chain, changes = self.chain, 0.0
        level = np.flatnonzero(~self._leads.any(axis=0) & chain.can_be_won)
        staying = eye_array(len(level)) - chain.round_among(level) if len(level) else None
        for seat, leads in enumerate(self._leads):
            # The rounds that start with this seat as leader: ahead, or level since it was ahead.
            led = self._round_visits * leads
            if staying is not None:
                led[level] = spsolve(staying.T.tocsc(), chain.a_round(led, forwards=True)[level])
            overtaken = chain.a_round(led, forwards=True) @ self._leads[1 - seat]
            changes += float(overtaken + led @ self._round_wins[1 - seat])
        return changes

    @cached_property
    def comeback(self) -> float:
        """The chance that the winner was behind at half time; NaN if too long to follow."""
        if isinstance(self.chain, ProductChain):
            halves, work = self._product_halves(self.chain), 2 * self.chain.size
        else:
            halves, work = self._halves(), 50 * self.chain.size
        comebacks, history = 0.0, list[tuple[float, float]]()
        left = self.total(self._turn_wins.sum(axis=0))
        for half in islice(halves, int(MAX_COMEBACK_WORK / (work + _CALL_WORK))):
            share = half.from_behind / half.won if half.won else math.nan
            history.append((share, half.won / left if left > 0 else 0.0))
            comebacks, left = comebacks + half.from_behind, left - half.won
            if left < _COMEBACK_ERROR:
                return comebacks
            if len(history) > 8 and _steady(history[len(history) // 2], history[-1], left):
                return comebacks + share * left
        return math.nan

    def _halves(self) -> Iterator[Half]:
        """Half time is after round k if the race is won in round 2k or 2k + 1.

        So the chances after k rounds go forwards, and those of a win in exactly k or k + 1 more
        come backwards to meet them.
        """
        chain, chances, behind = self.chain, self._start, self._leads[::-1]
        sooner, wins = np.zeros_like(self._round_wins), self._round_wins
        while True:
            both = (sooner + wins) * chances
            yield Half(float(both.sum()), float(both.sum(where=behind)))
            chances = chain.a_round(chances, forwards=True)
            sooner, wins = wins, np.array([chain.a_round(seat, forwards=False) for seat in wins])

    def _product_halves(self, chain: ProductChain) -> Iterator[Half]:
        """As `_halves`, where each array is the product of one vector for each token."""
        turn, forwards = chain.turn, chain.turn.T
        leads = self._leads[0].reshape(turn.shape).astype(float)
        where = np.array([self._start.reshape(turn.shape).sum(axis=other) for other in (1, 0)])
        # For each seat's win in some round: its finishing then, and the rival's not doing so first.
        finishes, playing = chain.finishes, np.ones(len(leads))
        sooner = np.zeros((2, 2, len(leads)))
        while True:
            still_playing = turn @ playing
            later = np.array([[finishes, finishes], [playing, still_playing]])
            winner, rival = np.stack([sooner, later], axis=1) * [[where], [where[::-1]]]
            won = (winner.sum(axis=2) * rival.sum(axis=2)).sum()
            yield Half(float(won), float((rival @ leads * winner).sum()))
            where, finishes = (forwards @ where.T).T, turn @ finishes
            sooner, playing = later, still_playing

    # Winning chances

    @cached_property
    def chances(self) -> Floats:
        """`[outcome, position]`: the chance that the mover wins, the other does, or neither."""
        mover = self.chain.over_rounds(self.chain.wins_now, forwards=False)
        other = self.chain.backward(mover)
        return np.clip([mover, other, 1 - mover - other], 0, 1)

    @cached_property
    def _swings(self) -> Swings:
        now, wins = self.chances, self._turn_wins
        sums = self.chain.mean_reward(_swing, now, now[list(self._next_view)])
        going_on = self.chain.backward(np.ones(self.chain.size))
        *certain, draw = np.eye(3)[:, :, None]
        drawn = 1 - wins.sum(axis=0) - going_on
        for chances, win in zip(wins, certain, strict=False):
            sums += chances * _swing(now, win)
        sums += np.where(drawn > _LEAST_DRAW, drawn, 0) * _swing(now, draw)
        changes, squares, distances = sums
        return Swings(*map(self.total, (changes, np.sqrt(squares), distances)))

    @property
    def favourite_changes(self) -> float:
        return self._swings.favourite_changes

    @property
    def suspense(self) -> float:
        return self._swings.suspense

    @property
    def surprise(self) -> float:
        return self._swings.surprise


def _swing(before: Floats, after: Floats) -> Floats:
    """Whether the favourite differs, and the squared and plain distance between the chances."""
    differs = ((before[:2] > EVEN) != (after[:2] > EVEN)).any(axis=0)
    squared = ((after - before) ** 2).sum(axis=0)
    return np.array([differs, squared, np.sqrt(squared)])


def _steady(before: tuple[float, float], now: tuple[float, float], left: float) -> bool:
    """Whether the share of comebacks, and the rate at which races end, have stopped changing."""
    same_rate = math.isclose(before[1], now[1], rel_tol=1e-6) or left < 1000 * _COMEBACK_ERROR
    return same_rate and abs(before[0] - now[0]) * left < _COMEBACK_ERROR
