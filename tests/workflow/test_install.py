"""The installed package, outside the checkout. Building it fetches the build backend."""

import shutil
import subprocess
import sys

import pytest
from project import Project

from ladderlab.formats.locations import PIPELINE

SNAKEFILE = """
import ladderlab

module lab:
    snakefile: ladderlab.SNAKEFILE
    config: {"boards": ["store"], "games": 1e5}

use rule * from lab

rule mine:
    input: "results/summary.parquet"
    output: "results/mine.txt"
    shell: "echo {ladderlab.SNAKEFILE:q} > {output}"
"""


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", *map(str, arguments), "-q", "--no-deps"], check=True
    )


@pytest.mark.system
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_then_run(tmp_path, source):
    package = f"git+{PIPELINE.as_uri()}"
    if source == "wheel":
        pip("wheel", PIPELINE, "--wheel-dir", tmp_path)
        (package,) = tmp_path.glob("*.whl")
    pip("install", package, "--target", tmp_path / "site")

    def project_in(name):
        project = Project(tmp_path / name)
        project.environment["PYTHONPATH"] = str(tmp_path / "site")
        return project

    project = project_in("my study")
    project.ladderlab("init")
    assert "results/report.html" in project.snakemake("--dry-run")

    project.write("Snakefile", SNAKEFILE)
    project.snakemake("results/mine.txt", "--cores", "all", preloaded=False)
    used = (project.folder / "results/mine.txt").read_text()
    assert used.strip() == str(tmp_path / "site/ladderlab/pipeline/Snakefile")
    assert project.table("summary").games.tolist() == [100_000]
    assert "Nothing to be done" in project.snakemake("results/mine.txt", "--cores", "all")


@pytest.mark.system
def test_a_clone_runs_after_a_plain_install_until_the_two_differ(tmp_path):
    project = Project(tmp_path / "clone")
    names = subprocess.check_output(["git", "ls-files", ":!tests"], cwd=PIPELINE, text=True)
    for name in names.splitlines():
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PIPELINE / name, project.folder / name)
    pip("install", project.folder, "--target", tmp_path / "site")
    project.environment["PYTHONPATH"] = str(tmp_path / "site")
    project.write("config/config.yaml", "boards: [store]\ngames: 1e4\nmax_players: 2")

    assert project.snakemake("--cores", "all", preloaded=False).endswith("results/report.html\n")
    assert project.table("summary").exact_mean[0] == pytest.approx(43.82096308326311)

    project.edit("src/ladderlab/base/errors.py", "class InputError", "EDITED = 1\nclass InputError")
    last = project.snakemake("--cores", "all", succeeds=False).splitlines()[-1]
    assert f"pip install --editable {project.folder}" in last
    # The catalogue's way in takes the installed copy whole.
    assert "Nothing to be done" in project.snakemake("--dry-run", "--snakefile=workflow/Snakefile")
