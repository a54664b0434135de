"""One turn of a joint chain, in two forms: a stored matrix, or a push that stores little.

`PushedRoll` makes a step of one roll in its place, so that the same chain counts rolls.
"""

from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import coo_array, csr_array

from ladderlab.exact.joint_cells import Cells, JointCells
from ladderlab.exact.turns import roll_matrix, turn_matrix, whole_turns
from ladderlab.moves.graph import reached_from
from ladderlab.moves.meetings import scatters_others
from ladderlab.moves.table import Flags, Floats, MoveTable

MAX_STORED_CELLS = 30_000
"""For three players or more, pushing is quicker beyond this."""
MAX_STORED_MOVES = 6_000_000
MAX_QUICKER_STORED_MOVES = 1_500_000
"""For two players, pushing is quicker beyond this, and far smaller."""
MAX_DENSE_STATES = 160
"""Up to here BLAS on a token's whole matrix beats skipping its zeros."""
MAX_EXTRA_ROLLS = 2000
_NEGLIGIBLE = 1e-17
_MOST_LEAPS, _FAR = 4, 1e-6
"""Leaps of extra rolls stop doubling at so many, or once they are this unlikely."""
_FILLING_COST = 4
"""A matrix that fills in takes far longer to make than to use."""
_Moves = tuple[Floats, Cells, Cells]
"""Chances, sources and targets."""


class TooSlow(Exception):
    """Following the chain to its end would take more work than is allowed."""


class Played(NamedTuple):
    """Where the chances of some cells have gone after one turn."""

    going_on: Floats
    won: Floats
    """By the others' digits, which make a cell of the chain with one token fewer."""
    endless: float


class JointTurn(Protocol):
    cells: JointCells
    size: int
    """How many cells a step can start from."""
    exits: int
    """The length of `Played.won`."""
    work: int
    """Roughly the multiplications in a turn."""

    def play(self, chances: Floats) -> Played: ...

    @property
    def can_be_won(self) -> Flags:
        """From each cell that starts a turn, whether some rolls take some token home."""


def stored_moves(table: MoveTable, crowds: int) -> int:
    """About how many moves a stored turn takes. Extra rolls give a turn far more ways to end."""
    again = np.sort(np.where(table.ends_turn, 0, table.next))
    branches = (np.count_nonzero(np.diff(again, prepend=0), axis=1) > 1).any()
    if branches and scatters_others(table):  # one turn can then lead from any cell to any other
        return _FILLING_COST * (table.turn_states * crowds) ** 2
    return max(table.next.size, turn_matrix(table).nnz) * crowds


def joint_turn(cells: JointCells) -> JointTurn:
    if cells.players == 1:
        return StoredTurn(cells)
    small = cells.players == 2 or cells.first_won <= MAX_STORED_CELLS
    most = MAX_QUICKER_STORED_MOVES if cells.players == 2 else MAX_STORED_MOVES
    fits = small and stored_moves(cells.table, cells.crowds) <= min(most, MAX_STORED_MOVES)
    return StoredTurn(cells) if fits else PushedTurn(cells)


class StoredTurn:
    """The turn as a sparse matrix, with any extra rolls folded in."""

    def __init__(self, cells: JointCells) -> None:
        self.cells, self.size, self.exits = cells, cells.turn_cells, cells.crowds
        self.matrix = _turn_matrix(cells)
        """From each cell that starts a turn: to those, then to each win, then to no end."""
        self._forwards, self.work = self.matrix.T.tocsr(), self.matrix.nnz

    def play(self, chances: Floats) -> Played:
        after, size = self._forwards @ chances, self.cells.turn_cells
        return Played(after[:size], after[size:-1], after[-1])

    @cached_property
    def onward(self) -> csr_array:
        """The turns after which the race goes on."""
        return self.matrix[:, : self.cells.turn_cells]

    @cached_property
    def wins_now(self) -> Floats:
        return self.matrix[:, self.cells.turn_cells : -1].sum(axis=1)

    @cached_property
    def can_be_won(self) -> Flags:
        return reached_from(self.onward.T.tocsr(), np.flatnonzero(self.wins_now))


def _turn_matrix(cells: JointCells) -> csr_array:
    # `whole_turns` wants all that ends a turn first, so the middle of a turn goes to the back.
    mid_turn, exits = cells.first_won - cells.turn_cells, cells.crowds + 1
    ends = cells.turn_cells + exits
    number = np.r_[: cells.turn_cells, ends : ends + mid_turn, cells.turn_cells : ends]
    following = np.zeros((len(number), len(cells.table.rolls)), np.int32)
    chances = np.zeros(following.shape)
    rows = number[: cells.first_won]
    following[rows] = number[cells.settled(cells.rolls_from(0, len(cells.states)))]
    chances[rows] = np.repeat(cells.table.chances(cells.states), cells.crowds, axis=0)
    return whole_turns(roll_matrix(following, chances), ends)[: cells.turn_cells]


class PushedTurn:
    """Most moves meet nobody, and those are one product with a lone token's matrix.

    The rest are listed: moves onto an occupied square, moves of a rescued token, and extra rolls.
    The product's entries for them are masked out and not subtracted, so small chances stay exact.
    """

    def __init__(self, cells: JointCells) -> None:
        self.cells, table, states = cells, cells.table, cells.states
        self.size, self.exits = cells.turn_cells, cells.crowds
        rolls = table.matrix()[states]
        lone = rolls[:, states[: cells.base]]
        self._lone = lone.toarray() if cells.base <= MAX_DENSE_STATES else lone
        self._wins = rolls[:, [table.goal]].toarray().ravel()
        self._winning = np.flatnonzero(self._wins)
        self._crowded = np.flatnonzero(cells.occupied[table.square[states[: cells.base]]].T)
        held = np.flatnonzero(cells.meetings.rescued[states] != states)
        row, crowd = np.nonzero(cells.occupied[table.square[states[held]]])
        self._rescued = held[row] * cells.crowds + crowd
        ending, self._again = _listed_moves(cells)
        self._targets, self._ending = _without_empty_columns(ending)
        self._going_on = int(np.searchsorted(self._targets, cells.turn_cells))
        self._forwards = self._ending.T  # the same arrays, but SciPy checks them each time
        self.work = 6 * cells.first_won + self._ending.nnz + 6 * self._again.nnz

    def play(self, chances: Floats) -> Played:
        rolling, endless = self._with_extra_rolls(chances)
        return Played(*self._last_rolls(rolling), endless)

    def _last_rolls(self, rolling: Floats) -> tuple[Floats, Floats]:
        """Roll from each cell, and keep the rolls that end the turn: without a win, and with."""
        cells = self.cells
        listed = np.atleast_1d(self._forwards @ rolling)  # one row would give a scalar
        split = self._going_on
        # The rescued are put back afterwards, which is far cheaper than a copy of every cell.
        rescued, rolling[self._rescued] = rolling[self._rescued], 0
        by_mover = rolling.reshape(-1, cells.crowds)
        plain = np.ascontiguousarray(by_mover.T @ self._lone).reshape(-1)
        won = self._wins[self._winning] @ by_mover[self._winning]
        rolling[self._rescued], plain[self._crowded] = rescued, 0
        plain[self._targets[:split]] += listed[:split]
        won[self._targets[split:] - cells.first_won] += listed[split:]
        return plain, won

    def _with_extra_rolls(self, chances: Floats) -> tuple[Floats, float]:
        """The expected rolls from each cell during the turn, and the chance that it never ends."""
        cells = self.cells
        if cells.first_won == cells.turn_cells:
            return chances, 0.0
        opening, leaps, escape = self._extra_rolls
        rolling, enough = opening @ chances, _NEGLIGIBLE * chances.sum()
        total = rolling.copy()
        for _ in range(MAX_EXTRA_ROLLS):
            rolling = leaps[-1] @ rolling
            total += rolling
            if rolling.sum() <= enough:
                break
        else:
            raise TooSlow
        for leap in leaps[:-1]:  # fill in the rolls that the longest leap passed over
            total += leap @ total
        rolls = np.concatenate([chances, total])
        return rolls, float(escape.data @ rolls[escape.indices])

    @cached_property
    def _extra_rolls(self) -> tuple[csr_array, list[csr_array], csr_array]:
        """From a turn's start to its middle; 1, 2, 4, ... rolls within that; and to no end."""
        cells, into = self.cells, self._again.T.tocsr()
        middle = into[cells.turn_cells : cells.first_won]
        leaps = [middle[:, cells.turn_cells :]]
        # With one roll that gives another, a leap is no larger than a step.
        one_way = np.bincount(leaps[0].indices).max(initial=0) <= 1
        while one_way and len(leaps) < _MOST_LEAPS and leaps[-1].max() > _FAR:
            leaps.append(leaps[-1] @ leaps[-1])
        return middle[:, : cells.turn_cells], leaps, into[[cells.endless]]

    @cached_property
    def can_be_won(self) -> Flags:
        cells = self.cells
        hopeful = np.zeros(cells.endless + 1)
        hopeful[cells.first_won : cells.endless] = 1
        count = -1
        while count < (count := int(np.count_nonzero(hopeful))):
            hopeful[: cells.first_won] = self._expected(hopeful) > 0
        return hopeful[: self.size] > 0

    def _expected(self, values: Floats) -> Floats:
        """The mean of `values` after one roll, from each cell. Every win must be worth 1."""
        plain = values[: self.cells.turn_cells].copy()
        plain[self._crowded] = 0
        by_mover = self._lone @ plain.reshape(self.cells.crowds, -1).T + self._wins[:, None]
        expected = by_mover.reshape(-1)
        expected[self._rescued] = 0
        expected += self._ending @ values[self._targets]
        return expected + self._again @ values if self._again.nnz else expected


class PushedRoll(PushedTurn):
    """A step of one roll, which may start in the middle of a turn. Missed turns take no step."""

    def __init__(self, cells: JointCells) -> None:
        super().__init__(cells)
        self.size, self._to_mid_turn = cells.first_won, self._again.T
        self.exits = cells.first_won // cells.base if cells.players > 1 else 1

    def play(self, chances: Floats) -> Played:
        cells, (missing, next_to_roll) = self.cells, self._missed_turns
        rolling = chances.copy()
        rolling[missing] = 0
        np.add.at(rolling, next_to_roll, chances[missing])
        going_on, won, endless = np.zeros(self.size), np.zeros(self.exits), 0.0
        if self._again.nnz:
            again = self._to_mid_turn @ rolling
            going_on, endless = again[: self.size], again[cells.endless]
        going_on[: cells.turn_cells], won[: cells.crowds] = self._last_rolls(rolling)
        return Played(going_on, won, endless)

    @cached_property
    def _missed_turns(self) -> tuple[Cells, Cells]:
        """The cells whose mover misses the turn, and for each the first later one with a roll."""
        cells = self.cells
        misses = cells.table.misses_turn[cells.rows]
        missing = np.flatnonzero(misses & self.can_be_won)  # others may wait for ever
        later = missing.copy()
        while len(waiting := np.flatnonzero(misses[later])):
            later[waiting] = cells.roll(*np.divmod(later[waiting], cells.crowds), np.array(0))
        return missing, later


def _listed_moves(cells: JointCells) -> tuple[coo_array, coo_array]:
    """The moves that a lone token's matrix cannot make: those that end a turn, and the others."""
    table, ending, again = cells.table, list[_Moves](), list[_Moves]()
    for mover, state in enumerate(cells.states):
        chances, following = table.chances(cells.states[[mover]])[0], table.next[state]
        listed = cells.occupied[table.square[following]] | ~table.starts_turn[following, None]
        if cells.meetings.rescued[state] != state:
            listed |= cells.occupied[table.square[state]]
        crowd, column = np.nonzero((listed & (chances > 0)[:, None]).T)
        source = (mover * cells.crowds + crowd).astype(cells.index_type)
        target = cells.settled(cells.roll(np.array(mover), crowd, column))
        ends = (target < cells.turn_cells) | (
            (target >= cells.first_won) & (target < cells.endless)
        )
        for kept, moves in ((ends, ending), (~ends, again)):
            moves.append((chances[column[kept]], source[kept], target[kept]))
    return _as_matrix(cells, ending), _as_matrix(cells, again)


def _as_matrix(cells: JointCells, moves: list[_Moves]) -> coo_array:
    chances, sources, targets = map(np.concatenate, zip(*moves, strict=True))
    moves.clear()
    return coo_array((chances, (sources, targets)), (cells.first_won, cells.endless + 1))


def _without_empty_columns(matrix: coo_array) -> tuple[Cells, coo_array]:
    """The columns that hold anything, and the matrix of only those."""
    used = np.zeros(matrix.shape[1], bool)
    used[matrix.col] = True
    columns = np.flatnonzero(used)
    renumbered = (np.cumsum(used, dtype=matrix.col.dtype) - 1)[matrix.col]
    return columns, coo_array(
        (matrix.data, (matrix.row, renumbered)), (matrix.shape[0], len(columns))
    )
