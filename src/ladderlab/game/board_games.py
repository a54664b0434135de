"""A board with choices as a `Game`, read from its move tables and their meetings.

The options are the dice at the start of a turn, and CLIMB or DECLINE after a roll that lands on an
optional ladder. One token's options are worked out once, as arrays. A game that is played reads
them a position at a time, and one that is solved reads them for many positions at once.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.boards.model import Board
from ladderlab.game.compiler import compile_each_die
from ladderlab.game.exploring import Room, TooLarge, explore_from
from ladderlab.game.games import MAX_SEATS, MAX_STATES, BoardState, Game
from ladderlab.game.meetings import NOWHERE, meetings_by_move
from ladderlab.game.models import Model, check_game, table_of
from ladderlab.game.options import WON, Explored, Graph, LazyStates, endings_in
from ladderlab.game.policies import Picker, following
from ladderlab.game.rows import Flags, Floats, Indices, Integers, Rows
from ladderlab.game.table import MoveTable, with_options

CLIMB, DECLINE = "climb", "decline"
MAX_POSITIONS = 1_500_000
"""A race that might have more is played without a look at its states."""
_OUTCOMES_AT_ONCE = 2**16


class Place(NamedTuple):
    tokens: tuple[int, ...]
    """By seat: a state of `TokenOptions`."""
    seat: int = 0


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
    return BoardGame(board, players)


class TokenOptions:
    """One token's states, each with its options, which are rows of moves.

    The states are those of the tables `with_options`. After them come the offers: one for each move
    that lands on an optional ladder, with a row to climb and a row to decline.
    """

    def __init__(self, tables: Sequence[MoveTable]) -> None:
        table, offsets = with_options(tables)
        self.table, states = table, np.arange(table.states)
        declined = table.variants.get("declined", table.moves.next)
        climbing, declining = (_ways(table, ends) for ends in (table.moves.next, declined))
        offered = np.flatnonzero(table.moves.next != declined)
        offers, ones = table.states + np.arange(len(offered)), np.ones(2 * len(offered), int)

        self.square = np.append(table.square, table.square[declined[offered]])
        self.rescued = np.append(table.variants.get("rescued", states), offers)
        self.misses_turn = np.append(table.misses_turn, offers < 0)
        self.roll = [None] * table.states + np.take(table.rolls, table.column[offered]).tolist()
        picks_die = table.starts_turn & ~table.misses_turn & (len(tables) > 1)
        names = np.array([(), tuple(range(len(tables))), (CLIMB, DECLINE)], object)
        self.names: Any = names[np.append(picks_die, np.full(len(offers), 2))]

        counts = np.append(np.where(picks_die, len(tables), 1), np.full(len(offers), 2))
        self.options = Rows.of_lengths(counts)
        dice, decisions = self.options.subset(states), table.states + np.arange(len(ones))
        self.row = np.append(dice.owners() + offsets[dice.places()], decisions)
        """By option."""
        self.rows = Rows.of_lengths(np.append(table.rows.lengths, ones))
        self.odds = [*table.odds, (1,)]
        self.odds_of = np.append(table.odds_of, len(table.odds) * ones)

        decided = np.stack([climbing[:, offered], declining[:, offered]], axis=-1).reshape(4, -1)
        climbing[0, offered], climbing[1, offered] = offers, NOWHERE
        self.ways = np.hstack([climbing, decided])
        """By move: the next state, and the `contested`, `mover_to` and `other_to` of `Meetings`."""
        self.chance = np.append(table.move_chances(), ones)

    def listed(self, state: int) -> list[list[tuple[Any, ...]]]:
        """Each option's moves, as an exact chance and then the `ways`."""
        options = []
        for row in self.row[self.options.of(state)].tolist():
            weights = self.table.whole_weights(row) if row < self.table.states else (1,)
            ways = self.ways[:, self.rows.of(row)].tolist()
            options.append(list(zip(_shares(weights), *ways, strict=True)))
        return options


def _ways(table: MoveTable, ends: Integers) -> Integers:
    met = meetings_by_move(replace(table, moves=table.moves._replace(next=ends)))
    return np.array([ends, met.contested, met.mover_to, met.other_to])


@lru_cache(256)
def _shares(weights: tuple[int, ...]) -> list[Fraction]:
    return [Fraction(weight, sum(weights)) for weight in weights]


class BoardGame(Game):
    rounds = True
    board: Board

    def __init__(self, board: Board, players: int) -> None:
        self.board, self.tables = board, compile_each_die(board)
        self.own = own = TokenOptions(self.tables)
        self._goal, self._turn_states = own.table.goal, own.table.turn_states
        self._squares, self._listed = own.square.tolist(), cache(own.listed)
        self._reach, self._has_rescue = cache(self._reach_from), board.has_rescue
        starts, positions = board.rules.starts_for(players), players * self._turn_states**players
        super().__init__(
            Place(tuple(starts)),
            self._moves,
            lambda now: now.tokens.index(self._goal) if self._goal in now.tokens else None,
            seats=players,
            mover=lambda now: now.seat,
            progress=lambda now: [self._squares[state] for state in now.tokens],
            max_states=MAX_STATES if positions <= MAX_POSITIONS else 0,
        )
        self._list_states = lambda most: self.explore_from(np.c_[[0, *starts]], most)

    # A position at a time

    def seen(self, state: Place) -> BoardState:
        tokens = tuple((self._squares[token],) for token in state.tokens)
        return BoardState(tokens, state.seat, self.own.roll[state.tokens[state.seat]])

    def is_roll(self, state: Place, after: Place) -> bool:
        return not (self._is_offer(after) or self.own.misses_turn[self._playing(state)])

    def own_part(self, state: Place) -> Hashable:
        tokens, seat = state
        reach = self._reach(tokens[seat])
        for other, token in enumerate(tokens):
            if other != seat and self._squares[token] in reach:
                return None
        return tokens[seat], seat

    def with_own_part(self, state: Place, after: Place) -> Place:
        tokens = list(state.tokens)
        tokens[state.seat] = after.tokens[state.seat]
        return Place(tuple(tokens), after.seat)

    def _reach_from(self, state: int) -> set[int]:
        """The squares on which another token would change a move from this state."""
        contested = {move[2] for moves in self._listed(state) for move in moves}
        return contested | {self._squares[state]} if self._has_rescue else contested

    def _is_offer(self, now: Place) -> bool:
        return self.own.roll[now.tokens[now.seat]] is not None

    def _playing(self, now: Place) -> int:
        """The state whose options the mover has, as another may have rescued it."""
        state, squares = now.tokens[now.seat], self._squares
        if self._has_rescue and [squares[s] for s in now.tokens].count(squares[state]) > 1:
            return int(self.own.rescued[state])
        return state

    def _moves(self, now: Place) -> Any:
        state = self._playing(now)
        options = [[self._move(now, move) for move in moves] for moves in self._listed(state)]
        names = self.own.names[state]
        return dict(zip(names, options, strict=True)) if names else options[0]

    def _move(self, now: Place, move: tuple[Any, ...]) -> tuple[Any, Place, int]:
        """By the steps of `game/meetings.py`."""
        tokens, seat = list(now.tokens), now.seat
        chance, tokens[seat], contested, mover_to, other_to = move
        if contested != NOWHERE:
            for other, state in enumerate(now.tokens):
                if other != seat and self._squares[state] == contested:
                    tokens[seat] = mover_to
                    tokens[other] = state if other_to == NOWHERE else other_to
        if tokens[seat] >= self._turn_states:
            return chance, Place(tuple(tokens), seat), 0
        return chance, Place(tuple(tokens), (seat + 1) % self.seats), 1

    def model_under(self, picker: Picker) -> Model:
        """One seat's game under a policy. A step is still a roll, and the higher square leads."""
        chosen = following(self, [picker]).moves

        def outcomes(now: Place) -> Any:
            given = chosen(now)
            return next(iter(given.values())) if isinstance(given, dict) else given

        def moves(now: Place) -> list[tuple[Any, ...]]:
            rolls = []
            for chance, after, cost in outcomes(now):
                if self._is_offer(after):
                    rolls += [(chance * share, *decided) for share, *decided in outcomes(after)]
                else:
                    rolls.append((chance, after, cost))
            return rolls

        starts = [self.start, *(Place((state,)) for state in range(self._turn_states))]
        model = Model(explore_from(Game(self.start, moves, self.winner), starts))
        table = table_of(model)
        states = np.append([place.tokens[0] for place in model.states], self._goal)[table.square]
        model._table = replace(
            table,
            misses_turn=self.own.misses_turn[states],
            board_square=self.own.square[states],
            why_no_race=why_no_race(self.board),
        )
        return model

    # Many positions at once. Each is a column: the seat to move, its token, and the others in turn.

    def explore_from(self, starts: Any, most: float = math.inf) -> "ExploredBoard":
        """It numbers the states as `exploring.explore_from` would, by a breadth-first search."""
        own = self.own
        shape = self.seats, len(own.square), *[self._turn_states] * (self.seats - 1)
        widest = int(np.add.reduceat(own.rows.lengths[own.row], own.options.first[:-1]).max())
        at_once, room = _OUTCOMES_AT_ONCE // widest + 1, Room()
        numbers = np.zeros(math.prod(shape), np.int32)  # from 1, once found
        positions, waiting = np.asarray(starts), np.zeros((len(shape), 0), np.int32)
        found, reached, costs = [], [], list[Flags]()
        count = playing = outcomes = 0
        while True:
            keys = np.ravel_multi_index(tuple(positions), shape)
            fresh = np.flatnonzero(numbers[keys] == 0)
            fresh = np.sort(fresh[np.unique(keys[fresh], return_index=True)[1]])
            numbers[keys[fresh]], count = count + 1 + np.arange(len(fresh)), count + len(fresh)
            found.append(positions[:, fresh])
            reached.append(numbers[keys] - 1)
            going_on = found[-1][:, (found[-1][1:] != self._goal).all(axis=0)]
            playing, outcomes = playing + going_on.shape[1], outcomes + len(keys)
            if playing > most:
                raise TooLarge(f"its states are past the limit of {most:,}")
            if outcomes > _OUTCOMES_AT_ONCE:
                room.check(playing, outcomes)
            if not (waiting := np.hstack([waiting, going_on])).size:
                return self._explored(np.hstack(found), np.hstack(reached[1:]), np.hstack(costs))
            positions, ends_turn = self._after(waiting[:, :at_once])
            waiting = waiting[:, at_once:]
            costs.append(ends_turn)

    def _each_playing(self, positions: Indices) -> Indices:
        """As `_playing`."""
        state, square = positions[1], self.own.square
        joined = (square[positions[2:]] == square[state]).any(axis=0)
        return np.where(joined, self.own.rescued[state], state)

    def _after(self, positions: Indices) -> tuple[Indices, Flags]:
        """As `_move`, for every move of every option: where it leads, and if it ends the turn."""
        own, state = self.own, self._each_playing(positions)
        rows = own.options.take(state, own.row)
        moves = own.rows.subset(rows)
        alone, contested, mover_to, other_to = own.ways.take(own.rows.items(rows), axis=1)
        after = positions.take(moves.each(own.options.subset(state).owners()), axis=1)
        met = own.square[after[2:]] == contested
        after[1] = np.where(met.any(axis=0), mover_to, alone)
        after[2:] = np.where(met & (other_to != NOWHERE), other_to, after[2:])
        ends_turn = after[1] < self._turn_states
        after[0] = (after[0] + ends_turn) % self.seats
        after[1:] = np.where(ends_turn, np.roll(after[1:], -1, axis=0), after[1:])
        return after, ends_turn

    def _explored(self, positions: Indices, reached: Indices, ends_turn: Flags) -> "ExploredBoard":
        own, seat = self.own, positions[0]
        by_seat = 1 + (np.arange(self.seats)[:, None] - seat) % self.seats
        tokens = np.take_along_axis(positions, by_seat, axis=0).T
        is_over = (tokens == self._goal).any(axis=1)
        state = self._each_playing(positions[:, ~is_over])
        winners = (tokens[is_over] == self._goal).argmax(axis=1).astype(np.int32)
        numbers = np.where(is_over, WON + 1 - is_over.cumsum(), (~is_over).cumsum() - 1)
        targets = np.append(np.arange(len(state)), len(state) + winners[::-1])[numbers]
        rows = own.options.take(state, own.row)
        graph = Graph(
            seats=self.seats,
            mover=seat[~is_over].astype(np.int8),
            options=own.options.subset(state),
            outcomes=own.rows.subset(rows),
            target=targets.astype(np.int32)[reached],
            chance=own.rows.take(rows, own.chance),
            cost=ends_turn.view(np.uint8),
        )
        going_on, ended = tokens[~is_over], _places(tokens[is_over], seat[is_over])
        start = Place(tuple(going_on[0].tolist()), int(graph.mover[0]))
        return ExploredBoard(
            game=self,
            graph=graph,
            states=LazyStates(start, graph.size, partial(_places, going_on, graph.mover)),
            names=own.names[state],
            ended={place: number for number, place in enumerate(ended)},
            winners=winners,
            endings=endings_in(numbers.astype(np.int32)[reached]),
            odds=own.odds,
            odds_of=own.odds_of[rows],
            tokens=np.vstack([going_on, tokens[is_over][::-1]]),
            playing=state,
        )


def _places(tokens: Indices, seats: Indices) -> list[Place]:
    return list(map(Place, map(tuple, tokens.tolist()), seats.tolist()))


@dataclass(frozen=True, eq=False)
class ExploredBoard(Explored):
    game: BoardGame
    tokens: Indices
    """`[state, seat]`, with the ended states last and backwards."""
    playing: Indices
    """By state: that of `TokenOptions` whose options the mover has."""

    def progress_in(self, states: Indices) -> Floats:
        return self.game.own.square[self.tokens[states]].astype(float)

    def rolls(self) -> Flags:
        own, graph = self.game.own, self.graph
        misses = graph.outcomes.each(graph.options.each(own.misses_turn[self.playing]))
        return ~(misses | (self.tokens.max(axis=1) >= own.table.states)[self.reached])


def why_no_race(board: Board) -> str:
    """A model's tokens start together and never meet, so its races might be another game's."""
    rule = "hold: rescue" if board.rules.meeting == "share" else f"meeting: {board.rules.meeting}"
    if not board.tokens_meet and len(set(board.rules.starts)) < 2:
        return ""
    dropped = f"a race of it would drop '{rule if board.tokens_meet else 'starts'}'"
    return f"this is one player's best play alone, and {dropped}; race the board itself"
