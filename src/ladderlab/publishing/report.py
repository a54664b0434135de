"""The report: one page that needs nothing else."""

from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from ladderlab import __version__
from ladderlab.figures import wording
from ladderlab.publishing import widgets
from ladderlab.publishing.findings import findings, in_a_sentence
from ladderlab.publishing.listing import Listing
from ladderlab.publishing.results import Results

_TEMPLATES = Path(__file__).with_name("report_templates")


def report_page(results: Results, listings: dict[str, Listing]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {"embedded": _embedded, "number": wording.number, "whole": wording.whole}
    boards = listings["boards"].rows if "boards" in listings else []
    return environment.get_template("report.html").render(
        version=__version__,
        results=results,
        listings=listings,
        findings=findings(listings),
        boards=[_board(results, dict(row)) for row in boards],
    )


def _board(results: Results, row: dict[str, Any]) -> dict[str, Any]:
    name, board = row["board"], results.board(row["board"])
    tables = {t: results.table(f"boards/{name}/{t}") for t in ("exact", "sweep", "occupancy")}
    return row | {
        "sentence": in_a_sentence(row),
        "source": board.source,
        "pictures": results.pictures("webp", name) | results.pictures("gif", name),
        "cloud": widgets.cloud(board, tables["occupancy"]),
        "sweep_map": widgets.sweep_map(board, tables),
    }


def _embedded(path: Path) -> dict[str, Any]:
    """The attributes of an `img` that holds this picture."""
    with Image.open(path) as picture:
        width, height = picture.size
    address = widgets.data_address(path.read_bytes(), path.suffix[1:])
    return {"width": width, "height": height, "src": address}
