"""The page's boxes: the values that they show and take, and refusals in their own words."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.formats.documents import parse_document

PAGE = Path(__file__).with_name("page")


def _boxes_in(page: str) -> Iterator[tuple[str, tuple[str, str]]]:
    for label, tag in re.findall(r"<label[^>]*>([^<]+?)\s*<(?:input|select)([^>]*)", page):
        given = dict(re.findall(r'([\w-]+)="([^"]*)"', tag))
        if given.keys() & {"data-edit", "title"}:
            key = given.get("data-key") or given.get("name") or given["data-edit"]
            yield key, (label, html.unescape(given.get("title", "one of its choices")))


BOXES = dict(_boxes_in((PAGE / "index.html").read_text("utf-8")), title=("Title", "a few words"))
"""By the key that a file would use: the box's name on the page, and what it takes."""
_KEY = re.compile(r"'(\w+)'|\b([a-z]+(?:_[a-z]+)+)\b")
_UNREADABLE = re.compile(r"is not (allowed;|a whole number|a range)|^a length of|, line \d")


def box_name(key: str) -> str:
    return f"“{BOXES[key][0]}”" if key in BOXES else shown(key)


def in_box_words(error: InputError) -> str:
    """One of the library's messages, with the name of a box wherever it has a file's key."""
    message = re.sub(r"set (\w+): false", r"untick \1", str(error))
    message = re.sub(r"'(\w+): (\w+)'", r"'\1' set to \2", message)
    return _KEY.sub(lambda m: box_name(m[1] or m[2]) if (m[1] or m[2]) in BOXES else m[0], message)


@contextmanager
def blaming(key: str, typed: Any) -> Iterator[None]:
    """Reword a refusal as one of what was typed in this box, with an example."""
    try:
        yield
    except InputError as error:
        if key not in BOXES:
            raise InputError(in_box_words(error)) from None
        name, takes, message = box_name(key), BOXES[key][1], in_box_words(error)
        if _UNREADABLE.search(message):
            value = "empty" if typed in (None, "") else shown(typed).strip("'")
            raise InputError(f"{name} cannot be {value}; give {takes}") from None
        example = f". It takes {takes}" if key in error.key and "such as" not in message else ""
        raise InputError(f"{name}: {message}{example}") from None


def from_box(typed: Any, name: str) -> Any:
    """What a board file would mean by this text, where `1, 6` is a list too. Nothing is None."""
    if not isinstance(typed, str) or name in ("label", "draw"):  # people's own words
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
