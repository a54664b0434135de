"""The words that people's files use for the parts of a board."""

import re
from functools import lru_cache
from typing import Any, Literal

from ladderlab.base.fields import as_whole, word
from ladderlab.formats.rows import ERROR_VALUE


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


Kind = Literal["snake", "ladder"]
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("snake", "snakes", "chute", "chutes", "slide", "slides", "s", "c"), "snake"),
    **dict.fromkeys(("ladder", "ladders", "l"), "ladder"),
}
ROLES = {
    **dict.fromkeys(("from", "start", "head"), "start"),
    **dict.fromkeys(("to", "end", "tail"), "end"),
    **dict.fromkeys(("type", "kind"), "kind"),
}
RARER_ROLES = {
    **dict.fromkeys(("source", "src", "origin", "begin", "entry", "mouth"), "start"),
    **dict.fromkeys(("destination", "dest", "dst", "target", "exit", "finish", "goto"), "end"),
    **dict.fromkeys(("lower", "low", "bottom", "base", "foot"), "low"),
    **dict.fromkeys(("upper", "high", "top"), "high"),
}
SQUARE_WORDS = _words("square position pos cell tile field space")
NUMBER_WORDS = _words("id number no num index")
PLAIN_WORDS = _words("normal plain empty none regular blank default n")

_HARMLESS = _words(
    """player name nickname token avatar colour color fill stroke theme style image img icon sprite
    texture background bg font sound music animation layout drawing display render ui gui window
    screen canvas pixel px x y coordinate coord rotation description comment note remark author
    version date created updated exported id uuid label schema language meta metadata message
    caption emoji curve thickness radius margin padding opacity year timestamp citation"""
)
_QUALIFIERS = _words(
    """number num no n of count max min total list board game snake ladder chute square cell tile
    size width height path file url at by is primary secondary"""
)
_PLAY = re.compile(
    r"\b(skip|miss|lose|wait|turn|roll|again|di[ec]e?|bounce|exact|start|goal|win|trap|jail)s?\b"
)
_RULE = re.compile(
    r"\b(skip|miss|lose|wait|extra|another)\w* (\w+ )?(turn|roll|go|throw)s?\b"
    r"|\bturns? (skip|miss|lost)|\b(again|bounces?|exact(ly)?|(two|three) dice)\b"
    r"|^(is )?(skips?|miss(es|ed)?|lose|traps?|jail|active|enabled|disabled|included?|deleted)\b"
    r"( (squares?|yes|no|y|true|false|x))*$"
)
_SIZE_OR_START = re.compile(r"(?i)square|cell|tile|space|size|start|goal|finish")
_DATE_OR_TIME = re.compile(
    r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?T?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}\b)( ?\d\d?:[\d:.+]+)?"
)
_YEAR_OR_SERIAL = re.compile(
    r"(?i)\b(\d\d?\w{0,2} )?((jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w* (\d\d?,? )?)?"
    r"(1[89]|20)\d\d\b|\b(v|p|q|version|edition|draft|level|page|sheet|table|figure|no|player)"
    r"[ .#]{0,3}\d[\d.]*( of \d+)?"
)


def kind_of(value: Any) -> Kind | None:
    """The kind of jump that a word such as `Chute` names, if any."""
    return KINDS.get(word(value)) if isinstance(value, str) else None


def words_in(name: object) -> list[str]:
    """The words of `boardSize`, `board_size` or `BOARD SIZE`, in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


@lru_cache(1024)  # a large file repeats a few keys
def role_of(name: object) -> str | None:
    """Which part of a jump a key such as `destinationTileId` gives."""
    telling = [w for w in words_in(name) if w not in SQUARE_WORDS | NUMBER_WORDS | {"point"}]
    return (ROLES | RARER_ROLES).get("".join(telling))


def is_square_number(name: object) -> bool:
    """Whether a key such as `tileId` numbers a square."""
    words = set(words_in(name))
    return bool(words) and words <= SQUARE_WORDS | NUMBER_WORDS


@lru_cache(1024)
def is_harmless(name: object) -> bool:
    """Whether a key is only about players, colours, drawing or the file itself.

    Every word must be known, so `playerColors` is harmless and `playerSkipsTurn` is not.
    """
    known = _HARMLESS | _QUALIFIERS
    unnumbered = filter(None, (w.rstrip("0123456789") for w in words_in(name)))
    words = {w if w in known else w.removesuffix("s") for w in unnumbered}
    is_in_pixels = len(words) == 2 and words & SQUARE_WORDS and words & {"size", "width", "height"}
    return bool(is_in_pixels or (words & _HARMLESS and words <= known))


def hints_at_play(text: str) -> bool:
    """Whether a heading or a title has any word of play."""
    return bool(_PLAY.search(" ".join(words_in(text))))


def states_rule(text: str) -> bool:
    """Whether it states a rule even with no number, as `Miss a turn` does."""
    return bool(_RULE.search(" ".join(words_in(text))))


def has_number(text: str) -> bool:
    """Whether it has a number that could be about play, unlike `Players: 4` or `Printed 1943`."""
    rest = _DATE_OR_TIME.sub("", text[:1000]) + text[1000:]
    if not re.search(r"\d", rest):
        return bool(ERROR_VALUE.search(text))  # where a spreadsheet lost one
    if as_whole(text) is not None or _SIZE_OR_START.search(rest) or not re.search(r"[^\W\d]", rest):
        return True
    name = re.split(r"[\d:=]", rest, maxsplit=1)[0]
    is_about_the_file = is_harmless(name) and not hints_at_play(rest) and not _names_jumps(name)
    return not is_about_the_file and bool(re.search(r"\d", _YEAR_OR_SERIAL.sub("", rest)))


def _names_jumps(name: str) -> bool:
    return any(map(kind_of, words_in(name)))
