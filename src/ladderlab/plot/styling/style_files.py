"""A user's Matplotlib style file, as plain settings that a job can be given."""

import re
import warnings
from pathlib import Path

import matplotlib as mpl

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion
from ladderlab.formats.text import read_text

MATPLOTLIB_STYLES = Path(mpl.get_data_path(), "stylelib")
_BEFORE_A_COMMENT = re.compile(r'(?:[^#"]|"[^"]*")*')
_NOT_TAKEN = re.compile(
    r"(backend|interactive|toolbar|timezone|webagg|docstring|pdf|ps|svg|text\.parse_math"
    r"|savefig(?!\.dpi)|figure\.(autolayout|constrained_layout|hooks|raise_window))(\b|_).*"
)
"""Settings that are not about looks, or that would undo the layout, the formats or plain text."""


def read_style(path: Path) -> dict[str, str]:
    """Each `key: value`, checked by Matplotlib, whose own reader passes over a mistake."""
    settings: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if written := _BEFORE_A_COMMENT.match(line)[0].strip():  # type: ignore[index]
            key, colon, value = (part.strip() for part in written.partition(":"))
            value = value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value
            try:
                if not colon:
                    raise InputError(f"{shown(written)} is not a setting; write 'font.size: 8'")
                if key in settings:
                    raise InputError(f"'{key}' is given twice; keep one")
                _check(key, value)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
            settings[key] = value
    return {key: value for key, value in settings.items() if not _NOT_TAKEN.fullmatch(key)}


def _check(key: str, value: str) -> None:
    if key not in mpl.RcParams.validate:
        close = suggestion(key, mpl.RcParams.validate)
        raise InputError(
            f"no setting {shown(key)}; {close if close.endswith('?') else 'remove it'}"
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = mpl.RcParams.validate[key](value)
    except (ValueError, TypeError, RuntimeError) as error:
        fix = "mend it" if value else "write a colour without #, which begins a comment"
        raise InputError(f"{key} cannot be {shown(value)} ({str(error)[:200]}); {fix}") from None
    if key == "text.usetex" and parsed:
        raise InputError("text.usetex would run titles as LaTeX; remove it, and set font.family")
    if key == "figure.figsize" and not 2.5 <= parsed[0] <= 20:
        raise InputError(f"a width of {parsed[0]:g} inches; give 2.5 to 20")
    limits = {"figure.dpi": (50, 1200), "savefig.dpi": (50, 1200), "font.size": (3, 48)}
    if key in limits and parsed != "figure" and not limits[key][0] <= parsed <= limits[key][1]:
        raise InputError("{} is {:g}; give {} to {}".format(key, parsed, *limits[key]))
