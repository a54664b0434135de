"""Best play in a small layer that games leave too seldom for sweeps, in numbers of many digits.

Under any policies a game takes at most S = n / (the product of each state's least chance) steps to
leave, or to come where it never can. So stopping it at 0, with a chance d far below 1 / S at each
step, moves no value by more than d S. The stopped game cannot stall, and strategy iteration
(Hoffman and Karp, 1966) solves it to within its residual over d.
"""

import math
from collections import defaultdict
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

from ladderlab.exact.race_chain import TooSlow

MAX_STATES, MAX_DIGITS, MAX_PRODUCTS = 10_000, 8000, 10_000_000
"""A product of long numbers counts as several."""
ERROR = 1e-18


class Option(NamedTuple):
    inside: list[tuple[int, float]]
    """Each state of the layer that it may lead to, with the chance."""
    leaving: float
    mean: float
    """The chance of leaving, times the mean value of where that leads."""


def solve_slow_layer(
    states: list[list[Option]], sides: list[float]
) -> tuple[list[float], list[bool]]:
    """Each state's value within ERROR, and whether each option is best. It may raise `TooSlow`."""
    chances = ([p for o in own for _, p in [*o.inside, (0, o.leaving)] if p] for own in states)
    steps = math.ceil(math.log10(len(states)) - sum(math.log10(min(row)) for row in chances)) + 1
    if (digits := 3 * steps + 60) > MAX_DIGITS:
        raise TooSlow
    with localcontext(Context(digits)):
        # Options within `tie` lose less than ERROR over a game. Stopping moves none as far as that.
        tie, stop = Decimal(10) ** -(steps + 19), Decimal(10) ** -(2 * steps + 21)
        game, signs = _StoppedGame(states, stop, digits), [int(side) for side in sides]
        picked, gain, numbers = [0] * len(states), tie * stop / 100, range(len(states))
        while True:
            values = game.values_under(picked)
            worth = [game.worth(state, signs[state], values) for state in numbers]
            beaten = {signs[s] for s, row in enumerate(worth) if max(row) > row[picked[s]] + gain}
            if not beaten:
                best = [max(row) - each < tie for row in worth for each in row]
                return list(map(float, values)), best
            # The side that wants high values waits until the other has its best reply. Each gain
            # is passed on at once (Gauss-Seidel), or a long walk would switch one state a step.
            side = min(beaten)
            for state in [*numbers, *reversed(numbers)]:
                row = game.worth(state, sign := signs[state], values)
                if sign == side and max(row) > row[picked[state]] + gain:
                    picked[state] = row.index(max(row))
                values[state] = sign * (max(row) if sign < side else row[picked[state]])


class _StoppedGame:
    """An option is a row of chances, with two more keys: the chance of leaving, and its worth."""

    LEAVING, MEAN = -1, -2

    def __init__(self, states: list[list[Option]], stop: Decimal, digits: int) -> None:
        self._rows = [[self._row(option, stop) for option in own] for own in states]
        self._products_left = MAX_PRODUCTS / (1 + (digits / 300) ** 2)

    def _row(self, option: Option, stop: Decimal) -> dict[int, Decimal]:
        row = defaultdict(Decimal, {self.LEAVING: Decimal(option.leaving) + stop})
        for state, chance in option.inside:
            row[state] += Decimal(chance)
        total, row[self.MEAN] = sum(row.values()), Decimal(option.mean)
        return {key: entry / total for key, entry in row.items()}

    def worth(self, state: int, sign: int, values: list[Decimal]) -> list[Decimal]:
        return [sign * self._mean(row, values) for row in self._rows[state]]

    def _mean(self, row: dict[int, Decimal], values: list[Decimal]) -> Decimal:
        self._spend(len(row))
        return sum((p * values[state] for state, p in row.items() if state >= 0), row[self.MEAN])

    def values_under(self, picked: list[int]) -> list[Decimal]:
        """By elimination with no subtraction (Grassmann, Taksar and Heyman)."""
        rows: list[dict[int, Decimal]] = []
        for state, own in enumerate(self._rows):
            row = defaultdict(Decimal, own[picked[state]])
            while (earlier := min((key for key in row if key >= 0), default=state)) < state:
                chance = row.pop(earlier)
                self._spend(len(rows[earlier]))
                for key, entry in rows[earlier].items():
                    row[key] += chance * entry
            row.pop(state, None)
            pivot = sum(entry for key, entry in row.items() if key != self.MEAN)
            rows.append({key: entry / pivot for key, entry in row.items()})
        values = [Decimal(0)] * len(rows)
        for state in reversed(range(len(rows))):
            values[state] = self._mean(rows[state], values)
        return values

    def _spend(self, products: int) -> None:
        self._products_left -= products
        if self._products_left < 0:
            raise TooSlow
