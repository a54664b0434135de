"""A file, in each of the forms that a reader may want. Each is worked out at most once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole
from ladderlab.formats.documents import Document
from ladderlab.formats.draft import Draft
from ladderlab.formats.readers.keys import Outline, draft_of, outlines
from ladderlab.formats.readers.lines import Line, is_typed_square, split_titles
from ladderlab.formats.readers.sheets import Sheets, sorted_sheets
from ladderlab.formats.rows import Row, Sheet, rows_from_text, rows_from_workbook
from ladderlab.formats.syntax import document_in
from ladderlab.formats.text import read_text

PLAIN = -1
"""The usual mark of a square with no jump. A document's null counts as this."""
_WORKBOOKS = (".xlsx", ".xlsm")
_NOT_BOARDS = (".pdf", ".doc", ".docx", ".rtf", ".xls", ".ods", ".numbers", ".png", ".jpg", ".zip")
_DOCUMENTS = (".yaml", ".yml", ".json")


class Cell(NamedTuple):
    """`word` is the type that its row gives, such as `Ladder` or `Normal`."""

    typed: Any
    number: int
    place: str
    word: str = ""


Grid = list[list[Cell]]


def _grid_of_lines(lines: list[Line]) -> Grid:
    below_header = (
        lines[1:] if lines and not lines[0].numbers and not is_typed_square(lines[0]) else lines
    )
    if all(map(is_typed_square, below_header)):
        return [[_typed_cell(line)] for line in below_header]
    if all(line.is_numbers for line in lines):
        return [
            [Cell(*cell, line.place) for cell in zip(line.tokens, line.numbers, strict=True)]
            for line in lines
        ]
    return []


def _typed_cell(line: Line) -> Cell:
    word, *typed = line.tokens
    return Cell(typed[0] if typed else 0, sum(line.numbers), line.place, word)


def _grid_of_document(outlines: list[Outline]) -> Grid:
    lists = [listing for outline in outlines for listing in outline.lists]
    if len(lists) != 1 or lists[0].kind or not isinstance(lists[0].stated.value, list):
        return []
    stated, grid = lists[0].stated, []
    for index, row in enumerate(stated.value):
        values, place = row if isinstance(row, list) else [row], stated.part(index).place
        numbers = [PLAIN if value is None else as_whole(value) for value in values]
        if None in numbers or not numbers:
            return []
        grid.append([Cell(v, n or 0, place) for v, n in zip(values, numbers, strict=True)])
    return grid


@dataclass
class BoardFile:
    """It is a document of keys and values, or else rows of cells; the other forms are empty."""

    path: Path

    def __post_init__(self) -> None:
        self.source, self.suffix = str(self.path), self.path.suffix.lower()
        if self.suffix in _NOT_BOARDS:
            fix = "save it as .yaml, .json, .csv, .txt or .xlsx"
            raise InputError(f"{self.source}: not a kind of file that holds a board; {fix}")

    @cached_property
    def text(self) -> str:
        return "" if self.suffix in _WORKBOOKS else read_text(self.path)

    @property
    def plain_text(self) -> str:
        """The text, unless the file's name says that it is a document."""
        return "" if self.suffix in _DOCUMENTS else self.text

    @cached_property
    def document(self) -> Document | None:
        return document_in(self.text, self.path)

    @cached_property
    def outlines(self) -> list[Outline]:
        """Each board of a document."""
        return outlines(self.document) if self.document else []

    @cached_property
    def _sorted(self) -> Sheets:
        if self.suffix in _WORKBOOKS:
            return sorted_sheets(rows_from_workbook(self.path), self.source)
        rows = [] if self.document else rows_from_text(self.text, self.source)
        return sorted_sheets({"": Sheet(rows)}, self.source)

    @property
    def sheets(self) -> dict[str, list[Row]]:
        """The sheets that hold the board, less any settings. A text file has one, with no name."""
        return self._sorted.board

    @property
    def rows(self) -> list[Row]:
        """The rows of the only sheet."""
        return next(iter(self.sheets.values())) if len(self.sheets) == 1 else []

    @cached_property
    def _titles_and_lines(self) -> tuple[list[Row], list[Line]]:
        return split_titles(self.rows)

    @property
    def lines(self) -> list[Line]:
        """The rows below any title, as words and numbers without punctuation."""
        return self._titles_and_lines[1]

    @cached_property
    def grid(self) -> Grid:
        return _grid_of_document(self.outlines) if self.document else _grid_of_lines(self.lines)

    def draft(self, *notes: str) -> Draft:
        """A draft with the file's settings, and no jumps yet."""
        draft = draft_of(self.outlines[0] if self.document else self._sorted.rest)
        draft.notes += notes
        return draft

    def draft_below_titles(self, *notes: str) -> Draft:
        """As `draft`, for a reader of `lines`."""
        draft = self.draft(*notes)
        for title in self._titles_and_lines[0]:
            draft.skip(title.text, title.place)
        return draft
