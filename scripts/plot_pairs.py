"""Draw the strongest pairs, and the effect of crowding."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.board.model import Board
from ladderlab.figures import campaigns
from ladderlab.figures.style import named, save, use_style
from ladderlab.workflow.tables import read_table


def plot_pairs(pairs: Path, run_up: Path, style: dict[str, Any], figures: list[Path]) -> None:
    use_style(**style)
    ranked = read_table(pairs)
    board = Board.from_dict(ranked.attrs["board"])
    save(campaigns.strongest_pairs(board, ranked), named(figures, "pairs"))
    save(campaigns.crowding(board, read_table(run_up)), named(figures, "crowding"))


if __name__ == "__main__":
    run_script(plot_pairs, globals()["snakemake"])
