"""The scalar kernel for races: one at a time, roll by roll, on any move table.

Tokens meet by the steps of `game/meetings.py`, and seats may pick their dice by `Policies`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.game.graph import turn_can_end
from ladderlab.game.meetings import (
    NOT_TRAPPED,
    NOWHERE,
    Meetings,
    meetings_by_move,
    tokens_meet,
    trap_groups,
)
from ladderlab.game.table import Flags, Integers, MoveTable
from ladderlab.simulation.dice import (
    Odds,
    Roller,
    Rolls,
    odds_roller,
    place_for,
    roll_dice,
    roll_words,
)
from ladderlab.simulation.limits import most_rolls_in_a_turn

States = NDArray[np.uint32]
Outcomes = NDArray[np.int64]

OUTCOME_COLUMNS = 7
WINNER, FIRST_ROUND, FIRST_ROLL, LAST_ROUND, LAST_TURN, LAST_ROLL, STOPPED = range(OUTCOME_COLUMNS)
"""The columns of a race's outcome. Each count is from 1; 0 means that it never happened."""
LOG_COLUMNS = ("game", "turn", "seat", "state", "move", "after", "displaced")
_ROLLED_AT_ONCE = 4096


class RaceState(NamedTuple):
    """What the kernel needs to know of a game and its players, and its working space."""

    first_move: States
    width: np.uintp
    """The moves of every state, or 0 if they differ."""
    following: States
    square: States
    trap_group: Integers
    meet: bool
    meetings: Meetings
    """Empty unless tokens `meet`."""
    starts: States
    goal: int
    turn_states: int
    most_rolls: int
    misses_turn: Flags
    turn_can_end: Flags
    turn_cap: int
    ends_at_win: bool
    roller: Roller
    rolls: Rolls
    odds: Odds
    states: States
    """The state of each seat's token."""
    seats: States
    """Begins with the seats that are still playing, in order."""
    crowd: Integers
    """The number of tokens on each square. The last entry, NOWHERE, stays 0."""


class Policies(NamedTuple):
    """One seat's or two's. Arrays are `[seat, own state, other's]`; alone, the other's is 0."""

    offset: Integers
    """That of the die to pick, in a table `with_options`."""
    hopeless: Flags
    """Where nobody can win under these policies."""


def make_race(
    table: MoveTable,
    starts: list[int],
    turn_cap: int,
    seeds: np.random.SeedSequence,
    ends_at_win: bool = False,
) -> RaceState:
    meet = len(starts) > 1 and tokens_meet(table)
    met = meetings_by_move(table) if meet else Meetings(*np.zeros((4, 0), np.int32))
    roller, odds = odds_roller(table, seeds, _ROLLED_AT_ONCE)
    return RaceState(
        first_move=table.rows.first.astype(np.uint32),
        width=np.uintp(table.rows.width),
        following=table.moves.next.astype(np.uint32),
        square=table.square.astype(np.uint32),
        # Stored races are checked by replaying some of two, so those must use the same rolls.
        trap_group=trap_groups(table, starts, promptly=len(starts) > 2),
        meet=meet,
        meetings=Meetings(*(np.array(part, np.int32) for part in met)),
        starts=np.array(starts, np.uint32),
        goal=table.goal,
        turn_states=table.turn_states,
        most_rolls=most_rolls_in_a_turn(table.squares),
        misses_turn=np.array(table.misses_turn, bool),
        turn_can_end=turn_can_end(table),
        turn_cap=turn_cap,
        ends_at_win=ends_at_win,
        roller=roller,
        rolls=roller.new_rolls(_ROLLED_AT_ONCE),
        odds=odds,
        states=np.zeros(len(starts), np.uint32),
        seats=np.zeros(len(starts), np.uint32),
        crowd=np.zeros(table.squares + 2, np.int32),
    )


@borrowing
@kernel
def play_races(
    race: RaceState, outcomes: Outcomes, log: Integers, rolled: int, pause_at: int
) -> tuple[int, int]:
    """Play a race for each row of `outcomes`, which starts as zeros, and fill it in.

    Each roll fills a row of the `log`, if it has any, until it is full. No race starts once the
    count of rolls, which goes on from `rolled`, has reached `pause_at`. Returns the races played,
    and that count.
    """
    return _play_races(race, None, None, outcomes, log, rolled, pause_at)


@kernel
def play_by_policies(
    race: RaceState,
    policies: Policies,
    random: np.random.Generator,
    outcomes: Outcomes,
    log: Integers,
    rolled: int,
    pause_at: int,
) -> tuple[int, int]:
    """As `play_races`, with a draw from `random` for each roll."""
    return _play_races(race, policies, random, outcomes, log, rolled, pause_at)


@borrowing
@internal
def _play_races(
    race: RaceState,
    policies: Policies | None,
    random: np.random.Generator | None,
    outcomes: Outcomes,
    log: Integers,
    rolled: int,
    pause_at: int,
) -> tuple[int, int]:
    """Numba leaves out the code for whatever is None."""
    for game in range(len(outcomes)):
        if rolled >= pause_at:
            return game, rolled
        for seat in range(len(race.states)):
            race.states[seat], race.seats[seat] = race.starts[seat], seat
            race.crowd[race.starts[seat]] += race.meet
        rolled = _play_race(race, policies, random, game, outcomes[game], log, rolled)
        for state in race.states:
            race.crowd[race.square[state]] = 0
    return len(outcomes), rolled


@borrowing
@internal
def _play_race(
    race: RaceState,
    policies: Policies | None,
    random: np.random.Generator | None,
    game: int,
    outcome: Outcomes,
    log: Integers,
    rolled: int,
) -> int:
    playing, turns, uncounted = len(race.seats), 0, rolled
    for round_number in range(1, race.turn_cap + 1):
        if (policies is None and _hopeless(race, race.seats[:playing])) or 0 < len(log) <= rolled:
            break
        seats, playing = race.seats[:playing], 0
        for seat in seats:
            if policies is not None:
                other = race.states[1 - seat] if len(race.states) == 2 else np.uint32(0)
                if policies.hopeless[seat, race.states[seat], other]:
                    return rolled
                race.states[seat] += policies.offset[seat, race.states[seat], other]
            rolled, missed = _take_turn(race, random, seat, log, (game, round_number), rolled)
            uncounted += missed  # a missed turn draws from the stream, but no player rolls
            state = race.states[seat]
            if state >= race.turn_states:
                outcome[STOPPED] = race.turn_can_end[state]  # or else nobody moves again
                return rolled
            if state != race.goal:
                race.seats[np.uintp(playing)] = seat
                playing += 1
            elif not outcome[FIRST_ROUND]:
                outcome[WINNER], outcome[FIRST_ROUND] = seat, round_number
                outcome[FIRST_ROLL] = rolled - uncounted
                if race.ends_at_win:
                    outcome[STOPPED] = 1
                    return rolled
        turns += len(seats)
        if not playing:
            outcome[LAST_ROUND], outcome[LAST_TURN] = round_number, turns
            outcome[LAST_ROLL] = rolled - uncounted
            break
    else:
        outcome[STOPPED] = 1
    return rolled


@borrowing
@internal
def _take_turn(
    race: RaceState,
    random: np.random.Generator | None,
    seat: int,
    log: Integers,
    when: tuple[int, int],
    rolled: int,
) -> tuple[int, bool]:
    """Roll until a seat's turn ends or is cut off: the new count of rolls, and if it was missed."""
    state = before = race.states[seat]
    for _ in range(race.most_rolls):
        place, before, displaced = _next_place(race, random, state, rolled), state, 0
        if race.meet:
            before, state, displaced = _move_among_others(race, seat, state, place)
        else:
            state = race.following[_move_at(race, before, place)]
        if rolled < len(log):
            row = log[rolled]
            row[0], row[1] = when
            move = _move_at(race, before, place)
            row[2], row[3], row[4], row[5], row[6] = seat, before, move, state, displaced
        rolled += 1
        if state < race.turn_states:
            break
    race.states[seat] = state
    return rolled, race.misses_turn[before]


@borrowing
@internal
def _next_place(
    race: RaceState, random: np.random.Generator | None, state: int, rolled: int
) -> np.uintp:
    if random is not None:
        return place_for(race.odds, state, np.uint64(np.int64(random.random() * 2.0**63) << 1))
    index = np.uintp(rolled) % np.uintp(_ROLLED_AT_ONCE)
    if len(race.odds.values):
        if not index:
            roll_words(race.roller, race.odds.values, _ROLLED_AT_ONCE)
        return place_for(race.odds, state, race.odds.values[index])
    if not index:
        roll_dice(race.roller, race.rolls, _ROLLED_AT_ONCE)
    return np.uintp(race.rolls[index])


@borrowing
@internal
def _move_at(race: RaceState, state: int | np.uint32, place: np.uintp) -> np.uintp:
    """Each roll waits for this, and a product is quicker than a look-up."""
    return (np.uintp(state) * race.width if race.width else race.first_move[state]) + place


@borrowing
@internal
def _move_among_others(
    race: RaceState, seat: int, state: int, place: np.uintp
) -> tuple[np.uint32, np.uint32, int]:
    """The steps of `game/meetings.py`: the row played, the next state, and tokens displaced."""
    met, crowd, here = race.meetings, race.crowd, race.square[state]
    row = np.uint32(met.rescued[state] if crowd[here] > 1 else state)
    move = _move_at(race, row, place)
    after, contested, displaced = race.following[move], met.contested[move], 0
    if crowd[contested]:
        after, sent_to = np.uint32(met.mover_to[move]), met.other_to[move]
        for other in range(len(race.states) if sent_to != NOWHERE else 0):
            if other != seat and race.square[race.states[other]] == contested:
                race.states[other] = sent_to
                displaced += 1
        crowd[contested] -= displaced
        crowd[race.square[sent_to]] += displaced
    crowd[here] -= 1
    crowd[race.square[after]] += 1
    return row, after, displaced


@borrowing
@internal
def _hopeless(race: RaceState, seats: States) -> bool:
    """Whether none of these seats can ever finish."""
    for seat in seats:
        if race.trap_group[race.states[seat]] == NOT_TRAPPED:
            return False
    for place in range(len(seats)):
        group = race.trap_group[race.states[seats[place]]]
        for other in seats[: place if group else 0]:
            if race.trap_group[race.states[other]] == group:
                return False
    return True
