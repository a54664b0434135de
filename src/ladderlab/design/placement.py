"""The jumps of a board under search, whether they keep to the brief, and how they are moved."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import internal
from ladderlab.boards.model import Board
from ladderlab.design import geometry
from ladderlab.design.brief import Brief
from ladderlab.design.geometry import THIRDS

Wholes = NDArray[np.int64]
Move = tuple[int, int, int, int]
"""Two squares, each followed by where it is to lead: to itself for no jump. Square 0 is unused."""
NO_MOVE = cast(Move, (np.int64(0),) * 4)  # plain zeros would be compiled as a type of their own
LADDERS, SNAKES, LISTED = range(3)
_lines_meet = internal(geometry.lines_meet)
_is_steep, _passes_near = internal(geometry.is_steep), internal(geometry.passes_near)


class Placement(NamedTuple):
    """Arrays are by square, but for `starts`. No move changes the fields from `closed` on."""

    leads_to: Wholes
    touches: Wholes
    """How many jumps start or end on each square."""
    counts: Wholes
    """The numbers of ladders, of snakes, and of entries in `starts`."""
    in_third: Wholes
    """`[kind, third]`: how many ladders and snakes start there, on a tidy board."""
    starts: Wholes
    """The jumps' starts as of the last `list_starts`, pinned ones first."""
    closed: NDArray[np.bool_]
    is_pinned: NDArray[np.bool_]
    cells: NDArray[np.float64]
    third: Wholes
    pinned: int
    last: int
    ladders: tuple[int, int]
    snakes: tuple[int, int]
    jumps: tuple[int, int]
    lengths: tuple[tuple[int, int], tuple[int, int]]
    """The shortest and longest of `LADDERS` and of `SNAKES`."""
    in_rows: bool
    span_rows: bool
    shared_ends: bool
    tidy: bool
    crossings: int
    """The most allowed, or -1 for any number."""


def new_placement(brief: Brief) -> Placement:
    """A placement with only the pinned jumps."""
    squares = np.arange(brief.squares + 1)
    placement = Placement(
        leads_to=squares.copy(),
        touches=np.zeros_like(squares),
        counts=np.zeros(3, np.int64),
        in_third=np.zeros((2, THIRDS + 1), np.int64),
        starts=np.zeros(brief.squares + 3, np.int64),
        closed=np.isin(squares, list(brief.closed)),
        is_pinned=np.isin(squares, list(brief.pinned)),
        cells=np.array(geometry.centres(brief.frame), float),
        third=np.array([geometry.third_of(n, brief.squares) for n in range(len(squares))]),
        pinned=len(brief.pinned),
        last=brief.squares,
        ladders=brief.ladder_range,
        snakes=brief.snake_range,
        jumps=brief.jump_range,
        lengths=(brief.length_range(rises=True), brief.length_range(rises=False)),
        in_rows=brief.frame.track == "rows",
        span_rows=brief.spans_rows,
        shared_ends=brief.shared_ends,
        tidy=brief.tidy,
        crossings=-1 if brief.most_crossings is None else brief.most_crossings,
    )
    lay_out(placement, brief.pinned)
    return placement


def take_up(placement: Placement, brief: Brief, board: Board) -> None:
    """Lay out a board's jumps, and close its special squares to new ones."""
    placement.closed[:] = False
    placement.closed[list(brief.closed_on(board))] = True
    lay_out(placement, board.jumps)


def lay_out(placement: Placement, jumps: Mapping[int, int]) -> None:
    """Replace all the jumps. The new ones include those that are pinned."""
    starts = sorted(jumps, key=lambda start: (not placement.is_pinned[start], start))
    ends = [jumps[start] for start in starts]
    placement.leads_to[:] = np.arange(placement.last + 1)
    placement.leads_to[starts] = ends
    placement.touches[:] = np.bincount(
        np.array(starts + ends, np.int64), minlength=placement.last + 1
    )
    ladders = sum(end > start for start, end in jumps.items())
    placement.counts[:] = ladders, len(jumps) - ladders, len(jumps)
    placement.starts[: len(starts)] = starts
    placement.in_third[:] = 0
    for start, end in jumps.items() if placement.tidy else ():
        placement.in_third[LADDERS if end > start else SNAKES, placement.third[start]] += 1


def jumps_in(leads_to: Wholes) -> dict[int, int]:
    starts = np.flatnonzero(leads_to != np.arange(len(leads_to)))
    return dict(zip(starts.tolist(), leads_to[starts].tolist(), strict=True))


@internal
def list_starts(placement: Any) -> None:
    """Bring `starts` up to date, once a move is there to stay."""
    listed = placement.pinned
    for square in range(1, placement.last):
        if placement.leads_to[square] != square and not placement.is_pinned[square]:
            placement.starts[listed] = square
            listed += 1
    placement.counts[LISTED] = listed


@internal
def _count_jump(placement: Any, start: int, change: int) -> None:
    end = placement.leads_to[start]
    if end != start:
        placement.touches[start] += change
        placement.touches[end] += change
        kind = LADDERS if end > start else SNAKES
        placement.counts[kind] += change
        if placement.tidy:
            placement.in_third[kind, placement.third[start]] += change


@internal
def make(placement: Any, move: Move) -> Move:
    """Make a move, and give the move that undoes it."""
    undo = move[0], placement.leads_to[move[0]], move[2], placement.leads_to[move[2]]
    for square, end in ((move[0], move[1]), (move[2], move[3])):
        _count_jump(placement, square, -1)
        placement.leads_to[square] = end
        _count_jump(placement, square, 1)
    return undo


@internal
def _cell(placement: Any, square: int) -> tuple[float, float]:
    return placement.cells[square, 0], placement.cells[square, 1]


@internal
def _is_plain_to_see(placement: Any, start: int, end: int) -> bool:
    """Whether a jump is steep, or on a track leaves it at both ends."""
    a, b = _cell(placement, start), _cell(placement, end)
    if placement.in_rows:
        return _is_steep(a, b)
    for square in (start - 1, start + 1, end - 1, end + 1):
        if square <= placement.last and _passes_near(a, b, _cell(placement, square)):
            return False
    return True


@internal
def has_shape(placement: Any, start: int, end: int) -> bool:
    """Whether the brief would allow this jump if it were the only one."""
    shortest, longest = placement.lengths[LADDERS] if end > start else placement.lengths[SNAKES]
    return (
        0 < start < placement.last
        and 0 < end <= placement.last
        and shortest <= abs(end - start) <= longest
        and not (placement.closed[start] or placement.closed[end])
        and not (placement.span_rows and placement.cells[start, 1] == placement.cells[end, 1])
        and (not placement.tidy or _is_plain_to_see(placement, start, end))
    )


@internal
def has_room(placement: Any, start: int) -> bool:
    """Whether the jump from this square, if there is one, keeps clear of the others."""
    end = placement.leads_to[start]
    if end == start:
        return True
    end_is_free = (
        placement.leads_to[end] == end if placement.shared_ends else placement.touches[end] == 1
    )
    return placement.touches[start] == 1 and end_is_free


@internal
def is_clear(placement: Any, start: int) -> bool:
    """Whether the jump from this square and each of the others stay away from each other's ends.

    Nor may another start on the next square: the search would build walls of snakes.
    """
    end = placement.leads_to[start]
    a, b = _cell(placement, start), _cell(placement, end)
    for index in range(placement.counts[LISTED] if end != start else 0):
        other = placement.starts[index]
        if other != start and placement.leads_to[other] != other:
            c, d = _cell(placement, other), _cell(placement, placement.leads_to[other])
            if abs(other - start) == 1:
                return False
            for line, point in (((a, b), c), ((a, b), d), ((c, d), a), ((c, d), b)):
                if _passes_near(line[0], line[1], point):
                    return False
    return True


@internal
def empty_third(placement: Any) -> tuple[int, int]:
    """A kind of jump and a third of the squares in which none starts, or -1 for both."""
    for kind in range(2):
        for third in range(THIRDS):
            if not placement.in_third[kind, third]:
                return kind, third
    return -1, -1


@internal
def _is_tidy(placement: Any, move: Move) -> bool:
    for start in (move[0], move[2]):
        if not is_clear(placement, start):
            return False
    return empty_third(placement)[0] < 0


@internal
def fits(placement: Any, move: Move) -> bool:
    """Whether the move just made leaves its jumps room, and the right number of each kind."""
    ladders, snakes = placement.counts[LADDERS], placement.counts[SNAKES]
    return (
        has_room(placement, move[0])
        and has_room(placement, move[2])
        and placement.ladders[0] <= ladders <= placement.ladders[1]
        and placement.snakes[0] <= snakes <= placement.snakes[1]
        and placement.jumps[0] <= ladders + snakes <= placement.jumps[1]
        and (not placement.tidy or _is_tidy(placement, move))
    )


@internal
def is_tangled(placement: Any, undo: Move) -> bool:
    """Whether there are too many crossings after the move that `undo` would undo."""
    if placement.crossings < 0:
        return False
    listed = placement.counts[LISTED]
    if undo[0] == undo[1]:  # a move's first square is the only one that can gain a jump
        placement.starts[listed] = undo[0]
        listed += 1
    crossings = 0
    for one in range(listed - 1, 0, -1):  # the newest first, as the likeliest to be at fault
        a, b = placement.starts[one], placement.leads_to[placement.starts[one]]
        for other in range(one):
            c, d = placement.starts[other], placement.leads_to[placement.starts[other]]
            if a != b and c != d:
                crossings += _lines_meet(
                    _cell(placement, a),
                    _cell(placement, b),
                    _cell(placement, c),
                    _cell(placement, d),
                )
        if crossings > placement.crossings:
            return True
    return False


# The moves of psrikanthm's annealer: three that explore, and three that refine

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
