"""docs/paper.md says where each figure of the articles is. The default run must make them all."""

import re
from collections import Counter

from project import Project

from ladderlab.formats.locations import PIPELINE


def test_the_default_run_makes_every_figure_of_the_articles(tmp_path):
    page = (PIPELINE / "docs/paper.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (Berry|psrikanthm) \| .+ \| `(.+)` \|$", page)
    assert Counter(author for author, _ in rows) == {"Berry": 15, "psrikanthm": 8}
    plan = Project(tmp_path).ladderlab("run", "--dry-run")
    outputs = set(", ".join(re.findall(r"(?m)^    output: (.*)", plan)).split(", "))
    assert {f"results/figures/{path}" for _, path in rows} <= outputs
