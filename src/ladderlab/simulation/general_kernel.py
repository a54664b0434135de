"""The scalar kernel for one player: one look-up a roll in any move table, for many games at once.

A token is the number of its state's first move, so the move that it makes is `token + roll`.
The kernel only counts how often each move is made; jumps, traps and rolls follow from that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, kernel
from ladderlab.game.table import Flags, MoveTable
from ladderlab.simulation.dice import (
    Odds,
    Roller,
    Rolls,
    odds_roller,
    place_for,
    roll_dice,
    roll_words,
)
from ladderlab.simulation.tally import Counts

Tokens = NDArray[np.uint32]

WON, TRAPPED = np.uint32(2**32 - 1), np.uint32(2**32 - 2)
_OFTEN = 1 / 12
"""If this share of moves roll again, the branches that a processor mistakes cost more than none."""


class _Moves(NamedTuple):
    """Each move's next token, and how often it was made."""

    following: Tokens
    made: Counts
    mid_turn: np.uint32
    """Tokens below it have ended their turn; those from there to TRAPPED roll again."""
    is_predictable: bool


class GeneralEngine:
    """Plays any move table."""

    cohort_games = 2**13

    def __init__(
        self, table: MoveTable, can_finish: Flags, most_rolls: int, seeds: np.random.SeedSequence
    ) -> None:
        token_for = table.rows.first[:-1].astype(np.uint32)
        token_for[~can_finish], token_for[table.goal] = TRAPPED, WON
        self._table, self._most_rolls = table, most_rolls
        self._roller, odds = odds_roller(table, seeds, self.cohort_games)
        # With None, Numba leaves out the code for odds, which crowds the main loop's registers.
        self._odds: Odds | None = None
        if not table.die:  # they are looked up by token
            bound, cell = map(table.rows.each, (odds.first_bound, odds.first_cell))
            self._odds = odds._replace(first_bound=bound, first_cell=cell)
        uneven = np.zeros(self.cohort_games, np.uint32)  # a model may have very long rows
        self._rolls: Rolls = self._roller.new_rolls(self.cohort_games) if table.die else uneven
        self._tokens, self._again = np.zeros((2, self.cohort_games), np.uint32)
        self._first_token = token_for[table.start]
        following = token_for[table.moves.next]
        mid_turn = np.uint32(table.rows.first[table.turn_states])
        goes_on = ((following >= mid_turn) & (following < TRAPPED))[:mid_turn]
        made = np.zeros(len(following), np.int64)
        self._moves = _Moves(following, made, mid_turn, bool(goes_on.mean() < _OFTEN))

    def start(self, waiting: int, finishers: Counts) -> tuple[int, int]:
        games = min(waiting, self.cohort_games)
        self._tokens[:games] = self._first_token
        return games, self.advance(games, finishers)

    def advance(self, playing: int, finishers: Counts) -> int:
        dice, lists = (self._roller, self._odds, self._rolls), (self._tokens, self._again)
        return _advance(self._moves, self._most_rolls, *dice, *lists, playing, finishers)

    def totals(self) -> tuple[dict[int, int], int, int]:
        route, made = self._table.moves.route, self._moves.made
        jumping = np.flatnonzero(route)
        uses = np.zeros(self._table.routes, np.int64)
        np.add.at(uses, route[jumping], made[jumping])
        used = np.flatnonzero(uses)
        by_route = dict(zip(used.tolist(), uses[used].tolist(), strict=True))
        missed = made[self._table.rows.each(self._table.misses_turn)].sum()
        trapped = made[self._moves.following == TRAPPED].sum()
        return by_route, int(trapped), int(made.sum() - missed)


@borrowing
@kernel
def _advance(
    moves: _Moves,
    most_rolls: int,
    roller: Roller,
    odds: Odds | None,
    rolls: Rolls,
    tokens: Tokens,
    again: Tokens,
    playing: int,
    finishers: Counts,
) -> int:
    for turn in range(len(finishers)):
        movers, moving = tokens, playing
        playing = won = 0
        for _ in range(most_rolls):
            if odds is not None:
                _roll_by_state(roller, odds, rolls, movers, moving)
            else:
                roll_dice(roller, rolls, moving)
            playing, rolling, wins = _move(moves, movers[:moving], rolls, tokens, again, playing)
            won += wins
            movers, moving = again, rolling
            if not moving:
                break
        finishers[turn] = won
        if not playing:
            break
    return playing


@borrowing
@kernel
def _move(
    moves: _Moves, movers: Tokens, rolls: Rolls, tokens: Tokens, again: Tokens, playing: int
) -> tuple[int, int, int]:
    """Returns the new sizes of `tokens` and `again`, and the games won."""
    following, made, mid_turn, is_predictable = moves
    rolling = won = 0
    for mover in range(len(movers)):
        move = movers[mover] + rolls[mover]
        made[move] += 1
        token = following[move]
        # A branch that is foreseen beats arithmetic, as it gives each store's address early.
        if is_predictable and token < mid_turn:
            tokens[np.uintp(playing)] = token
            playing += 1
        else:
            tokens[np.uintp(playing)] = again[np.uintp(rolling)] = token
            playing += token < mid_turn
            rolling += (token >= mid_turn) & (token < TRAPPED)
            won += token == WON
    return playing, rolling, won


@borrowing
@kernel
def _roll_by_state(roller: Roller, odds: Odds, rolls: Rolls, tokens: Tokens, count: int) -> None:
    roll_words(roller, odds.values, count)
    for index in range(count):
        rolls[index] = place_for(odds, tokens[index], odds.values[index])
