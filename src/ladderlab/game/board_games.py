"""A board with choices as a `Game`, read from its move tables and their meetings.

The options are the dice at the start of a turn, and CLIMB or DECLINE after a roll that lands on an
optional ladder.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.boards.model import Board
from ladderlab.game.compiler import compile_each_die
from ladderlab.game.games import MAX_SEATS, MAX_STATES, BoardState, Game
from ladderlab.game.meetings import NOWHERE, meetings_by_move
from ladderlab.game.models import Model, check_game
from ladderlab.game.table import MoveTable

CLIMB, DECLINE = "climb", "decline"
MAX_POSITIONS = 1_500_000
"""A race that might have more is played without a look at its states."""


class Way(NamedTuple):
    """A move of the table, with the fields of `Meetings`."""

    next: int
    contested: int
    mover_to: int
    other_to: int


class Offer(NamedTuple):
    """A roll that lands on a ladder which the player may decline."""

    foot: int
    roll: int
    climbed: Way
    declined: Way


class Place(NamedTuple):
    tokens: tuple[int, ...]
    """By seat: a state of the tables."""
    seat: int = 0
    die: int | None = None
    """The one that was picked, in the middle of a turn."""
    offer: Offer | None = None


def is_game(subject: object) -> bool:
    """Whether it is analysed as a `Game`, and not as tokens that have nothing to decide."""
    if isinstance(subject, Board):
        return subject.rules.offers_choice or subject.several_tokens
    return isinstance(subject, Game)


def game_of(subject: Board | Model | Game, players: int | None = None) -> Game:
    """A board has two players unless told otherwise, and any other game has its own seats."""
    if not isinstance(subject, Game):
        check_game(subject)
    if isinstance(subject, Board):
        if not 1 <= (count := 2 if players is None else whole(players)) <= MAX_SEATS:
            raise InputError(f"cannot race {count} players; use 1 to {MAX_SEATS}")
        return _board_game(subject, count)
    game = subject if isinstance(subject, Game) else subject._game
    if players is not None and whole(players) != game.seats:
        cause = f"players is {shown(players)}, but the game's seats are {game.seats}"
        raise InputError(f"{cause}; leave players out, or change the game")
    return game


@lru_cache(1)  # so that its race, its excitement and its skill share one solve
def _board_game(board: Board, players: int) -> Game:
    if board.several_tokens:
        from ladderlab.game.token_games import TokenGame  # Numba is slow to import

        return TokenGame(board, players)
    return BoardGame(board, players, compile_each_die(board))


class BoardGame(Game):
    rounds = True

    def __init__(self, board: Board, players: int, tables: Sequence[MoveTable]) -> None:
        self.board, self.tables, self._goal = board, tables, tables[0].goal
        self._turn_states = tables[0].turn_states
        self._squares = [table.square.tolist() for table in tables]
        self._meetings, self._rolls = cache(self._meetings_of), cache(self._rolls_from)
        self._reach = cache(self._reach_from)
        positions = players * self._turn_states**players
        super().__init__(
            Place(tuple(board.rules.starts_for(players))),
            self._moves,
            lambda now: now.tokens.index(self._goal) if self._goal in now.tokens else None,
            seats=players,
            mover=lambda now: now.seat,
            progress=self.squares_in,
            max_states=MAX_STATES if positions <= MAX_POSITIONS else 0,
        )

    def squares_in(self, now: Place) -> list[int]:
        squares = [self._squares[now.die or 0][state] for state in now.tokens]
        if now.offer:
            squares[now.seat] = now.offer.foot
        return squares

    def seen(self, state: Place) -> BoardState:
        tokens = tuple((square,) for square in self.squares_in(state))
        return BoardState(tokens, state.seat, state.offer.roll if state.offer else None)

    def is_roll(self, state: Place, after: Place) -> bool:
        return not (after.offer or (not state.offer and self._misses_turn(state)))

    def own_part(self, state: Place) -> Hashable:
        tokens, seat, die, offer = state
        reach, squares = self._reach(die, tokens[seat]), self._squares[0]
        for other, token in enumerate(tokens):
            if other != seat and squares[token] in reach:
                return None
        return tokens[seat], seat, die, offer

    def with_own_part(self, state: Place, after: Place) -> Place:
        tokens = list(state.tokens)
        tokens[state.seat] = after.tokens[state.seat]
        return Place(tuple(tokens), *after[1:])

    def _reach_from(self, die: int | None, state: int) -> set[int]:
        """The squares on which another token would change a move from this state."""
        reach = {self._squares[die or 0][state]} if self.board.has_rescue else set()
        for each in range(len(self.tables)) if die is None else [die]:
            own, column = self.tables[each].rows.of(state), Way._fields.index("contested")
            reach.update(*(ways[own, column].tolist() for ways in self._meetings(each)))
        return reach

    def _moves(self, now: Place) -> Any:
        if offer := now.offer:
            ways = {CLIMB: offer.climbed, DECLINE: offer.declined}
            return {name: [self._move(1, now, now.die, way)] for name, way in ways.items()}
        if now.die is not None or len(self.tables) == 1 or self._misses_turn(now):
            return self._roll(now, now.die or 0)
        return {die: self._roll(now, die) for die in range(len(self.tables))}

    def _misses_turn(self, now: Place) -> bool:
        return bool(self.tables[now.die or 0].misses_turn[self._row(now, now.die or 0)])

    def _row(self, now: Place, die: int) -> int:
        """The table's row that the mover plays, which another may have rescued."""
        state, squares = now.tokens[now.seat], self._squares[die]
        rescued = self.tables[die].variants.get("rescued")
        if rescued is not None and [squares[s] for s in now.tokens].count(squares[state]) > 1:
            return int(rescued[state])
        return state

    def _roll(self, now: Place, die: int) -> list[tuple[Any, ...]]:
        return [
            self._move(chance, now, die, way)
            if type(way) is Way
            else (chance, Place(now.tokens, now.seat, die, way), 0)
            for chance, way in self._rolls(die, self._row(now, die))
        ]

    def _move(self, chance: Any, now: Place, die: Any, way: Way) -> tuple[Any, Place, int]:
        """By the steps of `game/meetings.py`."""
        tokens, seat = list(now.tokens), now.seat
        tokens[seat] = way.next
        if way.contested != NOWHERE and self.seats > 1:
            for other, state in enumerate(now.tokens):
                if other != seat and self._squares[0][state] == way.contested:
                    tokens[seat] = way.mover_to
                    tokens[other] = state if way.other_to == NOWHERE else way.other_to
        if tokens[seat] >= self._turn_states:
            return chance, Place(tuple(tokens), seat, die), 0
        return chance, Place(tuple(tokens), (seat + 1) % self.seats), 1

    def _meetings_of(self, die: int) -> list[Any]:
        """`[move, field of Way]`, with every ladder climbed and then with each declined."""
        table = self.tables[die]
        ends = table.moves.next, table.variants.get("declined", table.moves.next)
        tables = (replace(table, moves=table.moves._replace(next=each)) for each in ends)
        return [np.column_stack([t.moves.next, *meetings_by_move(t)[1:]]) for t in tables]

    def _rolls_from(self, die: int, row: int) -> list[tuple[Fraction, Any]]:
        table, own = self.tables[die], self.tables[die].rows.of(row)
        ways = (each[own].tolist() for each in (table.column, *self._meetings(die)))
        rolls = []
        for chance, column, up, down in zip(_shares(table.whole_weights(row)), *ways, strict=True):
            way: Any = Way._make(up)
            if up[0] != down[0]:
                way = Offer(self._squares[die][down[0]], table.rolls[column], way, Way._make(down))
            rolls.append((chance, way))
        return rolls


@lru_cache(256)
def _shares(weights: tuple[int, ...]) -> list[Fraction]:
    return [Fraction(weight, sum(weights)) for weight in weights]
