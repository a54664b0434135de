"""A brief: what board is wanted. `docs/designing.md` describes the file."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Listed, Schema, Text, Whole, known_keys, listed, shown, whole
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import in_minutes
from ladderlab.boards.rules import Rules
from ladderlab.boards.special import Card, Effects
from ladderlab.design import goals
from ladderlab.design.contradictions import MAX_PLACED, check_brief, require_goals
from ladderlab.design.geometry import count_crossings, empty_thirds
from ladderlab.design.goals import Goal, Quantity, quantity
from ladderlab.formats.documents import Document, read_document

MAX_PLAYERS, MAX_JUMPS, MAX_KEPT = 30, 2000, 10
_USUAL_TOLERANCE = 0.005
_JUMPS_TO_A_TIDY_CROSSING = 4
_AS_ON_A_BOARD = ("goal", "special", "labels", "cards", "track")


def _range(value: Any) -> tuple[int, int]:
    ends = [whole(end) for end in listed(value)]
    if len(ends) not in (1, 2) or not 0 <= ends[0] <= ends[-1] <= 10**9:
        raise InputError(f"{shown(value)} is not a range; write [fewest, most], or one number")
    return ends[0], ends[-1]


def _players(value: Any) -> int | tuple[int, int]:
    """One number or a range, which may be written as on a box: `2 to 4`, or `2-4`."""
    words = re.split(r"(?<=\d)\s*(?:to|[-–])\s*", value) if isinstance(value, str) else value
    fewest, most = _range(words)
    if fewest < 1 or most > MAX_PLAYERS:
        raise InputError(f"cannot design for {shown(value)} players; use 1 to {MAX_PLAYERS}")
    return fewest if fewest == most else (fewest, most)


def _by_quantity(values: Any) -> dict[str, Any]:
    if not isinstance(values, Mapping | None):
        raise InputError(f"{shown(values)} names no quantity; write it as {{mean: 45}}")
    tidy: dict[str, Any] = {}
    for key, value in (values or {}).items():
        try:
            name = quantity(key).name
        except InputError as error:
            raise InputError(str(error), (key,)) from None
        if name in tidy:
            raise InputError(f"'{name}' is given twice; keep one", (key,))
        if isinstance(value, bool):
            raise InputError(f"{value} is not a number; write one, such as 45", (key,))
        percent = quantity(name).is_chance and re.fullmatch(r"(\d+\.?\d*) ?%", str(value))
        tidy[name] = float(percent[1]) / 100 if percent else value
    return dict(sorted(tidy.items()))


def _pinned(jumps: Any) -> dict[int, int]:
    pairs = list(jumps.items()) if isinstance(jumps, Mapping) else listed(jumps)
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        raise InputError(f"{shown(jumps)} is not a list of jumps; write {{start: end}}")
    pinned = {whole(start): whole(end) for start, end in pairs}
    if len(pinned) < len(pairs):
        raise InputError("two pinned jumps start on one square; keep one")
    return dict(sorted(pinned.items()))


Range = Annotated[tuple[int, int], BeforeValidator(_range)]
Players = Annotated[int | tuple[int, int], BeforeValidator(_players)]
Pinned = Annotated[dict[int, int], BeforeValidator(_pinned)]
Figures = Annotated[dict[str, Annotated[float, Field(ge=0, le=1e9)]], BeforeValidator(_by_quantity)]
QuantityName = Annotated[str, BeforeValidator(lambda name: quantity(name).name)]


class Placed(Card):
    """A kind of special square, of which the designer is to place `count`."""

    count: Annotated[Whole, Field(ge=0, le=MAX_PLACED)] = 1

    @model_validator(mode="after")
    def _has_an_effect(self) -> Self:
        if not self.as_dict():
            raise InputError("this square does nothing; give it an effect, such as 'miss_turns: 1'")
        return self


class Brief(Schema):
    """The board's frame, goals for its figures, limits on its jumps, and the search's effort."""

    title: Text = ""
    squares: Whole = 100
    columns: Whole = 0
    goal: Whole | None = None
    special: dict[Any, Any] = Field(default_factory=dict)
    labels: dict[Any, Any] = Field(default_factory=dict)
    cards: Any = Field(default_factory=dict)
    track: Any = "rows"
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
    ladder_length: Range | None = None
    snake_length: Range | None = None
    span_rows: bool | None = None
    shared_ends: bool = False
    first_and_last: bool = False
    pinned: Pinned = Field(default_factory=dict)
    forbidden: Annotated[tuple[Whole, ...], Listed] = ()
    crossings: Annotated[Whole, Field(ge=0, le=10**9)] | None = None
    tidy: bool = False

    chains: Annotated[Whole, Field(ge=1, le=1000)] = 4
    iterations: Annotated[Whole, Field(ge=1, le=10**11)] | None = None
    keep: Annotated[Whole, Field(ge=1, le=MAX_KEPT)] = 3

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check_brief(self)
        if self.jump_range[1] > MAX_JUMPS:
            raise InputError(f"over {MAX_JUMPS:,} jumps are allowed; set a lower most", ("jumps",))
        return self

    def changed(self, /, **changes: Any) -> "Brief":
        """This brief with some keys replaced."""
        return Brief.parse(self.as_dict() | changes)

    def as_dict(self) -> dict[str, Any]:
        """Plain values that `parse` reads back."""
        frame = self.frame.as_dict()
        fixed = {key: frame[key] for key in _AS_ON_A_BOARD if key in frame}
        fixed |= {key: dict(frame[key]) for key in ("special", "labels") if key in frame}
        usual = self.model_dump(mode="json", exclude=set(_AS_ON_A_BOARD))
        parts = {"rules": self.rules.as_dict(), "place": [kind.as_written() for kind in self.place]}
        return usual | parts | fixed

    @cached_property
    def frame(self) -> Board:
        """The board with only its pinned jumps."""
        try:
            fixed = {key: getattr(self, key) for key in _AS_ON_A_BOARD}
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

    @cached_property
    def seating_goals(self) -> list[Goal]:
        """The goals that the designer chooses `starts` for; none if the rules give them."""
        return [g for g in self.goals if g.quantity.name == "seat_gap" and not self.rules.starts]

    def players_for(self, what: Quantity) -> range:
        """Each number of players for which a goal for this quantity must hold."""
        counts = listed(self.players if what.of_all_players else 2 if what.is_excitement else 1)
        return range(counts[0], counts[-1] + 1)

    @cached_property
    def to_place(self) -> list[Placed]:
        """An entry for each special square that is to be placed."""
        return [kind for kind in self.place for _ in range(kind.count)]

    def with_cards(self, square: Effects) -> list[Effects]:
        """A special square's own effects, and those of each card that it may draw."""
        return [square, *(card for card in self.frame.cards.get(square.draw, ()) if card.count)]

    @cached_property
    def effects(self) -> list[list[Effects]]:
        """`with_cards`, for each special square that is fixed or to be placed."""
        return list(map(self.with_cards, (*self.frame.special.values(), *self.to_place)))

    @property
    def rescue_squares(self) -> int:
        return sum(any(way.hold == "rescue" for way in ways) for ways in self.effects)

    @property
    def tokens_meet(self) -> bool:
        return self.frame.tokens_meet or self.rescue_squares > 0

    @property
    def turns_are_rolls(self) -> bool:
        """Whether no rule or square gives an extra roll, or takes a turn away."""
        uneven = any(way.miss_turns or way.roll_again for ways in self.effects for way in ways)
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

    def length_range(self, rises: bool) -> tuple[int, int]:
        """The shortest and longest ladder, or snake. A bound on the worst setback limits snakes."""
        own = self.ladder_length if rises else self.snake_length
        shortest, longest = own or self.lengths or (1, self.squares)
        worst = longest if rises else int(self.at_most.get("worst_setback", longest))
        return max(shortest, 1), min(longest, worst, self.squares - 1)

    def length_key(self, rises: bool) -> str:
        """The key that gives that range."""
        own = "ladder_length" if rises else "snake_length"
        return own if getattr(self, own) else "lengths"

    @property
    def spans_rows(self) -> bool:
        return self.frame.track == "rows" and self.span_rows is not False

    @cached_property
    def most_crossings(self) -> int | None:
        if self.crossings is not None or not self.tidy:
            return self.crossings
        among_pinned = count_crossings(self.frame)
        return among_pinned + self.jump_range[1] // _JUMPS_TO_A_TIDY_CROSSING

    @cached_property
    def closed(self) -> frozenset[int]:
        """The squares that no jump but a pinned one may touch."""
        return self.closed_on(self.frame)

    def closed_on(self, board: Board) -> frozenset[int]:
        """As `closed`, once squares and starts are placed. A label would pass to a jump from it."""
        ends = () if self.first_and_last else (1, self.rules.start, self.squares)
        head_starts = set(board.rules.starts) - {self.rules.start}
        # Under `chain_jumps`, a jump from where an effect ends could close a loop.
        chained = board.possible_effects() if self.rules.chain_jumps else ()
        linked = [end for square, effects in chained for end in effects.destinations(square)]
        marked = {board.goal or 0, *board.special, *board.labels, *head_starts}
        return frozenset({*self.forbidden, *ends, *marked, *linked} - {0})

    def placed_on(self, board: Board) -> list[int]:
        """The special squares that the designer has put on a board."""
        return [square for square in board.special if square not in self.frame.special]

    def may_place(self, board: Board, square: int) -> bool:
        """Whether a placed special square may lie here."""
        crowded = self.tidy and (square - 1 in board.special or square + 1 in board.special)
        touched = square in (*board.jumps, *board.jumps.values(), *board.rules.starts)
        return 0 < square < board.squares and not (crowded or touched or square in self.closed)


def read_brief(path: str | os.PathLike[str]) -> Brief:
    """Read a brief from a YAML or JSON file, and refuse one that contradicts itself."""
    return _from_document(read_document(Path(path)))


def read_study_brief(path: Path, seconds_per_turn: float) -> Brief:
    """A brief for the pipeline: it must have goals, and by default the config times its turns."""
    document = read_document(path)
    brief = _from_document(document, seconds_per_turn=seconds_per_turn)
    with document.blamed():
        require_goals(brief)
    return brief


def _from_document(document: Document, **defaults: Any) -> Brief:
    with document.blamed():
        if not isinstance(document.data, dict) or not document.data:
            raise InputError("this holds no brief; start with 'targets: {mean: 45}'")
        given = known_keys(document.data, Brief.model_fields)
        return Brief.parse({"title": Path(document.source).stem} | defaults | given)
