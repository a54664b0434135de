"""A board as files list it, before it is checked. Every reader fills in one of these.

No reader drops anything: what it does not understand goes in `unread`, and `Draft.account` refuses
whatever of that may change play.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import also, as_whole, shown, whole, word
from ladderlab.boards.model import Board, checked_jump, checked_squares
from ladderlab.boards.rules import RULE_NAMES, Rules
from ladderlab.formats.documents import Document
from ladderlab.formats.words import (
    Kind,
    has_number,
    hints_at_play,
    is_harmless,
    kind_of,
    states_rule,
)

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


USUAL_SQUARES = 100
MAX_USUAL_SIDE = 20


@dataclass
class Draft:
    """`settings` holds arguments of `Board`, or `size`, which may be the squares or the side.

    `lone_rules` were stated outside `rules`. `has_both_kinds` means that the file accounts for
    snakes and for ladders, if only to say that there are none. `size_hints` are keys such as a
    lone `rows`, which may be left out only where something else gives the size.
    """

    source: str
    settings: dict[str, Stated] = field(default_factory=dict)
    lone_rules: dict[str, Stated] = field(default_factory=dict)
    jumps: list[ListedJump] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    size_hints: list[Stated] = field(default_factory=list)
    counts: list[tuple[Kind, Stated]] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)
    has_both_kinds: bool = False

    def state(self, name: str, stated: Stated) -> None:
        """Record a setting or a rule, unless it contradicts an earlier one."""
        known = self.lone_rules if name in RULE_NAMES else self.settings
        first = known.setdefault(name, stated)
        values = [as_whole(each.value) or each.value for each in (first, stated)]
        if values[0] != values[1] and name not in ("title", "source"):
            both = f"{shown(stated.value)} here, and {shown(first.value)} at {first.place}"
            raise stated.refusal(f"'{name}' is {both}; keep one")

    def label(self, square: Any, label: Any) -> None:
        """Keep the text that stands beside a jump or a square, unless it is just its number."""
        if (number := as_whole(square)) and label not in (None, "") and as_whole(label) != number:
            self.labels[number] = label

    def skip(self, text: str, place: str, part: Literal["line", "heading"] = "line") -> None:
        """Pass over a title, a heading or a note."""
        fix = "give a setting its own line, as in `Squares: 36`, and begin a note with `# `"
        self.unread.append(Unread(part, text, place, text, fix))

    def refuse_unread(self, keep_columns_out: bool = False) -> None:
        """One message names every part that was not understood and may change play."""
        parts: dict[str, Unread] = {}
        for each in self.unread:
            if each.may_change_play and not (keep_columns_out and each.part == "column"):
                parts.setdefault(str(each), each)
        if parts:
            first, *others = parts.values()
            cause = f"{first} may change play, and is not read"
            cause = f"unknown key {first}, which may change play" if first.part == "key" else cause
            rest = also("not understood", list(map(str, others)))
            raise InputError(f"{first.place}: {cause}; {first.fix}{rest}") from None

    def account(self, keep_columns_out: bool = False) -> "Draft":
        """This draft, once every number in its file is either used or known not to touch play."""
        self.refuse_unread(keep_columns_out)
        for each in {str(each): each for each in self.unread}.values():
            if each.is_harmless:
                self.ignored.append(str(each))
            elif each.part != "line" or hints_at_play(each.name):
                self.notes.append(f"{each} is not read")
        if (jumps := with_distances_added(self.jumps)) is not self.jumps:
            self.jumps = jumps
            self.notes.append("each signed number is a distance")
        self._check_counts()
        return self

    def _check_counts(self) -> None:
        """A file that counts more snakes than it lists has the others placed at random, or lost."""
        for kind, stated in self.counts:
            rises = [(as_whole(jump.end) or 0) > (as_whole(jump.start) or 0) for jump in self.jumps]
            if stated.whole() != (found := rises.count(kind == "ladder")):
                counts = f"this promises {stated.value} {kind}s but the file lists {found}"
                raise stated.refusal(f"{counts}; correct the count or the list")

    def repair(self, squares: int | None) -> None:
        """Drop the jumps that leave the board, and all but the last from any one square."""
        last, _ = self._squares(squares)
        kept: dict[int, ListedJump] = {}
        for jump in self.jumps:
            start, end = as_whole(jump.start), as_whole(jump.end)
            if start is None or end is None:
                return  # past repair: `finish` will say why
            if start != end and min(start, end) >= 1 and max(start, end) <= last:
                kept[start] = jump
        dropped = [jump for jump in self.jumps if kept.get(whole(jump.start)) != jump]
        self.notes += [f"no jump {jump.start} -> {jump.end}" for jump in dropped]
        self.jumps = list(kept.values())
        self.labels = {n: label for n, label in self.labels.items() if 1 <= n <= last}

    def finish(self, squares: int | None, rules: Mapping[str, Any], title: str) -> Board:
        """Check the draft. The size and rules given here win over the file's."""
        settings = {name: stated.value for name, stated in self.settings.items() if name != "size"}
        settings["title"] = settings.get("title") or title
        settings["rules"] = self._rules().changed(**rules) if rules else self._rules()
        settings["squares"], size_notes = self._squares(squares)
        if squares is None:
            self._check_size_hints(settings["squares"])
        jumps = self._checked_jumps(settings["squares"])
        if self.labels and isinstance(given := settings.get("labels", {}), dict):
            settings["labels"] = self.labels | {as_whole(n) or n: text for n, text in given.items()}
        notes = [*self._supplied(settings), *size_notes, *self.notes, *self._doubts(jumps)]
        try:
            ends = {start: jump.end for start, jump in jumps.items()}
            return Board(jumps=ends, assumed=tuple(notes), **settings)
        except InputError as error:
            blamed = jumps.get(whole(error.key[1])) if error.key[:1] == ("jumps",) else None
            place = blamed.place if blamed else self._place(error.key)
            raise InputError(f"{place}: {error}") from None

    def _place(self, key: Key) -> str:
        if key[:1] == ("rules",) and key[1:] and str(key[1]) in self.lone_rules:
            return self.lone_rules[str(key[1])].place
        stated = self.settings.get(str(key[0])) if key else None
        return stated.document.place(stated.key + key[1:]) if stated else self.source

    def _rules(self) -> Rules:
        grouped = self.settings["rules"].value if "rules" in self.settings else {}
        if self.lone_rules and isinstance(grouped, dict):
            for name in self.lone_rules.keys() & map(word, grouped):
                raise self.lone_rules[name].refusal(f"'{name}' is also under 'rules'; keep one")
            grouped = grouped | {name: stated.value for name, stated in self.lone_rules.items()}
        try:
            return Rules.parse(grouped)
        except InputError as error:
            raise InputError(f"{self._place(('rules', *error.key))}: {error}") from None

    def _squares(self, given: int | None) -> tuple[int, list[str]]:
        """The number of squares, and a remark if it was inferred."""
        exact, size = self.settings.get("squares"), self.settings.get("size")
        if given is not None:
            return _checked(Stated.at(self.source, given)), []
        if exact and size and _checked(exact) not in (size.whole(), size.whole() ** 2):
            raise size.refusal(f"size {size.value} does not give {exact.value} squares; keep one")
        if exact or not size:
            return _checked(exact) if exact else USUAL_SQUARES, []
        number, highest = _checked(size), highest_square(self.jumps)
        if _is_side(number, highest):
            squares = _checked(size._replace(value=number**2))
            return squares, [f"size {number} is the side, so {squares} squares"]
        in_doubt = number <= MAX_USUAL_SIDE or number > max(2 * highest, USUAL_SQUARES)
        return number, [f"size {number} counts the squares, and is not the side"] * in_doubt

    def _check_size_hints(self, squares: int) -> None:
        size = self.settings.get("size")
        if "squares" in self.settings or (size and size.whole() == squares):
            return
        for hint in self.size_hints:
            if squares not in (number := as_whole(hint.value) or 0, number**2):
                cause = f"{shown(hint.key[-1])} may give the size, and is not read so"
                raise hint.refusal(f"{cause}; give the number of 'squares' too")

    def _supplied(self, settings: Mapping[str, Any]) -> list[str]:
        if self.settings.keys() & {"squares", "size"}:
            return []
        size = f"{settings['squares']} squares"
        return [size] if "rules" in self.settings else [size, settings["rules"].describe()]

    def _doubts(self, jumps: Mapping[int, ListedJump]) -> list[str]:
        doubts = []
        if self.ignored:
            doubts.append(f"play does not depend on {', '.join(dict.fromkeys(self.ignored))}")
        if any("token" in name.lower() for name in self.ignored):
            doubts.append("one token each; for more, write `rules: {tokens: 2}`")
        if self.ignored and not jumps and not self.has_both_kinds:
            doubts.append("no snakes or ladders")
        rising = {jump.end > start for start, jump in jumps.items()}
        if len(rising) == 1 and not self.has_both_kinds:
            doubts.append(
                f"only {'ladders' if True in rising else 'snakes'}, which may be half a board"
            )
        return doubts

    def _checked_jumps(self, squares: int) -> dict[int, ListedJump]:
        jumps: dict[int, ListedJump] = {}
        for listed in self.jumps:
            try:
                start, end = whole(listed.start), whole(listed.end)
                check_direction(start, end, listed.kind)
                checked_jump(start, end, squares)
                if start in jumps:
                    other = jumps[start].place.removeprefix(f"{self.source}, ")
                    both = f"to {end} here, and to {jumps[start].end} at {other}"
                    raise InputError(f"two jumps start on square {start} ({both}); keep one")
            except InputError as error:
                raise InputError(f"{listed.place}: {error}") from None
            jumps[start] = ListedJump(start, end, listed.kind, listed.place)
        return jumps


def joined(drafts: Sequence[tuple[str, Draft]]) -> Draft:
    """One board from the drafts of several files, whose names open their remarks."""
    whole_board = Draft(" + ".join(draft.source for _, draft in drafts))
    for file_name, draft in drafts:
        for name, stated in (draft.settings | draft.lone_rules).items():
            whole_board.state(name, stated)
        whole_board.jumps += draft.jumps
        whole_board.notes += [f"in {file_name}, {note}" for note in draft.notes]
        whole_board.ignored += draft.ignored
        whole_board.size_hints += draft.size_hints
        whole_board.labels |= draft.labels
        whole_board.has_both_kinds |= draft.has_both_kinds
    return whole_board


def _is_side(size: int, highest: int) -> bool:
    """Whether the jumps show a size to be the side. One that is just past it is a mistake."""
    return max(size, size**2 // 4) < highest <= size**2


def _checked(squares: Stated) -> int:
    try:
        return checked_squares(squares.value)
    except InputError as error:
        raise squares.refusal(str(error)) from None
