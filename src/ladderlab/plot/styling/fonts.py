"""Which installed fonts set a text, in any script."""

import unicodedata
import warnings
from contextlib import suppress
from functools import cache, lru_cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font

from ladderlab.base.errors import InputError
from ladderlab.base.fields import suggestion

Families = tuple[str, ...]

FALLBACK = "DejaVu Sans"
"""Matplotlib ships it, and it has the signs that stand on squares."""
_GENERIC = ("serif", "sans-serif", "monospace")
_EAST_ASIAN = {
    **dict.fromkeys(("CJK", "IDEOGRAPHIC", "FULLWIDTH", "BOPOMOFO"), "Noto Sans CJK SC"),
    **dict.fromkeys(("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA"), "Noto Sans CJK JP"),
    "HANGUL": "Noto Sans CJK KR",
}


class MissingFont(UserWarning):
    """No installed font has some letters, so they are drawn as boxes."""


def installed(font: str) -> bool:
    if not _is_known(font):
        _add_new_fonts()
    return _is_known(font)


def check_font(font: str, setting: str = "figures.font") -> None:
    if not installed(font):
        fix = suggestion(font, font_manager.get_font_names())
        fix = fix if fix.endswith("?") else f"install it, or use another, such as {FALLBACK}"
        raise InputError(f"{setting}: no font '{font}' here; {fix}")


def families_for(text: str, first: Families = ()) -> Families:
    """These fonts or the current ones, and then others for any letters that they lack."""
    first = first or tuple(mpl.rcParams["font.family"])
    return first if text.isascii() else _with_fallbacks(text, first)


def warn_of_missing_letters(text: str, first: Families = ()) -> None:
    """Name the font to install, for each script of the text that none can set."""
    lacking = _lacking(text, families_for(text, first))
    for font in dict.fromkeys(map(_usual_font, lacking)):
        letter = next(letter for letter in lacking if _usual_font(letter) == font)
        package = "fonts-noto-cjk" if "CJK" in font else "fonts-noto-core"
        cause = f"no installed font has '{letter}' (U+{ord(letter):04X}), so it is drawn as a box"
        fix = f"install {font} (Debian and Ubuntu: {package})" if font else "install one that has"
        warnings.warn(f"{cause}; {fix}, and draw again", MissingFont, stacklevel=2)


@lru_cache(4096)
def _with_fallbacks(text: str, families: Families) -> Families:
    for letter in sorted(_lacking(text, families), key=lambda letter: not letter.isalpha()):
        if _lacking(letter, families) and (family := _family_with(letter)):
            families += (family,)
    return families


def _lacking(text: str, families: Families) -> list[str]:
    visible = (c for c in dict.fromkeys(text) if unicodedata.category(c) not in ("Cc", "Cf"))
    return [c for c in visible if not any(_face(f).get_char_index(ord(c)) for f in families)]


@cache
def _family_with(letter: str) -> str | None:
    _add_new_fonts()
    plain = (f for f in fontManager.ttflist if f.style == "normal" and f.weight == 400)
    names = {font.name for font in plain if not font.name.startswith("Last Resort")}
    usual = _usual_font(letter)
    preferred = sorted(names, key=lambda name: (name != usual, "Sans" not in name, name))
    return next((name for name in preferred if not _lacking(letter, (name,))), None)


def _usual_font(letter: str) -> str:
    """The Noto family for a letter's script; empty for a symbol, which belongs to none."""
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script in _EAST_ASIAN:
        return _EAST_ASIAN[script]
    if unicodedata.category(letter)[0] not in "LM":
        return ""
    return (
        "Noto Sans" if script in ("LATIN", "GREEK", "CYRILLIC") else f"Noto Sans {script.title()}"
    )


def _face(family: str) -> FT2Font:
    return font_manager.get_font(font_manager.findfont(FontProperties(family=[family])))


def _is_known(font: str) -> bool:
    return font.casefold() in {*map(str.casefold, font_manager.get_font_names()), *_GENERIC}


@cache
def _add_new_fonts() -> None:
    """Matplotlib lists the fonts once, and misses any that were installed since."""
    known = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, NotImplementedError):  # damaged, or only bitmaps
            fontManager.addfont(path)
