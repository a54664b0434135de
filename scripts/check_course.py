"""Check what the PyRat course says about winning positions."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.pyrat.course_claims import course_claims
from ladderlab.pyrat.maze import Maze
from ladderlab.workflow.tables import write_table


def check_course(small: dict[str, Any], full_size: dict[str, Any], claims: Path) -> None:
    write_table(claims, course_claims(Maze(**small), Maze(**full_size)))


if __name__ == "__main__":
    run_script(check_course, globals()["snakemake"])
