"""Draw length against excitement, with the study's boards marked."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.board.model import Board
from ladderlab.figures.excitement import trade_off_figure
from ladderlab.figures.style import save, use_style
from ladderlab.workflow.tables import read_table


def plot_trade_off(
    style: dict[str, Any],
    boards: list[str],
    trade_off: Path,
    excitement: list[Path],
    figures: list[Path],
) -> None:
    use_style(**style)
    edges = read_table(trade_off)
    of_two = zip(boards, (read_table(path).iloc[0] for path in excitement), strict=True)
    marked = {name: (r.mean_turns, r.lead_changes) for name, r in of_two if r.method == "exact"}
    save(trade_off_figure(Board.from_dict(edges.attrs["board"]), edges, marked), figures)


if __name__ == "__main__":
    run_script(plot_trade_off, globals()["snakemake"])
