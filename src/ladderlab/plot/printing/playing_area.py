"""The board on a page, in a theme, with real text."""

import base64
import io
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from PIL import Image, ImageOps

from ladderlab.boards.layout import Box, Layout
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import (
    TOO_LARGE,
    can_draw,
    draw_border,
    draw_shapes,
    draw_squares,
    draw_writing,
    shapes_of_jumps,
    shapes_of_way,
    square_colours,
)
from ladderlab.plot.artwork.inscriptions import SMALLEST_PRINT, Inscriptions, KeyEntry, inscribe
from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.card import Row, card_height, draw_card
from ladderlab.plot.printing.page import Page

_LEAST_ZOOM = SMALLEST_PRINT / 8  # of a card, whose smallest words have 8 points
START_HEIGHT = 22  # points below the board
MAX_CARD_SHARE = 0.37
"""Of a page's height. A longer card goes on the next page, to leave the board its size."""
_PICTURE_SIDE, _PICTURE_DROP = 0.66, 0.13  # of a square, to lie below its number


def writing_within(board: Board, theme: Theme, width: float, height: float) -> Inscriptions:
    """What the squares have room for, if the board is fitted to a rectangle."""
    if not can_draw(board):
        return Inscriptions()
    side = Layout.of(board).side_within(width, height)
    keyed, pictured = theme.labels == "key", _pictures_on(board, theme)
    return inscribe(board, SMALLEST_PRINT / side, tags=True, keyed=keyed, wordless=pictured)


def draw_above_card(
    page: Page,
    board: Board,
    room: Box,
    rows_for: Callable[[list[KeyEntry]], list[Row]],
    zoom: float,
) -> list[Row]:
    """The board, and under it the card for its key. A card that does not fit is given back."""

    def fitted(below: float) -> tuple[Box, Inscriptions]:
        area = room._replace(bottom=room.bottom + below + START_HEIGHT)
        return area, writing_within(
            board, page.theme, area.right - area.left, area.top - area.bottom
        )

    # A longer key shrinks the board, which may send more labels to the key.
    shown_height = 0.0
    while True:
        area, writing = fitted(shown_height)
        rows = rows_for(writing.key)
        if (height := zoom * card_height(rows) * bool(rows)) <= shown_height:
            if rows:
                draw_card(page, rows, room.bottom, zoom)
            draw_playing_area(page, board, area, writing)
            return []
        if height > MAX_CARD_SHARE * page.height or zoom < _LEAST_ZOOM:
            area, writing = fitted(START_HEIGHT)
            draw_playing_area(page, board, area, writing)
            return rows_for(writing.key)
        shown_height = height


def draw_playing_area(page: Page, board: Board, room: Box, writing: Inscriptions) -> Axes | None:
    """As large as fits, in the middle of `room`, which may reach beyond the page."""
    middle = np.array([room.left + room.right, room.bottom + room.top]) / 2
    if not can_draw(board):
        page.write(middle[0], middle[1], TOO_LARGE, 12, ha="center")
        return None
    layout, theme = Layout.of(board), page.theme
    side = layout.side_within(room.right - room.left, room.top - room.bottom)
    size, whole = side * np.array([layout.width, layout.height]), (page.width, page.height)
    corner = middle - size / 2
    axes = page.add_axes((*corner / whole, *size / whole))
    fills, line = square_colours(board, theme=theme), min(side / 80, 1.5)
    if theme.corners == "square" or layout.is_ribbon:
        draw_border(axes, layout, theme.ink, min(max(side / 14, 2.5), 8))
    draw_squares(axes, layout, fills, max(line, 0.6), theme)
    _draw_pictures(axes, board, theme)
    draw_shapes(axes, shapes_of_way(board, writing, theme), line=line / 2)
    if board.track == "rows" and not (board.paths or board.rules.starts):
        start = f"Start on {board.rules.start}" if board.rules.start else "▲ Start"
        if board.rules.start or not layout.with_start:
            page.write(corner[0], corner[1] - 15, start, 11)
    draw_shapes(axes, shapes_of_jumps(board, writing, theme), line=line)
    draw_writing(axes, writing, fills, theme, side)
    axes.set(xlim=layout.bounds[::2], ylim=layout.bounds[1::2])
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
        picture, (left, bottom, right, top) = _decoded(held), Layout.of(board).room(square)
        side = min(right - left, top - bottom)
        across, up = side * _PICTURE_SIDE / 2 * np.array(picture.size) / max(picture.size)
        x, y = (left + right) / 2, (bottom + top) / 2 - side * _PICTURE_DROP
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
