"""A jump on each row: the shape `table` has a header such as `from,to`, and `pairs` has none."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown, whole
from ladderlab.formats.draft import Draft, ListedJump, Unread, highest_square, oriented
from ladderlab.formats.readers import jump_lists
from ladderlab.formats.readers.board_file import BoardFile
from ladderlab.formats.readers.lines import split_titles, without_notes
from ladderlab.formats.readers.sheets import (
    HEADER_FIX,
    NO_VALUE,
    Columns,
    header_in,
    is_remark,
    kinds_named,
)
from ladderlab.formats.rows import Row
from ladderlab.formats.words import Kind, hints_at_play, kind_of, role_of, words_in

_COLUMN_FIX = "remove it, call it Notes, or leave it out with --shape table"
_SERIAL = re.compile(r"(jump |snake |ladder )?(|no|nr|num|number|index|row|unnamed 0|source)")
_BOARD = re.compile(r"(board|level|game|variant)( (id|name|no|number))?")
_OTHER_NUMBERING = re.compile(r"(?i)zero|(?<![\d-])(?!1-(based|100)\b)\d")


class _Cell(NamedTuple):
    """A cell that gives no part of a jump, and the jumps on its row."""

    text: str
    place: str
    jumps: list[ListedJump]


class _Table:
    """A header, and each row below it with the jumps that it gives."""

    def __init__(self, names: Row, header: list[Columns]) -> None:
        self.names, self.header = names, header
        self.rows: list[tuple[Row, list[ListedJump]]] = []
        types = [n for n, name in enumerate(names.cells) if role_of(name) == "kind"]
        self.types = types if len(types) == len(header) else []

    def add(self, row: Row, above: Sequence[Kind | None]) -> None:
        jumps = []
        for index, (roles, kind) in enumerate(_with_kinds(self.names, self.header, above)):
            cells = {role: row.cell(column) or None for role, column in roles.items()}
            if all((cell or "").lower() in NO_VALUE for cell in cells.values()):
                continue
            typed = (row.cell(self.types[index]) if self.types else None) or kind
            if "start" in cells:
                jumps.append(ListedJump(cells["start"], cells["end"], typed, row.place))
            else:
                jumps.append(oriented(cells["low"], cells["high"], typed, row.place))
        self.rows.append((row, jumps))


def fits_table(file: BoardFile) -> bool:
    return len(file.sheets) > 1 or any(map(header_in, file.rows))


def read_table(file: BoardFile) -> Iterator[Draft]:
    draft, has_header = file.draft(), False
    for name, rows in file.sheets.items():
        if any(map(header_in, rows)):
            _add_rows(draft, rows, kind_of(name))
            has_header = True
        else:
            _add_pairs(draft, rows, kind_of(name))
    if not draft.jumps and not has_header:
        raise InputError(f"{file.source}: found no jumps; put one on each row, and {HEADER_FIX}")
    yield draft


def _add_rows(draft: Draft, rows: list[Row], sheet_kind: Kind | None) -> None:
    """A row such as `Ladders,,Snakes` names the kinds of the groups of columns below it."""
    tables: list[_Table] = []
    kinds: list[Kind] = []
    for index, row in enumerate(rows):
        if header := header_in(row):
            kinds = kinds_named(rows[index - 1]) if index else []
            tables.append(_Table(row, header))
        elif not tables or is_remark(row) or kinds_named(row):
            kinds = kinds_named(row)
            draft.skip(row.text, row.place)
        else:
            tables[-1].add(row, kinds or [sheet_kind])
    for table in tables:
        draft.jumps += [jump for _, jumps in table.rows for jump in jumps]
        _add_other_columns(draft, table)


def _with_kinds(names: Row, header: list[Columns], above: Sequence[Kind | None]) -> list[Columns]:
    """Of two groups side by side, as in `Bottom,Top,Head,Tail`, one is of each kind."""
    kinds = [columns.kind for columns in header]
    if len(above) == len(header):
        kinds = [own or named for own, named in zip(kinds, above, strict=True)]
    if len(header) == 2 and not any(kinds):
        has_tail = ["tail" in words_in([*map(names.cell, c.roles.values())]) for c in header]
        has_foot = ["low" in c.roles for c in header]
        if sum(has_tail) == 1:
            kinds[has_tail.index(True)] = "snake"
        elif sum(has_foot) == 1:
            kinds[has_foot.index(True)] = "ladder"
    if len(header) == 2 and kinds.count(None) == 1:
        kinds[kinds.index(None)] = "ladder" if "snake" in kinds else "snake"
    if header[1:] and None in kinds:
        fix = "keep one pair, or name them as in Ladder from, Ladder to, Snake from, Snake to"
        raise InputError(f"{names.place}: two columns give the start; {fix}")
    return [columns._replace(kind=kind) for columns, kind in zip(header, kinds, strict=True)]


def _add_other_columns(draft: Draft, table: _Table) -> None:
    used = {*table.types, *(n for columns in table.header for n in columns.roles.values())}
    filled: dict[int, list[_Cell]] = defaultdict(list)
    for row, jumps in table.rows:
        for column, text in enumerate(row.cells):
            if not (column in used and jumps) and text.lower() not in NO_VALUE:
                filled[column].append(_Cell(text, row.place, jumps))
    for column, name in enumerate(table.names.cells):
        if column in used and _OTHER_NUMBERING.search(name):
            fix = "count the squares from 1, and give their number as in `Squares: 36`"
            draft.unread.append(Unread("heading", name, table.names.place, fix=fix))
        elif column not in used and column not in filled:
            draft.skip(name, table.names.place, "heading")  # a setting may stand there
    for column, cells in filled.items():
        _add_column(draft, table.names.cell(column), cells)


def _add_column(draft: Draft, name: str, cells: list[_Cell]) -> None:
    words = " ".join(words_in(name))
    if _BOARD.fullmatch(words) and len({cell.text for cell in cells}) > 1:
        draft.unread.append(Unread("heading", name, cells[-1].place, fix="keep one board a file"))
        return
    is_inert = bool((name and _SERIAL.fullmatch(words)) or _BOARD.fullmatch(words))
    may_be_length = not hints_at_play(name)
    for text, place, jumps in cells:
        if words == "label" and len(jumps) == 1:
            draft.label(jumps[0].start, text)
        elif jumps and (is_inert or (may_be_length and _is_length(text, jumps))):
            draft.ignored.append(f"the column {shown(name)}")
        else:
            draft.unread.append(Unread("column", name, place, text, _COLUMN_FIX))


def _is_length(text: str, jumps: list[ListedJump]) -> bool:
    lengths = ((as_whole(jump.end) or 0) - (as_whole(jump.start) or 0) for jump in jumps)
    return any(as_whole(text) in (length, -length) for length in lengths)


def fits_pairs(file: BoardFile) -> bool:
    """Whether each row is plainly a jump. `read_pairs` also takes looser ones, like `4 -> 17`."""
    return _is_plain(file.rows)


def read_pairs(file: BoardFile) -> Iterator[Draft]:
    if file.document:
        yield from jump_lists.read(file)
        return
    draft = file.draft()
    for name, rows in file.sheets.items():
        _add_pairs(draft, rows, kind_of(name))
    if not draft.jumps:
        raise InputError(f"{file.source}: found no jumps; put one on each row, and {HEADER_FIX}")
    yield draft


def _add_pairs(draft: Draft, rows: list[Row], kind: Kind | None) -> None:
    """`kind` is what the sheet is named for."""
    if _is_plain(rows):
        jumps = list(_plain_jumps(draft, rows))
        if not (first := jumps[0]).kind and (other := _other_meaning(first, jumps[1:])):
            draft.notes.append(f"{first.start} {first.end} is a jump, and does not {other}")
    else:
        titles, lines = split_titles(rows)
        if lines and not lines[0].numbers:
            unknown = f"cannot tell what {shown(lines[0].tokens)} means"
            raise InputError(f"{lines[0].place}: {unknown}; {HEADER_FIX}")
        jumps = [line.jump() for line in without_notes(lines)]
        for title in titles:
            draft.skip(title.text, title.place)
    draft.jumps += [jump._replace(kind=jump.kind or kind) for jump in jumps]


def _is_plain(rows: list[Row]) -> bool:
    jump_rows = [row for row in rows if not is_remark(row)]
    return bool(jump_rows) and all(map(_is_jump, jump_rows))


def _is_jump(row: Row) -> bool:
    ends = [as_whole(cell) for cell in row.filled if not kind_of(cell)]
    return len(ends) == 2 and None not in ends and ends[0] != ends[1] and len(row.filled) <= 3


def _plain_jumps(draft: Draft, rows: list[Row]) -> Iterator[ListedJump]:
    heading = None
    for row in rows:
        if is_remark(row):
            heading = next(iter(kinds_named(row)), None)
            draft.skip(row.text, row.place)
        else:
            start, end = (cell for cell in row.filled if not kind_of(cell))
            yield ListedJump(start, end, next(filter(kind_of, row.filled), heading), row.place)


def _other_meaning(first: ListedJump, others: list[ListedJump]) -> str | None:
    """What a first row might do, were it a header that is a little wrong."""
    one, other, highest = whole(first.start), whole(first.end), highest_square(others)
    if len(others) in (one, other) or (others[1:] and abs(one + other - len(others)) <= 1):
        return "count the rows after it"
    is_last_square = one >= highest > 0 and math.isqrt(one) ** 2 == one
    is_grid = one * (other - 1) < highest <= one * other and max(one, other) <= 2 * min(one, other)
    return "give the size" if is_last_square or is_grid else None
