"""What a file of published claims may say. `docs/claims.md` describes each key."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from ladderlab.base.errors import InputError
from ladderlab.base.fields import (
    Listed,
    Schema,
    Text,
    Whole,
    as_whole,
    shown,
    suggestion,
    whole,
    word,
)
from ladderlab.boards.model import Board
from ladderlab.formats.documents import Document, read_document
from ladderlab.formats.readers.jump_lists import draft_from_document

_DOUBLE_PRECISION = Fraction(1, 10**11)
"""Sources print every digit of a double, but the last few are rounding."""
_NUMBER = r"-?\d[\d,]{0,40}(?:\.\d{1,40})?(?:[eE][+-]?\d\d?)?"


@dataclass(frozen=True)
class Printed:
    """A number as a source printed it, which says how closely it can be held to account.

    `relation` is `=`, `<` or `>`; `rounding` is half of the last printed digit.
    """

    relation: str
    value: Fraction
    rounding: Fraction
    percent: bool = False

    @classmethod
    def parse(cls, text: str) -> "Printed":
        """Read `36.2`, `97.6%`, `1/6`, `1 in 200` or a bound such as `> 50%`."""
        if odds := re.fullmatch(r"([1-9]\d{0,15}) in ([1-9][\d,]{0,20})", text):
            return cls._of_odds(int(odds[1]), int(odds[2].replace(",", "")))
        if re.fullmatch(r"\d{1,999}/[1-9]\d{0,999}", text):
            return cls("=", Fraction(text), Fraction(0))
        if not (match := re.fullmatch(rf"([<>]?) *({_NUMBER}) *(%?)", text)):
            fix = "write it as printed, such as 36.2, 97.6%, 1/6 or '> 50%'"
            raise InputError(f"{shown(text)} is not a number; {fix}", ("published",))
        number, scale = Decimal(match[2].replace(",", "")), 100 if match[3] else 1
        last_digit = Fraction(10) ** int(number.as_tuple().exponent)
        return cls(
            match[1] or "=", Fraction(number) / scale, last_digit / 2 / scale, bool(match[3])
        )

    @classmethod
    def _of_odds(cls, hits: int, games: int) -> "Printed":
        """`2 in 1000` was rounded in its 2, and `1 in 200` in its hundreds."""
        value = Fraction(hits, games)
        half_step = Fraction(10 ** (len(str(games)) - len(str(games).rstrip("0"))), 2)
        return cls(
            "=", value, Fraction(1, 2 * games) if hits > 1 else value - 1 / (games + half_step)
        )

    @property
    def digits(self) -> int:
        """How many significant digits were printed, or a fraction's numerator has."""
        if self.relation != "=" or not self.value:
            return 0
        return len(
            str(abs(int(self.value / self.rounding / 2) if self.rounding else self.value.numerator))
        )

    def holds_for(self, computed: float | Fraction, tolerance: float = 0) -> bool:
        """Whether the computed value rounds to this one, or is within `tolerance` of it."""
        if self.relation != "=":
            return computed > self.value if self.relation == ">" else computed < self.value
        noise = 0 if isinstance(computed, Fraction) else _DOUBLE_PRECISION * abs(self.value)
        allowed = max(self.rounding, Fraction(noise), Fraction(tolerance))
        return self.value - allowed <= computed <= self.value + allowed


_PLAIN = """mean variance std mean_rolls mean_fraction win_probability median mode minimum
shortest_games states reduced_states ladders snakes longest_snake most_uncertain_turn
snakes_that_shorten ladders_that_lengthen crowding_effect positions"""
QUANTITIES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_PLAIN.split(), ()),
    "quantile": ("percent",),
    "chance_of_length": ("shortest", "longest"),
    "chance_of_at_least": ("length",),
    "mean_within": ("longest",),
    "truncated_sum": ("longest",),
    "longest_game": ("games",),
    "jump_uses": ("start",),
    "least_used_ladder": ("rank",),
    "jump_starts_between": ("low", "high"),
    "transition": ("start", "end"),
    "occupied_squares": ("turn",),
    "square_after": ("roll", "..."),
    "best_spinner": ("largest",),
    "best_spinner_mean": ("largest",),
    "race_rounds": ("players",),
    "race_turns": ("players",),
    "race_turns_quantile": ("players", "percent"),
    "first_seat_wins": ("players",),
    "nobody_wins": ("players",),
    "edge": ("square", "opponent"),
}
"""What can be claimed, with the numbers that each takes."""
_OF_ANY_GAME = """mean variance std mean_fraction win_probability median mode minimum quantile
chance_of_length chance_of_at_least mean_within truncated_sum longest_game race_rounds race_turns
race_turns_quantile first_seat_wins nobody_wins"""
MODEL_QUANTITIES = _OF_ANY_GAME.split()
"""Those that need no squares or jumps."""
_WITH_STANDARD_ERROR = ("mean", "race_turns", "first_seat_wins")


class _AboutAGame(Schema):
    board: Any = None
    model: Any = None
    rules: dict[Any, Any] = Field(default_factory=dict)


class Explanation(_AboutAGame):
    """Our own guess at how a source came by its number. What it leaves out is as in the claim."""

    supposing: Text
    quantity: Text = ""
    plus: Whole = 0


def _count_of_games(value: Any) -> int | str:
    if word(value) != "unknown" and (as_whole(value) or 0) < 1:
        raise InputError(f"{shown(value)} is not a number of games; write one, or 'unknown'")
    return as_whole(value) or "unknown"


class Claim(_AboutAGame):
    id: Text
    claim: Text
    quantity: Text
    published: Text = ""
    words: Text = ""
    tolerance: Annotated[float, Field(ge=0)] | None = None
    games: Annotated[int | str, BeforeValidator(_count_of_games)] | None = None
    comparable: bool = True
    note: Text = ""
    explanations: Annotated[tuple[Explanation, ...], Listed] = ()

    @model_validator(mode="after")
    def _number_or_words(self) -> Self:
        if bool(self.published) == bool(self.words):
            raise InputError("give the 'published' number, or the source's 'words' if it has none")
        if self.published:
            Printed.parse(self.published)
        return self


class Source(_AboutAGame):
    """One publication. Its `board` and `rules`, or its `model`, serve claims that give none."""

    source: Text
    address: Text = ""
    inferred: Text = ""
    claims: Annotated[tuple[Claim, ...], Listed]


class ClaimFile(Schema):
    sources: Annotated[tuple[Source, ...], Listed]


class Named(NamedTuple):
    """How a name finds a board; and with its parameters, a model."""

    board: Callable[[str], Board]
    model: Callable[[str, dict[str, Any]], dict[str, Any]]


def read_claims(path: Path, named: Named) -> list[dict[str, Any]]:
    """Each claim as plain values, with its source, and its whole board or its model."""
    document = read_document(path)
    with document.blamed():
        sources = ClaimFile.parse(document.data).sources
    claims = []
    for number, source in enumerate(sources):
        for index, claim in enumerate(source.claims):
            with document.blamed("sources", number, "claims", index):
                claims.append(_plain(claim, source, named))
    return claims


def _plain(claim: Claim, source: Source, named: Named) -> dict[str, Any]:
    owner = claim if claim.board or claim.model else source
    rules = claim.rules if owner is claim else source.rules | claim.rules
    asked = _question(owner, rules, claim.quantity, named)
    if isinstance(claim.games, int) and asked["quantity"] not in _WITH_STANDARD_ERROR:
        raise InputError(f"{asked['quantity']} has no standard error; use 'tolerance'", ("games",))
    explanations = []
    for index, guess in enumerate(claim.explanations):
        game, kept = (guess, {}) if guess.board or guess.model else (owner, rules)
        try:
            supposed = _question(game, kept | guess.rules, guess.quantity or claim.quantity, named)
        except InputError as error:
            raise InputError(str(error), ("explanations", index, *error.key)) from None
        explanations.append(supposed | {"supposing": guess.supposing, "plus": guess.plus})
    return (
        claim.model_dump(exclude={"board", "rules", "model"})
        | source.model_dump(include={"source", "address", "inferred"})
        | asked
        | {"explanations": explanations}
    )


def _question(
    owner: _AboutAGame, rules: dict[Any, Any], quantity: str, named: Named
) -> dict[str, Any]:
    """What to compute, and the whole board or the model to compute it on."""
    name, arguments = parse_quantity(quantity)
    asked = {"quantity": name, "arguments": arguments}
    if not owner.model:
        return asked | {"board": _board(owner.board, named).with_rules(**rules).as_dict()}
    if owner.board or rules:
        raise InputError("a model has no 'board' or 'rules'; keep one or the other", ("model",))
    if name not in MODEL_QUANTITIES:
        raise InputError(
            f"a model has no {name}; {suggestion(name, MODEL_QUANTITIES)}", ("quantity",)
        )
    return asked | {"model": _model(owner.model, named)}


def _model(given: Any, named: Named) -> dict[str, Any]:
    parameters = dict(given) if isinstance(given, dict) else {"name": given}
    if not isinstance(name := parameters.pop("name", None), str):
        raise InputError(f"{shown(name)} names no model; write one, such as pig", ("model",))
    # What is published of Candy Land is of a deck whose cards are put back.
    return named.model(name, ({"put_back": True} if name == "candy-land" else {}) | parameters)


def _board(given: Any, named: Named) -> Board:
    if given is None:
        raise InputError("no board is given; add 'board' or 'model' here or to the source")
    if isinstance(given, str):
        return named.board(given)
    return draft_from_document(Document("its board", given)).finish(None, {}, "")


def parse_quantity(text: str) -> tuple[str, list[float]]:
    """`chance_of_length(15, 50)` as its name and its numbers. Nothing is evaluated."""
    key = ("quantity",)
    if not (match := re.fullmatch(r"([\w ]+?) *(\([\d_., ]{0,200}\))?", text)):
        raise InputError(f"cannot read {shown(text)}; write a name, or name(1, 2)", key)
    name = word(match[1])
    if name not in QUANTITIES:
        raise InputError(f"unknown quantity {shown(name)}; {suggestion(name, QUANTITIES)}", key)
    numbers = re.findall(r"\d+(?:\.\d+)?", (match[2] or "").replace("_", ""))
    wanted = QUANTITIES[name]
    if len(numbers) != len(wanted) and "..." not in wanted:
        raise InputError(f"wrong count of numbers; write {name}({', '.join(wanted)})", key)
    if "..." in wanted:
        return name, [whole(number, key) for number in numbers]
    roles = zip(wanted, numbers, strict=True)
    return name, [float(n) if role == "percent" else whole(n, key) for role, n in roles]
