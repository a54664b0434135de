"""The vector kernel for extra rolls, missed turns and boards of up to 255 squares.

It gives each game the roll that the general kernel would, so the two make the same counts: all
tokens roll, then those with an extra roll do, and so on, and each list is closed up as it is made.
"""

from typing import NamedTuple

import numpy as np

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.game.graph import Reach
from ladderlab.game.table import Integers, MoveTable
from ladderlab.simulation.bit_counts import BLANK, GROUP, count_bits
from ladderlab.simulation.dice import Words, load_state, save_state, seeded_words
from ladderlab.simulation.general_kernel import GeneralEngine
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.lane_moves import (
    MISSED,
    TO_ORIGIN,
    LaneMoves,
    bytes_of_tokens,
    fit_lane_moves,
    move_lanes,
    roll_codes,
    step_lanes,
)
from ladderlab.simulation.tally import Counts
from ladderlab.simulation.vectors import (
    TABLE,
    Bytes,
    aligned_copy,
    aligned_zeros,
    all_lanes,
    append,
    load,
    look_up_many,
    store,
)

COHORT = GeneralEngine.cohort_games
_GAMES_IN_A_CALL = 64 * COHORT
"""A cohort takes little longer than a call from Python, so one call plays many."""
_EVENTS_HELD = COHORT
"""Events are counted once there are this many, so that they stay in the fastest cache."""


class LaneBoard(NamedTuple):
    """A board's moves, and how to count its jumps."""

    moves: LaneMoves
    kind_at: Bytes
    """By target: its route's place in `routes`, or BLANK."""
    kind_bits: Bytes
    """A table for each eight kinds, with a bit for each."""
    routes: Integers
    most_rolls: int


class _Space(NamedTuple):
    """The random state, the lists of tokens and of events, and the totals."""

    words: Words
    tokens: Bytes
    again: Bytes
    origins: Bytes
    """Of the tokens in `again`, where a third in a row would send them there."""
    events: Bytes
    seen: Counts


def fit_lane_board(table: MoveTable, reach: Reach, most_rolls: int) -> LaneBoard | None:
    """None if there are traps, or if lanes cannot hold the table."""
    byte = bytes_of_tokens(table, reach.reachable)
    if reach.traps.any() or (fitted := fit_lane_moves(table, reach.reachable, byte)) is None:
        return None
    moves, route_at = fitted
    routes = np.unique(route_at[route_at > 0])
    if len(routes) > BLANK:
        return None
    kind_at = aligned_copy(np.where(route_at, np.searchsorted(routes, route_at), BLANK))
    kind_bits = np.packbits(np.eye(len(routes), TABLE, dtype=bool), axis=0, bitorder="little")
    return LaneBoard(moves, kind_at, aligned_copy(kind_bits), routes, most_rolls)


class LaneEngine:
    """Plays a `LaneBoard`."""

    def __init__(self, board: LaneBoard, seeds: np.random.SeedSequence) -> None:
        self._board, self._rolls = board, 0
        tokens, again, origins = (aligned_zeros(COHORT + LANES) for _ in range(3))
        events = aligned_zeros(_EVENTS_HELD + COHORT + GROUP)
        seen = np.zeros(8 * len(board.kind_bits), np.int64)
        self._space = _Space(seeded_words(seeds), tokens, again, origins, events, seen)

    def start(self, waiting: int, finishers: Counts) -> tuple[int, int]:
        return self._play(min(waiting, _GAMES_IN_A_CALL), 0, finishers)

    def advance(self, playing: int, finishers: Counts) -> int:
        return self._play(0, playing, finishers)[1]

    def totals(self) -> tuple[dict[int, int], int, int]:
        uses = dict(zip(self._board.routes.tolist(), self._space.seen.tolist(), strict=False))
        return uses, 0, self._rolls - uses.pop(MISSED, 0)

    def _play(self, waiting: int, playing: int, finishers: Counts) -> tuple[int, int]:
        started, playing, rolls = _play(self._board, self._space, waiting, playing, finishers)
        self._rolls += rolls
        return started, playing


@borrowing
@kernel
def _play(
    board: LaneBoard, space: _Space, waiting: int, playing: int, finishers: Counts
) -> tuple[int, int, int]:
    """Play on, or start cohorts until one outlasts `finishers`, to which each adds its wins.

    Returns the games started, the games left, and the rolls made.
    """
    started = rolls = found = turn = rolled = 0
    moving, playing = playing, 0
    while True:
        if not moving and not playing and started < waiting:
            moving, turn, rolled = min(COHORT, waiting - started), 0, 0
            started += moving
            for lane in range(0, moving, LANES):
                store(space.tokens, lane, all_lanes(board.moves.start))
        if found >= _EVENTS_HELD or not moving:
            _count_events(board, space, found)
            found = 0
        if not moving:
            return started, playing, rolls
        ended, again, found = _roll_all(board.moves, space, rolled, moving, playing, found)
        finishers[turn] += moving - (ended - playing) - again
        rolls, rolled, moving, playing = rolls + moving, rolled + 1, again, ended
        if not again or rolled == board.most_rolls:
            turn, rolled, moving = turn + 1, 0, 0
            if turn < len(finishers):
                moving, playing = playing, 0


@borrowing
@internal
def _roll_all(
    moves: LaneMoves, space: _Space, rolled: int, moving: int, ended: int, found: int
) -> tuple[int, int, int]:
    """Roll once for all who are moving. Returns the sizes of `tokens`, `again` and `events`."""
    words, tokens, rollers, origins, events, _ = space
    movers, state, rolling = rollers if rolled else tokens, load_state(words), 0
    store(movers, moving, all_lanes(moves.goal))  # fills the last vector
    if not moves.has_extra_rolls:  # a loop of its own is a quarter quicker
        for lane in range(0, moving, LANES):
            codes, state = roll_codes(moves, state)
            before = load(tokens, lane)
            after, targets, jumped = step_lanes(moves, before, codes)
            in_play = before != moves.goal
            found = append(events, found, targets, in_play & jumped)
            ended = append(tokens, ended, after, in_play & (after != moves.goal))
        moving = 0
    for lane in range(0, moving, LANES):
        codes, state = roll_codes(moves, state)
        before = load(movers, lane)
        origin = load(origins, lane) if rolled else before
        after, again, targets, jumped = move_lanes(moves, before, origin, codes, rolled)
        in_play = before != moves.goal
        found = append(events, found, targets, in_play & jumped)
        ended = append(tokens, ended, after, in_play & ~again & (after != moves.goal))
        if moves.third == TO_ORIGIN:
            append(origins, rolling, origin, in_play & again)
        rolling = append(rollers, rolling, after, in_play & again)
    save_state(words, state)
    return ended, rolling, found


@borrowing
@internal
def _count_events(board: LaneBoard, space: _Space, found: int) -> None:
    for lane in range(0, found, LANES):
        kinds = look_up_many(board.kind_at, len(board.kind_at), load(space.events, lane))
        store(space.events, lane, kinds)
    count_bits(board.kind_bits, space.events, found, space.seen)
