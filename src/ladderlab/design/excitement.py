"""The excitement of a board under search, for two tokens that start together and do not meet.

The sums are those of `exact/excitement.py`, with two shortcuts. Rounds are followed only until a
steady share of games end in each, and the rest is a geometric series. And since the seats are
alike, a tie ends in a new leader half of the time, so with S the sign of the lead and T a turn,

    lead changes = sum of visits * S * (S - T S T') / 2.

That is slightly out only where tied tokens differ, as when one of them is missing a turn.

It is kept beside the exact race for its speed, which `benchmarks/design.py` measures.

The matrix products are written out, since BLAS would start threads for each, skip no zeros, and
round differently on each kind of processor.
"""

import math
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.analysis.measures import MEASURES
from ladderlab.base.compiled import borrowing, by_address, internal, kernel
from ladderlab.design.distribution import (
    MAX_TURNS,
    lay_jumps,
    new_distribution,
    play_out,
    play_turn,
)
from ladderlab.exact.turns import wasted_turns
from ladderlab.game.table import Floats, MoveTable

_VECTOR = 16
_SKIPPED_WEIGHT = 1e-12


def padded(columns: int) -> int:
    """A width that vector instructions cover with nothing left over."""
    return -(-columns // _VECTOR) * _VECTOR


@borrowing
@kernel
def multiply(left: Any, right: Any, out: Any) -> None:
    """Fill `out`. `left` has no negative entry, and may have more columns than `right` has rows."""
    for index in range(len(out)):
        weights, row, one, two = left[index], out[index], -1, -1
        for column in range(len(row)):
            row[column] = 0.0
        for three in range(len(right)):  # three rows at a time, to store a third as often
            if weights[three] < _SKIPPED_WEIGHT:
                continue
            if two < 0:
                one, two = three, one
                continue
            a, b, c = weights[one], weights[two], weights[three]
            first, second, third = right[one], right[two], right[three]
            for column in range(len(row)):
                row[column] += a * first[column] + b * second[column] + c * third[column]
            one = two = -1
        while one >= 0:
            a, first, one, two = weights[one], right[one], two, -1
            for column in range(len(row)):
                row[column] += a * first[column]


@borrowing
@kernel
def transpose(matrix: Any, out: Any) -> None:
    """Fill the first columns of `out`, one for each row of `matrix`."""
    for column in range(len(out)):
        for row in range(len(matrix)):
            out[column, row] = matrix[row, column]


LEAD_CHANGES, FAVOURITE_CHANGES, SUSPENSE, SURPRISE, COMEBACK, WAITING_SHARE = range(len(MEASURES))
MAX_ROUNDS = 1000
_STEADY, _STEADY_ROUNDS = 1e-6, 3
"""The change in the rate of finishing, as a share of it, times the chance that both still play."""
_STEADY_SHAPE = 1e-4
"""The same for where a token is, which may go on changing when the rate does not."""


class PairChain(NamedTuple):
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


def _new_pair_chain(moves: MoveTable, names: set[str]) -> PairChain:
    """With no measure wanted, it is empty."""
    size = moves.turn_states if names else 0
    width, rounds = padded(size), MAX_ROUNDS + 1 if names else 0
    square = moves.square[:size].astype(np.int64)
    square[np.arange(size) == moves.goal] = moves.squares + 1
    lead = np.zeros((size, width))
    lead[:, :size] = np.sign(square[:, None] - square)
    return PairChain(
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
def follow_lead(pair: Any, distribution: Any, leads_to: Any) -> tuple[int, float]:
    """Fill in the lead changes with these jumps, and `still_playing` as `play_out` does."""
    _fill_turn(pair, distribution, leads_to)
    rounds, stays = _follow_rounds(pair, distribution)
    _count_visits(pair, rounds, stays)
    if pair.wanted[LEAD_CHANGES]:
        pair.values[LEAD_CHANGES] = _lead_changes(pair)
    if len(distribution.starts) > 1:
        play_out(distribution, leads_to)
    return rounds, stays


@internal
def _fill_turn(pair: Any, distribution: Any, leads_to: Any) -> None:
    lay_jumps(distribution, leads_to)
    before, after = distribution.where[0, 0], distribution.where[0, 1]
    for state in range(len(before)):
        before[state] = after[state] = 0.0
    for state in range(len(pair.turn)):
        before[state] = state != distribution.goal
        play_turn(distribution, before, state, state + 1, after)
        row = pair.turn[state]
        for target in range(len(pair.turn)):
            row[target], after[target] = after[target], 0.0


@internal
def _follow_rounds(pair: Any, distribution: Any) -> tuple[int, float]:
    """The last round in `where`, and the share of games that outlast each round after it."""
    where, still_playing = pair.where, distribution.still_playing[0]
    where[0, distribution.starts[0]], rate, steady = 1.0, 0.0, 0
    for rounds in range(1, MAX_ROUNDS + 1):
        multiply(where[rounds - 1 : rounds], pair.turn, where[rounds : rounds + 1])
        finished, where[rounds, distribution.goal] = where[rounds, distribution.goal], 0.0
        left = still_playing[rounds] = still_playing[rounds - 1] - finished
        rate, before = finished / still_playing[rounds - 1], rate
        drift = 0.0
        for state in range(len(pair.turn)):
            drift += abs(where[rounds, state] - (1 - rate) * where[rounds - 1, state])
        settled = left * left * abs(rate - before) < _STEADY * rate and left * drift < _STEADY_SHAPE
        steady = steady + 1 if settled else 0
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
def _count_visits(pair: Any, rounds: int, stays: float) -> None:
    where = pair.where[: rounds + 1]
    transpose(where, pair.by_round)
    for state in range(len(pair.by_round)):
        pair.by_round[state, rounds] /= 1 - stays * stays
    multiply(pair.by_round, where, pair.visits)


@internal
def _lead_changes(pair: Any) -> float:
    moved, flipped = pair.work[0], pair.work[1]
    multiply(pair.turn, pair.lead, moved)
    transpose(moved, flipped)
    multiply(pair.turn, flipped, moved)  # the expected lead of the column's token, a round later
    changes = 0.0
    for one in range(len(moved)):
        visits, lead, later = pair.visits[one], pair.lead[one], moved[one]
        for other in range(one):
            changes += visits[other] * lead[other] * (lead[other] + later[other])
    return changes


_EVEN = 1e-6
"""A chance this near a half makes no favourite. A coin for a die gives many that are a half."""


@internal
def follow_chances(pair: Any, goal: int, rounds: int, stays: float) -> None:
    """Fill in the other `values` that are wanted, after `follow_lead`."""
    wanted = pair.wanted
    swings = wanted[FAVOURITE_CHANGES] or wanted[SUSPENSE] or wanted[SURPRISE]
    if swings or wanted[COMEBACK]:
        _follow_back(pair, goal, rounds)
    if wanted[COMEBACK]:
        pair.values[COMEBACK] = _comeback(pair, rounds)
    if swings or wanted[WAITING_SHARE]:
        pair.values[WAITING_SHARE] = _count_turns(pair, goal)
    if swings:
        _find_chances(pair, rounds, stays)
        _add_up_swings(pair)


@internal
def _follow_back(pair: Any, goal: int, rounds: int) -> None:
    playing, backwards = pair.playing, pair.work[0]
    transpose(pair.turn, backwards)
    for state in range(len(backwards)):
        playing[0, state] = state != goal
    for turns in range(rounds):
        multiply(playing[turns : turns + 1], backwards, playing[turns + 1 : turns + 2])


@internal
def _comeback(pair: Any, rounds: int) -> float:
    """As in `exact/excitement.py`. The races left over are taken to be like the last that ended."""
    comebacks, left, share = 0.0, 1.0, 0.0
    for ends_in in range(1, 2 * rounds):
        where, more = pair.where[ends_in // 2], ends_in - ends_in // 2
        before, after = pair.playing[more - 1], pair.playing[more]
        winners = rivals = rivals_ahead = from_behind = 0.0
        square = -1
        for state in pair.front_first:
            if pair.square[state] != square:
                square, rivals_ahead = pair.square[state], rivals
            wins = where[state] * (before[state] - after[state])
            from_behind += wins * rivals_ahead
            winners, rivals = winners + wins, rivals + where[state] * (before[state] + after[state])
        comebacks, left = comebacks + from_behind, left - winners * rivals
        share = from_behind / (winners * rivals) if winners * rivals > 0 else share
    return comebacks + share * left


@internal
def _count_turns(pair: Any, goal: int) -> float:
    """Put the expected turns by `[mover, other]` in the last of `work`. Gives the share wasted."""
    turns, total, wasted = pair.work[2], 0.0, 0.0
    multiply(pair.visits, pair.turn, turns)  # those of the second seat
    for mover in range(len(turns)):
        turns[mover, goal], by_mover = 0.0, 0.0
        for other in range(len(turns)):
            turns[mover, other] += pair.visits[mover, other]
            by_mover += turns[mover, other]
        total, wasted = total + by_mover, wasted + by_mover * pair.wasted[mover]
    return wasted / total


@internal
def _find_chances(pair: Any, rounds: int, stays: float) -> None:
    """Put the mover's chance to win in the first of `work`, and its transpose in the second."""
    playing, finishes = pair.playing[: rounds + 1], pair.by_round
    for state in range(len(finishes)):
        for turns in range(rounds):
            finishes[state, turns] = playing[turns, state] - playing[turns + 1, state]
        finishes[state, rounds] = playing[rounds, state] / (1 + stays)
    multiply(finishes, playing, pair.work[0])
    transpose(pair.work[0], pair.work[1])


@internal
def _favourite(chance: float) -> int:
    return (chance > 0.5 + _EVEN) - (chance < 0.5 - _EVEN)


@internal
def _add_up_swings(pair: Any) -> None:
    flips, squares, sizes = pair.sums[0], pair.sums[1], pair.sums[2]
    size, changes, suspense, surprise = len(pair.turn), 0.0, 0.0, 0.0
    for mover in range(size):
        now, turns = pair.work[0, mover], pair.work[2, mover]
        for target in range(size):
            chance = pair.turn[mover, target]
            if chance > 0:
                rivals = pair.work[1, target]
                for other in range(len(now)):
                    swing = 1 - rivals[other] - now[other]
                    differs = _favourite(now[other]) != _favourite(1 - rivals[other])
                    flips[other] += chance * differs
                    squares[other] += chance * swing * swing
                    sizes[other] += chance * abs(swing)
        for other in range(size):
            changes += turns[other] * flips[other]
            suspense += turns[other] * math.sqrt(squares[other])
            surprise += turns[other] * sizes[other]
            flips[other] = squares[other] = sizes[other] = 0.0
    # Both players' chances move by the swing.
    pair.values[SUSPENSE], pair.values[SURPRISE] = 2**0.5 * suspense, 2**0.5 * surprise
    pair.values[FAVOURITE_CHANGES] = changes


@borrowing
@kernel
def _follow_lengths(pair: Any, distribution: Any, leads_to: Any) -> None:
    play_out(distribution, leads_to)


@borrowing
@kernel
def _follow_lead(pair: Any, distribution: Any, leads_to: Any) -> None:
    follow_lead(pair, distribution, leads_to)


@borrowing
@kernel
def _follow_everything(pair: Any, distribution: Any, leads_to: Any) -> None:
    rounds, stays = follow_lead(pair, distribution, leads_to)
    follow_chances(pair, distribution.goal, rounds, stays)


class CompiledRace:
    """Has these `measures` as attributes, as `exact.excitement.TwoPlayerRace` does.

    A search instead calls `follow` with further jumps, and reads `pair` and `distribution`. That is
    the least kernel that will do, and is called by its address. Called by name, all three would
    be compiled into the search, which would take three times as long to compile for every brief.
    """

    def __init__(self, moves: MoveTable, measures: set[str], enough: float = 1.0) -> None:
        self.pair, self.distribution = (
            _new_pair_chain(moves, measures),
            new_distribution(moves, enough),
        )
        self._kernel: Any = _follow_lengths
        if measures:
            self._kernel = _follow_lead if measures == {"lead_changes"} else _follow_everything
        self._arguments = self.pair, self.distribution, np.arange(moves.squares + 1)

    @property
    def follow(self) -> Any:
        return by_address(self._kernel, *self._arguments)

    def __getattr__(self, measure: str) -> float:
        if measure not in compress(MEASURES, self.pair.wanted):
            raise AttributeError(measure)
        self._kernel(*self._arguments)
        return float(self.pair.values[MEASURES.index(measure)])
