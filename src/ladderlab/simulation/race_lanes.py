"""The vector kernel for races, which stream 2 uses: a lane is a race, and each seat has a row.

The races of a cohort take each round together, so when a seat wins needs no counter. Only the
turns that all its seats have taken are kept with a race, in base 256, with a row for each digit.
"""

from collections.abc import Iterator
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.game.graph import find_reach
from ladderlab.game.meetings import NOWHERE, meetings_by_move, possible_states, tokens_meet
from ladderlab.game.table import Flags, MoveTable
from ladderlab.simulation.cohorts import STRETCH
from ladderlab.simulation.dice import State, Words, load_state, save_state, seeded_words
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.lane_moves import (
    EXTRA,
    MAX_SQUARES,
    PLAYS,
    LaneMoves,
    aim,
    fit_lane_moves,
    move_lanes,
    roll_codes,
)
from ladderlab.simulation.tally import Counts, RaceRun
from ladderlab.simulation.vectors import (
    Bytes,
    Mask,
    Vector,
    aligned_zeros,
    all_lanes,
    append,
    count_lanes,
    load,
    store,
    where,
)

MAX_SEATS = 32
"""Every seat looks at every other, so beyond this the scalar kernel's table of squares wins."""
SHARE, CAPTURE, SWAP, BLOCK = range(4)


class LaneRace(NamedTuple):
    """A board's moves, and what its tokens do when they meet."""

    moves: LaneMoves
    meeting: int
    safe: int
    """A square on which nobody meets, besides the goal."""
    seats: int


def fit_lane_race(table: MoveTable, starts: list[int]) -> LaneRace | None:
    """None if a token can be trapped, or if lanes cannot hold the race."""
    if len(starts) > MAX_SEATS or table.squares > MAX_SQUARES or "rescued" in table.variants:
        return None
    possible = possible_states(table, starts)
    if not find_reach(table).can_finish[possible].all() or table.misses_turn[possible].any():
        return None
    if (fitted := fit_lane_moves(table, possible, table.square, np.zeros_like(possible))) is None:
        return None
    moves, _ = fitted
    if not moves.is_plain:  # stream 2 deals such races their rolls in the scalar kernel's order
        return None
    if moves.has_extra_rolls and moves.third == PLAYS and (moves.codes & EXTRA).all():
        return None  # a turn might never end
    alone = len(starts) == 1 or not tokens_meet(table)
    meeting = (SHARE, 0) if alone else _fit_meeting(table, possible)
    return meeting and LaneRace(moves, *meeting, len(starts))


def _fit_meeting(table: MoveTable, possible: Flags) -> tuple[int, int] | None:
    """Which of the ways of `_meet` gives the meetings of every move, and the safe square."""
    states = np.flatnonzero(possible & (np.arange(table.states) != table.goal))
    contested, mover_to, other_to = (table.dense(x)[states] for x in meetings_by_move(table)[1:])
    following = table.next[states]
    before, after = table.square[states][:, None], table.square[following]
    for meeting, safe, mover_on, other_on in (
        (CAPTURE, table.common_start, after, table.common_start),
        (SWAP, table.common_start, after, before),
        (BLOCK, table.goal, before, NOWHERE),
    ):
        meets = (after != safe) & (after != table.goal) & ((after != before) | (meeting == CAPTURE))
        right = (table.square[mover_to] == mover_on) & (other_to == other_on)
        right &= table.starts_turn[mover_to] == table.starts_turn[following]
        if (contested == np.where(meets, after, NOWHERE)).all() and right[meets].all():
            return meeting, int(safe)
    return None


@borrowing
@kernel
def play_rounds(
    race: LaneRace,
    words: Words,
    rows: Bytes,
    playing: int,
    ended: Bytes,
    first_wins: Counts,
    last_wins: Counts,
) -> tuple[int, int]:
    """Play a round for each entry of `last_wins`. Returns the races left, and the turns taken.

    `rows` has the seats' tokens, the number of seats still playing, and the digits of the turns.
    Those digits go to `ended` when a race ends. `first_wins` is `[round, seat]`.
    """
    in_use, cleared, turns = playing, 0, 0
    for round_number in range(len(last_wins)):
        for row in range(len(rows)):  # fills the last vector with races that have ended
            store(rows[row], in_use, all_lanes(race.moves.goal if row < race.seats else 0))
        state, finished = load_state(words), 0
        for lane in range(0, in_use, LANES):
            some, state = _play_round(race, rows, lane, first_wins[round_number], state)
            finished += some
        save_state(words, state)
        turns += playing * race.seats
        last_wins[round_number], playing = finished, playing - finished
        # Ended races may idle in an eighth of the lanes, as clearing them costs part of a round.
        if 8 * playing <= 7 * in_use or round_number == len(last_wins) - 1:
            _clear_ended(rows, race.seats, in_use, ended, cleared)
            cleared, in_use = cleared + in_use - playing, playing
        if not playing:
            break
    return playing, turns


@borrowing
@internal
def _play_round(
    race: LaneRace, rows: Bytes, lane: int, first_wins: Counts, state: State
) -> tuple[int, State]:
    """One round of 64 races. Returns how many of them it ends, and the new random state."""
    moves, left_before = race.moves, load(rows[race.seats], lane)
    left = left_before
    for seat in range(race.seats):
        origin = load(rows[seat], lane)
        token, rolling, rolled = origin, origin != moves.goal, 0
        while True:
            codes, state = roll_codes(moves, state)
            after, again, _ = move_lanes(moves, token, origin, codes, aim(token, codes), rolled)
            if race.meeting != SHARE:
                after = _meet(race, rows, lane, seat, token, after, rolling)
            token, rolling, rolled = where(rolling, after, token), rolling & again, rolled + 1
            if not moves.has_extra_rolls or not count_lanes(rolling):
                break
        store(rows[seat], lane, token)
        wins = (token == moves.goal) & (origin != moves.goal)
        first_wins[seat] += count_lanes(wins & (left == race.seats))
        left = where(wins, left - 1, left)
    store(rows[race.seats], lane, left)
    carry = left_before
    for row in range(race.seats + 1, len(rows)):
        digit = load(rows[row], lane) + carry
        store(rows[row], lane, digit)
        carry = where(digit < carry, all_lanes(1), all_lanes(0))
    return count_lanes((left == 0) & (left_before != 0)), state


@borrowing
@internal
def _meet(
    race: LaneRace, rows: Bytes, lane: int, seat: int, before: Vector, after: Vector, rolling: Mask
) -> Vector:
    """Move the tokens that one seat's move meets. Returns where its own token ends up."""
    sent = all_lanes(race.safe) if race.meeting == CAPTURE else before
    meets = rolling & (after != race.safe) & (after != race.moves.goal) & (after != sent)
    arrival = after
    for other in range(race.seats):
        if other != seat:
            token = load(rows[other], lane)
            met = meets & (token == arrival)
            if race.meeting == BLOCK:
                after = where(met, before, after)
            else:
                store(rows[other], lane, where(met, sent, token))
    return after


@borrowing
@internal
def _clear_ended(rows: Bytes, seats: int, in_use: int, ended: Bytes, cleared: int) -> None:
    """Close up the races that go on, and add the digits of the others to `ended`."""
    kept = 0
    for lane in range(0, in_use, LANES):
        going_on = load(rows[seats], lane) != 0
        for digit in range(len(ended)):
            append(ended[digit], cleared, load(rows[seats + 1 + digit], lane), ~going_on)
        for row in range(len(rows)):
            append(rows[row], kept, load(rows[row], lane), going_on)
        kept, cleared = kept + count_lanes(going_on), cleared + count_lanes(~going_on)


COHORT = 2**16


def cohorts_of_races(
    race: LaneRace,
    starts: list[int],
    games: int,
    turn_cap: int,
    most_turns: int,
    seeds: np.random.SeedSequence,
) -> Iterator[RaceRun]:
    """The totals of each cohort. None starts once `most_turns` turns have been taken."""
    words, digits = seeded_words(seeds), _digits(race, turn_cap)
    width = (min(games, COHORT) // LANES + 3) * LANES  # with room for whole vectors at the end
    rows, ended = (_rows(height, width) for height in (race.seats + 1 + digits, digits))
    for started in range(0, games, COHORT):
        if most_turns <= 0:
            return
        rows[:] = np.array([*starts, race.seats, *[0] * digits], np.uint8)[:, None]
        run, turns = _play_cohort(race, words, rows, ended, min(COHORT, games - started), turn_cap)
        most_turns -= turns
        yield run


def _digits(race: LaneRace, rounds: int) -> int:
    """The bytes that count the turns of so many rounds."""
    return -(-(race.seats * rounds).bit_length() // 8)


def _rows(height: int, width: int) -> Bytes:
    return aligned_zeros(height * width).reshape(height, width)


def _play_cohort(
    race: LaneRace, words: Words, rows: Bytes, ended: Bytes, games: int, turn_cap: int
) -> tuple[RaceRun, int]:
    """The totals of one cohort, and the turns that it took."""
    first_wins, last_wins, last_turns, playing, turns = [], [], [], games, 0
    for rounds_played in range(0, turn_cap, STRETCH):
        rounds, before = min(STRETCH, turn_cap - rounds_played), playing
        first_wins.append(np.zeros((rounds, race.seats), np.int64))
        last_wins.append(np.zeros(rounds, np.int64))
        digits = _digits(race, rounds_played + rounds)  # the higher ones are still 0 in every race
        in_use = rows[: race.seats + 1 + digits], before, ended[:digits]
        playing, more = play_rounds(race, words, *in_use, first_wins[-1], last_wins[-1])
        last_turns.append(_from_digits(ended[:digits, : before - playing]))
        turns += more
        if not playing:
            break
    by_round = np.concatenate(first_wins)
    run = RaceRun(
        first_rounds=_from_one(by_round.sum(axis=1)),
        first_turns=_from_one(by_round.ravel()),
        last_rounds=_from_one(np.concatenate(last_wins)),
        last_turns=np.bincount(np.concatenate(last_turns)),
        seat_wins=by_round.sum(axis=0),
        games=games,
        capped=games - int(by_round.sum()),
        unfollowed=playing,
    )
    return run, turns


def _from_digits(digits: Bytes) -> Counts:
    return reduce(add, (row.astype(np.int64) << 8 * place for place, row in enumerate(digits)))


def _from_one(counts: Counts) -> Counts:
    """Counts of 1, 2, 3, ... as a histogram, which ends at the last that occurred."""
    return np.trim_zeros(np.append(0, counts), "b")
