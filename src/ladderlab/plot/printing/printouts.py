"""Each form of a printed board, by name, and the usual one: title, board and card on a sheet."""

from functools import partial

from ladderlab.boards.layout import Box
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.inscriptions import whole_key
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
from ladderlab.plot.printing.decks import deck_pages
from ladderlab.plot.printing.forms import PAPERS, Form, Measures, Size
from ladderlab.plot.printing.large import poster, shop
from ladderlab.plot.printing.page import MARGIN, Page, font_of
from ladderlab.plot.printing.playing_area import (
    draw_above_card,
    draw_background,
)
from ladderlab.plot.styling.tables import Tables

_TITLE = 22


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
