"""Two players on a board with choices: the chance that the mover can guarantee, from every pair.

The opponent plays only to spoil it, so endless play is a loss. `solve_choices(board, players=2)`
has best play for both instead, but only from the positions that a race can come to.
"""

from functools import cached_property

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.stages import most_race_squares
from ladderlab.exact.choices.games import solve_graph
from ladderlab.exact.choices.sure_wins import SureWins, sure_wins
from ladderlab.exact.turns import pairs_by_square, pairs_by_state
from ladderlab.game.board_games import BoardGame
from ladderlab.game.exploring import TooLarge
from ladderlab.game.policies import NoBestPlay
from ladderlab.game.rows import Floats, Indices
from ladderlab.game.table import MoveTable

NOTICEABLE = 1e-9
"""The least gain in the chance of winning that counts as a reason to change die."""
_ERROR = 1e-10


class RaceOutOfReach(InputError):
    """The board is too large for two players, or its races too long."""


class ChoiceRace:
    """The best play for the player to move. Arrays are `[own square, opponent's square]`."""

    win_chances: Floats
    policy: Indices
    solo_policy: Indices
    gain: Floats
    """The chance of winning that one turn with the lone player's die would give away."""

    def __init__(self, board: Board, tables: list[MoveTable], solo_policy: Indices) -> None:
        """`solo_policy` has a die for each state that starts a turn."""
        if board.squares > (most := most_race_squares(board)):
            fix = "use a smaller board or fewer dice"
            raise RaceOutOfReach(f"a race with these dice is limited to {most} squares; {fix}")
        self.board, self._tables, table = board, tables, tables[0]
        if table.turn_states > 2 * (most + 1):
            fix = "use fewer squares that cost turns"
            raise RaceOutOfReach(f"a race with these dice is limited to {2 * most} states; {fix}")
        lone = np.delete(solo_policy, table.goal)
        # The graph's first states are the pairs that start a turn, for each seat as the mover.
        states = np.delete(np.arange(table.turn_states), table.goal)
        starts = np.reshape(np.meshgrid([0, 1], states, states, indexing="ij"), (3, -1))
        try:
            self._graph = graph = BoardGame(board, 2).explore_from(starts).graph
            best = solve_graph(graph, (1, 0, 0), 1 - 2 * graph.mover, _ERROR)
        except (NoBestPlay, TooLarge) as reason:
            fix = "shorten the game, with fewer snakes or better dice"
            raise RaceOutOfReach(f"the race is not solved, as {reason.why}; {fix}") from None
        pairs = len(lone) ** 2
        first, wins = graph.options.first[:pairs], best.values[:pairs].clip(0, 1)
        solo = np.minimum(lone.repeat(len(lone)), graph.options.lengths[:pairs] - 1)
        worth = graph.matrix @ best.values
        gain = (worth[best.picked[:pairs]] - worth[first + solo]).clip(0)
        found = [
            each.reshape(len(lone), -1) for each in (wins, best.picked[:pairs] - first, solo, gain)
        ]
        by_square = (pairs_by_square(table, values) for values in found)
        self.win_chances, self.policy, self.solo_policy, self.gain = by_square
        self.policies_by_state = [pairs_by_state(table, dice) for dice in found[1:3]]
        """`policy` and `solo_policy` for tokens that are waiting or held too."""

    @property
    def win_probability(self) -> float:
        """The chance of the player who begins."""
        return float(self.win_chances[*self.board.rules.starts_for(2)])

    @cached_property
    def sure(self) -> SureWins:
        """The pairs of squares from which no rolls and no replies can stop the player."""
        return sure_wins(self._tables, 2)

    def chances_under(self, first: Indices, second: Indices) -> Floats:
        """`[seat to move, seat that wins, mover's state, other's]` for two `policies_by_state`."""
        table, graph = self._tables[0], self._graph
        playing = np.ix_(*[np.flatnonzero(np.arange(table.turn_states) != table.goal)] * 2)
        dice = np.append(first[playing], second[playing])
        picked = graph.options.first[:-1] + np.pad(dice, (0, graph.size - len(dice)))
        chain = graph.under(graph.weights_of(picked))
        chances = [solve_graph(chain, won, 1, _ERROR).values[: len(dice)] for won in np.eye(3)[:2]]
        by_state = np.reshape(chances, (2, 2, len(first) - 1, -1)).swapaxes(0, 1)
        return pairs_by_state(table, by_state.clip(0, 1))
