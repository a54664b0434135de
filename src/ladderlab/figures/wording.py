"""Numbers as a reader wants them, the same in figures, the report and the paper."""

import math
from typing import Any

import pandas as pd

MISSING = "–"


def number(value: Any, decimals: int = 2, signed: bool = False) -> str:
    """With commas and a true minus; a value too large for its decimals to mean much is rounded."""
    if pd.isna(value):
        return MISSING
    form = ".4g" if abs(value) >= (1e9 if decimals else 1e16) else f",.{decimals}f"
    text = f"{value:{'+' * signed}z{form}}"
    return text.replace("inf", "∞").replace("e+", "e").replace("-", "−")


def whole(value: Any) -> str:
    return number(value, 0)


def change(value: Any) -> str:
    return number(value, signed=True)


def share(chance: Any) -> str:
    """In per cent, with enough digits to tell it from never and from always."""
    if pd.isna(chance):
        return MISSING
    if 0 < chance < 1e-4:
        return f"{100 * chance:.2g}%".replace("-", "−")
    gap = 1 - chance
    decimals = math.ceil(-math.log10(gap)) - 1 if 1e-12 < gap < 1e-4 else 2
    return f"{100 * chance:.{decimals}f}%"


def duration(minutes: Any) -> str:
    """A time in the unit that suits it."""
    if pd.isna(minutes):
        return MISSING
    if minutes < 1.5:
        return f"{60 * minutes:.0f} s"
    return f"{minutes:.0f} min" if minutes < 180 else f"{whole(minutes / 60)} h"


def jump_label(start: int, end: int) -> str:
    return f"{start} → {end}"
