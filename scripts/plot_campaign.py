"""Draw a campaign's lengths, and its boards' outcomes."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures import campaigns
from ladderlab.figures.style import named, save, use_style
from ladderlab.workflow.tables import read_table


def plot_campaign(
    overview: Path, sample: Path, title: str, style: dict[str, Any], figures: list[Path]
) -> None:
    use_style(**style)
    totals, sampled = read_table(overview), read_table(sample)
    save(campaigns.lengths(title, totals, sampled), named(figures, "lengths"))
    save(campaigns.outcomes(title, totals), named(figures, "outcomes"))
    save(campaigns.climb(title, totals, sampled), named(figures, "climb"))


if __name__ == "__main__":
    run_script(plot_campaign, globals()["snakemake"])
