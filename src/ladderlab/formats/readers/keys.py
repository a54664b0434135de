"""The keys of a document: sorted by what they say, and then put in our own terms.

`outlines` finds each board's settings and lists. `draft_of` turns the settings into a size, a die
and special squares. A key that is not known is never dropped.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ladderlab.base.fields import as_whole, listed, shown, suggestion, text, word
from ladderlab.boards.rules import RULE_NAMES, SAFE_SQUARES
from ladderlab.formats.documents import MAX_NESTING, TOO_DEEP, Document
from ladderlab.formats.draft import Draft, Stated, Unread
from ladderlab.formats.words import Kind, is_harmless, is_square_number, role_of, words_in

OWN_KEYS = (
    *("title", "source", "squares", "columns", "track", "goal"),
    *("labels", "special", "cards", "paths", "rules"),
)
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
_SIZES = ("size", "side", "height")
_LISTS: dict[str, Kind | None] = {"ladders": "ladder", "snakes": "snake", "jumps": None}
MAX_GRID_SIDE = 200  # a greater width is likelier to be in pixels
_PARTS_OF_DICE = {
    **dict.fromkeys(("count", "number", "num", "n", "amount"), "dice_count"),
    **dict.fromkeys(("sides", "faces", "size", "max"), "die_sides"),
}
_EFFECTS = ("miss_turns", "roll_again")
_COUNTS: dict[str, Kind] = {"ladder_count": "ladder", "snake_count": "snake"}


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
    # Outside `rules`, people's files give the pieces in the box as `tokens`.
    rules = ((name, name.replace("_", "")) for name in RULE_NAMES if name != "tokens")
    spellings = [*_MEANINGS.items(), *rules]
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
    has_token_rules = any(meaning_of(key) in ("paths", "stack", "entry") for key in value)
    for key in value:
        if has_token_rules and word(key) == "tokens":
            outline.settings.append(("tokens", stated.part(key)))
        elif not has_lists and isinstance(value[key], dict) and _names_lists(key, value[key]):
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
        fix = SAFE_SQUARES * ("safe" in words_in(key))
        fix = fix or suggestion(word(key), [*OWN_KEYS, *_LISTS])
        outline.unread.append(stated.unknown(fix))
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
        if meaning in ("start", "starts", "end", "goal", "dice_count", "die_sides", *_EFFECTS):
            move = f"move it out of {shown(name)}, or remove it"
            outline.unread.append(stated.unknown(move))
        elif meaning == "squares" or word(key) == "rows" or (is_about_board and meaning in _SIZES):
            outline.settings.append(("size_hint", stated))


def _has_numbers(values: list[Any]) -> bool:
    return all(as_whole(each) is not None for value in values for each in listed(value))


def draft_of(outline: Outline) -> Draft:
    """A draft with everything but the jumps."""
    draft = Draft(outline.source, unread=list(outline.unread))
    for meaning, stated in outline.settings:
        if meaning in ("title", "source"):
            draft.state(meaning, _text(meaning, stated))
        elif meaning == "dice":
            _add_dice(draft, stated)
        elif meaning in ("size", "side") and (sides := _two_sides(stated.value)):
            draft.state("width", stated._replace(value=sides[0]))
            draft.state("height", stated._replace(value=sides[1]))
        elif meaning in _COUNTS:
            draft.counts.append((_COUNTS[meaning], stated))
        elif meaning == "size_hint":
            draft.size_hints.append(stated)
        elif meaning == "layout":
            if not outline.lists:
                raise stated.refusal("'layout' may list the jumps; if so, call it 'board'")
        else:
            draft.state(meaning, stated)
    _settle_grid(draft)
    _settle_end(draft)
    _settle_die(draft)
    _settle_effects(draft)
    return draft


def _text(meaning: str, stated: Stated) -> Stated:
    if not isinstance(value := text(stated.value), str):
        raise stated.refusal(f"the {meaning} is not text; put it in quotes")
    return stated._replace(value=value)


def _two_sides(value: Any) -> list[Any]:
    sides = re.split("[xX×*]", value) if isinstance(value, str) else value
    return sides if isinstance(sides, list) and len(sides) == 2 else []


def _settle_grid(draft: Draft) -> None:
    side, width, height = (draft.settings.pop(name, None) for name in ("side", "width", "height"))
    if side and (width or height):
        raise side.refusal("both a side and a width or height are given; keep one")
    width, height = width or side or draft.settings.get("columns"), height or side
    if width and height:
        across, up = width.whole(), height.whole()
        may_be_pixels = max(across, up) > MAX_GRID_SIDE and height.document.data is not None
        if min(across, up) < 1 or may_be_pixels:
            fix = "give the number of 'squares' instead"
            raise height.refusal(f"{across} by {up} may not be in squares; {fix}")
        draft.state("squares", height._replace(value=across * up))
        draft.notes += (
            [f"{shown(side.key[-1])} is the side, so {across**2} squares"] if side else []
        )
    elif height:
        draft.size_hints.append(height)
        draft.ignored.append(shown(height.key[-1]))
    elif width and "columns" not in draft.settings:
        draft.size_hints.append(width)
    if width:
        draft.state("columns", width)


def _settle_end(draft: Draft) -> None:
    if end := draft.settings.pop("end", None):
        is_sized = draft.settings.keys() & {"squares", "size"}
        draft.state("goal" if is_sized else "squares", end)
        draft.notes.append(f"{shown(end.key[-1])} is the winning square")


def _add_dice(draft: Draft, stated: Stated) -> None:
    """Outside `rules`, `dice` describes the one throw, and is not a choice."""
    value, number = stated.value, as_whole(stated.value)
    if isinstance(value, dict) and None in map(as_whole, value):
        for key in value:
            _add_part_of_dice(draft, stated.part(key))
    elif words_in(stated.key[-1]) == ["die"] or (isinstance(value, str) and number is None):
        draft.state("die", stated)
    elif number in (1, 6) or value == [1, 2, 3, 4, 5, 6]:
        draft.state("die", stated._replace(value=6))
        draft.notes.append(f"{shown(stated.key[-1])} is one die of six sides")
    else:
        either = f"{shown(value)} could count the dice or their sides"
        raise stated.refusal(f"{either}; write die: 2d6 for two dice, or die: 2 for two sides")


def _add_part_of_dice(draft: Draft, stated: Stated) -> None:
    key = stated.key[-1]
    if meaning := _PARTS_OF_DICE.get("".join(words_in(key))):
        draft.state(meaning, stated)
    else:
        draft.unread.append(stated.unknown("give the dice a 'count' and 'sides'"))


def _settle_die(draft: Draft) -> None:
    count, sides = (draft.settings.pop(name, None) for name in ("dice_count", "die_sides"))
    if sides and isinstance(sides.value, list) and (not count or count.whole() == 1):
        draft.state("die", sides)
    elif stated := count or sides:
        dice = f"{count.whole() if count else 1}d{sides.whole() if sides else 6}"
        draft.state("die", stated._replace(value=dice))
        draft.notes += [f"a roll is the sum of {dice}"] * (not dice.startswith("1d"))


def _settle_effects(draft: Draft) -> None:
    """`skipTurn: [10, 28]` lists squares; `skipTurn: {10: 2}` also says how many turns."""
    special: dict[int, dict[str, Any]] = {}
    for effect in _EFFECTS:
        if not (stated := draft.settings.pop(effect, None)):
            continue
        value, usual = stated.value, 1 if effect == "miss_turns" else True
        squares = re.split(r"[,;\s]+", value) if isinstance(value, str) else listed(value)
        amounts = value.items() if isinstance(value, dict) else ((s, usual) for s in squares)
        if not isinstance(value, dict | list) and len(squares) == 1:
            either = f"{shown(stated.key[-1])} may be a square or a rule"
            raise stated.refusal(f"{either}; list its squares, as in [10, 28]")
        for square, amount in amounts:
            special.setdefault(stated._replace(value=square).whole(), {})[effect] = amount
        draft.notes.append(f"{shown(stated.key[-1])} lists the squares with {effect}")
        origin = stated
    if special:
        draft.state("special", origin._replace(value=special))
