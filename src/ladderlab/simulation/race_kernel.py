"""The kernel for several players: one race at a time, roll by roll, with capture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ladderlab.board.graph import Reach, find_reach, move_graph
from ladderlab.board.table import Integers, MoveTable
from ladderlab.compiled import inlined, kernel
from ladderlab.simulation.dealer import SLACK, Dealer, deal
from ladderlab.simulation.limits import most_rolls_in_a_turn

Rows = NDArray[np.int64]

WINNER, FIRST_ROUND, LAST_ROUND, LAST_TURN = range(4)
"""The columns of a race's outcome. Rounds and turns count from 1; 0 means it never happened."""
LOG_COLUMNS = ("game", "turn", "seat", "state", "face", "captured")
_DEALT = 4096
_NO_PIT = -1


class Course(NamedTuple):
    """What the kernel needs to know of a board."""

    following: Integers
    square: Integers
    pit: Integers
    """For each state: -1, or a label if only an opponent in the same pit could free the token."""
    start: int
    goal: int
    capture: bool
    most_rolls: int


def make_course(table: MoveTable, capture: bool) -> Course:
    reach = find_reach(table)
    capture = capture and reach.ending != "never"  # the start is no better than any other trap
    pit = _pits(table, reach) if capture else np.where(reach.traps, 0, _NO_PIT)
    limit = most_rolls_in_a_turn(table.goal)
    arrays = (np.ascontiguousarray(array, np.int32) for array in (table.next, table.square, pit))
    following, square, pit = arrays
    return Course(following, square, pit, table.start, table.goal, capture, limit)


def _pits(table: MoveTable, reach: Reach) -> Integers:
    """Label the traps that lead nowhere new, alike wherever two tokens might share a square."""
    if not reach.traps.any():
        return np.full(table.states, _NO_PIT, np.int32)
    _, circuit = connected_components(move_graph(table.next), connection="strong")
    has_exit = np.isin(circuit, circuit[(circuit[table.next] != circuit[:, None]).any(axis=1)])
    closed = np.flatnonzero(reach.traps & ~has_exit)
    ends = np.repeat(table.square[closed], table.next.shape[1]), table.square[table.next[closed]]
    links = coo_array((np.ones(len(ends[0])), (ends[0], ends[1].ravel())), (table.goal + 1,) * 2)
    pit = np.full(table.states, _NO_PIT, np.int32)
    pit[closed] = connected_components(links, directed=False)[1][table.square[closed]]
    return pit


@kernel
def play_races(
    course: Course, dealer: Dealer, players: int, turn_cap: int, outcomes: Rows, log: Integers
) -> int:
    """Play a race for each row of `outcomes`, which starts as zeros, and fill it in.

    With an empty `log`, races go on until everyone finishes. Otherwise they stop at the first win
    and each roll fills a row, until the log is full. Returns the number of rows filled.
    """
    following, square, pit, start, goal, capture, most_rolls = course
    rolls, used = np.empty(_DEALT + SLACK, dealer.codes.dtype), _DEALT
    states = np.empty(players, np.int32)
    last_seen = np.zeros(goal + 1, np.int32)  # the last seat to stop on each square
    logged = 0
    for race in range(len(outcomes)):
        states[:] = start
        playing, turns, rounds, over = players, 0, 0, False
        while not (over or rounds == turn_cap or _hopeless(states, pit, goal, capture)):
            rounds += 1
            for seat in range(players):
                state = states[seat]
                if state == goal:
                    continue
                turns += 1
                for _ in range(most_rolls):
                    if used == _DEALT:
                        deal(dealer, rolls, _DEALT)
                        used = 0
                    before, face = state, rolls[np.uintp(used)]
                    used += 1
                    state = following[np.uintp(before), face]
                    captured = capture and _capture(
                        states, last_seen, seat, square[state], start, goal
                    )
                    if len(log):
                        log[logged] = race, rounds, seat, np.intp(before), np.intp(face), +captured
                        logged += 1
                        if logged == len(log):
                            return logged
                    if state <= goal:
                        break
                states[seat] = state
                if state >= goal:
                    if state == goal:
                        if playing == players:
                            outcomes[race, WINNER], outcomes[race, FIRST_ROUND] = seat, rounds
                        playing -= 1
                    if over := state > goal or not playing or len(log) > 0:
                        break
        if not playing:
            outcomes[race, LAST_ROUND], outcomes[race, LAST_TURN] = rounds, turns
    return logged


@inlined
def _capture(
    states: Integers, last_seen: Integers, seat: int, square: int, start: int, goal: int
) -> bool:
    """Send back the opponent on a square, if any. There is never more than one."""
    other, last_seen[square] = last_seen[square], seat
    if states[other] != square or other == seat or square in (start, goal):
        return False
    states[other] = start
    return True


@inlined
def _hopeless(states: Integers, pit: Integers, goal: int, capture: bool) -> bool:
    """Whether no token that is still playing can ever finish."""
    for state in states:
        if state != goal and pit[state] == _NO_PIT:
            return False
    if capture:
        for seat, state in enumerate(states):
            for other in range(seat):
                if state != goal and pit[state] == pit[states[other]]:
                    return False
    return True
