"""Where a roll takes a token: the walk, the jump and effects where it ends, and its resting place.

A place is where a token can be between two rolls: a square, and what keeps the token there.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.special import Effects, Hold

MAX_OUTCOMES = 1000
"""How many ways one landing may turn out. Chained `go_to` squares multiply them."""


def walk(board: Board, here: Any, steps: Any) -> tuple[Any, Any]:
    """The square where so many steps end, and whether the move may be made. Arrays will do.

    Negative steps lead down. Under `overshoot` the square may be past the last.
    """
    last, end = board.squares, here + steps
    if board.rules.finish == "bounce":
        bottom = min(board.rules.start, 1)
        end = np.maximum(np.minimum(end, 2 * last - end), bottom)
    return end, end <= last if board.rules.finish == "stay" else np.True_


class Carried(NamedTuple):
    """The effects that a token collects on its way, which act when it comes to rest."""

    miss_turns: int = 0
    hold: Hold = None
    roll_again: bool = False


_NOTHING = Carried()


class Outcome(NamedTuple):
    """One way that a landing can turn out."""

    square: int
    landing: int
    """Where the roll's own move ended; 0 if that was past the last square."""
    steps: int
    """The length of the roll's move, negative if it last travelled down."""
    chance: Fraction | int = 1
    jumps: tuple[int, ...] = ()
    miss_turns: int = 0
    hold: Hold = None
    roll_again: bool = False
    arrivals: tuple[tuple[int, Carried], ...] = ()
    """Each square that acted on the token, and what it had collected by then."""


def eventful_squares(board: Board) -> list[int]:
    """The squares where a landing needs `outcomes`. On any other it is at most a plain jump."""
    lucky = board.ladders if board.rules.ladder_chance != 1 else {}
    chained = board.jumps if board.rules.chain_jumps and (board.special or lucky) else {}
    return [*board.special, *lucky, *chained]


def outcomes(board: Board, square: int, steps: int, carried: Carried = _NOTHING) -> list[Outcome]:
    """All that can come of a roll's move ending on a square. `boards/model.py` rules out loops."""
    at_rest, arriving = list[Outcome](), [Outcome(square, square, steps, **carried._asdict())]
    while arriving:
        token = arriving.pop()
        for chance, effects in board.effects_on(token.square):
            for outcome, fires in _onward(board, _with_effects(token, chance, effects), effects):
                if outcome.chance:
                    (arriving if fires else at_rest).append(outcome)
        if len(at_rest) > MAX_OUTCOMES:
            cause = f"a landing on square {square} can turn out in over {MAX_OUTCOMES:,} ways"
            raise InputError(f"{cause}; shorten its chain of effects", ("special", square))
    return at_rest


def _with_effects(token: Outcome, chance: Fraction | int, effects: Effects) -> Outcome:
    """Collect the effects that do not move the token."""
    carried = Carried(
        miss_turns=token.miss_turns + effects.miss_turns,
        hold=token.hold if effects.hold is None else effects.hold,
        roll_again=token.roll_again or effects.roll_again,
    )
    arrivals = (*token.arrivals, (token.square, carried))
    return token._replace(chance=token.chance * chance, arrivals=arrivals, **carried._asdict())


def _onward(board: Board, token: Outcome, effects: Effects) -> Iterator[tuple[Outcome, bool]]:
    """Where its square sends a token, and whether the square that it gets to acts in turn."""
    here = token.square

    def sent(end: int, chance: Fraction, *jumps: int) -> tuple[Outcome, bool]:
        moved = token._replace(square=end, chance=token.chance * chance, jumps=token.jumps + jumps)
        return moved, board.rules.chain_jumps and end != board.winning_square

    if effects.repeat_move:
        yield _repeated(board, token)
    elif ends := effects.destinations(here):
        yield from (sent(end, Fraction(1, len(ends))) for end in ends)
    elif here in board.jumps:
        chance = board.rules.ladder_chance if board.jumps[here] > here else Fraction(1)
        yield sent(board.jumps[here], chance, here)
        yield token._replace(chance=token.chance * (1 - chance)), False
    else:
        yield token, False


def _repeated(board: Board, token: Outcome) -> tuple[Outcome, bool]:
    end, allowed = walk(board, token.square, token.steps)
    if not allowed or (token.steps < 0 and end >= token.square):  # too far up, or at the bottom
        return token, False
    if end > board.squares:
        return token._replace(square=board.winning_square, landing=0), False
    steps = heading(board, token.square, token.steps)
    return token._replace(square=int(end), landing=int(end), steps=steps), True


def heading(board: Board, here: int, steps: int) -> int:
    """The steps of a walk, signed by the direction in which it ends."""
    return -steps if here + steps > board.squares else steps


class Place(NamedTuple):
    square: int
    miss_turns: int = 0
    hold: Hold = None
    rescued: bool = False
    """Held for rescue, and not alone. A token plays from here, but never rests here."""

    @property
    def misses_turn(self) -> bool:
        return self.miss_turns > 0 or (self.hold == "rescue" and not self.rescued)

    @property
    def staying(self) -> "Place":
        """Where a turn without a move leaves the token."""
        return Place(self.square, max(self.miss_turns - 1, 0), self.hold)


class Places:
    """Numbers places as they turn up. A free token's place has the number of its square."""

    def __init__(self, board: Board) -> None:
        self._free, self._goal = board.squares + 1, board.winning_square
        self.restrained: dict[Place, int] = {}

    def __len__(self) -> int:
        return self._free + len(self.restrained)

    def number(self, place: Place) -> int:
        """The place's number. Those that it leads to by waiting or by rescue get theirs too."""
        waiting = place
        while not self._is_free(waiting) and waiting not in self.restrained:
            self.restrained[waiting] = len(self)
            if waiting.hold == "rescue" and not waiting.miss_turns:
                self.restrained[waiting._replace(rescued=True)] = len(self)
            waiting = waiting.staying
        return place.square if self._is_free(place) else self.restrained[place]

    def _is_free(self, place: Place) -> bool:
        return place.square == self._goal or (place.hold is None and not place.miss_turns)
