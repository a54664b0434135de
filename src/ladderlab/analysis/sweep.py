"""What adding or removing one jump would do to a board, without solving the chain again.

A change sends the rolls that land on a square somewhere new: Q becomes Q + U D', where U has the
chance of landing there from each state and D is the new resting state less the old. There is one
column for each phase of a turn, so the rank is one without extra rolls, and at most four.
With N = (I - Q)^-1, Z = N U and K = I - D' Z, Woodbury's identity gives N' = N + Z K^-1 D' N.
A change that is not of this form is solved afresh.
"""

from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.chain import Chain, build_chain
from ladderlab.exact.linear import SLOW_STEPS
from ladderlab.game.compiler import compile_moves
from ladderlab.game.graph import find_reach, sure_to_finish
from ladderlab.game.table import Flags, Floats, MoveTable, Relinking

Squares = NDArray[np.intp]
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


# The update

_TRUSTED_DETERMINANT = 1e-5


class Updater:
    """Answers many changes to one chain, which holds every state that is sure to finish."""

    def __init__(self, chain: Chain, relinking: Relinking) -> None:
        self.chain, self.table, self.state_on = chain, chain.table, relinking.state_on
        self.phases = len(self.state_on)
        table, size = chain.table, len(chain.states)
        columns = (table.squares + 1) * self.phases
        targets = chain.own(table.moves.landing * self.phases + relinking.phase)

        def with_goal(values: Floats) -> Floats:
            return np.concatenate([values, np.zeros_like(values[:1])])

        solve, counted = chain.solver.solve, chain.starts_turn
        landings = solve(chain.rows.dense_matrix(targets, chain.chance, columns))
        shape = size + 1, table.squares + 1, self.phases
        self.turns = with_goal(chain.turns_left)
        self.summed_turns = with_goal(solve(counted * chain.turns_left))
        self.landings = with_goal(landings).reshape(shape)
        self.summed_landings = with_goal(solve(counted[:, None] * landings)).reshape(shape)
        self.escapes = _escapes(table)

    def states_on(self, squares: Squares) -> Squares:
        """The table's state for each of these squares in each phase."""
        return self.state_on.T[squares].astype(np.intp)

    def moments(self, start: Squares, old: Squares, new: Squares) -> tuple[Floats, Floats]:
        """The mean and variance once landing on each `start` leads to `new` instead of `old`.

        They are infinite where the graph shows a trap, and NaN where the algebra cannot be
        trusted, so that the changed board must be solved afresh.
        """
        states = self.states_on(new)
        free = self.escapes[states, start[:, None]]
        sure = (self.chain.index[states] < len(self.chain.states)) | (states == self.table.goal)
        trapped, safe = ~free.any(axis=1), (free & sure).all(axis=1)
        mean, variance = np.where(trapped, np.inf, np.nan), np.where(trapped, np.inf, np.nan)
        if self.turns.max() < SLOW_STEPS:
            mean[safe], variance[safe] = self._updated(start[safe], old[safe], new[safe])
        return mean, variance

    def _updated(self, start: Squares, old: Squares, new: Squares) -> tuple[Floats, Floats]:
        index = self.chain.index
        was, now = index[self.states_on(old)], index[self.states_on(new)]
        origin, landed = index[self.table.start], start[:, None]

        core = np.eye(self.phases) - (self.landings[now, landed] - self.landings[was, landed])
        inverse = _inverses(core)
        shift = _apply(inverse, self.turns[now] - self.turns[was])
        mean = self.turns[origin] + np.vecdot(self.landings[origin, start], shift)

        # The second moment is 2 N' C m' - m', where C marks the states that start a turn.
        moved = self.summed_landings[now, landed] - self.summed_landings[was, landed]
        gap = self.summed_turns[now] - self.summed_turns[was] + _apply(moved, shift)
        summed = (
            self.summed_turns[origin]
            + np.vecdot(self.summed_landings[origin, start], shift)
            + np.vecdot(self.landings[origin, start], _apply(inverse, gap))
        )
        return mean, np.maximum(2 * summed - mean - mean**2, 0)


def _apply(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices * vectors[:, None, :]).sum(axis=2)


def _inverses(matrices: Floats) -> Floats:
    """The inverse of each small matrix, or NaN where it is nearly singular."""
    if matrices.shape[1] == 1:  # far quicker than LAPACK
        return 1 / np.where(matrices > _TRUSTED_DETERMINANT, matrices, np.nan)
    trusted = np.linalg.det(matrices) > _TRUSTED_DETERMINANT
    inverses = np.full_like(matrices, np.nan)
    inverses[trusted] = np.linalg.inv(matrices[trusted])
    return inverses


def _escapes(table: MoveTable) -> Flags:
    """Whether the goal can be reached from each state without landing on each square.

    A row is one Python integer, a bit to a square, so all squares are searched at once.
    """
    squares = table.squares + 1
    rows = [0] * table.states
    rows[table.goal] = (1 << squares) - 1
    without = [~(1 << square) for square in range(squares)]
    moves = list(zip(table.moves.next.tolist(), table.moves.landing.tolist(), strict=True))
    moves_of = [moves[first:last] for first, last in pairwise(table.rows.first.tolist())]
    order = np.argsort(-table.square, kind="stable").tolist()
    changed = True
    while changed:
        changed = False
        for state in order:
            row = rows[state]
            for target, square in moves_of[state]:
                row |= rows[target] & without[square]
            if row != rows[state]:
                rows[state], changed = row, True
    packed = b"".join(row.to_bytes(-(-squares // 8), "little") for row in rows)
    bits = np.frombuffer(packed, np.uint8).reshape(table.states, -1)
    return np.unpackbits(bits, axis=1, count=squares, bitorder="little").view(bool)
