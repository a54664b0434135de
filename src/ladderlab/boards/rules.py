"""The rules of play, as data."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    model_serializer,
    model_validator,
)

from ladderlab.base.errors import InputError
from ladderlab.base.fields import (
    Keyword,
    Listed,
    Schema,
    Whole,
    as_whole,
    known_keys,
    listed,
    shown,
    word,
)
from ladderlab.boards.die import Die, parse_die
from ladderlab.boards.rolls import Chance, ExtraRolls, Rolls, Throws, either, throw_as_written

MAX_TOKENS = 15
FINISHES = ("stay", "overshoot", "bounce")
WrittenDie = Die | int | str | Sequence[int] | Mapping[int, Any]
AnyDie = Annotated[Die, PlainValidator(parse_die), PlainSerializer(Die.as_written)]
Natural = Annotated[Whole, Field(ge=0)]
Meeting = Literal["share", "capture", "swap", "block"]
_STANDARD_DIE = parse_die(6)
_UNWRITTEN: dict[str, tuple[object, ...]] = {
    "start": (),
    "finish": (),
    "die": (),
    "dice": (),
    "chain_jumps": (),
    "enter_on": (),
    "extra_roll_on": (),
    "three_in_a_row": (),
    "restart_square": (),
    "capture": (),
    "meeting": ("share", "capture"),
    "throws": ({},),
    "ladder_chance": (1,),
    "optional_ladders": (False,),
    "starts": ((), []),
    "tokens": (1,),
    "stack": (False,),
    "entry": ("moved",),
}
"""Every rule, with the values at which `as_dict` leaves it out. Store keys are digests of that, so
no entry may change, and a new rule lists the value at which games play as they did without it."""
RULE_NAMES = tuple(_UNWRITTEN)
SAFE_SQUARES = "mark each square, as in `special: {5: {safe: true}}`"


def _check_slips(key: Any, value: Any) -> None:
    """Those for which the nearest name, or one whole number, would be the wrong advice."""
    if word(key) in ("track", "paths", "cards", "safe"):
        fix = SAFE_SQUARES if word(key) == "safe" else "give it in the file, beside 'rules'"
        raise InputError(f"{shown(key)} is not a rule; {fix}", (key,))
    lacks_brackets = word(key) == "starts" and isinstance(value, str) and as_whole(value) is None
    if lacks_brackets or (word(key) == "start" and isinstance(value, list)):
        fix = "list one for each seat, as in `starts: [0, 1, 2]`"
        raise InputError(f"{shown(value)} is not a square; {fix}", (key,))


class _Capture(Schema):
    capture: bool


class Rules(Schema):
    """How a board is played. `docs/boards.md` says what each rule means."""

    start: Natural = 0
    finish: Annotated[Literal["stay", "overshoot", "bounce"], Keyword] = "stay"
    die: AnyDie = _STANDARD_DIE
    dice: Annotated[tuple[AnyDie, ...], Field(max_length=16)] = ()
    chain_jumps: bool = False
    enter_on: Rolls = None
    extra_roll_on: ExtraRolls = None
    three_in_a_row: Annotated[Literal["play", "end_turn", "cancel", "restart"], Keyword] = "play"
    restart_square: Natural | None = None
    meeting: Annotated[Meeting, Keyword] = "share"
    throws: Throws = ()
    ladder_chance: Chance = Fraction(1)
    optional_ladders: bool = False
    starts: Annotated[tuple[Natural, ...], Listed, Field(max_length=100)] = ()
    tokens: Annotated[Whole, Field(ge=1, le=MAX_TOKENS)] = 1
    stack: bool = False
    entry: Annotated[Literal["moved", "first_square"], Keyword] = "moved"

    if TYPE_CHECKING:  # the arguments may be as a file would give them

        def __init__(
            self,
            *,
            start: int = 0,
            finish: str = "stay",
            die: WrittenDie = 6,
            dice: Sequence[WrittenDie] = (),
            chain_jumps: bool = False,
            enter_on: int | Sequence[int] | None = None,
            extra_roll_on: int | Sequence[int | str] | str | None = None,
            three_in_a_row: str = "play",
            restart_square: int | None = None,
            capture: bool = False,
            meeting: str = "share",
            throws: Mapping[int, Mapping[str, int]] = ...,
            ladder_chance: float | Fraction | str = 1,
            optional_ladders: bool = False,
            starts: Sequence[int] = (),
            tokens: int = 1,
            stack: bool = False,
            entry: str = "moved",
        ) -> None: ...

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        """`capture: true` is another way to write `meeting: capture`."""
        if not isinstance(data, Mapping | None):
            return data
        for key, value in (data or {}).items():
            _check_slips(key, value)
        given = known_keys(data or {}, RULE_NAMES)
        if "capture" in given:
            capture = _Capture(capture=given.pop("capture")).capture
            meeting = given.setdefault("meeting", "capture" if capture else "share")
            if capture != (word(meeting) == "capture"):
                both = f"'capture: {str(capture).lower()}' and 'meeting: {meeting}'"
                raise InputError(f"{both} disagree; keep only 'meeting'", ("meeting",))
        return given

    @model_validator(mode="after")
    def _throws_can_happen(self) -> Self:
        if self.doubles_roll_again and not any(die.doubles for die in self.dice_on_offer):
            fix = "set 'die' to several, such as 2d6"
            raise InputError(f"one die cannot throw doubles; {fix}", ("extra_roll_on",))
        for throw in self.throws:
            if not any(die.weight_of(throw.dice) for die in self.dice_on_offer):
                cause = f"{self._dice_in_words()} cannot throw {throw_as_written(throw.dice)}"
                fix = "give what each die shows, or change 'die'"
                raise InputError(f"{cause}; {fix}", ("throws", throw.start))
        return self

    @model_validator(mode="after")
    def _one_way_to_roll(self) -> Self:
        if self.dice and self.die != _STANDARD_DIE:
            raise InputError("both 'die' and a choice of 'dice' are given; keep one", ("dice",))
        if len(self.dice) == 1:
            raise InputError("'dice' offers a choice; list two or more, or use 'die'", ("dice",))
        return self

    @model_serializer(mode="wrap")
    def _as_written(
        self, dump: Callable[[Self], dict[str, Any]], info: SerializationInfo
    ) -> dict[str, Any]:
        values = dump(self)
        if self.capture or not info.exclude_defaults:
            values["capture"] = self.capture
        names = sorted(values, key=RULE_NAMES.index)
        return {name: values[name] for name in names if values[name] not in _UNWRITTEN[name]}

    def __repr__(self) -> str:
        return f"<Rules: {self.describe()}>"

    def as_dict(self) -> dict[str, Any]:
        """The rules as plain values, which `Rules.parse` reads back."""
        return self.model_dump()

    def changed(self, /, **changes: Any) -> "Rules":
        """These rules with some replaced. A new die replaces a choice of dice, and the reverse."""
        changes, kept = known_keys(changes, RULE_NAMES), dict(self)
        if changes.keys() & {"die", "dice"}:
            del kept["die"], kept["dice"]
        if "capture" in changes and (self.capture or Rules(capture=changes["capture"]).capture):
            del kept["meeting"]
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
            self.tokens > 1 and f"{self.tokens} tokens",
            f"start {self.start}",
            bool(self.starts) and f"seats start on {'/'.join(map(str, self.starts))}",
            f"finish {self.finish}",
            self._dice_in_words(),
            self.chain_jumps and "chained jumps",
            self.enter_on is not None and f"{either(self.enter_on)} to enter",
            self.extra_roll_on is not None and f"extra roll on {either(self.extra_roll_on)}{third}",
            bool(self.throws) and "special throws",
            self.ladder_chance != 1 and f"ladders climbed with chance {self.ladder_chance}",
            self.optional_ladders and "optional ladders",
            self.meeting != "share" and self.meeting,
            self.stack and "stacks",
            self.entry != "moved" and "entry on the first square",
        ]
        return ", ".join(part for part in parts if part)

    def _dice_in_words(self) -> str:
        return f"choice of {len(self.dice)} dice" if self.dice else str(self.die)

    def start_of(self, seat: int) -> int:
        """Where a seat's token is set up. One player alone has seat 0."""
        return self.starts[min(seat, len(self.starts) - 1)] if self.starts else self.start

    def starts_for(self, players: int) -> list[int]:
        return [self.start_of(seat) for seat in range(players)]

    @property
    def capture(self) -> bool:
        return self.meeting == "capture"

    @property
    def doubles_roll_again(self) -> bool:
        return "doubles" in listed(self.extra_roll_on)

    @property
    def capture_rolls_again(self) -> bool:
        return "capture" in listed(self.extra_roll_on)

    @property
    def dice_on_offer(self) -> tuple[Die, ...]:
        """The dice to pick from, or the one die."""
        return self.dice or (self.die,)

    @property
    def offers_choice(self) -> bool:
        """Whether the player decides anything, so that only `solve_choices` can answer."""
        return bool(self.dice) or self.optional_ladders

    @property
    def restart_on(self) -> int:
        """Where `three_in_a_row: restart` puts the token."""
        return self.start if self.restart_square is None else self.restart_square
