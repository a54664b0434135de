"""Boards from YAML and JSON."""

import re
from collections.abc import Iterator
from typing import Any

from ladderlab.board.draft import ROLES, Draft, ListedJump, kind_of
from ladderlab.errors import InputError, Key
from ladderlab.reading.documents import Document
from ladderlab.reading.fields import as_whole, known_keys, shown, text

_SETTINGS = ("title", "source", "squares", "columns", "rules")
_JUMP_LISTS = ("ladders", "snakes", "chutes", "jumps")
_FORMS = "write {start: end}, a pair [start, end], or a record {from: start, to: end}"


def draft_from_document(document: Document) -> Draft:
    """Read a whole board, or a bare mapping or list of jumps."""
    with document.blamed():
        data = document.data
        if not isinstance(data, dict | list) or not data:
            raise InputError("this holds no board; give 'squares', 'ladders' and 'snakes'")
        if isinstance(data, list) or all(as_whole(key) is not None for key in data):
            return Draft(document, {}, list(_jumps(document, data, None, ())))
        data = known_keys(data, _SETTINGS + _JUMP_LISTS)
        draft = Draft(document, {key: data[key] for key in _SETTINGS if data.get(key) is not None})
        for label in draft.settings.keys() & {"title", "source"}:
            draft.settings[label] = text(data[label])
            if not isinstance(draft.settings[label], str):
                raise InputError(f"the {label} is not text; put it in quotes", (label,))
        for name in data:
            if name in _JUMP_LISTS and data[name] is not None:
                draft.jumps += _jumps(document, data[name], kind_of(name), (name,))
        return draft


def _jumps(document: Document, listed: Any, kind: str | None, key: Key) -> Iterator[ListedJump]:
    if isinstance(listed, dict):
        for start, end in listed.items():
            # YAML reads {16:6}, with no space, as one key with no value.
            first, last = (_squares_in(start) if end is None else None) or (start, end)
            yield ListedJump(first, last, kind, document.place((*key, start)))
    elif isinstance(listed, list):
        for index, item in enumerate(listed):
            yield from _item(document, item, kind, (*key, index))
    else:
        raise InputError(f"{shown(listed)} is not a list of jumps; {_FORMS}", key)


def _item(document: Document, item: Any, kind: str | None, key: Key) -> Iterator[ListedJump]:
    item = _squares_in(item) or item
    if isinstance(item, list | tuple) and len(item) == 2:
        yield ListedJump(item[0], item[1], kind, document.place(key))
    elif isinstance(item, dict) and all(as_whole(start) is not None for start in item):
        yield from _jumps(document, item, kind, key)
    elif isinstance(item, dict):
        yield ListedJump(*_record(item, kind, key), document.place(key))
    else:
        raise InputError(f"{shown(item)} is not a jump; {_FORMS}", key)


def _record(item: dict[Any, Any], kind: str | None, key: Key) -> tuple[Any, Any, Any]:
    try:
        record = {ROLES[name]: value for name, value in known_keys(item, ROLES).items()}
    except InputError as error:
        raise InputError(str(error), key + error.key) from None
    if len(record) < len(item) or not {"start", "end"} <= record.keys():
        raise InputError(f"{shown(item)} needs one start and one end; {_FORMS}", key)
    stated = record.get("kind") or kind
    if kind and kind_of(stated) != kind:
        raise InputError(f"type {shown(stated)} is listed with the {kind}s; move it", key)
    return record["start"], record["end"], stated


def _squares_in(value: Any) -> tuple[str, str] | None:
    pattern = r"\s*(\d+)\s*(?::|->|→)\s*(\d+)\s*"
    match = re.fullmatch(pattern, value) if isinstance(value, str) else None
    return (match[1], match[2]) if match else None
