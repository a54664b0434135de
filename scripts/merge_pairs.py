"""Rank the pairs of all parts, and test the effect of crowding a ladder's run-up."""

from pathlib import Path

from ladderlab.campaigns.pairs import crowding, described, single_changes, strongest
from ladderlab.workflow.job import run
from ladderlab.workflow.tables import load_board, read_table, write_table


def merge_pairs(
    board: Path, parts: list[Path], plan: dict[str, int], pairs: Path, run_up: Path
) -> None:
    loaded, tables = load_board(board), [read_table(path) for path in parts]
    totals = {key: sum(table.attrs[key] for table in tables) for key in ("pairs", "unfinishable")}
    best = described(strongest(tables, plan["keep"]), single_changes(loaded))
    write_table(pairs, best, loaded, **totals)
    write_table(run_up, crowding(loaded), loaded)


if __name__ == "__main__":
    run(merge_pairs)
