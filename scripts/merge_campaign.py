"""Stream a campaign's batches into its dataset, count its outcomes, and sample it for figures."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.studies.campaigns.overview import summarise_dataset
from ladderlab.studies.campaigns.work import Work
from ladderlab.workflow.dataset import Levels, merge_batches
from ladderlab.workflow.tables import write_table


def merge_campaign(
    index: Path,
    batches: list[Path],
    work: dict[str, Any],
    levels: Levels,
    dataset: Path,
    overview: Path,
    sample: Path,
) -> None:
    merge_batches(index, batches, Work(**work), levels, dataset)
    totals, sampled, facts = summarise_dataset(dataset, Work(**work))
    write_table(overview, totals)
    write_table(sample, sampled, **facts)


if __name__ == "__main__":
    run_script(merge_campaign, globals()["snakemake"])
