"""The tables and figures that a user's own rules make, as a chapter of the report and the paper."""

import csv
import io
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from PIL import Image

from ladderlab.base.errors import InputError
from ladderlab.formats.text import read_bytes, read_text
from ladderlab.report.listing import Column, Listing, text, titled
from ladderlab.report.results import Chapter, Exhibit

MAX_ROWS = 1000
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d\d?)?")  # 007 is a name

Table = tuple[list[str], list[Sequence[Any]]]
"""The headings, and the columns under them."""


def own_chapter(items: Iterable[Mapping[str, Any]]) -> Chapter:
    """From the items of the config's `publish`, as `OwnResult.as_setting` gives them."""
    exhibits, listings = [], []
    for item in items:
        name, title, caption = f"own-{item['name']}", text(item["title"]), text(item["caption"])
        if item["table"]:
            listings.append(_listing(name, titled(title, caption).strip(), Path(item["table"])))
            exhibits.append(Exhibit(name, title, caption))
        else:
            pdf = item["pdf"] and _checked_pdf(Path(item["pdf"]))
            exhibits.append(Exhibit(name, title, caption, _checked_image(Path(item["image"])), pdf))
    return Chapter(listings, exhibits)


def _checked_image(path: Path) -> Path:
    kind = "PNG" if path.suffix.lower() == ".png" else "JPEG"
    try:
        with Image.open(path, formats=[kind]) as picture:
            picture.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        problem = f"this is not a whole {kind} of a size to show"
        raise InputError(f"{path}: {problem}; have its rule save it as one") from None
    return path


def _checked_pdf(path: Path) -> Path:
    if not read_bytes(path).startswith(b"%PDF"):
        raise InputError(f"{path}: this is not a PDF; have its rule save it as one")
    return path


def _listing(name: str, caption: str, path: Path) -> Listing:
    headings, values = _parquet(path) if path.suffix.lower() == ".parquet" else _delimited(path)
    if values and len(values[0]) > MAX_ROWS:
        problem = f"{len(values[0]):,} rows are too many to publish"
        raise InputError(f"{path}: {problem}; have its rule keep at most {MAX_ROWS:,}")
    # Columns go by number, since a name such as `rules` or `mean_low` would be read as ours.
    columns = [
        Column(str(n), text(heading) or f"Column {n}", _figure if _are_numbers(cells) else text)
        for n, (heading, cells) in enumerate(zip(headings, values, strict=True), 1)
    ]
    names = [column.name for column in columns]
    rows = [dict(zip(names, row, strict=True)) for row in zip(*values, strict=True)]
    return Listing(name, caption, columns, rows, is_foreign=True)


def _parquet(path: Path) -> Table:
    try:
        frame = pd.read_parquet(path)
    except (pa.ArrowException, OSError):
        raise InputError(f"{path}: this is not Parquet; have its rule save it so") from None
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    return list(map(str, frame.columns)), [list(map(_plain, cells)) for _, cells in frame.items()]


def _plain(value: Any) -> Any:
    """A number, text, or None for a gap."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    return value if isinstance(value, numbers.Real) and not isinstance(value, bool) else str(value)


def _delimited(path: Path) -> Table:
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    reader = csv.reader(io.StringIO(read_text(path)), delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    try:
        for row in filter(None, reader):
            if rows and len(row) != len(rows[0]):
                raise csv.Error(f"{len(row)} cells under {len(rows[0])} headings")
            rows.append(row)
    except csv.Error as error:
        fix = "have its rule write one cell for each heading, in quotes if need be"
        raise InputError(f"{path}, line {reader.line_num}: {error}; {fix}") from None
    columns = list(zip(*rows, strict=True))
    return [column[0] for column in columns], [_typed(column[1:]) for column in columns]


def _typed(cells: Sequence[str]) -> Sequence[Any]:
    """A column's cells, as numbers if all that are filled are numbers."""
    if not all(_NUMBER.fullmatch(cell) for cell in cells if cell):
        return cells
    return [
        (int if cell.lstrip("-").isdigit() else float)(cell) if cell else None for cell in cells
    ]


def _are_numbers(cells: Sequence[Any]) -> bool:
    return not any(isinstance(cell, str) for cell in cells)


def _figure(value: float | None) -> str:
    """Whole numbers in full, and others to six significant digits."""
    if value is None:
        return ""
    return f"{int(value)}" if value % 1 == 0 and abs(value) < 10**18 else f"{value:.6g}"
