"""Count many kinds of event at once, with a bit for each kind and carry-save adders.

`ones`, `twos` and `fours` hold the binary digits of a small counter for every bit of every lane,
so only the carry out of eight vectors has to be counted (the Harley-Seal method).
"""

from ladderlab.base.compiled import borrowing, inlined
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.tally import Counts
from ladderlab.simulation.vectors import (
    TABLE,
    Bytes,
    Vector,
    add_bits,
    all_lanes,
    count_lanes,
    load,
    look_up,
    store,
)

GROUP = 8 * LANES
BLANK = TABLE - 1
"""The index that pads the last group. No table may have a bit set there."""


@borrowing
@inlined
def count_bits(tables: Bytes, indices: Bytes, size: int, seen: Counts) -> None:
    """Look up `indices[:size]` in each table t, and add to `seen[8 * t + b]` each bit b found.

    `indices` needs room for one more group.
    """
    for lane in range(size, size + GROUP, LANES):
        store(indices, lane, all_lanes(BLANK))
    for number in range(len(tables)):
        table, counts = tables[number], seen[8 * number :]
        ones = twos = fours = all_lanes(0)
        for lane in range(0, size, GROUP):
            ones, twos, first = _add_four(table, indices, lane, ones, twos)
            ones, twos, second = _add_four(table, indices, lane + 4 * LANES, ones, twos)
            fours, eights = add_bits(fours, first, second)
            _tally(eights, 8, counts)
        _tally(fours, 4, counts)
        _tally(twos, 2, counts)
        _tally(ones, 1, counts)


@borrowing
@inlined
def _add_four(
    table: Bytes, indices: Bytes, lane: int, ones: Vector, twos: Vector
) -> tuple[Vector, Vector, Vector]:
    """The new ones and twos, and the carry, after four more vectors."""
    ones, first = _add_two(table, indices, lane, ones)
    ones, second = _add_two(table, indices, lane + 2 * LANES, ones)
    twos, carry = add_bits(twos, first, second)
    return ones, twos, carry


@borrowing
@inlined
def _add_two(table: Bytes, indices: Bytes, lane: int, ones: Vector) -> tuple[Vector, Vector]:
    first, second = load(indices, lane), load(indices, lane + LANES)
    return add_bits(ones, look_up(table, first), look_up(table, second))


@borrowing
@inlined
def _tally(digits: Vector, worth: int, counts: Counts) -> None:
    for bit in range(8):
        counts[bit] += worth * count_lanes(digits & (1 << bit) != 0)
