"""Solve the excitement of two players after every removal and every legal addition."""

from ladderlab.workflow.script import run_script

from pathlib import Path

from ladderlab.analysis import excitement_tables
from ladderlab.workflow.tables import load_board, write_table


def sweep_excitement(board: Path, measures: list[str], sweep: Path) -> None:
    loaded = load_board(board)
    table, note = excitement_tables.sweep_excitement(loaded, measures)
    write_table(sweep, table, loaded, measures=measures, note=note)


if __name__ == "__main__":
    run_script(sweep_excitement, globals()["snakemake"])
