"""The rules of play, as data."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from ladderlab.board.die import Die, parse_die
from ladderlab.errors import InputError
from ladderlab.reading.fields import Keyword, Schema, Whole, known_keys

FINISHES = ("stay", "overshoot", "bounce")
AnyDie = Annotated[Die, PlainValidator(parse_die), PlainSerializer(Die.as_written)]
Natural = Annotated[Whole, Field(ge=0)]
_STANDARD_DIE = parse_die(6)


class Rules(Schema):
    """How a board is played. `docs/boards.md` says what each rule means."""

    start: Natural = 0
    finish: Annotated[Literal["stay", "overshoot", "bounce"], Keyword] = "stay"
    die: AnyDie = _STANDARD_DIE
    dice: Annotated[tuple[AnyDie, ...], Field(max_length=16)] = ()
    chain_jumps: bool = False
    enter_on: Natural | None = None
    extra_roll_on: Natural | None = None
    three_in_a_row: Annotated[Literal["play", "end_turn", "cancel", "restart"], Keyword] = "play"
    restart_square: Natural | None = None
    capture: bool = False

    @model_validator(mode="after")
    def _one_way_to_roll(self) -> Self:
        if self.dice and self.die != _STANDARD_DIE:
            raise InputError("both 'die' and a choice of 'dice' are given; keep one", ("dice",))
        if len(self.dice) == 1:
            raise InputError("'dice' offers a choice; list two or more, or use 'die'", ("dice",))
        return self

    def as_dict(self) -> dict[str, Any]:
        """Every rule as a plain value."""
        return self.model_dump()

    def changed(self, /, **changes: Any) -> "Rules":
        """These rules with some replaced. A new die replaces a choice of dice, and the reverse."""
        changes, kept = known_keys(changes, Rules.model_fields), dict(self)
        if changes.keys() & {"die", "dice"}:
            del kept["die"], kept["dice"]
        return Rules.parse(kept | changes)

    def describe(self) -> str:
        """The rules in one line, for captions."""
        third = {
            "play": "",
            "end_turn": " (a third ends the turn)",
            "cancel": " (a third cancels the turn)",
            "restart": f" (a third sends to {self.restart_on})",
        }[self.three_in_a_row]
        parts = [
            f"start {self.start}",
            f"finish {self.finish}",
            f"choice of {len(self.dice)} dice" if self.dice else str(self.die),
            self.chain_jumps and "chained jumps",
            self.enter_on is not None and f"{self.enter_on} to enter",
            self.extra_roll_on is not None and f"extra roll on {self.extra_roll_on}{third}",
            self.capture and "capture",
        ]
        return ", ".join(part for part in parts if part)

    @property
    def restart_on(self) -> int:
        """Where `three_in_a_row: restart` puts the token."""
        return self.start if self.restart_square is None else self.restart_square
