"""What one jump more or less would do to a board (`update.py` has the algebra), or other rules."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ladderlab.analysis.ranking import longest, shortest
from ladderlab.analysis.update import Updater
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.boards.rules import FINISHES
from ladderlab.boards.stages import SWEEP, refusal
from ladderlab.exact.analysis import analyse
from ladderlab.game.table import Flags, Floats

Squares = NDArray[np.intp]
MAX_SQUARES = 1000
MAX_RESOLVED_SQUARES = 400
"""The limit where games are so long that the update would lose its digits."""
_ROUNDING = 1e-11


def sweep_jumps(board: Board) -> pd.DataFrame:
    """One row for every removal and every legal addition, with its exact effect on one player.

    The columns are `change` ("add" or "remove"), `start`, `end`, `kind`, `mean`, `std`,
    `delta_mean`, and the flags `snake_shortens`, `ladder_lengthens` and `unfinishable`.
    """
    if not isinstance(board, Board):
        raise InputError(f"{shown(board)} has no jumps to add or remove; give a Board")
    if reason := reason_not_to_sweep(board):
        raise InputError(reason)
    start, end = candidates(board)
    return describe_changes(board, start, end)


def reason_not_to_sweep(board: Board) -> str | None:
    """Why a board cannot be swept, if it cannot."""
    if error := refusal(SWEEP, board):
        return str(error)
    if board.squares > MAX_SQUARES:
        return f"the sweep is limited to {MAX_SQUARES:,} squares; use fewer"
    if board.squares > MAX_RESOLVED_SQUARES and not Updater(board, np.zeros(0, int)).is_accurate:
        return (
            f"the sweep is limited to {MAX_RESOLVED_SQUARES} squares for so slow a game; use fewer"
        )
    return None


def candidates(board: Board) -> tuple[Squares, Squares]:
    """The starts and ends of the board's own jumps, and then of every legal addition.

    An addition starts on a square that no jump touches and that has no effects. It ends where no
    jump starts, and under `chain_jumps` where no effect moves the token on.
    """
    starts, ends = np.array(list(board.jumps.items()), np.intp).reshape(-1, 2).T
    legal = ~np.eye(board.squares + 1, dtype=bool)
    legal[0] = legal[starts] = legal[ends] = legal[:, 0] = legal[:, starts] = False
    legal[list(board.special)] = False
    legal[:, board.moving_squares] &= not board.rules.chain_jumps
    new_starts, new_ends = np.nonzero(legal)
    return np.concatenate([starts, new_starts]), np.concatenate([ends, new_ends])


def changed_board(board: Board, start: int, end: int) -> Board:
    """The board without this jump if it has it, and otherwise with it."""
    jumps = dict(board.jumps)
    if jumps.pop(start, None) is None:
        jumps[start] = end
    return board.with_jumps(jumps)


def describe_changes(board: Board, start: Squares, end: Squares) -> pd.DataFrame:
    """The sweep's rows for these jumps."""
    before, mean, variance = changed_moments(board, start, end)
    adds, ladder = ~np.isin(start, list(board.jumps)), end > start
    with np.errstate(invalid="ignore"):  # neither board need finish
        delta = mean - before
    # A jump's effect is the board with it less the board without, whichever is the change.
    effect = np.where(adds, delta, -delta)
    noise = _ROUNDING * np.minimum(mean, before)
    words = pd.array(["remove", "add", "snake", "ladder"], dtype="str")
    columns = {
        "change": words.take(adds.astype(np.intp)),
        "start": start,
        "end": end,
        "kind": words.take(2 + ladder),
        "mean": mean,
        "std": np.sqrt(variance),
        "delta_mean": delta,
        "snake_shortens": ~ladder & (effect < -noise),
        "ladder_lengthens": ladder & (effect > noise),
        "unfinishable": np.isinf(mean),
    }
    return pd.DataFrame(columns, copy=False)


def changed_moments(board: Board, start: Squares, end: Squares) -> tuple[float, Floats, Floats]:
    """The board's own mean, and the mean and variance of `changed_board` for each jump.

    A jump that closes a chain into a loop, which no game leaves, makes both infinite.
    """
    updater = Updater(board, start)
    mean, variance = updater.moments(start, end)
    loops = _closing_loops(board, start, end)
    mean[loops] = variance[loops] = np.inf
    if len(rows := np.flatnonzero(np.isnan(mean))):
        with Progress("Sweeping", len(rows)) as progress:
            for row in rows:
                exact = analyse(changed_board(board, int(start[row]), int(end[row])))
                mean[row], variance[row] = exact.mean, exact.variance
                progress.update()
    return updater.mean if updater.is_accurate else analyse(board).mean, mean, variance


def moved_moments(
    board: Board, start: Squares, end: Squares, old: Squares
) -> tuple[Floats, Floats]:
    """As `changed_moments`, where each jump takes the place of the board's own from `old`."""
    mean, variance = Updater(board, np.append(start, old)).moments_if_moved(start, end, old)
    in_doubt = np.isnan(mean) | _leads_on(board, end)
    for gone in np.unique(old[in_doubt]).tolist():
        rows, without = in_doubt & (old == gone), changed_board(board, gone, board.jumps[gone])
        _, mean[rows], variance[rows] = changed_moments(without, start[rows], end[rows])
    return mean, variance


def changed_means_if_finished(board: Board, start: Squares, end: Squares) -> Floats:
    """The mean of the games that end on each `changed_board`; NaN if it must be solved afresh."""
    means = Updater(board, start).means_if_finished(start, end)
    means[_closing_loops(board, start, end)] = np.nan
    return means


def _leads_on(board: Board, end: Squares) -> Flags:
    return np.isin(end, [*board.jumps, *board.moving_squares] * board.rules.chain_jumps)


def _closing_loops(board: Board, start: Squares, end: Squares) -> list[int]:
    """Which of these jumps would chain in a cycle."""
    rows = []
    for row in np.flatnonzero(_leads_on(board, end)).tolist():
        try:
            changed_board(board, int(start[row]), int(end[row]))
        except InputError:
            rows.append(row)
    return rows


def most_striking(sweep: pd.DataFrame) -> pd.DataFrame:
    """The two strongest paradoxes of each kind, and the largest change each way."""
    finite = sweep[np.isfinite(sweep["mean"])]
    added = finite[finite.change == "add"]
    picks = [
        shortest(added[added.snake_shortens], 2),
        longest(added[added.ladder_lengthens], 2),
        shortest(finite),
        longest(finite),
    ]
    return pd.concat(picks).drop_duplicates(["start", "end"]).reset_index(drop=True)


# Other rules

MAX_COMPARED_MOVES = 1_000_000
"""Spinners are compared only while squares times faces stays within this."""


def rule_comparison(board: Board, largest_spinner: int) -> pd.DataFrame:
    """The board under each finish rule: with its own die (no `spinner`), and with each spinner.

    A combination that the other rules forbid, such as doubles on one spinner, has no row.
    """
    spinners = range(2, min(largest_spinner, MAX_COMPARED_MOVES // board.squares) + 1)
    rows = []
    for finish, spinner in product(FINISHES, (None, *spinners)):
        try:
            changed = board.with_rules(finish=finish, die=spinner or board.rules.die)
        except InputError:
            continue
        exact = analyse(changed)
        rows.append((finish, spinner, exact.mean, exact.std, exact.win_probability))
    columns = ["finish", "spinner", "mean", "std", "win_probability"]
    return pd.DataFrame(rows, columns=columns).astype({"spinner": "Int64"})
