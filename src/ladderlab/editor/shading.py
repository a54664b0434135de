"""What the mean would become with the end that is being dragged on each square."""

import math
from typing import Any

import numpy as np

from ladderlab.analysis.sweep import changed_means_if_finished, changed_moments
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.editor.boxes import in_box_words
from ladderlab.editor.edits import Snapshot, with_jump
from ladderlab.exact.analysis import analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.plot.artwork.board import TOO_LARGE, can_draw

Jump = tuple[int, int]


def shading(board: Board, fixed: int, moving_start: bool, replacing: int | None) -> dict[str, Any]:
    """For each square from 0: a mean, null if a game might never end, or why it is not allowed.

    `fixed` is the end that stays, and `replacing` the start of the jump if it is not a new one.
    """
    if not can_draw(board):
        raise InputError(TOO_LARGE)
    if board.several_tokens:
        raise InputError("squares are not shaded in a game of several tokens")
    jumps = [(n, fixed) if moving_start else (fixed, n) for n in range(board.squares + 1)]
    rest = board.with_jumps({s: e for s, e in board.jumps.items() if s != replacing})
    swept = _swept(rest, jumps)

    def outcome(jump: Jump) -> float | str | None:
        if math.isfinite(swept.get(jump, math.nan)):
            return swept[jump]
        try:
            changed = with_jump(Snapshot(board), *jump, replacing).board
            return None if jump in swept else _finite(_mean(changed))
        except InputError as error:
            return in_box_words(error)

    outcomes = [outcome(jump) for jump in jumps]
    quantity = "mean of the games that end" if board.has_rescue else "mean"
    return {
        "outcomes": outcomes,
        "shortest": _shortest(outcomes),
        "now": _finite(_mean(board)),
        "quantity": quantity,
    }


def _shortest(outcomes: list[Any]) -> list[int]:
    """The squares with the least mean, unless all have it."""
    means = {square: mean for square, mean in enumerate(outcomes) if isinstance(mean, float)}
    least = min(means.values(), default=0)
    best = [square for square, mean in means.items() if math.isclose(mean, least)]
    return best if len(best) < len(means) else []


def _swept(board: Board, jumps: list[Jump]) -> dict[Jump, float]:
    """The means of those jumps that the sweep can add, which is far quicker than solving each."""
    taken = {0, *board.jumps, *board.moving_squares}
    quick = [(start, end) for start, end in jumps if start not in taken and start != end]
    if board.rules.offers_choice or not quick:
        return {}
    start, end = np.transpose(quick)
    if board.has_rescue:
        means = changed_means_if_finished(board, start, end)
    else:
        _, means, _ = changed_moments(board, start, end)
    found = zip(quick, means.tolist(), strict=True)
    return {jump: mean for jump, mean in found if not math.isnan(mean)}


def _mean(board: Board) -> float:
    if board.rules.offers_choice:
        return solve_choices(board).mean
    return analyse(board).mean_if_finished if board.has_rescue else analyse(board).mean


def _finite(mean: float) -> float | None:
    return mean if math.isfinite(mean) else None
