"""A number as a source printed it, which says how closely it can be held to account."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown

_DOUBLE_PRECISION = Fraction(1, 10**11)
"""Sources print every digit of a double, but the last few are rounding."""
_NUMBER = r"-?\d[\d,]{0,40}(?:\.\d{1,40})?(?:[eE][+-]?\d\d?)?"


@dataclass(frozen=True)
class Printed:
    """`relation` is `=`, `<` or `>`; `rounding` is half of the last printed digit."""

    relation: str
    value: Fraction
    rounding: Fraction
    percent: bool = False

    @classmethod
    def parse(cls, text: str) -> "Printed":
        """Read `36.2`, `97.6%`, `1/6`, `1 in 200` or a bound such as `> 50%`."""
        if odds := re.fullmatch(r"([1-9]\d{0,15}) in ([1-9][\d,]{0,20})", text):
            return cls._of_odds(int(odds[1]), int(odds[2].replace(",", "")))
        if re.fullmatch(r"\d{1,999}/[1-9]\d{0,999}", text):
            return cls("=", Fraction(text), Fraction(0))
        if not (match := re.fullmatch(rf"([<>]?) *({_NUMBER}) *(%?)", text)):
            fix = "write it as printed, such as 36.2, 97.6%, 1/6 or '> 50%'"
            raise InputError(f"{shown(text)} is not a number; {fix}", ("published",))
        number, scale = Decimal(match[2].replace(",", "")), 100 if match[3] else 1
        last_digit = Fraction(10) ** int(number.as_tuple().exponent)
        return cls(
            match[1] or "=", Fraction(number) / scale, last_digit / 2 / scale, bool(match[3])
        )

    @classmethod
    def _of_odds(cls, hits: int, games: int) -> "Printed":
        """`2 in 1000` was rounded in its 2, and `1 in 200` in its hundreds."""
        value = Fraction(hits, games)
        half_step = Fraction(10 ** (len(str(games)) - len(str(games).rstrip("0"))), 2)
        return cls(
            "=", value, Fraction(1, 2 * games) if hits > 1 else value - 1 / (games + half_step)
        )

    @property
    def digits(self) -> int:
        """How many significant digits were printed, or a fraction's numerator has."""
        if self.relation != "=" or not self.value:
            return 0
        return len(
            str(abs(int(self.value / self.rounding / 2) if self.rounding else self.value.numerator))
        )

    def holds_for(self, computed: float | Fraction, tolerance: float = 0) -> bool:
        """Whether the computed value rounds to this one, or is within `tolerance` of it."""
        if self.relation != "=":
            return computed > self.value if self.relation == ">" else computed < self.value
        noise = 0 if isinstance(computed, Fraction) else _DOUBLE_PRECISION * abs(self.value)
        allowed = max(self.rounding, Fraction(noise), Fraction(tolerance))
        return self.value - allowed <= computed <= self.value + allowed
