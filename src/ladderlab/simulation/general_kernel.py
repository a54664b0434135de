"""The kernel for any move table: one look-up a roll, in many independent games at a time.

A token is the offset of its state's row in the flattened table, so a move is `token + column`.
The kernel only counts how often each move is made; jumps, traps and rolls follow from that.
"""

import numpy as np
from numpy.typing import NDArray

from ladderlab.compiled import borrowing, inlined, kernel
from ladderlab.moves.table import Flags, MoveTable
from ladderlab.simulation.odds import Odds, column_for, odds_roller, roll_odds
from ladderlab.simulation.roller import Roller, Rolls, roll_dice
from ladderlab.simulation.tally import Counts

Tokens = NDArray[np.uint32]

WON, TRAPPED = np.uint32(2**32 - 1), np.uint32(2**32 - 2)


class GeneralEngine:
    """Plays any move table."""

    cohort_games = 2**13

    def __init__(
        self, table: MoveTable, can_finish: Flags, most_rolls: int, seeds: np.random.SeedSequence
    ) -> None:
        columns = len(table.rolls)
        token_for = np.arange(table.states, dtype=np.uint32) * np.uint32(columns)
        token_for[~can_finish], token_for[table.goal] = TRAPPED, WON
        self._table, self._most_rolls = table, most_rolls
        self._following = token_for[table.next].ravel()
        self._made = np.zeros(len(self._following), np.int64)
        self._roller, self._odds = odds_roller(table, seeds, self.cohort_games)
        uneven = np.zeros(self.cohort_games, np.uint32)  # a model may have very many columns
        self._rolls: Rolls = self._roller.new_rolls(self.cohort_games) if table.die else uneven
        self._tokens, self._again = np.zeros((2, self.cohort_games), np.uint32)
        self._first_token = token_for[table.start]
        self._mid_turn = np.uint32(table.turn_states * columns)

    def start(self, waiting: int, finishers: Counts) -> tuple[int, int]:
        games = min(waiting, self.cohort_games)
        self._tokens[:games] = self._first_token
        return games, self.advance(games, finishers)

    def advance(self, playing: int, finishers: Counts) -> int:
        moves = self._following, self._made, self._mid_turn, self._most_rolls
        # With None, Numba leaves out the code for odds, which crowds the main loop's registers.
        dice = self._roller, None if self._table.die else self._odds, self._rolls
        return _advance(*moves, *dice, self._tokens, self._again, playing, finishers)

    def totals(self) -> tuple[dict[int, int], int, int]:
        route = self._table.route.ravel()
        jumping = np.flatnonzero(route)
        uses = np.zeros(self._table.routes, np.int64)
        np.add.at(uses, route[jumping], self._made[jumping])
        used = np.flatnonzero(uses)
        by_route = dict(zip(used.tolist(), uses[used].tolist(), strict=True))
        missed = self._made.reshape(self._table.states, -1)[self._table.misses_turn].sum()
        trapped = self._made[self._following == TRAPPED].sum()
        return by_route, int(trapped), int(self._made.sum() - missed)


@borrowing
@kernel
def _advance(
    following: Tokens,
    made: Counts,
    mid_turn: np.uint32,
    most_rolls: int,
    roller: Roller,
    odds: Odds | None,
    rolls: Rolls,
    tokens: Tokens,
    again: Tokens,
    playing: int,
    finishers: Counts,
) -> int:
    """Tokens below `mid_turn` have ended their turn; those from there to TRAPPED roll again."""
    for turn in range(len(finishers)):
        movers, moving = tokens, playing
        playing = won = 0
        for _ in range(most_rolls):
            if odds is not None:
                _roll_by_state(roller, odds, rolls, movers, moving)
            else:
                roll_dice(roller, rolls, moving)
            rolling = 0
            for mover in range(moving):
                move = movers[mover] + rolls[mover]
                made[move] += 1
                token = following[move]
                # A branch beats arithmetic here: the processor learns each store's address early.
                if token < mid_turn:
                    tokens[np.uintp(playing)] = token
                    playing += 1
                elif token < TRAPPED:
                    again[np.uintp(rolling)] = token
                    rolling += 1
                else:
                    won += token == WON
            movers, moving = again, rolling
            if not moving:
                break
        finishers[turn] = won
        if not playing:
            break
    return playing


@borrowing
@inlined
def _roll_by_state(roller: Roller, odds: Odds, rolls: Rolls, tokens: Tokens, count: int) -> None:
    roll_odds(roller, odds, count)
    columns = np.uint32(odds.bounds.shape[1])
    for index in range(count):
        rolls[index] = column_for(odds, tokens[index] // columns, index)
