"""One token's way round Monopoly, by the rules of Project Euler's problem 84. It never ends.

A state is the token's square and its doubles in a row. Each roll is a turn, jail holds nobody, and
every draw is from a whole deck. Ask for `analyse(game).long_run`.
"""

from fractions import Fraction
from itertools import product

import ladderlab

SIDES = [
    "GO A1 CC1 A2 T1 R1 B1 CH1 B2 B3",
    "JAIL C1 U1 C2 C3 R2 D1 CC2 D2 D3",
    "FP E1 CH2 E2 E3 R3 F1 F2 U2 F3",
    "G2J G1 G2 CC3 G3 R4 CH3 H1 T2 H2",
]
SQUARES = " ".join(SIDES).split()


def ahead(square, steps):
    return SQUARES[(SQUARES.index(square) + steps) % len(SQUARES)]


def nearest(square, kind):
    return next(found for steps in range(40) if (found := ahead(square, steps)).startswith(kind))


def resting_places(square):
    """Where a token that lands here comes to rest, each with its chance."""
    if square.startswith("CC"):
        cards = ["GO", "JAIL"]
    elif square.startswith("CH"):
        cards = ["GO", "JAIL", "C1", "E3", "H2", "R1", *(nearest(square, kind) for kind in "RRU")]
        cards.append(ahead(square, -3))
    else:
        return [(1, "JAIL" if square == "G2J" else square)]
    moved = [(chance / Fraction(16), end) for card in cards for chance, end in resting_places(card)]
    return [*moved, (1 - Fraction(len(cards), 16), square)]


def game(faces=6):
    def moves(state):
        square, doubles = state
        for first, second in product(range(1, faces + 1), repeat=2):
            throw, in_a_row = Fraction(1, faces**2), doubles + 1 if first == second else 0
            if in_a_row == 3:
                yield throw, ("JAIL", 0)
            else:
                for chance, end in resting_places(ahead(square, first + second)):
                    yield throw * chance, (end, in_a_row)

    return ladderlab.Game(start=("GO", 0), moves=moves, winner=lambda state: None)
