"""Two players who each pick a die every turn: the best chance of winning, and the policy for it.

With `win` the chance of the player to move and `wait` that of the other, each against the most
hostile play,

    win = max over dice of E[wait],    wait = min over dice of E[win].

Both rise from 0 to their least solution, so endless play is a win for nobody.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.exact.choices.limits import most_race_squares
from ladderlab.exact.choices.policies import TIE, Policy
from ladderlab.exact.choices.sure_wins import SureWins, sure_race_wins
from ladderlab.exact.positions import Positions
from ladderlab.exact.storage import SparseChain
from ladderlab.exact.turns import pairs_by_square, pairs_by_state, squares_in_play
from ladderlab.game.table import Floats, MoveTable

NOTICEABLE = 1e-9
"""The least gain in the chance of winning that counts as a reason to change die."""
MAX_WORK = 2e10
_COMPLETE = 1e-13


class RaceOutOfReach(InputError):
    """The board is too large for two players, or its races too long."""


class ChoiceRace:
    """The best play for the player to move. Arrays are `[own square, opponent's square]`."""

    win_chances: Floats
    policy: Policy
    solo_policy: Policy
    gain: Floats
    """The chance of winning that one turn with the lone player's die would give away."""

    def __init__(self, board: Board, tables: list[MoveTable], solo_policy: Policy) -> None:
        if board.squares > (most := most_race_squares(board)):
            fix = "use a smaller board or fewer dice"
            raise RaceOutOfReach(f"a race with these dice is limited to {most} squares; {fix}")
        self.board, self._tables, table = board, tables, tables[0]
        if table.turn_states > 2 * (most + 1):
            fix = "use fewer squares that cost turns"
            raise RaceOutOfReach(f"a race with these dice is limited to {2 * most} states; {fix}")
        # Inside, pairs are of the states that start a turn, less the goal.
        lone = np.delete(solo_policy, table.goal)
        self._solo_policy, self._pairs = np.repeat(lone, len(lone)), np.arange(len(lone) ** 2)
        turns = [SparseChain(Positions(table, np.ones(table.states, bool), 2)) for table in tables]
        self._onward = vstack([turn.onward for turn in turns], format="csr")
        self._home = np.concatenate([turn.wins_now for turn in turns])

        by_die, self._policy = self._solve()
        best, solo = by_die.max(axis=0), by_die[self._solo_policy, self._pairs]
        found = best.clip(0, 1), self._policy, self._solo_policy, best - solo
        by_square = (pairs_by_square(table, values.reshape(len(lone), -1)) for values in found)
        self.win_chances, self.policy, self.solo_policy, self.gain = by_square

    @property
    def policies_by_state(self) -> tuple[Policy, Policy]:
        """`policy` and `solo_policy` for tokens that are waiting or held too."""
        table = self._tables[0]
        shape = table.turn_states - 1, -1
        racing, solo = (
            pairs_by_state(table, p.reshape(shape)) for p in (self._policy, self._solo_policy)
        )
        return racing, solo

    @property
    def win_probability(self) -> float:
        """The chance of the player who begins."""
        return float(self.win_chances[*self.board.rules.starts_for(2)])

    @cached_property
    def sure(self) -> SureWins:
        """The pairs of squares from which no rolls and no replies can stop the player."""
        squares = squares_in_play(self._tables[0])
        turns, die = sure_race_wins(self._tables)
        return SureWins(turns[squares, squares], die[squares, squares])

    def chances_under(self, first: Policy, second: Policy) -> Floats:
        """`[seat to move, seat that wins, mover's state, other's]` for two `policies_by_state`."""
        table = self._tables[0]
        playing = np.ix_(*[np.flatnonzero(np.arange(table.turn_states) != table.goal)] * 2)
        rows = [dice[playing].ravel() * len(self._pairs) + self._pairs for dice in (first, second)]
        onward, home = [self._onward[row] for row in rows], [self._home[row] for row in rows]
        chances = np.zeros((2, len(self._pairs), 2))
        for _ in self._rounds():
            before = chances.copy()
            for seat in (0, 1):
                chances[seat] = onward[seat] @ chances[1 - seat]
                chances[seat, :, seat] += home[seat]
            if _settled(before, chances, chances[..., 0] + chances[..., 1]):
                break
        return pairs_by_state(table, chances.transpose(0, 2, 1).reshape(2, 2, len(first) - 1, -1))

    def _solve(self) -> tuple[Floats, Policy]:
        """The chance of winning with each die, and the die to pick.

        A die is dropped only for a better one. Picking among equals at the end could choose one
        that keeps the chance of winning but never gets anywhere.
        """
        shape = len(self._tables), len(self._pairs)
        policy, win, wait = self._solo_policy.copy(), *np.zeros((2, shape[1]))
        for _ in self._rounds():
            by_die = (self._home + self._onward @ wait).reshape(shape)
            before, win = win, by_die.max(axis=0)
            beaten = np.flatnonzero(by_die[policy, self._pairs] < win * (1 - TIE))
            policy[beaten] = by_die[:, beaten].argmax(axis=0)
            wait = (self._onward @ win).reshape(shape).min(axis=0)
            if _settled(before, win, win + wait):
                break
        return by_die, policy

    def _rounds(self) -> Iterator[int]:
        most = int(MAX_WORK / (self._onward.nnz + 100_000))
        yield from range(most)
        fix = "shorten the game, with fewer snakes or better dice"
        raise RaceOutOfReach(f"races on this board can outlast the limit of {most:,} rounds; {fix}")


def _settled(before: Floats, after: Floats, decided: Floats) -> bool:
    """Whether the two players' chances add up to 1, or else have stopped rising."""
    return bool(decided.min() > 1 - _COMPLETE) or np.array_equal(before, after)
