"""The vector kernel for extra rolls, special squares, luck and boards of up to 255 squares.

It gives each game the roll that the general kernel would, so the two make the same counts: all
tokens roll, then those with an extra roll do, and so on, and each list is closed up as it is made.
"""

from typing import NamedTuple

import numpy as np

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.game.graph import Reach
from ladderlab.game.table import Integers, MoveTable
from ladderlab.simulation.bit_counts import BLANK, GROUP, count_kinds, kinds_of, no_counts
from ladderlab.simulation.dice import (
    Roller,
    load_state,
    make_roller,
    reseeded,
    roll_dice,
    save_state,
)
from ladderlab.simulation.general_kernel import GeneralEngine
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.lane_moves import (
    AGAIN,
    MISSED,
    TO_ORIGIN,
    TRAP,
    LaneMoves,
    Targets,
    aim,
    bytes_of_tokens,
    codes_of,
    fit_lane_moves,
    move_lanes,
    roll_codes,
    step_lanes,
)
from ladderlab.simulation.tally import Counts
from ladderlab.simulation.vectors import (
    Bytes,
    Vector,
    aligned_zeros,
    all_lanes,
    append,
    count_lanes,
    load,
    look_up,
    look_up_many,
    store,
    where,
)

COHORT = GeneralEngine.cohort_games
_GAMES_IN_A_CALL = 64 * COHORT
"""A cohort takes little longer than a call from Python, so one call plays many."""
_EVENTS_HELD = COHORT
"""Events are counted once there are this many, so that they stay in the fastest cache."""


class LaneBoard(NamedTuple):
    """A board's moves, and how to count its jumps."""

    moves: LaneMoves
    luck: Targets | None
    """With None, for plain moves, Numba leaves out code that would crowd their loop."""
    roller: Roller
    """Each engine seeds its own copy."""
    kind_at: Bytes
    """By target: its route's place in `routes`, or BLANK."""
    routes: Integers
    most_rolls: int


class _Space(NamedTuple):
    """The random state, the lists of tokens and of events, and the totals."""

    roller: Roller
    rolls: Bytes
    tokens: Bytes
    again: Bytes
    origins: Bytes
    """Of the tokens in `again`, where a third in a row would send them there."""
    events: Bytes
    seen: Counts
    trapped: Counts


def fit_lane_board(table: MoveTable, reach: Reach, most_rolls: int) -> LaneBoard | None:
    """None if lanes cannot hold the table."""
    live = reach.reachable & reach.can_finish
    fitted = fit_lane_moves(table, live, bytes_of_tokens(table, live), reach.traps)
    if not fitted or not table.die:
        return None
    moves, targets = fitted
    routes, kind_at = kinds_of(targets.route)
    if len(routes) > BLANK:
        return None
    roller = make_roller(table.die, np.random.SeedSequence(0))
    return LaneBoard(
        moves, None if moves.is_plain else targets, roller, kind_at, routes, most_rolls
    )


class LaneEngine:
    """Plays a `LaneBoard`."""

    def __init__(self, board: LaneBoard, seeds: np.random.SeedSequence) -> None:
        self._board, self._rolls = board, 0
        rolls, tokens, again, origins = (aligned_zeros(COHORT + LANES) for _ in range(4))
        events = aligned_zeros(_EVENTS_HELD + COHORT + GROUP)
        seen, trapped = no_counts(board.routes), np.zeros(1, np.int64)
        roller = reseeded(board.roller, seeds)
        self._space = _Space(roller, rolls, tokens, again, origins, events, seen, trapped)

    def start(self, waiting: int, finishers: Counts) -> tuple[int, int]:
        return self._play(min(waiting, _GAMES_IN_A_CALL), 0, finishers)

    def advance(self, playing: int, finishers: Counts) -> int:
        return self._play(0, playing, finishers)[1]

    def totals(self) -> tuple[dict[int, int], int, int]:
        uses = dict(zip(self._board.routes.tolist(), self._space.seen.tolist(), strict=False))
        return uses, int(self._space.trapped[0]), self._rolls - uses.pop(MISSED, 0)

    def _play(self, waiting: int, playing: int, finishers: Counts) -> tuple[int, int]:
        board = self._board
        started, playing, rolls = _play(board, board.luck, self._space, waiting, playing, finishers)
        self._rolls += rolls
        return started, playing


@borrowing
@kernel
def _play(
    board: LaneBoard,
    luck: Targets | None,
    space: _Space,
    waiting: int,
    playing: int,
    finishers: Counts,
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
            count_kinds(board.kind_at, space.events, found, space.seen)
            found = 0
        if not moving:
            return started, playing, rolls
        ended, again, trapped, found = _roll_all(
            board.moves, luck, space, rolled, moving, playing, found
        )
        finishers[turn] += moving - (ended - playing) - again - trapped
        space.trapped[0] += trapped
        rolls, rolled, moving, playing = rolls + moving, rolled + 1, again, ended
        if not again or rolled == board.most_rolls:
            turn, rolled, moving = turn + 1, 0, 0
            if turn < len(finishers):
                moving, playing = playing, 0


@borrowing
@internal
def _roll_all(
    moves: LaneMoves,
    luck: Targets | None,
    space: _Space,
    rolled: int,
    moving: int,
    ended: int,
    found: int,
) -> tuple[int, int, int, int]:
    """Roll once for all who are moving.

    Returns the sizes of `tokens` and `again`, the games trapped, and the size of `events`.
    """
    roller, rolls, tokens, rollers, origins, events, _, _ = space
    if luck is not None:
        roll_dice(roller, rolls, moving)
    movers, state, rolling, trapped = rollers if rolled else tokens, load_state(roller.words), 0, 0
    store(movers, moving, all_lanes(moves.goal))  # fills the last vector
    if luck is None and not moves.has_extra_rolls:  # a loop of its own is a quarter quicker
        for lane in range(0, moving, LANES):
            codes, state = roll_codes(moves, state)
            before = load(tokens, lane)
            targets = aim(before, codes)
            after, jumped = step_lanes(moves, before, codes, targets)
            in_play = before != moves.goal
            found = append(events, found, targets, in_play & jumped)
            ended = append(tokens, ended, after, in_play & (after != moves.goal))
        moving = 0
    for lane in range(0, moving, LANES):
        before = load(movers, lane)
        origin, in_play = load(origins, lane) if rolled else before, before != moves.goal
        if luck is not None:
            codes, targets = _aim_by_luck(moves, luck, before, load(rolls, lane))
        else:
            codes, state = roll_codes(moves, state)
            targets = aim(before, codes)
        after, again, jumped = move_lanes(moves, before, origin, codes, targets, rolled)
        if luck is not None:
            marks = look_up_many(luck.mark, len(moves.entries), targets)
            again = again | (marks == AGAIN)
            trapped += count_lanes(in_play & (marks == TRAP) & (after == moves.goal))
        found = append(events, found, targets, in_play & jumped)
        ended = append(tokens, ended, after, in_play & ~again & (after != moves.goal))
        if moves.third == TO_ORIGIN:
            append(origins, rolling, origin, in_play & again)
        rolling = append(rollers, rolling, after, in_play & again)
    save_state(roller.words, state)
    return ended, rolling, trapped, found


@borrowing
@internal
def _aim_by_luck(
    moves: LaneMoves, luck: Targets, before: Vector, values: Vector
) -> tuple[Vector, Vector]:
    """The codes of these rolls, and the tokens' targets."""
    codes = codes_of(moves, values)
    targets = aim(before, codes)
    first = look_up_many(luck.first_part, len(moves.entries), targets)
    return codes, where(first != 0, first + look_up(luck.part, values), targets)
