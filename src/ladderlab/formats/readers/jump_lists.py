"""The shape `keys`: a document that lists its jumps, as a mapping, pairs or records."""

import re
from collections.abc import Iterator
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown, suggestion, word
from ladderlab.formats.documents import Document
from ladderlab.formats.draft import Draft, ListedJump, Stated, oriented
from ladderlab.formats.readers.board_file import BoardFile
from ladderlab.formats.readers.keys import Outline, draft_of, outlines
from ladderlab.formats.words import ROLES, Kind, kind_of, role_of, words_in

_FORMS = "write {start: end}, a pair [start, end], or a record {from: start, to: end}"
_PAIR = re.compile(r"\s*+\(?(\d++)\s*+(?::|->|→|=>|to|[-,=]|(?<=\s))\s*+(\d++)\)?\s*+[,;|]?")


def read(file: BoardFile) -> Iterator[Draft]:
    if not file.outlines:
        fix = "write YAML or JSON, or choose another shape"
        raise InputError(f"{file.source}: this has no keys such as 'snakes'; {fix}")
    yield from map(draft_with_jumps, file.outlines)


def draft_with_jumps(outline: Outline) -> Draft:
    draft = draft_of(outline)
    try:
        if not outline.lists and not draft.settings.keys() - {"title"} and outline.unread:
            raise InputError(f"{outline.source}: this holds no board; give 'ladders' and 'snakes'")
        for stated, kind in outline.lists:
            _add_list(draft, stated, kind)
    except InputError:
        draft.refuse_unread()  # a misspelt key is the likelier cause
        raise
    draft.has_both_kinds = {kind for _, kind in outline.lists} >= {"snake", "ladder"}
    return draft


def _add_list(draft: Draft, stated: Stated, kind: Kind | None) -> None:
    value = stated.value
    if isinstance(value, dict) and any(map(role_of, value)):
        draft.jumps.append(_record(draft, stated, kind))
    elif isinstance(value, dict):
        for start, end in value.items():
            if isinstance(end, dict | list) and as_whole(start) is None:  # the jump has a name
                _add_item(draft, stated.part(start), kind)
            else:
                # YAML reads {16:6}, with no space, as one key with no value.
                pairs = (_pairs_in(start) if end is None else []) or [(start, end)]
                draft.jumps += [ListedJump(*pair, kind, stated.part(start).place) for pair in pairs]
    elif isinstance(value, list) and not (kind and _is_pair(value)):
        for index in range(len(value)):
            _add_item(draft, stated.part(index), kind)
    elif value is not None:
        _add_item(draft, stated, kind)


def _add_item(draft: Draft, stated: Stated, kind: Kind | None) -> None:
    item = stated.value
    if pairs := _pairs_in(item):
        draft.jumps += [ListedJump(*pair, kind, stated.place) for pair in pairs]
    elif isinstance(item, list) and len(item) == 2:
        draft.jumps.append(ListedJump(item[0], item[1], kind, stated.place))
    elif isinstance(item, dict) and None not in map(as_whole, item):
        _add_list(draft, stated, kind)
    elif isinstance(item, dict):
        draft.jumps.append(_record(draft, stated, kind))
    else:
        raise stated.refusal(f"{shown(item)} is not a jump; {_FORMS}")


def _record(draft: Draft, stated: Stated, kind: Kind | None) -> ListedJump:
    record: dict[str, Any] = {}
    label = None
    incomplete = f"{shown(stated.value)} needs one start and one end; {_FORMS}"
    for key, value in stated.value.items():
        role = role_of(" ".join(w for w in words_in(key) if not kind or kind_of(w) != kind))
        if role in record:
            raise stated.refusal(incomplete)
        if role:
            record[role] = value
        elif word(key) == "label" and isinstance(value, str):
            label = value
        else:
            draft.unread.append(stated.part(key).unknown(suggestion(word(key), ROLES)))
    typed = record.pop("kind", None) or kind
    if kind and kind_of(typed) != kind:
        raise stated.refusal(f"type {shown(typed)} is listed with the {kind}s; move it")
    if record.keys() == {"low", "high"}:
        jump = oriented(record["low"], record["high"], typed, stated.place)
    elif record.keys() == {"start", "end"} and not any(map(_is_point, record.values())):
        jump = ListedJump(record["start"], record["end"], typed, stated.place)
    elif any(map(_is_point, (stated.value, *record.values()))):
        fix = "give the numbers of its squares, as in {from: 3, to: 16}"
        raise stated.refusal(f"this jump's ends are coordinates, which are not read; {fix}")
    else:
        raise stated.refusal(incomplete)
    draft.label(jump.start, label)
    return jump


def _is_point(value: Any) -> bool:
    words = {w.rstrip("012") for key in value for w in words_in(key)} if type(value) is dict else ()
    return "x" in words and "y" in words


def _is_pair(value: list[Any]) -> bool:
    return len(value) == 2 and all(isinstance(end, int) for end in value)


def _pairs_in(value: Any) -> list[tuple[str, str]]:
    """The pairs of a text such as `16 -> 6` or `35:8, 52:31`, if it holds nothing else."""
    pairs, position = [], 0
    while isinstance(value, str) and position < len(value):
        if not (match := _PAIR.match(value, position)):
            return []
        pairs.append((match[1], match[2]))
        position = match.end()
    return pairs


def draft_from_document(document: Document) -> Draft:
    """A board inside another document, such as a file of claims, and so no half of one."""
    first, *others = outlines(document)
    if others:
        raise InputError(f"{document.source}: holds several boards; keep one")
    draft = draft_with_jumps(first).account()
    draft.has_both_kinds = True
    return draft
