"""Rules that name rolls, throws and chances, as people write them."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from numbers import Real
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import PlainSerializer, PlainValidator

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import as_whole, listed, shown, whole, word
from ladderlab.boards.die import as_fraction

_THROWS_FORM = 'write {square: {"4,5": destination}}'


class Throw(NamedTuple):
    """From square `start`, these dice in any order go straight to `end`."""

    start: int
    dice: tuple[int, ...]
    end: int


def parse_rolls(value: Any) -> int | tuple[int, ...] | None:
    """One roll, or several in rising order."""
    if value is None:
        return None
    items = value if isinstance(value, list | tuple) else [value]
    rolls = sorted({whole(item) for item in items})
    if not rolls or rolls[0] < 0:
        raise InputError(f"{shown(value)} is not allowed; give a roll of 0 or more, or a list")
    return rolls[0] if len(rolls) == 1 else tuple(rolls)


def parse_rolls_or(keyword: str, value: Any) -> Any:
    """As `parse_rolls`, for a rule that also takes one word."""
    if not isinstance(value, str) or as_whole(value) is not None:
        return parse_rolls(value)
    if word(value) != keyword:
        raise InputError(f"{shown(value)} is not allowed; give a roll, a list, or '{keyword}'")
    return keyword


def _parse_extra_rolls(value: Any) -> Any:
    """Rolls or `doubles`, and then `capture` if it is among them."""
    items = list(value) if isinstance(value, list | tuple) else [value]
    rolls = [item for item in items if word(item) != "capture"]
    if len(rolls) == len(items):
        return parse_rolls_or("doubles", value)
    others = rolls and parse_rolls_or("doubles", rolls if rolls[1:] else rolls[0])
    return (*listed(others), "capture") if rolls else "capture"


def named_rolls(rolls: int | tuple[int | str, ...] | str | None) -> tuple[int, ...]:
    """The rolls that a rule names by number."""
    return tuple(roll for roll in listed(rolls) if isinstance(roll, int))


def either(items: int | tuple[int | str, ...] | str) -> str:
    """`6`, `1 or 6`, or `1, 2 or 6`."""
    if not isinstance(items, tuple):
        return str(items)
    *others, last = map(str, items)
    return f"{', '.join(others)} or {last}" if others else last


def throw_as_written(dice: tuple[int, ...]) -> str:
    return ",".join(map(str, dice))


def _parse_throws(value: Any) -> tuple[Throw, ...]:
    if isinstance(value, tuple) and all(isinstance(throw, Throw) for throw in value):
        return value
    if not isinstance(value, Mapping | None):
        raise InputError(f"{shown(value)} is not a table of throws; {_THROWS_FORM}")
    ends: dict[tuple[int, tuple[int, ...]], int] = {}
    for square, throws in (value or {}).items():
        if not isinstance(throws, Mapping):
            raise InputError(f"{shown(throws)} names no throw; {_THROWS_FORM}", (square,))
        for dice, end in throws.items():
            key = (square, dice)
            throw = _square(square, key), _dice(dice, key)
            if throw in ends:
                raise InputError(f"the throw {shown(dice)} is given twice; keep one", key)
            ends[throw] = _square(end, key)
    return tuple(Throw(*throw, end) for throw, end in sorted(ends.items()))


def _square(value: Any, key: Key) -> int:
    if (square := whole(value, key)) < 0:
        raise InputError(f"square {square} is off the board; use 0 or more", key)
    return square


def _dice(value: Any, key: Key) -> tuple[int, ...]:
    parts = value if isinstance(value, tuple) else re.split(r"\s*[,+]\s*|\s+", str(value).strip())
    if any(as_whole(part) is None for part in parts):
        raise InputError(f'{shown(value)} is not a throw; write it in quotes, such as "4,5"', key)
    return tuple(sorted(map(whole, parts)))


def _throws_as_written(throws: tuple[Throw, ...]) -> dict[int, dict[str, int]]:
    written: dict[int, dict[str, int]] = {}
    for start, dice, end in throws:
        written.setdefault(start, {})[throw_as_written(dice)] = end
    return written


def _parse_chance(value: Any) -> Fraction:
    chance = as_fraction(value)
    if chance is None or not 0 <= chance <= 1:
        raise InputError(f"{shown(value)} is not a chance; write 0 to 1, such as 0.5 or 1/3")
    return chance


def _chance_as_written(chance: Fraction) -> float | str:
    return float(chance) if as_fraction(float(chance)) == chance else str(chance)


ROLLS_AS_WRITTEN = PlainSerializer(lambda rolls: list(rolls) if isinstance(rolls, tuple) else rolls)
Rolls = Annotated[int | tuple[int, ...] | None, PlainValidator(parse_rolls), ROLLS_AS_WRITTEN]
ExtraRolls = Annotated[
    int | tuple[int | str, ...] | Literal["doubles", "capture"] | None,
    PlainValidator(_parse_extra_rolls),
    ROLLS_AS_WRITTEN,
]
Throws = Annotated[
    tuple[Throw, ...], PlainValidator(_parse_throws), PlainSerializer(_throws_as_written)
]
Chance = Annotated[Fraction, PlainValidator(_parse_chance), PlainSerializer(_chance_as_written)]


def in_minutes(rolls: float, seconds_per_turn: float) -> float:
    """The time that play takes. Each roll is charged, so a missed turn takes none."""
    return rolls * seconds_per_turn / 60


def checked_seconds(seconds: float, name: str = "seconds_per_turn") -> float:
    if not (isinstance(seconds, Real) and 0 < seconds < math.inf):
        raise InputError(f"{name}: {seconds} is not a time; give more than 0")
    return seconds
