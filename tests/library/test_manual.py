"""The manual's examples run, and its links and tables match the code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from preloaded import python_for
from project import Project

from ladderlab.boards.rules import RULE_NAMES
from ladderlab.plot.figures.registry import groups
from ladderlab.studies.campaigns.spec import Campaign
from ladderlab.studies.claims.spec import QUANTITIES
from ladderlab.workflow.config import Config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-ec"]}


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text())


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(kind in RUNNERS for kind, _ in blocks(page))], ids=name
)
def test_the_examples_run_in_a_new_project(page, tmp_path):
    """A block that opens with a path is saved there. `console` blocks need a clone or a cluster."""
    project, programs = Project(tmp_path / "study"), Project(tmp_path / "programs")
    for program in ("ladderlab", "snakemake"):
        programs.program(program, f'exec {python_for(os.environ)} -P -m {program} "$@"')
    folders = programs.folder / "bin", Path(sys.executable).parent, os.environ["PATH"]
    project.environment["PATH"] = os.pathsep.join(map(str, folders))
    if "ladderlab init --minimal\n" not in page.read_text():  # the tutorial starts from nothing
        project.ladderlab("init")
    for kind, text in blocks(page):
        if path := re.match(r"# (config/\S+)\n", text):
            project.write(path[1], text)
        elif kind in RUNNERS:
            command = [*RUNNERS[kind], text]
            done = subprocess.run(
                command, cwd=project.folder, env=project.environment, capture_output=True, text=True
            )
            assert done.returncode == 0 and "Traceback" not in done.stderr, text + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_rule_graph_shows_every_script():
    drawn = set(re.findall(r">(\w+)</text>", (ROOT / "docs/rules.svg").read_text()))
    scripts = {path.stem for path in ROOT.glob("scripts/*.py")} - {"draw_figures"}
    assert drawn == {"all", *scripts, *groups()}


@pytest.mark.parametrize(
    ("page", "keys"),
    [
        ("config", Config.model_fields),
        ("boards", RULE_NAMES),
        ("campaigns", Campaign.model_fields.keys() - {"pairs"}),
        ("claims", QUANTITIES),
    ],
)
def test_every_key_is_described(page, keys):
    text = (ROOT / f"docs/{page}.md").read_text()
    assert [key for key in keys if not re.search(f"`{key}[`(]", text)] == []
