"""Words and labelled matrices as LaTeX that any engine can set."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

_COMMANDS = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*"},  # or a row's `\\` would take them as options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "–": r"\textendash{}",  # as a letter, it would vanish under LuaLaTeX with T1 fonts
    "−": r"\ensuremath{-}",
    "→": r"\ensuremath{\rightarrow}",
    "∞": r"\ensuremath{\infty}",
    "≤": r"\ensuremath{\leq}",
    "≥": r"\ensuremath{\geq}",
    "±": r"\ensuremath{\pm}",
    "≈": r"\ensuremath{{\approx}}",
}
_KNOWN_TO_PDFLATEX = {*map(chr, range(0x180)), *"—‘’“”„…•€"} - set("ĦħĸĿŀŉŦŧſ")


def escape(words: str) -> str:
    """LaTeX that prints exactly these words."""
    line = unicodedata.normalize("NFC", " ".join(str(words).split()))
    escaped = "".join(_letter(c) for c in line if unicodedata.category(c) not in ("Cc", "Cn", "Cs"))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", escaped)  # a pair would make one glyph


def _letter(letter: str) -> str:
    if letter in _COMMANDS or letter in _KNOWN_TO_PDFLATEX:
        return _COMMANDS.get(letter, letter)
    # pdfLaTeX would stop at it, so there it is given by number.
    return rf"\ifdefined\Umathcode {letter}\else{{[}}U+{ord(letter):04X}{{]}}\fi{{}}"


def matrix_as_latex(
    name: str, values: Iterable[Iterable[Any]], rows: Sequence[Any], columns: Sequence[Any]
) -> str:
    """An `array` with the labels along its top and side, which MathJax can set too."""
    body = (
        " & ".join([_label(label), *map(_number, row)])
        for label, row in zip(rows, values, strict=True)
    )
    lines = [
        rf"\begin{{array}}{{c|{'c' * len(columns)}}}",
        " & ".join([name, *map(_label, columns)]) + r" \\ \hline\rule{0pt}{2.6ex}",
        " \\\\[3pt]\n".join(body),
        r"\end{array}",
    ]
    return "\n".join(lines)


def _label(label: Any) -> str:
    if type(label) is int:
        return str(label)
    words = str(label)
    in_old_fonts = words.isascii() and '"' not in words
    encoding = "" if in_old_fonts else r"\fontencoding{T1}\selectfont "
    return rf"\textrm{{{encoding}{escape(words)}}}"


def _number(value: Fraction | float) -> str:
    if not isinstance(value, Fraction):
        return re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", f"{value:.4g}")
    above, below = (f"{Decimal(part):f}" for part in value.as_integer_ratio())  # of any length
    return above if below == "1" else rf"\frac{{{above}}}{{{below}}}"
