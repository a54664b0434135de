"""A folder that format version 1 made runs, and keeps its games.

`v1/` is a config with every key, and the tables and store that commit c6927b2 made of it.
`v1-files.txt` lists all that it made, figures included.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from project import Project, rules_of

from ladderlab.workflow.tables import read_table

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
TARGETS = ["exact", "simulation", "sweep", "players", "figures", "printouts", "designs", "mazes"]
TARGETS += ["choices", "campaigns", "claims", "results/report.html", "results/paper.zip", "all"]
# These count games, so they may gain columns but never change.
COUNTS = {
    "boards/*/simulation": ["games", "capped", "trapped", "longest", "simulated_mean"],
    "boards/*/simulated_lengths": ["turns", "games"],
    "boards/*/simulated_jumps": ["start", "total_uses"],
    "boards/*/kept_games": ["game", "turn", "roll", "after"],
    "boards/*/kept_race": ["turn", "seat", "roll", "after", "captured"],
    "boards/*/seats": ["players", "seat", "simulated_share"],
    "campaigns/*/dataset": ["board", "key", "players", "seed", "games", "simulated_mean"],
}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    project = Project(shutil.copytree(HERE / "v1", tmp_path_factory.mktemp("release") / "v1"))
    for name in ("config.yaml", "campaigns/few.yaml"):  # the changelog's step, to keep their races
        with (project.folder / "config" / name).open("a") as file:
            file.write("stream: 1\n")
    project.jobs = project.run(*TARGETS, "--config", "design_maps=[frontier]")
    return project


def test_every_stored_table_opens_whole():
    paths = list(HERE.glob("v1/results/**/*.parquet"))
    assert len(paths) > 70
    for path in paths:
        assert read_table(path).shape == pd.read_parquet(path).shape


def test_no_stored_game_is_played_again_or_pruned(upgraded):
    assert "simulate_shards" not in rules_of(upgraded.jobs)
    upgraded.ladderlab("prune", "--delete")
    stored = sorted(HERE.glob("v1/results/store/*/0*.parquet"))
    assert [path.read_bytes() for path in upgraded.shards()] == [p.read_bytes() for p in stored]


def test_more_games_add_to_the_stored_ones(upgraded):
    jobs = upgraded.run("simulation", "--dry-run", "--config", "games=3000")
    shards = [wildcards for rule, wildcards in jobs if rule == "simulate_shards"]
    assert len(shards) == 3
    assert all("first=000002, games=1000" in wildcards for wildcards in shards)


@pytest.mark.parametrize("pattern", COUNTS)
def test_the_same_games_are_counted(upgraded, pattern):
    paths = list(HERE.glob(f"v1/results/{pattern}.parquet"))
    assert paths
    for path in paths:
        now = pd.read_parquet(upgraded.folder / path.relative_to(HERE / "v1"))
        pd.testing.assert_frame_equal(now[COUNTS[pattern]], pd.read_parquet(path)[COUNTS[pattern]])


def test_every_file_and_column_is_still_made(upgraded):
    made = (HERE / "v1-files.txt").read_text().split()
    private = ("results/tickets/", "results/store/")
    names = [name for name in made if not name.startswith(private) and "/." not in name]
    assert [name for name in names if not (upgraded.folder / name).exists()] == []
    for name in (name for name in names if name.endswith(".parquet")):
        columns = set(pd.read_parquet(upgraded.folder / name))
        assert set(pd.read_parquet(HERE / "v1" / name)) <= columns, name


def test_the_benchmark_is_still_a_target(upgraded):
    assert "ladderlab.benchmarks" in upgraded.ladderlab("run", "benchmark", "-np", "--cores", 2)
