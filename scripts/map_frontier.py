"""Search for the lowest and highest standard deviation at each mean."""

from ladderlab.workflow.script import run_script

from pathlib import Path

from ladderlab.design.brief import Brief
from ladderlab.design.maps import find_frontier
from ladderlab.workflow.tables import write_table


def map_frontier(seed: int, frontier: Path) -> None:
    write_table(frontier, find_frontier(seed), Brief().frame, seed=seed)


if __name__ == "__main__":
    run_script(map_frontier, globals()["snakemake"])
