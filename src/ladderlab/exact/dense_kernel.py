"""One roll of a large `DenseChain`, in one pass over memory. Apart, as Numba is slow to import."""

import numpy as np

from ladderlab.base.compiled import borrowing, kernel
from ladderlab.game.rows import Flags, Floats, Indices

TILE = 256
"""So many ways for the others to stand are done together, while they are in the cache."""


@borrowing
@kernel
def roll_everywhere(
    rolling: Floats,
    lone: tuple[Indices, Indices, Floats],
    listed: tuple[Indices, Indices, Floats],
    occupied: Flags,
    after: Floats,
    tile: Floats,
) -> None:
    """Fill `after` by the columns of a lone token's matrix, and then by the listed moves.

    `rolling` and `occupied` are `[digit, others]`. The listed moves are in their targets' order.
    """
    (first, movers, chances), (targets, sources, weights) = lone, listed
    (base, ways), move = occupied.shape, np.uintp(0)
    for at in range(0, ways, TILE):
        width = min(TILE, ways - at)
        for digit in range(base):
            total, taken = tile[digit], occupied[digit, at:]
            total[:] = 0
            for entry in range(first[digit], first[digit + 1]):
                row, chance = rolling[movers[entry], at:], chances[entry]
                for other in range(width):
                    total[other] += chance * row[other]
            for other in range(width):
                total[other] *= not taken[other]
        for other in range(width):
            moved = after[(at + other) * base :]
            for digit in range(base):
                moved[digit] = tile[digit, other]
        stop = (at + width) * base if at + width < ways else len(after)
        while move < len(targets) and targets[move] < stop:
            after[np.uintp(targets[move])] += weights[move] * rolling.flat[np.uintp(sources[move])]
            move += np.uintp(1)
