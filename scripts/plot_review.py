"""Show where a saved game was won and lost."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures.maze_charts import review_figure
from ladderlab.figures.style import save, use_style
from ladderlab.workflow.tables import read_table


def plot_review(style: dict[str, Any], review: Path, figures: list[Path]) -> None:
    use_style(**style)
    save(review_figure(read_table(review)), figures)


if __name__ == "__main__":
    run_script(plot_review, globals()["snakemake"])
