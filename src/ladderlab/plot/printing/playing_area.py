"""The board on a page, in a theme, with real text."""

import base64
import io
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from PIL import Image, ImageOps

from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import (
    TOO_LARGE,
    can_draw,
    draw_shapes,
    draw_squares,
    draw_writing,
    shapes_of_jumps,
    square_colours,
)
from ladderlab.plot.artwork.grid import Grid
from ladderlab.plot.artwork.inscriptions import SMALLEST_PRINT, Box, Inscriptions, inscribe
from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.page import Page

START_HEIGHT = 22  # points below the board
_PICTURE_SIDE, _PICTURE_DROP = 0.66, 0.13  # of a square, to lie below its number


def writing_within(board: Board, theme: Theme, width: float, height: float) -> Inscriptions:
    """What the squares have room for, if the board is fitted to a rectangle."""
    if not can_draw(board):
        return Inscriptions()
    side = Grid.of(board).side_within(width, height)
    keyed, pictured = theme.labels == "key", _pictures_on(board, theme)
    return inscribe(board, SMALLEST_PRINT / side, tags=True, keyed=keyed, wordless=pictured)


def draw_playing_area(page: Page, board: Board, room: Box, writing: Inscriptions) -> Axes | None:
    """As large as fits, in the middle of `room`, which may reach beyond the page."""
    middle = np.array([room.left + room.right, room.bottom + room.top]) / 2
    if not can_draw(board):
        page.write(middle[0], middle[1], TOO_LARGE, 12, ha="center")
        return None
    grid, theme = Grid.of(board), page.theme
    side = grid.side_within(room.right - room.left, room.top - room.bottom)
    size, whole = side * np.array([grid.columns, grid.height]), (page.width, page.height)
    corner = middle - size / 2
    axes = page.add_axes((*corner / whole, *size / whole))
    fills, line = square_colours(board, theme=theme), min(side / 80, 1.5)
    draw_squares(axes, grid, fills, max(line, 0.6), theme)
    _draw_pictures(axes, board, theme)
    if theme.corners == "square":
        frame = Rectangle((0, 0), grid.columns, grid.rows, fill=False, ec=theme.ink, lw=1.5)
        axes.add_patch(frame).set_clip_on(False)
    _mark_turns(axes, grid, side, writing)
    draw_shapes(axes, shapes_of_jumps(board, writing, theme), line=line)
    draw_writing(axes, writing, fills, theme, side)
    axes.set(xlim=(0, grid.columns), ylim=(grid.bottom, grid.rows))
    if board.rules.start or not grid.bottom:
        start = f"Start on {board.rules.start}" if board.rules.start else "▲ Start"
        page.write(corner[0], corner[1] - 15, start, 11)
    return axes


def draw_background(page: Page, cover: Box) -> None:
    """The theme's picture, cropped to the shape of `cover`, behind everything else."""
    if page.theme.background:
        picture = _decoded(page.theme.background)
        shape = np.array([cover.right - cover.left, cover.top - cover.bottom])
        across, up = (shape * min(picture.size / shape)).round().clip(1).astype(int)
        _show(page.paper, ImageOps.fit(picture, (across, up)), cover, zorder=0)


def _pictures_on(board: Board, theme: Theme) -> dict[int, str]:
    """A square has its own picture, or else that of the goal or of its effect."""
    pictures = {}
    for square in range(1, board.squares + 1):
        effects = board.special[square].as_dict() if square in board.special else ()
        places = [str(square), *["goal"] * (square == board.winning_square), *effects]
        if place := next((place for place in places if place in theme.pictures), None):
            pictures[square] = theme.pictures[place]
    return pictures


def _draw_pictures(axes: Axes, board: Board, theme: Theme) -> None:
    for square, held in _pictures_on(board, theme).items():
        picture, (x, middle) = _decoded(held), Grid.of(board).centre(square)
        across, up = _PICTURE_SIDE / 2 * np.array(picture.size) / max(picture.size)
        y = middle - _PICTURE_DROP
        _show(axes, picture, Box(x - across, y - up, x + across, y + up), zorder=1)


def _show(axes: Axes, picture: Image.Image, box: Box, zorder: int) -> None:
    extent = box.left, box.right, box.bottom, box.top
    axes.imshow(
        picture, extent=extent, aspect=axes.get_aspect(), interpolation="none", zorder=zorder
    )


@lru_cache(16)
def _decoded(held: str) -> Image.Image:
    with Image.open(io.BytesIO(base64.b64decode(held))) as picture:
        return ImageOps.exif_transpose(picture).convert("RGBA")


def _mark_turns(axes: Axes, grid: Grid, side: float, writing: Inscriptions) -> None:
    """An arrowhead on the line where the track climbs to the next row, unless a sign is there."""
    signed = {each.square for each in writing.written if each.kind == "sign"}
    last_in_rows = range(grid.columns, grid.squares, grid.columns)
    ends = [grid.centre(square) for square in last_in_rows if square not in signed]
    across, up = [x + 0.36 for x, _ in ends], [y + 0.5 for _, y in ends]
    axes.plot(across, up, "^", mfc="black", mec="white", ms=0.15 * side, mew=side / 60, zorder=1)
