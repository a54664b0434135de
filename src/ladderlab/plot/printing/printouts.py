"""Each form of a printed board, by name, and the usual one: title, board and card on a sheet."""

from ladderlab.boards.model import Board
from ladderlab.plot.artwork.inscriptions import Box, whole_key
from ladderlab.plot.artwork.themes import CLASSIC, Theme
from ladderlab.plot.printing.card import (
    PADDING,
    WIDTH,
    card_height,
    card_pages,
    card_rows,
    draw_card,
    zoom_for,
)
from ladderlab.plot.printing.counters import counters
from ladderlab.plot.printing.forms import PAPERS, Form, Measures, Size
from ladderlab.plot.printing.large import poster, square
from ladderlab.plot.printing.page import MARGIN, Page, font_of
from ladderlab.plot.printing.playing_area import (
    START_HEIGHT,
    draw_background,
    draw_playing_area,
    writing_within,
)
from ladderlab.plot.styling.tables import Tables

MAX_CARD_SHARE = 0.37
"""Of a page's height. A longer card goes on the next page, to leave the board its size."""
_TITLE = 22


def sheet(board: Board, tables: Tables | None, size: Size, theme: Theme = CLASSIC) -> list[Page]:
    """The page with the board, and then any that the card needs."""
    page, zoom = Page(size, theme), zoom_for(size)
    draw_background(page, Box(0, 0, *size))
    left, right = (page.width - zoom * WIDTH) / 2, (page.width + zoom * WIDTH) / 2
    top = page.height - MARGIN
    top -= page.write_title(board, top, zoom * _TITLE, right - left)

    # A longer key shrinks the board, which may send more labels to the key.
    shown_height = 0.0
    while True:
        room = Box(left, MARGIN + shown_height + START_HEIGHT, right, top)
        writing = writing_within(board, theme, right - left, top - room.bottom)
        rows = card_rows(board, tables, writing.key)
        if (height := zoom * card_height(rows)) <= shown_height:
            draw_card(page, rows, MARGIN, zoom)
            draw_playing_area(page, board, room, writing)
            return [page]
        if height > MAX_CARD_SHARE * page.height:
            break
        shown_height = height

    room = Box(left, MARGIN + 2 * START_HEIGHT, right, top)
    writing = writing_within(board, theme, right - left, top - room.bottom)
    draw_playing_area(page, board, room, writing)
    page.write(page.width / 2, MARGIN, "The rules are on a page of their own.", 9.5, ha="center")
    return [page, *card_pages(board, card_rows(board, tables, writing.key), size, theme)]


def rules_card(board: Board, tables: Tables | None, theme: Theme = CLASSIC) -> list[Page]:
    """The card alone, cut to its size unless it outgrows A4. Its key has every label."""
    rows = card_rows(board, tables, whole_key(board))
    height = card_height(rows) + 2 * PADDING + 46
    if height > PAPERS["a4"][1]:
        return card_pages(board, rows, PAPERS["a4"], theme)
    page = Page((WIDTH + 2 * PADDING, height), theme)
    page.write_title(board, height - PADDING, 16, WIDTH)
    draw_card(page, rows, PADDING)
    return [page]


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
            case "square":
                return square(board, measures, theme)
            case "counters":
                return counters(board, PAPERS[measures.paper], theme)
            case "rules_card":
                return rules_card(board, tables, theme)
        return sheet(board, tables, PAPERS[form], theme)
