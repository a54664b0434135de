"""The multinomial method: move counts of games through the move table, and not single games.

Games in one state are interchangeable, so one multinomial draw splits their count among the
columns just as their separate rolls would. The cost grows with the logarithm of the games.
"""

import numpy as np
from numpy.typing import NDArray

from ladderlab.moves.table import Flags, Floats, MoveTable
from ladderlab.simulation.limits import MAX_GAMES
from ladderlab.simulation.tally import Counts

States = NDArray[np.integer]

_ROLLS_BETWEEN_CARRIES = (2**63 - 1) // MAX_GAMES
"""So many rolls by every game cannot overflow a 64-bit count."""


class MultinomialEngine:
    """Plays any move table, with all games in one cohort."""

    def __init__(
        self, table: MoveTable, can_finish: Flags, most_rolls: int, seeds: np.random.SeedSequence
    ) -> None:
        self._table, self._can_finish, self._most_rolls = table, can_finish, most_rolls
        self._random = np.random.Generator(np.random.SFC64(seeds))
        self._recent_uses = np.zeros(table.routes, np.int64)
        self._earlier_uses = np.zeros(table.routes, object)
        self._draws = self._trapped = self._rolls = 0

    def start(self, waiting: int, finishers: Counts) -> tuple[int, int]:
        self._states, self._games = np.array([self._table.start]), np.array([waiting], np.int64)
        return waiting, self.advance(waiting, finishers)

    def advance(self, playing: int, finishers: Counts) -> int:
        for turn in range(len(finishers)):
            finishers[turn] = self._take_turn()
            if not len(self._states):
                break
        return int(self._games.sum())

    def totals(self) -> tuple[dict[int, int], int, int]:
        self._carry()
        used = np.flatnonzero(self._earlier_uses[1:]) + 1
        return {int(route): self._earlier_uses[route] for route in used}, self._trapped, self._rolls

    def _take_turn(self) -> int:
        """Roll until every game's turn has ended or is cut off. Returns the games won."""
        table, states, games = self._table, self._states, self._games
        waiting, won = [], 0
        for _ in range(self._most_rolls):
            states, games = self._roll(states, games)
            wins, trapped = states == table.goal, ~self._can_finish[states]
            won += int(games[wins].sum())
            self._trapped += int(games[trapped].sum())
            going_on, ends_turn = ~wins & ~trapped, table.starts_turn[states]
            waiting.append((states[going_on & ends_turn], games[going_on & ends_turn]))
            states, games = states[going_on & ~ends_turn], games[going_on & ~ends_turn]
            if not len(states):
                break
        self._states, self._games = _pooled(*map(np.concatenate, zip(*waiting, strict=True)))
        return won

    def _roll(self, states: States, games: Counts) -> tuple[States, Counts]:
        """The states, and the games in each, after one roll by all of these."""
        table = self._table
        made = split(self._random, games, table.chances(states))
        np.add.at(self._recent_uses, table.route[states].ravel(), made.ravel())
        self._rolls += int(games[~table.misses_turn[states]].sum())
        self._draws += 1
        if self._draws % _ROLLS_BETWEEN_CARRIES == 0:
            self._carry()
        return _pooled(table.next[states][made > 0], made[made > 0])

    def _carry(self) -> None:
        self._earlier_uses += self._recent_uses.astype(object)
        self._recent_uses[:] = 0


def split(random: np.random.Generator, counts: Counts, chances: Floats) -> Counts:
    """One multinomial draw for each row of `chances`.

    NumPy subtracts each chance from what is left, which would lose a tiny one that came late.
    So the columns are drawn from the least likely up.
    """
    order = np.argsort(chances, axis=1, kind="stable")
    made = np.empty(chances.shape, np.int64)
    drawn = random.multinomial(counts, np.take_along_axis(chances, order, axis=1))
    np.put_along_axis(made, order, drawn, axis=1)
    return made


def _pooled(states: States, games: Counts) -> tuple[States, Counts]:
    """Each state once, with the sum of its games."""
    distinct, places = np.unique(states, return_inverse=True)
    totals = np.zeros(len(distinct), np.int64)
    np.add.at(totals, places, games)  # `bincount` would sum in floats
    return distinct, totals
