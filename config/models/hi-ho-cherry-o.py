"""Hi Ho! Cherry-O. The spinner picks one to four cherries, puts two back, or spills them all."""

from fractions import Fraction

import ladderlab


def spin(cherries):
    after = [cherries + 1, cherries + 2, cherries + 3, cherries + 4, *[max(cherries - 2, 0)] * 2, 0]
    return [(Fraction(1, 7), state) for state in after]


def game(goal=10):
    return ladderlab.Game(0, spin, winner=lambda cherries: 0 if cherries >= goal else None)
