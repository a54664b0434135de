"""The fonts inside a PDF. Matplotlib is handed a small TrueType copy of each, cut by fontTools.

Given the fonts themselves, it labels an OpenType one as TrueType without converting it, so that
Ghostscript and MuPDF show none of its letters. And it takes the whole font apart for every file,
which costs as much as drawing a figure. A copy is made once, and kept for other jobs.
"""

import hashlib
import string
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

from ladderlab.base.atomic import atomic
from ladderlab.base.environment import scratch_folder

_USUAL_LETTERS = string.printable + "−–—≈±×→…“”‘’·"
"""They are in every copy, so that one serves most figures, and any ticks that are made later."""
_MAX_CURVE_ERROR = 0.5  # in the font's units, of which a letter has 1,000 or more


@contextmanager
def embedded_fonts(texts: Sequence[Text]) -> Iterator[None]:
    """Set these texts in copies of their fonts, while they are saved as PDF or PostScript."""
    words = "".join(text.get_text() for text in texts)
    forms = (unicodedata.normalize(form, words) for form in ("NFC", "NFD"))  # shaping uses either
    letters = "".join(sorted(set(_USUAL_LETTERS).union(words, *forms)))
    usual, listed = [text.get_fontproperties() for text in texts], len(fontManager.ttflist)
    try:
        for text, font in zip(texts, usual, strict=True):
            text.set_fontproperties(_in_copies(font, text.get_text(), letters))
        yield
    finally:
        del fontManager.ttflist[listed:]
        for text, font in zip(texts, usual, strict=True):
            text.set_fontproperties(font)


def _in_copies(font: FontProperties, words: str, letters: str) -> FontProperties:
    copy, (first, *others) = font.copy(), font.get_family()
    file = _file_of(font, first)
    if not others or all(get_font(file).get_char_index(ord(c)) for c in set(words) - {"\n"}):
        copy.set_file(_small_copy(file, letters))
    else:  # one font falls back on another only by name
        files = [_small_copy(_file_of(font, family), letters) for family in (first, *others)]
        fontManager.ttflist += [FontEntry(str(path), name=path.stem) for path in files]
        copy.set_family([path.stem for path in files])
    return copy


def _file_of(font: FontProperties, family: str) -> Any:
    alone = font.copy()
    alone.set_family([family])
    alone.set_size(10)  # each size would be looked up afresh
    return findfont(alone)


def _small_copy(file: Any, letters: str) -> Path:
    if not (path := _place_of_copy(file, letters)).exists():
        from fontTools import subset  # slow to import

        options = subset.Options(
            font_number=getattr(file, "face_index", 0),
            layout_features=["*"],
            legacy_kern=True,
            hinting=False,
            notdef_outline=True,
        )
        options.drop_tables += ["FFTM", "MATH"]
        with subset.load_font(str(file), options) as font, atomic(path) as partial:
            subsetter = subset.Subsetter(options)
            subsetter.populate(text=letters)
            subsetter.subset(font)
            if "glyf" not in font:
                _convert_to_truetype(font)
            font.save(partial)
    return path


@lru_cache(256)
def _place_of_copy(file: Any, letters: str) -> Path:
    dates = [Path(path).stat().st_mtime_ns for path in (file, __file__)]
    key = ascii([file, getattr(file, "face_index", 0), dates, letters])
    return scratch_folder() / "fonts" / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.ttf"


def _convert_to_truetype(font: Any) -> None:
    """Replace an OpenType font's cubic outlines by quadratic ones."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    glyphs = {}
    for name, outline in font.getGlyphSet().items():
        pen = TTGlyphPen(None)
        outline.draw(Cu2QuPen(pen, _MAX_CURVE_ERROR, reverse_direction=True))
        glyphs[name] = pen.glyph()
    for table in {"CFF ", "CFF2", "VORG"} & set(font.keys()):
        del font[table]
    font.sfntVersion, font.recalcBBoxes = "\0\1\0\0", True
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({n: (font["hmtx"][n][0], g.xMin) for n, g in glyphs.items()})
    builder.setupMaxp()
