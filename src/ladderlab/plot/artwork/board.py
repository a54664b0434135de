"""A board on a pair of axes. All of it is in units of one square, so it scales with the axes."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from numpy.typing import NDArray

from ladderlab.boards.model import Board
from ladderlab.plot.artwork.grid import LONGEST_SIDE, Grid
from ladderlab.plot.artwork.inscriptions import Box, Inscription, Inscriptions, inscribe
from ladderlab.plot.artwork.jump_shapes import Shape, shapes_of
from ladderlab.plot.artwork.routes import routes
from ladderlab.plot.artwork.themes import CLASSIC, Theme
from ladderlab.plot.styling.colours import lightness
from ladderlab.plot.styling.fonts import warn_of_missing_letters
from ladderlab.plot.styling.lettering import outline
from ladderlab.plot.styling.style import say
from ladderlab.plot.styling.typesetting import PlacedText

Colours = NDArray[np.float64]

MAX_SQUARES = LONGEST_SIDE**2
TOO_LARGE = f"A board of over {MAX_SQUARES} squares is too large to draw."
_UNIT_SQUARE = Box(-0.5, -0.5, 0.5, 0.5)


def can_draw(board: Board) -> bool:
    return board.squares <= MAX_SQUARES


def draw_board(
    axes: Axes,
    board: Board,
    shading: Mapping[int, Any] | None = None,
    *,
    writing: Inscriptions | None = None,
    numbers: bool = True,
    jump_opacity: float = 1.0,
    line: float = 0.35,
) -> None:
    """Draw a board, or say that it is too large. `shading` maps squares to colours.

    Unless other `writing` is given, the squares bear only their numbers and signs.
    """
    if not can_draw(board):
        say(axes, TOO_LARGE)
        return
    fills, writing = square_colours(board, shading), writing or inscribe(board)
    draw_squares(axes, Grid.of(board), fills)
    if jump_opacity:
        draw_shapes(axes, shapes_of_jumps(board, writing), jump_opacity, line)
    if numbers:
        draw_writing(axes, writing, fills)


def square_colours(
    board: Board, shading: Mapping[int, Any] | None = None, theme: Theme = CLASSIC
) -> Colours:
    """The colour of each square from 1: the theme's, unless the board is shaded."""
    squares = range(1, board.squares + 1)
    if shading is not None:
        return to_rgba_array([shading.get(square, "white") for square in squares])
    marked = dict.fromkeys(board.special, theme.special) | {board.winning_square: theme.goal}
    return to_rgba_array(
        [marked.get(n, theme.squares[(n - 1) % len(theme.squares)]) for n in squares]
    )


def draw_squares(
    axes: Axes, grid: Grid, fills: Any, line: float = 0.3, theme: Theme = CLASSIC
) -> None:
    """Fit the axes to the grid, and colour its squares."""
    across, up = (-0.04, grid.columns + 0.04), (grid.bottom - 0.04, grid.rows + 0.04)
    axes.set(xlim=across, ylim=up, aspect="equal")
    axes.set_axis_off()
    tile = 0.97 * rounded(_UNIT_SQUARE, 0.14) if theme.corners == "round" else corners(_UNIT_SQUARE)
    tiles = list(grid.centres()[:, None] + tile)
    fills = np.zeros((len(tiles), 4)) if isinstance(fills, str) else fills
    if grid.bottom:
        tiles.append(grid.centre(0) + tile)
        fills = np.vstack([fills, to_rgba_array(theme.card)])
    _add_by_colour(
        axes, map(_polygon, tiles), fills, to_rgba_array([theme.lines] * len(tiles)), line
    )


def shapes_of_jumps(
    board: Board, writing: Inscriptions | None = None, theme: Theme = CLASSIC
) -> list[Shape]:
    """Ladders, then snakes over them, which keep clear of the writing."""
    boxes = tuple(inscription.box for inscription in (writing or inscribe(board)).written)
    laid = routes(Grid.of(board), tuple(board.jumps.items()), boxes)
    return [shape for route in laid for shape in shapes_of(route, theme)]


def draw_shapes(axes: Axes, shapes: list[Shape], opacity: float = 1.0, line: float = 0.35) -> None:
    """`line` is the width of the outlines, in points."""
    runs = [(look, [shape[0] for shape in run]) for look, run in groupby(shapes, lambda s: s[1:])]
    paths = [
        Path.make_compound_path(*(_polygon(np.column_stack([z.real, z.imag])) for z in outlines))
        for _, outlines in runs
    ]
    faces, rims = (
        to_rgba_array([look[i] for look, _ in runs]) * (1, 1, 1, opacity) for i in (0, 1)
    )
    _add(axes, paths, faces, rims, line)


def draw_writing(
    axes: Axes,
    writing: Inscriptions,
    fills: Colours,
    theme: Theme = CLASSIC,
    points_a_square: float | None = None,
) -> None:
    """Each inscription, on a patch that keeps ladders from running through it.

    The letters are outlines, which are quick and scale; given the size of a square, real text.
    """
    written = writing.written
    framed = np.array([each.kind in ("tag", "plaque") for each in written])
    card, ink, rim, white, black = to_rgba_array([theme.card, theme.ink, theme.lines, "w", "k"])
    grounds = np.vstack([card, fills])[[each.square for each in written]]
    grounds[framed] = card
    plain_inks = np.where((lightness(grounds) < 0.5)[:, None], white, black)
    inks = np.where((abs(lightness(grounds) - lightness(ink)) > 0.4)[:, None], ink, plain_inks)
    grounds[:, 3] = np.where(framed, 1, 0.88)
    patches = (_polygon(_patch(each, theme)) for each in written)
    _add_by_colour(axes, patches, grounds, np.where(framed[:, None], rim, 0), 0.4)
    lines = [(line, ink) for each, ink in zip(written, inks, strict=True) for line in each.lines]
    if points_a_square is not None:
        for (text, x, y, size), ink in lines:
            axes.add_artist(PlacedText(x, y, text, color=ink, size=size * points_a_square))
        return
    warn_of_missing_letters("".join(line.text for line, _ in lines))
    shapes = [
        Path(outline(text).vertices * size + (x, y), outline(text).codes)  # type: ignore[operator]
        for (text, x, y, size), _ in lines
    ]
    _add_by_colour(axes, shapes, np.array([ink for _, ink in lines]), np.zeros((len(lines), 4)), 0)


def _patch(inscription: Inscription, theme: Theme) -> NDArray[np.float64]:
    is_plain = inscription.kind in ("number", "sign") and theme.corners == "square"
    return corners(inscription.box) if is_plain else rounded(inscription.box, 0.06)


def corners(box: Box) -> NDArray[np.float64]:
    left, bottom, right, top = box
    return np.array([(right, top), (left, top), (left, bottom), (right, bottom)])


def rounded(box: Box, radius: float) -> NDArray[np.float64]:
    """The outline of a box with round corners."""
    angles = np.pi / 2 * (np.arange(4)[:, None] + np.linspace(0, 1, 6))
    centres = corners(box) - radius * np.sign(corners(_UNIT_SQUARE))
    arcs = radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return (centres[:, None] + arcs).reshape(-1, 2)


def _polygon(points: NDArray[np.float64]) -> Path:
    return Path(np.vstack([points, points[:1]]), closed=True)


def _add_by_colour(
    axes: Axes, paths: Iterable[Path], faces: Colours, rims: Colours, line: float
) -> None:
    """Shapes that do not overlap, as one path for each colour: a PDF pays for every path."""
    alike: dict[tuple[float, ...], list[Path]] = {}
    for path, colours in zip(paths, np.hstack([faces, rims]).tolist(), strict=True):
        alike.setdefault(tuple(colours), []).append(path)
    merged = [Path.make_compound_path(*some) for some in alike.values()]
    faces, rims = np.hsplit(np.array(list(alike)), 2)
    _add(axes, merged, faces, rims, line)


class _Shapes(PathCollection):
    """Drawn one by one. For a collection, a PDF would first find the bounds of every curve."""

    def draw(self, renderer: Any) -> None:
        pen, transform = renderer.new_gc(), self.get_transform().get_affine()
        pen.set_snap(False)
        (line,) = np.atleast_1d(self.get_linewidth())
        looks = zip(np.asarray(self.get_facecolor()), np.asarray(self.get_edgecolor()), strict=True)
        for path, (face, rim) in zip(self.get_paths(), looks, strict=True):
            pen.set_foreground(tuple(rim), isRGBA=True)
            pen.set_linewidth(line if rim[3] else 0)
            renderer.draw_path(pen, path, transform, tuple(face) if face[3] else None)
        pen.restore()


def _add(axes: Axes, paths: list[Path], faces: Colours, rims: Colours, line: float) -> None:
    shapes = _Shapes(paths, facecolors=faces, edgecolors=rims, linewidths=line)
    shapes.set(clip_on=False, in_layout=False)
    axes.add_collection(shapes, autolim=False)
