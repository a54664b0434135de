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
from scipy.sparse import csr_array, vstack

from ladderlab.exact.turns import wasted_turns
from ladderlab.game.graph import reached_from
from ladderlab.game.meetings import NOWHERE, Meetings, meetings_by_move, tokens_meet
from ladderlab.game.rows import Rows
from ladderlab.game.table import Flags, Floats, MoveTable

Numbers = NDArray[np.integer]
MAX_EXTRA_ROLLS = 2000
_POSITIONS_AT_ONCE = 2**13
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
        return meetings_by_move(self.table)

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

    def rows(self, numbers: Numbers) -> Numbers:
        """The table's row that the mover plays in these positions, as another may rescue it."""
        mover, others = np.divmod(numbers, self.other_ways)
        state = self.states[mover]
        joined = self.occupied[self.table.square[state], others]
        return np.where(joined, self.meetings.rescued[state], state)

    def moves(self, numbers: Numbers) -> tuple[Rows, Numbers]:
        """A row for each of these positions, of the table's moves that its mover may make."""
        played, table = self.rows(numbers), self.table
        return table.rows.subset(played), table.rows.items(played)

    def roll(self, move: Numbers, others: Numbers) -> Numbers:
        """Where each of the table's moves leads, given the others' digits."""
        table, met = self.table, self.meetings
        contested, sent_to = met.contested[move], met.other_to[move]
        meets = self.occupied[contested, others]
        after = np.where(meets, met.mover_to[move], table.moves.next[move])

        rest = np.zeros(after.shape, self.index_type)
        for other in self.other_states[:, others]:
            displaced = (table.square[other] == contested) & (sent_to != NOWHERE)
            rest = rest * self.base + self.digit[np.where(displaced, sent_to, other)]
        digit = self.digit[after]
        going_on = np.where(
            digit < self.base, rest * self.base + digit, digit * self.other_ways + rest
        )
        return np.where(after == table.goal, self.first_won + rest, going_on)

    def matrix(self, numbers: Numbers, chances: Floats | None = None) -> csr_array:
        """From these positions to every number, by one roll. `chances` are by the table's move."""
        chances = self.table.move_chances() if chances is None else chances

        def part(numbers: Numbers) -> csr_array:
            rows, move = self.moves(numbers)
            targets = self.roll(move, rows.each(numbers % self.other_ways))
            return rows.matrix(targets, chances[move], self.endless + 1)

        parts = np.array_split(numbers, len(numbers) // _POSITIONS_AT_ONCE + 1)
        return vstack(list(map(part, parts)), "csr")

    @cached_property
    def never_ending(self) -> Flags:
        """By number: whether it is a position from which the mover can only roll and roll."""
        flags, mid_turn = np.zeros(self.endless + 1, bool), slice(self.size, self.first_won)
        if self.first_won > self.size:
            rolls = self.matrix(np.r_[mid_turn])
            inside = rolls[:, mid_turn]
            ending = np.flatnonzero(np.diff(rolls.indptr) > np.diff(inside.indptr))
            flags[mid_turn] = ~reached_from(inside.T.tocsr(), ending)
        return flags

    def settled(self, numbers: Numbers) -> Numbers:
        """These numbers, with every turn that cannot end as the one number `endless`."""
        return np.where(self.never_ending[numbers], self.index_type(self.endless), numbers)

    # Rewards for a turn, by the position that it starts from

    def wasted(self) -> Floats:
        """The chance that every roll of the turn overshoots."""
        if not tokens_meet(self.table):
            return self.by_token(wasted_turns(self.table), 0)
        return self._over_a_turn(0, self.table.move_chances() * self.table.moves.overshoots, 1)

    def rolls(self) -> Floats:
        """The mean rolls in the turn."""
        rolling = ~self.table.misses_turn[self.rows(np.arange(self.first_won))]
        return self._over_a_turn(rolling, self.table.move_chances(), 0)

    def _over_a_turn(self, reward: Flags | int, chances: Floats, at_end: float) -> Floats:
        """Solve v = reward + chances v roll by roll, where v is `at_end` once the turn is over."""
        rolls = self.matrix(np.arange(self.first_won), chances)
        later = np.full(self.endless + 1, float(at_end))
        mid_turn = later[self.size : self.first_won]
        for _ in range(MAX_EXTRA_ROLLS):
            values = reward + rolls @ later
            if np.allclose(mid_turn, values[self.size :], rtol=0, atol=_LAST_ROLL_ADDS):
                break
            mid_turn[:] = values[self.size :]
        return values[: self.size]
