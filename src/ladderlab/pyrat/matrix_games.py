"""Many small zero-sum matrix games at once, by the simplex method.

A general solver of linear programs takes a millisecond a game, and rounds at 1e-7, which hides the
small differences that tell progress from waiting.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
