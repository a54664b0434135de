"""Analyse a batch of boards under every combination of rules and players."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa

from ladderlab.board.model import Board
from ladderlab.campaigns.rows import SCHEMA, Work, board_rows
from ladderlab.workflow.job import run
from ladderlab.workflow.store import label
from ladderlab.workflow.tables import write_table


def analyse_batch(boards: Path, work: dict[str, Any], rows: Path) -> None:
    games = map(json.loads, boards.read_text("utf-8").splitlines())
    found = [
        row for key, game in games for row in board_rows(key, Board.from_dict(game), Work(**work))
    ]
    table = pa.Table.from_pylist(found, SCHEMA)
    write_table(rows, table, file=label(rows), rules=work["grid"], seed=work["seed"])


if __name__ == "__main__":
    run(analyse_batch)
