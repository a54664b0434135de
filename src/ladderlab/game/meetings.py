"""What happens when tokens meet. Solvers and kernels look the answer up, and know no rule by name.

For each roll of a token in some state, they all do the same:

1. If another token is on its square, it plays the row of `rescued[state]`.
2. If nobody is on the move's `contested` square, it goes to the table's `next`.
3. Otherwise it goes to `mover_to`, and whoever is there goes to `other_to`.

A meeting can free a trapped token, so this also says when a race is past hope: `trap_groups`.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ladderlab.base.errors import InputError
from ladderlab.game.graph import closed_classes, find_reach, graph_of, reached_from
from ladderlab.game.table import Flags, Integers, MoveTable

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
    start = table.common_start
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


def scatters_others(table: MoveTable) -> bool:
    """Whether a token that is met may be sent to many different squares."""
    sent_to = meetings_by_move(table).other_to
    return bool(sent_to.min() < sent_to.max())


def possible_states(table: MoveTable, starts: list[int]) -> Flags:
    """The states that a token might come to, if several are set up on these squares."""
    rescued, *by_move = meetings_by_move(table)
    plain, contested, mover_to, other_to = (
        table.rows.take(rescued, values) for values in (table.moves.next, *by_move)
    )
    meets = contested != NOWHERE
    moved = np.where(meets, mover_to, plain)
    displaced = np.where(meets & (other_to != NOWHERE), other_to, plain)
    return reached_from(graph_of(table, plain, moved, displaced, table.moves.next), starts)


NOT_TRAPPED, BEYOND_HELP = -1, 0


def trap_groups(table: MoveTable, starts: list[int], promptly: bool = True) -> Integers:
    """For each state: NOT_TRAPPED, BEYOND_HELP, or the positive label of a trap that it is in.

    Only another token with the same label could free a token that has one. Unless `promptly`, a
    token that meetings might move counts as trapped only once it can go nowhere new.
    """
    can_finish = find_reach(table).can_finish
    if can_finish.all() or len(starts) == 1 or not _meetings_help(table, starts, can_finish):
        return np.where(can_finish, NOT_TRAPPED, BEYOND_HELP).astype(np.int32)
    groups = _labelled(table, ~can_finish & (closed_classes(graph_of(table)) >= 0))
    if promptly:
        groups[_labelled(table, ~can_finish) == BEYOND_HELP] = BEYOND_HELP
    return groups


def _labelled(table: MoveTable, traps: Flags) -> Integers:
    """Label traps that no move leaves, alike wherever two tokens might share a square."""
    closed = np.flatnonzero(traps)
    ends = table.square[table.rows.take(closed, table.moves.next)]
    begins = table.rows.subset(closed).each(table.square[closed])
    links = coo_array((np.ones(len(ends)), (begins, ends)), (table.squares + 1,) * 2)
    groups = np.full(table.states, NOT_TRAPPED, np.int32)
    groups[closed] = 1 + connected_components(links, directed=False)[1][table.square[closed]]
    sealed = np.setdiff1d(groups[closed], groups[_meetings_lead_out(table, groups)])
    return np.where(np.isin(groups, sealed), np.int32(BEYOND_HELP), groups)


def _meetings_lead_out(table: MoveTable, groups: Integers) -> Flags:
    """The states in which a meeting can take either token out of the mover's group."""
    met, own = meetings_by_move(table), table.rows.each(groups)
    sends_out = (met.other_to != NOWHERE) & (groups[met.other_to] != own)
    leads_out = (met.contested != NOWHERE) & (sends_out | (groups[met.mover_to] != own))
    return table.rows.any(leads_out) | (met.rescued != np.arange(table.states))


def _meetings_help(table: MoveTable, starts: list[int], can_finish: Flags) -> bool:
    """Whether a meeting can change a trapped token's prospects."""
    if not tokens_meet(table):
        return False
    met, possible = meetings_by_move(table), possible_states(table, starts)
    if (met.rescued != np.arange(table.states))[possible].any():
        return True
    meets = (met.contested != NOWHERE) & table.rows.each(possible)
    displaces = meets & (met.other_to != NOWHERE)
    diverted = meets & table.rows.each(~can_finish) & can_finish[met.mover_to]
    return bool(can_finish[met.other_to[displaces]].any() or diverted.any())
