"""Models: games written as a Python function, and stored as sparse rows of (state, option).

Picking an option in each state makes a move table like a board's. The model's own states come
first in it, then the goal. A move that costs two turns or more leads through states that wait, and
one that costs none leads to a copy of its target in the middle of a turn.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown
from ladderlab.boards.model import Board
from ladderlab.game.compiler import compile_moves
from ladderlab.game.rows import Rows
from ladderlab.game.table import Integers, Moves, MoveTable, Weights

WON = -1
"""The first won state; the second is one less, and so on. In a table they are all the goal."""


class Listing(NamedTuple):
    """Flat lists of whole numbers, each in the order of the one before."""

    options: Any
    """By state: how many options it has."""
    outcomes: Any
    """By option: how many outcomes it has."""
    odds: Any
    """By option: the number of its chances."""
    targets: Any
    """By outcome: the next state, or a won one."""
    costs: Any


class _Added(NamedTuple):
    """The states after the goal."""

    waits_on: Integers
    waits_for: Integers
    """The state that follows each one that waits."""
    copies: Integers
    """The model's state behind each one in the middle of a turn."""


class OptionRows:
    """A row of outcomes for each (state, option). The goal and each state that waits have one."""

    def __init__(self, listing: Listing, odds: Sequence[Weights]) -> None:
        listing = Listing(*(np.asarray(values, np.int32) for values in listing))
        self._goal = goal = len(listing.options)
        following, added = _with_costs(listing, goal)
        waits_for = np.append(goal, added.waits_for)
        # A state that waits rolls as the start does, and goes the same way whatever comes.
        waits, width = np.ones(len(waits_for), np.int32), len(odds[0])
        self._odds, self._odds_of = odds, np.append(listing.odds, 0 * waits)
        self._rows = Rows.of_lengths(np.append(listing.outcomes, width * waits))
        self._next = np.append(following, waits_for.repeat(width)).astype(np.int32)
        self._won = None
        if listing.targets.min() < WON:
            self._won = np.append(WON - listing.targets, -waits.repeat(width))

        options = Rows.of_lengths(np.append(listing.options, waits))
        self._turn_states, self.most_options = len(options), int(listing.options.max())
        plays_as: Any = np.append(np.arange(len(options)), added.copies)
        self._first_option, self._options = options.first[plays_as], options.lengths[plays_as]
        squares: list[Any] = [np.arange(goal + 1), added.waits_on, added.copies]
        self._square = np.concatenate(squares).astype(np.int32)

    def table(self, picked: Any) -> MoveTable:
        """With this option picked, in all states or in each. A state with fewer takes its last."""
        option = self._first_option + np.minimum(picked, self._options - 1)
        rows, misses_turn = self._rows.subset(option), np.zeros(len(option), bool)
        misses_turn[self._goal + 1 : self._turn_states] = True
        no_jumps, never = (np.broadcast_to(none, rows.size) for none in (np.int32(0), False))
        return MoveTable(
            start=0,
            goal=self._goal,
            squares=self._goal,
            turn_states=self._turn_states,
            square=self._square,
            rows=rows,
            moves=Moves(self._rows.take(option, self._next), no_jumps, no_jumps, never),
            rolls=tuple(range(1, self._rows.lengths.max() + 1)),
            odds=self._odds,
            odds_of=self._odds_of[option],
            misses_turn=misses_turn,
            variants={} if self._won is None else {"won": self._rows.take(option, self._won)},
        )


def _with_costs(listing: Listing, goal: int) -> tuple[Integers, _Added]:
    """The table's state after each outcome, and the states that had to be added."""
    targets = np.where(listing.targets <= WON, goal, listing.targets)
    longest_wait = np.zeros(goal + 1, np.int32)
    slow = np.flatnonzero(listing.costs > 1)
    np.maximum.at(longest_wait, targets[slow], listing.costs[slow] - 1)
    # A target's waiting states lie together: one turn left to wait, then two, and so on.
    first_wait = goal + 1 + np.cumsum(longest_wait) - longest_wait
    waits_on = np.repeat(np.arange(goal + 1, dtype=np.int32), longest_wait)
    waits = goal + 1 + np.arange(len(waits_on))
    waits_for = np.where(waits == first_wait[waits_on], waits_on, waits - 1)

    free = (listing.costs == 0) & (targets != goal)  # the winning turn always counts
    copies, copy = np.unique(targets[free], return_inverse=True)
    following = targets.copy()
    following[slow] = first_wait[targets[slow]] + listing.costs[slow] - 2
    following[free] = goal + 1 + len(waits) + copy
    return following, _Added(waits_on, waits_for, copies)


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


def ends_of(model: Model) -> list[Any]:
    """The won states, by their numbers."""
    return list(model._won_numbers)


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
