"""Solve the course's size of maze with more and more cheese."""

from ladderlab.workflow.script import run_script

from pathlib import Path

from ladderlab.pyrat.maze_tables import growth_table
from ladderlab.workflow.tables import write_table

WIDTH, HEIGHT = 15, 11
MAX_CHEESES = {0.0: 12, 0.2: 8}  # by the share of muddy passages: a second or two at most


def measure_growth(seed: int, growth: Path) -> None:
    table = growth_table(WIDTH, HEIGHT, MAX_CHEESES, seed)
    write_table(growth, table, seed=seed, width=WIDTH, height=HEIGHT)


if __name__ == "__main__":
    run_script(measure_growth, globals()["snakemake"])
