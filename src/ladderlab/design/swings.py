"""The measures of a board under search other than its lead changes. See `contest.py`."""

import math
from typing import Any

from ladderlab.compiled import internal
from ladderlab.design.contest import COMEBACK, FAVOURITE_CHANGES, SURPRISE, SUSPENSE, WAITING_SHARE
from ladderlab.design.matrices import multiply, transpose

_EVEN = 1e-6
"""A chance this near a half makes no favourite. A coin for a die gives many that are a half."""


@internal
def follow_chances(contest: Any, goal: int, rounds: int, stays: float) -> None:
    """Fill in the other `values` that are wanted, after `follow_lead`."""
    wanted = contest.wanted
    swings = wanted[FAVOURITE_CHANGES] or wanted[SUSPENSE] or wanted[SURPRISE]
    if swings or wanted[COMEBACK]:
        _follow_back(contest, goal, rounds)
    if wanted[COMEBACK]:
        contest.values[COMEBACK] = _comeback(contest, rounds)
    if swings or wanted[WAITING_SHARE]:
        contest.values[WAITING_SHARE] = _count_turns(contest, goal)
    if swings:
        _find_chances(contest, rounds, stays)
        _add_up_swings(contest)


@internal
def _follow_back(contest: Any, goal: int, rounds: int) -> None:
    playing, backwards = contest.playing, contest.work[0]
    transpose(contest.turn, backwards)
    for state in range(len(backwards)):
        playing[0, state] = state != goal
    for turns in range(rounds):
        multiply(playing[turns : turns + 1], backwards, playing[turns + 1 : turns + 2])


@internal
def _comeback(contest: Any, rounds: int) -> float:
    """As in `exact/excitement.py`. The races left over are taken to be like the last that ended."""
    comebacks, left, share = 0.0, 1.0, 0.0
    for ends_in in range(1, 2 * rounds):
        where, more = contest.where[ends_in // 2], ends_in - ends_in // 2
        before, after = contest.playing[more - 1], contest.playing[more]
        winners = rivals = rivals_ahead = from_behind = 0.0
        square = -1
        for state in contest.front_first:
            if contest.square[state] != square:
                square, rivals_ahead = contest.square[state], rivals
            wins = where[state] * (before[state] - after[state])
            from_behind += wins * rivals_ahead
            winners, rivals = winners + wins, rivals + where[state] * (before[state] + after[state])
        comebacks, left = comebacks + from_behind, left - winners * rivals
        share = from_behind / (winners * rivals) if winners * rivals > 0 else share
    return comebacks + share * left


@internal
def _count_turns(contest: Any, goal: int) -> float:
    """Put the expected turns by `[mover, other]` in the last of `work`. Gives the share wasted."""
    turns, total, wasted = contest.work[2], 0.0, 0.0
    multiply(contest.visits, contest.turn, turns)  # those of the second seat
    for mover in range(len(turns)):
        turns[mover, goal], by_mover = 0.0, 0.0
        for other in range(len(turns)):
            turns[mover, other] += contest.visits[mover, other]
            by_mover += turns[mover, other]
        total, wasted = total + by_mover, wasted + by_mover * contest.wasted[mover]
    return wasted / total


@internal
def _find_chances(contest: Any, rounds: int, stays: float) -> None:
    """Put the mover's chance to win in the first of `work`, and its transpose in the second."""
    playing, finishes = contest.playing[: rounds + 1], contest.by_round
    for state in range(len(finishes)):
        for turns in range(rounds):
            finishes[state, turns] = playing[turns, state] - playing[turns + 1, state]
        finishes[state, rounds] = playing[rounds, state] / (1 + stays)
    multiply(finishes, playing, contest.work[0])
    transpose(contest.work[0], contest.work[1])


@internal
def _favourite(chance: float) -> int:
    return (chance > 0.5 + _EVEN) - (chance < 0.5 - _EVEN)


@internal
def _add_up_swings(contest: Any) -> None:
    flips, squares, sizes = contest.sums[0], contest.sums[1], contest.sums[2]
    size, changes, suspense, surprise = len(contest.turn), 0.0, 0.0, 0.0
    for mover in range(size):
        now, turns = contest.work[0, mover], contest.work[2, mover]
        for target in range(size):
            chance = contest.turn[mover, target]
            if chance > 0:
                rivals = contest.work[1, target]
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
    contest.values[SUSPENSE], contest.values[SURPRISE] = 2**0.5 * suspense, 2**0.5 * surprise
    contest.values[FAVOURITE_CHANGES] = changes
