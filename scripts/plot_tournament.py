"""Draw the win rates with their intervals."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures.style import save, use_style
from ladderlab.figures.tournaments import tournament_figure
from ladderlab.workflow.tables import read_tables


def plot_tournament(style: dict[str, Any], tables: list[Path], figures: list[Path]) -> None:
    use_style(**style)
    save(tournament_figure(**read_tables(tables)), figures)


if __name__ == "__main__":
    run_script(plot_tournament, globals()["snakemake"])
