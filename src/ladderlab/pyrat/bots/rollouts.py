"""PyRat from one cheese to the next, for players who each walk straight to a target."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal
from ladderlab.pyrat.arrays import Numbers, count_bits, lowest_bit
from ladderlab.pyrat.routes import FAR

MAX_FIELD = 48
NEARBY = 10  # turns
_SHORT_WALK = 3  # turns added to every walk, so that the very nearest cheese does not always win
_STEADINESS = 8  # a cost is multiplied by this plus a random 0 to 15
_HOPELESS = 100  # the factor for a cheese that the rival is heading for, and will reach first

Walker = Any
WALKER = np.dtype([("cell", np.int64), ("time", np.int64), ("target", np.int64)])
"""A player that is on `cell` at `time`, and is heading for a cheese, or for -1."""


class Field(NamedTuple):
    """The cheeses that a search looks at. A set of them has a bit for each."""

    cheese: Numbers
    """`[cheese]`: its cell."""
    turns: NDArray[np.int32]
    """`[cell, cheese]`: the length of a shortest way."""
    step: NDArray[np.int32]
    """`[cell, cheese]`: the next cell on that way."""
    nearby: Numbers
    """`[cheese]`: the set within NEARBY turns of it."""


@internal
def undecided(left: int, lead: int) -> bool:
    return left != 0 and abs(lead) <= 2 * count_bits(left)


@borrowing
@internal
def play_out(
    field: Field, walkers: NDArray[Any], random: NDArray[np.uint64], left: int, lead: int
) -> int:
    """The first walker's lead at the end, if both go on by `_likely_target`."""
    while undecided(left, lead):
        for side in range(2):
            if not _has_target(walkers[side], left):
                random[0] = random[0] * uint64(6364136223846793005) + uint64(1442695040888963407)
                noise = int64(random[0] >> uint64(33)) | 1
                target = _likely_target(field, walkers[side], walkers[1 - side], left, noise)
                walkers[side].target = target
        left, lead, now = eat_next(field, walkers, left, lead)
        for side in range(2):
            if not _has_target(walkers[side], left):
                walk(field, walkers[side], now)
    return lead


@borrowing
@internal
def eat_next(field: Field, walkers: NDArray[Any], left: int, lead: int) -> tuple[int, int, int]:
    """The cheese left, the lead and the time, once someone has reached its target."""
    arrivals = _arrival(field, walkers[0]), _arrival(field, walkers[1])
    now = min(arrivals)
    if now >= FAR:
        return 0, lead, 0
    for side in range(2):
        own = walkers[side]
        if arrivals[side] == now:
            left, lead = left & ~(1 << own.target), lead + (-2 if side else 2)
            own.cell, own.time = field.cheese[own.target], now
    return left, lead, now


@borrowing
@internal
def walk(field: Field, own: Walker, now: int) -> None:
    """Bring a walker up to `now`, or to the end of the mud that it is then in."""
    while own.time < now and own.target >= 0:
        cell = field.step[own.cell, own.target]
        own.time += field.turns[own.cell, own.target] - field.turns[cell, own.target]
        own.cell = cell


@borrowing
@internal
def _likely_target(field: Field, own: Walker, rival: Walker, left: int, noise: int) -> int:
    """A cheese that is near and has others round it, give or take some noise."""
    best, least, others = -1, np.inf, left
    while others:
        cheese, others = lowest_bit(others), others & others - 1
        turns, noise = field.turns[own.cell, cheese], noise * 0x2C9277B5 & 0xFFFFFFFF
        cluster = 1 + count_bits(field.nearby[cheese] & left)
        cost = (turns + _SHORT_WALK) * (_STEADINESS + (noise >> 28)) / cluster
        if cheese == rival.target and _arrival(field, rival) < own.time + turns:
            cost *= _HOPELESS
        if turns < FAR and cost < least:
            best, least = cheese, cost
    return best


@borrowing
@internal
def _has_target(own: Walker, left: int) -> bool:
    return own.target >= 0 and left >> own.target & 1 == 1


@borrowing
@internal
def _arrival(field: Field, own: Walker) -> int:
    return FAR if own.target < 0 else own.time + field.turns[own.cell, own.target]
