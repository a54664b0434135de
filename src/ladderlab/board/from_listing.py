"""Boards from a listing: a line `width height jumps`, then `L low high` or `C low high` lines."""

import io
import re
from collections.abc import Iterator

from ladderlab.board.draft import Draft, ListedJump, kind_of
from ladderlab.errors import InputError
from ladderlab.reading.documents import Document
from ladderlab.reading.fields import as_whole, shown


def is_listing(text: str) -> bool:
    """Whether the first line that starts with a digit is three numbers parted by blanks."""
    first = re.search(r"(?m)^\s*\d.*", text)
    cells = first[0].split() if first else []
    return len(cells) == 3 and all(as_whole(cell) is not None for cell in cells)


def drafts_from_listing(text: str, source: str) -> Iterator[Draft]:
    """Each board in turn, so that a long file is never held as boards all at once."""
    draft, promised = None, 0
    for number, line in enumerate(io.StringIO(text), 1):
        cells = line.split("#")[0].split()
        if not cells:
            continue
        place = f"{source}, line {number}"
        numbers = [value for value in map(as_whole, cells) if value is not None]
        kind = kind_of(cells[0])
        if len(cells) == len(numbers) == 3:
            if draft:
                yield _complete(draft, promised)
            width, height, promised = numbers
            if min(width, height) < 1:
                raise InputError(f"{place}: a {width} by {height} board; make both 1 or more")
            draft = Draft(Document(place, None), {"squares": width * height, "columns": width})
        elif draft and kind and len(cells) == 3 and len(numbers) == 2:
            low, high = numbers
            if low > high:
                raise InputError(f"{place}: {low} is above {high}; list the low square first")
            ends = (low, high) if kind == "ladder" else (high, low)
            draft.jumps.append(ListedJump(*ends, kind, place))
        elif draft or (kind and len(numbers) == 2):  # above the first board, the rest is a title
            forms = "write `width height jumps`, then lines `L low high` or `C low high`"
            raise InputError(f"{place}: cannot read {shown(line.strip())}; {forms}")
    if draft:
        yield _complete(draft, promised)


def _complete(draft: Draft, promised: int) -> Draft:
    if len(draft.jumps) != promised:
        counts = f"this board promises {promised} jumps but lists {len(draft.jumps)}"
        raise InputError(f"{draft.document.source}: {counts}; correct the count or the list")
    # Listings are written by programs, whose random jumps are now and then of no length.
    idle = [jump for jump in draft.jumps if jump.start == jump.end]
    draft.notes += [f"no jump {jump.start} -> {jump.end}" for jump in idle]
    draft.jumps = [jump for jump in draft.jumps if jump.start != jump.end]
    return draft
