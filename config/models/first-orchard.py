"""First Orchard. The whole table plays as one, to pick all four trees before the raven comes.

The die has a face for each tree, a basket that picks from any tree, and the raven.
"""

from fractions import Fraction

import ladderlab

FACE = Fraction(1, 6)


def game(fruits=4, ravens=6):
    def moves(state):
        trees, steps, basket = state
        picked = [(*trees[:i], max(left - 1, 0), *trees[i + 1 :]) for i, left in enumerate(trees)]
        if basket:
            return {i: [(1, (picked[i], steps, False))] for i, left in enumerate(trees) if left}
        rolls = [(FACE, (after, steps, False)) for after in picked]
        return [*rolls, (FACE, (trees, steps, True), 0), (FACE, (trees, steps + 1, False))]

    def winner(state):
        trees, steps, _ = state
        if steps == ravens:
            return ladderlab.NOBODY
        return None if any(trees) else 0

    return ladderlab.Game(start=((fruits,) * 4, 0, False), moves=moves, winner=winner)
