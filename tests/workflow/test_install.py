"""The installed package, outside the checkout. Building it fetches the build backend."""

import subprocess
import sys

import pytest
from project import Project

from ladderlab.workflow.locations import PIPELINE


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

    project = Project(tmp_path / "my study")
    project.environment["PYTHONPATH"] = str(tmp_path / "site")
    project.ladderlab("init")
    plan = project.ladderlab("run", "--dry-run")
    assert str(tmp_path / "site/ladderlab/pipeline") in plan
    assert "results/report.html" in plan
    project.run("results/boards/store/exact.parquet")
    assert project.table("boards/store/exact")["mean"][0] == pytest.approx(43.82096308326311)
