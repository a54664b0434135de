"""Sheets to cut up: counters, a spinner for each die, and decks of cards."""

import math
from itertools import accumulate, pairwise, product

import numpy as np
from matplotlib.patches import Circle, FancyBboxPatch, Wedge

from ladderlab.boards.die import Die
from ladderlab.boards.layout import Box
from ladderlab.boards.model import Board
from ladderlab.boards.special import Card
from ladderlab.plot.artwork.inscriptions import deck_seat
from ladderlab.plot.artwork.special_squares import deck_sign, signs_of
from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.forms import MM, Size
from ladderlab.plot.printing.page import MARGIN, Page, ink_on, on_white
from ladderlab.plot.styling.typesetting import width

MIN_SECTOR = 3  # degrees; a paper clip cannot point at less
_COUNTER_SIZES = (22 * MM, 14 * MM)  # for a poster, and for A4
_SYMBOLS = "●■▲◆★✚♥♣"  # which tell players apart without colour
_SEATS_OF_MANY_TOKENS, _LEAST_FOR_SPINNERS = 4, 220
_HOW = "Hold a paper clip at the centre with the point of a pencil, and flick it."
CARD = np.array([63, 88]) * MM  # as in a pack of playing cards
_BORDER = 4 * MM  # is left white, so that a cut may stray and no bleed is needed
_MARK = np.array([1, 5]) * MM  # the ends of a cut mark, from the cards' edge


# Counters and spinners


def counters(board: Board, size: Size, theme: Theme) -> list[Page]:
    """Every token of each seat, in each size, and then the spinners."""
    pages = [page := Page(size, on_white(theme))]
    room, abreast = page.width - 2 * MARGIN, len(_SYMBOLS)
    top = page.height - MARGIN
    top -= page.write_title(board, top, 18, room) + 10
    seats = len(board.paths) or (abreast if board.rules.tokens == 1 else _SEATS_OF_MANY_TOKENS)
    players = [seat for seat in range(seats) for _ in range(board.rules.tokens)]
    for diameter, first in product(_COUNTER_SIZES, range(0, len(players), abreast)):
        for place, player in enumerate(players[first : first + abreast]):
            x = MARGIN + room * (place + 0.5) / abreast
            _draw_counter(page, player, x, top - diameter / 2, diameter / 2)
        top -= diameter + 14
        if top < _LEAST_FOR_SPINNERS:
            pages.append(page := Page(size, page.theme))
            top = page.height - MARGIN
    page.write(page.width / 2, MARGIN, _HOW, 9.5, ha="center")
    dice = board.rules.dice_on_offer
    columns = math.isqrt(len(dice) - 1) + 1
    across, down = room / columns, (top - MARGIN - 24) / math.ceil(len(dice) / columns)
    for index, die in enumerate(dice):
        row, column = divmod(index, columns)
        centre = complex(MARGIN + (column + 0.5) * across, top - (row + 0.5) * down + 12)
        _draw_spinner(page, die, centre, min(0.46 * across, 0.5 * down - 20))
    return pages


def sectors(die: Die) -> tuple[int, list[tuple[int, float, float]]]:
    """How many spins make a roll, and each face with its angles, in degrees.

    Several dice are one die spun several times, so that doubles and named throws can be seen.
    """
    spins, sides = die.plain_dice or (1, 0)
    faces, weights = (range(1, sides + 1), [1] * sides) if sides else (die.faces, die.weights)
    total = sum(weights)
    edges = [360 * passed / total for passed in accumulate(weights, initial=0)]
    return spins, [(face, *span) for face, span in zip(faces, pairwise(edges), strict=True)]


def _draw_counter(page: Page, player: int, x: float, y: float, radius: float) -> None:
    colour = page.theme.counter(player)
    page.paper.add_patch(Circle((x, y), radius, fc=colour, ec="black", linewidth=0.6))
    look = {"color": ink_on(colour), "ha": "center"}
    page.write(x, y - 0.02 * radius, _SYMBOLS[player % len(_SYMBOLS)], 0.9 * radius, **look)
    page.write(x, y - 0.68 * radius, str(player + 1), 0.6 * radius, **look)


def _draw_spinner(page: Page, die: Die, centre: complex, radius: float) -> None:
    spins, spans = sectors(die)
    x, y, colours = centre.real, centre.imag, page.theme.counters
    if min(last - first for _, first, last in spans) < MIN_SECTOR:
        why = f"No spinner can show this die: a face would get under {MIN_SECTOR} degrees."
        page.write_within(Box(x - radius, y - radius, x + radius, y + radius), why, 9.5)
        return
    for index, (face, first, last) in enumerate(spans):
        colour = colours[index % len(colours)]
        wedge = Wedge((x, y), radius, 90 - last, 90 - first, fc=colour, ec="black", linewidth=0.8)
        page.paper.add_patch(wedge)
        text, turn = f"{face}." if face in (6, 9) else str(face), -(first + last) / 2
        size = radius * min(0.24, 0.65 * math.radians(last - first) / width(text))
        place = centre + 1j * (0.93 * radius - size) * np.exp(1j * math.radians(turn))
        look = {"rotation": turn, "ha": "center"}
        page.write(place.real, place.imag, text, size, color=ink_on(colour), **look)
    page.paper.add_patch(Circle((x, y), 0.035 * radius, fc="white", ec="black", linewidth=0.8))
    words = f"Spin {spins} times, and add." if spins > 1 else str(die).capitalize()
    page.write(x, y - radius - 16, words, min(11, 2 * radius / width(words)), ha="center")


# The cards that squares draw, and their backs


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
