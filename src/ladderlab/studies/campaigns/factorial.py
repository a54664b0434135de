"""A full factorial over the generator's settings: its factors, their levels, and its cells."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from ladderlab.base.fields import Listed, Schema
from ladderlab.studies.campaigns.generator import Generator, Span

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
