"""One roll of a large `DenseChain`, in one pass over memory. Apart, as Numba is slow to import."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array, csc_array

from ladderlab.base.compiled import borrowing, kernel
from ladderlab.game.rows import Flags, Floats, Indices

TILE = 256
"""So many ways for the others to stand are done together, while they are in the cache."""
TERMS = 3
"""So many of a column's entries are added at once, which saves most loads and stores."""


def roller(lone: csc_array, listed: coo_array, occupied: Flags) -> Callable[[Floats], Floats]:
    """A function from the chances `[mover's digit, others]` to those after a roll, by number."""
    spare = -np.diff(lone.indptr) % TERMS  # zeros that fill each column's last terms
    ends, first = lone.indptr[1:].repeat(spare), lone.indptr + np.append(0, spare.cumsum())
    columns = first, np.insert(lone.indices, ends, 0), np.insert(lone.data, ends, 0)
    # Rows a power of two apart would compete for the same lines of the cache.
    moves, tile = (*listed.coords, listed.data), np.zeros((len(occupied), TILE + 8))

    def roll(rolling: Floats) -> Floats:
        _roll(rolling, columns, moves, occupied, after := np.zeros(listed.shape[0]), tile)
        return after

    return roll


@borrowing
@kernel
def _roll(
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
            for other in range(width):
                total[other] = 0
            for entry in range(first[digit], first[digit + 1], TERMS):
                a, b, c = movers[entry], movers[entry + 1], movers[entry + 2]
                x, y, z = rolling[a, at:], rolling[b, at:], rolling[c, at:]
                p, q, r = chances[entry], chances[entry + 1], chances[entry + 2]
                for other in range(width):
                    total[other] += p * x[other] + q * y[other] + r * z[other]
            for other in range(width):
                total[other] = 0.0 if taken[other] else total[other]
        for other in range(width):
            moved = after[(at + other) * base :]
            for digit in range(base):
                moved[digit] = tile[digit, other]
        stop = (at + width) * base if at + width < ways else len(after)
        while move < len(targets) and targets[move] < stop:
            after[np.uintp(targets[move])] += weights[move] * rolling.flat[np.uintp(sources[move])]
            move += np.uintp(1)
