"""The joint states of tokens that meet, and what one roll does to them.

A cell lists the tokens' states in the order in which they will move, as the digits of one number.
The mover's digit is the first. When its turn ends it goes to the back, so every turn is the same
operation. Three kinds of number follow the cells that start a turn:

    cells in the middle of a turn | the others' digits, once the mover has won | a turn without end
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ladderlab.moves.graph import move_graph, reached_from
from ladderlab.moves.meetings import NOWHERE, meetings
from ladderlab.moves.table import Flags, MoveTable

Cells = NDArray[np.integer]


def count_cells(table: MoveTable, possible: Flags, players: int) -> int:
    """The size of the joint chain. Only the mover can be in the middle of a turn."""
    resting = int((possible & table.starts_turn).sum() - possible[table.goal])
    return resting ** (players - 1) * int(possible.sum() - possible[table.goal])


class JointCells:
    """So many tokens, each in one of the `possible` states of a table and not yet home."""

    def __init__(self, table: MoveTable, possible: Flags, players: int) -> None:
        self.table, self.players, self.meetings = table, players, meetings(table)
        self.states = np.flatnonzero(possible & (np.arange(table.states) != table.goal))
        """The table's state for each digit."""
        self.base = int(table.starts_turn[self.states].sum())
        self.crowds = self.base ** (players - 1)
        """The number of ways that the other tokens can stand."""
        self.turn_cells = self.base * self.crowds
        self.first_won = len(self.states) * self.crowds
        self.endless = self.first_won + self.crowds
        self.index_type = np.int32 if self.endless < 2**31 else np.int64
        self.digit: Cells = np.zeros(table.states, self.index_type)
        self.digit[self.states] = np.arange(len(self.states))

    def cell_of(self, states: list[int]) -> int:
        return int(np.ravel_multi_index(tuple(self.digit[states]), (self.base,) * self.players))

    @cached_property
    def others(self) -> NDArray[np.int32]:
        """`[other token, crowd]`: its state."""
        digits = np.indices((self.base,) * (self.players - 1), np.int32)
        return self.states.astype(np.int32)[digits.reshape(self.players - 1, self.crowds)]

    @cached_property
    def occupied(self) -> Flags:
        """`[square, crowd]`: whether another token is there. The last row, NOWHERE, is empty."""
        occupied = np.zeros((self.table.squares + 2, self.crowds), bool)
        occupied[self.table.square[self.others], np.arange(self.crowds)] = True
        return occupied

    @property
    def rows(self) -> Cells:
        """By cell: the table's row that the mover plays, which company may have rescued."""
        states = self.states[:, None]
        in_company = self.occupied[self.table.square[self.states]]
        return np.where(in_company, self.meetings.rescued[states], states).ravel()

    def roll(self, mover: Cells, crowd: Cells, column: Cells) -> Cells:
        """Where a column leads, for the mover's digit and the others'. The arrays broadcast."""
        table, met, state = self.table, self.meetings, self.states[mover]
        state = np.where(self.occupied[table.square[state], crowd], met.rescued[state], state)
        contested, sent_to = met.contested[state, column], met.other_to[state, column]
        meets = self.occupied[contested, crowd]
        after = np.where(meets, met.mover_to[state, column], table.next[state, column])

        others = np.zeros(after.shape, self.index_type)
        for other in self.others[:, crowd]:
            displaced = (table.square[other] == contested) & (sent_to != NOWHERE)
            others = others * self.base + self.digit[np.where(displaced, sent_to, other)]
        digit = self.digit[after]
        going_on = np.where(
            digit < self.base, others * self.base + digit, digit * self.crowds + others
        )
        return np.where(after == table.goal, self.first_won + others, going_on)

    def rolls_from(self, first: int, stop: int) -> Cells:
        """`[cell, column]` for the cells of some of the mover's digits."""
        columns = len(self.table.rolls)
        mover, crowd, column = np.ogrid[first:stop, : self.crowds, :columns]
        return self.roll(mover, crowd, column).reshape(-1, columns)

    @cached_property
    def never_ending(self) -> Flags:
        """By number: whether it is a cell from which the mover can only roll and roll."""
        flags = np.zeros(self.endless + 1, bool)
        if size := self.first_won - self.turn_cells:
            inside = self.rolls_from(self.base, len(self.states)) - self.turn_cells
            leaves = (inside < 0) | (inside >= size)
            graph = move_graph(np.where(leaves, np.arange(size)[:, None], inside))
            can_end = reached_from(graph.T.tocsr(), np.flatnonzero(leaves.any(axis=1)))
            flags[self.turn_cells : self.first_won] = ~can_end
        return flags

    def settled(self, cells: Cells) -> Cells:
        """These numbers, with every turn that cannot end as the one number `endless`."""
        return np.where(self.never_ending[cells], self.index_type(self.endless), cells)
