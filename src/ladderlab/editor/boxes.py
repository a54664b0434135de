"""The page's boxes: the values that they show and take, and refusals in their own words."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.formats.documents import parse_document

BOXES = {
    "title": ("Title", "a few words, such as Our garden"),
    "squares": ("Squares", "a whole number, such as 100"),
    "columns": ("Columns", "a whole number, such as 10"),
    "goal": ("Winning square", "a square, such as 63"),
    "from": ("From", "a square, such as 4"),
    "to": ("To", "a square, such as 14"),
    "label": ("Label", "a few words, such as Forgot to wash"),
    "miss_turns": ("misses turns", "a whole number from 0 to 100, such as 1"),
    "move": ("moves on, or back", "a number of squares, such as 3, or -3 to go back"),
    "go_to": ("goes to square", "a square or several, such as 1, 20"),
    "hold": ("waits for a roll of", "a roll or several, such as 1, 6, or the word rescue"),
    "roll_again": ("rolls again", "a tick, or none"),
    "repeat_move": ("moves as far again", "a tick, or none"),
    "die": ("Die", "its sides, such as 6, or 2d6 for two dice"),
    "finish": ("A roll past the last square", "one from its list"),
    "meeting": ("Landing on another player", "one from its list"),
    "extra_roll_on": ("Roll again after", "a roll or several, such as 6, or the word doubles"),
    "enter_on": ("Leave the start on", "a roll or several, such as 1, 6"),
    "start": ("Start on square", "a square, such as 1, or 0 to start off the board"),
    "three_in_a_row": ("A third extra roll in a row", "one from its list"),
    "restart_square": ("Sent back to square", "a square, such as 1"),
    "ladder_chance": ("Chance to climb", "0 to 1, such as 0.5 or 1/3"),
    "optional_ladders": ("A ladder may be declined", "a tick, or none"),
    "chain_jumps": ("One jump can lead to another", "a tick, or none"),
    "dice": ("Dice to choose from", "two dice or more, such as 4, 6"),
    "throws": ("Throws that go straight to a square", 'a table, such as {0: {"4,5": 53}}'),
    "players": ("Players", "a whole number from 1 to 12, such as 4"),
    "seconds_per_turn": ("Seconds a roll", "a time of up to 3,600, such as 10"),
    "target": ("Aim for", "a length above 0 and up to a million, such as 15"),
    "ladders": ("Ladders in all", "a whole number, such as 8"),
    "snakes": ("Snakes in all", "a whole number, such as 8"),
}
"""By the key that a file would use: the box's name on the page, and what it takes."""
_KEY = re.compile(r"'(\w+)'|\b([a-z]+(?:_[a-z]+)+)\b")
_UNREADABLE = re.compile(r"is not allowed;|is not a whole number|, line \d")


def box_name(key: str) -> str:
    return f"“{BOXES[key][0]}”" if key in BOXES else shown(key)


def in_box_words(error: InputError) -> str:
    """One of the library's messages, with the name of a box wherever it has a file's key."""
    message = re.sub(r"set (\w+): false", r"untick \1", str(error))
    return _KEY.sub(lambda m: box_name(m[1] or m[2]) if (m[1] or m[2]) in BOXES else m[0], message)


@contextmanager
def blaming(key: str, typed: Any) -> Iterator[None]:
    """Reword a refusal as one of what was typed in this box, with an example."""
    try:
        yield
    except InputError as error:
        if key not in BOXES:
            raise
        name, takes, message = box_name(key), BOXES[key][1], in_box_words(error)
        if _UNREADABLE.search(message):
            value = "empty" if typed in (None, "") else shown(typed).strip("'")
            raise InputError(f"{name} cannot be {value}; give {takes}") from None
        example = f". It takes {takes}" if key in error.key and "such as" not in message else ""
        raise InputError(f"{name}: {message}{example}") from None


def from_box(typed: Any, name: str) -> Any:
    """What a board file would mean by this text, where `1, 6` is a list too. Nothing is None."""
    if not isinstance(typed, str):
        return typed
    if not (typed := typed.encode(errors="replace").decode().strip()):
        return None
    if "," in typed and not typed.startswith("{") and (name == "dice" or typed[0] != "["):
        typed = f"[{typed}]"
    return parse_document(typed, name).data


def in_box(value: Any) -> str | bool:
    """Text that `from_box` reads back, or the state of a tick box."""
    if isinstance(value, bool | str):
        return value
    if value in (None, [], {}):
        return ""
    return ", ".join(map(_written, value)) if isinstance(value, list) else _written(value)


def _written(value: Any) -> str:
    if isinstance(value, dict):
        keys = (key if str(key).isdigit() else json.dumps(key) for key in value)
        pairs = zip(keys, map(_written, value.values()), strict=True)
        return "{" + ", ".join(f"{key}: {item}" for key, item in pairs) + "}"
    return f"[{in_box(value)}]" if isinstance(value, list) else str(value)
