"""Where each jump runs, so that no snake lies on a number or a label.

A snake takes the cheapest way across a raster, on which writing is dear and an even wave is cheap.
That way is then bent into the smoothest curve that still keeps clear. Off rows, a jump first takes
the bow that covers the least, or it might lie along the track.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray
from scipy import linalg, ndimage, sparse
from scipy.sparse import csgraph

from ladderlab.boards.layout import Box, Layout, Points
from ladderlab.plot.artwork.inscriptions import number_size

Floats = NDArray[np.float64]

CELL = 1 / 32
"""The side of a cell of the raster."""
_BOWS = np.array([0, 0.08, -0.08, 0.16, -0.16, 0.25, -0.25, 0.35, -0.35])  # of a jump's length
_USUAL_SPOT = 0.08 - 0.12j
_SPOTS = np.add.outer(np.linspace(-0.28, 0.28, 9), 1j * np.linspace(-0.28, 0.28, 9)).ravel()


class Ground:
    """The distance from any point to the nearest writing or edge; negative inside them."""

    def __init__(self, layout: Layout, boxes: tuple[Box, ...]) -> None:
        self._layout, self._origin = layout, complex(*layout.bounds[:2]) - (1 + 1j)
        free = np.zeros([round((n + 2) / CELL) + 1 for n in (layout.width, layout.height)], bool)
        for box in map(layout.room, layout.drawn) if layout.track == "rows" else [layout.bounds]:
            free[self._cells(box)] = True
        for box in boxes:
            free[self._cells(box)] = False
        distance = ndimage.distance_transform_edt
        self._clearance = CELL * (distance(free) - distance(~free))
        self._occupied = np.zeros(free.shape)
        self._taken: dict[int, list[complex]] = {}

    def clearance(self, points: Points) -> Floats:
        return self._at(self._clearance, points, order=1)

    def crowding(self, points: Points) -> Floats:
        """1 on a snake that is already there."""
        return self._at(self._occupied, points, order=0)

    def outward(self, points: Points) -> Points:
        """The way in which the clearance grows; short in the middle of a gap."""
        east, west, north, south = self.clearance(points + CELL * np.c_[[1, -1, 1j, -1j]])
        return (east - west + 1j * (north - south)) / (2 * CELL)

    def spot_on(self, square: int) -> complex:
        """A place for the end of a jump: clear of writing, and of the ends already there."""
        centre, taken = self._layout.points[square], self._taken.setdefault(square, [])
        spots = centre + _SPOTS * self._layout.depth
        if self._layout.is_ribbon:
            outline = self._layout.outlines[square]
            edge = np.linspace(outline, np.roll(outline, 1), 8).ravel()
            shape = Path(np.c_[outline.real, outline.imag])
            is_inside = shape.contains_points(np.c_[spots.real, spots.imag])
            spots = spots[is_inside & (abs(spots[:, None] - edge).min(axis=1) > 0.23)]
        merit = 6 * self.clearance(spots).clip(max=0.27) - abs(spots - centre - _USUAL_SPOT)
        for other in taken[:3]:
            merit += 1.5 * abs(spots - other).clip(max=0.35)
        taken.append(complex(spots[merit.argmax()]))
        return taken[-1]

    def best_bow(self, first: complex, last: complex, ends: list[complex]) -> float:
        """How far to the left a jump's middle should lie. `ends` are those of all the jumps."""
        if self._layout.track == "rows":
            return 0
        length, squares = abs(last - first), self._layout.points[self._layout.drawn.start :]
        others = np.array([end for end in ends if end not in (first, last)], complex)

        def cost(bow: float) -> float:
            way = _Wave(first, last, 0, bow).points()[:, None]
            passed = (abs(way - squares).min(axis=0) < 0.55 * self._layout.depth).sum()
            touched = (abs(way - others).min(axis=0) < 0.35).sum()
            gaps = self.clearance(way)
            covered = (gaps < 0.1).sum() + 8 * (gaps < -0.15).sum() + self.crowding(way).sum()
            return passed + 3 * touched + 2 * _SPACING * covered + 9 * abs(bow) / length

        return min(min(length, 10) * _BOWS, key=cost)

    def occupy(self, spine: Points) -> None:
        for x, y in zip(spine.real[::2], spine.imag[::2], strict=True):
            self._occupied[self._cells(Box(x - 0.2, y - 0.2, x + 0.2, y + 0.2))] = 1

    def room_ahead(self, spine: Points) -> float:
        """The length of the longest head that fits, which is taken to be an ellipse."""
        lengths, turns = np.arange(0.1, 0.4, 0.01), np.linspace(0, 2 * np.pi, 16)
        heads = np.outer(lengths, np.cos(turns)) + 1j * np.outer(
            lengths.clip(max=0.19), 0.8 * np.sin(turns)
        )
        heads.real = heads.real.clip(min=-0.19)
        placed = spine[0] + heads * (spine[0] - spine[1]) / abs(spine[0] - spine[1])
        return float(lengths[self.clearance(placed).min(axis=1) < CELL / 2].min(initial=1))

    def _at(self, raster: Floats, points: Points, order: int) -> Floats:
        cells = (points - self._origin) / CELL
        return ndimage.map_coordinates(
            raster, [cells.real, cells.imag], order=order, mode="nearest"
        )

    def _cells(self, box: Box) -> tuple[slice, slice]:
        x, y = self._origin.real, self._origin.imag
        spans = (box.left - x, box.right - x), (box.bottom - y, box.top - y)
        across, up = (slice(round(low / CELL), round(high / CELL) + 1) for low, high in spans)
        return across, up


MAX_ROUTED_SNAKES = 60
"""More are a tangle however they run, so they keep their plain wave."""
_GIRTH = 0.1  # half the width of a snake at its full size
_COARSE, _SPACING = 1 / 8, 1 / 12  # between points of the search, and of a spine
_ATTEMPTS = ((1.5, 1), (3, 1), (3, 0.75), (5, 0.55))
"""How many squares a snake may stray from the straight line, and how thick it may be."""
_STIFFNESS, _MAX_BENDINGS = 60.0, 30


class Route(NamedTuple):
    start: int
    end: int
    spine: Points
    """From the start to the end."""
    scale: float = 1
    """Below 1 where the gaps between numbers are narrow."""
    room_ahead: float = 1
    """How far in front of a snake's head there is no writing."""


@lru_cache(32)
def routes(
    layout: Layout, jumps: tuple[tuple[int, int], ...], boxes: tuple[Box, ...]
) -> list[Route]:
    """Ladders, then snakes to lie over them, the short over the long."""
    if not jumps:
        return []
    ground = Ground(layout, boxes)
    ordered = sorted(jumps, key=lambda jump: (jump[1] < jump[0], -abs(jump[1] - jump[0])))
    firsts = [ground.spot_on(start) for start, _ in ordered]
    lasts = [ground.spot_on(end) for _, end in ordered]
    routed = sum(end < start for start, end in jumps) <= MAX_ROUTED_SNAKES
    scale = float(np.interp(number_size(layout) * len(str(layout.squares)), (0.8, 1.2), (1, 0.7)))
    scale, made = layout.depth**0.4 if layout.depth > 1 else scale, []
    for (start, end), first, last in zip(ordered, firsts, lasts, strict=True):
        bow = ground.best_bow(first, last, firsts + lasts)
        wave = _Wave(first, last, 0 if end > start else (-1) ** start, bow)
        spine, size = wave.points(), scale
        if routed and end < start:
            spine, size = _clear_way(ground, wave, scale, [at for at in firsts if at != first])
        if end < start or layout.track != "rows":
            ground.occupy(spine)
        made.append(Route(start, end, spine, size, ground.room_ahead(spine)))
    return made


def girths(count: int, scale: float) -> Floats:
    """Half a snake's width at each of so many points, from its neck to its tail."""
    tapering = (0, 0.25, 0.6, 0.85, 1), (0.7, 1, 0.95, 0.6, 0.08)
    return scale * _GIRTH * np.interp(np.linspace(0, 1, count), *tapering)


class _Wave(NamedTuple):
    """The curve that a jump would follow on an empty board."""

    head: complex
    tail: complex
    side: int
    """The way that a snake first winds; 0 for a ladder."""
    bow: float

    def sway(self, share: Floats) -> Floats:
        length = abs(self.tail - self.head)
        bends = max(round(length / 1.4), 2)
        winding = self.side * min(0.12 + 0.05 * length, 0.33) * np.sin(np.pi * bends * share)
        return winding + 4 * self.bow * share * (1 - share)

    def points(self) -> Points:
        chord = self.tail - self.head
        share = np.linspace(0, 1, round(abs(chord) / _SPACING) + 8)
        return _evenly(self.head + chord * (share + 1j * self.sway(share) / abs(chord)))

    def distance(self, points: Points) -> Floats:
        chord = self.tail - self.head
        along = (points - self.head) / chord
        share = along.real.clip(0, 1)
        return abs((along - share) * abs(chord) - 1j * self.sway(share))


def _clear_way(
    ground: Ground, wave: _Wave, scale: float, starts: list[complex]
) -> tuple[Points, float]:
    """A spine and its scale, which is less if the snake must squeeze. `starts` are other jumps'."""
    for detour, thickness in _ATTEMPTS:
        size = scale * thickness
        spine = _bent_clear(_cheapest_way(ground, wave, size, starts, detour), ground, size)
        if (ground.clearance(spine) > girths(len(spine), size) + CELL / 4).all():
            break
    return spine, size


def _cheapest_way(
    ground: Ground, wave: _Wave, scale: float, starts: list[complex], detour: float
) -> Points:
    """Search a raster that lies along the line from head to tail."""
    chord, margin = wave.tail - wave.head, round((detour + abs(wave.bow)) / _COARSE)
    steps = max(round(abs(chord) / _COARSE), 1)
    along, across = np.arange(-margin, steps + margin + 1), np.arange(-margin, margin + 1)
    points = wave.head + np.add.outer(along, 1j * across) * chord / steps
    crowded = (1.5 * _GIRTH * scale - ground.clearance(points)).clip(0) / (_GIRTH * scale)
    astray = wave.distance(points).clip(max=1.5)
    cost = 1 + 6 * astray**2 + 200 * crowded**3 + 3 * ground.crowding(points)
    if starts:
        cost += 30 * (abs(points[..., None] - starts).min(axis=-1) < 0.36)
    head, tail = (np.ravel_multi_index((margin + n, margin), cost.shape) for n in (0, steps))
    _, before = csgraph.dijkstra(_raster_graph(cost), False, head, return_predecessors=True)
    way = [tail]
    while way[-1] != head:
        way.append(before[way[-1]])
    return _evenly(points.ravel()[way[::-1]])


def _raster_graph(cost: Floats) -> sparse.csr_array:
    """Each cell joined to its eight neighbours."""
    cell = np.arange(cost.size, dtype=np.int32).reshape(cost.shape)
    joins: list[tuple[Any, Any, float]] = [
        (cell[:-1], cell[1:], 1),
        (cell[:, :-1], cell[:, 1:], 1),
        (cell[:-1, :-1], cell[1:, 1:], 2**0.5),
        (cell[:-1, 1:], cell[1:, :-1], 2**0.5),
    ]
    one = np.concatenate([cells.ravel() for cells, _, _ in joins])
    other = np.concatenate([cells.ravel() for _, cells, _ in joins])
    lengths = np.concatenate([np.full(cells.size, length) for cells, _, length in joins])
    weights = lengths * (cost.ravel()[one] + cost.ravel()[other])
    return sparse.csr_array((weights, (one, other)), shape=(cost.size, cost.size))


def _bent_clear(way: Points, ground: Ground, scale: float) -> Points:
    """A smoothing spline, pinned ever harder to clear ground wherever it touches writing."""
    needed = scale * _GIRTH * np.interp(np.linspace(0, 1, len(way)), (0.6, 1), (1.35, 0.6))
    bends = np.diff(np.eye(len(way)), 2, axis=0)
    stiffness = _STIFFNESS * bends.T @ bends
    bands = np.array([np.pad(np.diag(stiffness, k), (k, 0)) for k in (2, 1, 0)])
    pins, pull = way.copy(), np.ones(len(way))
    pull[[0, -1]] = 1e6
    for _ in range(_MAX_BENDINGS):
        spine = linalg.solveh_banded(bands + np.outer((0, 0, 1), pull), pull * pins)
        short = needed - ground.clearance(spine)
        short[[0, -1]] = 0
        if not (touching := short > 0).any():
            break
        pins[touching] = (spine + (short + 0.03) * ground.outward(spine))[touching]
        pull[touching] = (1.5 * pull[touching]).clip(max=_STIFFNESS)
    return _evenly(spine)


def _evenly(curve: Points) -> Points:
    """The same curve, with its points equally far apart."""
    travelled = np.append(0, abs(np.diff(curve)).cumsum())
    count = max(round(travelled[-1] / _SPACING), 8) + 1
    return np.interp(np.linspace(0, travelled[-1], count), travelled, curve)
