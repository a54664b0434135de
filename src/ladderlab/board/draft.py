"""A board as a file lists it, before it is checked. Every reader fills in one of these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ladderlab.board.model import Board, checked_jump, checked_squares
from ladderlab.board.rules import Rules
from ladderlab.errors import InputError
from ladderlab.reading.documents import Document
from ladderlab.reading.fields import as_whole, shown, whole, word

Kind = Literal["snake", "ladder"]
USUAL_SQUARES = 100
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("snake", "snakes", "chute", "chutes", "slide", "s", "c"), "snake"),
    **dict.fromkeys(("ladder", "ladders", "l"), "ladder"),
}
ROLES = {
    **dict.fromkeys(("from", "start", "head"), "start"),
    **dict.fromkeys(("to", "end", "tail"), "end"),
    **dict.fromkeys(("type", "kind"), "kind"),
}


class ListedJump(NamedTuple):
    """A jump as typed. `place` names its file and its line or key."""

    start: Any
    end: Any
    kind: Any
    place: str


@dataclass
class Draft:
    """`settings` holds whichever of title, source, squares, columns and rules the file gives."""

    document: Document
    settings: dict[str, Any] = field(default_factory=dict)
    jumps: list[ListedJump] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def repair(self, squares: int | None) -> None:
        """Drop the jumps that leave the board, and all but the last from any one square."""
        last = squares or as_whole(self.settings.get("squares")) or USUAL_SQUARES
        kept: dict[int, ListedJump] = {}
        for jump in self.jumps:
            start, end = as_whole(jump.start), as_whole(jump.end)
            if start is None or end is None:
                return  # past repair: `finish` will say why
            if start != end and min(start, end) >= 1 and max(start, end) <= last:
                kept[start] = jump
        dropped = [jump for jump in self.jumps if jump not in kept.values()]
        self.notes += [f"no jump {jump.start} -> {jump.end}" for jump in dropped]
        self.jumps = list(kept.values())

    def finish(self, squares: int | None, rules: Mapping[str, Any], title: str) -> Board:
        """Check the draft. The size and rules given here win over the file's."""
        settings = {**self.settings, "title": self.settings.get("title") or title}
        with self.document.blamed("rules"):
            own_rules = Rules.parse(settings.get("rules"))
        settings["rules"] = own_rules.changed(**rules) if rules else own_rules
        sizes = (squares, settings.get("squares"), USUAL_SQUARES)
        with self.document.blamed():
            settings["squares"] = checked_squares(next(n for n in sizes if n is not None))
        settings["assumed"] = self._assumptions(settings["squares"], settings["rules"]) + self.notes
        jumps = self._checked_jumps(settings["squares"])
        try:
            return Board(jumps={start: jump.end for start, jump in jumps.items()}, **settings)
        except InputError as error:
            key = error.key
            place = jumps[int(key[1])].place if key[0] == "jumps" else self.document.place(key)
            raise InputError(f"{place}: {error}") from None

    def _assumptions(self, squares: int, rules: Rules) -> list[str]:
        if "squares" in self.settings:
            return []
        size = f"{squares} squares"
        return [size] if "rules" in self.settings else [size, rules.describe()]

    def _checked_jumps(self, squares: int) -> dict[int, ListedJump]:
        jumps: dict[int, ListedJump] = {}
        for listed in self.jumps:
            try:
                start, end = whole(listed.start), whole(listed.end)
                _check_direction(start, end, listed.kind)
                checked_jump(start, end, squares)
                if start in jumps:
                    other = jumps[start].place.removeprefix(f"{self.document.source}, ")
                    both = f"to {end} here, and to {jumps[start].end} at {other}"
                    raise InputError(f"two jumps start on square {start} ({both}); keep one")
            except InputError as error:
                raise InputError(f"{listed.place}: {error}") from None
            jumps[start] = ListedJump(start, end, listed.kind, listed.place)
        return jumps


def kind_of(value: Any) -> Kind | None:
    """The kind of jump that a word such as `Chute` names, if any."""
    return KINDS.get(word(value)) if isinstance(value, str) else None


def _check_direction(start: int, end: int, stated: Any) -> None:
    if stated in (None, ""):
        return
    kind = kind_of(stated)
    if kind is None:
        raise InputError(f"{shown(stated)} is not a type of jump; write snake, chute or ladder")
    if kind == "snake" and end > start:
        raise InputError(f"snake {start} -> {end} goes up; swap its ends, or make it a ladder")
    if kind == "ladder" and end < start:
        raise InputError(f"ladder {start} -> {end} goes down; swap its ends, or make it a snake")
