"""Draw a comparison's lengths, and which game ends first."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures.side_by_side import overlaid
from ladderlab.figures.style import save, use_style
from ladderlab.workflow.tables import read_tables


def plot_side_by_side(tables: list[Path], style: dict[str, Any], figures: list[Path]) -> None:
    use_style(**style)
    save(overlaid(read_tables(tables)), figures)


if __name__ == "__main__":
    run_script(plot_side_by_side, globals()["snakemake"])
