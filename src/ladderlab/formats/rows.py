"""Spreadsheets and delimited text, as rows of trimmed cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown
from ladderlab.formats.text import read_bytes

MAX_UNPACKED_BYTES = 64 * 2**20
MAX_CELLS = 20_000_000  # empty ones too: one stray value far to the right makes a row 16,384 wide
ERROR_VALUE = re.compile(r"#(N/A|[A-Z/0]{3,6}[!?])")
_DELIMITERS = ",;\t| "


class Row(NamedTuple):
    """A row that is neither empty nor a `#` comment. `place` names its file and line.

    Its last cell is not empty.
    """

    cells: list[str]
    place: str

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return " ".join(self.filled)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    rows: list[Row]
    is_hidden: bool = False


def rows_from_text(text: str, source: str) -> list[Row]:
    """Split on whichever delimiter leaves the most rows with two numbers, and cuts the fewest.

    A comma cuts `5,0;18,0` into two numbers and `0;18`.
    """

    def likelihood(delimiter: str) -> tuple[int, bool]:
        rows = [row.filled for row in islice(_split(text, delimiter, source), 200)]
        numbers = [sum(as_whole(cell) is not None for cell in row) for row in rows]
        halves = sum(bool(re.search(r"\d[;\t|]\s*[+-]?\d", cell)) for row in rows for cell in row)
        return 2 * sum(count >= 2 for count in numbers) - halves, delimiter in text

    return list(_split(text, max(_DELIMITERS, key=likelihood), source))


def _split(text: str, delimiter: str, source: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield from _row(cells, f"{source}, line {reader.line_num}")
    except csv.Error as error:
        raise InputError(f"{source}, line {reader.line_num}: {error}; check its quotes") from None


def _row(values: Any, place: str) -> Iterator[Row]:
    cells = [
        "" if value is None else str(value).strip(" \t\n\xa0\ufeff\u200b'") for value in values
    ]
    while cells and not cells[-1]:
        cells.pop()
    if cells and not _is_comment(cells) and not _is_ruling(cells):
        yield Row(cells, place)


def _is_ruling(cells: list[str]) -> bool:
    """As under the header of a Markdown table."""
    return all(len(cell) > 2 and not cell.strip(":-") for cell in cells if cell)


def _is_comment(cells: list[str]) -> bool:
    """`#REF!` is never a comment, and `#1` or `# of squares` only when it stands alone."""
    mark = "# (?!of )" if cells[1:] else "#"
    return bool(re.match(mark, cells[0])) and not ERROR_VALUE.match(cells[0])


def rows_from_workbook(path: Path) -> dict[str, Sheet]:
    """Each sheet, by its name. A formula gives its saved value, and is never evaluated."""
    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = f"over the limit of {MAX_UNPACKED_BYTES >> 20} MB"
                raise InputError(f"{path}: unpacks to {limit}; save the jumps as CSV")
            settings = b"".join(archive.read(n) for n in archive.namelist() if "workbook.xml" in n)
        # A program that cannot compute formulas saves 0 for each, and asks for this.
        is_uncomputed = bool(re.search(rb"""fullCalcOnLoad=["'](1|true)""", settings))
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles it skips
            return _sheets(data, path, is_uncomputed)
    except InputError:
        raise
    except Exception:  # openpyxl has no one error for a damaged file
        raise InputError(f"{path}: not a readable workbook; save it as .xlsx or CSV") from None


def _sheets(data: io.BytesIO, path: Path, is_uncomputed: bool) -> dict[str, Sheet]:
    import openpyxl  # slow to import, and few boards need it

    saved, typed = (openpyxl.load_workbook(data, True, data_only=only) for only in (True, False))
    sheets, size = {}, 0
    for values, formulas in zip(saved.worksheets, typed.worksheets, strict=True):
        sheet = sheets[values.title] = Sheet([], values.sheet_state != "visible")
        values.reset_dimensions()
        formulas.reset_dimensions()
        for number, (cells, as_typed) in enumerate(zip(values, formulas, strict=True), 1):
            place = f"{path}, {values.title} row {number}"
            if (size := size + len(cells)) > MAX_CELLS:
                raise InputError(f"{place}: over the limit of {MAX_CELLS:,} cells; save it as CSV")
            for cell, formula in zip(cells, as_typed, strict=True):
                if formula.data_type == "f" and _lacks_value(cell, is_uncomputed):
                    written = shown(getattr(formula.value, "text", formula.value))
                    cause = (
                        f"{written} is not a whole number, but a formula that was never computed"
                    )
                    raise InputError(
                        f"{place}: {cause}; open the file in a spreadsheet and save it"
                    )
            sheet.rows.extend(_row([cell.value for cell in cells], place))
    return sheets


def _lacks_value(cell: Any, is_uncomputed: bool) -> bool:
    """A formula that gives empty text has a value."""
    return cell.data_type == "n" and (cell.value is None or (is_uncomputed and cell.value == 0))
