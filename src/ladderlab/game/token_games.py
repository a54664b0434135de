"""A board of several tokens as a `Game`: for boards small enough to explore, and for functions.

It reads the moves of `game/tokens.py`. An option is the square that a token leaves. The foremost
is listed first, for greedy's ties: sides that always move their hindmost capture almost for ever.
"""

from collections.abc import Iterator
from math import comb, prod
from typing import Any, NamedTuple

from ladderlab.boards.model import Board
from ladderlab.game.games import MAX_STATES, BoardState, Game
from ladderlab.game.single_rolls import columns_of
from ladderlab.game.tokens import NONE, SEAT_BITS, compile_tokens

MAX_POSITIONS = 100_000
"""A race that might have more is not explored, as the compiled player is far quicker."""
Sides = tuple[tuple[int, ...], ...]
Outcome = tuple[float, "Position", int]


class Position(NamedTuple):
    steps: Sides
    misses: tuple[int, ...]
    seat: int = 0
    in_a_row: int = 0
    column: int | None = None
    """The roll, if the mover has to pick a token for it."""


class TokenGame(Game):
    rounds = True

    def __init__(self, board: Board, players: int) -> None:
        self.board, self._rules = board, compile_tokens(board, players)
        self.columns = columns_of(board.rules, board.rules.die)
        self._moves, self._squares = self._rules.moves.tolist(), self._rules.square.tolist()
        tokens, lengths = board.rules.tokens, (len(board.path(seat)) for seat in range(players))
        positions = players * prod(comb(length + tokens - 1, tokens) for length in lengths)
        self._homes = [(home,) * tokens for home in self._rules.home.tolist()]
        super().__init__(
            Position(tuple((s,) * tokens for s in self._rules.start.tolist()), (0,) * players),
            self._next,
            lambda now: now.seat if now.steps[now.seat] == self._homes[now.seat] else None,
            seats=players,
            mover=lambda now: now.seat,
            progress=lambda now: list(map(sum, now.steps)),
            max_states=MAX_STATES if positions <= MAX_POSITIONS else 0,
        )

    def seen(self, state: Position) -> BoardState:
        sides = zip(self._squares, state.steps, strict=True)
        tokens = tuple(tuple(sorted(square[step] for step in own)) for square, own in sides)
        roll = None if state.column is None else self.columns[state.column].roll
        return BoardState(tokens, state.seat, roll)

    def is_roll(self, state: Position, after: Position) -> bool:
        return state.column is None and not state.misses[state.seat]

    def _next(self, now: Position) -> Any:
        if now.misses[now.seat]:
            return [self._passed(1, now, now.steps, -1)]
        occupants: dict[int, int] = {}
        for seat, (square, own) in enumerate(zip(self._squares, now.steps, strict=True)):
            for step in own:
                occupants[square[step]] = occupants.get(square[step], 0) + (1 << SEAT_BITS * seat)
        if now.column is not None:
            return dict(self._options(now, now.column, occupants))
        outcomes: list[Outcome] = []
        for column, chance in enumerate(self._rules.chance.tolist()):
            is_void = now.in_a_row == 2 and self.columns[column].gives_extra_roll
            options = [] if is_void else list(self._options(now, column, occupants))
            ways = options[0][1] if options else [self._rolled(1, now, column, now.steps)]
            ways = [(1, now._replace(column=column), 0)] if options[1:] else ways
            outcomes += [(chance * share, after, cost) for share, after, cost in ways]
        return outcomes

    def _options(
        self, now: Position, column: int, occupants: dict[int, int]
    ) -> Iterator[tuple[int, list[Outcome]]]:
        squares = self._squares[now.seat]
        for left in dict.fromkeys(reversed(now.steps[now.seat])):
            index = (now.seat * len(squares) + left) * len(self.columns) + column
            ways, barred = [], 0.0
            while index != NONE and self._moves[index][4] != NONE:
                barred_by, takes, chance, square, step, index, missed, again = self._moves[index]
                if (there := occupants.get(square, 0)) & barred_by:
                    barred += chance
                    continue
                steps = self._moved(now, left, step, square if there & takes else NONE)
                again = again or (there & takes and self._rules.capture_rolls_again)
                ways.append(self._rolled(chance, now, column, steps, again, missed))
            if ways:
                stays = [self._rolled(barred, now, column, now.steps)] if barred else []
                yield squares[left], ways + stays

    def _moved(self, now: Position, left: int, reached: int, captured_on: int) -> Sides:
        sides = list(now.steps)
        for seat, square in enumerate(self._squares if captured_on != NONE else ()):
            start = int(self._rules.start[seat])
            sides[seat] = tuple(
                sorted(start if square[s] == captured_on else s for s in sides[seat])
            )
        own = [*now.steps[now.seat], reached]
        own.remove(left)
        sides[now.seat] = tuple(sorted(own))
        return tuple(sides)

    def _rolled(
        self,
        chance: float,
        now: Position,
        column: int,
        steps: Sides,
        again: Any = 0,
        missed: int = 0,
    ) -> Outcome:
        if steps[now.seat] == self._homes[now.seat]:
            return chance, Position(steps, now.misses, now.seat), 1
        extra = self.columns[column].gives_extra_roll
        in_a_row = (now.in_a_row + 1) * (extra and self._rules.third_ends_turn)
        if missed or in_a_row == 3 or not (extra or again):
            return self._passed(chance, now, steps, missed)
        return chance, Position(steps, now.misses, now.seat, in_a_row), 0

    def _passed(self, chance: float, now: Position, steps: Sides, missed: int) -> Outcome:
        misses = list(now.misses)
        misses[now.seat] += missed
        return chance, Position(steps, tuple(misses), (now.seat + 1) % self.seats), 1
