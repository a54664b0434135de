"""How a name in the config finds a user's file."""

import re
import unicodedata
from collections.abc import Sequence
from contextvars import ContextVar
from itertools import takewhile
from pathlib import Path

from ladderlab.base.errors import InputError
from ladderlab.base.fields import suggestion
from ladderlab.base.sources import PIPELINE

MAX_SLUG_LENGTH = 60
_WORD_BREAK = re.compile(r"[^\w-]+")
PROJECT: ContextVar[Path] = ContextVar("project", default=Path())
"""The folder with the user's `config/`, if a Snakefile's `workdir:` has moved away from it."""


def find_file(name: str, folder: str, suffixes: Sequence[str], near: Path = Path()) -> Path:
    """A path (from here, or from `near`), or a name in `config/<folder>`, or a shipped name."""
    homes = [PROJECT.get() / "config" / folder, PIPELINE / "config" / folder]
    places = (Path(), PROJECT.get(), near, *homes)
    for home in places:
        if (path := home / Path(name).expanduser()).is_file() and path.suffix:
            return path
    known: dict[str, list[Path]] = {}
    for home in reversed(homes):
        files = sorted(path for path in home.glob("*") if path.suffix.lower() in suffixes)
        known |= {_stem(f): [other for other in files if _stem(other) == _stem(f)] for f in files}
    found = known.get(unicodedata.normalize("NFC", name), [])
    if len(found) > 1:
        raise InputError(f"'{name}' could be {found[0]} or {found[1]}; give the whole file name")
    if not found:
        if bare := [home / name for home in places if (home / name).is_file()]:
            return bare[0]
        fix = suggestion(name, sorted(known)) if known and "/" not in name else "check the path"
        raise InputError(f"no file '{name}', here or in config/{folder}; {fix}")
    return found[0]


def _stem(path: Path) -> str:
    return unicodedata.normalize("NFC", path.stem)


def slug(name: str) -> str:
    """A name made safe for folders, wildcards and LaTeX: letters, digits, `-` and `_`.

    Letters keep their marks, such as the vowel signs of Hindi and Thai, which `\\w` does not match.
    """
    words = _WORD_BREAK.sub(_marks_then_dash, unicodedata.normalize("NFC", name))
    return words.strip("-")[:MAX_SLUG_LENGTH] or "unnamed"


def _marks_then_dash(gap: re.Match[str]) -> str:
    after_letter = gap.string[: gap.start()][-1:].isalpha()
    marks = "".join(takewhile(_is_mark, gap[0])) if after_letter else ""
    return marks if marks == gap[0] else f"{marks}-"


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")
