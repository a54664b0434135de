"""A file, in each of the forms that a reader may want. Each is worked out at most once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ladderlab.board.draft import Draft
from ladderlab.board.readers.grid import Grid, grid_of_document, grid_of_lines
from ladderlab.board.readers.keys import Outline, outlines
from ladderlab.board.readers.lines import Line, split_titles
from ladderlab.board.readers.settings import draft_of
from ladderlab.board.readers.sheets import Sheets, sorted_sheets
from ladderlab.errors import InputError
from ladderlab.reading.documents import Document
from ladderlab.reading.rows import Row, Sheet, rows_from_text, rows_from_workbook
from ladderlab.reading.syntax import document_in
from ladderlab.reading.text import read_text

_WORKBOOKS = (".xlsx", ".xlsm")
_NOT_BOARDS = (".pdf", ".doc", ".docx", ".rtf", ".xls", ".ods", ".numbers", ".png", ".jpg", ".zip")
_DOCUMENTS = (".yaml", ".yml", ".json")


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
        return grid_of_document(self.outlines) if self.document else grid_of_lines(self.lines)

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
