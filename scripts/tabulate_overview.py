"""Give each board and model a row: its length, its seats, and how much choice matters."""

from ladderlab.workflow.script import run_script

from pathlib import Path

import pandas as pd

from ladderlab.analysis.overview import board_figures, overview_row
from ladderlab.boards.model import Board
from ladderlab.workflow.tables import read_table, read_tables, write_table


def tabulate_overview(
    boards: list[Path], games: list[Path], race: dict[str, int], overview: Path
) -> None:
    rows = []
    for folder in dict.fromkeys(path.parent for path in boards):
        tables = read_tables(path for path in boards if path.parent == folder)
        board = Board.from_dict(tables["players"].attrs["board"])
        words = {"title": board.title or folder.name, "rules": board.rules.describe()}
        rows.append(
            {"name": folder.name} | overview_row(2, board_figures(board, tables, **race), **words)
        )
    rows += [row for path in games for row in read_table(path).to_dict("records")]
    table = pd.DataFrame(rows, columns=["name", *overview_row(2, {})])
    table["title"] = table.title.mask(table.title.duplicated(keep=False), table.name)
    write_table(overview, table, seed=race["seed"])


if __name__ == "__main__":
    run_script(tabulate_overview, globals()["snakemake"])
