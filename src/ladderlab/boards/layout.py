"""Where a board's squares lie on its track, in units of one square, with y upwards.

Rows and a list of places are upright tiles. The other tracks are a ribbon along a line with
rounded corners, cut into squares, with a disc at each end. Inside, points are complex numbers.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.boards.model import Board
from ladderlab.boards.track import Track, closest_two

Points = NDArray[np.complexfloating[Any, Any]]

LONGEST_SIDE = 30
_TILE = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) / 2
_SHAPES = np.array([0.55, 0.7, 0.9, 1, 1.12, 1.25, 1.7])  # widths over heights
_SHIFTS = np.add.outer(np.linspace(-0.14, 0.14, 5), np.linspace(-0.14j, 0.14j, 5)).ravel()
_PITCH = 1.42  # between the middles of two arms of a ribbon
_DISC = 0.68  # the radius of its ends
_BEND = 0.22  # what a square gains in length for each radian that it turns
_SWAY, _WAVE = 0.2, 6.5  # of a winding track


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class Layout:
    """Sequences are by square from 0. A ribbon has about the shape that rows of `columns` have."""

    squares: int
    columns: int
    track: Track = "rows"
    with_start: bool = False
    """Whether square 0 is drawn."""

    @classmethod
    def of(cls, board: Board) -> "Layout":
        """The board's own shape, or a square one if a side would be too long to read."""
        columns, rules = board.columns, board.rules
        is_marked = board.track != "rows" or bool(rules.starts)
        with_start = 0 in {*board.jumps.values(), *board.labels, *rules.starts} or (
            is_marked and not (rules.start or board.paths)
        )
        if max(columns, board.squares / columns) > LONGEST_SIDE:
            columns = math.isqrt(board.squares - 1) + 1
        return cls(board.squares, columns, board.track, with_start)

    @property
    def is_ribbon(self) -> bool:
        return self.track in _RIBBONS

    @property
    def drawn(self) -> range:
        """The squares that are on the picture."""
        return range(0 if self.with_start else 1, self.squares + 1)

    @property
    def depth(self) -> float:
        """Across the track. A large ring has short squares, but room to make them deep."""
        return _ring_depth(self.squares) if self.track == "ring" else 1

    @cached_property
    def points(self) -> Points:
        """The middle of each square."""
        if self.is_ribbon:
            return self._ribbon[0]
        if isinstance(self.track, tuple):
            return _listed(self.track)
        row, place = np.divmod(np.arange(self.squares), self.columns)
        tiles = np.where(row % 2, self.columns - 1 - place, place) + 1j * row
        return np.append(-1j, tiles) + (0.5 + 0.5j)

    @property
    def centres(self) -> NDArray[np.float64]:
        """As `points`, with a row of x and y for each."""
        return np.column_stack([self.points.real, self.points.imag])

    def centre(self, square: int) -> tuple[float, float]:
        return float(self.points[square].real), float(self.points[square].imag)

    @cached_property
    def outlines(self) -> list[Points]:
        """A ribbon's outlines begin with the two ends of the edge by which a token leaves."""
        return self._ribbon[1] if self.is_ribbon else list(self.points[:, None] + _TILE)

    def room(self, square: int) -> Box:
        """An upright rectangle in a square, to write in: large, and as little cramped as may be."""
        middle, across, up = self.points[square], 0.5, 0.5
        if self.is_ribbon:
            outline = self.outlines[square]
            edge = np.linspace(outline, np.roll(outline, 1), round(20 * self.depth)).ravel()
            edge = edge - (middles := middle + _SHIFTS)[:, None]
            ups = np.maximum(abs(edge.real) / _SHAPES[:, None, None], abs(edge.imag)).min(axis=2)
            merit = (_SHAPES * _SHAPES.clip(max=1) ** 2)[:, None] * ups**4 - 0.005 * abs(_SHIFTS)
            shape, shift = np.unravel_index(merit.argmax(), merit.shape)
            middle, up = middles[shift], float(ups[shape, shift])
            across = float(_SHAPES[shape] * up)
        x, y = float(middle.real), float(middle.imag)
        return Box(x - across, y - up, x + across, y + up)

    @cached_property
    def bounds(self) -> Box:
        edges = np.concatenate(self.outlines[self.drawn.start :])
        return Box(
            *(float(end(part)) for end in (np.min, np.max) for part in (edges.real, edges.imag))
        )

    @property
    def width(self) -> float:
        return self.bounds.right - self.bounds.left

    @property
    def height(self) -> float:
        return self.bounds.top - self.bounds.bottom

    @property
    def aspect(self) -> float:
        """A height over width for a figure of the board, kept within what a page can take."""
        return min(max(self.height / self.width, 0.15), 1.5)

    def side_within(self, width: float, height: float) -> float:
        """The largest side of a square with which the board fits a rectangle."""
        return min(width / self.width, height / self.height)

    @cached_property
    def _ribbon(self) -> tuple[Points, list[Points]]:
        assert isinstance(self.track, str)
        between = self.squares - 1  # the last is a disc
        aspect = min(max(math.ceil(self.squares / self.columns) / self.columns, 0.4), 2.5)
        line = _line_of_length(_RIBBONS[self.track], between, aspect)
        middles, outlines = _cut(line, between, self.depth)
        if self.track == "winding":
            return _swayed(middles), list(map(_swayed, outlines))
        return middles, outlines


def _listed(places: tuple[tuple[float, float], ...]) -> Points:
    """Scaled so that the closest two tiles touch. Square 0 takes a free place next to square 1."""
    tiles = np.array([complex(*place) for place in places]) / closest_two(places)[0]
    tiles += 0.5 + 0.5j - complex(tiles.real.min(), tiles.imag.min())
    for distance in count(1):
        beside = tiles[0] + distance * np.array([-1j, -1, 1, 1j])
        apart = beside[:, None] - tiles
        if (free := np.maximum(abs(apart.real), abs(apart.imag)).min(axis=1) > 0.999).any():
            break
    return np.append(beside[free][0], tiles)


Shape = Callable[[float, int, float], Points]
"""A ribbon's middle line, from a width, the number of squares and their height over width."""


def _winding(width: float, squares: int, aspect: float) -> Points:
    """Runs from side to side, from the bottom up."""
    runs = max(round(math.sqrt(squares * aspect / _PITCH)), 1)
    ends = [(0, width)[:: (-1) ** run] for run in range(runs)]
    corners = np.array([x + 1j * _PITCH * run for run in range(runs) for x in ends[run]])
    corners[[0, -1]] += _DISC * np.sign(width / 2 - corners[[0, -1]].real)
    return _rounded(corners, _PITCH / 2)


def _ring(width: float, squares: int, aspect: float) -> Points:
    """Anticlockwise from the bottom left, with a gap for the two discs."""
    height = max((squares + 6) / 2 * aspect / (1 + aspect), 2.4 * _PITCH)
    disc = _DISC * _ring_depth(squares + 1)
    corners = [1.4 * disc, width, width + 1j * height, 1j * height, 3j * disc]
    return _rounded(np.array(corners), 0.2 * min(width, height) + 0.5)


def _ring_depth(squares: int) -> float:
    return min(max(squares / 45, 1), 2.2)


def _spiral(width: float, squares: int, aspect: float) -> Points:
    """Anticlockwise and inwards from the bottom left, while there is room to turn."""
    height = max(math.sqrt(_PITCH * (squares + 4) * aspect) - 0.6, _PITCH)
    legs = [width]
    for turn in count(1):
        legs.append((width, height)[turn % 2] - _PITCH * ((turn - 1) // 2))
        if legs[-1] < _PITCH:
            break
    last = legs[-2] - _PITCH - _DISC  # the disc stops short of the arm ahead
    legs[-2:] = [max(last, _PITCH / 2)]
    corners = np.append(0, np.cumsum(legs * 1j ** np.arange(len(legs))))
    corners[0] += _DISC
    return _rounded(corners, 0.3 * min(width, height))


_RIBBONS: dict[Track, Shape] = {"winding": _winding, "ring": _ring, "spiral": _spiral}


def _rounded(corners: Points, radius: float) -> Points:
    """A line through right-angled corners, each cut by a quarter circle that its legs can hold."""
    legs, line = np.diff(corners), [corners[:1]]
    shares = abs(legs) / 2
    shares[[0, -1]] *= 1.98  # these have only one corner
    angles = np.linspace(0.002, np.pi / 2 - 0.002, 33)
    for corner, (into, out), most in zip(
        corners[1:], pairwise(legs / abs(legs)), pairwise(shares), strict=False
    ):
        arc = into * (np.sin(angles) - 1) + out * (1 - np.cos(angles))
        line.append(corner + min(radius, *most) * arc)
    return np.concatenate([*line, corners[-1:]])


def _travelled(line: Points) -> NDArray[np.float64]:
    """How many squares fit along a line up to each of its points."""
    steps = np.diff(line)
    turns = np.append(0, abs(np.angle(steps[1:] / steps[:-1])))
    return np.append(0, np.cumsum(abs(steps) + _BEND * turns))


def _line_of_length(shape: Shape, squares: int, aspect: float) -> Points:
    """The narrowest line of a shape that holds so many squares."""

    def length(width: float) -> float:
        return _travelled(shape(width, squares, aspect))[-1]

    widths = np.arange(2 * _PITCH, squares + 4, 0.05).tolist()
    return shape(widths[bisect_left(widths, float(squares), key=length)], squares, aspect)


def _cut(line: Points, squares: int, depth: float, steps: int = 8) -> tuple[Points, list[Points]]:
    """The middles and outlines of so many squares along a line, and of a disc at each end."""
    travelled = _travelled(line)
    along = np.linspace(0, min(travelled[-1], 1.25 * squares), steps * squares + 1)
    middle = np.interp(along, travelled, line)
    ahead = np.interp(along + 0.02, travelled, line) - np.interp(along - 0.02, travelled, line)
    ahead /= abs(ahead)
    left, right = middle + 0.5j * depth * ahead, middle - 0.5j * depth * ahead
    outlines = []
    for first in range(0, steps * squares, steps):
        part = slice(first, first + steps + 1)
        outlines.append(np.roll(np.append(left[part][::-1], right[part]), 1))
    neck = math.asin(0.5 / _DISC)
    disc = -_DISC * np.roll(np.exp(1j * np.linspace(neck, 2 * np.pi - neck, 33)), 1)
    outward = depth * np.array([-ahead[0], ahead[-1]])
    ends = middle[[0, -1]] + _DISC * math.cos(neck) * outward
    start, finish = ends[:, None] + outward[:, None] * disc
    return np.r_[ends[0], middle[steps // 2 :: steps], ends[1]], [start, *outlines, finish]


def _swayed(points: Points) -> Points:
    """Moved only up and down, so that the squares' sides stay upright."""
    return points + 1j * _SWAY * np.sin(2 * np.pi * points.real / _WAVE)
