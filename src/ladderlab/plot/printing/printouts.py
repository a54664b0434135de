"""Each form of a printed board, by name. The usual one has title, board and card on a sheet."""

import math
from functools import partial
from itertools import product
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ladderlab.boards.layout import Box, Layout
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import can_draw
from ladderlab.plot.artwork.inscriptions import whole_key
from ladderlab.plot.artwork.themes import CLASSIC, Theme
from ladderlab.plot.printing.card import (
    PADDING,
    WIDTH,
    card_height,
    card_pages,
    card_rows,
    draw_card,
    key_rows,
    zoom_for,
)
from ladderlab.plot.printing.forms import MIN_SIDE, MM, PAPERS, Form, Measures, Size
from ladderlab.plot.printing.page import MARGIN, Page, font_of
from ladderlab.plot.printing.pieces import counters, deck_pages
from ladderlab.plot.printing.playing_area import (
    START_HEIGHT,
    draw_above_card,
    draw_background,
    draw_playing_area,
    writing_within,
)
from ladderlab.plot.styling.tables import Tables

_TITLE = 22
_UNPRINTED, _OVERLAP = 14 * MM, 4 * MM  # round a tile, and of that, what repeats its neighbour
_BORDER, _POSTER_TITLE, _TITLES_ACROSS = 14, 20, 30
_SAFE = 7 * MM  # inside the trim, since a cut may stray


def pages_of(
    board: Board,
    tables: Tables | None,
    form: Form,
    theme: Theme = CLASSIC,
    measures: Measures | None = None,
) -> list[Page]:
    """`tables` give the playing times."""
    measures = measures or Measures()
    with font_of(theme):
        match form:
            case "poster":
                return poster(board, tables, measures, theme)
            case "shop" | "square":
                return shop(board, measures, theme, is_square=form == "square")
            case "cards":
                pages = deck_pages(board, PAPERS[measures.paper], theme, with_backs=True)
                return pages or _no_cards(board, theme)
            case "counters":
                return counters(board, PAPERS[measures.paper], theme)
            case "rules_card":
                return rules_card(board, tables, theme)
        return sheet(board, tables, PAPERS[form], theme)


def sheet(board: Board, tables: Tables | None, size: Size, theme: Theme = CLASSIC) -> list[Page]:
    """The page with the board, and then any that the rules and the decks need."""
    page, zoom = Page(size, theme), zoom_for(size)
    draw_background(page, Box(0, 0, *size))
    left, right = (page.width - zoom * WIDTH) / 2, (page.width + zoom * WIDTH) / 2
    top = page.height - MARGIN
    top -= page.write_title(board, top, zoom * _TITLE, right - left)
    room = Box(left, MARGIN, right, top)
    rest = draw_above_card(page, board, room, partial(card_rows, board, tables, theme=theme), zoom)
    if rest:
        page.write(
            page.width / 2, MARGIN, "The rules are on a page of their own.", 9.5, ha="center"
        )
    return [page, *card_pages(board, rest, size, theme), *deck_pages(board, size, theme)]


def rules_card(board: Board, tables: Tables | None, theme: Theme = CLASSIC) -> list[Page]:
    """The card alone, cut to its size unless it outgrows A4. Its key has every label."""
    rows = card_rows(board, tables, whole_key(board), theme)
    height = card_height(rows) + 2 * PADDING + 46
    if height > PAPERS["a4"][1]:
        return card_pages(board, rows, PAPERS["a4"], theme)
    page = Page((WIDTH + 2 * PADDING, height), theme)
    page.write_title(board, height - PADDING, 16, WIDTH)
    draw_card(page, rows, PADDING)
    return [page]


def _no_cards(board: Board, theme: Theme) -> list[Page]:
    page = Page(PAPERS["a4"], theme)
    page.write_title(board, page.height - MARGIN, 16, WIDTH)
    page.write(page.width / 2, page.height / 2, "This board has no cards.", 12, ha="center")
    return [page]


# Larger than a printer's page: one page for a print shop, and a poster to join up


def shop(board: Board, measures: Measures, theme: Theme, is_square: bool = False) -> list[Page]:
    """One page whose colour runs past the trim, with a key if it needs one, but not the rules."""
    width, height = _trimmed_size(board, measures, is_square)
    bleed = measures.bleed * MM
    page = Page((width + 2 * bleed, height + 2 * bleed), theme)
    page.bleed, inset = bleed, bleed + _SAFE
    draw_background(page, Box(0, 0, page.width, page.height))
    room, top = width - 2 * _SAFE, page.height - inset
    top -= page.write_title(board, top, min(width, 1.5 * height) / _TITLES_ACROSS, room)
    area, zoom = Box(inset, inset, inset + room, top), min(room / WIDTH, max(height / 700, 1))
    rest = draw_above_card(page, board, area, lambda key: list(key_rows(board, key)), zoom)
    if rest:
        page.write(page.width / 2, inset, "The key is on a page of its own.", 9.5, ha="center")
    return [page, *card_pages(board, rest, PAPERS["a4"], theme)]


def _trimmed_size(board: Board, measures: Measures, is_square: bool) -> Size:
    """In points. A length that is not given follows from the other and the board's shape."""
    width, height = measures.width, measures.height
    if is_square:
        return (width or measures.side) * MM, (height or measures.side) * MM
    shape = Layout.of(board).aspect + 0.08 if can_draw(board) else 1  # with the title
    width = width or (max(height / shape, MIN_SIDE) if height else measures.side)
    return width * MM, (height or max(round(width * shape), MIN_SIDE)) * MM


def poster(board: Board, tables: Tables | None, measures: Measures, theme: Theme) -> list[Page]:
    """A page for each tile, row by row from the top, and then the card."""
    paper, across, layout = PAPERS[measures.paper], measures.across, Layout.of(board)
    tile_width, tile_height = (length - 2 * _UNPRINTED for length in paper)
    width, title = across * tile_width, across * _POSTER_TITLE
    frame = 2 * _BORDER + START_HEIGHT + 2.5 * title
    tallest = min((width - 2 * _BORDER) * layout.height / layout.width, 2 * width)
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
    card = card_pages(board, card_rows(board, tables, writing.key, theme), paper, theme)
    return [*pages, *card, *deck_pages(board, paper, theme)]


def _drop_text_off_the_page(area: Axes, page: Page) -> None:
    a_square = area.bbox.width / np.ptp(area.get_xlim())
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
