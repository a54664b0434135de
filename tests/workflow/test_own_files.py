"""ladderlab deletes or replaces only a file that it wrote, and that is unchanged since."""

import shutil

import pytest
from project import Project

from ladderlab.cli import main

BRIEF = "squares: 16\njumps: 2\ntargets: {mean: 7}\nchains: 1\niterations: 100\nkeep: 3"
DESIGNED = "results/designs/small/boards"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """What `init --minimal` writes, with few figures."""
    project = Project(tmp_path_factory.mktemp("own") / "study")
    project.ladderlab("init", "--minimal")
    project.edit("config/config.yaml", "max_players: 4", "max_players: 2\nfigures: {only: [board]}")
    assert "My board" in project.ladderlab("run", "--cores", 2)
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy_to(tmp_path / "study")


def text_of(project, pattern):
    return [path.read_text() for path in project.folder.glob(pattern)]


def test_a_users_files_and_edits_in_the_paper_survive_a_run(project):
    (original,) = text_of(project, "results/paper/example.tex")
    project.write("results/paper/example.tex", "my draft")
    project.write("results/paper/tables/boards.tex", "my table")
    project.write("results/paper/tables/mine.tex", "mine")
    project.write("results/paper/figures/mine.pdf", "mine")
    project.ladderlab("run", "--dry-run")
    assert not (project.folder / "results/set-aside").exists()

    output = project.ladderlab("run", "--cores", 2)
    assert text_of(project, "results/paper/*/mine.*") == ["mine"] * 2
    assert text_of(project, "results/paper/example.tex") == [original]
    kept = {path.read_text(): path for path in project.folder.glob("results/set-aside/**/*.tex")}
    assert kept.keys() == {"my draft", "my table"}
    assert all(f"kept as {path.relative_to(project.folder)}" in output for path in kept.values())
    assert project.ladderlab("prune") == "Nothing is unused.\n"


def test_an_edit_that_touch_passed_over_is_still_the_users(project):
    project.write("results/paper/example.tex", "my draft")
    project.run("--touch")
    assert not project.run()
    project.ladderlab("run", "--delete-all-output")
    assert text_of(project, "results/set-aside/paper/example.*") == ["my draft"]


def test_a_copy_of_a_designed_board_stays_and_the_boards_of_an_old_search_go(tmp_path):
    project = Project(tmp_path)
    project.write("config/config.yaml", "briefs: [small]")
    project.write("config/briefs/small.yaml", BRIEF)
    project.run(target := "results/designs/small/board.json")
    shutil.copy(tmp_path / DESIGNED / "small-1.yaml", tmp_path / DESIGNED / "mine.yaml")
    project.write(f"{DESIGNED}/small-3.yaml", "edited")
    project.edit("config/briefs/small.yaml", "keep: 3", "keep: 1")
    project.run(target)
    project.ladderlab("prune", "--delete")
    left = {path.name for path in (tmp_path / DESIGNED).iterdir()}
    assert left == {"mine.yaml", "small-1.yaml", "small-3.yaml"}


def test_prune_leaves_copies_and_edited_results(project):
    results = project.folder / "results"
    (shard,) = project.shards()
    copies = [results / "boards/my-board-old", shard.parent.with_name("old")]
    shutil.copytree(results / "boards/my-board", copies[0])
    shutil.copytree(shard.parent, copies[1])
    before = {path for folder in copies for path in folder.iterdir()}
    project.write("results/figures/my-board/board.png", "retouched")
    project.edit("config/config.yaml", "[my-board]", "[store]")
    project.ladderlab("prune", "--delete")
    assert not (results / "boards/my-board").exists() and not shard.exists()
    assert {path for folder in copies for path in folder.iterdir()} == before
    assert text_of(project, "results/figures/my-board/*") == ["retouched"]


def test_what_a_run_names_as_left_over_is_what_prune_deletes(project):
    output = project.ladderlab("run", "boards", "--cores", 2, "--config", "boards=[boring]")
    assert "prune" not in output
    assert project.ladderlab("prune", "--delete") == "Nothing is unused.\n"

    _, named = project.ladderlab("run", "--cores", 2).split("removes them:\n")
    assert named.splitlines()[:-1] == ["  results/boards/boring"]
    before = set(project.folder.glob("results/[!r]*/**/*.*"))
    project.ladderlab("prune", "--delete")
    gone = before - set(project.folder.glob("results/[!r]*/**/*.*"))
    assert gone == {project.folder / "results/boards/boring/board.json"}


def test_compare_replaces_its_own_files_and_keeps_a_users(tmp_path, capsys):
    (tmp_path / "races.csv").write_text("mine")
    for rule in ("finish=bounce", "finish=overshoot"):
        assert main(["compare", "store", "--with", rule, "-o", str(tmp_path)]) == 0
    (kept,) = (tmp_path / "set-aside").iterdir()
    assert kept.read_text() == "mine" and str(kept) in capsys.readouterr().err
    assert "overshoot" in (tmp_path / "races.csv").read_text()
