"""A board: its squares, its jumps and its rules."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion, whole
from ladderlab.boards.paths import Paths, check_token_board, checked_paths, token_rule
from ladderlab.boards.rules import Rules
from ladderlab.boards.special import (
    Card,
    Cards,
    Counted,
    Effects,
    after_drawing,
    checked_cards,
    checked_labels,
    checked_special,
)
from ladderlab.boards.track import Track, as_written, checked_track

MAX_SQUARES = 2_000_000
MAX_MOVES = 50_000_000
_NO_EFFECTS = Effects()
_IDLE = " does nothing without "


@dataclass(frozen=True)
class Board(Drawn):
    """Squares 1 to `squares`, with `jumps` as `{start: end}`; square 0 is off the board.

    `goal` is the winning square if that is not the last, and `special` gives squares their effects.
    `cards` holds the decks that they draw from, by name. `paths` lists the squares that each
    seat passes, if they are not 1, 2, 3 and so on.
    Boards are equal when they play alike: the title, source, labels and shape are not compared.
    `assumed` says what a reader had to supply because the file did not, and what does nothing.
    """

    squares: int
    jumps: dict[int, int] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    title: str = field(default="", compare=False)
    source: str = field(default="", compare=False)
    columns: int = field(default=0, compare=False)
    assumed: tuple[str, ...] = field(default=(), compare=False)
    _: KW_ONLY
    goal: int | None = None
    special: dict[int, Effects] = field(default_factory=dict)
    labels: dict[int, str] = field(default_factory=dict, compare=False)
    paths: Paths = ()
    track: Track = field(default="rows", compare=False)
    cards: Cards = field(default_factory=dict, compare=False)
    _decks: dict[str, Counted] = field(init=False)
    """All of `cards` that affects play."""

    if TYPE_CHECKING:  # the arguments may be as a file would give them

        def __init__(
            self,
            squares: int,
            jumps: Mapping[int, int] = ...,
            rules: Rules | Mapping[str, Any] = ...,
            title: str = "",
            source: str = "",
            columns: int = 0,
            assumed: Iterable[str] = (),
            *,
            goal: int | None = None,
            special: Mapping[int, Effects | Mapping[str, Any]] = ...,
            labels: Mapping[int, str] = ...,
            cards: Mapping[str, Sequence[Card | Mapping[str, Any]]] = ...,
            track: str | Iterable[Iterable[float]] = "rows",
            paths: Sequence[Sequence[int]] = (),
        ) -> None: ...

    def __post_init__(self) -> None:
        squares = checked_squares(self.squares)
        tidy = {
            "squares": squares,
            "jumps": dict(sorted(checked_jump(*jump, squares) for jump in self.jumps.items())),
            "rules": Rules.parse(self.rules),
            "columns": whole(self.columns, ("columns",)) or math.isqrt(squares - 1) + 1,
            "goal": _checked_goal(self.goal, squares),
            "special": checked_special(self.special, squares),
            "labels": checked_labels(self.labels, squares),
            "cards": checked_cards(self.cards),
            "track": checked_track(self.track, squares),
            "paths": checked_paths(self.paths, squares),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        object.__setattr__(self, "_decks", self._decks_in_play())
        of_the_file = (note for note in self.assumed if _IDLE not in note)
        object.__setattr__(self, "assumed", (*of_the_file, *self._idle_parts()))
        self._check_fit()
        self._check_special()
        if self.several_tokens:
            check_token_board(self)
        if self.rules.chain_jumps and self.paths:
            for seat in range(len(self.paths)):
                self._check_chains_along(seat)
        elif self.rules.chain_jumps:
            self.destinations()
            _check_chains(self)

    def __hash__(self) -> int:
        parts = tuple(self.jumps.items()), tuple(self.special.items())
        return hash((self.squares, self.goal, self.rules, self.paths, *parts))

    def __repr__(self) -> str:
        counts = len(self.ladders), len(self.snakes), len(self.special)
        kinds = zip(counts, ("ladder", "snake", "special square"), strict=True)
        parts = [f"{count} {kind}{'s' * (count > 1)}" for count, kind in kinds if count]
        size = f"{self.squares} squares" + (f", goal {self.goal}" if self.goal else "")
        name = f"Board {self.title!r}" if self.title else "Board"
        return f"<{name}: {', '.join([size, *parts])}; {self.rules.describe()}>"

    def _check_fit(self) -> None:
        if not 1 <= self.columns <= self.squares:
            raise InputError(f"{self.columns} columns; use 1 to {self.squares}", ("columns",))
        set_up = [("start", self.rules.start), ("restart_square", self.rules.restart_on)]
        for rule, square in (*set_up, *(("starts", square) for square in self.rules.starts)):
            if square >= self.squares:
                fix = f"use 0 to {self.squares - 1}"
                raise InputError(f"{rule} {square} is not before the end; {fix}", ("rules", rule))
            if square == self.goal:
                raise InputError(f"{rule} {square} is the goal; use another", ("rules", rule))
        for start, _, end in self.rules.throws:
            if max(start, end) > self.squares or start == self.winning_square:
                fix = f"use squares 0 to {self.squares}, and do not start on the goal"
                cause = f"a throw from {start} to {end} does not fit the board"
                raise InputError(f"{cause}; {fix}", ("rules", "throws", start))
        faces = max(len(die.faces) for die in self.rules.dice_on_offer)
        if self.squares * faces > MAX_MOVES:
            limit = f"over the limit of {MAX_MOVES:,}; use a smaller board or die"
            raise InputError(f"squares times die faces is {limit}", ("squares",))

    def _decks_in_play(self) -> dict[str, Counted]:
        drawn = {effects.draw: at for at, effects in self.special.items() if effects.draw}
        for name in sorted(drawn.keys() - self.cards.keys()):
            fix = suggestion(name, self.cards) if self.cards else "list its cards under 'cards'"
            raise InputError(f"there is no deck {shown(name)}; {fix}", ("special", drawn[name]))
        return {
            name: tuple((card.count, card.effects) for card in self.cards[name] if card.count)
            for name in sorted(drawn)
        }

    def _idle_parts(self) -> Iterator[str]:
        """Remarks, not errors: a campaign or the editor may yet give these parts their use."""
        if self.rules.capture_rolls_again and not self.rules.capture:
            yield f"an extra roll on capture{_IDLE}'meeting: capture'"
        for name in sorted(self.cards.keys() - self._decks.keys()):
            yield f"the deck {shown(name)}{_IDLE}a square that draws from it"

    def _check_special(self) -> None:
        for square, effects in self.possible_effects():
            for end in effects.go_to if self.paths else effects.destinations(square):
                if not 0 <= end <= self.squares:
                    sender = "a card drawn on " * bool(self.special[square].draw)
                    cause = (
                        f"{sender}square {square} sends a token to {end}, which is off the board"
                    )
                    raise InputError(
                        f"{cause}; use squares 0 to {self.squares}", ("special", square)
                    )
        for square, effects in self.special.items():
            key = ("special", square)
            if square == self.winning_square:
                raise InputError(f"square {square} is the goal; put its effects elsewhere", key)
            if effects.moves_token and square in self.jumps:
                cause = f"square {square} starts a jump, and its effects move the token too"
                raise InputError(f"{cause}; keep one", key)

    def effects_on(self, square: int) -> tuple[tuple[Fraction | int, Effects], ...]:
        """What a square can do once any card is drawn, and the chance of each. None is a `draw`."""
        effects = self.special.get(square, _NO_EFFECTS)
        if effects.draw:
            return after_drawing(effects, self._decks[effects.draw])
        return ((1, effects),)

    def possible_effects(self) -> Iterator[tuple[int, Effects]]:
        """Each special square, with each thing that it can do."""
        return ((at, effects) for at in self.special for _, effects in self.effects_on(at))

    def _check_chains_along(self, seat: int) -> None:
        try:
            self.along_path(seat)
        except InputError as error:
            raise InputError(f"counting along path {seat + 1}, {error}", ("paths", seat)) from None

    @property
    def several_tokens(self) -> bool:
        """Whether it has several tokens, or one of their rules, which `game/tokens.py` plays."""
        return bool(token_rule(self))

    def path(self, seat: int) -> Sequence[int]:
        """The square at each step of a seat's path, from step 0, which is off the board."""
        return (0, *self.paths[seat]) if self.paths else range(self.squares + 1)

    def along_path(self, seat: int) -> "Board":
        """What one token of a seat passes, as a board whose squares are the steps of its path."""
        step_of = {square: step for step, square in enumerate(self.path(seat))}

        def in_steps(effects: Effects) -> dict[str, Any]:
            return dict(effects) | {"go_to": [step_of.get(end, 0) for end in effects.go_to]}

        special = {step_of[at]: in_steps(e) for at, e in self.special.items() if at in step_of}
        cards = {name: list(map(in_steps, deck)) for name, deck in self.cards.items()}
        jumps = {step_of[at]: step_of[end] for at, end in self.jumps.items() if at in step_of}
        throws = tuple(
            throw._replace(start=step_of[throw.start], end=step_of[throw.end])
            for throw in self.rules.throws
            if throw.start in step_of
        )
        rules = self.rules.changed(throws=throws)
        return Board(len(step_of) - 1, jumps, rules, goal=self.goal, special=special, cards=cards)

    @property
    def winning_square(self) -> int:
        """The `goal` if there is one, and otherwise the last square."""
        return self.goal or self.squares

    @property
    def has_rescue(self) -> bool:
        return any(effects.hold == "rescue" for _, effects in self.possible_effects())

    @property
    def moving_squares(self) -> list[int]:
        """The special squares whose effects may move a token."""
        return [square for square, effects in self.special.items() if effects.moves_token]

    @property
    def tokens_meet(self) -> bool:
        """Whether one token can change what happens to another."""
        return self.has_rescue or self.rules.meeting != "share"

    @property
    def ladders(self) -> dict[int, int]:
        return {start: end for start, end in self.jumps.items() if end > start}

    @property
    def snakes(self) -> dict[int, int]:
        return {start: end for start, end in self.jumps.items() if end < start}

    def with_rules(self, /, **changes: Any) -> "Board":
        """The same board with some rules replaced."""
        return replace(self, rules=self.rules.changed(**changes))

    def with_jumps(self, jumps: Mapping[int, int]) -> "Board":
        """The same squares and rules with other jumps."""
        return replace(self, jumps=dict(jumps))

    def next_in_chain(self, start: int) -> int | None:
        """The start of the jump that is taken straight after this one, if there is one."""
        end = self.jumps[start]
        chained = self.rules.chain_jumps and end in self.jumps and end != self.winning_square
        return end if chained else None

    def destinations(self) -> dict[int, int]:
        """Where a token that lands on each jump comes to rest.

        Each jump is listed after any that it leads to.
        """
        resting: dict[int, int] = {}
        for first in self.jumps:
            chain: dict[int, None] = {}
            start: int | None = first
            while start is not None and start not in resting:
                if start in chain:
                    cycle = " -> ".join(map(str, [*list(chain)[-12:], start]))
                    fix = "remove one, or set chain_jumps: false"
                    raise InputError(f"jumps {cycle} chain in a cycle; {fix}", ("jumps", start))
                chain[start] = None
                start = self.next_in_chain(start)
            for link in reversed(chain):
                following = self.next_in_chain(link)
                resting[link] = self.jumps[link] if following is None else resting[following]
        return resting

    def uses_from_landings(self, landings: Mapping[int, Any]) -> dict[int, Any]:
        """Uses of each jump, given the landings on each start: a chain uses all its links."""
        uses = {start: landings.get(start, 0) for start in self.jumps}
        if self.rules.chain_jumps:
            for start in reversed(self.destinations()):
                if (following := self.next_in_chain(start)) is not None:
                    uses[following] = uses[following] + uses[start]
        return uses

    def game(self) -> dict[str, Any]:
        """All that affects play, as plain values in one fixed order."""
        jumps = [list(jump) for jump in self.jumps.items()]
        special = [[square, effects.as_dict()] for square, effects in self.special.items()]
        usual = {"squares": self.squares, "jumps": jumps, "rules": self.rules.as_dict()}
        cards = {
            name: [{"count": count} | effects.as_dict() for count, effects in deck]
            for name, deck in self._decks.items()
        }
        paths = [list(path) for path in self.paths]
        return usual | _those_given(goal=self.goal, special=special, cards=cards, paths=paths)

    def as_dict(self) -> dict[str, Any]:
        """The whole board as plain values, for `from_dict`."""
        looks = {"title": self.title, "source": self.source, "columns": self.columns}
        cards = {name: [card.as_written() for card in deck] for name, deck in self.cards.items()}
        labels = _those_given(labels=[list(label) for label in self.labels.items()], cards=cards)
        track = _those_given(track=as_written(self.track))
        return looks | self.game() | {"assumed": list(self.assumed)} | labels | track

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Board":
        """The board that `as_dict` or `game` described."""
        by_square = {key: dict(values.get(key, ())) for key in ("jumps", "special", "labels")}
        return cls(**{**values, **by_square})


def _those_given(**values: Any) -> dict[str, Any]:
    """Unused keys are left out, since stored results are filed under digests made without them."""
    return {key: value for key, value in values.items() if value}


def _checked_goal(value: object, squares: int) -> int | None:
    goal = squares if value is None else whole(value, ("goal",))
    if not 1 <= goal <= squares:
        raise InputError(f"the goal {goal} is off the board; use 1 to {squares}", ("goal",))
    return None if goal == squares else goal


def checked_squares(value: object) -> int:
    """A number of squares, if a board can have that many."""
    squares = whole(value, ("squares",))
    if not 1 <= squares <= MAX_SQUARES:
        raise InputError(f"{squares:,} squares; a board has 1 to {MAX_SQUARES:,}", ("squares",))
    return squares


def checked_jump(start: Any, end: Any, squares: int) -> tuple[int, int]:
    """A jump, if it fits on a board of this size."""
    key = ("jumps", start)
    if type(start) is not int or type(end) is not int:
        start, end = whole(start, key), whole(end, key)
    if not (1 <= start <= squares and 0 <= end <= squares):
        off = end if 1 <= start <= squares else start
        fix = f"use squares 1 to {squares}" + (", or raise 'squares'" if off > 0 else "")
        raise InputError(f"jump {start} -> {end}: square {off} is off the board; {fix}", key)
    if start == end:
        raise InputError(f"jump {start} -> {end} goes nowhere; change an end or remove it", key)
    return start, end


# Under `chain_jumps` one effect sets off the next. These checks see that every chain ends.


def _check_chains(board: Board) -> None:
    """Refuse effects that can go round for ever, and chains that a player could break off."""
    if not (board.special or board.rules.optional_ladders):
        return
    links = dict.fromkeys(board.special, tuple[int, ...]())
    for square, effects in board.possible_effects():
        links[square] += effects.destinations(square)
    links |= {start: (end,) for start, end in board.jumps.items() if start != board.winning_square}
    _check_no_loop(links, "")
    repeating = [square for square, effects in board.possible_effects() if effects.repeat_move]
    faces = {face for die in board.rules.dice_on_offer for face in die.faces if face and repeating}
    bottom = min(board.rules.start, 1)
    # A repeated move takes a snake on the goal, though a jump that ends there does not.
    off_goal = {start: end for start, end in board.jumps.items() if start == board.winning_square}
    for face in sorted(faces):
        # A move turns round at most once, so a loop lies wholly in one direction.
        for steps in (face, -face) if board.rules.finish == "bounce" else (face,):
            ends = {square: max(square + steps, bottom) for square in repeating}
            repeats = {
                at: (*links[at], off_goal.get(end, end)) for at, end in ends.items() if end != at
            }
            _check_no_loop(links | repeats, f" after a roll of {face}")
    if board.rules.optional_ladders:
        _check_ladders_stand_alone(board, links)


def _check_no_loop(links: dict[int, tuple[int, ...]], when: str) -> None:
    try:
        TopologicalSorter(links).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        squares = " -> ".join(map(str, loop[-13:]))
        fix = "change one, or set chain_jumps: false"
        raise InputError(f"squares {squares} chain in a cycle{when}; {fix}", ("special",)) from None


def _check_ladders_stand_alone(board: Board, links: dict[int, tuple[int, ...]]) -> None:
    ends = {end for ends in links.values() for end in ends}
    for start, end in board.ladders.items():
        if start in ends or end in links:
            cause = f"the ladder {start} -> {end} is both optional and a link in a chain"
            raise InputError(f"{cause}; move it, or set chain_jumps: false", ("jumps", start))
