"""The board being edited, and each edit that the page can ask of it."""

import json
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Schema, Whole, shown, text, whole
from ladderlab.boards.model import Board, checked_jump, checked_squares
from ladderlab.boards.rules import RULE_NAMES, Rules
from ladderlab.boards.special import Card, Effects
from ladderlab.boards.track import Place
from ladderlab.editor.boxes import blaming, box_name, from_box
from ladderlab.plot.styling.wording import kind_of_jump, named_jump

MAX_PARTS = 5000
"""Jumps, special squares, labels and kinds of card together. Every reply lists them all."""
MAX_TITLE_LENGTH = 200
MAX_PLAYERS = 12
EMPTY_BOARD = Board(100)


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
    own_track: tuple[Place, ...] = ()
    """The board's own list of places, kept while another track is tried."""

    def __post_init__(self) -> None:
        board, cards = self.board, sum(map(len, self.board.cards.values()))
        parts = len(board.jumps) + len(board.special) + len(board.labels) + cards
        if parts > MAX_PARTS:
            cause = f"{parts:,} jumps, special squares, labels and cards are over the limit"
            raise InputError(f"{cause} of {MAX_PARTS:,} here; edit this board as a file")

    def as_json(self) -> str:
        rest = {"pinned": sorted(self.pinned), "settings": dict(self.settings)}
        rest |= {"own_track": self.own_track} if self.own_track else {}
        return json.dumps({"board": self.board.as_dict()} | rest)

    @classmethod
    def from_json(cls, written: str) -> "Snapshot":
        values = json.loads(written)
        settings = RaceSettings.parse(values["settings"])
        places = tuple(map(tuple, values.get("own_track", ())))
        return cls(Board.from_dict(values["board"]), frozenset(values["pinned"]), settings, places)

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
        return named_jump(start, before.board.jumps[start] if end is None else whole(end))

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
        case "card" | "deck":
            return f"the change to the deck {shown(edit.get('deck'))}"
        case "label" | "effect":
            return f"the change to {box_name(_box_of(edit))} on square {whole(edit['square'])}"
    return f"the change to {box_name(_box_of(edit))}"


def _box_of(edit: Mapping[str, Any]) -> str:
    return str(edit.get("name") if edit["kind"] in ("effect", "rule", "setting") else edit["kind"])


def with_jump(snapshot: Snapshot, start: int, end: int, replacing: int | None) -> Snapshot:
    """Add a jump, or move the one that starts on `replacing`, which keeps its pin and label."""
    start, end = checked_jump(start, end, snapshot.board.squares)
    jumps, labels, pinned = dict(snapshot.board.jumps), dict(snapshot.board.labels), snapshot.pinned
    if replacing is not None:
        del jumps[_start_of_a_jump(snapshot, replacing)]
        pinned = frozenset(start if square == replacing else square for square in pinned)
        if replacing in labels and start not in labels and replacing not in snapshot.board.special:
            labels[start] = labels.pop(replacing)
    if start in jumps:
        other = f"{kind_of_jump(start, jumps[start])} to {jumps[start]}"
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
    settings = RaceSettings.parse(dict(snapshot.settings) | change)
    if 0 < (most := len(snapshot.board.paths)) < settings.players:
        raise InputError(f"this board has paths for only {most}; use no more")
    return replace(snapshot, settings=settings)


def _card(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    """Add a card, or put it in place of the one at `index`. With no `values`, that one goes."""
    deck, index = str(text(edit.get("deck"))), edit.get("index")
    cards, values = list(snapshot.board.cards.get(deck, ())), edit.get("values")
    if not isinstance(values, dict | None) or index not in (None, *range(len(cards))):
        raise InputError("there is no such card; pick one from the list")
    given = {}
    for name, typed in (values or {}).items():
        with blaming(name, typed):
            if (value := from_box(typed, name)) is not None:
                given[name] = getattr(Card.parse({name: value}), name)
    at = len(cards) if index is None else int(index)
    cards[at : at + 1] = [Card.parse(given)] if values else []
    return _with_deck(snapshot, deck, deck, cards)


def _deck(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    """Rename a deck, or with no `value` remove it."""
    decks, old = snapshot.board.cards, str(edit.get("deck"))
    if edit.get("value") is None:
        return _with_deck(snapshot, old, old, ())
    if (new := str(text(edit["value"]))) != old and new in decks:
        raise InputError(f"there is already a deck {shown(new)}; give another name")
    return _with_deck(snapshot, old, new, decks.get(old, ()))


def _with_deck(snapshot: Snapshot, old: str, new: str, cards: Sequence[Card]) -> Snapshot:
    """The squares that draw from a deck follow its name, and stop drawing if it has no cards."""
    board = snapshot.board
    decks = {name: deck for name, deck in (board.cards | {old: (), new: cards}).items() if deck}
    drawing = {at: dict(each) for at, each in board.special.items() if each.draw == old}
    special = {at: each | {"draw": new if cards else ""} for at, each in drawing.items()}
    return snapshot.with_board(cards=decks, special=board.special | special)


def _title(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    title = text(edit.get("value"))
    if not isinstance(title, str) or len(title) > MAX_TITLE_LENGTH:
        raise InputError(f"a title is text of at most {MAX_TITLE_LENGTH} letters; shorten it")
    return snapshot.with_board(title=title)


def _squares(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    """Columns that were the usual ones for the old size become those for the new."""
    squares, board = checked_squares(edit.get("value")), snapshot.board
    if squares != board.squares and board.paths:
        raise InputError(f"the paths end on {board.squares}; change both in the board's file")
    if squares != board.squares and isinstance(board.track, tuple):
        cause = f"this board's own shape has {board.squares} squares"
        raise InputError(f"{cause}; to have more or fewer, choose another 'track' first")
    usual = board.columns == Board(board.squares).columns
    return snapshot.with_board(squares=squares, columns=0 if usual else min(board.columns, squares))


def _columns(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    return snapshot.with_board(columns=edit.get("value") or 0)


def _track(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    board, chosen = snapshot.board, edit.get("value")
    own = board.track if isinstance(board.track, tuple) else snapshot.own_track
    if chosen != "own":
        return replace(snapshot.with_board(track=chosen), own_track=own)
    if len(own) != board.squares:
        raise InputError(f"its own shape has {len(own)} squares; set 'squares' to that first")
    return replace(snapshot.with_board(track=own), own_track=())


def _goal(snapshot: Snapshot, edit: Mapping[str, Any]) -> Snapshot:
    return snapshot.with_board(goal=from_box(edit.get("value"), "goal"))


_EDITS: dict[str, Callable[[Snapshot, Mapping[str, Any]], Snapshot]] = {
    edit.__name__.removeprefix("_"): edit
    for edit in (
        *(_jump, _remove, _clear, _pin, _card, _deck),
        *(_label, _effect, _rule, _setting),
        *(_title, _squares, _columns, _track, _goal),
    )
}
