"""What a brief asks of a board's figures, and the loss for falling short."""

import math
import re
from typing import Any, Literal, NamedTuple

from ladderlab.analysis.measures import MEASURES, SHARES
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion, word

Kind = Literal["target", "at_least", "at_most", "minimise", "maximise"]
FIRM_WEIGHT = 20.0
"""How much more a bound, or a target that is held, weighs than an ordinary target."""
_EXTREME_WEIGHT = 10.0
_ROUNDING = 1e-11
SETBACKS = ("setbacks", "worst_setback")
_PLAIN_NAMES = ("mean", "std", "minutes", *SETBACKS, "seat_gap", *MEASURES)
_NAMES = (*_PLAIN_NAMES, "median", "p90", "minutes_p90")


class Quantity(NamedTuple):
    """A figure of a board: of one player's game, of a race, or of the excitement of two."""

    name: str
    in_minutes: bool
    share: float
    """For a quantile, the share of games that are over by then; otherwise 0."""

    @property
    def is_excitement(self) -> bool:
        return self.name in MEASURES

    @property
    def of_all_players(self) -> bool:
        """Whether it depends on the brief's `players`."""
        return self.in_minutes or self.name == "seat_gap"

    @property
    def of_a_race(self) -> bool:
        return self.of_all_players or self.is_excitement

    @property
    def is_length(self) -> bool:
        return self.in_minutes or self.share > 0 or self.name == "mean"

    @property
    def is_chance(self) -> bool:
        return self.name in (*SHARES, "seat_gap")


def quantity(name: Any) -> Quantity:
    """The quantity with one of the `_NAMES`, where any percentage may stand for 90."""
    tidy = word(name)
    if tidy in _PLAIN_NAMES:
        return Quantity(tidy, tidy == "minutes", 0.0)
    if tidy in ("median", "p50"):
        return Quantity("median", False, 0.5)
    if match := re.fullmatch(r"(minutes_)?p([1-9][0-9]?)", str(tidy)):
        return Quantity(tidy, bool(match[1]), int(match[2]) / 100)
    raise InputError(f"no quantity {shown(name)}; {suggestion(tidy, _NAMES)}")


class Goal(NamedTuple):
    """One term of the loss, which is nothing while the quantity is between `low` and `high`."""

    quantity: Quantity
    kind: Kind
    weight: float
    wanted: float = math.nan
    tolerance: float = 0.0
    low: float = -math.inf
    high: float = math.inf
    firm: bool = False
    """Whether any miss at all also costs 1, so that nothing is gained by just missing."""
    direction: float = 0.0
    """1 to make the quantity small, and -1 to make it large."""

    @property
    def allowed(self) -> tuple[float, float]:
        """The least and the most that count as meeting this goal."""
        if self.kind == "target":
            return self.wanted - self.tolerance, self.wanted + self.tolerance
        return self.low, self.high

    def missed_by(self, value: float) -> float:
        """How far a value is from what was wanted, or 0 if it is near enough."""
        least, most = self.allowed
        return 0.0 if least - _ROUNDING <= value <= most + _ROUNDING else abs(value - self.wanted)

    def pressure(self, value: float) -> float:
        """A number that grows as a value nears missing this goal, or misses it by more."""
        if self.kind == "target":
            return abs(value - self.wanted)
        return value if self.kind in ("at_most", "minimise") else -value

    def describe(self) -> str:
        """What is wanted, such as `45 ± 0.05` or `at most 20`."""
        if self.direction:
            return f"as {'small' if self.direction > 0 else 'large'} as possible"
        if self.kind == "target":
            return f"{self.wanted:.12g}" + (f" ± {self.tolerance:.3g}" if self.tolerance else "")
        return f"{self.kind.replace('_', ' ')} {self.wanted:.12g}"


def target(what: Quantity, weight: float, wanted: float, tolerance: float, held: bool) -> Goal:
    """A target that is `held` may use all its tolerance, to the good of another quantity."""
    if held:
        edges = wanted - tolerance, wanted + tolerance
        return Goal(what, "target", FIRM_WEIGHT * weight, wanted, tolerance, *edges, firm=True)
    return Goal(what, "target", weight, wanted, tolerance, wanted, wanted)


def bound(what: Quantity, weight: float, kind: Kind, limit: float) -> Goal:
    low, high = (limit, math.inf) if kind == "at_least" else (-math.inf, limit)
    return Goal(what, kind, FIRM_WEIGHT * weight, limit, low=low, high=high, firm=True)


def extreme(what: Quantity, weight: float, kind: Kind) -> Goal:
    return Goal(what, kind, _EXTREME_WEIGHT * weight, direction=1 if kind == "minimise" else -1)


def penalty(goal: Any, value: float, rounding: float) -> tuple[float, float]:
    """A goal's term of the loss, and the same with its corner rounded as in Huber's loss.

    A sharp valley stalls a search, since every useful move also moves the mean. So a hot search
    follows the rounded loss, which is `miss ** 2 / (2 * rounding)` near the floor.
    """
    if goal.direction:
        term = goal.direction * goal.weight * math.log1p(value)
        return term, term
    miss = max(goal.low - value, value - goal.high, 0.0)
    sharp, width = goal.weight * miss, goal.weight * rounding
    rounded = miss * miss / (2 * rounding) if miss < width else sharp - goal.weight * width / 2
    return sharp + (goal.firm and miss > _ROUNDING), rounded
