"""The shape `listing`: a line `width height jumps`, then `L low high` or `C low high` lines."""

import io
import re
from collections.abc import Iterator

from ladderlab.board.draft import Draft
from ladderlab.board.listed import Stated, oriented
from ladderlab.board.readers.board_file import BoardFile
from ladderlab.board.words import kind_of
from ladderlab.errors import InputError
from ladderlab.reading.fields import as_whole, shown


def fits(file: BoardFile) -> bool:
    """Whether the first line that starts with a digit is three numbers, above a typed jump."""
    first = re.search(r"(?m)^[^\S\n]*\d", file.plain_text)
    lines = filter(None, map(_cells, io.StringIO(file.text[first.start() :] if first else "")))
    numbers, following = [as_whole(cell) for cell in next(lines, [])], next(lines, [""])
    if len(numbers) != 3 or None in numbers:
        return False
    is_empty_board = numbers[2] == 0 and all(numbers[:2]) and len(following) != 2
    return bool(kind_of(following[0])) or (is_empty_board and file.suffix == ".txt")


def _cells(line: str) -> list[str]:
    return line.split("#")[0].split()


def read(file: BoardFile) -> Iterator[Draft]:
    """Each board in turn, so that a long file is never held as boards all at once."""
    draft, promised, titles = None, 0, Draft(file.source)
    for number, line in enumerate(io.StringIO(file.text), 1):
        if not (cells := _cells(line)):
            continue
        place = f"{file.source}, line {number}"
        numbers = [value for value in map(as_whole, cells) if value is not None]
        kind = kind_of(cells[0])
        if len(cells) == len(numbers) == 3:
            if draft:
                yield _complete(draft, promised)
            width, height, promised = numbers
            if min(width, height) < 1:
                raise InputError(f"{place}: a {width} by {height} board; make both 1 or more")
            size = {"squares": Stated.at(place, width * height), "columns": Stated.at(place, width)}
            draft = Draft(place, size, unread=titles.unread, has_both_kinds=True)
        elif draft and kind and len(cells) == 3 and len(numbers) == 2:
            low, high = numbers
            if low > high:
                raise InputError(f"{place}: {low} is above {high}; list the low square first")
            draft.jumps.append(oriented(low, high, kind, place))
        elif draft or (kind and len(numbers) == 2):  # above the first board, the rest is a title
            forms = "write `width height jumps`, then lines `L low high` or `C low high`"
            raise InputError(f"{place}: cannot read {shown(line.strip())}; {forms}")
        else:
            titles.skip(" ".join(cells).strip(",;"), place)
    if draft:
        yield _complete(draft, promised)


def _complete(draft: Draft, promised: int) -> Draft:
    if len(draft.jumps) != promised:
        counts = f"this board promises {promised} jumps but lists {len(draft.jumps)}"
        raise InputError(f"{draft.source}: {counts}; correct the count or the list")
    # Listings are written by programs, whose random jumps are now and then of no length.
    idle = [jump for jump in draft.jumps if jump.start == jump.end]
    draft.notes += [f"no jump {jump.start} -> {jump.end}" for jump in idle]
    draft.jumps = [jump for jump in draft.jumps if jump.start != jump.end]
    return draft
