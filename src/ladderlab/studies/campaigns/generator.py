"""Seeded random boards, and a full factorial over their settings.

Each board depends on its number and its cell alone, so a larger count keeps the old ones.
"""

import math
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Listed, Schema, Whole, shown
from ladderlab.boards.model import MAX_SQUARES, Board
from ladderlab.boards.rules import Natural, Rules

MAX_BOARDS = 2_000_000
_RULES = Rules()
_FRESH_STARTS = 200
_TRIES_A_JUMP = 200


def _two_ends(value: object) -> object:
    if isinstance(value, list | tuple) and len(value) != 2:
        raise InputError(f"{shown(value)} is not a range; write [fewest, most], or one number")
    return value if isinstance(value, list | tuple) else (value, value)


def _rising(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise InputError(f"{list(span)} runs backwards; write [fewest, most]")
    return span


Span = Annotated[tuple[Natural, Natural], BeforeValidator(_two_ends), AfterValidator(_rising)]
Positive = Annotated[Whole, Field(ge=1)]


class Generator(Schema):
    """Random boards. Each range is `[fewest, most]`, or one number."""

    count: Annotated[Positive, Field(le=MAX_BOARDS)]
    squares: Span = (100, 100)
    ladders: Span = (5, 10)
    snakes: Span = (5, 10)
    length: Span = (1, MAX_SQUARES)
    ladder_length: Span | None = None
    snake_length: Span | None = None

    @property
    def lengths(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """How long a ladder may be, and how long a snake."""
        return self.ladder_length or self.length, self.snake_length or self.length

    def check_room(self) -> None:
        """Refuse settings under which some board could not be laid out."""
        if not 2 <= self.squares[0] <= self.squares[1] <= MAX_SQUARES:
            raise InputError(f"a board needs 2 to {MAX_SQUARES:,} squares; change it", ("squares",))
        inner, counts = self.squares[0] - 2, (self.ladders[1], self.snakes[1])
        kinds = [
            (count, span[0]) for count, span in zip(counts, self.lengths, strict=True) if count
        ]
        for _, length in kinds:
            jumps = sum(count for count, shortest in kinds if shortest >= length)
            if 2 * sum(counts) > inner or jumps > inner - length:
                problem = f"{sum(counts)} such jumps do not fit on {self.squares[0]} squares"
                raise InputError(f"{problem}; use fewer or shorter jumps, or more squares")
        for key in ("length", "ladder_length", "snake_length"):
            if (span := getattr(self, key)) and span[0] < 1:
                raise InputError("a jump is at least 1 long; raise the length", (key,))


def random_board(generator: Generator, seed: int, place: int | str) -> Board:
    """A board on which no two jumps share a square, and none touches the first or the last.

    Boards with another `seed` or `place` are independent of it.
    """
    random = Random(f"{seed}/{place}")
    squares, ladders, snakes = (
        _between(random, *span) for span in (generator.squares, generator.ladders, generator.snakes)
    )
    of_ladders, of_snakes = generator.lengths
    for _ in range(_FRESH_STARTS):
        spans = _free_spans(random, squares, [of_ladders] * ladders + [of_snakes] * snakes)
        if spans is not None:
            jumps = dict(spans[:ladders]) | {high: low for low, high in spans[ladders:]}
            return Board(squares, jumps, _RULES)
    fix = "use fewer jumps, or a wider range of lengths"
    raise InputError(f"found no room for {ladders + snakes} jumps on {squares} squares; {fix}")


def _between(random: Random, low: int, high: int) -> int:
    # Python promises the same sequence in every version for `random()` alone.
    return low + int(random.random() * (high - low + 1))


def _free_spans(
    random: Random, squares: int, lengths: list[tuple[int, int]]
) -> list[tuple[int, int]] | None:
    """A pair of unused squares for each range of lengths, or None if they were not found."""
    spans: list[tuple[int, int]] = []
    used: set[int] = set()
    for _ in range(_TRIES_A_JUMP * len(lengths)):
        shortest, longest = lengths[len(spans)]
        length = _between(random, shortest, min(longest, squares - 3))
        low = _between(random, 2, squares - 1 - length)
        if used.isdisjoint(span := (low, low + length)):
            used.update(span)
            spans.append(span)
            if len(spans) == len(lengths):
                break
    return spans if len(spans) == len(lengths) else None


# Factors, their levels, and their cells

EachOnce = AfterValidator(lambda levels: tuple(dict.fromkeys(levels)))
"""A level that was listed twice would have twice the weight in every mean."""
Levels = Annotated[tuple[Span, ...], Listed, Field(min_length=1), EachOnce]
_COUNTED = ("squares", "ladders", "snakes")
"""The factors that are columns of every dataset, where they hold each board's own number."""


def level_name(level: tuple[int, int]) -> str:
    """`4`, or `5 to 15`, which no spreadsheet takes for a date."""
    return " to ".join(map(str, dict.fromkeys(level)))


class Cell(NamedTuple):
    """One combination of levels, and the generator of its boards."""

    levels: dict[str, str]
    generator: Generator

    def __str__(self) -> str:
        return ", ".join(f"{factor} {level}" for factor, level in self.levels.items())

    def place(self, number: int) -> str:
        """What seeds one of its boards. No other cell's levels or order can change it."""
        settings = self.generator
        spans = (settings.squares, settings.ladders, settings.snakes, *settings.lengths)
        return "/".join([*map(level_name, spans), str(number)])


class Factors(Schema):
    """The levels of each setting that is varied. They take the place of the generator's own."""

    squares: Levels = ()
    ladders: Levels = ()
    snakes: Levels = ()
    length: Levels = ()
    ladder_length: Levels = ()
    snake_length: Levels = ()

    @property
    def levels(self) -> dict[str, tuple[tuple[int, int], ...]]:
        return {factor: levels for factor, levels in self if levels}

    @property
    def size(self) -> int:
        return math.prod(map(len, self.levels.values()))

    @property
    def columns(self) -> dict[str, str]:
        """The dataset's added column for each factor that its usual ones do not give."""
        return {
            factor: f"{factor}_level" if factor in _COUNTED else factor
            for factor, levels in self.levels.items()
            if factor not in _COUNTED or any(low < high for low, high in levels)
        }

    def cells(self, base: Generator) -> Iterator[Cell]:
        for combination in product(*self.levels.values()):
            settings = dict(zip(self.levels, combination, strict=True))
            names = {factor: level_name(level) for factor, level in settings.items()}
            yield Cell(names, base.model_copy(update=settings))
