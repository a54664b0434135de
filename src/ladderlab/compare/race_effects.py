"""What the sweep's changes do to a race of two."""

import math

import pandas as pd

from ladderlab.board.model import Board
from ladderlab.errors import InputError
from ladderlab.exact.analysis import analyse
from ladderlab.exact.races import solve_race
from ladderlab.exact.sweep import changed_board

_FIGURES = ["first_seat_wins", "mean_turns", "nobody_wins"]


def race_effects(board: Board, changes: pd.DataFrame, exact_states: int) -> pd.DataFrame:
    """These rows of a sweep, with the exact race after each change; NaN where there is none."""

    def figures(jump: tuple[int, int] | None) -> tuple[float, float, float]:
        try:
            race = solve_race(
                analyse(changed_board(board, *jump) if jump else board), 2, exact_states
            )
        except InputError:  # the race is out of reach, or the jump closes a loop of effects
            return math.nan, math.nan, math.nan
        return race.seat_wins[0], race.turns.mean_if_finished, race.nobody_wins

    table = changes[["change", "start", "end", "kind", "delta_mean"]].reset_index(drop=True)
    jumps = zip(table.start.tolist(), table.end.tolist(), strict=True)
    after = pd.DataFrame(map(figures, jumps), columns=_FIGURES, dtype=float)
    deltas = after - list(figures(None)) if len(after) else after
    return pd.concat([table, after, deltas.add_prefix("delta_")], axis=1)
