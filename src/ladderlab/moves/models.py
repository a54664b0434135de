"""Models: games written as a Python function, and compiled to the same table as a board."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ladderlab.board.model import Board
from ladderlab.errors import InputError
from ladderlab.moves.compiler import compile_moves
from ladderlab.moves.model_tables import OptionRows
from ladderlab.moves.table import Flags, Integers, MoveTable
from ladderlab.reading.fields import as_whole, shown

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A game that `explore` has mapped out."""

    states: Sequence[Any]
    """The states in which the game goes on, in the order found. The start is the first."""
    _won_numbers: Mapping[Any, int]
    _numbers: Mapping[Any, int]
    _options: Sequence[tuple[Hashable, ...]]
    _rows: OptionRows
    _table: MoveTable | None
    """None while there are choices to make."""

    @cached_property
    def won_states(self) -> frozenset[Any]:
        return frozenset(self._won_numbers)

    def __repr__(self) -> str:
        choices = ", with choices" * offers_choices(self)
        size = f"{len(self.states):,} state{'s' * (len(self.states) > 1)}"
        return f"<Model: {size} from {shown(self.states[0])}{choices}>"


class ByState(Mapping[Any, Value]):
    """A value for each of a model's states; `when_won` is that of any won state."""

    def __init__(
        self, model: Model, values: Sequence[Value], when_won: Value | None = None
    ) -> None:
        self._model, self._values, self._when_won = model, values, when_won

    def __getitem__(self, state: Any) -> Value:
        if self._when_won is not None and state in self._model.won_states:
            return self._when_won
        return self._values[self._model._numbers[state]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._model.states)

    def __len__(self) -> int:
        return len(self._model.states)

    def __repr__(self) -> str:
        first = ", ".join(f"{state!r}: {self[state]!r}" for state in self._model.states[:5])
        return f"{{{first}{', ...' * (len(self) > 5)}}}"


def check_game(game: object) -> None:
    if not isinstance(game, Board | Model):
        fix = "get one from ladderlab.read_board, or a model from ladderlab.explore"
        raise InputError(f"{shown(game)} is not a Board; {fix}")


def offers_choices(model: Model) -> bool:
    return model._table is None


def table_of(game: Board | Model) -> MoveTable:
    """The move table of a game in which the player has nothing to decide."""
    check_game(game)
    if isinstance(game, Board):
        return compile_moves(game)
    if game._table is None:
        fix = "use solve_choices, whose `game` is the model under best play"
        raise InputError(f"this model offers choices; {fix}")
    return game._table


def square_of(game: Board | Model, position: Any) -> int:
    """The table's square for a square of a board, or a state of a model."""
    if isinstance(game, Model):
        if isinstance(position, Hashable) and position in game._numbers:
            return game._numbers[position]
        if isinstance(position, Hashable) and position in game.won_states:
            return len(game.states)
        raise InputError(
            f"the model never reaches state {shown(position)}; use one of its `states`"
        )
    square = as_whole(position)
    if square is None or not 0 <= square <= game.squares:
        raise InputError(f"square {shown(position)} is off the board; use 0 to {game.squares}")
    return square


def _won_by(model: Model) -> Integers:
    """By move: the number of the won state that it leads to; negative if none."""
    table = table_of(model)
    if "won" in table.variants:
        return table.variants["won"]
    return np.where(table.square[table.moves.next] == table.goal, 0, -1)


def moves_to(game: Board | Model, table: MoveTable, position: Any) -> Flags:
    """By move: whether it ends on this square, or in this state of a model."""
    square = square_of(game, position)
    arrives = table.square[table.moves.next] == square
    if isinstance(game, Model) and square == table.goal:
        arrives &= _won_by(game) == game._won_numbers[position]
        arrives &= table.rows.each(~table.misses_turn & (table.square != table.goal))
    return arrives


def states_after(model: Model, squares: list[int], rolls: list[int]) -> list[Any]:
    """The model's own states along a won game, from the table's squares and rolls."""
    won = _won_by(model)[table_of(model).rows.of([0, *squares][-2])][: rolls[-1]][-1]
    return [*(model.states[square] for square in squares[:-1]), list(model._won_numbers)[won]]


def option_tables(model: Model) -> Iterator[MoveTable]:
    """A table for each state's first option, its second, ... One with fewer repeats its last."""
    if model._table is not None:
        return iter([model._table])
    return map(model._rows.table, range(model._rows.most_options))


def option_names(model: Model, picked: Sequence[int]) -> list[Hashable]:
    """What the model calls the option picked in each state; None where it offers none."""
    pairs = zip(model._options, picked, strict=False)
    return [names[min(pick, len(names) - 1)] if names else None for names, pick in pairs]


def under_policy(model: Model, picked: Any) -> Model:
    """The model with no choices left, given the option to pick in each of its tables' states."""
    table = model._table or model._rows.table(picked)
    return replace(model, _options=[()] * len(model.states), _table=table)
