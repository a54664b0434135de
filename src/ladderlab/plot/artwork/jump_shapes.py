"""Snakes and ladders as coloured polygons, in units of one square."""

from collections.abc import Iterator

import numpy as np

from ladderlab.boards.layout import Points
from ladderlab.plot.artwork.routes import Route, girths
from ladderlab.plot.artwork.themes import LadderLook, SnakeLook, Theme

Shape = tuple[Points, str, str]
"""An outline, its fill and its edge."""

CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16)
_EYES = (0.035 + 0.068j, 0.035 - 0.068j)
_SKULL, _TONGUE = 0.19, 0.33  # how far each reaches ahead of the neck


def shapes_of(route: Route, theme: Theme) -> list[Shape]:
    look = theme.ladders if route.end > route.start else theme.snakes
    colour = look.colours[route.start % len(look.colours)]
    if look.look == "arrow":
        return _arrow(route, colour, look.outline)
    if isinstance(look, LadderLook):
        return list(_ladder(route, look, colour))
    return list(_snake(route, look, colour))


def strip(first: complex, last: complex, thickness: float, joints: int = 2) -> Points:
    """A thick line, anticlockwise, with so many points along each side."""
    side = 0.5j * thickness * (last - first) / abs(last - first)
    line = np.linspace(first, last, joints)
    return np.append(line - side, line[::-1] + side)


def _ladder(route: Route, look: LadderLook, colour: str) -> Iterator[Shape]:
    """Rungs between two rails, or lashed across two ropes."""
    spine, heading, is_rope = route.spine, _heading(route.spine), look.look == "rope"
    along = np.append(0, abs(np.diff(spine)).cumsum())
    length, is_straight = along[-1], np.allclose(heading, heading[0])

    def placed(points: Points) -> Points:
        """From distances along the spine and to its left."""
        middle, ahead = (np.interp(points.real, along, each) for each in (spine, heading))
        beyond = points.real - points.real.clip(0, length)
        return middle + ahead * (beyond + 1j * route.scale * points.imag)

    reach, rung, rail = (0.18j, 0.075, 0.035) if is_rope else (0.13j, 0.055, 0.06)
    steps = np.linspace(0.06, length - 0.06, max(round(length / 0.27), 2) + 1)
    for at in steps:
        yield placed(strip(at - reach, at + reach, rung)), look.rungs, look.outline
    for side in (-0.13j, 0.13j):
        joints = 2 if is_straight else len(steps) + 2
        yield placed(strip(side - 0.06, side + length + 0.06, rail, joints)), colour, look.outline
        for at in steps if is_rope else ():
            yield placed(at + side + 0.034 * CIRCLE[::2]), colour, look.outline


def _snake(route: Route, look: SnakeLook, skin: str) -> Iterator[Shape]:
    """A body that winds from a head to a pointed tail."""
    spine, heading = route.spine, _heading(route.spine)
    girth = girths(len(spine), route.scale)
    left, right = spine + 1j * heading * girth, spine - 1j * heading * girth
    outline = np.concatenate([left, right[::-1]])
    yield outline, skin, "none"
    if look.look == "banded":
        for i in range(4, len(spine) - 4, 4):
            band = [left[i], spine[i + 1], right[i], right[i + 1], spine[i + 2], left[i + 1]]
            yield np.array(band), look.markings, "none"
    if look.look == "spotted":
        for i in range(3, len(spine) - 3, 2):
            aside = 0.28j * heading[i] * (-1) ** (i // 2)
            yield spine[i] + girth[i] * (aside + 0.45 * CIRCLE), look.markings, "none"
    yield outline, "none", look.outline
    size = min(route.scale, route.room_ahead / _SKULL)
    for part, fill, edge in _head(look, skin, route.room_ahead > size * _TONGUE):
        yield spine[0] - heading[0] * size * part, fill, edge


def _head(look: SnakeLook, skin: str, with_tongue: bool) -> Iterator[Shape]:
    """A head at the origin that faces right."""
    if with_tongue:
        fork = np.array([0.15 + 0.014j, 0.26 + 0.014j, _TONGUE + 0.055j, 0.28])
        yield np.concatenate([fork, fork[::-1].conj()]), look.tongue, "none"
    skull = _SKULL * CIRCLE.real + 0.14j * CIRCLE.imag * (1 - 0.22 * CIRCLE.real)
    yield skull, skin, look.outline
    for eye in _EYES:
        yield eye + 0.047 * CIRCLE, "white", "none"
    for eye in _EYES:
        yield eye + 0.012 + 0.025 * CIRCLE, "black", "none"


def _arrow(route: Route, fill: str, edge: str) -> list[Shape]:
    """A ribbon from a dot on the start to a point on the end."""
    spine, scale = route.spine, route.scale
    shaft, side = spine[:-2], 1j * scale * _heading(spine)[:-2]
    barbs = [shaft[-1] + 0.11 * side[-1], spine[-1], shaft[-1] - 0.11 * side[-1]]
    outline = np.concatenate([shaft + 0.04 * side, barbs, (shaft - 0.04 * side)[::-1]])
    return [(outline, fill, edge), (spine[0] + 0.1 * scale * CIRCLE, fill, edge)]


def _heading(spine: Points) -> Points:
    heading = np.gradient(spine)
    return heading / abs(heading).clip(1e-9)
