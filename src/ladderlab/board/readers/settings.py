"""The settings of a document, put in our own terms: the size, the dice, the special squares."""

import re
from typing import Any

from ladderlab.board.draft import Draft
from ladderlab.board.listed import Stated
from ladderlab.board.readers.keys import Outline
from ladderlab.board.words import Kind, words_in
from ladderlab.reading.fields import as_whole, listed, shown, text

MAX_GRID_SIDE = 200  # a greater width is likelier to be in pixels
_PARTS_OF_DICE = {
    **dict.fromkeys(("count", "number", "num", "n", "amount"), "dice_count"),
    **dict.fromkeys(("sides", "faces", "size", "max"), "die_sides"),
}
_EFFECTS = ("miss_turns", "roll_again")
_COUNTS: dict[str, Kind] = {"ladder_count": "ladder", "snake_count": "snake"}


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
