"""The board of UCLouvain's course project LSINF2275, on which the player picks die 1, 2 or 3.

Die n has the faces 0 to n, and sets off a trap never, half the time or always. A move from square 3
takes the slow lane (4 to 10) or the fast one (11 to 14) at random, towards 15.
"""

from fractions import Fraction

import ladderlab

FORK, SLOW_LANE_END, FAST_LANE, FINISH = 3, 10, 11, 15
NO_TRAP, RESTART, PENALTY, PRISON, GAMBLE = range(5)


def game(layout=(NO_TRAP,) * FINISH, circle=False):
    """`layout` has each square's trap. With `circle`, a move past 15 goes on from 1."""
    if len(layout) != FINISH or not set(layout) <= set(range(5)):
        raise ladderlab.InputError(f"layout is {layout}; give {FINISH} traps, each from 0 to 4")

    def walk(square, steps, fast):
        for step in range(steps):
            if square == FINISH:
                square = 1 if circle else FINISH
            elif square == FORK and fast and step == 0:
                square = FAST_LANE
            else:
                square = FINISH if square == SLOW_LANE_END else square + 1
        return square

    def spring(square):
        trap = layout[square - 1] if square != FINISH else NO_TRAP
        if trap == GAMBLE:
            return [(Fraction(1, FINISH), anywhere) for anywhere in range(1, FINISH + 1)]
        for _ in range(3 * (trap == PENALTY)):
            square = FORK if square == FAST_LANE else max(square - 1, 1)
        return [(1, 1 if trap == RESTART else square, 2 if trap == PRISON else 1)]

    def roll(square, die):
        chance, springs = Fraction(1, 2 * (die + 1)), Fraction(die - 1, 2)
        for end in (walk(square, steps, fast) for steps in range(die + 1) for fast in (0, 1)):
            yield chance * (1 - springs), end
            yield from ((chance * springs * share, *rest) for share, *rest in spring(end))

    return ladderlab.Game(
        start=1,
        moves=lambda square: {die: roll(square, die) for die in (1, 2, 3)},
        winner=lambda square: 0 if square == FINISH else None,
    )
