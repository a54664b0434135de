"""The cards that squares draw, on sheets to cut up, and their backs."""

from itertools import product

import numpy as np
from matplotlib.patches import FancyBboxPatch

from ladderlab.boards.layout import Box
from ladderlab.boards.model import Board
from ladderlab.boards.special import Card
from ladderlab.plot.artwork.inscriptions import deck_seat
from ladderlab.plot.artwork.special_squares import deck_sign, signs_of
from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.forms import MM, Size
from ladderlab.plot.printing.page import Page, ink_on, on_white

CARD = np.array([63, 88]) * MM  # as in a pack of playing cards
_BORDER = 4 * MM  # is left white, so that a cut may stray and no bleed is needed
_MARK = np.array([1, 5]) * MM  # the ends of a cut mark, from the cards' edge


def deck_pages(board: Board, size: Size, theme: Theme, with_backs: bool = False) -> list[Page]:
    """The cards are centred, so that the backs meet them when printed on both sides."""
    drawn = sorted({effects.draw for effects in board.special.values()} - {""})
    cards = [
        (deck, card) for deck in drawn for card in board.cards[deck] for _ in range(card.count)
    ]
    across, down = ((size - 2 * _MARK[1]) // CARD).astype(int)
    margins = (size - CARD * (across, down)) / 2
    xs, ys = (
        margin + side * np.arange(count + 1)
        for margin, side, count in zip(margins, CARD, (across, down), strict=True)
    )
    pages = []
    for first in range(0, len(cards), across * down):
        pages += [faces := Page(size, on_white(theme)), backs := Page(size, on_white(theme))]
        for index, (deck, card) in enumerate(cards[first : first + across * down]):
            row, column = divmod(index, across)
            _draw_face(faces, _panel(xs[column], ys[-2 - row]), board, deck, card)
            _draw_back(backs, _panel(xs[-2 - column], ys[-2 - row]), board, deck)
        for x, reach in product(xs, (ys[0] - _MARK, ys[-1] + _MARK)):
            faces.paper.plot([x, x], reach, color="black", lw=0.5)
        for y, reach in product(ys, (xs[0] - _MARK, xs[-1] + _MARK)):
            faces.paper.plot(reach, [y, y], color="black", lw=0.5)
    return pages if with_backs else pages[::2]


def _panel(left: float, bottom: float) -> Box:
    """What is printed of the card with this corner."""
    corner = np.array([left, bottom])
    return Box(*(corner + _BORDER), *(corner + CARD - _BORDER))


def _draw_face(page: Page, panel: Box, board: Board, deck: str, card: Card) -> None:
    colour, (left, bottom, right, top) = page.theme.counter(deck_seat(board, deck)), panel
    _fill(page, panel, colour)
    _fill(page, Box(left + 5, bottom + 5, right - 5, top - 30), "white")
    page.write_within(
        Box(left + 10, top - 27, right - 10, top - 3), _titled(deck), 14, ink_on(colour)
    )
    signs = signs_of(card.effects)
    orders = ", then ".join(sign.meaning for sign in signs) or "nothing happens"
    for text, size, high, low in (
        (card.label, 17, 36, 100),
        (" ".join(sign.symbol for sign in signs) or "·", 44, 100 if card.label else 60, 154),
        (f"{_titled(orders)}.", 12, 156, 202),
        ("Shuffle this card back.", 7, 204, 218),
    ):
        page.write_within(Box(left + 12, top - low, right - 12, top - high), text, size)


def _draw_back(page: Page, panel: Box, board: Board, deck: str) -> None:
    colour, (left, _, right, top) = page.theme.counter(deck_seat(board, deck)), panel
    _fill(page, panel, colour)
    for text, size, high, low in (
        (deck_sign(board, deck), 90, 20, 135),
        (_titled(deck), 22, 135, 185),
        (board.title[:80], 8, 190, 218),
    ):
        page.write_within(
            Box(left + 10, top - low, right - 10, top - high), text, size, ink_on(colour)
        )


def _fill(page: Page, box: Box, colour: str) -> None:
    size = box.right - box.left, box.top - box.bottom
    shape = FancyBboxPatch(box[:2], *size, "round,pad=0,rounding_size=8")
    shape.set(facecolor=colour, edgecolor="black", linewidth=0.6)
    page.paper.add_artist(shape)


def _titled(text: str) -> str:
    return text[:1].upper() + text[1:]
