"""Count many kinds of event at once, with a bit for each kind and carry-save adders.

`ones`, `twos` and `fours` hold the binary digits of a small counter for every bit of every lane,
so only the carry out of eight vectors has to be counted (the Harley-Seal method).
"""

import numpy as np

from ladderlab.base.compiled import borrowing, inlined
from ladderlab.game.table import Integers
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.tally import Counts
from ladderlab.simulation.vectors import (
    TABLE,
    Bytes,
    Vector,
    add_bits,
    aligned_copy,
    all_lanes,
    bit_at,
    count_lanes,
    load,
    look_up_many,
    store,
)

GROUP = 8 * LANES
BLANK = TABLE - 1
"""The kind that is not counted."""


def kinds_of(labels: Integers) -> tuple[Integers, Bytes]:
    """The different labels in a table, besides 0; and the table with each one's place, or BLANK."""
    kinds = np.unique(labels[labels != 0])
    return kinds, aligned_copy(np.where(labels, np.searchsorted(kinds, labels), BLANK))


def no_counts(kinds: Integers) -> Counts:
    return np.zeros(len(kinds) + -len(kinds) % 8, np.int64)


@borrowing
@inlined
def count_kinds(kind_at: Bytes, events: Bytes, size: int, seen: Counts) -> None:
    """Add to `seen` the kind at each of `events[:size]`, which needs room for one more group.

    `seen` is from `no_counts`. The events are overwritten.
    """
    for lane in range(0, size, LANES):
        store(events, lane, look_up_many(kind_at, len(kind_at), load(events, lane)))
    for lane in range(size, size + GROUP, LANES):
        store(events, lane, all_lanes(BLANK))
    for kind in range(0, len(seen), 8):
        ones = twos = fours = all_lanes(0)
        for lane in range(0, size, GROUP):
            ones, twos, first = _add_four(kind, events, lane, ones, twos)
            ones, twos, second = _add_four(kind, events, lane + 4 * LANES, ones, twos)
            fours, eights = add_bits(fours, first, second)
            _tally(eights, 8, seen[kind:])
        _tally(fours, 4, seen[kind:])
        _tally(twos, 2, seen[kind:])
        _tally(ones, 1, seen[kind:])


@borrowing
@inlined
def _add_four(
    kind: int, kinds: Bytes, lane: int, ones: Vector, twos: Vector
) -> tuple[Vector, Vector, Vector]:
    """The new ones and twos, and the carry, after four more vectors."""
    ones, first = _add_two(kind, kinds, lane, ones)
    ones, second = _add_two(kind, kinds, lane + 2 * LANES, ones)
    twos, carry = add_bits(twos, first, second)
    return ones, twos, carry


@borrowing
@inlined
def _add_two(kind: int, kinds: Bytes, lane: int, ones: Vector) -> tuple[Vector, Vector]:
    first, second = load(kinds, lane), load(kinds, lane + LANES)
    return add_bits(ones, bit_at(first, kind), bit_at(second, kind))


@borrowing
@inlined
def _tally(digits: Vector, worth: int, counts: Counts) -> None:
    for bit in range(8):
        counts[bit] += worth * count_lanes(digits & (1 << bit) != 0)
