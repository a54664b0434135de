"""The kinds of value that a brief holds, as people type them."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ladderlab.analysis.measures import SHARES
from ladderlab.base.errors import InputError
from ladderlab.base.fields import Whole, listed, shown, whole
from ladderlab.boards.special import Card
from ladderlab.design.goals import quantity

MAX_PLAYERS = 30
MAX_PLACED = 200


def _range(value: Any) -> tuple[int, int]:
    ends = [whole(end) for end in listed(value)]
    if len(ends) not in (1, 2) or not 0 <= ends[0] <= ends[-1] <= 10**9:
        raise InputError(f"{shown(value)} is not a range; write [fewest, most], or one number")
    return ends[0], ends[-1]


def _players(value: Any) -> int | tuple[int, int]:
    """One number or a range, which may be written as on a box: `2 to 4`, or `2-4`."""
    words = re.split(r"(?<=\d)\s*(?:to|[-–])\s*", value) if isinstance(value, str) else value
    fewest, most = _range(words)
    if fewest < 1 or most > MAX_PLAYERS:
        raise InputError(f"cannot design for {shown(value)} players; use 1 to {MAX_PLAYERS}")
    return fewest if fewest == most else (fewest, most)


def _by_quantity(values: Any) -> dict[str, Any]:
    if not isinstance(values, Mapping | None):
        raise InputError(f"{shown(values)} names no quantity; write it as {{mean: 45}}")
    tidy: dict[str, Any] = {}
    for key, value in (values or {}).items():
        try:
            name = quantity(key).name
        except InputError as error:
            raise InputError(str(error), (key,)) from None
        if name in tidy:
            raise InputError(f"'{name}' is given twice; keep one", (key,))
        if isinstance(value, bool):
            raise InputError(f"{value} is not a number; write one, such as 45", (key,))
        percent = name in SHARES and re.fullmatch(r"(\d+\.?\d*) ?%", str(value))
        tidy[name] = float(percent[1]) / 100 if percent else value
    return dict(sorted(tidy.items()))


def _pinned(jumps: Any) -> dict[int, int]:
    pairs = list(jumps.items()) if isinstance(jumps, Mapping) else listed(jumps)
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        raise InputError(f"{shown(jumps)} is not a list of jumps; write {{start: end}}")
    pinned = {whole(start): whole(end) for start, end in pairs}
    if len(pinned) < len(pairs):
        raise InputError("two pinned jumps start on one square; keep one")
    return dict(sorted(pinned.items()))


Range = Annotated[tuple[int, int], BeforeValidator(_range)]
Players = Annotated[int | tuple[int, int], BeforeValidator(_players)]
Pinned = Annotated[dict[int, int], BeforeValidator(_pinned)]
Figures = Annotated[dict[str, Annotated[float, Field(ge=0, le=1e9)]], BeforeValidator(_by_quantity)]
QuantityName = Annotated[str, BeforeValidator(lambda name: quantity(name).name)]


class Placed(Card):
    """A kind of special square, of which the designer is to place `count`."""

    count: Annotated[Whole, Field(ge=0, le=MAX_PLACED)] = 1

    @model_validator(mode="after")
    def _has_an_effect(self) -> Self:
        if not self.as_dict():
            raise InputError("this square does nothing; give it an effect, such as 'miss_turns: 1'")
        return self
