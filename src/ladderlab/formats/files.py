"""Reading board files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, text
from ladderlab.boards.model import Board
from ladderlab.boards.rules import Rules
from ladderlab.formats.draft import Draft, joined
from ladderlab.formats.locations import find_file
from ladderlab.formats.readers.choice import drafts_in

BOARD_SUFFIXES = (".yaml", ".yml", ".json", ".csv", ".tsv", ".txt", ".xlsx")
"""The files that a bare name or a campaign's folder finds. Others are read by their full names."""
FileName = str | os.PathLike[str]


def read_board(
    path: FileName | Sequence[FileName],
    *,
    squares: int | None = None,
    rules: Rules | Mapping[str, Any] | None = None,
    shape: str | None = None,
) -> Board:
    """Read a board from a file, from a list of files to join, or by a name such as `store`.

    `squares` and `rules` supply what a file of bare jumps leaves out, and win over the file.
    `shape` forces one reading, such as `pairs`. What was inferred is in the board's `assumed`.
    """
    names = path if isinstance(path, Sequence) and not isinstance(path, str | bytes) else [path]
    if not (paths := list(map(_located, names))):
        raise InputError("the list of board files is empty; name one or more")
    drafts = [(file.name, _only_draft(file, shape, squares)) for file in paths]
    draft = joined(drafts) if drafts[1:] else drafts[0][1]
    return draft.finish(squares, _changes(rules), " + ".join(text(file.stem) for file in paths))


def read_boards(
    path: FileName,
    *,
    squares: int | None = None,
    rules: Rules | Mapping[str, Any] | None = None,
    repair: bool = False,
    shape: str | None = None,
) -> Iterator[Board]:
    """Each board in a file that may hold many; otherwise as `read_board`.

    `repair` drops jumps that leave the board or that a later one from the same square replaces,
    and lists them in each board's `assumed`.
    """
    file = _located(path)
    drafts, title = drafts_in(file, shape, squares), text(file.stem)
    leading = list(islice(drafts, 2))
    for number, draft in enumerate(chain(leading, drafts), 1):
        if repair:
            draft.repair(squares)
        yield draft.finish(squares, _changes(rules), f"{title} {number}" if leading[1:] else title)


def _changes(rules: Rules | Mapping[str, Any] | None) -> Mapping[str, Any]:
    if isinstance(rules, Rules):
        return dict(rules)
    if not isinstance(rules, Mapping | None):
        raise InputError(f"rules is {shown(rules)}; give some such as {{'finish': 'bounce'}}")
    return rules or {}


def _located(name: FileName) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise InputError(
            f"{shown(name)} is not the name of a board or a file; give a name or a path"
        )
    path = Path(name)
    if path.is_file() or not isinstance(name, str) or (path.parent != Path() and name[0] != "~"):
        return path
    try:
        return find_file(name, "boards", BOARD_SUFFIXES)
    except InputError:
        if path.suffix or path.exists():
            return path  # reading it will say what is wrong
        raise


def _only_draft(path: Path, shape: str | None, squares: int | None) -> Draft:
    first, *others = islice(drafts_in(path, shape, squares), 2)
    if others:
        fix = "put one in a file of its own, or run them all as a campaign"
        raise InputError(f"{path}: holds several boards; {fix}")
    return first
