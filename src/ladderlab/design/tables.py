"""A search's results as tables. `docs/designing.md` describes the columns."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.boards.model import Board
from ladderlab.design.brief import Brief
from ladderlab.design.geometry import count_crossings
from ladderlab.design.goals import SETBACKS
from ladderlab.design.judging import Candidate
from ladderlab.exact.analysis import analyse


def jump_columns(boards: Sequence[Board]) -> dict[str, list[Any]]:
    """The jumps; any head starts; and any special squares, which with the labels are JSON."""
    columns: dict[str, list[Any]] = {
        "starts": [list(board.jumps) for board in boards],
        "ends": [list(board.jumps.values()) for board in boards],
    }
    for key in ("special", "labels") if any(board.special for board in boards) else ():
        columns[key] = [json.dumps(dict(board.as_dict().get(key, ()))) for board in boards]
    if any(board.rules.starts for board in boards):
        columns["seat_starts"] = [list(board.rules.starts) for board in boards]
    return columns


def boards_in(table: pd.DataFrame, frame: Board) -> list[Board]:
    """The boards behind `jump_columns`."""

    def board(row: dict[Any, Any]) -> Board:
        squares = {key: json.loads(row[key]) for key in ("special", "labels") if key in row}
        rules = frame.rules.changed(starts=list(row.get("seat_starts", ())))
        jumps = dict(zip(row["starts"], row["ends"], strict=True))
        return replace(frame, jumps=jumps, rules=rules, **squares)

    return [board(row) for row in table.to_dict("records")]


def candidates_table(ranked: Sequence[Candidate], chain_of: dict[Board, int]) -> pd.DataFrame:
    """A row for each board on offer, the best first."""
    rows = []
    for rank, candidate in enumerate(ranked, 1):
        board, exact = candidate.board, analyse(candidate.board)
        search = {"rank": rank, "chain": chain_of[board], "loss": candidate.loss}
        figures = {"mean": exact.mean, "std": exact.std, "median": exact.median}
        figures |= {name: getattr(exact, name) for name in SETBACKS}
        jumps = {
            "ladders": len(board.ladders),
            "snakes": len(board.snakes),
            "crossings": count_crossings(board),
        }
        rows.append(search | {"missed": len(candidate.misses)} | figures | jumps)
    table = pd.DataFrame(rows).astype({"median": "Int64"})
    return table.assign(**jump_columns([candidate.board for candidate in ranked]))


def goals_table(brief: Brief, ranked: Sequence[Candidate]) -> pd.DataFrame:
    """What was asked against what was found, for each board and goal."""
    rows: list[dict[str, Any]] = []
    for rank, candidate in enumerate(ranked, 1):
        for goal, (value, players, estimate) in zip(
            brief.goals, candidate._measurements, strict=True
        ):
            rows.append(
                {
                    "rank": rank,
                    "quantity": goal.quantity.name,
                    "kind": goal.kind,
                    "asked": goal.describe(),
                    "wanted": goal.wanted,
                    "tolerance": goal.tolerance if goal.kind == "target" else math.nan,
                    "players": players,
                    "value": value,
                    "value_low": estimate.low if estimate else math.nan,
                    "value_high": estimate.high if estimate else math.nan,
                    "races": estimate.games if estimate else 0,
                    "difference": value - goal.wanted,
                    "missed": goal.missed_by(value) > 0,
                    "missed_by": goal.missed_by(value),
                }
            )
    return pd.DataFrame(rows)


def lengths_table(ranked: Sequence[Candidate]) -> pd.DataFrame:
    """Each board's distribution of length for one player."""
    pmfs = [analyse(candidate.board).pmf for candidate in ranked]
    return pd.concat(
        pd.DataFrame({"rank": rank, "turns": np.arange(len(pmf)), "probability": pmf})
        for rank, pmf in enumerate(pmfs, 1)
    )
