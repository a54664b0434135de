"""The forms in which a board can be printed, and their settings. Lengths are in points."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Keyword, Schema, Whole, shown

Size = tuple[float, float]
Paper = Literal["a4", "letter", "a3"]
Form = Literal["a4", "letter", "a3", "poster", "shop", "square", "counters", "cards", "rules_card"]

MEASURES_OF = {
    "poster": ("paper", "across"),
    **dict.fromkeys(("shop", "square"), ("side", "width", "height", "bleed")),
    **dict.fromkeys(("counters", "cards"), ("paper",)),
}
WITHOUT_CARD = ("shop", "square", "counters", "cards")
MM = 72 / 25.4
PAPERS: dict[str, Size] = {
    "a4": (210 * MM, 297 * MM),
    "letter": (612, 792),
    "a3": (297 * MM, 420 * MM),
}
MAX_SHEETS_ACROSS = 6
MIN_SIDE, MAX_SIDE = 100, 2000  # millimetres
_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4}


def _millimetres(least: float, most: float) -> BeforeValidator:
    def parse(value: Any) -> float:
        match = re.fullmatch(r"(\d+\.?\d*) *(mm|cm|in)?", str(value).strip().lower())
        length = float(match[1]) * _MILLIMETRES[match[2] or "mm"] if match else -1
        if not least <= length <= most:
            raise InputError(
                f"a length of {shown(value)}; give {least} to {most} mm, in mm, cm or in"
            )
        return round(length, 3)

    return BeforeValidator(parse)


class Measures(Schema):
    """What the forms leave open. Lengths are in millimetres."""

    paper: Annotated[Paper, Keyword] = "a4"
    across: Annotated[Whole, Field(ge=1, le=MAX_SHEETS_ACROSS)] = 2
    side: Annotated[float, _millimetres(MIN_SIDE, MAX_SIDE)] = 300.0
    width: Annotated[float, _millimetres(MIN_SIDE, MAX_SIDE)] | None = None
    height: Annotated[float, _millimetres(MIN_SIDE, MAX_SIDE)] | None = None
    bleed: Annotated[float, _millimetres(0, 25)] = 3.0
