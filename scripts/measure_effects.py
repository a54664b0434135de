"""Estimate each factor's effect and each pair's interaction, with intervals over boards."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.studies.campaigns.experiment import measure
from ladderlab.studies.campaigns.work import Work
from ladderlab.workflow.tables import write_tables


def measure_effects(
    dataset: Path,
    work: dict[str, Any],
    levels: dict[str, list[str]],
    response: str,
    effects: Path,
    cells: Path,
) -> None:
    tables, facts = measure(dataset, Work(**work), levels, response)
    write_tables([effects, cells], tables, **facts)


if __name__ == "__main__":
    run_script(measure_effects, globals()["snakemake"])
