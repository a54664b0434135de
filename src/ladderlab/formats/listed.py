"""Jumps and other values as they were typed, each with its place in a file."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import as_whole, shown, whole
from ladderlab.formats.documents import Document
from ladderlab.formats.words import has_number, is_harmless, kind_of, states_rule

_NO_EFFECT = ("-", "0", "0.0", "false", "no", "n", "none")


class ListedJump(NamedTuple):
    """A jump as typed. `place` names its file and its line or key."""

    start: Any
    end: Any
    kind: Any
    place: str


class Stated(NamedTuple):
    """A value as typed, and where."""

    value: Any
    document: Document
    key: Key = ()

    @classmethod
    def at(cls, place: str, value: Any) -> "Stated":
        return cls(value, Document(place, None))

    @property
    def place(self) -> str:
        return self.document.place(self.key)

    def whole(self) -> int:
        with self.document.blamed(*self.key):
            return whole(self.value)

    def part(self, name: Any) -> "Stated":
        """One item of this list or mapping."""
        return Stated(self.value[name], self.document, (*self.key, name))

    def refusal(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def unknown(self, fix: str) -> "Unread":
        return Unread("key", self.key[-1], self.place, fix=fix)


class Unread(NamedTuple):
    """A part of a file that its reader did not understand. `Draft.account` judges them all.

    A column or a sheet is listed once for each of its rows, whose `text` it gives. With no text,
    only a harmless name excuses it.
    """

    part: Literal["key", "column", "sheet", "line", "heading"]
    name: Any
    place: str
    text: str | None = None
    fix: str = ""

    def __str__(self) -> str:
        if self.part == "key":
            return shown(self.name)
        return f"the {self.part} {shown(self.name)}" if self.name else "a column with no heading"

    @property
    def is_harmless(self) -> bool:
        """Whether its name is known not to touch play."""
        return self.part not in ("line", "heading") and is_harmless(self.name)

    @property
    def may_change_play(self) -> bool:
        if self.is_harmless or self.text is None:
            return not self.is_harmless
        if self.part == "column" and states_rule(self.name):
            return self.text.lower() not in _NO_EFFECT
        return has_number(self.text) or states_rule(self.text)


def highest_square(jumps: Sequence[ListedJump]) -> int:
    return max((as_whole(end) or 0 for jump in jumps for end in jump[:2]), default=0)


def oriented(low: Any, high: Any, kind: Any, place: str) -> ListedJump:
    """The jump between a low square and a high one, which only its kind can point."""
    if not kind:
        either = f"{shown(low)} and {shown(high)} could be a ladder or a snake"
        raise InputError(f"{place}: {either}; give the jump a type")
    ends = (low, high) if kind_of(kind) == "ladder" else (high, low)
    return ListedJump(*ends, kind, place)


def with_distances_added(jumps: list[ListedJump]) -> list[ListedJump]:
    """Ends such as +13 and -15 are distances if all have a sign, and both signs occur."""
    signs = [_sign(jump.end) if not _sign(jump.start) else "" for jump in jumps]
    if set(signs) == {"+", "-"}:
        return [j._replace(end=_whole_at(j.start, j) + _whole_at(j.end, j)) for j in jumps]
    for jump, sign in zip(jumps, signs, strict=True):
        if sign:
            either = "could be a square or a distance" if sign == "+" else "is not a square"
            fix = "give the square where the jump ends, with no sign"
            raise InputError(f"{jump.place}: the end {jump.end} {either}; {fix}")
    return jumps


def _sign(number: Any) -> str:
    sign = str(number)[:1].replace("−", "-")
    return sign if sign in "+-" and as_whole(number) is not None else ""


def _whole_at(number: Any, jump: ListedJump) -> int:
    return Stated.at(jump.place, number).whole()


def check_direction(start: int, end: int, stated: Any) -> None:
    if stated in (None, ""):
        return
    kind = kind_of(stated)
    if kind is None:
        raise InputError(f"{shown(stated)} is not a type of jump; write snake, chute or ladder")
    if kind == "snake" and end > start:
        raise InputError(f"snake {start} -> {end} goes up; swap its ends, or make it a ladder")
    if kind == "ladder" and end < start:
        raise InputError(f"ladder {start} -> {end} goes down; swap its ends, or make it a snake")
