"""A listing as the page shows it: a name for each row, values to sort by, and a key."""

import math
import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

from ladderlab.plot.styling.wording import spelt_out
from ladderlab.report.listing import Column, Listing, text

_LONG = 24  # letters, past which a cell may wrap
_ON_A_PHONE = 3


class Cell(NamedTuple):
    """`kind` is its class in the style sheet. A number has its full `value`, to be sorted by."""

    words: str
    kind: str
    value: str | None = None


class PageTable(NamedTuple):
    headings: list[Cell]
    rows: list[list[Cell]]
    key: dict[str, str]
    on_a_phone: int
    """The columns after the name that a narrow screen shows at first."""


def page_table(listing: Listing, meanings: Mapping[str, str]) -> PageTable:
    """`meanings` explains headings; those that this table uses make its key."""
    count = listing.row_name.count("{}")
    naming, others = listing.shown_columns[:count], listing.shown_columns[count:]
    rows = []
    for row in listing.rows:
        parts = [_cell(listing, column, row) for column in naming]
        name = listing.row_name.format(*(part.words for part in parts))
        first = Cell(name, "name", parts[0].value if count == 1 else None)
        rows.append([first, *(_cell(listing, column, row) for column in others)])
    headings = [
        Cell(naming[0].heading, "name"),
        *(Cell(column.heading, "" if column.is_text else "number") for column in others),
    ]
    used = (heading.words.partition(" (")[0] for heading in headings)
    key = {word: meanings[word] for word in used if word in meanings and not listing.is_foreign}
    # If the draws would not fit, the chance of winning that comes before them must go too.
    last, *hidden = [column.name for column in others[_ON_A_PHONE - 1 :]] or [""]
    hides_draws = "first_seat" in last and "nobody_wins" in hidden
    return PageTable(headings, rows, key, _ON_A_PHONE - hides_draws)


def plain_rules(rules: Any) -> str:
    return spelt_out(text(rules))


def _cell(listing: Listing, column: Column, row: Mapping[str, Any]) -> Cell:
    value = row.get(column.name)
    words = plain_rules(value) if column.name == "rules" else listing.cell(row, column)
    if column.is_text:
        return Cell(words, "long" if len(words) > _LONG else "")
    words = words.replace("± ", "±\N{NO-BREAK SPACE}")  # a margin wraps with its sign
    known = isinstance(value, numbers.Real) and not math.isnan(value)
    return Cell(words, "number", repr(float(value)).replace("inf", "Infinity") if known else None)  # type: ignore[arg-type]
