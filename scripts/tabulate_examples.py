"""Tabulate rows of the boards that Berry and psrikanthm invent to explain the method."""

from ladderlab.workflow.script import run_script

from pathlib import Path

import pandas as pd

from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.tables import detail_tables
from ladderlab.workflow.tables import write_table

BOARDS = {
    "plain": Board(100),
    "berry": Board(100, {20: 9, 23: 28}),
    "psrikanthm": Board(100, {12: 24, 15: 6}),
}
ROWS = {"plain": [17, 18, 19], "berry": [18], "psrikanthm": [10]}


def tabulate_examples(examples: Path) -> None:
    moves = {name: detail_tables(analyse(board))["transitions"] for name, board in BOARDS.items()}
    shown = {name: rows[rows.start.isin(ROWS[name])] for name, rows in moves.items()}
    table = pd.concat(
        [rows.assign(example=name) for name, rows in shown.items()], ignore_index=True
    )
    boards = {name: board.as_dict() for name, board in BOARDS.items()}
    rules = {name: board["rules"] for name, board in boards.items()}
    write_table(examples, table, board=boards, rules=rules)


if __name__ == "__main__":
    run_script(tabulate_examples, globals()["snakemake"])
