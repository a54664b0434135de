"""The special squares that a brief asks to have placed: where they may lie, and how they move."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.design.brief import Brief
from ladderlab.design.moves import LONGEST_NUDGE

_TRIES = 200


def placed_squares(brief: Brief, board: Board) -> list[int]:
    return [square for square in board.special if square not in brief.frame.special]


def misplaced(brief: Brief, board: Board) -> Iterator[str]:
    """Each way in which the placed squares of a board disobey a brief."""
    placed = placed_squares(brief, board)
    asked = Counter((kind.effects, kind.label) for kind in brief.to_place)
    if Counter((board.special[at], board.labels.get(at, "")) for at in placed) != asked:
        yield "has the wrong special squares"
    if not all(_is_free(brief, board, square) for square in placed):
        yield "has a special square where none may be"


def _is_free(brief: Brief, board: Board, square: int) -> bool:
    crowded = brief.tidy and (square - 1 in board.special or square + 1 in board.special)
    touched = square in board.jumps or square in board.jumps.values()
    return 0 < square < board.squares and not (crowded or touched or square in brief.closed)


def random_frame(brief: Brief, random: np.random.Generator) -> Board:
    """The brief's frame, with its special squares placed at random."""
    board = brief.frame
    for kind in brief.to_place:
        for square in random.permutation(brief.squares).tolist():
            if square not in board.special and _is_free(brief, board, square):
                labels = board.labels | {square: kind.label}
                if added := _changed(board, board.special | {square: kind.effects}, labels):
                    board = added
                    break
        else:
            cause = f"found no room for a square that says '{kind.effects.describe()}'"
            raise InputError(f"{cause}; place fewer, or use a larger board", ("place",))
    return board


def with_one_moved(brief: Brief, board: Board, random: np.random.Generator) -> Board:
    """One placed square nudged, sent anywhere, or exchanged with another; if there is room."""
    placed, free_jumps = placed_squares(brief, board), board.jumps.items() - brief.pinned.items()
    touched = {square for jump in free_jumps for square in jump}
    for _ in range(_TRIES):
        old = int(random.choice(placed))
        nearby = old + random.integers(-LONGEST_NUDGE, LONGEST_NUDGE + 1)
        new = int(nearby if random.random() < 0.5 else random.integers(board.squares))
        if new == old or new in brief.closed:
            continue
        swap = {old: new, new: old}
        special = {swap.get(at, at): effects for at, effects in board.special.items()}
        labels = {swap.get(at, at): label for at, label in board.labels.items()}
        moved = _changed(board, special, labels)
        if moved and _is_free(brief, moved, new) and not touched & brief.closed_on(moved):
            return moved
    return board


def _changed(board: Board, special: Mapping[int, object], labels: dict[int, str]) -> Board | None:
    """None if an effect would then lead off the board, or round in a circle."""
    try:
        return replace(board, special=special, labels=labels)  # type: ignore[arg-type]
    except InputError:
        return None
