"""The moves of psrikanthm's annealer: three that explore, and three that refine."""

from typing import Any

import numpy as np

from ladderlab.base.compiled import internal
from ladderlab.design.placement import LADDERS, LISTED, NO_MOVE, SNAKES, Move, has_shape

ADD_DELETE, FLIP, SWAP, SLIDE, SHIFT, STRETCH = range(6)
LONGEST_NUDGE = 6


@internal
def uniform(stream: Any) -> float:
    """A number from 0 up to 1, by SplitMix64. `stream` holds its one word of state."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    word = stream[0]
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(word >> np.uint64(11)) * 2.0**-53


@internal
def below(stream: Any, count: int) -> int:
    return int(uniform(stream) * count)


@internal
def choose_kind(stream: Any, heat: float) -> int:
    """`heat` is the temperature over the first temperature."""
    explores, pick = uniform(stream) < 0.05 + 0.55 * heat, uniform(stream)
    if explores:
        return ADD_DELETE if pick < 0.5 else FLIP if pick < 0.8 else SWAP
    return SLIDE if pick < 0.4 else SHIFT if pick < 0.8 else STRETCH


@internal
def replacing(placement: Any, old_start: int, start: int, end: int) -> Move:
    """The move that puts a new jump in the place of the one from `old_start`, or of none if 0."""
    if not has_shape(placement, start, end):
        return NO_MOVE
    if start == old_start:
        return (start, end, 0, 0) if end != placement.leads_to[start] else NO_MOVE
    return (start, end, old_start, old_start) if placement.leads_to[start] == start else NO_MOVE


@internal
def any_jump(placement: Any, stream: Any) -> int:
    """The start of a jump that is not pinned, or 0 if there is none."""
    free = placement.counts[LISTED] - placement.pinned
    return placement.starts[placement.pinned + below(stream, free)] if free else 0


@internal
def random_jump(placement: Any, stream: Any) -> tuple[int, int]:
    """A jump of an allowed length, which may leave the board."""
    start, share, rises = 1 + below(stream, placement.last), uniform(stream), uniform(stream) < 0.5
    shortest, longest = placement.lengths[LADDERS] if rises else placement.lengths[SNAKES]
    length = shortest + int(share * (longest - shortest + 1))
    return start, start + (length if rises else -length)


@internal
def propose(placement: Any, stream: Any, kind: int) -> Move:
    """A random move of one kind, or `NO_MOVE` if it would make a jump of the wrong shape."""
    old_start = any_jump(placement, stream)
    start, end = old_start, placement.leads_to[old_start]
    if kind == ADD_DELETE or not old_start:
        # Doing both at once moves a jump far, even where the number of jumps is fixed.
        pick = uniform(stream)
        if pick < 0.2:
            return old_start, old_start, 0, 0
        old_start = 0 if pick < 0.4 else old_start
        start, end = random_jump(placement, stream)
    elif kind == SWAP:
        other = any_jump(placement, stream)
        other_end = placement.leads_to[other]
        allowed = has_shape(placement, start, other_end) and has_shape(placement, other, end)
        return (start, other_end, other, end) if allowed and other_end != end else NO_MOVE
    elif kind == FLIP:
        start, end = end, start
    else:
        nudge = below(stream, 2 * LONGEST_NUDGE) - LONGEST_NUDGE
        nudge += nudge >= 0
        start += nudge * (kind != STRETCH)
        end += nudge * (kind != SHIFT)
    return replacing(placement, old_start, start, end)
