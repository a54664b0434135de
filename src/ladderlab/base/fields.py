"""The building blocks of schemas: numbers and words as people type them."""

import difflib
import numbers
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from ladderlab.base.errors import InputError, Key

MAX_NAMED = 30
_NUMBER = re.compile(r"[+-]?\d[\d_]{0,30}(\.\d{0,30}|,0{1,2})?([eE][+-]?\d{1,2})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([, ']\d{3}){1,6}")
ONE_OR_A_THOUSAND = re.compile(r"[+-]?[1-9]\d{0,2}\.000")
"""A dot is a decimal point in some countries, and groups the thousands in others."""


def shown(value: object) -> str:
    """A user's value, short enough to quote in a message."""
    return "an empty value" if value is None else reprlib.repr(value)


def as_whole(value: object) -> int | None:
    """The whole number that `16`, `16.0`, `" 16 "`, `"1,000"` or `"1e6"` stands for, if any."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 19:
        return int(value)  # nearly every cell of a large file
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if not isinstance(value, str):
        return None
    text = unicodedata.normalize("NFKC", value).strip().replace("−", "-")
    if _GROUPED.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    if not _NUMBER.fullmatch(text) or ONE_OR_A_THOUSAND.fullmatch(text):
        return None
    number = Decimal(text.replace(",", ".").replace("_", ""))
    return int(number) if number == int(number) else None


def whole(value: object, key: Key = ()) -> int:
    """As `as_whole`, but anything else is an error."""
    number = as_whole(value)
    if number is None and ONE_OR_A_THOUSAND.fullmatch(typed := str(value).strip()):
        either = f"{typed[:-4]} or {typed.replace('.', '')}"
        raise InputError(f"{shown(typed)} could be {either}; write it with no dot", key)
    if number is None:
        raise InputError(f"{shown(value)} is not a whole number; write one, such as 16", key)
    return number


def word(value: Any) -> Any:
    """A key or keyword without regard to case or spacing: ` End turn` is `end_turn`."""
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


def text(value: Any) -> Any:
    """A title or the like, which stays text even if it looks like a number."""
    if value is None or isinstance(value, str | int | float):
        # An escape such as \ud800 can give half a letter, which no file could be written with.
        halves = ("" if value is None else str(value)).encode("utf-16", "surrogatepass")
        return unicodedata.normalize("NFC", halves.decode("utf-16", "replace")).strip()
    return value


def listed(value: Any) -> Any:
    """A list, where one item may stand alone and nothing means none."""
    if value is None:
        return []
    return value if isinstance(value, list | tuple) else [value]


def suggestion(wrong: object, known: Iterable[str]) -> str:
    """The fix for a misspelt name."""
    known = list(known)
    close = difflib.get_close_matches(str(wrong), known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"use one of: {', '.join(known)}"


def also(fault: str, names: Sequence[str]) -> str:
    """The end of a message, which names the others that have the same fault."""
    more = f" and {len(names) - MAX_NAMED:,} more" * (len(names) > MAX_NAMED)
    return f" (also {fault}: {', '.join(names[:MAX_NAMED])}{more})" if names else ""


def known_keys(data: Mapping[Any, Any], known: Iterable[str]) -> dict[str, Any]:
    """The mapping with its keys tidied, provided that each is known and given once."""
    known, tidy = list(known), {}
    if unknown := [key for key in data if word(key) not in known]:
        first, fix = unknown[0], suggestion(word(unknown[0]), known)
        others = also("unknown", [shown(key) for key in unknown[1:]])
        raise InputError(f"unknown key {shown(first)}; {fix}{others}", (first,))
    for key, value in data.items():
        if word(key) in tidy:
            raise InputError(f"{shown(key)} is given twice; keep one", (key,))
        tidy[word(key)] = value
    return tidy


Whole = Annotated[int, BeforeValidator(lambda value: whole(value))]
Text = Annotated[str, BeforeValidator(text)]
Keyword = BeforeValidator(word)
Listed = BeforeValidator(listed)


class Schema(BaseModel):
    """A frozen record that refuses unknown keys, and raises `InputError` when it is wrong."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _first_problem(error) from None

    # Nested schemas need not go through the constructor: the outermost one explains the error.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @classmethod
    def parse(cls, data: object) -> Self:
        """Check values that came from a file."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _first_problem(error) from None

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if data is None:
            return {}
        return known_keys(data, cls.model_fields) if isinstance(data, Mapping) else data


def _first_problem(error: ValidationError) -> InputError:
    problem: ErrorDetails = error.errors()[0]
    key = tuple(problem["loc"])
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, ValueError):
        return InputError(str(cause), key + getattr(cause, "key", ()))
    if problem["type"] == "missing":
        return InputError(f"'{key[-1]}' is missing; add it", key)
    wanted = {
        "model_type": "should be a mapping of keys to values",
        "tuple_type": "should be a list, such as [a, b]",
    }.get(problem["type"], problem["msg"].removeprefix("Input ").removeprefix("Value "))
    name = next((f"'{part}'" for part in reversed(key) if isinstance(part, str)), "it")
    return InputError(f"{shown(problem['input'])} is not allowed; {name} {wanted}", key)
