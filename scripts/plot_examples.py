"""Tabulate and draw rows of the boards that Berry and psrikanthm invent to explain the method."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

import pandas as pd

from ladderlab.board.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.tables import detail_tables
from ladderlab.figures.matrix import example_excerpts, move_sketch
from ladderlab.figures.style import named, save, use_style
from ladderlab.workflow.tables import write_table

BOARDS = {
    "plain": Board(100),
    "berry": Board(100, {20: 9, 23: 28}),
    "psrikanthm": Board(100, {12: 24, 15: 6}),
}
ROWS = {"plain": [17, 18, 19], "berry": [18], "psrikanthm": [10]}


def plot_examples(style: dict[str, Any], examples: Path, figures: list[Path]) -> None:
    moves = {name: detail_tables(analyse(board))["transitions"] for name, board in BOARDS.items()}
    shown = {name: rows[rows.start.isin(ROWS[name])] for name, rows in moves.items()}
    table = pd.concat(
        [rows.assign(example=name) for name, rows in shown.items()], ignore_index=True
    )
    boards = {name: board.as_dict() for name, board in BOARDS.items()}
    rules = {name: board["rules"] for name, board in boards.items()}
    write_table(examples, table, board=boards, rules=rules)

    use_style(**style)
    save(move_sketch(BOARDS["plain"], shown["plain"]), named(figures, "one_roll"))
    save(example_excerpts(BOARDS, table), named(figures, "matrix_rows"))


if __name__ == "__main__":
    run_script(plot_examples, globals()["snakemake"])
