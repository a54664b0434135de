"""A move table in the form that vectors can play: a token is one byte, its square.

A roll adds its step to the square, and one look-up of that target gives the next square. How far
the turn has gone is the same in all the lanes that are rolling, so no token has to carry it.
A token that is held or waiting may have a byte beyond the board, with targets of its own. Where
luck decides what a square does, each face is cut into parts, and the square has a target for each.
Nothing here knows a rule by name: the form is fitted to the table, and checked against every move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal
from ladderlab.boards.die import Die
from ladderlab.game.table import Flags, Integers, MoveTable
from ladderlab.simulation.dice import NO_DIE, CoarseDie, State, coarse_die, is_coarse, roll_lanes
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
AGAIN, TRAP = 1, 2
"""The marks of a target that gives another roll, and of one from which no game is won."""


class LaneMoves(NamedTuple):
    """All that `move_lanes` needs."""

    is_plain: bool
    """Whether the die is coarse, and no target has a mark or parts."""
    die: CoarseDie
    codes: Bytes
    """By the die's value if it `is_plain`, and else by column; empty if each is its own index."""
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


class Targets(NamedTuple):
    """What else happens at each target."""

    route: Integers
    mark: Bytes
    first_part: Bytes
    """Where luck decides, the first of the targets that stand in for this one; or 0."""
    part: Bytes
    """By column: which of those it picks."""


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
    table: MoveTable, possible: Flags, byte: Integers, traps: Flags
) -> tuple[LaneMoves, Targets] | None:
    """The moves from the `possible` states; None if any would change. A trap counts as the goal."""
    if byte.max() > MAX_SQUARES or traps[table.start]:
        return None
    if table.die is None or len(table.rolls) > TABLE or np.ptp(table.rolls) > STEP:
        return None
    rows, byte = _rows(table, possible, byte, traps), np.where(traps, table.goal, byte)
    states, lowest = rows.state[:, 0], min(table.rolls)
    before, after = byte[rows.state], byte[table.next[states]]
    route = np.where(table.misses_turn[rows.state], MISSED, table.route[states])
    mark = np.where(traps[table.next[states]], TRAP, AGAIN * ~table.ends_turn[states])
    again, start = mark == AGAIN, int(byte[table.start])
    waits = int(byte[possible & table.misses_turn].min(initial=MAX_SQUARES + 1))

    may_go_on = (after != table.goal) & (before < waits) & (after < waits)
    extra = again.any(axis=0) & (again | rows.is_third | ~may_go_on).all(axis=0)
    third = rows.is_third & extra
    stays = (after == before) & (route == 0)
    on_start = (before == start) & ~third
    no_entry = (stays | ~on_start).all(axis=0) & on_start.any(axis=0)
    if route[third].any() or (penalty := _penalty(rows, before, after, third)) is None:
        return None

    steps, plain = np.subtract(table.rolls, lowest), ~third & ~(on_start & no_entry)
    codes, by_die = steps + NO_ENTRY * no_entry + EXTRA * extra, extra & ~third & may_go_on
    outcomes = np.stack([after, route, mark]) * plain
    targets, first_part, part = _part_by_luck(before + steps, codes, outcomes)
    stay = int(np.setdiff1d(range(MAX_SQUARES + 2), byte[possible])[0])
    entries, route_at = (_by_target(targets, values, plain) for values in (after, route))
    entries[targets[plain & (entries[targets] != after)]] = stay
    mark_at, jumps = _by_target(targets, mark, plain & ~by_die), np.flatnonzero(route_at)
    agree = ((entries[targets] != stay) | stays) & (route_at[targets] == route)
    if (
        stay > MAX_SQUARES
        or not agree[plain].all()
        or (again != (mark_at[targets] == AGAIN) | by_die).any()
        or ((mark == TRAP) != (mark_at[targets] == TRAP) & (after == table.goal)).any()
        or (entries[jumps] == (jumps + lowest) % 256).any()  # it would pass for no jump
    ):
        return None

    is_plain = is_coarse(table.die) and not (mark_at.any() or first_part.any())
    dice = _plain_dice(table.die, codes) if is_plain else (NO_DIE, _code_table(codes))
    ends = start, int(table.goal), waits if waits <= MAX_SQUARES and extra.any() else 0
    needs = bool(no_entry.any() or stay in entries[targets[plain]]), bool(extra.any())
    moves = LaneMoves(is_plain, *dice, aligned_copy(entries), stay, lowest, *ends, *needs, *penalty)
    return moves, Targets(route_at, aligned_copy(mark_at), first_part, part)


def _plain_dice(die: Die, codes: Integers) -> tuple[CoarseDie, Bytes]:
    """A die that shows its bare values, and the code of each."""
    bare = coarse_die(die, range(len(codes)))._replace(code_at=aligned_zeros(0))
    return bare, _code_table(np.repeat(codes, die.weights))


def _code_table(codes: Integers) -> Bytes:
    size = 0 if (codes == range(len(codes))).all() else ROW if len(codes) <= ROW else TABLE
    return aligned_copy(np.resize(codes, size))


def _part_by_luck(
    targets: Integers, codes: Integers, outcomes: Integers
) -> tuple[Integers, Bytes, Bytes]:
    """The targets once each part has its own, with `first_part` and `part`.

    Neighbouring columns with one code are the parts of a face. Luck decides where they differ.
    """
    targets, columns = np.minimum(targets, MAX_SQUARES), np.arange(len(codes))
    part = columns - np.maximum.accumulate(columns * (np.diff(codes, prepend=0) != 0))
    differs = np.diff(outcomes).any(axis=0) & (part[1:] > 0)
    lucky, first_part = np.unique(targets[:, 1:][differs]), aligned_zeros(2 * TABLE)
    firsts = targets.max() + 1 + (part.max() + 1) * np.arange(len(lucky) + 1)
    if firsts[-1] <= 2 * TABLE:  # or else the parts disagree on a target, and nothing fits
        first_part[lucky] = firsts[:-1]
    parted = np.where(first_part[targets], first_part[targets] + part, targets)
    return parted, first_part, aligned_copy(np.resize(part, TABLE))


def _by_target(targets: Integers, values: Integers, chosen: Flags) -> Integers:
    """A table that has, for each target, the value of one of the chosen moves to it."""
    table = np.zeros(TABLE if targets.max() < TABLE else 2 * TABLE, np.int32)
    table[targets[chosen]] = values[chosen]
    return table


def _rows(table: MoveTable, possible: Flags, byte: Integers, traps: Flags) -> _Rows:
    """Follow each turn to its third roll. If some go on from there, no roll's place matters."""
    playing = possible & (np.arange(table.states) != table.goal)
    following = np.hstack([table.next, table.dense(table.variants.get("void", table.moves.next))])
    states = np.flatnonzero(playing & table.starts_turn)
    layers = [np.column_stack([states, byte[states]])]
    for _ in range(THIRD + 1):
        states, origins = layers[-1].T
        row, column = np.nonzero(~(table.starts_turn | traps)[following[states]])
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


@borrowing
@internal
def roll_codes(moves: LaneMoves, state: State) -> tuple[Vector, State]:
    """The codes of 64 fair rolls, and the new random state."""
    while True:
        values, fair, state = roll_lanes(moves.die, state)
        if fair:
            return codes_of(moves, values), state


@borrowing
@internal
def codes_of(moves: LaneMoves, values: Vector) -> Vector:
    return look_up_few(moves.codes, len(moves.codes), values) if len(moves.codes) else values


@borrowing
@internal
def aim(before: Vector, codes: Vector) -> Vector:
    """The tokens' targets."""
    return add_up_to_255(before, codes & STEP)


@borrowing
@internal
def step_lanes(
    moves: LaneMoves, before: Vector, codes: Vector, targets: Vector
) -> tuple[Vector, Mask]:
    """The tokens' next squares, and which may have taken a jump at their targets."""
    after = look_up_many(moves.entries, len(moves.entries), targets)
    jumped = after != targets + moves.lowest
    if moves.has_stays:
        stays = (after == moves.stay) | ((before == moves.start) & (codes & NO_ENTRY != 0))
        after, jumped = where(stays, before, after), jumped & ~stays
    return after, jumped


@borrowing
@internal
def move_lanes(
    moves: LaneMoves, before: Vector, origin: Vector, codes: Vector, targets: Vector, rolled: int
) -> tuple[Vector, Mask, Mask]:
    """As `step_lanes`, after so many rolls this turn. The second result is who rolls again."""
    (after, jumped), again = step_lanes(moves, before, codes, targets), codes & EXTRA != 0
    if rolled == THIRD and moves.third != PLAYS:
        sent = origin if moves.third == TO_ORIGIN else all_lanes(moves.third_square)
        after = where(again, before if moves.third == STAYS else sent, after)
        jumped, again = jumped & ~again, again & ~again
    if moves.waits:
        again = again & (before < moves.waits) & (after < moves.waits)
    return after, again & (after != moves.goal), jumped
