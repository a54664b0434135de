"""Reading and writing board files."""

import os
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import yaml

from ladderlab.atomic import write_text
from ladderlab.board.draft import Draft
from ladderlab.board.from_documents import draft_from_document
from ladderlab.board.from_listing import drafts_from_listing, is_listing
from ladderlab.board.from_rows import draft_from_sheets
from ladderlab.board.model import Board
from ladderlab.errors import InputError
from ladderlab.reading.documents import read_document
from ladderlab.reading.fields import text
from ladderlab.reading.rows import rows_from_text, rows_from_workbook
from ladderlab.reading.text import read_text

BOARD_SUFFIXES = (".yaml", ".yml", ".json", ".csv", ".tsv", ".txt", ".xlsx")


def read_board(
    path: str | os.PathLike[str],
    *,
    squares: int | None = None,
    rules: Mapping[str, Any] | None = None,
) -> Board:
    """Read a board from a YAML, JSON, CSV, TSV, xlsx or text file.

    `squares` and `rules` supply what a file of bare jumps leaves out, and win over the file.
    """
    first, *others = islice(read_boards(path, squares=squares, rules=rules), 2)
    if others:
        fix = "put one in a file of its own, or run them all as a campaign"
        raise InputError(f"{path}: holds several boards; {fix}")
    return first


def read_boards(
    path: str | os.PathLike[str],
    *,
    squares: int | None = None,
    rules: Mapping[str, Any] | None = None,
    repair: bool = False,
) -> Iterator[Board]:
    """Each board in a file that may hold many; otherwise as `read_board`.

    `repair` drops jumps that leave the board or that a later one from the same square replaces,
    and lists them in each board's `assumed`.
    """
    drafts, title = _drafts(Path(path)), text(Path(path).stem)
    leading = list(islice(drafts, 2))
    for number, draft in enumerate(chain(leading, drafts), 1):
        if repair:
            draft.repair(squares)
        yield draft.finish(squares, rules or {}, f"{title} {number}" if leading[1:] else title)


def _drafts(path: Path) -> Iterator[Draft]:
    suffix = path.suffix.lower()
    if suffix in (".yaml", ".yml", ".json"):
        yield draft_from_document(read_document(path))
    elif suffix == ".xlsx":
        yield draft_from_sheets(rows_from_workbook(path), str(path))
    elif suffix not in BOARD_SUFFIXES and path.is_file():
        endings = ", ".join(BOARD_SUFFIXES)
        raise InputError(f"{path}: not a kind of file that holds a board; save it as {endings}")
    elif is_listing(content := read_text(path)) and suffix == ".txt":
        yield from drafts_from_listing(content, str(path))
    else:
        yield draft_from_sheets({"": rows_from_text(content, str(path))}, str(path))


def write_board(board: Board, path: Path) -> None:
    """Write a board as YAML that `read_board` reads back."""
    labels = {"title": board.title, "source": board.source}
    values = {key: label for key, label in labels.items() if label} | {
        "squares": board.squares,
        "columns": board.columns,
        "ladders": board.ladders,
        "snakes": board.snakes,
        "rules": {"finish": board.rules.finish}
        | board.rules.model_dump(exclude_defaults=True, mode="json"),
    }
    dumped = yaml.safe_dump(values, allow_unicode=True, sort_keys=False, default_flow_style=None)
    write_text(path, dumped)
