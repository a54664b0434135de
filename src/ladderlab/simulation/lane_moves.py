"""A move table in the form that vectors can play: a token is one byte, its square.

A roll adds its step to the square, and one look-up of that target gives the next square. How far
the turn has gone is the same in all the lanes that are rolling, so no token has to carry it.
Nothing here knows a rule by name: the form is fitted to the table, and checked against every move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal
from ladderlab.game.table import Flags, Integers, MoveTable
from ladderlab.simulation.dice import CoarseDie, State, coarse_die, is_coarse, roll_lanes
from ladderlab.simulation.instructions import ROW
from ladderlab.simulation.vectors import (
    TABLE,
    Bytes,
    Mask,
    Vector,
    add_up_to_255,
    aligned_copy,
    aligned_zeros,
    all_lanes,
    look_up_few,
    look_up_many,
    where,
)

MAX_SQUARES = 255
STEP, NO_ENTRY, EXTRA = 63, 64, 128
"""The bits of a roll's code: its step, if it cannot leave the start, and if another follows."""
THIRD = 2
"""The rolls that come before a third in a row."""
PLAYS, STAYS, TO_ORIGIN, TO_SQUARE = range(4)
"""What a third in a row does to its token. The origin is where the turn began."""


class LaneMoves(NamedTuple):
    """All that `move_lanes` needs."""

    die: CoarseDie
    codes: Bytes
    """By the die's value."""
    entries: Bytes
    """By target: the next square, or `stay`."""
    stay: int
    """A number that is no token's square."""
    lowest: int
    """The lowest face, from which steps are counted so that 255 squares fit in a byte."""
    start: int
    goal: int
    has_stays: bool
    has_extra_rolls: bool
    third: int
    third_square: int


class _Rows(NamedTuple):
    """Each situation in which a token may roll. All are columns, to broadcast against faces."""

    state: NDArray[np.integer]
    origin: Integers
    is_third: Flags


def fit_lane_moves(table: MoveTable, possible: Flags) -> tuple[LaneMoves, Integers] | None:
    """The moves from the `possible` states, and each target's route; None if any would change."""
    if table.square.max() > MAX_SQUARES or table.misses_turn[possible].any():
        return None
    if table.die is None or not is_coarse(table.die) or np.ptp(table.rolls) > STEP:
        return None
    rows = _rows(table, possible)
    states, lowest = rows.state[:, 0], min(table.rolls)
    before, after = table.square[rows.state], table.square[table.next[states]]
    route, again = table.route[states], ~table.ends_turn[states]

    extra = again.any(axis=0)
    third = rows.is_third & extra
    stays = (after == before) & (route == 0)
    on_start = (before == table.start) & ~third
    no_entry = (stays | ~on_start).all(axis=0) & on_start.any(axis=0)
    if (again != (extra & ~third & (after != table.goal))).any() or route[third].any():
        return None
    if (penalty := _penalty(rows, before, after, third)) is None:
        return None

    steps, plain = np.subtract(table.rolls, lowest), ~third & ~(on_start & no_entry)
    targets = np.minimum(before + steps, MAX_SQUARES)[plain]
    stay = int(np.setdiff1d(range(MAX_SQUARES + 2), table.square[possible])[0])
    if (tables := _by_target(targets, after[plain], route[plain], stays[plain], stay)) is None:
        return None
    entries, route_at = tables
    jumps = np.flatnonzero(route_at)
    if (entries[jumps] == (jumps + lowest) % 256).any():  # it would pass for no jump
        return None
    codes = np.repeat(steps + NO_ENTRY * no_entry + EXTRA * extra, table.die.weights)
    codes = aligned_copy(np.resize(codes, ROW if len(codes) <= ROW else TABLE))
    die = coarse_die(table.die, range(len(steps)))._replace(code_at=aligned_zeros(0))
    ends = int(table.start), int(table.goal)
    needs = bool(no_entry.any() or stay in entries[targets]), bool(extra.any())
    return LaneMoves(die, codes, entries, stay, lowest, *ends, *needs, *penalty), route_at


def _rows(table: MoveTable, possible: Flags) -> _Rows:
    """Follow each turn to its third roll. If some go on from there, no roll's place matters."""
    playing = possible & (np.arange(table.states) != table.goal)
    following = np.hstack([table.next, table.dense(table.variants.get("void", table.moves.next))])
    states = np.flatnonzero(playing & table.starts_turn)
    layers = [np.column_stack([states, table.square[states]])]
    for _ in range(THIRD + 1):
        states, origins = layers[-1].T
        row, column = np.nonzero(~table.starts_turn[following[states]])
        pairs = np.column_stack([following[states[row], column], origins[row]])
        layers.append(np.unique(pairs, axis=0))
    if len(layers.pop()):
        states = np.flatnonzero(playing)[:, None]
        return _Rows(states, table.square[states], np.zeros(states.shape, bool))
    pairs, depths = np.vstack(layers), np.repeat(range(THIRD + 1), list(map(len, layers)))
    return _Rows(pairs[:, :1], pairs[:, 1:], depths[:, None] == THIRD)


def _penalty(
    rows: _Rows, before: Integers, after: Integers, third: Flags
) -> tuple[int, int] | None:
    """What every third in a row does, and the square that it sends to if that is fixed."""
    if not third.any():
        return PLAYS, 0
    square = int(after[third][0])
    for penalty, sent in ((STAYS, before), (TO_SQUARE, square), (TO_ORIGIN, rows.origin)):
        if (after == sent)[third].all():
            return penalty, square
    return None


def _by_target(
    targets: Integers, after: Integers, route: Integers, stays: Flags, stay: int
) -> tuple[Bytes, Integers] | None:
    """Each target's entry and route, if all the moves to a target agree on them."""
    size = TABLE if targets.max(initial=0) < TABLE else 2 * TABLE
    entries, route_at = np.zeros(size, np.int32), np.zeros(size, np.int32)
    entries[targets], route_at[targets] = after, route
    entries[targets[entries[targets] != after]] = stay
    right = np.where(entries[targets] == stay, stays, True) & (route_at[targets] == route)
    return (aligned_copy(entries), route_at) if right.all() and stay <= MAX_SQUARES else None


@borrowing
@internal
def roll_codes(moves: LaneMoves, state: State) -> tuple[Vector, State]:
    """The codes of 64 fair rolls, and the new random state."""
    while True:
        values, fair, state = roll_lanes(moves.die, state)
        if fair:
            return look_up_few(moves.codes, len(moves.codes), values), state


@borrowing
@internal
def move_lanes(
    moves: LaneMoves, before: Vector, origin: Vector, codes: Vector, rolled: int
) -> tuple[Vector, Mask, Vector, Mask]:
    """Move tokens that have `rolled` so often this turn.

    Gives their squares, which roll again, their targets, and which may have taken a jump there.
    """
    targets = add_up_to_255(before, codes & STEP)
    entries = look_up_many(moves.entries, len(moves.entries), targets)
    after, jumped, again = entries, entries != targets + moves.lowest, codes & EXTRA != 0
    if moves.has_stays:
        stays = (entries == moves.stay) | ((before == moves.start) & (codes & NO_ENTRY != 0))
        after, jumped = where(stays, before, after), jumped & ~stays
    if rolled == THIRD and moves.third != PLAYS:
        sent = origin if moves.third == TO_ORIGIN else all_lanes(moves.third_square)
        after = where(again, before if moves.third == STAYS else sent, after)
        jumped, again = jumped & ~again, again & ~again
    return after, again & (after != moves.goal), targets, jumped
