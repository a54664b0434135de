"""The positions of a race, and what one roll does to them.

With b states in which a token can start a turn, a position of n tokens is a number of n digits in
base b: their states, in the order in which they will move. When the mover's turn ends its digit
goes from the front to the back, so every turn is the same operation. Three kinds of number follow
the b^n positions that start a turn:

    those in the middle of a turn | the others' digits, once the mover has won | a turn without end
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ladderlab.exact.turns import wasted_turns
from ladderlab.game.graph import move_graph, reached_from
from ladderlab.game.meetings import NOWHERE, Meetings, meetings, tokens_meet
from ladderlab.game.table import Flags, Floats, MoveTable

Numbers = NDArray[np.integer]
MAX_EXTRA_ROLLS = 2000
_LAST_ROLL_ADDS = 1e-14
"""A turn's reward is summed over its rolls until one more adds less than this."""


class Positions:
    """So many tokens, each in one of the `possible` states of a table and not yet home."""

    def __init__(self, table: MoveTable, possible: Flags, players: int) -> None:
        self.table, self.possible, self.players = table, possible, players
        self.states = np.flatnonzero(possible & (np.arange(table.states) != table.goal))
        """The table's state for each digit."""
        self.base = int(table.starts_turn[self.states].sum())
        self.other_ways = self.base ** (players - 1)
        """The number of ways that the other tokens can stand."""
        self.size = self.base * self.other_ways
        """How many start a turn."""
        self.first_won = len(self.states) * self.other_ways
        self.endless = self.first_won + self.other_ways
        self.index_type = np.int32 if self.endless < 2**31 else np.int64
        self.digit: Numbers = np.zeros(table.states, self.index_type)
        self.digit[self.states] = np.arange(len(self.states))

    def of(self, players: int) -> "Positions":
        return Positions(self.table, self.possible, players)

    def number_of(self, states: Sequence[int]) -> int:
        digits = tuple(self.digit[list(states)])
        return int(np.ravel_multi_index(digits, (self.base,) * self.players))

    def by_token(self, by_state: Floats, token: int) -> Floats:
        """In each position that starts a turn, the value for one token's state. The mover is 0."""
        own = np.repeat(by_state[self.states[: self.base]], self.base ** (self.players - 1 - token))
        return np.tile(own, self.base**token)

    # One roll

    @cached_property
    def meetings(self) -> Meetings:
        return meetings(self.table)

    @cached_property
    def other_states(self) -> NDArray[np.int32]:
        """`[other token, others' digits]`: its state."""
        digits = np.indices((self.base,) * (self.players - 1), np.int32)
        return self.states.astype(np.int32)[digits.reshape(self.players - 1, self.other_ways)]

    @cached_property
    def occupied(self) -> Flags:
        """`[square, others' digits]`: whether one is there. The last row, NOWHERE, is empty."""
        occupied = np.zeros((self.table.squares + 2, self.other_ways), bool)
        occupied[self.table.square[self.other_states], np.arange(self.other_ways)] = True
        return occupied

    @property
    def rows(self) -> Numbers:
        """By position: the table's row that the mover plays, which another may have rescued."""
        states = self.states[:, None]
        joined = self.occupied[self.table.square[self.states]]
        return np.where(joined, self.meetings.rescued[states], states).ravel()

    def roll(self, mover: Numbers, others: Numbers, column: Numbers) -> Numbers:
        """Where a column leads, for the mover's digit and the others'. The arrays broadcast."""
        table, met, state = self.table, self.meetings, self.states[mover]
        state = np.where(self.occupied[table.square[state], others], met.rescued[state], state)
        contested, sent_to = met.contested[state, column], met.other_to[state, column]
        meets = self.occupied[contested, others]
        after = np.where(meets, met.mover_to[state, column], table.next[state, column])

        rest = np.zeros(after.shape, self.index_type)
        for other in self.other_states[:, others]:
            displaced = (table.square[other] == contested) & (sent_to != NOWHERE)
            rest = rest * self.base + self.digit[np.where(displaced, sent_to, other)]
        digit = self.digit[after]
        going_on = np.where(
            digit < self.base, rest * self.base + digit, digit * self.other_ways + rest
        )
        return np.where(after == table.goal, self.first_won + rest, going_on)

    def rolls_from(self, first: int, stop: int) -> Numbers:
        """`[position, column]` for the positions of some of the mover's digits."""
        columns = len(self.table.rolls)
        mover, others, column = np.ogrid[first:stop, : self.other_ways, :columns]
        return self.roll(mover, others, column).reshape(-1, columns)

    @cached_property
    def never_ending(self) -> Flags:
        """By number: whether it is a position from which the mover can only roll and roll."""
        flags = np.zeros(self.endless + 1, bool)
        if size := self.first_won - self.size:
            inside = self.rolls_from(self.base, len(self.states)) - self.size
            leaves = (inside < 0) | (inside >= size)
            graph = move_graph(np.where(leaves, np.arange(size)[:, None], inside))
            can_end = reached_from(graph.T.tocsr(), np.flatnonzero(leaves.any(axis=1)))
            flags[self.size : self.first_won] = ~can_end
        return flags

    def settled(self, numbers: Numbers) -> Numbers:
        """These numbers, with every turn that cannot end as the one number `endless`."""
        return np.where(self.never_ending[numbers], self.index_type(self.endless), numbers)

    # Rewards for a turn, by the position that it starts from

    def wasted(self) -> Floats:
        """The chance that every roll of the turn overshoots."""
        if not tokens_meet(self.table):
            return self.by_token(wasted_turns(self.table), 0)
        rows = self.rows
        return self._over_a_turn(0, self.table.chances(rows) * self.table.overshoots[rows], 1)

    def rolls(self) -> Floats:
        """The mean rolls in the turn."""
        rows = self.rows
        return self._over_a_turn(~self.table.misses_turn[rows], self.table.chances(rows), 0)

    def _over_a_turn(self, reward: Flags | int, chances: Floats, at_end: float) -> Floats:
        """Solve v = reward + chances v roll by roll, where v is `at_end` once the turn is over."""
        following = self.rolls_from(0, len(self.states))
        later = np.full(self.endless + 1, float(at_end))
        mid_turn = later[self.size : self.first_won]
        for _ in range(MAX_EXTRA_ROLLS):
            values = reward + (chances * later[following]).sum(axis=1)
            if np.allclose(mid_turn, values[self.size :], rtol=0, atol=_LAST_ROLL_ADDS):
                break
            mid_turn[:] = values[self.size :]
        return values[: self.size]
