"""The value of a game of simultaneous moves, when the players may choose at random.

This is a recursive game in Everett's sense: play ends with a payoff between 0 and 1, or goes on for
ever and is worth a half. Repeating the one-turn game from a half is not enough, since it rewards a
gamble on the last turn whose cost would come later, and waiting then keeps that reward for good.

So each turn is given a chance of ending play at a half, which makes the value unique, and that
chance is lowered step by step. The strategies found are then each played against a best reply,
which bounds the true value from both sides, whatever has gone before.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve

Floats = NDArray[np.float64]
_TABLEAU_ZERO = 1e-13


class Equilibria(NamedTuple):
    """For each game: its value, and the chances of each row and of each column."""

    value: Floats
    rows: Floats
    columns: Floats


def solve_matrix_games(payoffs: Floats) -> Equilibria:
    """`payoffs[game, row, column]` lie between 0 and 1, and go to whoever picks the row.

    With every payoff raised by 1, the column player's chances over the value are the `y >= 0`
    of largest sum for which `payoffs @ y <= 1`. The row player's are the dual solution.

    This is the simplex method, for all games at once. A general solver takes a millisecond a game,
    and rounds at 1e-7, which hides the small differences that tell progress from waiting.
    """
    games, rows, columns = payoffs.shape
    tableau = np.zeros((games, rows + 1, columns + rows + 1))
    tableau[:, :rows, :columns] = payoffs + 1
    tableau[:, :rows, columns:-1] = np.eye(rows)
    tableau[:, :rows, -1], tableau[:, -1, :columns] = 1, -1
    basis = np.tile(columns + np.arange(rows), (games, 1))
    for _ in range(4 * rows * columns):  # far more than are needed; rounding must not loop for ever
        unfinished = np.flatnonzero(tableau[:, -1, :-1].min(axis=1) < -_TABLEAU_ZERO)
        if not len(unfinished):
            break
        tableau[unfinished], row, column = _pivot(tableau[unfinished])
        basis[unfinished, row] = column
    solution = np.zeros((games, columns + rows))
    np.put_along_axis(solution, basis, tableau[:, :rows, -1], axis=1)
    return Equilibria(
        1 / tableau[:, -1, -1] - 1,
        _as_chances(tableau[:, -1, columns:-1]),
        _as_chances(solution[:, :columns]),
    )


def _pivot(tableau: Floats) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
    """One step for each game. Of the rows that tie, the largest pivot loses the fewest digits."""
    game = np.arange(len(tableau))
    column = tableau[:, -1, :-1].argmin(axis=1)
    entering, slack = tableau[game, :-1, column], tableau[:, :-1, -1].clip(0)
    usable = entering > _TABLEAU_ZERO
    divisor = np.where(usable, entering, 1)
    furthest = np.where(usable, (slack + _TABLEAU_ZERO / 100) / divisor, np.inf).min(axis=1)
    row = np.where(usable & (slack / divisor <= furthest[:, None]), entering, 0).argmax(axis=1)
    pivot_row = tableau[game, row] / entering[game, row, None]
    tableau -= tableau[game, :, column][:, :, None] * pivot_row[:, None, :]
    tableau[game, row] = pivot_row
    return tableau, row, column


def _as_chances(weights: Floats) -> Floats:
    weights = np.where(weights > _TABLEAU_ZERO, weights, 0)
    return weights / weights.sum(axis=1, keepdims=True)


ENDLESS = 0.5
_STOPPING = [10.0**-digits for digits in range(1, 10)]
_HARDLY_EVER = 1e-13
_MAX_STEPS = 30
_MAX_REPLIES = 200
_ROUNDING = 1e-15


class MixedGame(NamedTuple):
    following: NDArray[np.int64]
    """`[vertex, our move, their move]`: a vertex or, from `len(following)` on, an ending."""
    endings: Floats
    """The payoff of each ending."""


class MixedSolution(NamedTuple):
    """By vertex. `ours` secures at least `low`, and `theirs` at most `high`."""

    value: Floats
    low: Floats
    high: Floats
    ours: Floats
    theirs: Floats


def solve_mixed(game: MixedGame) -> MixedSolution:
    value = np.full(len(game.following), ENDLESS)
    for stopping in _STOPPING:
        # Newton's method: take the best strategies for the values, and then their values.
        for _ in range(_MAX_STEPS):
            _, ours, theirs = solve_matrix_games(_payoffs(game, value))
            before, value = value, _played_out(game, ours, theirs, stopping)
            if np.abs(value - before).max() < max(stopping / 100, 1e-9):
                break
    low = _against_best_reply(game, ours, value)
    swapped = MixedGame(game.following.transpose(0, 2, 1), 1 - game.endings)
    high = 1 - _against_best_reply(swapped, theirs, 1 - value)
    return MixedSolution(value.clip(low, high), low, high, ours, theirs)


def _payoffs(game: MixedGame, value: Floats) -> Floats:
    return np.concatenate([value, game.endings])[game.following]


def _played_out(game: MixedGame, ours: Floats, theirs: Floats, stopping: float) -> Floats:
    """What two strategies give, if each turn ends play at a half with the chance `stopping`."""
    vertices = len(game.following)
    chances = (1 - stopping) * ours[:, :, None] * theirs[:, None, :]
    vertex, *_ = played = np.nonzero(chances)
    shape = vertices, vertices + len(game.endings)
    turn = csr_array((chances[played], (vertex, game.following[played])), shape=shape)
    gains = turn[:, vertices:] @ (game.endings - ENDLESS)
    return ENDLESS + spsolve((eye_array(vertices) - turn[:, :vertices]).tocsc(), gains)


def _against_best_reply(game: MixedGame, ours: Floats, value: Floats) -> Floats:
    """What our strategy secures, by policy iteration for the opponent."""
    vertex, choices = np.arange(len(ours)), np.eye(game.following.shape[2])
    reply = np.einsum("vm,vmr->vr", ours, _payoffs(game, value)).argmin(axis=1)
    for _ in range(_MAX_REPLIES):
        value = _played_out(game, ours, choices[reply], _HARDLY_EVER)
        after = np.einsum("vm,vmr->vr", ours, _payoffs(game, value))
        better = after.min(axis=1) < after[vertex, reply] - _ROUNDING
        if not better.any():
            break
        reply = np.where(better, after.argmin(axis=1), reply)
    return value
