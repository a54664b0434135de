"""The kernel for several players: one race at a time, roll by roll, with capture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ladderlab.board.graph import Reach, find_reach, move_graph
from ladderlab.board.table import Integers, MoveTable
from ladderlab.compiled import inlined, kernel
from ladderlab.simulation.borrowing import borrowing
from ladderlab.simulation.dealer import Dealer, Rolls, deal, make_dealer
from ladderlab.simulation.limits import most_rolls_in_a_turn

States = NDArray[np.uint32]
Outcomes = NDArray[np.int64]

WINNER, FIRST_ROUND, LAST_ROUND, LAST_TURN = range(4)
"""The columns of a race's outcome. Rounds and turns count from 1; 0 means it never happened."""
LOG_COLUMNS = ("game", "turn", "seat", "state", "face", "captured")
_DEALT = 4096
_NO_PIT = -1


class Race(NamedTuple):
    """What the kernel needs to know of a board and its players, and its working space."""

    following: States
    square: States
    pit: Integers
    """For each state: -1, or a label if only an opponent in the same pit could free the token."""
    start: int
    goal: int
    capture: bool
    most_rolls: int
    turn_cap: int
    dealer: Dealer
    rolls: Rolls
    states: States
    """The state of each seat's token."""
    last_seat: States
    """The last seat to have stopped on each square."""


def make_race(
    table: MoveTable, capture: bool, players: int, turn_cap: int, seeds: np.random.SeedSequence
) -> Race:
    reach, dealer = find_reach(table), make_dealer(table.die, seeds)
    can_be_freed = capture and reach.ending == "sometimes"
    pit = _pits(table, reach) if can_be_freed else np.where(reach.traps, 0, _NO_PIT)
    return Race(
        following=table.next.astype(np.uint32, order="C"),
        square=table.square.astype(np.uint32),
        pit=pit.astype(np.int32),
        start=table.start,
        goal=table.goal,
        capture=capture and reach.ending != "never",
        most_rolls=most_rolls_in_a_turn(table.goal),
        turn_cap=turn_cap,
        dealer=dealer,
        rolls=dealer.new_rolls(_DEALT),
        states=np.zeros(players, np.uint32),
        last_seat=np.zeros(table.goal + 1, np.uint32),
    )


def _pits(table: MoveTable, reach: Reach) -> Integers:
    """Label the traps that lead nowhere new, alike wherever two tokens might share a square."""
    _, circuit = connected_components(move_graph(table.next), connection="strong")
    has_exit = np.isin(circuit, circuit[(circuit[table.next] != circuit[:, None]).any(axis=1)])
    closed = np.flatnonzero(reach.traps & ~has_exit)
    ends = table.square[table.next[closed]].ravel()
    starts = np.repeat(table.square[closed], len(table.die.faces))
    links = coo_array((np.ones(len(ends)), (starts, ends)), (table.goal + 1, table.goal + 1))
    pit = np.full(table.states, _NO_PIT, np.int32)
    pit[closed] = connected_components(links, directed=False)[1][table.square[closed]]
    return pit


@borrowing
@kernel
def play_races(race: Race, outcomes: Outcomes, log: Integers) -> int:
    """Play a race for each row of `outcomes`, which starts as zeros, and fill it in.

    With an empty `log`, races go on until everyone finishes. Otherwise they stop at the first win
    and each roll fills a row, until the log is full. Returns the number of rows filled.
    """
    states, goal, players = race.states, race.goal, len(race.states)
    used, logged = _DEALT, 0
    for game in range(len(outcomes)):
        states.fill(race.start)
        playing, turns, rounds, over = players, 0, 0, False
        while not (over or rounds == race.turn_cap or _hopeless(race)):
            rounds += 1
            for seat in range(players):
                state = states[seat]
                if state == goal:
                    continue
                turns += 1
                for _ in range(race.most_rolls):
                    if used == _DEALT:
                        deal(race.dealer, race.rolls, _DEALT)
                        used = 0
                    before, face = state, race.rolls[np.uintp(used)]
                    state, used = race.following[before, face], used + 1
                    captured = race.capture and _capture(race, seat, race.square[state])
                    if len(log):
                        for column, value in enumerate(
                            (game, rounds, seat, np.intp(before), np.intp(face), np.intp(captured))
                        ):
                            log[logged, column] = value
                        logged += 1
                        if logged == len(log):
                            return logged
                    if state <= goal:
                        break
                states[seat] = state
                if state >= goal:
                    if state == goal:
                        if playing == players:
                            outcomes[game, WINNER], outcomes[game, FIRST_ROUND] = seat, rounds
                        playing -= 1
                    if over := state > goal or not playing or len(log) > 0:
                        break
        if not playing:
            outcomes[game, LAST_ROUND], outcomes[game, LAST_TURN] = rounds, turns
    return logged


@borrowing
@inlined
def _capture(race: Race, seat: int, square: int) -> bool:
    """Send back the opponent on a square, if any. Only the last seat to stop there can be."""
    other, race.last_seat[square] = race.last_seat[square], seat
    if race.states[other] != square or other == seat or square == race.start or square == race.goal:
        return False
    race.states[other] = race.start
    return True


@borrowing
@inlined
def _hopeless(race: Race) -> bool:
    """Whether no token that is still playing can ever finish."""
    states, pit = race.states, race.pit
    for state in states:
        if state != race.goal and pit[state] == _NO_PIT:
            return False
    for seat in range(len(states) if race.capture else 0):
        for other in range(seat):
            if states[seat] != race.goal and pit[states[seat]] == pit[states[other]]:
                return False
    return True
