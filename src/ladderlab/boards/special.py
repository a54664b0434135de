"""Special squares and labels, as data. `game/landings.py` plays the effects."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Listed, Schema, Whole, shown, text, whole
from ladderlab.boards.rolls import ROLLS_AS_WRITTEN, either, parse_rolls_or

MAX_MISSED_TURNS = 100
MAX_DESTINATIONS = 1000
MAX_SPECIAL_SQUARES = 10_000
MAX_LABEL_LENGTH = 200

Hold = int | tuple[int, ...] | Literal["rescue"] | None
_UNSET: dict[str, object] = {
    "miss_turns": 0,
    "roll_again": False,
    "move": 0,
    "repeat_move": False,
    "hold": None,
    "go_to": [],
}
"""What `as_dict` leaves out. Store keys are digests of that, so no entry may change."""


class Effects(Schema):
    """What a special square does to a token whose roll ends there. See `docs/boards.md`."""

    miss_turns: Annotated[Whole, Field(ge=0, le=MAX_MISSED_TURNS)] = 0
    roll_again: bool = False
    move: Whole = 0
    repeat_move: bool = False
    hold: Annotated[
        Hold, PlainValidator(lambda value: parse_rolls_or("rescue", value)), ROLLS_AS_WRITTEN
    ] = None
    go_to: Annotated[tuple[Whole, ...], Listed, Field(max_length=MAX_DESTINATIONS)] = ()

    @model_validator(mode="after")
    def _one_way_onward(self) -> Self:
        ways = [name for name in ("move", "repeat_move", "go_to") if getattr(self, name)]
        if len(ways) > 1:
            raise InputError(f"'{ways[0]}' and '{ways[1]}' both move the token; keep one")
        return self

    @property
    def moves_token(self) -> bool:
        return bool(self.move or self.repeat_move or self.go_to)

    @property
    def ends_turn(self) -> bool:
        """Whether it takes away any further roll, its own `roll_again` too."""
        return self.miss_turns > 0 or self.hold == "rescue"

    def destinations(self, square: int) -> tuple[int, ...]:
        """The equally likely squares to which `move` or `go_to` sends a token from here."""
        return (square + self.move,) if self.move else self.go_to

    def as_dict(self) -> dict[str, Any]:
        """The effects that are set, as plain values."""
        values = self.model_dump(mode="json")
        return {name: value for name, value in values.items() if value != _UNSET[name]}

    def describe(self) -> str:
        """The effects as orders to a player: `go back 3, miss a turn`."""
        turns = "a turn" if self.miss_turns == 1 else f"{self.miss_turns} turns"
        parts = [
            self.move and f"go {'on' if self.move > 0 else 'back'} {abs(self.move)}",
            self.repeat_move and "move as far again",
            self.go_to and f"go to {either(self.go_to)}" + " at random" * (len(self.go_to) > 1),
            self.miss_turns and f"miss {turns}",
            self.hold == "rescue" and "wait for rescue",
            self.hold is not None
            and self.hold != "rescue"
            and f"roll {either(self.hold)} to leave",
            self.roll_again and not self.ends_turn and "roll again",
        ]
        return ", ".join(part for part in parts if isinstance(part, str))


def checked_special(given: object, squares: int) -> dict[int, Effects]:
    """The effects of each square that has any, from `{square: {effect: value}}`."""
    special = {}
    for square, value in _by_square(given, "special", "{19: {miss_turns: 1}}", 1, squares):
        try:
            effects = Effects.parse(value)
        except InputError as error:
            raise InputError(str(error), ("special", square, *error.key)) from None
        for end in effects.destinations(square):
            if not 0 <= end <= squares:
                cause = f"square {square} sends a token to {end}, which is off the board"
                raise InputError(f"{cause}; use squares 0 to {squares}", ("special", square))
        if effects.as_dict():
            special[square] = effects
    if len(special) > MAX_SPECIAL_SQUARES:
        limit = f"over the limit of {MAX_SPECIAL_SQUARES:,}; use fewer"
        raise InputError(f"{len(special):,} special squares are {limit}", ("special",))
    return special


def checked_labels(given: object, squares: int) -> dict[int, str]:
    """The text for each square that has any."""
    labels = {}
    for square, value in _by_square(given, "labels", "{16: Forgot to wash}", 0, squares):
        label, key = text(value), ("labels", square)
        if not isinstance(label, str):
            raise InputError(f"the label {shown(value)} is not text; put it in quotes", key)
        if len(label) > MAX_LABEL_LENGTH:
            raise InputError(f"a label has at most {MAX_LABEL_LENGTH} letters; shorten it", key)
        if label:
            labels[square] = label
    return labels


def _by_square(
    given: object, name: str, example: str, first: int, last: int
) -> Iterator[tuple[int, Any]]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"'{name}' should map squares to values, such as {example}", (name,))
    values = {}
    for written, value in (given or {}).items():
        square = whole(written, (name, written))
        if not first <= square <= last:
            fix = f"use squares {first} to {last}"
            raise InputError(f"square {square} is off the board; {fix}", (name, written))
        if square in values:
            raise InputError(f"square {square} is given twice; keep one", (name, written))
        values[square] = value
    return iter(sorted(values.items()))
