"""The board that a command line names, and `ladderlab convert`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board, checked_squares
from ladderlab.boards.rules import Rules
from ladderlab.formats.documents import Document, parse_document
from ladderlab.formats.files import BOARD_SUFFIXES, read_board
from ladderlab.formats.locations import find_file
from ladderlab.formats.writing import as_yaml, write_board


def named_board(
    files: Sequence[str], shape: str | None, squares: str | None, rules: Sequence[str]
) -> Board:
    with Document("--squares", None).blamed():
        size = None if squares is None else checked_squares(squares)
    paths = [find_file(name, "boards", BOARD_SUFFIXES) for name in files]
    return read_board(paths, squares=size, rules=rules_from(rules), shape=shape)


def values_from(settings: Sequence[str], flag: str) -> dict[str, Any]:
    values = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            example = "goal=20" if flag == "--set" else "finish=bounce"
            raise InputError(f"{flag} {setting}: no value; write KEY=VALUE, as in {example}")
        values[key] = parse_document(value, f"{flag} {key}").data
    return values


def rules_from(settings: Sequence[str], flag: str = "--rule") -> dict[str, Any]:
    changes = values_from(settings, flag)
    with Document(flag, changes).blamed():
        Rules.parse(changes)
    return changes


def convert_board(board: Board, output: Path | None, force: bool) -> str:
    """Write the board, and give the text to print: what was done, or else the board itself."""
    if output is None:
        return as_yaml(board)
    if output.exists() and not force:
        fix = "name another file, or add --force"
        raise InputError(f"{output}: already exists, and was left as it is; {fix}")
    write_board(board, output)
    assumed = "".join(f"Assumed: {note}\n" for note in board.assumed)
    return f"Wrote {output}: {repr(board).strip('<>')}\n{assumed}"
