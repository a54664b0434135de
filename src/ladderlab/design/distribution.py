"""Quantiles and minutes of play, which need a board's whole distribution of length."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import internal
from ladderlab.game.table import Floats, MoveTable

MAX_TURNS = 20_000
NEGLIGIBLE = 1e-7
_ROUNDING = 1e-13


class Distribution(NamedTuple):
    """The moves of the board with only its pinned jumps, and room to work."""

    next: NDArray[np.int32]
    landing: NDArray[np.int32]
    """The square landed on, or 0 if there is none or a pinned jump starts there."""
    phase: NDArray[np.int32]
    state_on: NDArray[np.int32]
    chances: Floats
    start: int
    goal: int
    turn_states: int
    enough: float
    """The distribution stops once the chance of still playing is below this."""
    following: NDArray[np.uint32]
    where: Floats
    still_playing: Floats


def new_distribution(moves: MoveTable, enough: float) -> Distribution:
    assert moves.relinking is not None
    return Distribution(
        next=np.ascontiguousarray(moves.next, np.int32),
        landing=np.ascontiguousarray(moves.landing * (moves.route == 0), np.int32),
        phase=np.ascontiguousarray(moves.dense(moves.relinking.phase), np.int32),
        state_on=moves.relinking.state_on,
        chances=moves.chances().copy(),
        goal=moves.goal,
        turn_states=moves.turn_states,
        start=moves.start,
        enough=enough,
        following=np.zeros(moves.next.shape, np.uint32),
        where=np.zeros((2, moves.states)),
        still_playing=np.ones(MAX_TURNS),
    )


@internal
def _roll(distribution: Any, source: Any, first: int, stop: int, target: Any) -> float:
    """Roll once from each of some states, and give the chance that was moved."""
    moved = 0.0
    for state in range(first, stop):
        chance, source[state] = source[state], 0.0
        if chance:
            moved += chance
            for column in range(distribution.chances.shape[1]):
                share = distribution.chances[state, column]
                target[distribution.following[state, column]] += chance * share
    return moved


@internal
def lay_jumps(distribution: Any, leads_to: Any) -> None:
    for state in range(len(distribution.next)):
        for column in range(distribution.next.shape[1]):
            landing, after = distribution.landing[state, column], distribution.next[state, column]
            if leads_to[landing] != landing:
                after = distribution.state_on[distribution.phase[state, column], leads_to[landing]]
            distribution.following[state, column] = after


@internal
def play_turn(distribution: Any, before: Any, first: int, stop: int, after: Any) -> None:
    """Move the chances of some of the states that start a turn to where the turn ends."""
    _roll(distribution, before, first, stop, after)
    mid_turn, states = distribution.turn_states, len(distribution.next)
    while _roll(distribution, after, mid_turn, states, after) > _ROUNDING:
        pass  # extra rolls, until every turn has ended


@internal
def play_out(distribution: Any, leads_to: Any) -> None:
    """Fill `still_playing[n]`, the chance that a game with these jumps outlasts n turns."""
    lay_jumps(distribution, leads_to)
    where, still_playing = distribution.where, distribution.still_playing
    goal, turn_states, states = distribution.goal, distribution.turn_states, len(distribution.next)
    for state in range(states):
        where[0, state], where[1, state] = state == distribution.start, 0.0
    for turn in range(1, MAX_TURNS - 1):
        before, after = where[(turn - 1) % 2], where[turn % 2]
        play_turn(distribution, before, 0, turn_states, after)
        still_playing[turn], after[goal] = still_playing[turn - 1] - after[goal], 0.0
        if still_playing[turn] < distribution.enough:
            break
    still_playing[turn + 1] = 0.0


@internal
def race_turns(distribution: Any, players: int, share: float) -> float:
    """All players' turns until one wins: the mean if `share` is 0, and otherwise that quantile."""
    mean, turns, nobody_home = 0.0, 0, 1.0
    for played in range(1, MAX_TURNS):
        stays = distribution.still_playing[played] / distribution.still_playing[played - 1]
        for _ in range(players):
            mean, turns, nobody_home = mean + nobody_home, turns + 1, nobody_home * stays
            if share and 1 - nobody_home >= share * (1 - _ROUNDING):
                return turns
        if stays <= 0:
            break
    return mean
