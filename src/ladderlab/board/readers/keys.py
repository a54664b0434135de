"""The keys of a document, sorted by what they say. A key that is not known is never dropped."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ladderlab.board.listed import Stated, Unread
from ladderlab.board.rules import Rules
from ladderlab.board.words import Kind, is_harmless, is_square_number, role_of, words_in
from ladderlab.reading.documents import MAX_NESTING, TOO_DEEP, Document
from ladderlab.reading.fields import as_whole, listed, shown, suggestion, word

OWN_KEYS = ("title", "source", "squares", "columns", "goal", "labels", "special", "rules")
_COUNT = "(?:number|num|no|nb|n|total)(?:of)?"
_SQUARE = "(?:square|cell|tile|field|space|position|pos)"
_LIST = f"(?:{_SQUARE}s?|list|map|dict|data|pairs|locations)?"
_DIE = "(?:die|dice)s?"
_SNAKE = "(?:snake|chute|slide)s?"
_MEANINGS = {
    "title": "(?:board|game)?(?:name|title)",
    "squares": f"(?:board|{_COUNT})?{_SQUARE}s|{_SQUARE}s?count|(?:last|max){_SQUARE}|maxval",
    "size": "(?:board|grid)?(?:size|length)|n",
    "side": "(?:board|grid)?(?:side(?:length)?|dimensions?|dim|scale)",
    "width": f"(?:board|grid|{_COUNT})?(?:columns|cols|width)",
    "height": f"(?:board|grid|{_COUNT})?(?:rows|height)",
    "end": f"(?:winning|win|end|final|finish|goal|target){_SQUARE}|target|end",
    "start": f"start(?:ing)?{_SQUARE}",
    "ladders": f"(?:board)?ladders?{_LIST}\\d*",
    "snakes": f"(?:board)?{_SNAKE}{_LIST}\\d*",
    "jumps": f"(?:jump|move|link|portal|transition|connection|teleport|shortcut|edge)s?{_LIST}"
    f"|{_SNAKE}(?:and|n)?ladders?|ladders?(?:and|n)?{_SNAKE}"
    f"|{_SQUARE}|graph|destinations|entities|obstacles|board|grid|matrix|map|game"
    "|config|configuration|settings|options|data",
    "ladder_count": f"{_COUNT}ladders|ladders?count",
    "snake_count": f"{_COUNT}{_SNAKE}|{_SNAKE}count",
    "dice": _DIE,
    "dice_count": f"{_COUNT}{_DIE}|{_DIE}count",
    "die_sides": f"(?:{_COUNT})?{_DIE}(?:sides|faces?|size|max)|(?:{_COUNT})?faces|maxroll",
    "miss_turns": f"(?:skip|miss|lose)a?turns?(?:{_SQUARE}s)?",
    "roll_again": f"(?:roll|play|throw)again(?:{_SQUARE}s)?",
}
_EFFECTS = ("miss_turns", "roll_again")
_SIZES = ("size", "side", "height")
_LISTS: dict[str, Kind | None] = {"ladders": "ladder", "snakes": "snake", "jumps": None}


class Listing(NamedTuple):
    """A value that lists jumps or squares, and the kind that its key names."""

    stated: Stated
    kind: Kind | None


@dataclass
class Outline:
    """One board of a document: its settings by meaning, its lists, and the keys left out."""

    source: str
    settings: list[tuple[str, Stated]] = field(default_factory=list)
    lists: list[Listing] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


@lru_cache(1024)
def meaning_of(key: Any) -> str | None:
    if word(key) in OWN_KEYS:
        return str(word(key))
    squashed = "".join(words_in(key))
    spellings = [*_MEANINGS.items(), *((r, r.replace("_", "")) for r in Rules.model_fields)]
    return next((name for name, form in spellings if re.fullmatch(form, squashed)), None)


def outlines(document: Document) -> list[Outline]:
    top = Stated(document.data, document)
    if not isinstance(top.value, dict | list) or not top.value:
        raise top.refusal("this holds no board; give 'squares', 'ladders' and 'snakes'")
    return list(_boards(top))


def _boards(stated: Stated) -> Iterator[Outline]:
    """A board may stand alone, or with others in a list, or under a name."""
    value = stated.value
    if len(stated.key) > MAX_NESTING:
        raise stated.refusal(TOO_DEEP)
    if isinstance(value, list) and all(map(_is_board, value)):
        for index in range(len(value)):
            yield from _boards(stated.part(index))
    elif isinstance(value, dict) and all(_names_board(*item) for item in value.items()):
        for name in value:
            for outline in _boards(stated.part(name)):
                outline.settings += [("title", stated._replace(value=str(name)))] * (len(value) > 1)
                yield outline
    else:
        outline = Outline(stated.document.source)
        _add_list(outline, stated, None)
        yield outline


def _is_board(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if any(meaning_of(key) in (*_LISTS, "squares", "size") for key in value):
        return not _is_record(value)
    return bool(value) and all(_names_board(*item) for item in value.items())


def _names_board(key: Any, value: Any) -> bool:
    boards = value if isinstance(value, list) else [value]
    is_name = as_whole(key) is None and meaning_of(key) is None
    return is_name and bool(boards) and all(map(_is_board, boards))


def _is_record(value: dict[Any, Any]) -> bool:
    """Whether it is one jump or one square."""
    roles = set(map(role_of, value))
    has_list = any(
        meaning_of(key) in (*_LISTS, "squares") and isinstance(inner, dict | list)
        for key, inner in value.items()
    )
    is_jump = {"start", "end"} <= roles or {"low", "high"} <= roles
    is_square = any(is_square_number(key) and as_whole(value[key]) is not None for key in value)
    return (is_jump or is_square) and not has_list


def _add_list(outline: Outline, stated: Stated, kind: Kind | None) -> None:
    """What stands under `board` or `snakes` may be a list, or a group of more keys."""
    value = stated.value
    if len(stated.key) > MAX_NESTING:
        raise stated.refusal(TOO_DEEP)
    is_worded = isinstance(value, dict) and any(str(key)[:1].isalpha() for key in value)
    is_group = is_worded and (
        not stated.key or (any(map(meaning_of, value)) and not _is_record(value))
    )
    if not is_group:
        outline.lists.append(Listing(stated, kind))
        return
    has_lists = any(meaning_of(key) in _LISTS for key in value)
    for key in value:
        if not has_lists and isinstance(value[key], dict) and _names_lists(key, value[key]):
            _add_list(outline, stated.part(key), kind)
        else:
            add_key(outline, stated.part(key), kind)


def _names_lists(key: Any, group: dict[Any, Any]) -> bool:
    """Whether it is like `level: {snakes: [...]}`, and not like `colours: {snakes: red}`."""
    lists = (group[name] for name in group if meaning_of(name) in _LISTS)
    return meaning_of(key) is None and any(isinstance(inner, dict | list) for inner in lists)


def add_key(outline: Outline, stated: Stated, kind: Kind | None) -> None:
    key, value = stated.key[-1], stated.value
    meaning = meaning_of(key)
    if word(key) == "layout" and isinstance(value, list) and _has_numbers(value):
        outline.settings.append(("layout", stated))
    holds_list = meaning in _LISTS or (meaning == "squares" and isinstance(value, dict | list))
    holds_sides = meaning in ("size", "side") and isinstance(value, dict)
    if meaning in ("ladders", "snakes") and str(value).isdigit():
        outline.settings.append((f"{_LISTS[meaning]}_count", stated))
    elif holds_list or holds_sides:
        _add_list(outline, stated, _LISTS.get(str(meaning)) or kind)
    elif kind and word(key) == "count":
        outline.settings.append((f"{kind}_count", stated))
    elif meaning and not kind:  # a `length` among the snakes is not the board's
        outline.settings += [(meaning, stated)] * (value is not None)
    else:
        outline.unread.append(stated.unknown(suggestion(word(key), [*OWN_KEYS, *_LISTS])))
        if is_harmless(key):
            _add_play_within(outline, stated)


def _add_play_within(outline: Outline, group: Stated) -> None:
    """A key about players or drawing may hold one about play, as `players: {start: 1}` does."""
    name = group.key[-1]
    is_about_board = word(name) in ("layout", "meta", "metadata")  # unlike `font: {size: 12}`
    for key, value in group.value.items() if isinstance(group.value, dict) else ():
        meaning, stated = meaning_of(key), group.part(key)
        if not (value and _has_numbers(listed(value))):
            continue
        if meaning in ("start", "end", "goal", "dice_count", "die_sides", *_EFFECTS):
            move = f"move it out of {shown(name)}, or remove it"
            outline.unread.append(stated.unknown(move))
        elif meaning == "squares" or word(key) == "rows" or (is_about_board and meaning in _SIZES):
            outline.settings.append(("size_hint", stated))


def _has_numbers(values: list[Any]) -> bool:
    return all(as_whole(each) is not None for value in values for each in listed(value))
