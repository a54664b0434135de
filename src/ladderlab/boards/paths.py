"""Boards of several tokens: each seat's path, and the rules that such a board cannot have."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import shown, whole

if TYPE_CHECKING:
    from ladderlab.boards.model import Board

MAX_SEATS = 16
MAX_MOVES = 200_000
Paths = tuple[tuple[int, ...], ...]


def checked_paths(given: object, squares: int) -> Paths:
    """The squares that each seat's tokens pass, from the first on the board to home."""
    paths: Any = () if given is None else given
    if not isinstance(paths, list | tuple) or not all(isinstance(p, list | tuple) for p in paths):
        fix = "give a list of squares for each seat, such as [[1, 3, 4], [2, 3, 4]]"
        raise InputError(f"{shown(given)} is not a list of paths; {fix}", ("paths",))
    if len(paths) > MAX_SEATS:
        raise InputError(f"{len(paths)} paths; a board has at most {MAX_SEATS}", ("paths",))
    return tuple(_checked_path(path, seat, squares) for seat, path in enumerate(paths))


def _checked_path(path: Any, seat: int, squares: int) -> tuple[int, ...]:
    passed: dict[int, None] = {}
    for index, written in enumerate(path):
        key = ("paths", seat, index)
        if not 1 <= (square := whole(written, key)) <= squares:
            fix = f"use squares 1 to {squares}" + " (every path begins from 0)" * (square == 0)
            raise InputError(f"path {seat + 1} has square {square}; {fix}", key)
        if square in passed:
            raise InputError(f"path {seat + 1} passes square {square} twice; keep one", key)
        passed[square] = None
    if list(passed)[-1:] != [squares]:
        fix = f"end it on {squares}, the last square"
        raise InputError(f"path {seat + 1} does not lead home; {fix}", ("paths", seat))
    return tuple(passed)


def token_rule(board: "Board") -> str:
    """The first thing on the board that only the code for several tokens plays; "" if none."""
    rules = board.rules
    named = {
        f"'tokens: {rules.tokens}'": rules.tokens > 1,
        "'paths'": board.paths,
        "a 'safe' square": any(effects.safe for effects in board.special.values()),
        f"'entry: {rules.entry}'": rules.entry != "moved",
        "'capture' in 'extra_roll_on'": rules.capture_rolls_again,
    }
    return next((name for name, given in named.items() if given), "")


def check_token_board(board: "Board") -> None:
    """Refuse what has no plain meaning for several tokens, and jumps that leave a path."""
    for name, fix, key in _without_meaning(board):
        raise InputError(f"{name} has no plain meaning with {token_rule(board)}; {fix}", key)
    if board.squares * len(board.rules.die.faces) > MAX_MOVES:
        limit = f"over the limit of {MAX_MOVES:,} with {token_rule(board)}"
        raise InputError(f"squares times die faces is {limit}; use fewer", ("squares",))
    for seat, path in enumerate(board.paths):
        step_of = {square: step for step, square in enumerate((0, *path))}
        for start, end, key in _links(board):
            if start in step_of and end not in step_of:
                cause = f"{start} -> {end} leaves path {seat + 1}, which passes {start}"
                raise InputError(f"{cause}; end it on a square of that path", key)
        for square, effects in board.possible_effects():
            if square in step_of and not 0 <= step_of[square] + effects.move <= len(path):
                cause = f"square {square} sends a token off path {seat + 1}"
                raise InputError(f"{cause}; shorten its 'move'", ("special", square))


def _links(board: "Board") -> Iterator[tuple[int, int, Key]]:
    """All that sends a token to a square by its number."""
    yield from ((start, end, ("jumps", start)) for start, end in board.jumps.items())
    yield from ((start, end, ("rules", "throws", start)) for start, _, end in board.rules.throws)
    for square, effects in board.possible_effects():
        yield from ((square, end, ("special", square)) for end in effects.go_to)


def _without_meaning(board: "Board") -> Iterator[tuple[str, str, Key]]:
    rules = board.rules
    if rules.meeting == "swap":
        yield "'meeting: swap'", "use share, capture or block", ("rules", "meeting")
    if rules.three_in_a_row in ("cancel", "restart"):
        name = f"'three_in_a_row: {rules.three_in_a_row}'"
        yield name, "use play or end_turn", ("rules", "three_in_a_row")
    if rules.dice:
        yield "a choice of 'dice'", "give one 'die'", ("rules", "dice")
    if rules.optional_ladders:
        yield "'optional_ladders'", "remove it", ("rules", "optional_ladders")
    if rules.starts:
        yield "'starts'", "give each seat its own path instead", ("rules", "starts")
    if board.paths and rules.start:
        yield "'start'", "every path begins from 0, so remove it", ("rules", "start")
    if board.paths and board.goal:
        yield "'goal'", "every path ends on the last square, so remove it", ("goal",)
    for square, effects in board.possible_effects():
        if effects.hold == "rescue":
            yield "'hold: rescue'", "name the rolls that let a token go", ("special", square)
