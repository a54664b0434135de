"""Random boards that keep to a brief: a first one, and neighbours for the uncompiled moves."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ladderlab.base.compiled import borrowing, kernel
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.design.brief import Brief
from ladderlab.design.goals import quantity
from ladderlab.design.judging import played_alone
from ladderlab.design.placement import (
    LADDERS,
    LONGEST_NUDGE,
    NO_MOVE,
    SNAKES,
    Placement,
    below,
    choose_kind,
    empty_third,
    fits,
    has_room,
    is_clear,
    is_tangled,
    jumps_in,
    list_starts,
    make,
    propose,
    random_jump,
    replacing,
    take_up,
)
from ladderlab.exact.analysis import analyse

_TRIES, _OTHER_STARTS = 2000, 24
_LONGEST_MEAN = 1e7


def first_board(brief: Brief, placement: Placement, stream: Any) -> Board:
    """A random board that keeps to the brief's limits and can always be finished."""
    crowded, random = 0, np.random.default_rng(stream)
    for _ in range(min(_TRIES, 20 + 2_000_000 // brief.squares)):
        take_up(placement, brief, frame := random_frame(brief, random))
        if _add_random_jumps(placement, stream):
            board = frame.with_jumps(jumps_in(placement.leads_to))
            if analyse(played_alone(board)).mean < _LONGEST_MEAN:
                return board
        elif (crowded := crowded + 1) > 3 + 20_000 // brief.squares:
            fix = "ask for fewer, or loosen their lengths, 'crossings' or 'tidy'"
            raise InputError(f"found no room for the jumps; {fix}")
    fix = "change the rules or the pinned jumps"
    if brief.frame.goal and brief.rules.finish == "stay":
        fix = "a token that passes the goal needs a way back, such as 'rules: {finish: bounce}'"
    raise InputError(f"found no board that is sure to end; {fix}")


@borrowing
@kernel
def _add_random_jumps(placement: Any, stream: Any) -> bool:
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


# Special squares


def random_frame(brief: Brief, random: np.random.Generator) -> Board:
    """The brief's frame, with its special squares placed at random."""
    board = brief.frame
    if brief.seating_goals:  # so that jumps and special squares leave room for them
        board = with_starts(board, spread(brief, board, _mean_roll(brief)))
    for kind in brief.to_place:
        for square in random.permutation(brief.squares).tolist():
            if square not in board.special and brief.may_place(board, square):
                labels = board.labels | {square: kind.label}
                if added := _changed(board, board.special | {square: kind.effects}, labels):
                    board = added
                    break
        else:
            cause = f"found no room for a square that says '{kind.effects.describe()}'"
            raise InputError(f"{cause}; place fewer, or use a larger board", ("place",))
    return board


def with_one_moved(brief: Brief, board: Board, random: np.random.Generator) -> Board:
    """One placed square nudged, sent anywhere, or exchanged with another; if there is room."""
    placed, free_jumps = brief.placed_on(board), board.jumps.items() - brief.pinned.items()
    touched = {square for jump in free_jumps for square in jump}
    for _ in range(_TRIES // 10):
        old = int(random.choice(placed))
        nearby = old + random.integers(-LONGEST_NUDGE, LONGEST_NUDGE + 1)
        new = int(nearby if random.random() < 0.5 else random.integers(board.squares))
        if new == old or new in brief.closed or new in board.rules.starts:
            continue
        swap = {old: new, new: old}
        special = {swap.get(at, at): effects for at, effects in board.special.items()}
        labels = {swap.get(at, at): label for at, label in board.labels.items()}
        moved = _changed(board, special, labels)
        if moved and brief.may_place(moved, new) and not touched & brief.closed_on(moved):
            return moved
    return board


def _changed(board: Board, special: Mapping[int, object], labels: dict[int, str]) -> Board | None:
    """None if an effect would then lead off the board, or round in a circle."""
    try:
        return replace(board, special=special, labels=labels)  # type: ignore[arg-type]
    except InputError:
        return None


# Head starts


def _mean_roll(brief: Brief) -> float:
    return float(np.average(brief.rules.die.faces, weights=brief.rules.die.weights))


def _places_to_start(brief: Brief, board: Board) -> list[int]:
    """The start, and the plain squares within two rolls of it."""
    first, free_jumps = brief.rules.start, board.jumps.items() - brief.pinned.items()
    taken = {*board.jumps, *board.special, *brief.forbidden, *(end for _, end in free_jumps)}
    stop = min(first + 2 * max(brief.rules.die.faces) + 1, board.winning_square)
    return [first, *(square for square in range(first + 1, stop) if square not in taken)]


def spread(brief: Brief, board: Board, pace: float) -> tuple[int, ...]:
    """Seat k of n moves k / n of a round late, so it starts that share of a turn's `pace` ahead."""
    places, seats = _places_to_start(brief, board), brief.players_for(quantity("seat_gap"))[-1]
    fair = brief.rules.start + pace * np.arange(seats) / seats
    return tuple(places[index] for index in abs(fair[:, None] - places).argmin(axis=1))


def other_starts(brief: Brief, board: Board, random: np.random.Generator) -> set[tuple[int, ...]]:
    """Even spreads, and the board's own starts with one changed. A later seat is never behind."""
    spreads = {spread(brief, board, _mean_roll(brief) * half / 2) for half in range(7)}
    own, places = board.rules.starts_for(len(min(spreads))), _places_to_start(brief, board)
    for pick in random.permutation((len(own) - 1) * len(places))[:_OTHER_STARTS].tolist():
        seat, place = 1 + pick // len(places), places[pick % len(places)]
        spreads.add(tuple(sorted([*own[:seat], place, *own[seat + 1 :]])))
    return spreads


def with_starts(board: Board, starts: tuple[int, ...]) -> Board:
    """Starts that give nobody a head start are left unsaid."""
    return board.with_rules(starts=starts if set(starts) != {board.rules.start} else ())
