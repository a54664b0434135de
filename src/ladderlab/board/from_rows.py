"""Boards from the rows of a CSV, TSV or xlsx file, with a header or without."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ladderlab.board.draft import ROLES, Draft, ListedJump, kind_of
from ladderlab.errors import InputError
from ladderlab.reading.documents import Document
from ladderlab.reading.fields import as_whole, shown
from ladderlab.reading.rows import Row

Header = dict[str | None, dict[str, int]]
"""The column of each role, for each kind that has columns of its own (`Snake from`), or None."""
_HEADERS = "name the columns from and to, start and end, or head and tail"
_FILLER_WORDS = {"square", "position", "pos", "cell", "jump", "number", "of"}


def draft_from_sheets(sheets: dict[str, list[Row]], source: str) -> Draft:
    """Read the one sheet that has jumps, or sheets that are named for snakes and ladders."""
    filled = {name: rows for name, rows in sheets.items() if any(map(_holds_jump, rows))}
    if len(filled) > 1 and not all(map(kind_of, filled)):
        names = ", ".join(map(shown, filled))
        fix = "keep one, or name them Snakes and Ladders"
        raise InputError(f"{source}: the sheets {names} all have numbers; {fix}")
    jumps = [
        jump._replace(kind=jump.kind or kind_of(name))
        for name, rows in (filled or sheets).items()
        for jump in _jumps(rows)
    ]
    if not jumps and not any(_header(row) for rows in sheets.values() for row in rows):
        raise InputError(f"{source}: found no jumps; put one on each row, and {_HEADERS}")
    return Draft(Document(source, None), {}, jumps)


def _numbers(row: Row) -> list[str]:
    return [cell for cell in row.cells if as_whole(cell) is not None]


def _holds_jump(row: Row) -> bool:
    return len(_numbers(row)) >= 2


def _jumps(rows: list[Row]) -> Iterator[ListedJump]:
    first_header = next((index for index, row in enumerate(rows) if _header(row)), None)
    if first_header is None:
        yield from _unlabelled_jumps(rows)
        return
    if stray := next(filter(_holds_jump, rows[:first_header]), None):
        raise InputError(f"{stray.place}: numbers stand above the header; move or remove them")
    header: Header = {}
    for row in rows[first_header:]:
        if found := _header(row):
            header = found
        elif not _is_remark(row):
            yield from _labelled_jumps(row, header)


def _is_remark(row: Row) -> bool:
    """A lone heading or note. One with a digit may be a mistyped jump, so it is not skipped."""
    filled = [cell for cell in row.cells if cell]
    return len(filled) == 1 and not re.search(r"\d", filled[0])


def _header(row: Row) -> Header:
    header: Header = defaultdict(dict)
    for column, cell in enumerate(row.cells):
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*\)", " ", cell).lower()
        words = [word for word in re.findall(r"[^\W_]+", spaced) if word not in _FILLER_WORDS]
        kind = next(filter(None, map(kind_of, words)), None)
        rest = [word for word in words if not kind_of(word)]
        if len(rest) == 1 and (role := ROLES.get(rest[0])):
            if role in header[kind]:
                raise InputError(f"{row.place}: two columns give the {role}; keep one")
            header[kind][role] = column
    return {kind: roles for kind, roles in header.items() if {"start", "end"} <= roles.keys()}


def _labelled_jumps(row: Row, header: Header) -> list[ListedJump]:
    jumps = []
    for kind, columns in header.items():
        cells = {role: row.cell(column) for role, column in columns.items()}
        if cells["start"] or cells["end"]:
            ends = cells["start"] or None, cells["end"] or None
            jumps.append(ListedJump(*ends, cells.get("kind") or kind, row.place))
    if not jumps and _holds_jump(row):
        raise InputError(f"{row.place}: these numbers are not under the header; line them up")
    return jumps


def _unlabelled_jumps(rows: list[Row]) -> Iterator[ListedJump]:
    started = False
    for row in rows:
        filled = [cell for cell in row.cells if cell]
        is_title = not started and len(filled) == 1 and re.match(r"\D{3}", filled[0])
        if is_title or _is_remark(row):
            continue
        if not _numbers(row) and not started:
            raise InputError(f"{row.place}: cannot tell what {shown(filled)} means; {_HEADERS}")
        started = True
        kinds = [cell for cell in filled if kind_of(cell)]
        ends = [cell for cell in filled if not kind_of(cell)]
        if len(ends) != 2 or len(kinds) > 1:
            fix = f"give two squares and at most a type, or {_HEADERS}"
            raise InputError(f"{row.place}: {shown(filled)} is not one jump; {fix}")
        yield ListedJump(ends[0], ends[1], kinds[0] if kinds else None, row.place)
