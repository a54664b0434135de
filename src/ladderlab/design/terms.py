"""The terms of a brief, each checked on its own. `docs/designing.md` describes the file."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Listed, Schema, Text, Whole, listed
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import in_minutes
from ladderlab.boards.rules import Rules
from ladderlab.design import goals
from ladderlab.design.geometry import count_crossings, empty_thirds
from ladderlab.design.goals import Goal, Quantity, quantity
from ladderlab.design.values import Figures, Pinned, Placed, Players, QuantityName, Range

MAX_KEPT = 10
_USUAL_TOLERANCE = 0.005
_JUMPS_TO_A_TIDY_CROSSING = 4


class Terms(Schema):
    """The board's frame, goals for its figures, limits on its jumps, and the search's effort."""

    title: Text = ""
    squares: Whole = 100
    columns: Whole = 0
    goal: Whole | None = None
    special: dict[Any, Any] = Field(default_factory=dict)
    labels: dict[Any, Any] = Field(default_factory=dict)
    place: Annotated[tuple[Placed, ...], Listed] = ()
    rules: Rules = Field(default_factory=Rules)
    players: Players = 2
    seconds_per_turn: Annotated[float, Field(gt=0)] = 10.0

    targets: Figures = Field(default_factory=dict)
    tolerances: Figures = Field(default_factory=dict)
    weights: Figures = Field(default_factory=dict)
    at_least: Figures = Field(default_factory=dict)
    at_most: Figures = Field(default_factory=dict)
    minimise: QuantityName | None = None
    maximise: QuantityName | None = None

    ladders: Range | None = None
    snakes: Range | None = None
    jumps: Range | None = None
    lengths: Range | None = None
    span_rows: bool = True
    shared_ends: bool = False
    first_and_last: bool = False
    pinned: Pinned = Field(default_factory=dict)
    forbidden: Annotated[tuple[Whole, ...], Listed] = ()
    crossings: Annotated[Whole, Field(ge=0, le=10**9)] | None = None
    tidy: bool = False

    chains: Annotated[Whole, Field(ge=1, le=1000)] = 4
    iterations: Annotated[Whole, Field(ge=1, le=10**11)] | None = None
    keep: Annotated[Whole, Field(ge=1, le=MAX_KEPT)] = 3

    def as_dict(self) -> dict[str, Any]:
        """Plain values that `parse` reads back."""
        whole_frame = self.frame.as_dict()
        fixed = {key: dict(whole_frame[key]) for key in ("special", "labels") if key in whole_frame}
        fixed_goal = {"goal": self.goal} if self.frame.goal else {}
        usual = self.model_dump(mode="json", exclude={"goal", "special", "labels"})
        parts = {"rules": self.rules.as_dict(), "place": [kind.as_written() for kind in self.place]}
        return usual | parts | fixed_goal | fixed

    @cached_property
    def frame(self) -> Board:
        """The board with only its pinned jumps."""
        try:
            fixed: dict[str, Any] = {
                "goal": self.goal,
                "special": self.special,
                "labels": self.labels,
            }
            return Board(self.squares, self.pinned, self.rules, columns=self.columns, **fixed)
        except InputError as error:
            key = tuple("pinned" if part == "jumps" else part for part in error.key)
            raise InputError(str(error), key) from None

    @cached_property
    def goals(self) -> tuple[Goal, ...]:
        def about(name: str) -> tuple[Quantity, float]:
            return quantity(name), self.weights.get(name, 1.0)

        held = bool(self.minimise or self.maximise)
        made = [
            goals.target(*about(name), wanted, self._tolerance(name), held)
            for name, wanted in self.targets.items()
        ]
        made += [goals.bound(*about(n), "at_least", limit) for n, limit in self.at_least.items()]
        made += [goals.bound(*about(n), "at_most", limit) for n, limit in self.at_most.items()]
        if self.minimise:
            made.append(goals.extreme(*about(self.minimise), "minimise"))
        if self.maximise:
            made.append(goals.extreme(*about(self.maximise), "maximise"))
        return tuple(made)

    @cached_property
    def excitement(self) -> set[str]:
        """The measures of excitement that have a goal."""
        return {goal.quantity.name for goal in self.goals if goal.quantity.is_excitement}

    def players_for(self, what: Quantity) -> range:
        """Each number of players for which a goal for this quantity must hold."""
        counts = listed(self.players if what.in_minutes else 2 if what.is_excitement else 1)
        return range(counts[0], counts[-1] + 1)

    @cached_property
    def to_place(self) -> list[Placed]:
        """An entry for each special square that is to be placed."""
        return [kind for kind in self.place for _ in range(kind.count)]

    @property
    def rescue_squares(self) -> int:
        return sum(each.hold == "rescue" for each in (*self.frame.special.values(), *self.to_place))

    @property
    def tokens_meet(self) -> bool:
        return self.frame.tokens_meet or self.rescue_squares > 0

    @property
    def turns_are_rolls(self) -> bool:
        """Whether no rule or square gives an extra roll, or takes a turn away."""
        squares = (*self.frame.special.values(), *self.to_place)
        uneven = any(each.miss_turns or each.roll_again for each in squares)
        return not (uneven or self.rescue_squares) and self.rules.extra_roll_on is None

    def one_step(self, what: Quantity) -> float:
        """A roll in minutes, or else a turn."""
        return in_minutes(1, self.seconds_per_turn) if what.in_minutes else 1

    def _tolerance(self, name: str) -> float:
        what = quantity(name)
        grain = self.one_step(what) / 2 if what.share else 0  # a quantile is a whole number of them
        return self.tolerances.get(name, max(_USUAL_TOLERANCE * self.targets[name], grain))

    @property
    def ladder_range(self) -> tuple[int, int]:
        return self._range_of_kind(self.ladders, self.frame.ladders)

    @property
    def snake_range(self) -> tuple[int, int]:
        return self._range_of_kind(self.snakes, self.frame.snakes)

    def _range_of_kind(
        self, asked: tuple[int, int] | None, pinned: dict[int, int]
    ) -> tuple[int, int]:
        needed = len(pinned) + (empty_thirds(pinned, self.squares) if self.tidy else 0)
        fewest, most = asked or self._usual_range(needed)
        return max(fewest, needed * self.tidy), most

    def _usual_range(self, needed: int) -> tuple[int, int]:
        """Five to ten for 100 squares, as psrikanthm has it, and in proportion up to 1,000."""
        if self.jumps:
            return 0, self.jumps[1]
        squares = min(self.squares, 1000)
        return squares // 20, max(squares // 10, needed, 1)

    @property
    def jump_range(self) -> tuple[int, int]:
        """The fewest and most jumps of both kinds together."""
        fewest, most = map(sum, zip(self.ladder_range, self.snake_range, strict=True))
        asked = self.jumps or (fewest, most)
        return max(fewest, asked[0]), min(most, asked[1], self.squares)

    @property
    def length_range(self) -> tuple[int, int]:
        shortest, longest = self.lengths or (1, self.squares)
        return max(shortest, 1), min(longest, self.squares - 1)

    @cached_property
    def most_crossings(self) -> int | None:
        if self.crossings is not None or not self.tidy:
            return self.crossings
        among_pinned = count_crossings(self.pinned, self.frame.columns)
        return among_pinned + self.jump_range[1] // _JUMPS_TO_A_TIDY_CROSSING

    @cached_property
    def closed(self) -> frozenset[int]:
        """The squares that no jump but a pinned one may touch."""
        return self.closed_on(self.frame)

    def closed_on(self, board: Board) -> frozenset[int]:
        """As `closed`, once special squares are placed. A label would pass to a jump from it."""
        ends = () if self.first_and_last else (1, self.rules.start, self.squares)
        special, goal = board.special, board.goal or 0
        # Under `chain_jumps`, a jump from where an effect ends could close a loop.
        sent_to = [
            end for square, effects in special.items() for end in effects.destinations(square)
        ]
        linked = sent_to if self.rules.chain_jumps else []
        return frozenset({*self.forbidden, *ends, goal, *special, *board.labels, *linked} - {0})
