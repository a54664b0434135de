"""The board being edited, and each edit that the page can ask of it."""

import json
import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Schema, Whole, shown, text, whole
from ladderlab.boards.model import Board, checked_jump, checked_squares
from ladderlab.boards.rules import RULE_NAMES, Rules
from ladderlab.boards.special import Effects
from ladderlab.editor.boxes import blaming, box_name, from_box, in_box_words

MAX_PARTS = 5000
"""Jumps, special squares and labels together. Every reply lists them all."""
MAX_TITLE_LENGTH = 200
MAX_PLAYERS = 12
EMPTY_BOARD = Board(100)
_HALF_A_LETTER = re.compile("[\ud800-\udfff]")  # a lone surrogate, which no file can hold


class RaceSettings(Schema):
    """Who is playing. It changes the figures, but is no part of the board."""

    players: Annotated[Whole, Field(ge=1, le=MAX_PLAYERS)] = 4
    seconds_per_turn: Annotated[float, Field(gt=0, le=3600)] = 10.0


@dataclass(frozen=True)
class Snapshot:
    """All that Undo restores. `pinned` has the starts of the jumps that the designer must keep."""

    board: Board = EMPTY_BOARD
    pinned: frozenset[int] = frozenset()
    settings: RaceSettings = field(default_factory=RaceSettings)

    def __post_init__(self) -> None:
        parts = len(self.board.jumps) + len(self.board.special) + len(self.board.labels)
        if parts > MAX_PARTS:
            cause = f"{parts:,} jumps, special squares and labels are over the editor's limit"
            raise InputError(f"{cause} of {MAX_PARTS:,}; edit this board as a file")
        if any(map(_HALF_A_LETTER.search, (self.board.title, *self.board.labels.values()))):
            raise InputError("a title or label holds half of an emoji or the like; type it again")

    def as_json(self) -> str:
        rest = {"pinned": sorted(self.pinned), "settings": dict(self.settings)}
        return json.dumps({"board": self.board.as_dict()} | rest)

    @classmethod
    def from_json(cls, written: str) -> "Snapshot":
        values = json.loads(written)
        settings = RaceSettings.parse(values["settings"])
        return cls(Board.from_dict(values["board"]), frozenset(values["pinned"]), settings)

    def with_board(self, **changes: Any) -> "Snapshot":
        board = replace(self.board, **changes)
        return replace(self, board=board, pinned=self.pinned & frozenset(board.jumps))

    def without(self, starts: Set[int]) -> "Snapshot":
        """Jumps take their labels with them, unless those also name a special square."""
        board = self.board
        jumps = {start: end for start, end in board.jumps.items() if start not in starts}
        gone = starts - board.special.keys()
        labels = {square: label for square, label in board.labels.items() if square not in gone}
        return self.with_board(jumps=jumps, labels=labels)

    def cleared(self) -> "Snapshot":
        """With only the pinned jumps."""
        return self.without(self.board.jumps.keys() - self.pinned)


def edited(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    """The snapshot after `{"kind": ..., ...}`. An illegal edit raises `InputError`."""
    if (kind := str(edit.get("kind"))) not in _EDITS:
        raise InputError(f"there is no edit {shown(kind)}; use one of {', '.join(_EDITS)}")
    with blaming(_box_of(edit), edit.get("value")):
        return _EDITS[kind](snapshot, edit)


def described(before: Snapshot, edit: Mapping[str, Any]) -> str:
    """What a legal edit does, in words that can follow "Undid"."""

    def jump(start: Any, end: Any = None) -> str:
        start = whole(start)
        end = before.board.jumps[start] if end is None else whole(end)
        return f"{'ladder' if end > start else 'snake'} {start} → {end}"

    match edit["kind"]:
        case "jump" if edit.get("replacing") is None:
            return f"adding {jump(edit['start'], edit['end'])}"
        case "jump":
            return f"moving {jump(edit['replacing'])}"
        case "remove":
            return f"removing {jump(edit['start'])}"
        case "pin":
            return f"{'un' * (whole(edit['start']) in before.pinned)}pinning {jump(edit['start'])}"
        case "clear":
            return "removing all that were not pinned"
        case "label" | "effect":
            return f"the change to {box_name(_box_of(edit))} on square {whole(edit['square'])}"
    return f"the change to {box_name(_box_of(edit))}"


def _box_of(edit: Mapping[str, Any]) -> str:
    return str(edit.get("name") if edit["kind"] in ("effect", "rule", "setting") else edit["kind"])


def with_jump(snapshot: Snapshot, start: int, end: int, replacing: int | None) -> Snapshot:
    """Add a jump, or move the one that starts on `replacing`, which keeps its pin and label."""
    try:
        return _with_jump(snapshot, *checked_jump(start, end, snapshot.board.squares), replacing)
    except InputError as error:
        raise InputError(in_box_words(error)) from None


def _with_jump(snapshot: Snapshot, start: int, end: int, replacing: int | None) -> Snapshot:
    jumps, labels, pinned = dict(snapshot.board.jumps), dict(snapshot.board.labels), snapshot.pinned
    if replacing is not None:
        del jumps[_start_of_a_jump(snapshot, replacing)]
        pinned = frozenset(start if square == replacing else square for square in pinned)
        if replacing in labels and start not in labels and replacing not in snapshot.board.special:
            labels[start] = labels.pop(replacing)
    if start in jumps:
        other = f"{'ladder' if jumps[start] > start else 'snake'} to {jumps[start]}"
        raise InputError(f"square {start} already starts a {other}; move or remove that first")
    return replace(snapshot.with_board(jumps=jumps | {start: end}, labels=labels), pinned=pinned)


def _start_of_a_jump(snapshot: Snapshot, square: Any) -> int:
    if (start := whole(square)) not in snapshot.board.jumps:
        raise InputError(f"no snake or ladder starts on {start}; pick the start of one")
    return start


def _jump(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    with blaming("from", edit.get("start")):
        start = whole(edit.get("start"))
    with blaming("to", edit.get("end")):
        end = whole(edit.get("end"))
    return with_jump(snapshot, start, end, edit.get("replacing"))


def _remove(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    return snapshot.without({_start_of_a_jump(snapshot, edit.get("start"))})


def _clear(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    return snapshot.cleared()


def _pin(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    return replace(
        snapshot, pinned=snapshot.pinned ^ {_start_of_a_jump(snapshot, edit.get("start"))}
    )


def _label(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    label = {whole(edit.get("square")): edit.get("value")}
    return snapshot.with_board(labels=snapshot.board.labels | label)


def _effect(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    square, name = whole(edit.get("square")), str(edit.get("name"))
    effects = snapshot.board.special.get(square, Effects()).as_dict()
    effects[name] = from_box(edit.get("value"), name)
    given = {name: value for name, value in effects.items() if value is not None}
    return snapshot.with_board(special={**snapshot.board.special, square: given})


def _rule(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    name = str(edit.get("name"))
    value = from_box(edit.get("value"), name)
    if value is None and name in RULE_NAMES:
        value = getattr(Rules(), name)
    return snapshot.with_board(rules=snapshot.board.rules.changed(**{name: value}))


def _setting(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    change = {str(edit.get("name")): edit.get("value")}
    return replace(snapshot, settings=RaceSettings.parse(dict(snapshot.settings) | change))


def _title(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    title = text(edit.get("value"))
    if not isinstance(title, str) or len(title) > MAX_TITLE_LENGTH:
        raise InputError(f"a title is text of at most {MAX_TITLE_LENGTH} letters; shorten it")
    return snapshot.with_board(title=title)


def _squares(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    """Columns that were the usual ones for the old size become those for the new."""
    squares, board = checked_squares(edit.get("value")), snapshot.board
    usual = board.columns == Board(board.squares).columns
    return snapshot.with_board(squares=squares, columns=0 if usual else min(board.columns, squares))


def _columns(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    return snapshot.with_board(columns=edit.get("value") or 0)


def _goal(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    return snapshot.with_board(goal=from_box(edit.get("value"), "goal"))


_EDITS: dict[str, Callable[[Snapshot, Mapping[str, Any]], Snapshot]] = {
    edit.__name__.removeprefix("_"): edit
    for edit in (
        *(_jump, _remove, _clear, _pin),
        *(_label, _effect, _rule, _setting),
        *(_title, _squares, _columns, _goal),
    )
}
