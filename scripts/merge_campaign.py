"""Stream a campaign's batches into its dataset."""

from pathlib import Path
from typing import Any

from ladderlab.campaigns.work import Work
from ladderlab.workflow.dataset import Levels, merge_batches


def merge_campaign(
    index: Path, batches: list[Path], work: dict[str, Any], levels: Levels, dataset: Path
) -> None:
    merge_batches(index, batches, Work(**work), levels, dataset)
