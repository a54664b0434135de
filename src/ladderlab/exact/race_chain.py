"""A race as one Markov chain, whose step is a turn. Every exact question is a reward on it.

With Q the turns after which the race goes on, a chain can do three things:

    forward       chances p become p Q
    backward      values v become Q v
    over_rounds   either is summed over all rounds: p (I - Q^n)^-1 or (I - Q^n)^-1 v, for n players

So the mean total of a reward r for each turn is the expected visits to each position, times r. The
chance that the mover wins is the backward sum of `wins_now`. A race ends with a win, or as a draw
once nobody can win. `storage.py` has the ways to hold Q, and chooses among them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ladderlab.base.errors import InputError
from ladderlab.exact.positions import Numbers, Positions
from ladderlab.game.table import Flags, Floats

MAX_SUMMED_WORK = 1e10
"""Multiplications to spend on one sum over all rounds."""
ROUNDS_BETWEEN_TESTS = 20
STILL_OPEN = 1e-14
"""A sum over rounds is whole once less than this share of races go on."""
_STEADY = 1e-13
"""An estimate that changes by less than this share of itself between tests has converged."""
_LEAST_NARROWED, _NARROWING, _HEAVY = 20_000, 5, 1e-3
"""A chain is narrowed if it is this large, and shrinks by this factor round its heavy positions."""
_QUICK_FADING = 0.999
"""Subtracting terms that shrink at least this fast loses no more than three digits."""
_ROUNDS_TO_START_FADING = 300
"""Going backwards, the sum without subtraction takes three times the work, so it waits."""


class NotSolved(InputError):
    """A race has no exact answer within the limits, so must be simulated. The message says why."""


class TooSlow(NotSolved):
    """Following the chain to its end would take more work than is allowed."""

    def __init__(self, why: str = "it is too long to follow to its end") -> None:
        super().__init__(why)


class Played(NamedTuple):
    """Where some chances have gone after one turn."""

    going_on: Floats
    won: Floats
    """By the position of the tokens that are left, in the chain `fewer`."""
    drawn: float


class RaceChain(ABC):
    """Arrays are by position. Where nobody can win, every chance and value must be 0."""

    storage: ClassVar[str]
    work: int
    """Roughly the multiplications in a turn."""

    def __init__(self, positions: Positions) -> None:
        self.positions, self.players = positions, positions.players
        self.size, self.exits = positions.size, positions.other_ways
        """The lengths of `Played.going_on` and `Played.won`."""

    # What a storage provides

    @abstractmethod
    def _push(self, chances: Floats) -> Played:
        """As `forward`, but the only draws that it takes out are turns that never end."""

    @abstractmethod
    def backward(self, values: Floats, won: float = 0, endless: float = 0) -> Floats:
        """The mean of `values` one turn later. A win, and a turn without end, are worth so much."""

    @property
    @abstractmethod
    def can_be_won(self) -> Flags:
        """Whether some rolls take some token home."""

    def only(self, kept: Numbers) -> "RaceChain | None":
        """The chain among these positions, which no open race leaves; None if it cannot be had."""
        return None

    # What follows from that

    def fewer(self) -> "RaceChain":
        """The chain of the tokens that play on once one is home."""
        return type(self)(self.positions.of(self.players - 1))

    @cached_property
    def wins_now(self) -> Floats:
        """The chance that the mover wins on this turn."""
        return self.backward(np.zeros(self.size), won=1)

    @cached_property
    def drawn(self) -> Numbers:
        """The positions from which nobody can win."""
        return np.flatnonzero(~self.can_be_won)

    @property
    def has_draws(self) -> bool:
        return bool(len(self.drawn) or self.positions.never_ending.any())

    def forward(self, chances: Floats) -> Played:
        """After a turn: the open races, those that the mover won, and the chance of a new draw."""
        going_on, won, endless = self._push(chances)
        drawn, going_on[self.drawn] = going_on[self.drawn].sum(), 0
        return Played(going_on, won, float(drawn + endless))

    def explore(self, reached: Flags) -> tuple[bool, Flags]:
        """Whether a draw can follow from these positions, and where a win can leave the others."""
        count = -1
        while count < (count := int(reached.sum())):
            going_on, won, endless = self._push(reached.astype(float))
            reached = reached | (going_on > 0)
        return bool(endless or reached[self.drawn].any()), won > 0

    def narrowed(self, chances: Floats, negligible: float) -> tuple["RaceChain", Floats]:
        """A far smaller chain and its chances, if one holds all but a `negligible` chance for good.

        Races drain out of positions that they cannot come back to, as when a well is first filled.
        """
        kept, count = chances > negligible * _HEAVY, -1
        while _LEAST_NARROWED < self.size > _NARROWING * kept.sum():
            if count < (count := int(kept.sum())):
                kept |= self.forward(kept.astype(float)).going_on > 0
            elif chances[~kept].sum() <= negligible and (part := self.only(np.flatnonzero(kept))):
                return part, chances[kept]
            else:
                break
        return self, chances

    def a_round(self, terms: Floats, forwards: bool) -> Floats:
        """One turn for each seat, of chances forwards or else of values backwards."""
        for _ in range(self.players):
            terms = self.forward(terms).going_on if forwards else self.backward(terms)
        return terms

    def over_rounds(self, terms: Floats, forwards: bool) -> Floats:
        """The sum of `terms` after 0, 1, 2, ... rounds. It may raise `TooSlow`."""
        return self._summed(terms, forwards, int(MAX_SUMMED_WORK / self.players / (self.work + 1)))

    def _summed(self, term: Floats, forwards: bool, most_rounds: int) -> Floats:
        """Add rounds until none are open, or until the rest is a geometric series.

        Its sum is the next term, times the races that are open over those that end in that round.
        Unless terms fade quickly neither comes from a subtraction, so slow races keep their digits.
        """
        total, estimate = np.zeros(self.size), np.full(self.size, np.nan)
        still_open, ending = self.can_be_won.astype(float), self._ends_in_a_round
        whole, previous, quick = term.sum() if forwards else 1, term, False
        for rounds in range(most_rounds):
            if rounds % ROUNDS_BETWEEN_TESTS == 0:
                left, ends = (term.sum(), term @ ending) if forwards else (still_open, ending)
                if np.max(left) <= STILL_OPEN * whole:
                    return total + term
                if quick := not forwards and bool((term <= _QUICK_FADING * previous).all()):
                    left, ends = previous, previous - term
                with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                    before, estimate = estimate, total + np.where(left > 0, term / ends * left, 0)
                    if (np.abs(estimate - before) <= _STEADY * np.minimum(estimate, before)).all():
                        return estimate
            total += term
            previous, term = term, self.a_round(term, forwards)
            if not (forwards or quick or rounds < _ROUNDS_TO_START_FADING):
                still_open, ending = self.a_round(still_open, False), self.a_round(ending, False)
        raise TooSlow

    @cached_property
    def _ends_in_a_round(self) -> Floats:
        """The chance of a win or a draw in the next round."""
        drawn = (~self.can_be_won).astype(float)
        ends = now = self.backward(drawn, won=1, endless=1) * self.can_be_won
        for _ in range(self.players - 1):
            ends = now + self.backward(ends)
        return ends


Reward = Callable[[Floats, Floats], Floats]
"""From some figures before a turn and after it, to some rewards. Each is along the first axis."""


class ListedChain(RaceChain):
    """A chain that can give the entries of Q, for a reward that depends on where a turn leads."""

    @abstractmethod
    def mean_reward(self, reward: Reward, before: Floats, after: Floats) -> Floats:
        """`[reward, position]`, counting 0 for a turn that ends the race."""

    @abstractmethod
    def round_among(self, positions: Numbers) -> csr_array:
        """The chance that a round leads from each of these positions to each of them."""
