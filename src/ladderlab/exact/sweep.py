"""What adding or removing one jump would do to a board."""

import numpy as np
import pandas as pd

from ladderlab.board.model import Board
from ladderlab.errors import InputError
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.chain import build_chain
from ladderlab.exact.updates import Squares, Updater
from ladderlab.moves.compiler import compile_moves
from ladderlab.moves.graph import find_reach, sure_to_finish
from ladderlab.moves.table import Floats, MoveTable
from ladderlab.progress import Progress
from ladderlab.reading.fields import shown

MAX_SQUARES = 1000
MAX_RESOLVED_SQUARES = 400
"""The limit where no update applies, and each candidate is solved afresh."""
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
    if board.rules.offers_choice:
        return "the sweep needs a board on which the player has nothing to decide; fix the choices"
    if board.squares <= MAX_RESOLVED_SQUARES:
        return None
    limit = MAX_SQUARES
    if board.squares <= limit and not _can_update(compile_moves(board), analyse(board)):
        limit = MAX_RESOLVED_SQUARES
    too_large = f"the sweep is limited to {limit:,} squares for a board like this; use fewer"
    return too_large if board.squares > limit else None


def candidates(board: Board) -> tuple[Squares, Squares]:
    """The starts and ends of the board's own jumps, and then of every legal addition.

    An addition starts on a square that no jump touches and that has no effects. It ends where no
    jump starts, and under `chain_jumps` where no effect moves the token on.
    """
    starts, ends = np.array(list(board.jumps.items()), np.intp).reshape(-1, 2).T
    legal = ~np.eye(board.squares + 1, dtype=bool)
    legal[0] = legal[starts] = legal[ends] = legal[:, 0] = legal[:, starts] = False
    for square, effects in board.special.items():
        legal[square] = False
        legal[:, square] &= not (effects.moves_token and board.rules.chain_jumps)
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
    """The board's own mean, and the mean and variance of `changed_board` for each jump."""
    table, exact = compile_moves(board), analyse(board)
    mean, variance = np.full((2, len(start)), np.nan)
    resting = np.arange(board.squares + 1)
    for square, destination in board.destinations().items():
        resting[square] = destination
    if table.relinking and _can_update(table, exact):
        updater = Updater(build_chain(table, sure_to_finish(table)), table.relinking)
        old = resting[start]
        mean, variance = updater.moments(start, old, np.where(old == start, end, start))

    landed_on = np.zeros(board.squares + 1, bool)
    landed_on[table.moves.landing[table.rows.each(find_reach(table).reachable)]] = True
    idle = ~landed_on[start]
    mean[idle], variance[idle] = exact.mean, exact.variance
    # Removing a jump that shares its square with effects, or with a chain, changes those too.
    entangled = [*board.special, *(board.jumps.values() if board.rules.chain_jumps else ())]
    if entangled:
        mean[np.isin(start, entangled)] = np.nan
    if board.special and board.rules.chain_jumps:  # a chain may land on a square and go on
        mean[:] = np.nan

    if not len(rows := np.flatnonzero(np.isnan(mean))):
        return exact.mean, mean, variance
    with Progress("Sweeping", len(rows)) as progress:
        for row in rows:
            mean[row], variance[row] = _solved_afresh(board, int(start[row]), int(end[row]))
            progress.update()
    return exact.mean, mean, variance


def _solved_afresh(board: Board, start: int, end: int) -> tuple[float, float]:
    try:
        changed = changed_board(board, start, end)
    except InputError:  # the jump closes a chain of effects into a loop, which no game leaves
        return np.inf, np.inf
    exact = analyse(changed)
    return exact.mean, exact.variance


def _can_update(table: MoveTable, exact: Analysis) -> bool:
    return table.relinking is not None and exact.ending == "always"


def most_striking(sweep: pd.DataFrame) -> pd.DataFrame:
    """The two strongest paradoxes of each kind, and the largest change each way."""
    finite = sweep[np.isfinite(sweep["mean"])]
    added = finite[finite.change == "add"]
    picks = [
        added[added.snake_shortens].nsmallest(2, "mean"),
        added[added.ladder_lengthens].nlargest(2, "mean"),
        finite.nsmallest(1, "mean"),
        finite.nlargest(1, "mean"),
    ]
    return pd.concat(picks).drop_duplicates(["start", "end"]).reset_index(drop=True)
