"""When a race is past hope, judged token by token, so that a simulator can stop it."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ladderlab.moves.graph import find_reach, graph_of
from ladderlab.moves.meetings import NOWHERE, meetings_by_move, possible_states, tokens_meet
from ladderlab.moves.table import Flags, Integers, MoveTable

NOT_TRAPPED, BEYOND_HELP = -1, 0


def trap_groups(table: MoveTable, starts: list[int]) -> Integers:
    """For each state: NOT_TRAPPED, BEYOND_HELP, or the positive label of a trap that it is in.

    Only another token with the same label could free a token that has one.
    """
    can_finish = find_reach(table).can_finish
    if can_finish.all() or len(starts) == 1 or not _company_helps(table, starts, can_finish):
        return np.where(can_finish, NOT_TRAPPED, BEYOND_HELP).astype(np.int32)
    # Label the traps that lead nowhere new, alike wherever two tokens might share a square.
    closed = np.flatnonzero(~can_finish & ~_leads_elsewhere(table))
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


def _company_helps(table: MoveTable, starts: list[int], can_finish: Flags) -> bool:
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


def _leads_elsewhere(table: MoveTable) -> Flags:
    """The states from which a token can get somewhere that it cannot come back from."""
    graph = graph_of(table)
    graph.sum_duplicates()  # SciPy's search for strong components can hang on a repeated edge
    _, circuit = connected_components(graph, connection="strong")
    leaves = circuit[table.moves.next] != table.rows.each(circuit)
    return np.isin(circuit, circuit[table.rows.any(leaves)])
