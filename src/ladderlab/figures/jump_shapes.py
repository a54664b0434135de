"""Snakes and ladders as coloured polygons, in units of one square."""

import numpy as np
from numpy.typing import NDArray

from ladderlab.figures.style import INK

Points = NDArray[np.complex128]
"""Points of the plane as complex numbers, so that turning is multiplying."""
Shape = tuple[Points, str, str]
"""An outline, its fill and its edge."""

_RAIL, _RUNG, _LADDER_EDGE = "#7fc0ea", "#cfe8f8", "#0b4770"
_SKINS = ("#d55e00", "#b8430e", "#e07b12")
_BAND, _SNAKE_EDGE, _TONGUE = "#fbe3a6", "#4d1c00", "#a3001b"
_CIRCLE = np.exp(2j * np.pi * np.arange(14) / 14)


def ladder(foot: complex, top: complex) -> list[Shape]:
    """Rungs between two rails."""
    length = abs(top - foot)
    along = (top - foot) / length

    def plank(first: complex, last: complex, thickness: float) -> Points:
        side = 0.5j * thickness * (last - first) / abs(last - first)
        return foot + along * np.array([first + side, last + side, last - side, first - side])

    steps = np.linspace(0.06, length - 0.06, max(round(length / 0.27), 2) + 1)
    rungs = [plank(step - 0.13j, step + 0.13j, 0.055) for step in steps]
    rails = [plank(side - 0.06, side + length + 0.06, 0.06) for side in (-0.13j, 0.13j)]
    return [(rung, _RUNG, _LADDER_EDGE) for rung in rungs] + [
        (rail, _RAIL, _LADDER_EDGE) for rail in rails
    ]


def snake(head: complex, tail: complex, variety: int) -> list[Shape]:
    """A banded body that winds from a head to a pointed tail. `variety` picks skin and bend."""
    length = abs(tail - head)
    share = np.linspace(0, 1, 3 * round(4 * length) + 13)
    bends = max(round(length / 1.25), 2)
    sway = min(0.1 + 0.045 * length, 0.27) * np.sin(np.pi * bends * share) * (-1) ** variety
    spine = head + (tail - head) / length * (length * share + 1j * sway)
    heading = np.gradient(spine)
    heading /= abs(heading)
    girth = np.interp(share, [0, 0.25, 0.6, 0.85, 1], [0.07, 0.105, 0.095, 0.06, 0.008])
    left, right = spine + 1j * heading * girth, spine - 1j * heading * girth
    outline, skin = np.concatenate([left, right[::-1]]), _SKINS[variety % len(_SKINS)]
    bands = [
        (np.array([left[i], spine[i + 1], right[i], right[i + 1], spine[i + 2], left[i + 1]]))
        for i in range(4, len(spine) - 4, 4)
    ]
    return [
        (outline, skin, "none"),
        *((band, _BAND, "none") for band in bands),
        (outline, "none", _SNAKE_EDGE),
        *((head - heading[0] * part, fill, edge) for part, fill, edge in _head(skin)),
    ]


def _head(skin: str) -> list[Shape]:
    """A head at the origin that faces right."""
    fork = np.array([0.15 + 0.014j, 0.26 + 0.014j, 0.33 + 0.055j, 0.28])
    skull = 0.19 * _CIRCLE.real + 0.14j * _CIRCLE.imag * (1 - 0.22 * _CIRCLE.real)
    eyes = np.array([[0.035 + 0.068j], [0.035 - 0.068j]])
    return [
        (np.concatenate([fork, fork[::-1].conj()]), _TONGUE, "none"),
        (skull, skin, _SNAKE_EDGE),
        *((eye + 0.047 * _CIRCLE, "white", "none") for eye in eyes),
        *((eye + 0.012 + 0.025 * _CIRCLE, INK, "none") for eye in eyes),
    ]
