"""Whether a computed value bears out a printed one, and the reason in words."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from ladderlab.base.estimate import NORMAL_MARGIN, Estimate
from ladderlab.studies.claims.printed import Printed
from ladderlab.studies.claims.quantities import Computed

STANDARD_ERRORS = 4
"""How far a published simulation may be from the exact value."""
UNLIKELY = 3e-5
"""The chance of being that many standard errors out on one side."""
FEWEST_LIKELY_GAMES = 100
"""A source that does not say how many games it played is taken to have played at least these."""


class Judgement(NamedTuple):
    verdict: str
    reason: str = ""


def judge(printed: Printed, found: Computed, games: Any, tolerance: float | None) -> Judgement:
    """`games` is how many the source simulated: a number, "unknown", or None if it did not."""
    value: Any = found.value
    if found.distribution is not None and printed.relation == "=":
        return _by_chance(printed, found.distribution)
    if found.estimate:
        return _by_our_games(printed, found, found.estimate, games, tolerance or 0)
    holds, varies = printed.holds_for(value, tolerance or 0), 0 < found.spread < math.inf
    if games == "unknown" and not holds:
        return _by_unknown_games(printed, found)
    if isinstance(games, int) and varies:
        error = found.spread / math.sqrt(games)
        z = float(printed.value - value) / error
        gap = f"the published value is {abs(z):.1f} standard errors {'high' if z > 0 else 'low'}"
        reason = f"For {games:,} games the standard error is {error:.2g}, so {gap}."
        return Judgement(_word(holds or abs(z) < STANDARD_ERRORS), reason)
    return Judgement(_word(holds), f"Judged to within {tolerance:g}." if tolerance else "")


def _word(holds: bool) -> str:
    return "confirmed" if holds else "differs"


def _by_chance(printed: Printed, cumulative: Any) -> Judgement:
    """For a value that is itself random, such as the longest of many games."""
    places = (min(max(int(printed.value) - n, 0), len(cumulative) - 1) for n in (0, 1))
    at_most, below = (float(cumulative[place]) for place in places)
    chance, side = min((at_most, "low"), (1 - below, "high"))
    reason = f"A published value this {side} has a chance of {chance:.1g}."
    return Judgement(_word(chance > UNLIKELY), reason)


def _by_unknown_games(printed: Printed, found: Computed) -> Judgement:
    unknown = "The source does not say how many games it simulated"
    gap = float(abs(printed.value - found.value) - printed.rounding)  # type: ignore[operator]
    if not (0 < found.spread < math.inf and gap > 0):
        return Judgement("inconclusive", f"{unknown}.")
    if gap * math.sqrt(FEWEST_LIKELY_GAMES) > STANDARD_ERRORS * found.spread:
        return Judgement("differs", f"{unknown}, but even {FEWEST_LIKELY_GAMES} would come closer.")
    most = float(f"{(NORMAL_MARGIN * found.spread / gap) ** 2:.2g}")
    return Judgement(
        "inconclusive", f"{unknown}; luck explains the gap if it was up to {most:,.0f}."
    )


def _by_our_games(
    printed: Printed, found: Computed, ours: Estimate, games: Any, tolerance: float
) -> Judgement:
    """Our own value is simulated, so a verdict must hold all over the range that it may lie in."""
    reach = STANDARD_ERRORS / NORMAL_MARGIN
    low, high = (ours.value + reach * (end - ours.value) for end in (ours.low, ours.high))
    if isinstance(games, int) and found.spread > 0:
        tolerance = max(tolerance, STANDARD_ERRORS * found.spread / math.sqrt(games))
    nearest = min(max(float(printed.value), low), high)
    holds = [printed.holds_for(value, tolerance) for value in (low, high, nearest)]
    if all(holds) or not (any(holds) or games == "unknown"):
        return Judgement(_word(all(holds)))
    verdict = "consistent" if printed.relation == "=" and any(holds) else "inconclusive"
    return Judgement(verdict, "Our own games are too few to settle its last digit.")


def shown(found: Computed, printed: Printed | None) -> str:
    """The value, with a few more digits than the source printed, if it has them."""
    value, percent = found.value, bool(printed and printed.percent)
    if found.estimate:
        return found.estimate.digits(percent)[0].replace(",", "").replace("−", "-")
    if value is None or isinstance(value, int | Fraction):
        return "" if value is None else str(value)
    digits = min(max(printed.digits + 2 if printed and printed.rounding else 0, 5), 14)
    return f"{100 * value:.{digits}g}%" if percent else f"{value:.{digits}g}"
