"""A folder that format version 2 made runs, and keeps its games.

`v2/` is what `ladderlab init` wrote at commit f21fb79, with a small config, and the tables,
receipts and store that it made of that.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from project import Project

from ladderlab.workflow.study import Study
from ladderlab.workflow.tables import read_table

V2 = Path(__file__).parent / "v2"
# These count games, so they may gain columns but never change.
COUNTS = {
    "boards/*/simulation": ["games", "capped", "trapped", "longest", "simulated_mean"],
    "boards/*/simulated_lengths": ["turns", "games"],
    "boards/*/kept_race": ["turn", "seat", "roll", "after", "captured"],
    "boards/*/seats": ["players", "seat", "simulated_share"],
    "campaigns/*/dataset": ["board", "key", "players", "seed", "games", "simulated_mean"],
    "tournaments/*/matches": ["bot", "maze", "score", "moves"],
}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    project = Project(shutil.copytree(V2, tmp_path_factory.mktemp("release") / "v2"))
    project.before = project.stored()
    project.printed = project.snakemake("--cores", "all")
    return project


def test_every_stored_table_opens_whole():
    paths = list(V2.glob("results/**/*.parquet"))
    assert len(paths) > 70
    for path in paths:
        assert read_table(path).shape == pd.read_parquet(path).shape


def test_its_store_keys_are_pinned(monkeypatch):
    monkeypatch.chdir(V2)
    monkeypatch.setattr("ladderlab.workflow.study.plan_campaigns", lambda files: ({}, {}))
    study = Study()
    assert study.store_key("garden") == "3c2e2f65e7c18ba80bcf"
    assert list(study.leaves["pyrat"].tournaments["pair"].work) == ["0926be04db09ad16"]
    for folder, key in (("store", study.store_key), ("store/races", study.race_key)):
        assert all((V2 / "results" / folder / key(name)).is_dir() for name in study.names)


@pytest.mark.slow
def test_it_ends_with_its_findings_and_sets_nothing_aside(upgraded):
    assert "One player needs" in upgraded.printed
    assert upgraded.printed.endswith("results/report.html\n")
    assert not (upgraded.folder / "results/set-aside").exists()


@pytest.mark.slow
def test_a_designed_board_is_timed_at_its_briefs_pace(upgraded):
    races = upgraded.table("boards/designed-quick/players")
    assert list(races.minutes) == pytest.approx(list(races.mean_turns * 8 / 60))


@pytest.mark.slow
def test_no_stored_game_is_played_again_or_pruned(upgraded):
    upgraded.ladderlab("prune", "--delete")
    assert len(upgraded.before) == 15 and upgraded.stored() == upgraded.before


@pytest.mark.slow
@pytest.mark.parametrize("pattern", COUNTS)
def test_the_same_games_are_counted(upgraded, pattern):
    paths = list(V2.glob(f"results/{pattern}.parquet"))
    assert paths
    for path in paths:
        now = pd.read_parquet(upgraded.folder / path.relative_to(V2))
        pd.testing.assert_frame_equal(now[COUNTS[pattern]], pd.read_parquet(path)[COUNTS[pattern]])


@pytest.mark.slow
def test_every_table_and_column_is_still_made(upgraded):
    # The designer's frontier is made only when it is asked for.
    for path in set(V2.glob("results/**/*.parquet")) - {V2 / "results/designs/frontier.parquet"}:
        now = upgraded.folder / path.relative_to(V2)
        assert set(pd.read_parquet(path)) <= set(pd.read_parquet(now)), path
