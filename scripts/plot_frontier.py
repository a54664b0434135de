"""Draw the frontier, with the study's boards marked on it."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.board.model import Board
from ladderlab.figures.design_frontier import frontier_figure
from ladderlab.figures.style import save, use_style
from ladderlab.workflow.tables import read_row, read_table


def plot_frontier(
    style: dict[str, Any], boards: list[str], frontier: Path, exact: list[Path], figures: list[Path]
) -> None:
    use_style(**style)
    table = read_table(frontier)
    rows = zip(boards, map(read_row, exact), strict=True)
    marked = {name: (row["mean"], row["std"]) for name, row in rows}
    save(frontier_figure(Board.from_dict(table.attrs["board"]), table, marked), figures)


if __name__ == "__main__":
    run_script(plot_frontier, globals()["snakemake"])
