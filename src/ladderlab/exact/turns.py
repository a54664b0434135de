"""One token's chain a turn at a time.

Split the matrix of a roll by whether it starts (s) or is in the middle of (m) a turn. A whole turn
is then T = R_ss + R_sm (I - R_mm)^-1 R_ms.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ladderlab.game.graph import graph_of, reached_from, turn_can_end
from ladderlab.game.table import Floats, MoveTable

_UNFOLDED = 1e-30
"""Extra rolls are folded into their turn until a longer run of them is less likely than this."""


def whole_turns(rolls: csr_array, turn_states: int) -> csr_array:
    """Fold extra rolls into their turns, given that the first `turn_states` states start one.

    A turn that can never end leaves its row short of 1.
    """
    if rolls.shape[0] == turn_states:
        return rolls
    opening, later = rolls[:turn_states], rolls[turn_states:]
    closing, again = later[:, :turn_states], later[:, turn_states:]
    for _ in range(64):  # each pass doubles the number of extra rolls allowed for
        closing = closing + again @ closing
        again = again @ again
        if again.max() < _UNFOLDED:
            break
    return opening[:, :turn_states] + opening[:, turn_states:] @ closing


def turn_matrix(table: MoveTable) -> csr_array:
    """The chance that a turn begun in state i ends in state j, among those that start a turn."""
    return whole_turns(table.matrix(), table.turn_states)


def turns_are_rolls(table: MoveTable) -> bool:
    """Whether every turn is exactly one roll."""
    return table.states == table.turn_states and not table.misses_turn.any()


def has_endless_turn(table: MoveTable, starts: Sequence[int]) -> bool:
    """Whether a token can come to roll again and again for ever, so that nobody else plays."""
    if table.states == table.turn_states:
        return False
    return bool(reached_from(graph_of(table), starts)[~turn_can_end(table)].any())


def wasted_turns(table: MoveTable) -> Floats:
    """From each state that starts a turn, the chance that a lone token's rolls all overshoot."""
    chances = table.move_chances() * table.moves.overshoots
    overshoots = table.rows.matrix(table.moves.next, chances, table.states)
    return whole_turns(overshoots, table.turn_states).sum(axis=1)


def squares_in_play(table: MoveTable) -> slice:
    """Every square from 0, but for the last if it is the goal."""
    return slice(table.squares + (table.goal != table.squares))


def pairs_by_state(table: MoveTable, without_goal: Any) -> Any:
    """A matrix over pairs of states that start a turn, with zeros put back for the goal."""
    return np.insert(np.insert(without_goal, table.goal, 0, axis=-1), table.goal, 0, axis=-2)


def pairs_by_square(table: MoveTable, without_goal: Any) -> Any:
    """As `pairs_by_state`, for free tokens on the `squares_in_play`."""
    squares = squares_in_play(table)
    return pairs_by_state(table, without_goal)[..., squares, squares]
