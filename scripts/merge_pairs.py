"""Rank the pairs of all parts, and test the effect of crowding a ladder's run-up."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.boards.model import Board
from ladderlab.studies.campaigns.pairs import crowding, described, single_changes, strongest
from ladderlab.workflow.tables import read_table, write_table


def merge_pairs(
    board: dict[str, Any], parts: list[Path], keep: int, pairs: Path, run_up: Path
) -> None:
    loaded, tables = Board.from_dict(board), [read_table(path) for path in parts]
    totals = {key: sum(table.attrs[key] for table in tables) for key in ("pairs", "unfinishable")}
    best = described(strongest(tables, keep), single_changes(loaded))
    write_table(pairs, best, loaded, **totals)
    write_table(run_up, crowding(loaded), loaded)


if __name__ == "__main__":
    run_script(merge_pairs, globals()["snakemake"])
