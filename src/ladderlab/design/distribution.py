"""Quantiles, minutes and the seats' chances, which need a board's whole distribution of length."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import internal
from ladderlab.design.brief import MAX_PLAYERS
from ladderlab.game.table import Floats, MoveTable

MAX_TURNS = 20_000
LEFT_PLAYING = 1e-7
"""The share of races that may still be going on when their mean is taken."""
_ROUNDING = 1e-13


class Distribution(NamedTuple):
    """The moves of the board with only its pinned jumps, and room to work."""

    first: NDArray[np.uint32]
    """Each state's first move. The arrays from here to `following` are by move."""
    next: NDArray[np.int32]
    landing: NDArray[np.int32]
    """The square landed on, or 0 if there is none or a pinned jump starts there."""
    phase: NDArray[np.int32]
    chances: Floats
    climbs: NDArray[np.bool_]
    """Whether it takes a ladder. If one can be missed, each move is listed once for each case."""
    following: NDArray[np.uint32]
    """`next`, with the other jumps too."""
    state_on: NDArray[np.int32]
    starts: NDArray[np.int64]
    """Each square on which some seat starts, the first seat's first."""
    start_of: NDArray[np.int64]
    """By seat: an index of `starts`."""
    goal: int
    turn_states: int
    enough: float
    """The distribution stops once the chance of still playing is below this."""
    where: Floats
    still_playing: Floats
    """`[start, n]`: the chance that a game outlasts n turns."""


def new_distribution(moves: MoveTable, enough: float) -> Distribution:
    assert moves.relinking is not None
    starts = list(dict.fromkeys(by_seat := moves.starts_for(MAX_PLAYERS)))
    climbed = moves.relinking.ladder_chance
    luck = [climbed, 1 - climbed] if climbed < 1 else [1.0]
    pinned = np.isin(moves.moves.landing, moves.moves.landing[moves.moves.route > 0])
    return Distribution(
        first=np.array(moves.rows.first * len(luck), np.uint32),
        next=np.array(moves.moves.next, np.int32).repeat(len(luck)),
        landing=np.array(moves.moves.landing * ~pinned, np.int32).repeat(len(luck)),
        phase=np.array(moves.relinking.phase, np.int32).repeat(len(luck)),
        state_on=moves.relinking.state_on,
        chances=np.outer(moves.move_chances(), luck).ravel(),
        climbs=np.tile(np.arange(len(luck)) == 0, moves.rows.size),
        goal=moves.goal,
        turn_states=moves.turn_states,
        starts=np.array(starts, np.int64),
        start_of=np.array(list(map(starts.index, by_seat)), np.int64),
        enough=enough,
        following=np.zeros(moves.rows.size * len(luck), np.uint32),
        where=np.zeros((len(starts), 2, moves.states)),
        still_playing=np.ones((len(starts), MAX_TURNS)),
    )


@internal
def _roll(distribution: Any, source: Any, first: int, stop: int, target: Any) -> float:
    """Roll once from each of some states, and give the chance that was moved."""
    moved = 0.0
    for state in range(first, stop):
        chance, source[state] = source[state], 0.0
        if chance:
            moved += chance
            for move in range(distribution.first[state], distribution.first[state + 1]):
                target[distribution.following[move]] += chance * distribution.chances[move]
    return moved


@internal
def lay_jumps(distribution: Any, leads_to: Any) -> None:
    for move in range(len(distribution.next)):
        landing, after = distribution.landing[move], distribution.next[move]
        if leads_to[landing] < landing or (
            leads_to[landing] > landing and distribution.climbs[move]
        ):
            after = distribution.state_on[distribution.phase[move], leads_to[landing]]
        distribution.following[move] = after


@internal
def play_turn(distribution: Any, before: Any, first: int, stop: int, after: Any) -> None:
    """Move the chances of some of the states that start a turn to where the turn ends."""
    _roll(distribution, before, first, stop, after)
    mid_turn, states = distribution.turn_states, len(after)
    while _roll(distribution, after, mid_turn, states, after) > _ROUNDING:
        pass  # extra rolls, until every turn has ended


@internal
def play_out(distribution: Any, leads_to: Any) -> None:
    """Fill `still_playing` for a board with these jumps."""
    lay_jumps(distribution, leads_to)
    where, still_playing, goal = distribution.where, distribution.still_playing, distribution.goal
    for start in range(len(where)):
        for state in range(where.shape[2]):
            where[start, 0, state], where[start, 1, state] = (
                state == distribution.starts[start],
                0.0,
            )
    for turn in range(1, MAX_TURNS - 1):
        most = 0.0
        for start in range(len(where)):
            before, after, left = (
                where[start, (turn - 1) % 2],
                where[start, turn % 2],
                still_playing[start],
            )
            play_turn(distribution, before, 0, distribution.turn_states, after)
            left[turn], left[turn + 1], after[goal] = left[turn - 1] - after[goal], 0.0, 0.0
            most = max(most, left[turn])
        if most < distribution.enough:
            break


@internal
def race_turns(distribution: Any, players: int, share: float, wins: Any) -> float:
    """All players' turns until one wins: the mean if `share` is 0, and otherwise that quantile.

    With the mean, `wins` has each seat's chance.
    """
    mean, turns, nobody_home = 0.0, 0, 1.0
    for seat in range(players):
        wins[seat] = 0.0
    for played in range(1, MAX_TURNS):
        for seat in range(players):
            left = distribution.still_playing[distribution.start_of[seat]]
            stays = left[played] / left[played - 1]
            wins[seat] += nobody_home * (1 - stays)
            mean, turns, nobody_home = mean + nobody_home, turns + 1, nobody_home * stays
            if share and 1 - nobody_home >= share * (1 - _ROUNDING):
                return turns
            if stays <= 0:
                return mean
    return mean
