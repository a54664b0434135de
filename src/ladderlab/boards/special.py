"""Special squares, cards and labels, as data. `game/landings.py` plays the effects."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import Listed, Schema, Text, Whole, listed, shown, text, whole
from ladderlab.boards.rolls import ROLLS_AS_WRITTEN, either, parse_rolls_or

MAX_MISSED_TURNS = 100
MAX_DESTINATIONS = 1000
MAX_SPECIAL_SQUARES = 10_000
MAX_LABEL_LENGTH = 200
MAX_CARDS = 1000
MAX_DECK_NAME = 40

Hold = int | tuple[int, ...] | Literal["rescue"] | None
_UNSET: dict[str, object] = {
    "miss_turns": 0,
    "roll_again": False,
    "move": 0,
    "repeat_move": False,
    "hold": None,
    "go_to": [],
    "draw": "",
    "safe": False,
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
    draw: Text = ""
    safe: bool = False

    @model_validator(mode="after")
    def _one_way_onward(self) -> Self:
        ways = [name for name in ("move", "repeat_move", "go_to", "draw") if getattr(self, name)]
        if len(ways) > 1:
            raise InputError(f"'{ways[0]}' and '{ways[1]}' both move the token; keep one")
        return self

    @property
    def moves_token(self) -> bool:
        """Whether it may. A card counts, whatever the deck holds."""
        return bool(self.move or self.repeat_move or self.go_to or self.draw)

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
        return {name: values[name] for name, unset in _UNSET.items() if values[name] != unset}

    def describe(self) -> str:
        """The effects as orders to a player: `go back 3, miss a turn`."""
        turns = "a turn" if self.miss_turns == 1 else f"{self.miss_turns} turns"
        parts = [
            bool(self.draw) and f"draw from {self.draw}",
            self.move and f"go {'on' if self.move > 0 else 'back'} {abs(self.move)}",
            self.repeat_move and "move as far again",
            self.go_to and f"go to {either(self.go_to)}" + " at random" * (len(self.go_to) > 1),
            self.miss_turns and f"miss {turns}",
            self.hold == "rescue" and "wait for rescue",
            self.hold is not None
            and self.hold != "rescue"
            and f"roll {either(self.hold)} to leave",
            self.roll_again and not self.ends_turn and "roll again",
            self.safe and "safe",
        ]
        return ", ".join(part for part in parts if isinstance(part, str))


class Card(Effects):
    """A kind of card, of which a deck has `count`. With no effect, it is a blank."""

    count: Annotated[Whole, Field(ge=0, le=MAX_CARDS)] = 1
    label: Annotated[Text, Field(max_length=MAX_LABEL_LENGTH)] = ""

    @property
    def effects(self) -> Effects:
        return Effects.parse(self.as_dict())

    def as_written(self) -> dict[str, Any]:
        """What is set, the count and the label too."""
        return self.model_dump(exclude_defaults=True, mode="json")


Cards = dict[str, tuple[Card, ...]]
Counted = tuple[tuple[int, Effects], ...]
"""A deck without its labels: how many cards have each set of effects."""


@lru_cache(1024)
def after_drawing(square: Effects, deck: Counted) -> tuple[tuple[Fraction, Effects], ...]:
    """What a square that draws can come to: its own effects with a card's, and their chance."""
    counts = Counter[Effects]()
    for count, card in deck:
        both = {
            "miss_turns": square.miss_turns + card.miss_turns,
            "roll_again": square.roll_again or card.roll_again,
            "safe": square.safe,
            "hold": square.hold if card.hold is None else card.hold,
        }
        counts[card.model_copy(update=both)] += count
    return tuple((Fraction(n, counts.total()), effects) for effects, n in counts.items() if n)


def checked_cards(given: object) -> Cards:
    """The cards of each deck, from `{deck: [{effect: value}, ...]}`."""
    if not isinstance(given, Mapping | None):
        fix = "such as {chance: [{move: 4}, {miss_turns: 1}]}"
        raise InputError(f"'cards' should map each deck's name to its cards, {fix}", ("cards",))
    decks: Cards = {}
    for written, cards in (given or {}).items():
        name, key = text(written), ("cards", written)
        if not (isinstance(name, str) and 0 < len(name) <= MAX_DECK_NAME):
            fix = f"use 1 to {MAX_DECK_NAME} letters"
            raise InputError(f"{shown(written)} cannot name a deck; {fix}", key)
        if name in decks:
            raise InputError(f"the deck {shown(name)} is given twice; keep one", key)
        decks[name] = tuple(_checked_card(card, (*key, i)) for i, card in enumerate(listed(cards)))
        if not 0 < (size := sum(card.count for card in decks[name])) <= MAX_CARDS:
            fix = f"give it 1 to {MAX_CARDS:,}"
            raise InputError(f"the deck {shown(name)} has {size:,} cards; {fix}", key)
    return dict(sorted(decks.items()))


def _checked_card(given: object, key: Key) -> Card:
    try:
        card = Card.parse(given)
    except InputError as error:
        raise InputError(str(error), (*key, *error.key)) from None
    if card.draw:
        raise InputError("a card cannot draw another; give it that card's effects", (*key, "draw"))
    if card.safe:
        raise InputError("a card cannot be 'safe'; make its square safe", (*key, "safe"))
    return card


def checked_special(given: object, squares: int) -> dict[int, Effects]:
    """The effects of each square that has any, from `{square: {effect: value}}`."""
    special = {}
    for square, value in _by_square(given, "special", "{19: {miss_turns: 1}}", 1, squares):
        try:
            effects = Effects.parse(value.effects if isinstance(value, Card) else value)
        except InputError as error:
            raise InputError(str(error), ("special", square, *error.key)) from None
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
