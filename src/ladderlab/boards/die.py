"""Dice: what a roll can show, and how often."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown, whole

MAX_FACES = 1000
MAX_FACE_VALUE = 1_000_000
MAX_DICE = 20
MAX_TOTAL_WEIGHT = 2**62  # so that one 64-bit random word can choose a face fairly
_FORMS = 'write 6, "2d6", a list of faces, or weights such as {1: 0.3, 2: 0.7}'


@dataclass(frozen=True)
class Die:
    """Distinct faces in rising order, each with a whole weight; the weights share no factor."""

    faces: tuple[int, ...]
    weights: tuple[int, ...]

    @property
    def chances(self) -> tuple[float, ...]:
        total = sum(self.weights)
        return tuple(weight / total for weight in self.weights)

    @property
    def plain_dice(self) -> tuple[int, int] | None:
        """The number of plain dice that are added up, and their sides; None for any other die."""
        count, top = self.faces[0], self.faces[-1]
        if (
            1 <= count <= MAX_DICE
            and (count == 1 or top > count)
            and len(self.faces) == top - count + 1
            and _weighted(_totals(count, top // count)) == self
        ):
            return count, top // count
        return None

    @property
    def doubles(self) -> list[tuple[int, ...]]:
        """The throws in which two or more dice all show the same."""
        count, sides = self.plain_dice or (1, 0)
        return [(pips,) * count for pips in range(1, sides + 1) if count > 1]

    def weight_of(self, throw: tuple[int, ...]) -> int:
        """The part of its total's weight that belongs to these dice, in any order."""
        count, sides = self.plain_dice or (1, 0)
        if len(throw) != count:
            return 0
        if count == 1:
            return dict(zip(self.faces, self.weights, strict=True)).get(throw[0], 0)
        if not all(1 <= pips <= sides for pips in throw):
            return 0
        return math.factorial(count) // math.prod(map(math.factorial, Counter(throw).values()))

    def as_written(self) -> int | str | list[int] | dict[int, int]:
        """The shortest form that `parse_die` reads back."""
        if plain := self.plain_dice:
            count, sides = plain
            return sides if count == 1 else f"{count}d{sides}"
        if sum(self.weights) <= 20:
            return list(Counter(dict(zip(self.faces, self.weights, strict=True))).elements())
        return dict(zip(self.faces, self.weights, strict=True))

    def __str__(self) -> str:
        written = self.as_written()
        if isinstance(written, dict):
            chances = zip(self.faces, self.chances, strict=True)
            listed = ", ".join(f"{face}: {chance:.3g}" for face, chance in chances)
            return f"weighted die ({listed if len(written) <= 8 else f'{len(written)} faces'})"
        if isinstance(written, list):
            return f"die with faces {' '.join(map(str, written))}"
        return f"die 1–{written}" if isinstance(written, int) else f"dice {written}"


def parse_die(value: Any) -> Die:
    """A die from a number of sides, `"2d6"`, a list of faces or a mapping of face to weight."""
    if isinstance(value, Die):
        return value
    if (sides := as_whole(value)) is not None:
        return _several(1, sides)
    if isinstance(value, str):
        if not (match := re.fullmatch(r"\s*(\d{0,9})\s*[dD]\s*(\d{1,9})\s*", value)):
            raise InputError(f"{shown(value)} is not a die; {_FORMS}")
        return _several(int(match[1] or 1), int(match[2]))
    if not isinstance(value, Mapping | Sequence) or not value:
        raise InputError(f"{shown(value)} is not a die; {_FORMS}")
    _check_face_count(len(value))
    if isinstance(value, Sequence):
        if any(as_whole(face) is None for face in value):
            raise InputError(f"the faces {shown(value)} are not all whole numbers; {_FORMS}")
        return _weighted(Counter(map(_face, value)))
    weights = {_face(face): _weight(face, weight) for face, weight in value.items()}
    if len(weights) < len(value):
        raise InputError("a face is given two weights; keep one")
    return _weighted(weights)


def _check_face_count(count: int) -> None:
    if count > MAX_FACES:
        raise InputError(
            f"a die with {count:,} faces is over the limit of {MAX_FACES:,}; use fewer"
        )


def _several(count: int, sides: int) -> Die:
    if sides < 1 or not 1 <= count <= MAX_DICE:
        raise InputError(f"cannot roll {count}d{sides}; use 1 to {MAX_DICE} dice of 1 side or more")
    _check_face_count(count * (sides - 1) + 1)
    if sides**count > MAX_TOTAL_WEIGHT:
        raise InputError(f"{count}d{sides} has over 2^62 outcomes; use fewer dice")
    return _weighted(_totals(count, sides))


def _totals(count: int, sides: int) -> Counter[int]:
    """The number of ways to throw each total."""
    ways = Counter({0: 1})
    for _ in range(count):
        before, ways = ways, Counter()
        for total, number in before.items():
            for face in range(1, sides + 1):
                ways[total + face] += number
    return ways


def _face(value: Any) -> int:
    face = whole(value)
    if not 0 <= face <= MAX_FACE_VALUE:
        raise InputError(f"the die has a face {face}; use faces from 0 to {MAX_FACE_VALUE:,}")
    return face


def as_fraction(value: Any) -> Fraction | None:
    """The number that `0.1`, `"1/10"` or `"10%"` stands for, exactly as written, if any."""
    text = str(value).strip()
    number = r"[+-]?(\d{1,30}/[1-9]\d{0,30}|(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][+-]?\d\d?)?)%?"
    if not re.fullmatch(number, text):
        return None
    return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _weight(face: Any, value: Any) -> Fraction:
    if (weight := as_fraction(value)) is None:
        raise InputError(f"face {face} has weight {shown(value)}; write a number", (face,))
    if weight < 0:
        raise InputError(f"face {face} has the negative weight {value}; use 0 or more", (face,))
    return weight


def _weighted(weights: Mapping[int, int | Fraction]) -> Die:
    faces = tuple(sorted(face for face, weight in weights.items() if weight))
    if not faces:
        raise InputError("every weight is zero; give at least one face a positive weight")
    total = sum(weights.values())
    chances = [Fraction(weights[face]) / total for face in faces]
    scale = min(math.lcm(*(chance.denominator for chance in chances)), MAX_TOTAL_WEIGHT)
    scaled = [int(chance * scale) for chance in chances]
    if not all(scaled):
        raise InputError("a face has a chance below 2^-62; raise its weight or remove it")
    shared = math.gcd(*scaled)
    return Die(faces, tuple(weight // shared for weight in scaled))
