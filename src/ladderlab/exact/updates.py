"""The mean and variance after one square's jump changes, without solving the chain again.

A change sends the rolls that land on a square somewhere new: Q becomes Q + U D', where U has the
chance of landing there from each state and D is the new resting state less the old. There is one
column for each phase of a turn, so the rank is one without extra rolls, and at most four.
With N = (I - Q)^-1, Z = N U and K = I - D' Z, Woodbury's identity gives N' = N + Z K^-1 D' N.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ladderlab.exact.chain import Chain
from ladderlab.exact.linear import SLOW_STEPS
from ladderlab.moves.table import Flags, Floats, MoveTable, Relinking

Squares = NDArray[np.intp]
_TRUSTED_DETERMINANT = 1e-5


class Updater:
    """Answers many changes to one chain, which holds every state that is sure to finish."""

    def __init__(self, chain: Chain, relinking: Relinking) -> None:
        self.chain, self.table, self.state_on = chain, chain.table, relinking.state_on
        self.phases = len(self.state_on)
        table, size = chain.table, len(chain.states)
        columns = (table.squares + 1) * self.phases
        targets = chain.own(table.moves.landing * self.phases + relinking.phase)

        def with_goal(values: Floats) -> Floats:
            return np.concatenate([values, np.zeros_like(values[:1])])

        solve, counted = chain.solver.solve, chain.starts_turn
        landings = solve(chain.rows.dense_matrix(targets, chain.chance, columns))
        shape = size + 1, table.squares + 1, self.phases
        self.turns = with_goal(chain.turns_left)
        self.summed_turns = with_goal(solve(counted * chain.turns_left))
        self.landings = with_goal(landings).reshape(shape)
        self.summed_landings = with_goal(solve(counted[:, None] * landings)).reshape(shape)
        self.escapes = _escapes(table)

    def states_on(self, squares: Squares) -> Squares:
        """The table's state for each of these squares in each phase."""
        return self.state_on.T[squares].astype(np.intp)

    def moments(self, start: Squares, old: Squares, new: Squares) -> tuple[Floats, Floats]:
        """The mean and variance once landing on each `start` leads to `new` instead of `old`.

        They are infinite where the graph shows a trap, and NaN where the algebra cannot be
        trusted, so that the changed board must be solved afresh.
        """
        states = self.states_on(new)
        free = self.escapes[states, start[:, None]]
        sure = (self.chain.index[states] < len(self.chain.states)) | (states == self.table.goal)
        trapped, safe = ~free.any(axis=1), (free & sure).all(axis=1)
        mean, variance = np.where(trapped, np.inf, np.nan), np.where(trapped, np.inf, np.nan)
        if self.turns.max() < SLOW_STEPS:
            mean[safe], variance[safe] = self._updated(start[safe], old[safe], new[safe])
        return mean, variance

    def _updated(self, start: Squares, old: Squares, new: Squares) -> tuple[Floats, Floats]:
        index = self.chain.index
        was, now = index[self.states_on(old)], index[self.states_on(new)]
        origin, landed = index[self.table.start], start[:, None]

        core = np.eye(self.phases) - (self.landings[now, landed] - self.landings[was, landed])
        inverse = _inverses(core)
        shift = _apply(inverse, self.turns[now] - self.turns[was])
        mean = self.turns[origin] + np.vecdot(self.landings[origin, start], shift)

        # The second moment is 2 N' C m' - m', where C marks the states that start a turn.
        moved = self.summed_landings[now, landed] - self.summed_landings[was, landed]
        gap = self.summed_turns[now] - self.summed_turns[was] + _apply(moved, shift)
        summed = (
            self.summed_turns[origin]
            + np.vecdot(self.summed_landings[origin, start], shift)
            + np.vecdot(self.landings[origin, start], _apply(inverse, gap))
        )
        return mean, np.maximum(2 * summed - mean - mean**2, 0)


def _apply(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices * vectors[:, None, :]).sum(axis=2)


def _inverses(matrices: Floats) -> Floats:
    """The inverse of each small matrix, or NaN where it is nearly singular."""
    if matrices.shape[1] == 1:  # far quicker than LAPACK
        return 1 / np.where(matrices > _TRUSTED_DETERMINANT, matrices, np.nan)
    trusted = np.linalg.det(matrices) > _TRUSTED_DETERMINANT
    inverses = np.full_like(matrices, np.nan)
    inverses[trusted] = np.linalg.inv(matrices[trusted])
    return inverses


def _escapes(table: MoveTable) -> Flags:
    """Whether the goal can be reached from each state without landing on each square.

    A row is one Python integer, a bit to a square, so all squares are searched at once.
    """
    squares = table.squares + 1
    rows = [0] * table.states
    rows[table.goal] = (1 << squares) - 1
    without = [~(1 << square) for square in range(squares)]
    moves = list(zip(table.moves.next.tolist(), table.moves.landing.tolist(), strict=True))
    moves_of = [moves[first:last] for first, last in pairwise(table.rows.first.tolist())]
    order = np.argsort(-table.square, kind="stable").tolist()
    changed = True
    while changed:
        changed = False
        for state in order:
            row = rows[state]
            for target, square in moves_of[state]:
                row |= rows[target] & without[square]
            if row != rows[state]:
                rows[state], changed = row, True
    packed = b"".join(row.to_bytes(-(-squares // 8), "little") for row in rows)
    bits = np.frombuffer(packed, np.uint8).reshape(table.states, -1)
    return np.unpackbits(bits, axis=1, count=squares, bitorder="little").view(bool)
