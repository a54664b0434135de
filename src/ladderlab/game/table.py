"""The move table: for each state, the outcomes of one roll, with their chances.

It is the transition matrix of one token alone, in sparse rows: a state has a move for each way
that its roll can go, and no others. Boards and models both compile to one. `meetings.py` says what
changes when there are other tokens.

Others ask which states start a turn (`starts_turn`) and which square a state is on (`square`), and
may rely on two things: the states that start a turn come first, and the first of those are the free
tokens on squares 0, 1, 2, ... A model's states count as squares.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ladderlab.base.errors import InputError
from ladderlab.boards.die import MAX_FACES, MAX_TOTAL_WEIGHT, Die
from ladderlab.boards.model import MAX_MOVES, Board
from ladderlab.game.rows import Flags as Flags
from ladderlab.game.rows import Floats as Floats
from ladderlab.game.rows import Indices as Indices
from ladderlab.game.rows import Integers as Integers
from ladderlab.game.rows import Rows

Weights = tuple[int | Fraction | float, ...]
"""The relative chance of each of a state's moves."""
MAX_TABLE_MOVES = 3 * MAX_MOVES
"""Extra rolls make three states of a square."""
_SIMPLE_DENOMINATOR = 10**7
"""A float such as 1 / 3 stands for the fraction that rounds to it, if that is this simple."""
_FLOAT_ROUNDING = 1e-15


class Relinking(NamedTuple):
    """A new jump from s to e sends each move that lands on s to `state_on[phase, e]` instead."""

    phase: Integers
    """By move: how far into its turn the roll leaves the token."""
    state_on: Integers
    """`[phase, square]`: the state of a free token."""
    ladder_chance: float
    """A new ladder takes only this share of those moves."""


class Moves(NamedTuple):
    """Each array has a value for each move, in the table's `rows`."""

    next: Integers
    landing: Integers
    """The square where the roll's own move ends, and so where a jump would be taken; or 0."""
    route: Integers
    """Which jumps are taken, as a number for `jump_uses`; 0 for none."""
    overshoots: Flags
    """Whether the roll is too high to finish with, so that it is lost or bounces."""
    column: Integers | None = None
    """None where that is each move's place in its row."""


@dataclass(frozen=True, eq=False)
class MoveTable:
    """A column is one way that a roll can go, and a state has at most one move in each.

    On most boards the columns are the die's faces. Doubles and luck split a face into several.
    """

    start: int
    """Where one token alone is set up."""
    goal: int
    """The state of having won. It leads to itself."""
    squares: int
    """The last square."""
    turn_states: int
    """How many states start a turn."""
    square: Integers
    """The token's square in each state."""
    rows: Rows
    """The moves of each state."""
    moves: Moves
    rolls: tuple[int, ...]
    """The roll that each column shows."""
    odds: Sequence[Weights]
    """The different ways in which states weigh their moves."""
    odds_of: Integers
    """Each state's entry in `odds`."""
    misses_turn: Flags
    """The states whose turn passes with no roll."""
    board: Board | None = None
    detours: Sequence[tuple[int, ...]] = ()
    """The jumps of each route past `squares`. Any other route is the start of a whole chain."""
    relinking: Relinking | None = None
    """None where one more jump would change more than that, so the board must be compiled anew."""
    variants: Mapping[str, Integers] = field(default_factory=dict)
    """Where the rules call for them. By move: `next` if it is "void" or its ladder is "declined",
    and in a model with several won states, the number of the one that it has "won", or a negative
    one. By state: whose row a token plays once it is "rescued"."""
    own_chances: Floats | None = None
    """In a model: the chances of the moves of the states before the goal, which its graph has."""
    board_square: Integers | None = None
    """In a model that was made from a board: the board's square in each state."""
    why_no_race: str = ""
    """Set where the table comes from a board on which tokens meet, but no longer says how."""

    @property
    def states(self) -> int:
        return len(self.square)

    @cached_property
    def starts_turn(self) -> Flags:
        return np.arange(self.states) < self.turn_states

    @cached_property
    def column(self) -> Integers:
        """By move."""
        return self.rows.places() if self.moves.column is None else self.moves.column

    @property
    def squares_are_states(self) -> bool:
        """Whether a token's square is all that there is to know about it."""
        return self.states == self.squares + 1

    def starts_for(self, players: int) -> list[int]:
        """Where each seat's token is set up."""
        return self.board.rules.starts_for(players) if self.board else [self.start] * players

    @property
    def common_start(self) -> int:
        """Where a captured token goes, whatever head start it had."""
        return self.board.rules.start if self.board else self.start

    def starting_on(self, square: int) -> "MoveTable":
        """The same game for a token that is set up on another square."""
        return self if square == self.start else replace(self, start=square)

    # Chances

    @cached_property
    def die(self) -> Die | None:
        """The columns as one die's faces, if every state weighs them alike."""
        if len(self.odds) > 1 or len(self.rolls) > MAX_FACES:
            return None
        weights = self.whole_weights(0)
        return Die(self.rolls, weights) if sum(weights) <= MAX_TOTAL_WEIGHT else None

    @cached_property
    def odds_rows(self) -> Rows:
        """A row for each entry of `odds`."""
        return Rows.of_lengths(np.array([len(weights) for weights in self.odds]))

    @cached_property
    def odds_as_chances(self) -> Floats:
        """In `odds_rows`."""
        totals = zip(self.odds, map(sum, self.odds), strict=True)
        return np.array([weight / total for weights, total in totals for weight in weights], float)

    @cached_property
    def odds_as_bounds(self) -> Floats:
        """In `odds_rows`: a uniform number picks the first move whose bound is above it."""
        sums = self.odds_rows.running_sums(self.odds_as_chances)
        return sums / self.odds_rows.each(sums[self.odds_rows.first[1:] - 1])

    def move_chances(self, states: Indices | None = None) -> Floats:
        """The chance of each move, of these states or of all."""
        entries = self.odds_of if states is None else self.odds_of[states]
        return self.odds_rows.take(entries, self.odds_as_chances)

    def matrix(self) -> csr_array:
        """The chance that one roll takes state i to state j."""
        return self.rows.matrix(self.moves.next, self.move_chances(), self.states)

    def whole_weights(self, state: int) -> tuple[int, ...]:
        """The exact chances of a state's moves, as whole numbers in proportion."""
        weights = [_as_fraction(weight) for weight in self.odds[self.odds_of[state]]]
        scale = math.lcm(*(weight.denominator for weight in weights))
        return tuple(int(weight * scale) for weight in weights)

    # Dense tables, `[state, column]`. One wide row widens all, so they are for kernels that
    # take only small games, and are made when such a kernel asks.

    def dense(self, by_move: NDArray[Any]) -> NDArray[Any]:
        """A column in which a state has no move repeats the move before it."""
        if self.rows.width == len(self.rolls):
            return by_move.reshape(self.states, -1)
        check_size(self.states * len(self.rolls))
        spans = np.diff(self.column, append=np.int32(0))
        spans[self.rows.first[1:] - 1] += len(self.rolls)
        return by_move.repeat(spans).reshape(self.states, -1)

    @cached_property
    def next(self) -> Integers:
        return self.dense(self.moves.next)

    @cached_property
    def landing(self) -> Integers:
        return self.dense(self.moves.landing)

    @cached_property
    def route(self) -> Integers:
        return self.dense(self.moves.route)

    @property
    def ends_turn(self) -> Flags:
        return self.next < self.turn_states

    # Jumps

    @property
    def routes(self) -> int:
        """One more than the highest number of a route."""
        return self.squares + 1 + len(self.detours)

    def jump_uses(self, by_route: Mapping[int, Any]) -> dict[int, Any]:
        """Uses of each jump by its start, given the uses of each route."""
        if self.board is None:
            return {}
        uses = self.board.uses_from_landings(by_route)
        for route, starts in enumerate(self.detours, self.squares + 1):
            for start in starts:
                uses[start] = uses[start] + by_route.get(route, 0)
        return uses

    def squares_lost(self) -> Integers:
        """By move: how far back from its landing the jumps and effects there leave the token."""
        lost = np.maximum(self.moves.landing - self.square[self.moves.next], 0)
        return lost * (self.moves.next != self.goal)

    def first_jump(self, routes: Integers) -> Integers:
        """The start of the first jump on each of these routes, or 0."""
        firsts = [*range(self.squares + 1), *(starts[0] for starts in self.detours)]
        return np.array(firsts, np.int32)[routes]


def with_options(tables: Sequence[MoveTable]) -> tuple[MoveTable, Integers]:
    """One table for a choice of dice at the start of each turn, and each die's offset in it.

    A token in state s that picks a die plays the row of s plus that offset. Whichever it picks,
    its turn ends in one of the first table's states.
    """
    first = tables[0]
    offsets, entries, columns = (
        Rows.of_lengths(np.array(sizes)).first[:-1]
        for sizes in zip(*((t.states, len(t.odds), len(t.rolls)) for t in tables), strict=True)
    )

    def joined(part: Callable[[MoveTable], Any], shifts: Any = None) -> Any:
        parts = list(map(part, tables))
        return np.concatenate(parts if shifts is None else list(map(np.add, parts, shifts)))

    def states(part: Callable[..., Any]) -> Any:
        return np.where(joined(part) < first.turn_states, joined(part), joined(part, offsets))

    variants = {}
    for name in first.variants.keys() & {"void", "declined"}:
        variants[name] = states(lambda table, name=name: table.variants[name])
    if "rescued" in first.variants:
        variants["rescued"] = joined(lambda table: table.variants["rescued"], offsets)
    return replace(
        first,
        square=joined(lambda table: table.square),
        rows=Rows.of_lengths(joined(lambda table: table.rows.lengths)),
        moves=Moves(
            next=states(lambda table: table.moves.next),
            landing=joined(lambda table: table.moves.landing),
            route=joined(lambda table: table.first_jump(table.moves.route)),
            overshoots=joined(lambda table: table.moves.overshoots),
            column=joined(lambda table: table.column, columns),
        ),
        rolls=tuple(roll for table in tables for roll in table.rolls),
        odds=[weights for table in tables for weights in table.odds],
        odds_of=joined(lambda table: table.odds_of, entries),
        misses_turn=joined(lambda table: table.misses_turn),
        detours=(),
        relinking=None,
        variants=variants,
    ), offsets


def check_size(moves: int) -> None:
    if moves > MAX_TABLE_MOVES:
        size = f"a table of {moves:,} moves is over the limit of {MAX_TABLE_MOVES:,}"
        raise InputError(f"{size}; use a smaller board or fewer special squares")


def _as_fraction(weight: int | Fraction | float) -> Fraction | int:
    if not isinstance(weight, float):
        return weight
    simple = Fraction(weight).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if math.isclose(simple, weight, rel_tol=_FLOAT_ROUNDING) else Fraction(weight)
