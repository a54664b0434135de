"""How exciting a race of two is, exactly. `docs/excitement.md` defines each measure.

Each is an expected sum over a race, so it is the expected visits to each pair of states times what
one turn from there adds. Arrays are `[mover, other]`, as in `pairs.py`.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import eye_array
from scipy.sparse.linalg import spsolve

from ladderlab.exact.comebacks import comeback_chance
from ladderlab.exact.pairs import Pairs
from ladderlab.exact.rolls import turns_are_rolls
from ladderlab.moves.table import Flags, Floats

EVEN = 0.5 + 1e-12
"""A favourite's chance is above this, so that rounding makes no favourite of an even race."""


class Swings(NamedTuple):
    favourite_changes: float
    suspense: float
    surprise: float


class Duel:
    """A race of two from the start. `standing` says how far ahead each of the table's states is.

    Each figure is worked out when it is first asked for, and may raise `TooSlow`.
    """

    def __init__(self, pairs: Pairs, standing: Floats) -> None:
        self.pairs, own = pairs, standing[pairs.states]
        self._ahead = own[:, None] > own
        at_start = pairs.states == pairs.table.start
        self._start = np.outer(at_start, at_start) * pairs.can_be_won.astype(float)

    @cached_property
    def _round_visits(self) -> Floats:
        return self.pairs.over_rounds(self._start, forwards=True)

    @cached_property
    def _turn_visits(self) -> Floats:
        return self._round_visits + self.pairs.after(self._round_visits)

    @property
    def mean_turns(self) -> float:
        """Both players' turns, until one wins or nobody can."""
        return float(self._turn_visits.sum())

    @property
    def mean_rolls(self) -> float:
        if turns_are_rolls(self.pairs.table):
            return self.mean_turns
        return float((self._turn_visits * self.pairs.rolls).sum())

    @property
    def waiting_share(self) -> float:
        return float((self._turn_visits * self.pairs.wasted).sum()) / (self.mean_turns or 1)

    # The lead

    @cached_property
    def lead_changes(self) -> float:
        pairs, changes = self.pairs, 0.0
        for seat, leads in enumerate((self._ahead, self._ahead.T)):
            led = self._visits_led(leads)
            halfway = pairs.after(led)
            overtaken = pairs.after(halfway) * leads.T
            beaten = (halfway, led)[seat] * pairs.wins_now
            changes += float(overtaken.sum() + beaten.sum())
        return changes

    def _visits_led(self, leads: Flags) -> Floats:
        """The rounds that start with one seat as leader: ahead, or level since it was ahead."""
        pairs, led = self.pairs, self._round_visits * leads
        level = np.nonzero(~self._ahead & ~self._ahead.T & pairs.can_be_won)
        if len(level[0]):
            staying = eye_array(len(level[0])) - pairs.round_among(*level)
            led[level] = spsolve(staying.T.tocsc(), pairs.after(pairs.after(led))[level])
        return led

    @cached_property
    def comeback(self) -> float:
        won = float((self._turn_visits * self.pairs.wins_now).sum())
        return comeback_chance(self.pairs, self._start, self._ahead, won)

    # Winning chances

    @cached_property
    def chances(self) -> Floats:
        """`[outcome, mover, other]`: the chance that the mover wins, the other does, or neither."""
        mover = self.pairs.over_rounds(np.array(self.pairs.wins_now), forwards=False)
        other = self.pairs.expected(mover)
        return np.clip([mover, other, 1 - mover - other], 0, 1)

    @cached_property
    def _swings(self) -> Swings:
        now = self.chances.reshape(3, -1)
        cells, wins = now.shape[1], self.pairs.wins_now.ravel()
        sums, going_on, later = np.zeros((3, cells)), np.zeros(cells), now[[1, 0, 2]]
        for source, target, chance in self.pairs.moves():
            going_on += np.bincount(source, chance, cells)
            sizes = _swing(now.take(source, axis=1), later.take(target, axis=1))
            sums += [np.bincount(source, chance * size, cells) for size in sizes]
        win, _, draw = np.eye(3)[:, :, None]
        drawn = 1 - wins - going_on
        sums += wins * _swing(now, win) + np.where(drawn > 1e-12, drawn, 0) * _swing(now, draw)
        changes, squares, distances = sums
        by_cell = np.array([changes, np.sqrt(squares), distances])
        return Swings(*(by_cell @ self._turn_visits.ravel()).tolist())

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
