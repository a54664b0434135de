"""The report: one page that needs nothing else. `docs/report.md` describes it."""

import math
import numbers
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import yaml
from PIL import Image

from ladderlab import __version__
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.special_squares import explained
from ladderlab.plot.printing.instructions import instructions
from ladderlab.plot.styling import wording
from ladderlab.plot.styling.saving import words_in_preview
from ladderlab.plot.styling.wording import spelt_out
from ladderlab.report import widgets
from ladderlab.report.findings import findings, in_a_sentence
from ladderlab.report.listing import Column, Listing, text
from ladderlab.report.results import Results

_TEMPLATES = Path(__file__).with_name("report_templates")
_LONG = 24  # letters, past which a cell may wrap
_ON_A_PHONE = 3


def report_page(results: Results, listings: dict[str, Listing]) -> str:
    words = yaml.safe_load((_TEMPLATES / "words.yaml").read_text("utf-8"))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    environment.filters |= {
        "embedded": _embedded,
        "for_the_page": partial(page_table, meanings=words["headings"]),
        "number": wording.number,
        "plain_rules": plain_rules,
        "play_in_words": wording.play_in_words,
        "text": text,
        "whole": wording.whole,
    }
    environment.tests["web_address"] = lambda value: text(value).startswith(("http://", "https://"))
    boards = listings["boards"].rows if "boards" in listings else []
    added = defaultdict(list)
    for place, path in (part for chapter in results.chapters for part in chapter.parts.items()):
        added[place].append(environment.from_string(path.read_text("utf-8")))
    environment.globals |= {
        "added": added,
        "results": results,
        "listings": listings,
        "boards": [_board(results, row) for row in boards],
        "token_boards": [_described(results, results.summary(n)) for n in results.token_boards],
        "words": words,
        "contents": [],  # each section and fold enters itself here
    }
    page = environment.get_template("report.html")
    return wording.writable(
        page.render(version=__version__, findings=findings(listings, results.findings))
    )


def _board(results: Results, row: Mapping[str, Any]) -> dict[str, Any]:
    name, board = row["board"], results.board(row["board"])
    tables = {t: results.table(f"boards/{name}/{t}") for t in ("exact", "sweep", "occupancy")}
    return _described(results, row) | {
        "sentence": in_a_sentence(row),
        "drawing": widgets.drawing(board),
        "cloud": widgets.cloud(board, tables["occupancy"]),
        "replay": widgets.replay(board, results.table(f"boards/{name}/kept_race")),
        "sweep_map": widgets.sweep_map(board, tables),
    }


def _described(results: Results, row: Mapping[str, Any]) -> dict[str, Any]:
    board, sheet = results.board(row["board"]), Path("print", row["board"], "a4.pdf")
    return {
        **row,
        "source": board.source,
        "instructions": instructions(board),
        "signs": " ".join(explained(board)),
        "marked": _marked_squares(board),
        "printable": sheet in results.files
        and widgets.data_address((results.root / sheet).read_bytes(), "application/pdf"),
    }


def _marked_squares(board: Board) -> list[tuple[int, str]]:
    """Each square that has a label or effects, with both in words."""
    effects = {square: special.describe() for square, special in board.special.items()}
    return [
        (square, "; ".join(filter(None, [board.labels.get(square), effects.get(square)])))
        for square in sorted({*board.labels, *effects})
    ]


def _embedded(path: Path, subject: str = "", alt: str = "") -> dict[str, Any]:
    """The attributes of an `img` that holds this picture."""
    with Image.open(path) as picture:
        width, height = picture.size
        alt = alt or words_in_preview(picture) or f"{subject}: {path.stem.replace('_', ' ')}"
    address = widgets.data_address(path.read_bytes(), str(picture.get_format_mimetype()))
    return {"alt": alt, "width": width, "height": height, "src": address}


# A listing as the page shows it: a name for each row, values to sort by, and a key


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
