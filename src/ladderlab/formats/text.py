"""Bytes from a user's file, as text."""

import math
from pathlib import Path

import charset_normalizer

from ladderlab.base.errors import InputError

MAX_FILE_BYTES = 32 * 2**20
_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]


def read_bytes(path: Path) -> bytes:
    """A file's contents, if it is within the size limit."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file in it")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file; check its name and folder") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check that you can open it") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_FILE_BYTES >> 20} MB a file; split it")
    return data


def read_text(path: Path) -> str:
    """A file's text with Unix line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    data = read_bytes(path)
    allowed = _WIDE if b"\0" in data else _NARROW
    # The library prefers what looks like prose. Our files are digits and keys, so ASCII counts.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False
    )
    text = max(map(str, matches), key=_ascii_share, default="\0")
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore")) / (len(text) or 1)
