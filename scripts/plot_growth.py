"""Draw the arena's size and the solving time against the number of cheeses."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures.maze_charts import growth_figure
from ladderlab.figures.style import save, use_style
from ladderlab.workflow.tables import read_table


def plot_growth(style: dict[str, Any], growth: Path, figures: list[Path]) -> None:
    use_style(**style)
    save(growth_figure(read_table(growth)), figures)


if __name__ == "__main__":
    run_script(plot_growth, globals()["snakemake"])
