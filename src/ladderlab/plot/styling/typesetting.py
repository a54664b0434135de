"""Setting text in any script: measuring it, breaking it into lines, and readying it to be drawn."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from ladderlab.plot.styling.embedding import embedded_fonts
from ladderlab.plot.styling.fonts import Families, families_for, warn_of_missing_letters
from ladderlab.plot.styling.wording import writable

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_CLOSING = "、。，．！？：；）」』》"
_WORD = re.compile(f" ?(?:[{_IDEOGRAPHS}][{_CLOSING}]*|[^ {_IDEOGRAPHS}]+)")
"""What a line keeps together, with any space before it. Chinese may break after any letter."""
_VIRAMA = 9  # the combining class of a sign that joins two consonants
TRUETYPE: Any = {"pdf.fonttype": 42, "ps.fonttype": 42}
"""Journals frown on Type 3. A PDF follows both, the second in how many pieces it cuts a font."""


def width(text: str) -> float:
    """How far a text advances in the current font, at size 1."""
    return _advance(text, families_for(text))


def words_of(text: str) -> list[str]:
    return _WORD.findall(writable(" ".join(text.split())))


def lines_of(text: str, room: float) -> list[str]:
    """The lines of a text, none wider than `room` at size 1."""
    lines, used = list[str](), 0.0
    for word in words_of(text):
        for piece in [word] if width(word.lstrip()) <= room else _syllables(word):
            if lines and used + width(piece) <= room:
                lines[-1] += piece
                used += width(piece)
            else:
                lines.append(piece.lstrip())
                used = width(lines[-1])
    return lines


def outline(text: str) -> Path:
    """A text's shape at size 1, from the left of its baseline."""
    return _outline(text, families_for(text))


def is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((way for way in directions if way in ("L", "R", "AL")), "L") != "L"


def isolated(text: str) -> str:
    """A user's words for a line of English, whose order Arabic or Hebrew would otherwise turn."""
    return f"\N{LEFT-TO-RIGHT MARK}{text}\N{LEFT-TO-RIGHT MARK}" if is_right_to_left(text) else text


def _syllables(word: str) -> Iterator[str]:
    """The smallest pieces that a word may be cut into: each letter with its marks."""
    piece = word[0]
    for letter in word[1:]:
        joined = piece == " " or letter in _CLOSING or unicodedata.combining(piece[-1]) == _VIRAMA
        if not joined and not unicodedata.category(letter).startswith("M"):
            yield piece
            piece = ""
        piece += letter
    yield piece


@lru_cache(20_000)
def _advance(text: str, families: Families) -> float:
    """Matplotlib measures ink, so the text is put between two bars."""
    if not text:
        return 0
    return (_ink(f"|{text}|", families) - _ink("||", families)) / text_to_path.FONT_SCALE


@lru_cache(16)
def _ink(text: str, families: Families) -> float:
    font = FontProperties(family=list(families), size=text_to_path.FONT_SCALE)
    with warnings.catch_warnings(action="ignore"):  # a missing letter is reported once, on saving
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


@lru_cache(4096)
def _outline(text: str, families: Families) -> Path:
    font = FontProperties(family=list(families))
    with warnings.catch_warnings(action="ignore"):
        points, codes = text_to_path.get_text_path(font, text, ismath=False)
    shape = Path(points, codes or None)
    return Path(shape.vertices / text_to_path.FONT_SCALE, shape.codes)  # type: ignore[operator]


class PlacedText(Text):
    """One level line from the left of its baseline, drawn without being measured first."""

    def draw(self, renderer: Any) -> None:
        if not (self.get_visible() and self.get_text()):
            return
        x, y = self.get_transform().transform(self.get_position())
        y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        renderer.draw_text(pen, x, y, self.get_text(), self.get_fontproperties(), 0, mtext=self)
        pen.restore()


def drawn_artists(artist: Artist) -> Iterator[Artist]:
    """As `findobj`, but without making ticks for axes that are hidden."""
    yield artist
    has_no_ticks = isinstance(artist, Axes) and not artist.axison
    for child in artist.get_children():
        if not (has_no_ticks and isinstance(child, Axis)):
            yield from drawn_artists(child)


@contextmanager
def typeset(figure: Figure, embed: bool = False) -> Iterator[None]:
    """Draw or save a figure inside this. A format that holds its fonts needs `embed`."""
    texts = [artist for artist in drawn_artists(figure) if isinstance(artist, Text)]
    for text in texts:
        words, families = writable(text.get_text()), tuple(text.get_fontfamily())
        text.set_text(words)
        if not words.isascii():
            text.set_fontfamily(families := families_for(words, families))
            warn_of_missing_letters(words, families)
        text.set_fontfeatures(["-liga"])  # a ligature would embed the font twice
    with (
        mpl.rc_context(TRUETYPE),
        embedded_fonts(texts if embed else []),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield
