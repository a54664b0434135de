"""The kernel for small boards: a token is a byte, and one table look-up moves 64 of them.

A token is 128 plus its square. Adding a roll's step gives its target, which stops at 255, and the
table's entry for the target is the next token. An entry has its top bit cleared to mark an event,
which is a jump or a win. The few targets that are events are set aside and counted afterwards.
"""

from typing import NamedTuple

import numpy as np

from ladderlab.base.compiled import borrowing, inlined, kernel
from ladderlab.game.graph import Reach
from ladderlab.game.table import Integers, MoveTable
from ladderlab.simulation.bit_counts import GROUP, count_kinds, kinds_of, no_counts
from ladderlab.simulation.dice import (
    CoarseDie,
    Words,
    coarse_die,
    is_coarse,
    load_state,
    roll_lanes,
    save_state,
    seeded_words,
)
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.tally import Counts
from ladderlab.simulation.vectors import (
    TABLE,
    Bytes,
    add_up_to_255,
    aligned_zeros,
    all_lanes,
    append,
    load,
    look_up,
    store,
    where,
)

TOP_BIT = 128
NOWHERE = TABLE - 1
"""The target of a roll that cannot move, and the square of a token that has won."""
WON = STAY = TOP_BIT + NOWHERE
"""As a token, one that has won and waits to be cleared away. As an entry, no move."""
BLOCK = 1024 * LANES
"""Tokens moved before their events are counted, so that the events stay in the fastest cache."""


class SmallBoard(NamedTuple):
    """A move table in which a move depends on its target alone."""

    die: CoarseDie
    """Shows each face as its step."""
    entries: Bytes
    kind_at: Bytes
    """By target: its place in `kinds`, or BLANK."""
    routes: Integers
    """By kind of event, or 0. On most boards they are the starts of jumps."""
    winning_kinds: int
    """These come first."""
    first_token: int
    has_stays: bool


def fit_small_board(table: MoveTable, reach: Reach) -> SmallBoard | None:
    """The move table by targets; None if that would change any move, or if there are traps."""
    too_large = table.squares > NOWHERE - (table.goal != table.squares)
    if too_large or not table.squares_are_states or reach.traps.any():
        return None
    if table.die is None or not is_coarse(table.die):
        return None
    faces = table.die.faces
    # Counting steps from the lowest face lets a plain die skip a look-up.
    steps = [min(face - faces[0], NOWHERE) if face else NOWHERE for face in faces]
    squares = np.flatnonzero(reach.reachable & (np.arange(table.states) != table.goal))
    targets = np.minimum(squares[:, None] + steps, NOWHERE)
    following, jumps = table.next[squares], table.route[squares]
    stays = (following == squares[:, None]) & (table.landing[squares] == 0)
    cases = [stays, following == table.goal, jumps > 0]
    wanted = np.select(cases, [STAY, NOWHERE, following], TOP_BIT + following)

    entries, jump_at = aligned_zeros(TABLE), np.zeros(TABLE, np.int32)
    entries[targets], jump_at[targets] = wanted, jumps
    entries[NOWHERE], jump_at[NOWHERE] = STAY, 0
    if (entries[targets] != wanted).any() or (jump_at[targets] != jumps).any():
        return None
    kinds, kind_at = kinds_of(jump_at - table.routes * (entries == NOWHERE))
    events = kind_at, kinds % table.routes, int((kinds < 0).sum())
    die = coarse_die(table.die, steps)
    return SmallBoard(die, entries, *events, TOP_BIT + table.start, bool(stays.any()))


class VectorEngine:
    """Plays a `SmallBoard`."""

    cohort_games = 2**18

    def __init__(self, board: SmallBoard, seeds: np.random.SeedSequence) -> None:
        self._board = board
        self._words = seeded_words(seeds)
        self._tokens = aligned_zeros(self.cohort_games + LANES)
        self._events = aligned_zeros(BLOCK + GROUP)
        self._seen = no_counts(board.routes)
        self._rolls = 0

    def start(self, waiting: int, finishers: Counts) -> tuple[int, int]:
        games = min(waiting, self.cohort_games)
        self._tokens[:games] = self._board.first_token
        return games, self.advance(games, finishers)

    def advance(self, playing: int, finishers: Counts) -> int:
        buffers = self._words, self._tokens, self._events, self._seen
        playing, rolls = _advance(self._board, *buffers, playing, finishers)
        self._rolls += rolls
        return playing

    def totals(self) -> tuple[dict[int, int], int, int]:
        by_route = zip(self._board.routes.tolist(), self._seen.tolist(), strict=False)
        return {route: uses for route, uses in by_route if route}, 0, self._rolls


@borrowing
@kernel
def _advance(
    board: SmallBoard,
    words: Words,
    tokens: Bytes,
    events: Bytes,
    seen: Counts,
    playing: int,
    finishers: Counts,
) -> tuple[int, int]:
    """Play a turn for each entry of `finishers`. Returns the games left, and the rolls made."""
    rolls, in_use, wins = 0, playing, seen[: board.winning_kinds]
    for turn in range(len(finishers)):
        store(tokens, in_use, all_lanes(WON))  # fills the last vector
        rolls, won_before = rolls + playing, wins.sum()
        for first in range(0, in_use, BLOCK):
            found = _move(board, words, tokens, first, min(first + BLOCK, in_use), events)
            count_kinds(board.kind_at, events, found, seen)
        finishers[turn] = wins.sum() - won_before
        playing -= finishers[turn]
        if not playing:
            break
        # Winners may idle in an eighth of the lanes, as clearing them costs part of a turn.
        if 8 * playing <= 7 * in_use or turn == len(finishers) - 1:
            in_use = _clear_winners(tokens, in_use)
    return playing, rolls


@borrowing
@inlined
def _move(
    board: SmallBoard, words: Words, tokens: Bytes, lane: int, end: int, events: Bytes
) -> int:
    """Roll once for the tokens from `lane` to `end`. Returns the number of events."""
    state, found = load_state(words), 0
    while lane < end:
        steps, fair, state = roll_lanes(board.die, state)
        if fair:
            before = load(tokens, lane)
            targets = add_up_to_255(before, steps)
            entries = look_up(board.entries, targets)
            after = entries | TOP_BIT
            if board.has_stays:
                after = where(entries != STAY, after, before)
            store(tokens, lane, after)
            found = append(events, found, targets, entries & TOP_BIT == 0)
            lane += LANES
    save_state(words, state)
    return found


@borrowing
@inlined
def _clear_winners(tokens: Bytes, in_use: int) -> int:
    """Close up the tokens that are still playing, and return their number."""
    kept = 0
    for lane in range(0, in_use, LANES):
        some = load(tokens, lane)
        kept = append(tokens, kept, some, some != WON)
    return kept
