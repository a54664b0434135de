"""The manual's worked study, from its campaign file to a compiled page."""

import re
import shutil
import subprocess

import pytest
from project import CHECKOUT, Project

from ladderlab.base.estimate import Estimate


@pytest.mark.system
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX and Poppler")
def test_the_page_gives_the_answer_under_each_finish_rule(tmp_path):
    page, project = (CHECKOUT / "docs/campaigns.md").read_text("utf-8"), Project(tmp_path)
    page = page.partition("## Experiments")[2]
    project.ladderlab("init")
    for name, text in re.findall(r"(?s)```yaml\n# (\S+)\n(.*?)```", page):
        project.write(name, text)
    project.ladderlab(*re.search(r"```sh\nladderlab (.*)", page)[1].split())
    compiling = re.search(r"```console\n\$ (.*)", page)[1]
    log = subprocess.check_output(compiling, shell=True, cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert b"Overfull" not in log.rpartition(b"This is pdfTeX")[2]
    pdf = tmp_path / "results/paper/example.pdf"
    printed = "".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())

    effects = project.table("campaigns/my-snakes/effects").query("kind == 'comparison'")
    assert effects.under.tolist() == ["", "finish stay", "finish overshoot"]
    for row in effects.to_dict("records"):
        assert Estimate.from_row(row, "effect").text(signed=True).replace(" ", "") in printed
        assert Estimate.from_row(row, "ratio").text().replace(" ", "") in printed
    assert len(re.findall(r"Underfinish(stay|overshoot),[^.]*mattersmore", printed)) == 2
    assert "Effectsonthemeanrounds" in printed  # the figure
