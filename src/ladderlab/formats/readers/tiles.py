"""The shape `tiles`: a record or a row for each square, some with a destination."""

from collections.abc import Iterator
from itertools import filterfalse, islice, zip_longest
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown
from ladderlab.formats.draft import Draft, ListedJump, Stated, Unread
from ladderlab.formats.readers.board_file import BoardFile
from ladderlab.formats.readers.keys import Outline
from ladderlab.formats.readers.sheets import NO_VALUE
from ladderlab.formats.rows import Row
from ladderlab.formats.words import (
    NUMBER_WORDS,
    PLAIN_WORDS,
    SQUARE_WORDS,
    is_harmless,
    is_square_number,
    kind_of,
    role_of,
    words_in,
)

_FILLER_WORDS = SQUARE_WORDS | NUMBER_WORDS | {"action", "effect", "land", "special", "jump"}
_PLAIN_TYPES = PLAIN_WORDS | {"start", "finish", "end", "goal"}
_NO_VALUE = (None, -1, "-1")
MAX_SPARSE_PLAIN = 8  # a list with more plain squares than this, and than jumps, means to be whole


def _records(file: BoardFile) -> list[Stated]:
    return _listed_records(file.outlines) if file.document else _row_records(file.rows)


def _is_note(row: Row) -> bool:
    return len(row.filled) == 1 and as_whole(row.filled[0]) is None


def _row_records(rows: list[Row]) -> list[Stated]:
    rows = [row for row in rows if not _is_note(row)]
    names = rows[0].filled if rows else []
    if len(set(names)) < len(names) or not any(map(is_square_number, names)):
        return []
    named = (enumerate(zip_longest(rows[0].cells, row.cells), 1) for row in rows[1:])
    records = ({name or f"column {n}": cell for n, (name, cell) in cells} for cells in named)
    return [Stated.at(row.place, record) for row, record in zip(rows[1:], records, strict=True)]


def _listed_records(outlines: list[Outline]) -> list[Stated]:
    lists = [listing.stated for outline in outlines for listing in outline.lists]
    listed = lists[0].value if len(lists) == 1 else None
    if isinstance(listed, list):
        return [lists[0].part(index) for index in range(len(listed))]
    if isinstance(listed, dict) and all(isinstance(record, dict) for record in listed.values()):
        return [lists[0].part(n)._replace(value={"square": n} | listed[n]) for n in listed]
    return []


def _square(record: Any) -> int | None:
    """Where there are several numbers, a `position` is the square before an `index` or an `id`."""
    if not isinstance(record, dict) or {"start", "low"} & set(map(role_of, record)):
        return None
    keys = sorted(filter(is_square_number, record), key=_is_serial)
    return next((n for key in keys if (n := as_whole(record[key])) is not None), None)


def _is_serial(key: Any) -> int:
    return {"index": 1, "id": 2}.get("".join(words_in(key)), 0)


def fits(file: BoardFile) -> bool:
    records = _records(file)
    return bool(records) and all(_square(record.value) is not None for record in records)


def read(file: BoardFile) -> Iterator[Draft]:
    if not fits(file):
        fix = "give each record an 'id' or a 'square', or choose another shape"
        raise InputError(f"{file.source}: this is not a list of numbered squares; {fix}")
    draft = file.draft()
    for row in filter(_is_note, file.rows):
        draft.skip(row.text, row.place)
    for names in islice(filterfalse(_is_note, file.rows), 1):
        for name in filter(as_whole, names.cells):  # a setting beside the header
            draft.skip(name, names.place, "heading")
    squares = [_add_square(draft, record) for record in _records(file)]
    elsewhere = [jump for jump in draft.jumps if as_whole(jump.end) != 0]
    if 2 * (len(draft.jumps) - len(elsewhere)) > len(squares):
        draft.jumps = elsewhere
        draft.notes.append("a destination of 0 means none")
    first = min(*squares, 1)
    is_whole = sorted(squares) == list(range(first, first + len(squares)))
    if is_whole and len(squares) > len(draft.jumps):
        draft.state("squares", Stated.at(file.source, max(squares)))
        draft.notes.append(f"the file lists every square from {min(squares)} to {max(squares)}")
        draft.has_both_kinds = True
    elif len(squares) - len(draft.jumps) > max(MAX_SPARSE_PLAIN, len(draft.jumps)):
        missing = min(set(range(first, first + len(squares))) - set(squares))
        raise InputError(f"{file.source}: square {missing} is missing; list each square once")
    else:
        draft.notes.append("each record's number is its square")
    if goal := draft.settings.pop("end", None):
        draft.state("goal" if draft.settings.keys() & {"squares", "size"} else "squares", goal)
    yield draft


def _add_square(draft: Draft, record: Stated) -> int:
    square = _square(record.value) or 0
    kind, ends = None, []
    for key, value in _fields(record.value):
        words = [word for word in words_in(key) if word not in _FILLER_WORDS]
        number = as_whole(value)
        is_own = is_square_number(key) and (number == square or _is_serial(key))
        if is_own or value in _NO_VALUE or value is False or str(value).lower() in NO_VALUE:
            continue
        if role_of(key) == "kind" or (not words and number is None and not is_harmless(key)):
            kind = _kind(record, value) or kind
            if str(value).lower() in ("finish", "goal"):
                draft.state("end", record._replace(value=square))
        elif words == ["label"] and isinstance(value, str):
            draft.label(square, value)
        elif words == ["next"]:
            if number not in (square + 1, 0):
                raise record.refusal(
                    f"{shown(key)} is not {square + 1}; number the squares in order"
                )
        elif _is_destination(key, words):
            kind = next(filter(None, map(kind_of, words)), kind)
            ends.append(value)
            if not words and (note := f"{shown(key)} is a destination") not in draft.notes:
                draft.notes.append(note)
        elif words in (["row"], ["col"], ["column"]):
            draft.ignored.append(shown(key))
        else:
            fix = "give a square only its number, a 'type' and a 'destination'"
            draft.unread.append(Unread("key", key, record.place, fix=fix))
    if len(ends) > 1 or (kind and not ends):
        draft.refuse_unread()
        raise record.refusal(f"square {square} needs one destination; give it one")
    if ends and (kind or as_whole(ends[0]) != square):
        draft.jumps.append(ListedJump(square, ends[0], kind, record.place))
    return square


def _is_destination(key: Any, telling: list[str]) -> bool:
    """A bare `effect: 3` or `special: 1` could mean anything."""
    if not telling:
        return not {"jump", "land"}.isdisjoint(words_in(key))
    return all(kind_of(word) or role_of(word) == "end" for word in telling)


def _fields(record: dict[Any, Any]) -> Iterator[tuple[Any, Any]]:
    """Its keys and values, with those of a nested `action` or `snake` among them."""
    for key, value in record.items():
        if isinstance(value, dict) and (kind_of(key) or set(words_in(key)) <= _FILLER_WORDS):
            yield from [("type", key)] * bool(kind_of(key))
            yield from value.items()
        else:
            yield key, value


def _kind(record: Stated, typed: Any) -> str | None:
    name = "".join(word for word in words_in(typed) if word not in _FILLER_WORDS)
    name = name.removesuffix("action").removesuffix("tile")  # as in LADDERACTION
    if name and name not in _PLAIN_TYPES and not kind_of(name):
        fix = "write the board with 'special' squares"
        raise record.refusal(f"the type {shown(typed)} may change play, and is not known; {fix}")
    return kind_of(name)
