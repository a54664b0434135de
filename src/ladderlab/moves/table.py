"""The move table: what each roll does in each state. Boards and models both compile to one.

Its encoding is its own. Others ask which states start a turn (`starts_turn`) and which square a
state is on (`square`), and may rely on two things: the states that start a turn come first, and
the first of those are the free tokens on squares 0, 1, 2, ... A model's states count as squares.

The table is one token's, alone. `meetings.py` says what changes when there are others.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.board.die import MAX_FACES, MAX_TOTAL_WEIGHT, Die
from ladderlab.board.model import Board

Integers = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Weights = tuple[int | Fraction | float, ...]
"""The relative chance of each column. Columns past its end have none."""
_SIMPLE_DENOMINATOR = 10**7
"""A float such as 1 / 3 stands for the fraction that rounds to it, if that is this simple."""


class Relinking(NamedTuple):
    """A new jump from s to e sends each move that lands on s to `state_on[phase, e]` instead."""

    phase: Integers
    """`[state, column]`: how far into its turn the roll leaves the token."""
    state_on: Integers
    """`[phase, square]`: the state of a free token."""


@dataclass(frozen=True, eq=False)
class MoveTable:
    """Two-dimensional arrays are `[state, column]`. A column is one way that a roll can go.

    On most boards the columns are the die's faces. Doubles and luck split a face into several.
    A column with no chance in some state leads where one of that state's other columns does.
    """

    start: int
    goal: int
    """The state of having won. It leads to itself."""
    squares: int
    """The last square."""
    turn_states: int
    """How many states start a turn."""
    square: Integers
    """The token's square in each state."""
    next: Integers
    rolls: tuple[int, ...]
    """The roll that each column shows."""
    odds: Sequence[Weights]
    """The different ways in which states weigh the columns."""
    odds_of: Integers
    """Each state's entry in `odds`."""
    misses_turn: Flags
    """The states whose turn passes with no roll."""
    landing: Integers
    """The square where the roll's own move ends, and so where a jump would be taken; or 0."""
    route: Integers
    """Which jumps are taken, as a number for `jump_uses`; 0 for none."""
    overshoots: Flags
    """Whether the roll is too high to finish with, so that it is lost or bounces."""
    board: Board | None = None
    detours: Sequence[tuple[int, ...]] = ()
    """The jumps of each route past `squares`. Any other route is the start of a whole chain."""
    relinking: Relinking | None = None
    """None where one more jump would change more than that, so the board must be compiled anew."""
    variants: Mapping[str, Integers] = field(default_factory=dict)
    """Where the rules call for them: `next` if the move is "void" or its ladder is "declined",
    and by state, whose row a token plays once it is "rescued". A model with several won states has
    the number of the one that each move from its own states has "won", or a negative one."""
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

    @property
    def ends_turn(self) -> Flags:
        return self.next < self.turn_states

    @property
    def squares_are_states(self) -> bool:
        """Whether a token's square is all that there is to know about it."""
        return self.states == self.squares + 1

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
    def odds_as_chances(self) -> Floats:
        """`[entry of odds, column]`."""
        chances = np.zeros((len(self.odds), len(self.rolls)))
        for row, weights in zip(chances, self.odds, strict=True):
            total = sum(weights)
            row[: len(weights)] = [weight / total for weight in weights]
        return chances

    def chances(self, states: NDArray[np.integer] | None = None) -> Floats:
        """The chance of each column, in these states or in all."""
        if len(self.odds) == 1:
            rows = self.states if states is None else len(states)
            return np.broadcast_to(self.odds_as_chances, (rows, len(self.rolls)))
        return self.odds_as_chances[self.odds_of if states is None else self.odds_of[states]]

    def whole_weights(self, state: int) -> tuple[int, ...]:
        """A state's exact chances, as whole numbers in proportion."""
        weights = [_as_fraction(weight) for weight in self.odds[self.odds_of[state]]]
        scale = math.lcm(*(weight.denominator for weight in weights))
        padding = (0,) * (len(self.rolls) - len(weights))
        return (*(int(weight * scale) for weight in weights), *padding)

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

    def first_jump(self, routes: Integers) -> Integers:
        """The start of the first jump on each of these routes, or 0."""
        firsts = [*range(self.squares + 1), *(starts[0] for starts in self.detours)]
        return np.array(firsts, np.int32)[routes]


def _as_fraction(weight: int | Fraction | float) -> Fraction | int:
    if not isinstance(weight, float):
        return weight
    simple = Fraction(weight).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if math.isclose(simple, weight, rel_tol=1e-15) else Fraction(weight)
