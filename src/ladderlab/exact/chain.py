"""The absorbing Markov chain of a board, one step to a roll.

With Q the moves among unfinished states and c marking the states that start a turn, the expected
turns left are m = (I - Q)^-1 c. Nothing here is a truncated sum. The chances are floats or
Fractions, and the answers are whichever they are.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.errors import InputError
from ladderlab.exact.linear import FractionSolver, Solver
from ladderlab.game.rows import Rows
from ladderlab.game.table import Flags, Floats, Indices, MoveTable

MAX_FRACTION_STATES = 1500


@dataclass(frozen=True, eq=False)
class Chain:
    """Some of a table's states, renumbered from 0. A move to any other state leaves the chain."""

    table: MoveTable
    states: NDArray[np.intp]
    """The table's number for each state."""
    index: NDArray[np.int32]
    """The chain's number for each of the table's states; `len(states)` for those left out."""
    rows: Rows
    """The moves of each state."""
    following: NDArray[np.int32]
    chance: Floats

    @cached_property
    def solver(self) -> Solver:
        return solver_of(self.rows, self.following, self.chance, self.table.board is None)

    @property
    def starts_turn(self) -> Flags:
        return self.table.starts_turn[self.states]

    def own(self, by_move: NDArray[Any]) -> NDArray[Any]:
        """The chain's part of an array that has a value for each of the table's moves."""
        return self.table.rows.take(self.states, by_move)

    def expected(self, by_move: NDArray[Any]) -> Floats:
        """The mean over each state's moves."""
        return self.rows.sums(self.chance * by_move)

    def after_each_roll(self, values: Floats, outside: float = 0) -> Floats:
        """`values` at the state to which each move leads."""
        return np.append(values, outside)[self.following]

    @cached_property
    def turns_left(self) -> Floats:
        if self.starts_turn.all():
            return self.solver.steps
        return self.solver.solve(self.starts_turn.astype(float))

    def variances(self, cost: Flags, means: Floats) -> Floats:
        """The variance, from each state, of the number of visits to the states in `cost`."""
        if means.dtype == float and means.max() > 1e150:  # its square is past the largest float
            return np.full_like(means, np.inf)
        if means.max() > 1e9:  # neighbouring means are now too close to subtract
            return self.solver.solve(cost * (2 * means - 1)) - means**2
        surprise = self.after_each_roll(means)
        surprise += self.rows.each(cost - means)
        surprise *= surprise
        return self.solver.solve(self.expected(surprise))

    @cached_property
    def win_chances(self) -> Floats:
        """The chance, from each state, of leaving the chain by winning."""
        return self.chances_of_leaving(self.own(self.table.moves.next) == self.table.goal)

    def chances_of_leaving(self, by: Flags) -> Floats:
        """The chance, from each state, of leaving the chain by one of these moves."""
        return self.solver.solve_for_chances(self.expected(by))

    def given_a_win(self) -> "Chain":
        """The chain of the games that are won (Doob's h-transform)."""
        wins = self.own(self.table.moves.next) == self.table.goal
        weighted = self.chance * (self.after_each_roll(self.win_chances) + wins)
        return replace(self, chance=weighted / self.rows.each(self.rows.sums(weighted)))

    def visits_from(self, state: int) -> Floats:
        """The expected rolls made from each state, in a game from one of the table's states."""
        return self.solver.solve_left((self.states == state).astype(float))

    def flows_from(self, state: int) -> Floats:
        """The expected number of times that each move is made, in such a game."""
        return self.rows.each(self.visits_from(state)) * self.chance


def solver_of(rows: Rows, following: Indices, chance: Floats, layered: bool = False) -> Any:
    if chance.dtype == object:
        return FractionSolver(rows, following, chance)
    return Solver(rows, following, chance, layered)


def move_chances(table: MoveTable, states: Indices, fractions: bool) -> Floats:
    """The chance of each move of these states."""
    if not fractions:
        return table.move_chances(states)
    if len(states) > MAX_FRACTION_STATES:
        size = f"this game has {len(states):,} states, over the limit of {MAX_FRACTION_STATES:,}"
        raise InputError(f"{size} for fractions; ask for decimals instead")
    rows = ((weights, sum(weights)) for weights in map(table.whole_weights, states))
    return np.array([Fraction(weight, total) for row, total in rows for weight in row], object)


def totals(groups: Indices, values: NDArray[Any], size: int) -> NDArray[Any]:
    """The sum of the values, or of the rows, in each group. Fractions stay exact."""
    sums = np.zeros((size, *values.shape[1:]), values.dtype)
    np.add.at(sums, groups, values)
    return sums


def build_chain(table: MoveTable, kept: Flags, fractions: bool = False) -> Chain:
    """The chain on the `kept` states, each of which must be able to leave it."""
    states = np.flatnonzero(kept)
    states = states[states != table.goal]
    if not table.squares_are_states:  # the states of a square side by side keep the matrix banded
        states = states[np.argsort(table.square[states], kind="stable")]
    index = np.full(table.states, len(states), np.int32)
    index[states] = np.arange(len(states))
    own, is_all = table.own_chances, len(states) == table.goal == table.states - 1
    if own is not None and is_all and not fractions:  # a large model has no room for copies
        rows = Rows(table.rows.first[:-1], table.rows.width)
        return Chain(table, states, index, rows, table.moves.next[: len(own)], own)
    following = index[table.rows.take(states, table.moves.next)]
    rows, chance = table.rows.subset(states), move_chances(table, states, fractions)
    return Chain(table, states, index, rows, following, chance)
