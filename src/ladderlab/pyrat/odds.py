"""The odds of a solved maze when both players may move at random.

Most positions need no more work: a sure win is 1 or 0, and where both can avoid a loss it is a
half. The rest are *gambles*, and those that can follow a position make a small game of their own.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.errors import InputError
from ladderlab.pyrat.arrays import MOVES
from ladderlab.pyrat.mixed_strategies import MixedGame, solve_mixed
from ladderlab.pyrat.positions import PLAYERS, Place, Position, arrive, moves

if TYPE_CHECKING:
    from ladderlab.pyrat.solution import Solution

MAX_GAMBLES = 50_000
MAX_PLACES_FOR_ODDS = 2000
_LAYERS_REMEMBERED = 32


class Odds(NamedTuple):
    """The value of a position, and the chances with which each player should make each move."""

    value: float
    """The rat's chance of winning, plus half its chance of a draw or of endless play."""
    rat: dict[str, float]
    python: dict[str, float]
    error: float
    """Neither the true value, nor what these chances secure, is further than this from `value`."""


def check_odds_fit(solution: "Solution") -> None:
    if (places := solution.size.places) > MAX_PLACES_FOR_ODDS:
        problem = f"{places:,} cells and stages of mud are too many for odds"
        raise InputError(f"{problem}; use a maze with at most {MAX_PLACES_FOR_ODDS:,}")


class Gambles:
    """Solves the gambles among some positions of a maze, and all those that can follow them."""

    def __init__(self, solution: "Solution", starts: Iterable[Position]) -> None:
        check_odds_fit(solution)
        self.solution = solution
        self._plain_values = lru_cache(_LAYERS_REMEMBERED)(solution.plain_values)
        self._positions: list[Position] = []
        self._index: dict[Position, int] = {}
        for start in starts:
            self._number(start)
        # The list grows as it is read.
        following = np.array([self._following(position) for position in self._positions], np.int64)
        if self._positions:
            following[following < 0] += len(following) + 3
            self._mixed = solve_mixed(MixedGame(following, np.array([0, 0.5, 1])))

    def odds(self, position: Position) -> Odds:
        if position not in self._index:
            rat, python = (
                {self.solution.advice_at(position.seen_by(p)).move: 1.0} for p in PLAYERS
            )
            return Odds(self.value(position), rat, python, 0.0)
        value, low, high, ours, theirs = (field[self._index[position]] for field in self._mixed)
        rat, python = self._by_name(position.rat, ours), self._by_name(position.python, theirs)
        return Odds(float(value), rat, python, float(max(high - low, 0)))

    def value(self, position: Position) -> float:
        if position in self._index:
            return float(self._mixed.value[self._index[position]])
        return self._plain_value(position)

    def _plain_value(self, position: Position) -> float:
        if position.over:
            return {"rat": 1.0, None: 0.5, "python": 0.0}[position.winner]
        number = self.solution.number
        values = self._plain_values(self.solution.layer_of(position))
        return float(values[number[position.rat], number[position.python]])

    def _number(self, position: Position) -> int:
        """A gamble's index; or -3, -2 or -1 for a plain value of 0, a half or 1."""
        if position not in self._index:
            if not np.isnan(value := self._plain_value(position)):
                return int(2 * value) - 3
            if len(self._positions) == MAX_GAMBLES:
                problem = f"the odds here depend on over {MAX_GAMBLES:,} positions"
                raise InputError(f"{problem}; use a smaller maze, or fewer cheeses")
            self._index[position] = len(self._positions)
            self._positions.append(position)
        return self._index[position]

    def _following(self, position: Position) -> list[list[int]]:
        rats, pythons = (list(moves(self.solution.maze, at).values()) for at in position[:2])
        rows = [[self._number(arrive(position, rat, python)) for python in pythons] for rat in rats]
        return [(row * MOVES)[:MOVES] for row in (rows * MOVES)[:MOVES]]

    def _by_name(self, place: Place, chances: NDArray[np.float64]) -> dict[str, float]:
        """Missing moves repeat others, so their chances are added to those."""
        total: Counter[str] = Counter()
        for move, chance in zip(
            list(moves(self.solution.maze, place)) * MOVES, chances, strict=False
        ):
            total.update({move: float(chance)})
        return dict((+total).most_common())
