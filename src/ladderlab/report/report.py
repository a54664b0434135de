"""The report: one page that needs nothing else. `docs/report.md` describes it."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import yaml
from PIL import Image

from ladderlab import __version__
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.special_squares import explained
from ladderlab.plot.printing.rules_card import instructions
from ladderlab.plot.styling import wording
from ladderlab.plot.styling.previews import words_in_preview
from ladderlab.report import widgets
from ladderlab.report.findings import findings, in_a_sentence
from ladderlab.report.listing import Listing, text
from ladderlab.report.page_tables import page_table, plain_rules
from ladderlab.report.results import Results

_TEMPLATES = Path(__file__).with_name("report_templates")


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
