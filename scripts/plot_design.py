"""Draw a brief's search, and its boards beside their distributions of length."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.board.model import Board
from ladderlab.design.tables import boards_in
from ladderlab.figures.designs import boards_figure, search_figure
from ladderlab.figures.style import named, save, use_style
from ladderlab.workflow.tables import read_tables


def plot_design(style: dict[str, Any], tables: list[Path], figures: list[Path]) -> None:
    use_style(**style)
    read = read_tables(tables)
    best = Board.from_dict(read["candidates"].attrs["board"])
    boards = boards_in(read["candidates"], best)
    save(search_figure(best, read["traces"]), named(figures, "search"))
    save(boards_figure(boards, read["goals"], read["lengths"]), named(figures, "boards"))


if __name__ == "__main__":
    run_script(plot_design, globals()["snakemake"])
