"""One token's chain as a textbook has it (Kemeny and Snell, Finite Markov Chains, chapter 3).

With the transient states first, the matrix of a turn is P = [[Q, R], [0, *]]. The fundamental
matrix N = (I - Q)^-1 has the expected turns begun in each transient state, and B = NR the chance of
each way to leave them. All of it comes in floats, or with `fractions` in arrays of Fractions.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ladderlab.base.errors import InputError
from ladderlab.exact.chain import build_chain, move_chances, solver_of, totals
from ladderlab.exact.turns import has_endless_turn, turn_matrix
from ladderlab.game.graph import closed_classes, graph_of, reached_from, turn_can_end
from ladderlab.game.rows import Rows
from ladderlab.game.table import Flags, Indices, Integers, Moves, MoveTable

MATRICES = ("P", "Q", "R", "N", "B")
MAX_MATRIX_STATES, MAX_FRACTION_MATRIX_STATES = 2000, 300
_WARMING_ROLLS = 100


class Entries(NamedTuple):
    """The entries of a matrix that are not zero, row by row. SciPy's cannot be Fractions."""

    row: Indices
    column: Indices
    chance: NDArray[Any]


def ends_apart(table: MoveTable, ends: int) -> MoveTable:
    """A model's table with a square after the goal for each of so many further won states."""
    if "won" not in table.variants:
        return table
    won, goal = table.variants["won"], table.goal
    last = np.flatnonzero(table.square == goal)  # the goal, and the waits before it
    source = np.append(np.arange(table.states), np.tile(last, ends))
    end = np.append(np.zeros(table.states, int), np.arange(1, ends + 1).repeat(len(last)))
    order = np.argsort(np.digitize(source, [goal + 1, table.turn_states]), kind="stable")
    source, end = source[order], end[order]
    rows, following = table.rows.subset(source), table.rows.take(source, table.moves.next)
    reached = np.maximum(table.rows.take(source, won), rows.each(end))
    copy = table.states + (reached - 1) * len(last) + np.searchsorted(last, following)
    following = np.argsort(order)[np.where(reached > 0, copy, following)].astype(np.int32)
    no_jumps, never = (np.broadcast_to(none, rows.size) for none in (np.int32(0), False))
    return replace(
        table,
        squares=goal + ends,
        turn_states=table.turn_states + ends * len(last),
        square=(table.square[source] + end).astype(np.int32),
        rows=rows,
        moves=Moves(following, no_jumps, no_jumps, never),
        odds_of=table.odds_of[source],
        misses_turn=table.misses_turn[source],
        variants={},
    )


def chance_of_move(
    table: MoveTable, wanted: Flags, barred: Flags, start: int, fractions: bool
) -> Any:
    """The chance that one of the `wanted` moves is made before any of the `barred` ones."""
    following = np.where(wanted | barred, np.int32(table.goal), table.moves.next)
    table = replace(table, moves=table.moves._replace(next=following))
    last = np.flatnonzero(table.rows.any(wanted))
    hopeful = reached_from(graph_of(table).T.tocsr(), last[last != table.goal])
    if not hopeful[start]:
        return Fraction(0) if fractions else 0.0
    chain = build_chain(table, hopeful, fractions)
    return min(chain.chances_of_leaving(chain.own(wanted)).item(chain.index[start]), 1.0)


# A turn at a time


def turn_entries(table: MoveTable, fractions: bool) -> Entries:
    """The matrix of a turn, over all the states that start one."""
    if not fractions:
        matrix = turn_matrix(table)
        matrix.sort_indices()
        found = matrix.tocoo()
        return Entries(found.row, found.col, found.data)

    def rolls_from(states: Indices) -> NDArray[Any]:
        chances = move_chances(table, states, fractions)
        rolls = np.zeros((len(states), table.states), object)
        cells = table.rows.subset(states).owners(), table.rows.take(states, table.moves.next)
        np.add.at(rolls, cells, chances)
        return rolls

    opening = rolls_from(np.arange(table.turn_states))
    turns = opening[:, : table.turn_states]
    if len((later := build_chain(table, ~table.starts_turn & turn_can_end(table), True)).states):
        closing = later.solver.solve(rolls_from(later.states)[:, : table.turn_states])
        for row, state in np.argwhere(opening[:, later.states]):
            turns[row] += opening[row, later.states[state]] * closing[state]
    row, column = np.nonzero(turns)
    return Entries(row, column, turns[row, column])


def turn_by_turn(table: MoveTable, groups: Indices, fractions: bool) -> Iterator[NDArray[Any]]:
    """The chance of being in each group of states after 0 turns, after 1, and so on."""
    size, (row, column, chance) = table.turn_states, turn_entries(table, fractions)
    where, groups, count = np.zeros(size, chance.dtype), groups[:size], int(groups.max()) + 1
    where[table.start] = 1
    if not fractions:
        forwards = csr_array((chance, (column, row)), shape=(size, size))
        while True:
            yield np.bincount(groups, where, count)
            where = forwards @ where
    # Whole numbers over one denominator, which saves reducing each term.
    scale, each = math.lcm(*(entry.denominator for entry in chance)), Fraction(1)
    weights = np.array([int(entry * scale) for entry in chance], object)
    while True:
        yield totals(groups, where, count) * each
        where, each = totals(column, where[row] * weights, size), each / scale


def recurrent_classes(table: MoveTable, reachable: Flags) -> Integers:
    """By state: the number of its recurrent class, from 0; or -1 if it is in none."""
    if has_endless_turn(table, [table.start]):
        raise InputError("a turn of this game can go on for ever; let some roll of it end the turn")
    classes = np.where(reachable, closed_classes(table.matrix()), -1)
    labels = np.unique(classes[classes >= 0])
    return np.where(classes >= 0, labels.searchsorted(classes), -1)


def long_run(table: MoveTable, reachable: Flags, fractions: bool) -> NDArray[Any]:
    """By square: the limit of the share of the first n turns that end there.

    Within a recurrent class, shares are as the visits between two returns to any one state,
    whatever the period. Each class then counts for the chance of coming to it.
    """
    classes = recurrent_classes(table, reachable)
    recurrent, count = classes >= 0, int(classes.max()) + 1
    pivots = _much_visited(table, classes)
    chances = move_chances(table, pivots, fractions)
    visits, others = np.zeros(table.states, chances.dtype), recurrent.copy()
    visits[pivots], others[pivots] = Fraction(1), False
    if others.any():
        chain = build_chain(table, others, fractions)
        entered = chain.index[table.rows.take(pivots, table.moves.next)]
        entering = totals(entered, chances, len(chain.states) + 1)[:-1]
        visits[chain.states] = chain.solver.solve_left(entering)
    ending = np.flatnonzero(recurrent & table.starts_turn)
    shares = visits[ending] / totals(classes[ending], visits[ending], count)[classes[ending]]
    if count > 1:
        chain = build_chain(table, reachable & ~recurrent, fractions)
        entered = classes[chain.own(table.moves.next)]
        shares *= totals(entered, chain.flows_from(table.start), count + 1)[classes[ending]]
    return totals(table.square[ending], shares, table.squares + 1)


def _much_visited(table: MoveTable, classes: Integers) -> Indices:
    """A state of each class. Returns to one that is seldom seen would take too long to solve."""
    forwards, weight = table.matrix().T, (classes >= 0).astype(float)
    for _ in range(_WARMING_ROLLS):
        weight = (weight + forwards @ weight) / 2
    heaviest = np.flatnonzero(classes >= 0)[np.argsort(-weight[classes >= 0], kind="stable")]
    return heaviest[np.unique(classes[heaviest], return_index=True)[1]]


def canonical_matrix(
    name: str, table: MoveTable, states: Indices, transient: int, fractions: bool
) -> tuple[NDArray[Any], Indices, Indices]:
    """One of `MATRICES` over these states, the transient ones first; and its rows and columns."""
    row, column, chance = turn_entries(table, fractions)
    place = np.full(table.turn_states, -1)
    place[states] = np.arange(len(states))
    whole, kept = np.zeros((len(states), len(states)), chance.dtype), place[row] >= 0
    whole[place[row[kept]], place[column[kept]]] = chance[kept]
    if name == "P":
        return whole, states, states
    if not transient:
        raise InputError(f"this chain has no transient state, and so no {name}; see P and long_run")
    part = slice(transient) if name in "QN" else slice(transient, None)
    block = np.eye(transient, dtype=int) if name == "N" else whole[:transient, part]
    if name in "NB":
        row, column = np.nonzero(whole[:transient])
        rows, following = Rows.of_lengths(np.bincount(row)), np.minimum(column, transient)
        solver, block = solver_of(rows, following, whole[row, column]), block.astype(whole.dtype)
        if fractions:
            block = solver.solve(block)
        else:  # so that a small entry keeps its digits, and a zero is one
            block = np.column_stack([solver.solve_for_chances(side) for side in block.T])
    return block, states[:transient], states[part]
