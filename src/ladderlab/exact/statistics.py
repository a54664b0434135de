"""The headline figures as one flat record, the same in tables and on the command line."""

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ladderlab.exact.analysis import Analysis, ModelAnalysis

QUANTILES = {"p10": 0.1, "p25": 0.25, "p75": 0.75, "p90": 0.9, "p99": 0.99}
WHOLE_STATISTICS = ("minimum", "mode", "median", *QUANTILES)
"""The figures that are whole numbers, or None where a board has none."""


def statistics(exact: "Analysis | ModelAnalysis") -> dict[str, Any]:
    """Lengths are in turns. Numbers that can outgrow 64 bits are given as text."""
    states, reduced = exact._state_counts()
    return {
        "ending": exact.ending,
        "win_probability": exact.win_probability,
        "mean": exact.mean,
        "variance": exact.variance,
        "std": exact.std,
        "mean_if_finished": exact.mean_if_finished,
        "variance_if_finished": exact.variance_if_finished,
        "mean_rolls": exact.mean_rolls,
        "variance_rolls": exact.variance_rolls,
        "minimum": exact.minimum,
        "shortest_games": _digits(exact.shortest.ways if exact.shortest else 0),
        "mode": exact.mode,
        "median": exact.quick_quantile(0.5),
        **{name: exact.quick_quantile(share) for name, share in QUANTILES.items()},
        "tail": exact.tail,
        "states": states,
        "reduced_states": reduced,
        "traps": exact.traps,
    }


def fraction_statistics(exact: "Analysis | ModelAnalysis") -> dict[str, str]:
    """The mean and variance of the games that end, as `numerator/denominator`."""
    mean, variance = map(_fraction, exact.fractions) if exact.fractions else ("", "")
    return {"mean_fraction": mean, "variance_fraction": variance}


def _fraction(value: Fraction) -> str:
    return f"{_digits(value.numerator)}/{_digits(value.denominator)}".removesuffix("/1")


def _digits(number: int) -> str:
    return f"{Decimal(number):f}"  # `str` refuses an integer of over 4,300 digits
