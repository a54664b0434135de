"""The few sums from which the mean of some games and its interval follow."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from ladderlab.base.estimate import Estimate
from ladderlab.simulation.tally import Run


class Sums(NamedTuple):
    """Of the lengths of the games that finished. They are Python's integers, so never overflow."""

    games: int = 0
    finished: int = 0
    turns: int = 0
    squares: int = 0

    @classmethod
    def of(cls, run: Run) -> "Sums":
        lengths = run.counts.nonzero()[0]
        counts = list(zip(lengths.tolist(), run.counts[lengths].tolist(), strict=True))
        return cls(
            run.games, *(sum(n * length**power for length, n in counts) for power in range(3))
        )

    def plus(self, other: "Sums") -> "Sums":
        return Sums(*(own + more for own, more in zip(self, other, strict=True)))

    @property
    def estimate(self) -> Estimate:
        _, finished, turns, squares = self
        variance = (finished * squares - turns**2) / (finished * (finished - 1) or math.nan)
        return Estimate.of_mean(turns / (finished or math.nan), math.sqrt(variance), finished)


def milestones() -> Iterator[int]:
    """1, 2, 3, 5, 7, 10, 20, ...: about evenly spaced on a logarithmic axis."""
    return (step * 10**power for power in count() for step in (1, 2, 3, 5, 7))


def is_milestone(number: int) -> bool:
    return next(milestone for milestone in milestones() if milestone >= number) == number
