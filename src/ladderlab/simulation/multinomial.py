"""The multinomial method: move counts of games through the move table, and not single games.

Games in one state are interchangeable, so one multinomial draw splits their count among its
moves just as their separate rolls would. The cost grows with the logarithm of the games.

The draws are made here from uniform numbers, since NumPy's own change between its releases.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import internal, kernel
from ladderlab.game.rows import Rows
from ladderlab.game.table import Flags, Floats, Integers, MoveTable
from ladderlab.simulation.limits import MAX_GAMES
from ladderlab.simulation.tally import Counts

States = NDArray[np.integer]

_ROLLS_BETWEEN_CARRIES = (2**63 - 1) // MAX_GAMES
"""So many rolls by every game cannot overflow a 64-bit count."""
_INVERTED_BELOW = 20
"""A binomial with a smaller mean is drawn by inversion."""
_STIRLING_FROM = 20
"""A smaller factorial is not left to Stirling's series."""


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
        made = split(self._random, games, table.rows.subset(states), table.move_chances(states))
        np.add.at(self._recent_uses, table.rows.take(states, table.moves.route), made)
        self._rolls += int(games[~table.misses_turn[states]].sum())
        self._draws += 1
        if self._draws % _ROLLS_BETWEEN_CARRIES == 0:
            self._carry()
        return _pooled(table.rows.take(states, table.moves.next)[made > 0], made[made > 0])

    def _carry(self) -> None:
        self._earlier_uses += self._recent_uses.astype(object)
        self._recent_uses[:] = 0


def split(random: np.random.Generator, counts: Counts, rows: Rows, chances: Floats) -> Counts:
    """One multinomial draw for each row of `chances`.

    Each move takes a binomial share of what is left. They are drawn from the least likely up,
    so that a tiny chance is not lost in a subtraction, and none that is drawn is above a half.
    """
    made = np.zeros(len(chances), np.int64)
    _split(random, counts, rows.first, chances, rows.sorted_places(chances), made)
    return made


@kernel
def _split(
    random: np.random.Generator,
    counts: Counts,
    first: Integers,
    chances: Floats,
    order: Counts,
    made: Counts,
) -> None:
    for row in range(len(counts)):
        left, rest, last = counts[row], 1.0, first[row + 1] - 1
        for rank in range(first[row], last):
            move = first[row] + order[rank]
            if left > 0 and chances[move] > 0:
                made[move] = _binomial(random, left, chances[move] / rest)
                left -= made[move]
                rest -= chances[move]
        made[first[row] + order[last]] = left


@internal
def _binomial(random: np.random.Generator, trials: int, chance: float) -> int:
    """By inversion, or by the ratio of uniforms (Stadlober, 1990), whose cost is constant."""
    mean = trials * chance
    while mean < _INVERTED_BELOW:  # again only if rounding leaves the sum of the chances short of 1
        luck, exactly = random.random(), math.exp(trials * math.log1p(-chance))
        for hits in range(min(trials, 10 * _INVERTED_BELOW) + 1):
            if luck < exactly:
                return hits
            luck -= exactly
            exactly *= (trials - hits) / (hits + 1) * chance / (1 - chance)
    width = math.sqrt(8 / math.e * (mean * (1 - chance) + 0.5)) + 3 - math.sqrt(12 / math.e)
    whole, peak = int(mean), _log_chance(int(mean + chance), trials, mean)
    while True:
        height = 1 - random.random()
        offset = mean - whole + 0.5 + width * (random.random() - 0.5) / height
        if -whole <= offset < trials - whole + 1:
            hits = whole + math.floor(offset)
            if 2 * math.log(height) <= _log_chance(hits, trials, mean) - peak:
                return hits


@internal
def _log_chance(hits: int, trials: int, mean: float) -> float:
    """That of so many hits, but for a constant: the hits and the misses are each Poisson."""
    excess = hits - mean
    return _log_poisson(hits, mean, excess) + _log_poisson(trials - hits, trials - mean, -excess)


@internal
def _log_poisson(count: int, mean: float, excess: float) -> float:
    """It is worked out from `excess`, which is count less mean, so that huge terms never cancel."""
    if count < _STIRLING_FROM:
        return count * math.log(mean) - mean - math.lgamma(count + 1)
    square = float(count) ** 2
    stirling = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / square) / square) / square) / count
    return excess - count * math.log1p(excess / mean) - math.log(2 * math.pi * count) / 2 - stirling


def _pooled(states: States, games: Counts) -> tuple[States, Counts]:
    """Each state once, with the sum of its games."""
    distinct, places = np.unique(states, return_inverse=True)
    totals = np.zeros(len(distinct), np.int64)
    np.add.at(totals, places, games)  # `bincount` would sum in floats
    return distinct, totals
