"""Candy Land, with its 66 cards. The deck is shuffled again when it is empty.

A colour card moves to the next square of its colour, or the one after for a double, and a picture
card to its picture. A sticky square holds a token until its colour is drawn.
"""

from functools import cache

import ladderlab

CASTLE, PICTURES = 134, (9, 18, 43, 75, 96, 104)
BRIDGES, STICKY = {5: 59, 34: 47}, (48, 86, 121)
COLOURS = ("red", "purple", "yellow", "blue", "orange", "green")
COLOURED = [square for square in range(1, CASTLE + 1) if square not in PICTURES]
CARDS = {(colour, steps): count for colour in COLOURS for steps, count in ((1, 8), (2, 2))}
DECK = ladderlab.Deck(CARDS | dict.fromkeys(PICTURES, 1))


@cache
def landing(square, card):
    if card in PICTURES:
        return square if square in STICKY else card
    colour, steps = card
    track = COLOURED[COLOURS.index(colour) :: len(COLOURS)]
    if square in STICKY and square not in track:
        return square
    end = [*(later for later in track if later > square), CASTLE, CASTLE][steps - 1]
    return BRIDGES.get(end, end)


def game(players=1, put_back=False):
    def moves(state):
        seat, squares, deck = state
        before, own, after = squares[:seat], squares[seat], squares[seat + 1 :]
        following = (seat + 1) % players
        return [
            (chance, (following, (*before, landing(own, card), *after), deck if put_back else rest))
            for chance, card, rest in deck.draws()
        ]

    return ladderlab.Game(
        start=(0, (0,) * players, DECK),
        moves=moves,
        winner=lambda state: state[1].index(CASTLE) if CASTLE in state[1] else None,
        seats=players,
        mover=lambda state: state[0],
        progress=lambda state: state[1],
        max_states=100_000 if put_back else 0,  # a real deck has billions of states, so is played
    )
