"""Excitement as tables. `docs/excitement.md` describes the columns."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.board.model import Board
from ladderlab.compare.excitement import Excitement, excitement_of, solve_excitement
from ladderlab.errors import InputError
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.race_chain import NotSolved
from ladderlab.exact.sweep import candidates, changed_board
from ladderlab.progress import Progress

MAX_SWEPT_SQUARES = 200
"""Each change is solved afresh, so the work grows with the fifth power of this."""


def excitement_table(
    exact: Analysis, players: Iterable[int], races: int, seed: int, turn_cap: int | None
) -> pd.DataFrame:
    """A row for each number of players. One that is not exact has a `note` that says why."""

    def row(count: int) -> dict[str, Any]:
        try:
            found = excitement_of(exact, count, races, seed, turn_cap)
            return found.row() | {"note": found.note}
        except NotSolved as reason:
            blank = Excitement(count, "exact").row()
            return blank | {"method": "none", "note": f"Not measured, as {reason}."}

    return pd.DataFrame(map(row, players))


def sweep_excitement(board: Board, measures: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """These measures of two players after each change of one jump, and why not if there is none."""
    too_large = board.squares > MAX_SWEPT_SQUARES
    start, end = candidates(Board(1) if too_large else board)
    names = tuple(dict.fromkeys(("mean_turns", *measures)))
    values = np.zeros((len(start), len(names)))
    with Progress("Sweeping", len(start)) as progress:
        for row, jump in zip(values, zip(start.tolist(), end.tolist(), strict=True), strict=True):
            row[:] = _figures(board, jump, names)
            progress.update()
    changes = values - _figures(board, None, names) if len(start) else values
    table = pd.DataFrame(
        {
            "change": np.where(np.isin(start, list(board.jumps)), "remove", "add"),
            "start": start,
            "end": end,
            "kind": np.where(end > start, "ladder", "snake"),
            **dict(zip(names, values.T, strict=True)),
            **{f"delta_{name}": delta for name, delta in zip(names, changes.T, strict=True)},
        }
    )
    return table, f"Excitement is swept on up to {MAX_SWEPT_SQUARES} squares." * too_large


def _figures(board: Board, jump: tuple[int, int] | None, names: tuple[str, ...]) -> list[float]:
    try:
        found = solve_excitement(analyse(changed_board(board, *jump) if jump else board), names)
    except InputError:  # the jump closes a chain into a loop, or the race is too long
        return [math.nan] * len(names)
    return [getattr(found, name) for name in names]
