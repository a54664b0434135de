"""A board on a pair of axes. All of it is in units of one square, so it scales with the axes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.path import Path
from numpy.typing import NDArray

from ladderlab.boards.layout import LONGEST_SIDE, Box, Layout, Points
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.inscriptions import Inscription, Inscriptions, inscribe
from ladderlab.plot.artwork.jump_shapes import CIRCLE, Shape, shapes_of, strip
from ladderlab.plot.artwork.routes import routes
from ladderlab.plot.artwork.special_squares import has_rosette
from ladderlab.plot.artwork.themes import CLASSIC, Theme
from ladderlab.plot.styling.colours import GREY, lightness
from ladderlab.plot.styling.fonts import warn_of_missing_letters
from ladderlab.plot.styling.style import say
from ladderlab.plot.styling.typesetting import PlacedText, outline

Colours = NDArray[np.float64]

MAX_SQUARES = LONGEST_SIDE**2
TOO_LARGE = f"A board of over {MAX_SQUARES} squares is too large to draw."
_UNIT_SQUARE = Box(-0.5, -0.5, 0.5, 0.5)
_ARROWHEAD = np.array([0.09, -0.06 + 0.09j, -0.06 - 0.09j])
_ASIDE = np.array([0, -0.2, 0.2, -0.34, 0.34])  # where on an edge an arrowhead may lie
_STAR = 0.3j * np.exp(0.2j * np.pi * np.arange(10)) * np.tile([1, 0.45], 5)
_DARK = "#000000"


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
    if (layout := Layout.of(board)).is_ribbon:
        draw_border(axes, layout, GREY, 4 * line)
    draw_squares(axes, layout, fills)
    draw_shapes(axes, shapes_of_way(board, writing), jump_opacity, line)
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
    cycle = to_rgba_array(theme.squares)
    if board.paths and len(cycle) > 2:  # many colours would be taken for the seats'
        cycle = cycle[[lightness(cycle).argmax()]]
    fills = np.resize(cycle, (board.squares, 4))
    fills[[square - 1 for square in board.special]] = to_rgba(theme.special)
    for square, seat in _own_squares(board).items():
        if not theme.is_uncoloured:
            fills[square - 1] = 0.6 + 0.4 * np.array(to_rgba(theme.counter(seat)))
    fills[board.winning_square - 1] = to_rgba(theme.goal)
    return fills


def _own_squares(board: Board) -> dict[int, int]:
    """The seat of each square at which its path begins, or which no other path passes."""
    passing = Counter(square for path in board.paths for square in path)
    return {
        square: seat
        for seat, path in enumerate(board.paths)
        for square in path
        if passing[square] == 1 or square == path[0]
    }


def draw_border(axes: Axes, layout: Layout, colour: str, line: float) -> None:
    """Every outline. The squares then cover all but the outer half of the outer edge."""
    outlines = layout.outlines[layout.drawn.start :]
    draw_shapes(axes, [(outline, "none", colour) for outline in outlines], line=line)


def draw_squares(
    axes: Axes, layout: Layout, fills: Any, line: float = 0.3, theme: Theme = CLASSIC
) -> None:
    """Fit the axes to the board, and colour its squares from 1."""
    left, bottom, right, top = layout.bounds
    axes.set(xlim=(left - 0.04, right + 0.04), ylim=(bottom - 0.04, top + 0.04), aspect="equal")
    axes.set_axis_off()
    tiles = layout.outlines[layout.drawn.start :]
    if theme.corners == "round" and not layout.is_ribbon:
        tiles = list(layout.points[layout.drawn.start :, None] + 0.97 * rounded(_UNIT_SQUARE, 0.14))
    fills = np.zeros((layout.squares, 4)) if isinstance(fills, str) else fills
    fills = np.vstack([to_rgba(theme.card), fills])[layout.drawn.start :]
    _add_by_colour(
        axes, map(_polygon, tiles), fills, to_rgba_array([theme.lines] * len(tiles)), line
    )


def shapes_of_way(
    board: Board, writing: Inscriptions | None = None, theme: Theme = CLASSIC
) -> list[Shape]:
    """What shows the way to go: each seat's path, or else arrowheads from square to square."""
    layout = Layout.of(board)
    if board.paths:
        return [*_rosettes(board, layout, theme), *_paths(board, layout, theme)]
    boxes = np.array([each.box for each in (writing or inscribe(board)).written])
    shapes = list(_rosettes(board, layout, theme))
    for square, following in pairwise(layout.drawn):
        here, there = layout.points[[square, following]]
        middle, heading = (here + there) / 2, (there - here) / abs(there - here)
        if layout.track == "rows" and not heading.imag:
            continue  # the numbers lead along a row
        if layout.is_ribbon:
            one, other = layout.outlines[square][:2]
            middle, across = (one + other) / 2, 1j * (other - one) / abs(other - one)
            heading = across * np.sign((across / heading).real)
        elif (gap := abs(there - here) - 1 / max(abs(heading.real), abs(heading.imag))) > 0.01:
            link = strip(middle - gap / 2 * heading, middle + gap / 2 * heading, 0.035)
            shapes.append((link, theme.ink, "none"))
        is_apart = not layout.is_ribbon and (gap > 0.01 or abs(heading.real * heading.imag) > 0.01)
        spots = middle + 1j * heading * layout.depth * _ASIDE[: 1 if is_apart else None]
        head = _arrowhead(_clearest(spots, boxes), heading * (1 + is_apart) * layout.depth**0.7)
        shapes.append((head, _DARK, "white"))
    return shapes


def _clearest(spots: Points, boxes: NDArray[np.float64]) -> complex:
    """The first of some spots at which an arrowhead meets no writing, or else the best."""
    points = np.column_stack([spots.real, spots.imag])[:, None]
    gaps = np.maximum(boxes[:, :2] - points, points - boxes[:, 2:]).max(axis=2).min(axis=1)
    return complex(spots[gaps.clip(max=0.1).argmax()])


def _paths(board: Board, layout: Layout, theme: Theme) -> Iterator[Shape]:
    """A line in each seat's colour, but one in black where the most, and over two, go one way."""
    takers = Counter(step for path in board.paths for step in pairwise(path))
    usual = {here: there for (here, there), n in reversed(takers.most_common()) if n > 2}
    left, bottom, right, top = layout.bounds
    for seat, path in enumerate(board.paths):
        way, colour = layout.points[list(path)], theme.counter(seat)
        if len(way) > 2 and abs(way[-1] - way[-2]) > 2.5:  # home is far off: bear off straight on
            beyond = way[-2] + 0.95 * (way[-2] - way[-3]) / abs(way[-2] - way[-3])
            is_within = left < beyond.real < right and bottom < beyond.imag < top
            if is_within and abs(layout.points[1:] - beyond).min() > 0.9:
                way[-1] = beyond
                yield beyond + 0.06 * (1 - 1j) + _STAR, theme.goal, _DARK
        lane = (seat - (len(board.paths) - 1) / 2) * 0.4 / len(board.paths) ** 1.5
        for (here, there), ends in zip(pairwise(path), pairwise(way), strict=True):
            is_shared = usual.get(here) == there
            first, last = np.array(ends) + (0.06 + lane * (not is_shared)) * (1 - 1j)
            fill = _DARK if is_shared else colour
            rim = _DARK if lightness(to_rgba(fill)) > 0.8 else "none"
            yield strip(first, last, 0.015 if is_shared else 0.05), fill, rim
            yield _arrowhead((first + last) / 2, (last - first) / abs(last - first)), fill, rim


def _rosettes(board: Board, layout: Layout, theme: Theme) -> Iterator[Shape]:
    petal = 0.25 + 0.17 * CIRCLE.real + 0.08j * CIRCLE.imag * (1 + 0.3 * CIRCLE.real)
    for square in board.special:
        for turn in CIRCLE[::2] if has_rosette(board, square) else ():
            yield layout.points[square] + turn * petal, "white", theme.lines


def _arrowhead(middle: complex, heading: complex) -> Points:
    return middle + heading * _ARROWHEAD


def shapes_of_jumps(
    board: Board, writing: Inscriptions | None = None, theme: Theme = CLASSIC
) -> list[Shape]:
    """Ladders, then snakes over them, which keep clear of the writing."""
    boxes = tuple(inscription.box for inscription in (writing or inscribe(board)).written)
    laid = routes(Layout.of(board), tuple(board.jumps.items()), boxes)
    return [shape for route in laid for shape in shapes_of(route, theme)]


def draw_shapes(axes: Axes, shapes: list[Shape], opacity: float = 1.0, line: float = 0.35) -> None:
    """`line` is the width of the outlines, in points."""
    if not shapes:
        return
    runs = [(look, [shape[0] for shape in run]) for look, run in groupby(shapes, lambda s: s[1:])]
    paths = [Path.make_compound_path(*map(_polygon, outlines)) for _, outlines in runs]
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
    framed = np.array([_is_framed(each) for each in written])
    card, ink, rim, white, black = to_rgba_array([theme.card, theme.ink, theme.lines, "w", "k"])
    grounds = np.vstack([card, fills])[[each.square for each in written]]
    grounds[framed] = card
    for index, each in enumerate(written):
        if each.seat is not None:
            grounds[index] = to_rgba(theme.counter(each.seat))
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


def _is_framed(inscription: Inscription) -> bool:
    return inscription.kind in ("tag", "plaque") or inscription.seat is not None


def _patch(inscription: Inscription, theme: Theme) -> Points:
    is_plain = not _is_framed(inscription) and theme.corners == "square"
    return corners(inscription.box) if is_plain else rounded(inscription.box, 0.06)


def corners(box: Box) -> Points:
    left, bottom, right, top = box
    return np.array([right, left, left, right]) + 1j * np.array([top, top, bottom, bottom])


def rounded(box: Box, radius: float) -> Points:
    """The outline of a box with round corners."""
    arcs = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, 6)))
    centres = corners(box) - 2 * radius * corners(_UNIT_SQUARE)
    return (centres[:, None] + radius * arcs).ravel()


def _polygon(points: Points) -> Path:
    closed = np.append(points, points[0])
    return Path(np.column_stack([closed.real, closed.imag]), closed=True)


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
