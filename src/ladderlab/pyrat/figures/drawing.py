"""A PyRat maze on a pair of axes, in units of one cell, with row 0 at the top."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from ladderlab.plot.styling.style import BLUE, GREY, INK, RED, YELLOW, small
from ladderlab.pyrat.maze import Maze

COLOURS = {"rat": BLUE, "python": RED}
TINTS = {"rat": "#6fb3e0", "python": "#f9c9a6", "neither": "#f6f6f6"}
"""They differ in lightness too, for print in grey."""
_MARKERS = {"rat": "o", "python": "D"}
_FLOOR, _MUD = "#fffdf6", "#b48a55"
_CELL = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_WEDGE = np.array([(-0.3, 0.22), (0.3, 0.22), (0.3, -0.24)])
_SIDES = {"north": (0, 1), "east": (1, 2), "south": (2, 3), "west": (3, 0)}
_SMALLEST_TEXT = 4.0
TALLEST = 1.2


class MazeDrawing:
    """Draws the floor and walls at once. `share` is how much of the figure's width it may have."""

    def __init__(
        self, axes: Axes, maze: Maze, shading: Mapping[int, Any] | None = None, share: float = 1
    ) -> None:
        self.axes, self.maze = axes, maze
        inches = 0.94 * share * mpl.rcParams["figure.figsize"][0]
        self.points = 72 * inches * min(1 / maze.width, TALLEST / maze.height)
        """The size of a cell on paper."""
        axes.set(xlim=(-0.56, maze.width - 0.44), ylim=(maze.height - 0.44, -0.56), aspect="equal")
        axes.set_axis_off()
        fills = dict.fromkeys(maze.adjacency, _FLOOR) | dict(shading or {})
        self._shapes(_CELL, range(maze.cells), [fills.get(c, GREY) for c in range(maze.cells)])
        self._mud()
        self._walls()

    def centres(self, cells: Iterable[int]) -> NDArray[np.float64]:
        rows, columns = np.divmod(np.array(list(cells), int), self.maze.width)
        return np.column_stack([columns, rows]).astype(float)

    def cheese(self, cells: Sequence[int]) -> None:
        self._shapes(_WEDGE, cells, YELLOW, edge=INK)

    def player(self, player: str, at: Sequence[float], size: float = 0.5) -> None:
        style = _marker(player) | {
            "markersize": size * self.points * (1 if player == "rat" else 0.8)
        }
        self.axes.plot(*at, **style, zorder=5)

    def label(self, at: Sequence[float], text: object, size: float = 0.4, **style: Any) -> None:
        """Text of a share of a cell's size, left out if it would be too small to read."""
        if (points := min(size * self.points, small() + 2)) >= _SMALLEST_TEXT:
            style = {"ha": "center", "va": "center_baseline", **style}
            self.axes.text(at[0], at[1], str(text), size=points, zorder=6, in_layout=False, **style)

    def muddy(self) -> list[tuple[int, int, int]]:
        """Each muddy passage's two cells, and the turns that it takes."""
        passages = self.maze.adjacency
        return [(a, b, n) for a in passages for b, n in passages[a].items() if a < b and n > 1]

    def _mud(self) -> None:
        patches = []
        for first, second, _ in self.muddy():
            ends = self.centres([first, second])
            patches.append(ends.mean(axis=0) + _CELL * (0.8 - 0.52 * np.abs(ends[1] - ends[0])))
        self.axes.add_collection(PolyCollection(patches, facecolors=_MUD, linewidths=0))

    def _walls(self) -> None:
        cells = list(self.maze.adjacency)
        walls = [
            centre + _CELL[list(corners)]
            for cell, centre in zip(cells, self.centres(cells), strict=True)
            for side, corners in _SIDES.items()
            if side not in self.maze.exits(cell)
        ]
        width = min(0.07 * self.points, 2)
        self.axes.add_collection(LineCollection(walls, colors=INK, lw=width, capstyle="round"))

    def _shapes(self, shape: NDArray, cells: Iterable[int], fills: Any, edge: Any = "face") -> None:
        outlines = list(self.centres(cells)[:, None] + shape)
        self.axes.add_collection(PolyCollection(outlines, fc=fills, ec=edge, linewidths=0.4))


def key(maze: Maze, players: Iterable[str]) -> list[Any]:
    """Legend entries for these players and for what the maze holds."""
    entries: list[Any] = [Line2D([], [], **_marker(p), ms=5, label=p) for p in players]
    entries.append(Patch(facecolor=YELLOW, edgecolor=INK, linewidth=0.4, label="cheese"))
    if any(map(maze.longest_wait, maze.adjacency)):
        entries.append(Patch(facecolor=_MUD, label="mud"))
    if len(maze.adjacency) < maze.cells:
        entries.append(Patch(facecolor=GREY, label="hole"))
    return entries


def _marker(player: str) -> dict[str, Any]:
    shape = {"marker": _MARKERS[player], "linestyle": "none", "color": COLOURS[player]}
    return shape | {"markeredgecolor": "white", "markeredgewidth": 0.5}


def maze_aspect(maze: Maze) -> float:
    return min(max(maze.height / maze.width, 0.15), TALLEST)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def maze_caption(maze: Maze, *notes: str) -> str:
    name = textwrap.shorten(maze.title, 200, placeholder="…")
    size = f"{maze.width}×{maze.height} cells, {counted(len(maze.cheese), 'cheese')}."
    return " ".join([f"{name}: {size}" if name else size, *notes])
