"""Rows of cells, sorted before any shape reads them: the settings, the board, and what is left.

Also what readers of rows share: headers and remarks.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown
from ladderlab.boards.rules import RULE_NAMES
from ladderlab.formats.documents import Document, scalar
from ladderlab.formats.draft import Stated, Unread
from ladderlab.formats.readers.keys import Outline, add_key, meaning_of
from ladderlab.formats.rows import Row, Sheet
from ladderlab.formats.words import (
    NUMBER_WORDS,
    PLAIN_WORDS,
    RARER_ROLES,
    ROLES,
    SQUARE_WORDS,
    Kind,
    has_number,
    is_harmless,
    is_square_number,
    kind_of,
    words_in,
)

HEADER_FIX = "name the columns from and to, start and end, or head and tail"
NO_VALUE = ("", "-", "na", "n/a", "nan", "null", "none")
_FILLER_WORDS = SQUARE_WORDS | NUMBER_WORDS | {"jump", "of", "point"}
_SETTING = re.compile(r"([^\W\d][^\d:=]{0,40}?)(?: ?[:=][:= ]*| (?=\d))(?:(.*\d) \D*|(.+))")
_BARE_SIZE = re.compile(
    r"(?i)(?:board |grid )?(\d+ ?[x×*] ?\d+)(?: \D+)?|(\d+) (?:square|cell|tile)s"
)
_SET_BY_WORDS = set(RULE_NAMES) - {"start", "starts", "die", "dice", "tokens", "entry"}


class Sheets(NamedTuple):
    """`board` has the rows that list jumps or squares; `rest` the settings and the other sheets."""

    board: dict[str, list[Row]]
    rest: Outline


class Columns(NamedTuple):
    """The columns that give one jump on each row, by role, and the kind that they are named for."""

    roles: dict[str, int]
    kind: Kind | None


def sorted_sheets(sheets: Mapping[str, Sheet], source: str) -> Sheets:
    """The board is on the one sheet that has jumps, or on those named for snakes and ladders."""
    rest, left = Outline(source), {}
    has_header = any(header_in(row) for sheet in sheets.values() for row in sheet.rows[:50])
    for name, (rows, is_hidden) in sheets.items():
        if not is_hidden or meaning_of(name):  # hiding `Snakes` or `Settings` does not undo them
            left[name] = _without_row_names(list(_without_settings(rows, rest, has_header)))
        elif rows:
            rest.unread.append(Unread("sheet", name, source, ""))
    board = _board_sheets(left, source)
    for name, rows in left.items():
        if name not in board:
            fix = "write a setting as in `Squares, 36`, or hide the sheet, or name it Notes"
            is_drawing = _is_drawing(rows)
            rest.unread += [
                Unread("sheet", name, row.place, "" if is_drawing else row.text, fix)
                for row in rows
            ]
    return Sheets(board, rest)


def _board_sheets(sheets: dict[str, list[Row]], source: str) -> dict[str, list[Row]]:
    found = {name: rows for name, rows in sheets.items() if rows}
    for is_likelier in (
        lambda name: any(has_number(row.text) for row in sheets[name]),
        lambda name: kind_of(name) or not _is_aside(name, sheets[name]),
        lambda name: kind_of(name) or any(map(holds_jump, sheets[name])),
    ):
        found = {name: rows for name, rows in found.items() if is_likelier(name)} or found
    if len(found) > 1 and not all(map(kind_of, found)):
        names = ", ".join(map(shown, found))
        fix = "keep one, or name them Snakes and Ladders"
        raise InputError(f"{source}: the sheets {names} all have numbers; {fix}")
    return found


def _is_aside(name: str, rows: list[Row]) -> bool:
    """Whether a sheet is of notes or of drawing, whatever numbers it holds."""
    return (is_harmless(name) or _is_drawing(rows)) and not any(map(header_in, rows))


def _is_drawing(rows: list[Row]) -> bool:
    names = next((row.filled for row in rows if len(row.filled) > 1), [""])
    return all(
        is_harmless(name) or is_square_number(name) or name.lower() in ("row", "col", "column")
        for name in names
    )


def _without_settings(rows: list[Row], outline: Outline, has_header: bool) -> Iterator[Row]:
    """Move rows such as `Squares,36` to the outline. Among squares, `Start,1` is a square."""
    lists_squares = any(
        row.filled[0].lower() in PLAIN_WORDS and row.cells[-1] == "0" for row in rows
    )
    for row in rows:
        is_square = lists_squares and not re.search("[:=]", row.text)
        if is_square or all(map(str.isdigit, row.cells)) or header_in(row):
            yield row
        elif setting := _setting(row, has_header):
            add_key(outline, setting, None)
        else:
            lists_squares |= len(row.filled) > 1 and any(map(is_square_number, row.filled))
            yield row


def _setting(row: Row, has_header: bool) -> Stated | None:
    """With no header, `Snakes: 2` counts the block below it, and is left for that shape."""
    if size := _BARE_SIZE.fullmatch(row.text):
        name, value = "size" if size[1] else "squares", size[1] or size[2]
    elif named := _SETTING.fullmatch((": " if len(row.filled) == 2 else " ").join(row.filled)):
        name, value = named[1], named[2] or named[3]
    else:
        return None
    meaning = meaning_of(name)
    if name.lower() == "title":
        return Stated(row.text[len(name) :].lstrip(":= "), Document(row.place, None), (name,))
    if meaning in ("snakes", "ladders"):
        is_setting = has_header and value.isdigit() and name.lower().endswith("s")
    else:
        is_given = meaning in _SET_BY_WORDS or bool(re.match(r"(?i)d?\d", value))
        is_setting = is_given and meaning not in (None, "jumps", "title", "source", "labels")
    return Stated(scalar(value), Document(row.place, None), (name,)) if is_setting else None


def _without_row_names(rows: list[Row]) -> list[Row]:
    """Take off what programs add to a table: names for its rows, and numbers for its columns.

    pandas leaves the rows' heading empty, R leaves it out, and NumPy puts `#` before the header.
    """
    first = next((index for index, row in enumerate(rows) if holds_jump(row)), 0)
    at = first if rows[first + 2 :] and _numbers_columns(rows[first]) else first - 1
    if at < 0 or len(rows[at].filled) < 2 or not (body := rows[at + 1 :]):
        return rows
    head, width = rows[at], max(len(row.cells) for row in body)
    names = [as_whole(row.cells[0]) for row in body if row.cells[1:]]
    is_counted = len(body) > 1 and any(names == [*range(n, n + len(names))] for n in (0, 1))
    is_short = is_counted and len(head.cells) == width - 1
    is_blank = not head.cells[0] and bool(head.cells[1]) and None not in names
    if is_blank or (head.cells[0] == "#" and len(head.cells) == width + 1):
        head = head._replace(cells=head.cells[1:])
    if is_blank or is_short:
        body = [row._replace(cells=row.cells[1:] or row.cells) for row in body]
    return rows[:at] + [head] * (not _numbers_columns(head)) + body


def _numbers_columns(row: Row) -> bool:
    """Whether it is like pandas' `0,1` or R's `V1,V2`."""
    names = [as_whole(re.sub("^[VX]", "", name)) for name in row.filled]
    first = 1 if row.filled[0][0] in "VX" else 0
    return names == list(range(first, first + len(names)))


def holds_jump(row: Row) -> bool:
    return sum(as_whole(cell) is not None for cell in row.cells) >= 2


def is_remark(row: Row) -> bool:
    """A lone heading or note. One with a number may be a mistyped jump."""
    return len(row.filled) == 1 and not has_number(row.filled[0])


def kinds_named(row: Row) -> list[Kind]:
    """The kinds in a heading such as `Snakes:` or `Ladders (up),,Snakes (down),,Notes`."""
    names = [re.sub(r" ?\(\D*\)|:$", "", cell) for cell in row.filled]
    kinds = [kind for name in names if len(name) > 1 and (kind := kind_of(name))]
    is_heading = (len(kinds) == len(names) or len(set(kinds)) > 1) and not has_number(row.text)
    return [kind for kind, _ in groupby(kinds)] if is_heading else []


def header_in(row: Row) -> list[Columns]:
    """Each group of columns that gives a jump, from left to right.

    The usual words are paired first, since a `source` between `from` and `to` is a citation.
    """
    if sum(map(str.isdigit, row.cells)) > 1 or re.search(r"(?i)\bfrom \d+ to \d", row.text):
        return []
    headings, header = dict(enumerate(map(_heading, row.cells))), list[Columns]()
    for roles in (ROLES, ROLES | RARER_ROLES):
        groups: dict[tuple[Kind | None, bool], dict[str, int]] = {}
        for column, (kind, name) in list(headings.items()):
            if (role := roles.get(name)) in (None, "kind"):
                continue
            key = kind, role in ("low", "high")
            (group := groups.setdefault(key, {}))[str(role)] = column
            if len(group) == 2:
                header.append(Columns(groups.pop(key), kind))
                headings = {n: each for n, each in headings.items() if n not in group.values()}
    return sorted(header, key=lambda columns: min(columns.roles.values()))


@lru_cache(1024)
def _heading(cell: str) -> tuple[Kind | None, str]:
    """The kind that a heading such as `Snake head (square)` names, and its other words."""
    words = [w for w in words_in(re.sub(r"\(.*\)", " ", cell[:500])) if w not in _FILLER_WORDS]
    kind = next(filter(None, map(kind_of, words)), None)
    return kind, " ".join(word for word in words if not kind_of(word))
