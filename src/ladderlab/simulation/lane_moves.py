"""A move table in the form that vectors can play: a token is one byte, its square.

A roll adds its step to the square, and one look-up of that target gives the next square. How far
the turn has gone is the same in all the lanes that are rolling, so no token has to carry it.
A token that is held or waiting may have a byte beyond the board, with targets of its own.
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
MISSED = 2**31 - 1
"""The route of a missed turn."""
THIRD = 2
"""The rolls that come before a third in a row."""
PLAYS, STAYS, TO_ORIGIN, TO_SQUARE = range(4)
"""What a third in a row does to its token. The origin is where the turn began."""


class LaneMoves(NamedTuple):
    """All that `move_lanes` needs."""

    die: CoarseDie
    codes: Bytes
    """By the die's value; empty if that is the value itself."""
    entries: Bytes
    """By target: the next square, or `stay`."""
    stay: int
    """A number that is no token's square."""
    lowest: int
    """The lowest face, from which steps are counted so that 255 squares fit in a byte."""
    start: int
    goal: int
    waits: int
    """The first byte of a token that misses its turn, if that can cost it an extra roll; or 0."""
    has_stays: bool
    has_extra_rolls: bool
    third: int
    third_square: int


class _Rows(NamedTuple):
    """Each situation in which a token may roll. All are columns, to broadcast against faces."""

    state: NDArray[np.integer]
    origin: Integers
    is_third: Flags


def bytes_of_tokens(table: MoveTable, possible: Flags) -> Integers:
    """By state: its square, or past all of their targets if it is held, and last if it waits."""
    restrained = (np.arange(table.states) > table.squares) | table.misses_turn
    kept = np.flatnonzero(possible & restrained & table.starts_turn)[::-1]
    kept, byte = kept[np.argsort(table.misses_turn[kept], kind="stable")], table.square.copy()
    byte[kept] = table.squares + (np.ptp(table.rolls) + 1) * np.arange(1, len(kept) + 1)
    return byte


def fit_lane_moves(
    table: MoveTable, possible: Flags, byte: Integers
) -> tuple[LaneMoves, Integers] | None:
    """The moves from the `possible` states, and each target's route; None if any would change."""
    if byte.max() > MAX_SQUARES:
        return None
    if table.die is None or not is_coarse(table.die) or np.ptp(table.rolls) > STEP:
        return None
    rows = _rows(table, possible, byte)
    states, lowest = rows.state[:, 0], min(table.rolls)
    before, after = byte[rows.state], byte[table.next[states]]
    route = np.where(table.misses_turn[rows.state], MISSED, table.route[states])
    again, start = ~table.ends_turn[states], int(byte[table.start])
    waits = int(byte[possible & table.misses_turn].min(initial=MAX_SQUARES + 1))

    extra = again.any(axis=0)
    third = rows.is_third & extra
    stays = (after == before) & (route == 0)
    on_start = (before == start) & ~third
    no_entry = (stays | ~on_start).all(axis=0) & on_start.any(axis=0)
    may_go_on = (after != table.goal) & (before < waits) & (after < waits)
    if (again != (extra & ~third & may_go_on)).any() or route[third].any():
        return None
    if (penalty := _penalty(rows, before, after, third)) is None:
        return None

    steps, plain = np.subtract(table.rolls, lowest), ~third & ~(on_start & no_entry)
    targets = np.minimum(before + steps, MAX_SQUARES)[plain]
    stay = int(np.setdiff1d(range(MAX_SQUARES + 2), byte[possible])[0])
    if (tables := _by_target(targets, after[plain], route[plain], stays[plain], stay)) is None:
        return None
    entries, route_at = tables
    jumps = np.flatnonzero(route_at)
    if (entries[jumps] == (jumps + lowest) % 256).any():  # it would pass for no jump
        return None
    codes = np.repeat(steps + NO_ENTRY * no_entry + EXTRA * extra, table.die.weights)
    size = 0 if (codes == range(len(codes))).all() else ROW if len(codes) <= ROW else TABLE
    codes = aligned_copy(np.resize(codes, size))
    die = coarse_die(table.die, range(len(steps)))._replace(code_at=aligned_zeros(0))
    ends = start, int(table.goal), waits if waits <= MAX_SQUARES and extra.any() else 0
    needs = bool(no_entry.any() or stay in entries[targets]), bool(extra.any())
    return LaneMoves(die, codes, entries, stay, lowest, *ends, *needs, *penalty), route_at


def _rows(table: MoveTable, possible: Flags, byte: Integers) -> _Rows:
    """Follow each turn to its third roll. If some go on from there, no roll's place matters."""
    playing = possible & (np.arange(table.states) != table.goal)
    following = np.hstack([table.next, table.dense(table.variants.get("void", table.moves.next))])
    states = np.flatnonzero(playing & table.starts_turn)
    layers = [np.column_stack([states, byte[states]])]
    for _ in range(THIRD + 1):
        states, origins = layers[-1].T
        row, column = np.nonzero(~table.starts_turn[following[states]])
        pairs = np.column_stack([following[states[row], column], origins[row]])
        layers.append(np.unique(pairs, axis=0))
    if len(layers.pop()):
        states = np.flatnonzero(playing)[:, None]
        return _Rows(states, byte[states], np.zeros(states.shape, bool))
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
        if fair and not len(moves.codes):
            return values, state
        if fair:
            return look_up_few(moves.codes, len(moves.codes), values), state


@borrowing
@internal
def step_lanes(moves: LaneMoves, before: Vector, codes: Vector) -> tuple[Vector, Vector, Mask]:
    """The tokens' next squares, their targets, and which may have taken a jump there."""
    targets = add_up_to_255(before, codes & STEP)
    after = look_up_many(moves.entries, len(moves.entries), targets)
    jumped = after != targets + moves.lowest
    if moves.has_stays:
        stays = (after == moves.stay) | ((before == moves.start) & (codes & NO_ENTRY != 0))
        after, jumped = where(stays, before, after), jumped & ~stays
    return after, targets, jumped


@borrowing
@internal
def move_lanes(
    moves: LaneMoves, before: Vector, origin: Vector, codes: Vector, rolled: int
) -> tuple[Vector, Mask, Vector, Mask]:
    """As `step_lanes`, after so many rolls this turn. The second result is who rolls again."""
    (after, targets, jumped), again = step_lanes(moves, before, codes), codes & EXTRA != 0
    if rolled == THIRD and moves.third != PLAYS:
        sent = origin if moves.third == TO_ORIGIN else all_lanes(moves.third_square)
        after = where(again, before if moves.third == STAYS else sent, after)
        jumped, again = jumped & ~again, again & ~again
    if moves.waits:
        again = again & (before < moves.waits) & (after < moves.waits)
    return after, again & (after != moves.goal), targets, jumped
