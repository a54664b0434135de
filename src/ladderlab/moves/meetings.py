"""What happens when tokens meet. Solvers and kernels look the answer up, and know no rule by name.

For each roll of a token in some state, they all do the same:

1. If another token is on its square, it plays the row of `rescued[state]`.
2. If nobody is on the move's `contested` square, it goes to the table's `next`.
3. Otherwise it goes to `mover_to`, and whoever is there goes to `other_to`.
"""

from typing import NamedTuple

import numpy as np

from ladderlab.errors import InputError
from ladderlab.moves.graph import graph_of, reached_from
from ladderlab.moves.table import Flags, Integers, MoveTable

NOWHERE = -1
"""As a contested square: the move meets nobody. As a state to go to: the token is left alone."""


class Meetings(NamedTuple):
    """Arrays are by move, but `rescued` is by state."""

    rescued: Integers
    contested: Integers
    mover_to: Integers
    other_to: Integers


def tokens_meet(table: MoveTable) -> bool:
    """Whether one token can change what happens to another. Every race of several asks this."""
    if table.why_no_race:
        raise InputError(table.why_no_race)
    return table.board is not None and table.board.tokens_meet


def meetings_by_move(table: MoveTable) -> Meetings:
    """The one statement of capture, swap, block and rescue."""
    rule = table.board.rules.meeting if table.board else "share"
    start = table.board.rules.start if table.board else table.start
    states = np.arange(table.states, dtype=np.int32)
    rescued = table.variants.get("rescued", states)
    left, reached = table.rows.each(table.square), table.square[table.moves.next]

    safe = np.full(table.squares + 1, rule == "share")
    safe[table.goal] = safe[table.square[rescued != states]] = True
    safe[start] |= rule != "block"
    # Capture follows any roll, even one that moves nothing; the others need an arrival.
    idle = table.rows.each(table.misses_turn) if rule == "capture" else reached == left
    contested = np.where(safe[reached] | idle, NOWHERE, reached)

    mover_to = table.variants["void"] if rule == "block" else table.moves.next
    other_to = left if rule == "swap" else np.int32(start if rule == "capture" else NOWHERE)
    return Meetings(rescued, contested, mover_to, np.broadcast_to(other_to, left.shape))


def meetings(table: MoveTable) -> Meetings:
    """As dense tables, `[state, column]`."""
    rescued, *by_move = meetings_by_move(table)
    return Meetings(rescued, *map(table.dense, by_move))


def scatters_others(table: MoveTable) -> bool:
    """Whether a token that is met may be sent to many different squares."""
    sent_to = meetings_by_move(table).other_to
    return bool(sent_to.min() < sent_to.max())


def possible_states(table: MoveTable, starts: list[int]) -> Flags:
    """The states that a token might come to, in company, if tokens are set up on these squares."""
    rescued, *by_move = meetings_by_move(table)
    plain, contested, mover_to, other_to = (
        table.rows.take(rescued, values) for values in (table.moves.next, *by_move)
    )
    meets = contested != NOWHERE
    moved = np.where(meets, mover_to, plain)
    displaced = np.where(meets & (other_to != NOWHERE), other_to, plain)
    return reached_from(graph_of(table, plain, moved, displaced, table.moves.next), starts)
