"""Where the pipeline's own files are, and how a name in the config finds a user's file."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from ladderlab.errors import InputError
from ladderlab.reading.fields import suggestion

_PACKAGE = Path(__file__).parents[1]
PIPELINE = _PACKAGE / "pipeline" if (_PACKAGE / "pipeline").is_dir() else _PACKAGE.parents[1]
"""The folder with the Snakefile: inside the package once installed, or else the checkout."""


def config_file() -> Path:
    """The current folder's config if it has one, and otherwise the shipped one."""
    own = Path("config/config.yaml")
    return own if own.exists() else PIPELINE / own


def find_file(name: str, folder: str, suffixes: Sequence[str], near: Path = Path()) -> Path:
    """A path (from here, or from `near`), or a name in `config/<folder>`, or a shipped name."""
    homes = [Path("config", folder), PIPELINE / "config" / folder]
    for home in (Path(), near, *homes):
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
        fix = suggestion(name, sorted(known)) if known and "/" not in name else "check the path"
        raise InputError(f"no file '{name}', here or in config/{folder}; {fix}")
    return found[0]


def _stem(path: Path) -> str:
    return unicodedata.normalize("NFC", path.stem)


def slug(name: str) -> str:
    """A name made safe for folders, wildcards and LaTeX: letters, digits, `-` and `_`."""
    words = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", name))
    return words.strip("-")[:60] or "unnamed"
