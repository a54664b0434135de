"""Draw every board's distribution side by side."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures.comparison import comparison
from ladderlab.figures.style import save, use_style
from ladderlab.workflow.tables import read_table


def plot_comparison(
    summary: Path, lengths: list[Path], style: dict[str, Any], figures: list[Path]
) -> None:
    use_style(**style)
    by_board = {path.parent.name: read_table(path) for path in lengths}
    save(comparison(read_table(summary), by_board), figures)


if __name__ == "__main__":
    run_script(plot_comparison, globals()["snakemake"])
