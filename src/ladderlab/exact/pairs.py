"""The chain of two tokens, in two forms: for tokens that ignore each other, and those that meet.

Arrays are `[mover, other]`, by each token's place in `states`. A turn swaps the two axes, so a
round brings the first seat back to the front. A race ends with a win, or once nobody can win.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import splu

from ladderlab.exact.joint_cells import Cells, JointCells
from ladderlab.exact.joint_turns import MAX_EXTRA_ROLLS, StoredTurn, TooSlow
from ladderlab.exact.rolls import rolls_in_a_turn
from ladderlab.exact.turns import turn_matrix, whole_turns
from ladderlab.moves.graph import Reach
from ladderlab.moves.table import Flags, Floats, MoveTable

MAX_DOUBLINGS = 32
"""Rounding grows with a race's length, and past 2^32 rounds it would reach the sixth digit."""
MAX_SUMMED_WORK = 4e9
"""Multiplications to spend on one sum over the rounds of tokens that meet."""
MAX_FACTORED_CELLS = 40_000
_ROUNDS_BEFORE_FACTORING = 2000
_MOVES_AT_ONCE = 2**16
_NEGLIGIBLE = 1e-14


class Moves(NamedTuple):
    """Some of the ways that a turn can go without a win. Cells are indices into a flat array."""

    source: Cells
    target: Cells
    chance: Floats


class Pairs(Protocol):
    table: MoveTable
    states: NDArray[np.intp]
    """The table's states in which a token can start a turn."""
    wins_now: Floats
    can_be_won: Flags

    @property
    def wasted(self) -> Floats:
        """The chance that every roll of the turn overshoots."""

    @property
    def rolls(self) -> Floats:
        """The mean rolls in the turn."""

    def after(self, chances: Floats) -> Floats:
        """Where these chances are one turn later, in the races that go on."""

    def expected(self, values: Floats) -> Floats:
        """The mean of `values` one turn later, with 0 for a race that is over."""

    def over_rounds(self, values: Floats, forwards: bool) -> Floats:
        """The sum of `values` after 0, 1, 2, ... rounds of `after`, or else of `expected`."""

    def round_among(self, movers: Cells, others: Cells) -> csr_array:
        """The chance that a round leads from each of these cells to each of them."""

    def moves(self) -> Iterator[Moves]: ...


def wasted_turns(table: MoveTable) -> Floats:
    """From each state that starts a turn, the chance that a lone token's rolls all overshoot."""
    chances = table.move_chances() * table.moves.overshoots
    overshoots = table.rows.matrix(table.moves.next, chances, table.states)
    return whole_turns(overshoots, table.turn_states).sum(axis=1)


class IndependentPairs:
    """Each token has the same matrix T, so a round takes the chances X to T'XT."""

    def __init__(self, table: MoveTable, reach: Reach) -> None:
        playing = reach.reachable & table.starts_turn & (np.arange(table.states) != table.goal)
        self.table, self._reachable = table, reach.reachable
        self.states: NDArray[np.intp] = np.flatnonzero(playing)
        turns = turn_matrix(table)[self.states]
        self.turn = turns[:, self.states]
        self.finishes = turns[:, [table.goal]].toarray().ravel()
        self._hopeful = reach.can_finish[self.states]
        self.can_be_won = self._hopeful[:, None] | self._hopeful
        self.wins_now = np.broadcast_to(self.finishes[:, None], self.turn.shape)

    @cached_property
    def wasted(self) -> Floats:
        return np.broadcast_to(wasted_turns(self.table)[self.states, None], self.turn.shape)

    @cached_property
    def rolls(self) -> Floats:
        lone = rolls_in_a_turn(self.table, self._reachable)
        return np.broadcast_to(lone[self.states, None], self.turn.shape)

    def after(self, chances: Floats) -> Floats:
        return chances.T @ self._powers[0] * self.can_be_won

    def expected(self, values: Floats) -> Floats:
        return self._powers[0] @ values.T

    def over_rounds(self, values: Floats, forwards: bool) -> Floats:
        for power in self._powers:  # each doubles the rounds in the sum (Smith's method)
            step = power.T if forwards else power
            values = values + step @ values @ step.T * self.can_be_won
        return values

    @cached_property
    def _powers(self) -> list[Floats]:
        """T, its square, the square of that, ... while a token may yet go on to win."""
        powers = [self.turn.toarray()]
        while (square := powers[-1] @ powers[-1])[:, self._hopeful].max(initial=0) > _NEGLIGIBLE:
            powers.append(np.where(square > _NEGLIGIBLE**3, square, 0))  # denormals are slow
            if len(powers) > MAX_DOUBLINGS:
                raise TooSlow
        return powers

    def round_among(self, movers: Cells, others: Cells) -> csr_array:
        return self.turn[movers][:, movers].multiply(self.turn[others][:, others])

    def moves(self) -> Iterator[Moves]:
        lone, size = self.turn.tocoo(), len(self.states)
        at_once = max(_MOVES_AT_ONCE // max(lone.nnz, 1), 1)
        for first in range(0, size, at_once):
            others = np.arange(first, min(first + at_once, size))[:, None]
            source, target = lone.row * size + others, others * size + lone.col
            yield Moves(source.ravel(), target.ravel(), np.tile(lone.data, len(others)))


class MeetingPairs:
    """The joint chain, as a sparse matrix over pairs of states."""

    def __init__(self, table: MoveTable, possible: Flags) -> None:
        self._cells = cells = JointCells(table, possible, 2)
        turn, self._shape = StoredTurn(cells), (cells.base, cells.base)
        self.table, self.states = table, cells.states[: cells.base]
        self.wins_now = turn.wins_now.reshape(self._shape)
        self.can_be_won = turn.can_be_won.reshape(self._shape)
        self._onward = csr_array(turn.onward.multiply(turn.can_be_won))
        self._forwards = self._onward.T.tocsr()

    @cached_property
    def wasted(self) -> Floats:
        rows = self._cells.rows
        return self._over_a_turn(0, self.table.chances(rows) * self.table.overshoots[rows], 1)

    @cached_property
    def rolls(self) -> Floats:
        rows = self._cells.rows
        return self._over_a_turn(~self.table.misses_turn[rows], self.table.chances(rows), 0)

    def _over_a_turn(self, reward: Flags | int, chances: Floats, at_end: float) -> Floats:
        """Solve v = reward + chances v roll by roll, where v is `at_end` once the turn is over."""
        cells = self._cells
        following, mid_turn = cells.rolls_from(0, len(cells.states)), slice(cells.turn_cells, None)
        later = np.full(cells.endless + 1, float(at_end))
        for _ in range(MAX_EXTRA_ROLLS):
            values = reward + (chances * later[following]).sum(axis=1)
            known = later[: cells.first_won][mid_turn]
            if np.allclose(known, values[mid_turn], rtol=0, atol=_NEGLIGIBLE):
                break
            known[:] = values[mid_turn]
        return values[: cells.turn_cells].reshape(self._shape)

    def after(self, chances: Floats) -> Floats:
        return (self._forwards @ chances.ravel()).reshape(self._shape)

    def expected(self, values: Floats) -> Floats:
        return (self._onward @ values.ravel()).reshape(self._shape)

    def over_rounds(self, values: Floats, forwards: bool) -> Floats:
        can_factor = values.size <= MAX_FACTORED_CELLS
        most = _ROUNDS_BEFORE_FACTORING if can_factor else MAX_SUMMED_WORK / 2 / self._onward.nnz
        step, term, total = self.after if forwards else self.expected, values, values.copy()
        for _ in range(int(most)):
            total += (term := step(step(term)))
            if term.max() <= _NEGLIGIBLE * total.max():
                return total
        if not can_factor:
            raise TooSlow
        return self._factors.solve(values.ravel(), "T" if forwards else "N").reshape(self._shape)

    @cached_property
    def _factors(self) -> Any:
        size = self._onward.shape[0]
        try:
            factors = splu((eye_array(size) - self._onward @ self._onward).tocsc())
        except RuntimeError:  # singular, as the chance of a win is lost in rounding
            raise TooSlow from None
        if not np.abs(factors.solve(np.ones(size))).max() < 2.0**MAX_DOUBLINGS:
            raise TooSlow
        return factors

    def round_among(self, movers: Cells, others: Cells) -> csr_array:
        cells = np.ravel_multi_index((movers, others), self._shape)
        return (self._onward[cells] @ self._onward)[:, cells]

    def moves(self) -> Iterator[Moves]:
        moves = self._onward.tocoo()
        yield Moves(moves.row, moves.col, moves.data)
