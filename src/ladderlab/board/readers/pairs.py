"""The shape `pairs`: a jump on each row, with no header."""

import math
from collections.abc import Iterator

from ladderlab.board.draft import Draft
from ladderlab.board.listed import ListedJump, highest_square
from ladderlab.board.readers import jump_lists
from ladderlab.board.readers.board_file import BoardFile
from ladderlab.board.readers.lines import split_titles, without_notes
from ladderlab.board.readers.sheets import HEADER_FIX, is_remark, kinds_named
from ladderlab.board.words import Kind, kind_of
from ladderlab.errors import InputError
from ladderlab.reading.fields import as_whole, shown, whole
from ladderlab.reading.rows import Row


def fits(file: BoardFile) -> bool:
    """Whether each row is plainly a jump. `read` also takes looser rows, such as `4 -> 17`."""
    return _is_plain(file.rows)


def read(file: BoardFile) -> Iterator[Draft]:
    if file.document:
        yield from jump_lists.read(file)
        return
    draft = file.draft()
    for name, rows in file.sheets.items():
        add_pairs(draft, rows, kind_of(name))
    if not draft.jumps:
        raise InputError(f"{file.source}: found no jumps; put one on each row, and {HEADER_FIX}")
    yield draft


def add_pairs(draft: Draft, rows: list[Row], kind: Kind | None) -> None:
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
