"""The board that a command line names, and `ladderlab convert`."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board, checked_squares
from ladderlab.boards.rules import Rules
from ladderlab.formats.documents import Document, parse_document
from ladderlab.formats.files import BOARD_SUFFIXES, read_board
from ladderlab.formats.locations import find_file
from ladderlab.formats.writing import as_yaml, write_board


def named_board(asked: Namespace, *files: str, changes: Sequence[str] = ()) -> Board:
    """The board in these files, read as the flags say, and with any further changes of rule."""
    with Document("--squares", None).blamed():
        size = None if asked.squares is None else checked_squares(asked.squares)
    paths = [find_file(name, "boards", BOARD_SUFFIXES) for name in files]
    rules = rules_from([*asked.rules, *changes])
    return read_board(paths, squares=size, rules=rules, shape=asked.shape)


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


def convert(asked: Namespace) -> None:
    board, output = named_board(asked, *asked.files), asked.output
    if output is None:
        print(as_yaml(board), end="")
        return
    if output.exists() and not asked.force:
        fix = "name another file, or add --force"
        raise InputError(f"{output}: already exists, and was left as it is; {fix}")
    write_board(board, output)
    assumed = (f"Assumed: {note}" for note in board.assumed)
    print(f"Wrote {output}: {repr(board).strip('<>')}", *assumed, sep="\n")
