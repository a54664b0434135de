"""Random boards that keep to a brief: a first one, and neighbours for the uncompiled search."""

from typing import Any

import numpy as np

from ladderlab.base.compiled import borrowing, kernel
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.design.brief import Brief
from ladderlab.design.moves import below, choose_kind, propose, random_jump, replacing
from ladderlab.design.placement import (
    LADDERS,
    NO_MOVE,
    SNAKES,
    Placement,
    empty_third,
    fits,
    has_room,
    is_clear,
    is_tangled,
    jumps_in,
    list_starts,
    make,
    take_up,
)
from ladderlab.design.quantities import played_alone
from ladderlab.design.special_squares import random_frame
from ladderlab.exact.analysis import analyse

_TRIES = 2000
_LONGEST_MEAN = 1e7


def first_board(brief: Brief, placement: Placement, stream: Any) -> Board:
    """A random board that keeps to the brief's limits and can always be finished."""
    crowded, random = 0, np.random.default_rng(stream)
    for _ in range(min(_TRIES, 20 + 2_000_000 // brief.squares)):
        take_up(placement, brief, frame := random_frame(brief, random))
        if _scatter(placement, stream):
            board = frame.with_jumps(jumps_in(placement.leads_to))
            if analyse(played_alone(board)).mean < _LONGEST_MEAN:
                return board
        elif (crowded := crowded + 1) > 3 + 20_000 // brief.squares:
            fix = "ask for fewer, or loosen 'lengths', 'crossings' or 'tidy'"
            raise InputError(f"found no room for the jumps; {fix}")
    fix = "change the rules or the pinned jumps"
    if brief.frame.goal and brief.rules.finish == "stay":
        fix = "a token that passes the goal needs a way back, such as 'rules: {finish: bounce}'"
    raise InputError(f"found no board that is sure to end; {fix}")


@borrowing
@kernel
def _scatter(placement: Any, stream: Any) -> bool:
    """Add a random number of random jumps, and say whether there are enough."""
    fewest, most = placement.jumps
    wanted = fewest + below(stream, most - fewest + 1)
    for _ in range(200 * (placement.last + wanted)):
        ladders, snakes = placement.counts[LADDERS], placement.counts[SNAKES]
        lacks_ladders, lacks_snakes = ladders < placement.ladders[0], snakes < placement.snakes[0]
        kind, third = empty_third(placement) if placement.tidy else (-1, -1)
        if not (lacks_ladders or lacks_snakes or kind >= 0 or ladders + snakes < wanted):
            break
        start, end = random_jump(placement, stream)
        if kind >= 0:
            needed = (end > start) == (kind == LADDERS) and placement.third[start] == third
        elif lacks_ladders or lacks_snakes:
            needed = lacks_ladders if end > start else lacks_snakes
        else:
            needed = ladders < placement.ladders[1] if end > start else snakes < placement.snakes[1]
        move = replacing(placement, 0, start, end)
        if needed and move[0]:
            undo = make(placement, move)
            clear = not placement.tidy or is_clear(placement, start)
            if clear and has_room(placement, start) and not is_tangled(placement, undo):
                list_starts(placement)
            else:
                make(placement, undo)
    return fits(placement, NO_MOVE)


@borrowing
@kernel
def step_aside(placement: Any, stream: Any, heat: float) -> bool:
    """Make a random move that keeps to the limits, and say whether one was found."""
    for _ in range(_TRIES):
        move = propose(placement, stream, choose_kind(stream, heat))
        undo = make(placement, move)
        if move[0] and fits(placement, move) and not is_tangled(placement, undo):
            return True
        make(placement, undo)
    return False
