"""What has been proved, in a form that carries over to other positions.

A fact belongs to a pair of places. It says that the rat surely GAINS, or that the python surely
DENIES it, so many half points out of a set of cheeses, its *support*. Other cheeses cannot spoil
that, and each one of the support that is missing costs at most two half points.

A fact is one integer, so that all those of a pair of places are tried in one vector loop.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.pyrat.arrays import Numbers, count_bits

GAINS, DENIES = 0, 1
NO_FACT = 0
_AMOUNT, _MOVE, _TURNS = 30, 36, 39  # the lowest bit of each field; the support comes first
_LONGEST = 2**24 - 1  # turns are stored as what they lack of this, so the best fact is the largest
_FIRST_SHELF = 4


class Facts(NamedTuple):
    shelves: NDArray[np.int32]
    """`[kind, rat, python]`: where its facts begin in `store`, and how many there are."""
    store: Numbers
    used: Numbers
    """One number: how much of `store` is taken."""


def no_facts(places: int, capacity: int) -> Facts:
    """Pages of zeros take no memory until they are written."""
    shelves = np.zeros((2, places, places, 2), np.int32)
    return Facts(shelves, np.zeros(capacity, np.int64), np.zeros(1, np.int64))


@internal
def make_fact(support: int, amount: int, move: int, turns: int) -> int:
    return support | amount << _AMOUNT | move << _MOVE | _LONGEST - turns << _TURNS


@internal
def support_of(fact: int) -> int:
    return fact & (1 << _AMOUNT) - 1


@internal
def turns_of(fact: int) -> int:
    return _LONGEST - (fact >> _TURNS)


def unpack(fact: int) -> tuple[int, int, int]:
    """A fact's support, first move and turns."""
    return fact % (1 << _AMOUNT), (fact >> _MOVE) % 8, _LONGEST - (fact >> _TURNS)


@borrowing
@internal
def recall(facts: Facts, kind: int, rat: int, python: int, left: int, amount: int) -> int:
    """The quickest fact that gives `amount` when these cheeses are left, or NO_FACT."""
    first, best, gone = facts.shelves[kind, rat, python, 0], NO_FACT, support_of(~left)
    for index in range(facts.shelves[kind, rat, python, 1]):
        fact = facts.store[uint64(first + index)]
        worth = (fact >> _AMOUNT & 63) - 2 * count_bits(fact & gone)
        best = max(best, fact if worth >= amount else NO_FACT)
    return best


@borrowing
@kernel
def quickest_gain(facts: Facts, rat: int, pythons: Numbers, lefts: Numbers, amount: int) -> int:
    """`recall` for the best of several places of the python, each with its own cheeses."""
    best = NO_FACT
    for index in range(len(pythons)):
        best = max(best, recall(facts, GAINS, rat, pythons[index], lefts[index], amount))
    return best


@borrowing
@internal
def record(facts: Facts, kind: int, rat: int, python: int, fact: int) -> None:
    """Keep a fact. A full shelf moves to one of twice the size; without room, `is_full` is set."""
    first, count = facts.shelves[kind, rat, python, 0], facts.shelves[kind, rat, python, 1]
    if count == 0 or (count >= _FIRST_SHELF and count_bits(count) == 1):
        moved = facts.used[0]
        facts.used[0] += max(2 * count, _FIRST_SHELF)
        if is_full(facts):
            return
        for index in range(count):
            facts.store[moved + index] = facts.store[first + index]
        facts.shelves[kind, rat, python, 0] = first = moved
    facts.store[first + count] = fact
    facts.shelves[kind, rat, python, 1] = count + 1


@borrowing
@internal
def is_full(facts: Facts) -> bool:
    return facts.used[0] > len(facts.store)
