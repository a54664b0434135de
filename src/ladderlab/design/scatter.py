"""Random boards that keep to a brief: a first one, and neighbours for the uncompiled search."""

from typing import Any

from ladderlab.board.model import Board
from ladderlab.compiled import borrowing, kernel
from ladderlab.design.brief import Brief
from ladderlab.design.layout import (
    LADDERS,
    NO_MOVE,
    SNAKES,
    Layout,
    fits,
    has_room,
    is_tangled,
    jumps_in,
    lay_out,
    list_starts,
    make,
)
from ladderlab.design.moves import below, choose_kind, propose, random_jump, replacing
from ladderlab.errors import InputError
from ladderlab.exact.analysis import analyse

_TRIES = 2000
_LONGEST_MEAN = 1e7


def first_board(brief: Brief, layout: Layout, stream: Any) -> Board:
    """A random board that keeps to the brief's limits and can always be finished."""
    crowded = 0
    for _ in range(min(_TRIES, 20 + 2_000_000 // brief.squares)):
        lay_out(layout, brief.pinned)
        if _scatter(layout, stream):
            board = brief.frame.with_jumps(jumps_in(layout.leads_to))
            if analyse(board).mean < _LONGEST_MEAN:
                return board
        elif (crowded := crowded + 1) > 3 + 20_000 // brief.squares:
            fix = "ask for fewer, or loosen 'lengths' or 'crossings'"
            raise InputError(f"found no room for the jumps; {fix}")
    raise InputError("found no board that is sure to end; change the rules or the pinned jumps")


@borrowing
@kernel
def _scatter(layout: Any, stream: Any) -> bool:
    """Add a random number of random jumps, and say whether there are enough."""
    fewest, most = layout.jumps
    wanted = fewest + below(stream, most - fewest + 1)
    for _ in range(200 * (layout.last + wanted)):
        ladders, snakes = layout.counts[LADDERS], layout.counts[SNAKES]
        lacks_ladders, lacks_snakes = ladders < layout.ladders[0], snakes < layout.snakes[0]
        if not (lacks_ladders or lacks_snakes or ladders + snakes < wanted):
            break
        start, end = random_jump(layout, stream)
        if lacks_ladders or lacks_snakes:
            needed = lacks_ladders if end > start else lacks_snakes
        else:
            needed = ladders < layout.ladders[1] if end > start else snakes < layout.snakes[1]
        move = replacing(layout, 0, start, end)
        if needed and move[0]:
            undo = make(layout, move)
            if has_room(layout, start) and not is_tangled(layout, undo):
                list_starts(layout)
            else:
                make(layout, undo)
    return fits(layout, NO_MOVE)


@borrowing
@kernel
def step_aside(layout: Any, stream: Any, heat: float) -> bool:
    """Make a random move that keeps to the limits, and say whether one was found."""
    for _ in range(_TRIES):
        move = propose(layout, stream, choose_kind(stream, heat))
        undo = make(layout, move)
        if move[0] and fits(layout, move) and not is_tangled(layout, undo):
            return True
        make(layout, undo)
    return False
