"""What runs again after each kind of edit, on the real workflow."""

import os
import shutil

import pytest
from project import Project, rules_of

from ladderlab import Board, analyse, simulate

CONFIG = """
boards: [small, other]
games: 3000
shard_games: 1000
races: 200
max_players: 2
largest_spinner: 3
figures: {formats: [png]}
"""
SMALL = "squares: 12\nladders: {2: 7, 3: 9}\nsnakes: {10: 4}\n"
SUMMARY = "results/summary.parquet"
DRY = "--dry-run"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("caching") / "my study", own_code=True)
    project.write("config/config.yaml", CONFIG)
    project.write("config/boards/small.yaml", SMALL)
    project.write("config/boards/other.csv", "from,to\n4,14\n")
    project.edit("config/config.yaml", "other]", "{board: other, squares: 16}]")
    project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy_to(tmp_path / "my study")


def test_the_pipeline_gives_what_the_library_gives(finished):
    board, row = Board(12, {2: 7, 3: 9, 10: 4}), finished.table("summary").iloc[0]
    assert (row.board, row.games, row.exact_mean) == ("small", 3000, analyse(board).mean)
    assert row.simulated_mean == simulate(board, 3000, seed=1, shard_games=1000).mean
    assert finished.table("summary").assumed[1].startswith("16 squares")


def test_edits_that_mean_nothing_run_nothing(project):
    assert not project.run()
    project.write(
        "config/boards/small.yaml", "# Mine\nsnakes: {10: 4}\njumps: [[3, 9], [2, 7]]\nsquares: 12"
    )
    project.edit(
        "code/src/ladderlab/exact/chain.py", '"""The absorbing', '# A comment\n"""An absorbing'
    )
    for path in [*project.folder.glob("code/**/*"), *project.folder.glob("config/**/*")]:
        os.utime(path)
    assert not project.run()
    shutil.rmtree(project.folder / ".snakemake")
    assert not project.run()


def test_editing_a_board_runs_its_jobs_and_the_summaries(project):
    project.edit("config/boards/small.yaml", "10: 4", "10: 5")
    jobs = project.run(DRY)
    assert {("analyse_board", "board=small"), ("summarise", "")} <= set(jobs)
    assert not [job for job in jobs if "other" in job[1]]
    assert sum(rule == "simulate_shards" for rule, _ in jobs) == 3


def test_a_new_title_replays_no_game(project):
    project.write("config/boards/small.yaml", SMALL + "title: New")
    assert "simulate_shards" not in rules_of(project.run(DRY))


def test_more_games_add_only_new_shards_and_fewer_add_none(project):
    jobs = project.run(SUMMARY, "--config", "games=4e3")
    shards = [wildcards for rule, wildcards in jobs if rule == "simulate_shards"]
    assert len(shards) == 2
    assert all("first=000003" in wildcards for wildcards in shards)
    assert project.table("summary").games.tolist() == [4000, 4000]
    shutil.rmtree(project.folder / ".snakemake")
    assert rules_of(project.run(SUMMARY, "--config", "games=2000")) == {
        "compare_simulation",
        "summarise",
    }
    assert project.table("summary").games.tolist() == [2000, 2000]


TABLE_RULES = {"simulate_shards", "analyse_board", "sweep_jumps", "race_players", "summarise"}


@pytest.mark.parametrize(
    ("module", "again"),
    [
        ("figures/style.py", set()),
        ("exact/linear.py", TABLE_RULES - {"simulate_shards"}),
        ("exact/updates.py", {"sweep_jumps"}),
        ("simulation/vector_kernel.py", {"simulate_shards", "race_players", "summarise"}),
    ],
)
def test_editing_code_runs_what_used_it_even_without_snakemakes_records(project, module, again):
    with (project.folder / "code/src/ladderlab" / module).open("a") as file:
        file.write("\nEDITED = True\n")
    shutil.rmtree(project.folder / ".snakemake")
    rules = rules_of(project.run(DRY))
    assert rules
    assert rules & TABLE_RULES == again


def test_figure_settings_recompute_nothing(project):
    rules = rules_of(project.run(DRY, "--config", "figures={width: 89mm, formats: [pdf, svg]}"))
    assert rules
    assert not rules & TABLE_RULES


def test_no_result_is_stale_after_an_edit_and_its_undoing(project):
    before, board = project.table("summary"), project.folder / "config/boards/small.yaml"
    project.edit(board, "10: 4", "10: 5")
    os.utime(board, (0, 0))  # as when an old backup is restored
    shutil.rmtree(project.folder / ".snakemake")
    project.run(SUMMARY)
    assert project.table("summary").exact_mean[0] == analyse(Board(12, {2: 7, 3: 9, 10: 5})).mean

    project.write(board, SMALL)
    shutil.rmtree(project.folder / ".snakemake")
    assert "simulate_shards" not in rules_of(project.run(SUMMARY))
    assert project.table("summary").equals(before)

    shutil.rmtree(project.folder / ".snakemake")
    project.run(SUMMARY, "--config", "boards=[small]")
    assert project.table("summary").board.tolist() == ["small"]
