"""A table for people, described once for the page, for LaTeX and for a spreadsheet."""

import csv
import io
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ladderlab.base.estimate import MARK, Estimate
from ladderlab.plot.styling.wording import (
    MISSING,
    NO_DRAWS,
    form_of,
    marked,
    number,
    share,
    whole,
    writable,
)

_BESIDE = ("low", "high", "games")
_FORMULA_STARTS = ("=", "+", "-", "@")


def text(value: Any) -> str:
    """A value on one line, with no control characters."""
    words = "" if pd.isna(value) else " ".join(str(value).split())
    return writable(words, "")


def titled(title: str, caption: str) -> str:
    """A title as a sentence, and then a caption."""
    return f"{title}{'' if title.endswith(('.', '?', '!')) else '.'} {caption}"


@dataclass(frozen=True)
class Column:
    """With no heading, a column is only in the spreadsheet and among the macros.

    Where a row has `<name>_low` and `<name>_high`, its number is simulated, and is shown so.
    """

    name: str
    heading: str = ""
    show: Callable[[Any], str] = text

    @property
    def is_text(self) -> bool:
        return self.show is text


def draws_column(
    rows: Sequence[Mapping[str, Any]], name: str = "nobody_wins", heading: str = "Nobody wins"
) -> Column:
    """It belongs beside any chance of winning, and is shown if some race may be drawn."""
    drawn = any((row.get(name) or 0) > NO_DRAWS for row in rows)
    return Column(name, heading * drawn, share)


def about_endless(boards: Sequence[Mapping[str, Any]]) -> str:
    """Why a finite simulated mean stands beside an infinite exact one, if any does."""
    rows = [row for row in boards if row["exact_mean"] == math.inf > row["simulated_mean"]]
    means = "".join(
        f" On {text(row['title'])}, their exact mean is {number(row['mean_if_finished'], 4)}."
        for row in rows
        if pd.notna(row.get("mean_if_finished"))
    )
    why = " An exact mean is infinite if a player alone may never finish."
    return f"{why} The simulated one is then of the games that end.{means}" * bool(rows)


@dataclass(frozen=True)
class Listing:
    """`key` is the column that names each row, if the row's values are headline numbers.

    `group` is a column whose values serve as subheadings. On the page, `row_name` joins the first
    few shown columns, one for each `{}`, into the name that stays in sight as the rest scroll.
    """

    name: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    key: str = ""
    group: str = ""
    row_name: str = "{}"
    is_foreign: bool = False
    """It is a user's, so its headings are its columns' names, and mean nothing to ladderlab."""

    @property
    def full_caption(self) -> str:
        """With what the mark means, if any number in sight has it."""
        if not self._notes:
            return self.caption
        of_several = f"{MARK} marks a figure from a random sample, with its 95% interval."
        return f"{self.caption} {min(self._notes) if len(self._notes) == 1 else of_several}"

    @cached_property
    def _notes(self) -> set[str]:
        found = (Estimate.from_row(row, c.name) for row in self.rows for c in self.shown_columns)
        return {estimate.note for estimate in found if estimate}

    @cached_property
    def _may_be_simulated(self) -> list[Column]:
        return [c for c in self.columns if any(f"{c.name}_low" in row for row in self.rows)]

    @property
    def shown_columns(self) -> list[Column]:
        return [column for column in self.columns if column.heading]

    def cells(self) -> list[list[str]]:
        """The shown columns of each row, as they are to be read."""
        return [[self.cell(row, column) for column in self.shown_columns] for row in self.rows]

    def cell(self, row: Mapping[str, Any], column: Column) -> str:
        """A simulated number gives its count here, unless the caption or its row does."""
        words, estimate = marked(row, column.name, column.show), Estimate.from_row(row, column.name)
        if not estimate or len(self._notes) == 1:
            return words
        counted = any(c.name == estimate.of for c in self.shown_columns)
        return words if counted else f"{words} in {estimate.games:,} {estimate.of}"

    def macros(self, row: Mapping[str, Any]) -> dict[str, str]:
        """Each value as a plain number; beside one that may be simulated, four more.

        They are there even when it is exact, so that a manuscript compiles either way.
        """
        values = {c.name: c.show(row.get(c.name)) for c in self.columns if c.name != self.key}
        for column in self._may_be_simulated:
            name, show, ends, games = column.name, column.show, [MISSING] * 2, MISSING
            if estimate := Estimate.from_row(row, name):
                values[name], *ends, _ = estimate.digits(*form_of(show))
                games = whole(estimate.games)
            values |= {f"{name}_low": ends[0], f"{name}_high": ends[1], f"{name}_games": games}
            values[f"{name}_marked"] = marked(row, name, show)
        return values

    def as_csv(self) -> str:
        """Every column at full precision. The mark at the start tells Excel that it is UTF-8."""
        file = io.StringIO()
        writer = csv.writer(file, lineterminator="\n")
        beside = [f"{c.name}_{part}" for c in self._may_be_simulated for part in _BESIDE]
        names = (_inert(c.heading) if self.is_foreign else c.name for c in self.columns)
        writer.writerow([*names, *beside])
        for row in self.rows:
            estimates = (Estimate.from_row(row, c.name) for c in self._may_be_simulated)
            parts = [getattr(estimate, part, None) for estimate in estimates for part in _BESIDE]
            writer.writerow(map(_inert, [*(row.get(c.name) for c in self.columns), *parts]))
        return "\ufeff" + file.getvalue()


def _inert(value: Any) -> Any:
    """A value that no spreadsheet will run as a formula."""
    if isinstance(value, numbers.Real) and not pd.isna(value):
        return int(value) if abs(value) < 2**53 and value == int(value) else value  # type: ignore[call-overload,operator]
    words = text(value)
    return f"'{words}" if words.startswith(_FORMULA_STARTS) else words
