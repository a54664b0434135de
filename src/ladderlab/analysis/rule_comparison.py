"""One board's length under each way of finishing, and with each size of spinner."""

from itertools import product

import pandas as pd

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.rules import FINISHES
from ladderlab.exact.analysis import analyse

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
