"""Compute each claim, and give a verdict."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.studies.claims.verdicts import reproduction_table
from ladderlab.workflow.tables import write_table


def check_claims(claims: list[dict[str, Any]], table: Path) -> None:
    write_table(table, reproduction_table(claims))


if __name__ == "__main__":
    run_script(check_claims, globals()["snakemake"])
