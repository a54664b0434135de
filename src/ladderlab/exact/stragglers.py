"""The players who meet and go on after the first win, until the last of them is home.

A very long wait is not stored. Its "moments" are three rows: the chances p, p times the number of
the round, and p times its square. A turn moves each row as it does chances, and never subtracts.
"""

import math
from functools import cached_property

import numpy as np

from ladderlab.exact.durations import COMPLETE, SETTLED, Duration, Tail
from ladderlab.exact.joint_turns import JointTurn
from ladderlab.exact.lengths import TAIL
from ladderlab.moves.table import Flags, Floats

_ROUNDS_A_PACE = 50


class Level:
    """The chain of the tokens that are still playing."""

    def __init__(self, turn: JointTurn) -> None:
        self.turn, self.size = turn, turn.size

    @cached_property
    def drawn(self) -> np.ndarray:
        return np.flatnonzero(~self.turn.can_be_won)

    def play(self, chances: Floats) -> tuple[Floats, Floats, float]:
        """After a turn: the open races, those that the mover won, and the chance of a new draw."""
        going_on, won, endless = self.turn.play(chances)
        drawn, going_on[self.drawn] = going_on[self.drawn].sum(), 0
        return going_on, won, float(drawn + endless)

    def explore(self, reached: Flags) -> tuple[bool, Flags]:
        """Whether a draw can follow from these cells, and where a win can leave the others."""
        count = -1
        while count < (count := int(reached.sum())):
            going_on, won, endless = self.turn.play(reached.astype(float))
            reached = reached | (going_on > 0)
        return bool(endless or reached[self.drawn].any()), won > 0

    @property
    def has_draws(self) -> bool:
        return bool(len(self.drawn) or self.turn.cells.never_ending.any())


def same_shape(now: Floats, before: Floats, hazard: float) -> bool:
    """Whether no cell that holds enough to matter to so small a hazard has changed its share."""
    now, before = now / now.sum(), before / before.sum()
    return 0 < hazard < 1 and np.allclose(now, before, rtol=SETTLED / 100, atol=hazard * TAIL)


def negligible_beside(chance: float) -> float:
    """How little may be left unfollowed, so that even a tiny chance keeps its digits."""
    return min(TAIL, COMPLETE * chance or TAIL)


class Stragglers:
    """Those left, on a clock that counts rounds or turns. `levels` has the fewest first."""

    def __init__(self, levels: list[Level], by_round: bool) -> None:
        self._levels, self._by_round, self._players = levels, by_round, len(levels) + 1
        self._chances = [np.zeros(level.size) for level in levels]
        self._all_home, self._home, self.stuck = list[float](), 0.0, 0.0

    def play_round(self, first_wins: list[Floats] | None = None) -> None:
        """Pass each seat's turn, and then take in the races that were first won on it."""
        for seat in range(self._players):
            self._all_home.append(0.0)
            for fewer, level in enumerate(self._levels):
                if not (self._has_turn(level, seat) and self._chances[fewer].any()):
                    continue
                self._chances[fewer], won, drawn = level.play(self._chances[fewer])
                self.stuck += drawn
                if fewer:
                    self._chances[fewer - 1] += won
                else:
                    self._all_home[-1] = float(won[0])
                    self._home += self._all_home[-1]
            if first_wins:
                self._chances[-1] += first_wins[seat]

    def _has_turn(self, level: Level, seat: int) -> bool:
        """A round has the same seats however few play, so k players take its last k."""
        return not self._by_round or seat >= self._players - level.turn.cells.players

    def play_on(self, most_rounds: int) -> None:
        """Stop when next to none are left, or a steady pace shows that too many still would be."""
        had, pace = self._left, 0.0
        for rounds in range(1, most_rounds + 1):
            if (left := self._left) <= (enough := negligible_beside(self._home)):
                return
            if rounds % _ROUNDS_A_PACE == 0:
                earlier, pace, had = pace, math.log(had / left) / _ROUNDS_A_PACE, left
                steady = pace > COMPLETE and math.isclose(pace, earlier, rel_tol=1e-3)
                if steady and pace * (most_rounds - rounds) < math.log(left / enough):
                    return
            self.play_round()

    @property
    def _left(self) -> float:
        return float(sum(chances.sum() for chances in self._chances))

    def duration(
        self, certain: bool, last_wins: list[Floats], hazard: float, most: int
    ) -> Duration:
        """The time until all are home. With a `hazard`, the `last_wins` repeat, less that share."""
        stored = np.reshape(self._all_home, (-1, self._players))
        pmf = np.append(0, stored.sum(axis=1) if self._by_round else stored.ravel())
        if not hazard and self._left <= COMPLETE * (self._home or 1):
            return Duration(pmf, certain)
        repeats = _repeated(hazard, 1) if hazard else np.zeros((3, 3))
        arriving = repeats @ _in_round(len(stored), np.array(last_wins))
        for level, chances in zip(self._levels[::-1], self._chances[::-1], strict=True):
            leaving = self._pass_through(level, _in_round(len(stored) + 1, chances), arriving, most)
            if leaving is None:
                return Duration(pmf, certain, complete=False)
            arriving = leaving
        return Duration(pmf, certain, tail=self._tail(arriving[:, :, 0]))

    def _pass_through(
        self, level: Level, moments: Floats, arriving: Floats, most_rounds: int
    ) -> Floats | None:
        """Follow some moments, and those `arriving` after each seat, until one more token is home.

        Arrivals and the result are `[seat, row, cell]`. None if they never become geometric.
        """
        leaving = np.zeros((self._players, 3, level.turn.exits))
        cycle = level.turn.cells.players  # rounds after which the same token is next, on any clock
        for first in range(0, most_rounds, cycle):
            before, lately, ended = moments, np.zeros_like(leaving), 0.0
            for delay, seat in np.ndindex(cycle, self._players):
                if self._has_turn(level, seat):
                    moments, won, drawn = map(np.array, zip(*map(level.play, moments), strict=True))
                    lately[seat] += _later(first + delay) @ won
                    ended += won[0].sum() + drawn[0]
                if first == delay == 0:
                    moments = moments + arriving[seat]
            leaving += lately
            if moments[0].sum() <= TAIL * leaving[:, 0].sum():
                return leaving
            hazard = ended / before[0].sum() if first else 0
            if hazard and all(
                same_shape(*rows, hazard) for rows in zip(moments, before, strict=True)
            ):
                return leaving + _repeated(hazard, cycle) @ lately
        return None

    def _tail(self, by_seat: Floats) -> Tail:
        if not self._by_round:  # seat s of round r has turn number (r - 1) players + s + 1
            by_seat = by_seat * float(self._players) ** np.arange(3)
            by_seat = np.array([_later(s - self._players) @ m for s, m in enumerate(by_seat, 1)])
        chance, total, squares = map(float, by_seat.sum(axis=0))
        if not chance:
            return Tail(0.0, 0.0, 0.0)
        return Tail(chance, total / chance, max(squares / chance - (total / chance) ** 2, 0))


def _in_round(number: int, chances: Floats) -> Floats:
    return _later(number)[:, :1] * chances[..., None, :]


def _later(rounds: int) -> Floats:
    """The matrix that delays moments by so many rounds."""
    return _delay(rounds, rounds**2)


def _repeated(hazard: float, rounds: int) -> Floats:
    """The matrix that sums all repeats of some moments, each so much later and less likely."""
    chance, wait = (1 - hazard) / hazard, rounds / hazard
    return chance * _delay(wait, wait**2 * (2 - hazard))


def _delay(mean: float, mean_square: float) -> Floats:
    return np.array([[1, 0, 0], [mean, 1, 0], [mean_square, 2 * mean, 1]], float)
