"""A board's move tables as one model, with a state for each moment at which the player decides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ladderlab.boards.model import Board
from ladderlab.game.exploring import explore_from
from ladderlab.game.models import Model, table_of
from ladderlab.game.table import MoveTable

CLIMB, DECLINE = "climb", "decline"


class Token(NamedTuple):
    """One of the tables' states. In the middle of a turn it has the die that was picked."""

    state: int
    die: int | None = None


class Offer(NamedTuple):
    """A token at the foot of a ladder that it may decline."""

    foot: int
    climbed: Token
    declined: Token


def board_as_model(tables: Sequence[MoveTable]) -> Model:
    """The options are the dice at the start of a turn, and CLIMB or DECLINE at an `Offer`."""
    return _explored(tables[0], _moves_in(tables))


def under_choices(tables: Sequence[MoveTable], policy: Mapping[Any, Any]) -> Model:
    """The game with every choice made by a policy for `board_as_model`.

    It is still the board's game: a step is a roll, a missed turn has none, and the leader is the
    token on the higher square.
    """
    first, options = tables[0], _moves_in(tables)

    def chosen(now: Token | Offer) -> Any:
        return options(now) if policy[now] is None else options(now)[policy[now]]

    def moves(now: Token) -> list[tuple[Any, ...]]:
        return [
            (chance, *(chosen(after)[0][1:] if isinstance(after, Offer) else (after, cost)))
            for chance, after, cost in chosen(now)
        ]

    model = _explored(first, moves)
    table, tokens = table_of(model), [*model.states, Token(first.goal)]
    squares = np.array([tables[token.die or 0].square[token.state] for token in tokens])
    misses = np.array([token.die is None and first.misses_turn[token.state] for token in tokens])
    assert first.board
    table = replace(
        table,
        misses_turn=misses[table.square],
        board_square=squares[table.square],
        why_no_race=_why_no_race(first.board),
    )
    return replace(model, _table=table)


def _explored(table: MoveTable, moves: Callable[[Any], Any]) -> Model:
    starts = [Token(square) for square in (table.start, *range(table.squares + 1))]
    return explore_from(starts, moves, lambda now: now == Token(table.goal))


def _moves_in(tables: Sequence[MoveTable]) -> Callable[[Token | Offer], Any]:
    first = tables[0]

    def token(state: int, die: int) -> Token:
        return Token(state) if state < first.turn_states else Token(state, die)

    def arriving(chance: Any, after: Token) -> tuple[Any, Token, int]:
        return chance, after, int(after.die is None)

    def roll(state: int, die: int) -> list[tuple[Any, ...]]:
        table = tables[die]
        weights, own = table.whole_weights(state), table.rows.of(state)
        climbed, declined = table.moves.next, table.variants.get("declined", table.moves.next)
        moves = zip(weights, climbed[own].tolist(), declined[own].tolist(), strict=True)
        outcomes: list[tuple[Any, ...]] = []
        for weight, up, down in moves:
            chance, offer = Fraction(weight, sum(weights)), (token(up, die), token(down, die))
            foot = int(table.square[down])
            outcomes.append(
                arriving(chance, offer[0]) if up == down else (chance, Offer(foot, *offer), 0)
            )
        return outcomes

    def moves(now: Token | Offer) -> Any:
        if isinstance(now, Offer):
            return {CLIMB: [arriving(1, now.climbed)], DECLINE: [arriving(1, now.declined)]}
        if now.die is None:
            return {die: roll(now.state, die) for die in range(len(tables))}
        return roll(now.state, now.die)

    return moves


def _why_no_race(board: Board) -> str:
    """A model's tokens never meet, so its races would be those of another game."""
    if not board.tokens_meet:
        return ""
    rule = "hold: rescue" if board.rules.meeting == "share" else f"meeting: {board.rules.meeting}"
    fix = "use solve_choices(board).race for two players, or pick one 'die'"
    if board.rules.optional_ladders:
        fix = "set optional_ladders: false"
    return f"this is one player's best play alone, and a race of it would drop '{rule}'; {fix}"
