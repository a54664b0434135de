"""Draw an experiment's effects, and the means that they come from."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures import experiments
from ladderlab.figures.style import named, save, use_style
from ladderlab.workflow.tables import read_table


def plot_effects(
    effects: Path, cells: Path, title: str, style: dict[str, Any], figures: list[Path]
) -> None:
    use_style(**style)
    save(experiments.effects(title, read_table(effects)), named(figures, "effects"))
    save(experiments.cells(title, read_table(cells)), named(figures, "cells"))


if __name__ == "__main__":
    run_script(plot_effects, globals()["snakemake"])
