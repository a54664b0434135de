"""Count a campaign's outcomes, and sample it for figures."""

from pathlib import Path
from typing import Any

from ladderlab.campaigns.overview import summarise_dataset
from ladderlab.campaigns.work import Work
from ladderlab.workflow.tables import write_table


def summarise_campaign(dataset: Path, work: dict[str, Any], overview: Path, sample: Path) -> None:
    totals, sampled, facts = summarise_dataset(dataset, Work(**work))
    write_table(overview, totals)
    write_table(sample, sampled, **facts)
