"""How much searching may be done, and how the bot shares it out among its searches.

A number of nodes replays, and a time does not.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.pyrat.arena_size import ArenaSize


class Budget:
    """Starts now, and ends with its nodes or its seconds, whichever run out first."""

    def __init__(self, nodes: float = math.inf, seconds: float = math.inf) -> None:
        self.nodes, self.deadline = nodes, time.perf_counter() + seconds

    @property
    def spent(self) -> bool:
        return self.nodes < 1 or time.perf_counter() >= self.deadline

    def slices(self, most: int) -> Iterator[int]:
        """Numbers of nodes to search before the clock is read again. The caller pays for them."""
        while not self.spent:
            yield int(min(most, self.nodes))

    def pay(self, nodes: int) -> None:
        self.nodes -= nodes


def checked_limit(name: str, value: object) -> float:
    """A user's limit on time or on nodes."""
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) > 0:
        raise InputError(f"{name}={shown(value)} is not a budget; give a number above 0")
    return float(value)


# About a third of what the full solver does, so that a slower machine is in time too.
_VERTICES_A_SECOND = 5e7  # of preparation
_PAIRS_A_SECOND = 1e7  # of a turn, in which a few layers are settled again


class Share(NamedTuple):
    nodes: int
    """As a multiple of `Pace.nodes`."""
    until: float
    """As a share of the time allowed, from its start. The engine needs some of the rest."""


PREPARING = Share(16, 0.5)
TRYING_A_PROOF = Share(1, 0.12)
FINISHING_A_PROOF = Share(8, 0.3)
PLANNING = Share(1, 0.35)
CHECKING = Share(4, 0.45)


@dataclass(frozen=True)
class Pace:
    """The engine's limits, in seconds. With `nodes`, the clock is not read and play repeats."""

    preprocessing_time: float = 3.0
    turn_time: float = 0.1
    nodes: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name != "nodes" or value is not None:
                checked_limit(name, value)

    def budget(self, share: Share, began: float) -> Budget:
        """A search's budget, in a turn that `began` then by `time.perf_counter`."""
        if self.nodes is not None:
            return Budget(nodes=share.nodes * self.nodes)
        allowed = self.preprocessing_time if share is PREPARING else self.turn_time
        return Budget(seconds=began + share.until * allowed - time.perf_counter())

    def can_solve(self, size: ArenaSize) -> bool:
        """Whether there is time for the full solver."""
        return (
            size.vertices <= _VERTICES_A_SECOND * self.preprocessing_time
            and size.places**2 <= _PAIRS_A_SECOND * self.turn_time
        )
