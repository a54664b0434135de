"""Boards larger than a printer's page: a poster to join up, and a square for a print shop."""

import math
from itertools import product
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ladderlab.boards.model import Board
from ladderlab.plot.artwork.grid import Grid
from ladderlab.plot.artwork.inscriptions import Box
from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.card import card_pages, card_rows
from ladderlab.plot.printing.forms import MM, PAPERS, Measures
from ladderlab.plot.printing.page import Page
from ladderlab.plot.printing.playing_area import (
    START_HEIGHT,
    draw_background,
    draw_playing_area,
    writing_within,
)
from ladderlab.plot.styling.tables import Tables

_UNPRINTED, _OVERLAP = 14 * MM, 4 * MM  # round a tile, and of that, what repeats its neighbour
_BORDER, _TITLE = 14, 20
_SAFE = 7 * MM  # inside the trim, since a cut may stray


def square(board: Board, measures: Measures, theme: Theme) -> list[Page]:
    """One square page, whose colour runs past the trim. The rules are left to the card."""
    side, bleed = measures.side * MM, measures.bleed * MM
    page = Page((side + 2 * bleed,) * 2, theme)
    page.bleed = bleed
    draw_background(page, Box(0, 0, page.width, page.height))
    near, far = bleed + _SAFE, bleed + side - _SAFE
    top = far - page.write_title(board, far, side / 36, far - near)
    room = Box(near, near + START_HEIGHT, far, top)
    draw_playing_area(
        page, board, room, writing_within(board, theme, far - near, top - room.bottom)
    )
    return [page]


def poster(board: Board, tables: Tables | None, measures: Measures, theme: Theme) -> list[Page]:
    """A page for each tile, row by row from the top, and then the card."""
    paper, across, grid = PAPERS[measures.paper], measures.across, Grid.of(board)
    tile_width, tile_height = (length - 2 * _UNPRINTED for length in paper)
    width, title = across * tile_width, across * _TITLE
    frame = 2 * _BORDER + START_HEIGHT + 2.5 * title
    tallest = min((width - 2 * _BORDER) * grid.height / grid.columns, 2 * width)
    down = max(math.ceil((tallest + frame) / tile_height - 0.15), 1)  # rather shrink it a little
    height = min(tallest + frame, down * tile_height)
    writing = writing_within(board, theme, width - 2 * _BORDER, height - frame)
    pages = []
    for row, column in product(range(down), range(across)):
        page = Page(paper, theme)
        left, top = _UNPRINTED - column * tile_width, paper[1] - _UNPRINTED + row * tile_height
        whole = Box(left, top - height, left + width, top)
        draw_background(page, whole)
        page.write_title(board, top - _BORDER, title, width - 2 * _BORDER, left + width / 2)
        bottom = whole.bottom + _BORDER + START_HEIGHT
        room = Box(left + _BORDER, bottom, whole.right - _BORDER, bottom + height - frame)
        if area := draw_playing_area(page, board, room, writing):
            _drop_text_off_the_page(area, page)
        tile = Box(_UNPRINTED, max(_UNPRINTED, whole.bottom), *np.subtract(paper, _UNPRINTED))
        _mark_tile(page, tile, row, column, down, across)
        pages.append(page)
    return [*pages, *card_pages(board, card_rows(board, tables, writing.key), paper, theme)]


def _drop_text_off_the_page(area: Axes, page: Page) -> None:
    a_square = area.bbox.width / area.get_xlim()[1]
    for text in list(area.texts):
        if not page.bbox.padded(a_square).contains(*area.transData.transform(text.get_position())):
            text.remove()


def _mark_tile(page: Page, tile: Box, row: int, column: int, down: int, across: int) -> None:
    """Blank the margins, and put marks to cut by and the neighbours' names in them."""
    axes, (left, bottom, right, top) = page.layer(), tile
    for x, y, width, height in (
        (0, 0, left - _OVERLAP, page.height),
        (right + _OVERLAP, 0, page.width, page.height),
        (0, 0, page.width, bottom - _OVERLAP),
        (0, top + _OVERLAP, page.width, page.height),
    ):
        axes.add_patch(Rectangle((x, y), width, height, color="white", linewidth=0))
    reach = np.array([0.3, 2.3]) * _OVERLAP
    for (x, out_x), (y, out_y) in product(((left, -1), (right, 1)), ((bottom, -1), (top, 1))):
        axes.plot(x + out_x * reach, [y, y], [x, x], y + out_y * reach, color="black", lw=0.5)
    gap, x, y = _OVERLAP + 8, (left + right) / 2, (bottom + top) / 2
    look = {"size": 7.5, "color": "black", "va": "center"}
    for place, turn, (other_row, other_column) in (
        ((x, top + gap), 0, (row - 1, column)),
        ((x, bottom - gap), 0, (row + 1, column)),
        ((left - gap, y), 90, (row, column - 1)),
        ((right + gap, y), 270, (row, column + 1)),
    ):
        if 0 <= other_row < down and 0 <= other_column < across:
            first = (other_row, other_column) < (row, column)
            words = "cut between the marks, and glue over" if first else "leave this edge, under"
            name = _tile_name(other_row, other_column)
            axes.text(*place, f"{words} {name}", rotation=turn, ha="center", **look)  # type: ignore[arg-type]
    axes.text(left + 8, top + gap, f"Sheet {_tile_name(row, column)}. Print at 100%.", **look)  # type: ignore[arg-type]


def _tile_name(row: int, column: int) -> str:
    return f"{ascii_uppercase[row]}{column + 1}"
