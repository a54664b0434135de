"""The excitement of a board under search, for two tokens that do not meet.

The sums are those of `exact/excitement.py`, with two shortcuts. Rounds are followed only until a
steady share of games end in each, and the rest is a geometric series. And since the seats are
alike, a tie ends in a new leader half of the time, so with S the sign of the lead and T a turn,

    lead changes = sum of visits * S * (S - T S T') / 2.

That is slightly out only where tied tokens differ, as when one of them is missing a turn.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.compare.measures import MEASURES
from ladderlab.compiled import internal
from ladderlab.design.distribution import MAX_TURNS, lay_jumps, play_turn
from ladderlab.design.matrices import multiply, padded, transpose
from ladderlab.exact.turns import wasted_turns
from ladderlab.moves.table import Floats, MoveTable

LEAD_CHANGES, FAVOURITE_CHANGES, SUSPENSE, SURPRISE, COMEBACK, WAITING_SHARE = range(len(MEASURES))
MAX_ROUNDS = 1000
_STEADY, _STEADY_ROUNDS = 1e-6, 3
"""The change in the rate of finishing, as a share of it, times the chance that both still play."""


class Contest(NamedTuple):
    """Matrices have a row for each state that starts a turn, or for each round."""

    wanted: NDArray[np.bool_]
    values: Floats
    """By measure, for those that are `wanted`."""
    square: NDArray[np.int64]
    """By state. The goal counts as beyond every other square."""
    front_first: NDArray[np.int64]
    lead: Floats
    """1 where the row's state is ahead of the column's, -1 where it is behind, and otherwise 0."""
    wasted: Floats
    turn: Floats
    visits: Floats
    """The expected rounds that start in each pair of states."""
    where: Floats
    """`[round, state]`: one token's chances, with none on the goal."""
    playing: Floats
    """`[turns, state]`: the chance of not having finished after so many turns from there."""
    by_round: Floats
    """Room for the transpose of either."""
    work: Floats
    """Room for three matrices."""
    sums: Floats
    """Room for three rows."""


def new_contest(moves: MoveTable, names: set[str]) -> Contest:
    """With no measure wanted, it is empty."""
    size = moves.turn_states if names else 0
    width, rounds = padded(size), MAX_ROUNDS + 1 if names else 0
    square = moves.square[:size].astype(np.int64)
    square[np.arange(size) == moves.goal] = moves.squares + 1
    lead = np.zeros((size, width))
    lead[:, :size] = np.sign(square[:, None] - square)
    return Contest(
        wanted=np.isin(MEASURES, list(names)),
        values=np.zeros(len(MEASURES)),
        square=square,
        front_first=np.argsort(-square),
        lead=lead,
        wasted=wasted_turns(moves) if MEASURES[WAITING_SHARE] in names else np.zeros(size),
        turn=np.zeros((size, width)),
        visits=np.zeros((size, width)),
        where=np.zeros((rounds, width)),
        playing=np.zeros((rounds, width)),
        by_round=np.zeros((size, rounds)),
        work=np.zeros((3, size, width)),
        sums=np.zeros((3, width)),
    )


@internal
def follow_lead(contest: Any, distribution: Any, leads_to: Any) -> tuple[int, float]:
    """Fill in the lead changes with these jumps, and `still_playing` as `play_out` does."""
    _fill_turn(contest, distribution, leads_to)
    rounds, stays = _follow_rounds(contest, distribution)
    _count_visits(contest, rounds, stays)
    if contest.wanted[LEAD_CHANGES]:
        contest.values[LEAD_CHANGES] = _lead_changes(contest)
    return rounds, stays


@internal
def _fill_turn(contest: Any, distribution: Any, leads_to: Any) -> None:
    lay_jumps(distribution, leads_to)
    before, after = distribution.where[0], distribution.where[1]
    for state in range(len(contest.turn)):
        before[state] = state != distribution.goal
        play_turn(distribution, before, state, state + 1, after)
        row = contest.turn[state]
        for target in range(len(contest.turn)):
            row[target], after[target] = after[target], 0.0


@internal
def _follow_rounds(contest: Any, distribution: Any) -> tuple[int, float]:
    """The last round in `where`, and the share of games that outlast each round after it."""
    where, still_playing = contest.where, distribution.still_playing
    where[0, distribution.start], rate, steady = 1.0, 0.0, 0
    for rounds in range(1, MAX_ROUNDS + 1):
        multiply(where[rounds - 1 : rounds], contest.turn, where[rounds : rounds + 1])
        finished, where[rounds, distribution.goal] = where[rounds, distribution.goal], 0.0
        left = still_playing[rounds] = still_playing[rounds - 1] - finished
        rate, before = finished / still_playing[rounds - 1], rate
        steady = steady + 1 if left * left * abs(rate - before) < _STEADY * rate else 0
        if steady == _STEADY_ROUNDS or left < _STEADY:
            break
    stays = max(1 - rate, 0.0)
    for turn in range(rounds + 1, MAX_TURNS):
        going_on = still_playing[turn - 1] >= distribution.enough and turn < MAX_TURNS - 1
        still_playing[turn] = still_playing[turn - 1] * stays * going_on
        if not going_on:
            break
    return rounds, stays


@internal
def _count_visits(contest: Any, rounds: int, stays: float) -> None:
    where = contest.where[: rounds + 1]
    transpose(where, contest.by_round)
    for state in range(len(contest.by_round)):
        contest.by_round[state, rounds] /= 1 - stays * stays
    multiply(contest.by_round, where, contest.visits)


@internal
def _lead_changes(contest: Any) -> float:
    moved, flipped = contest.work[0], contest.work[1]
    multiply(contest.turn, contest.lead, moved)
    transpose(moved, flipped)
    multiply(contest.turn, flipped, moved)  # the expected lead of the column's token, a round later
    changes = 0.0
    for one in range(len(moved)):
        visits, lead, later = contest.visits[one], contest.lead[one], moved[one]
        for other in range(one):
            changes += visits[other] * lead[other] * (lead[other] + later[other])
    return changes
