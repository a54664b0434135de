"""Crashes, full disks and damaged shards lose nothing and corrupt nothing."""

import os
import re
import resource
import shutil
import signal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from project import Project

from ladderlab import Board, InputError, simulate
from ladderlab.base.atomic import atomic
from ladderlab.simulation.run import play_shard
from ladderlab.workflow.shards import merge_shards, write_shards

SUMMARY = "results/summary.parquet"
CONFIG = "boards: [store]\ngames: 3000\nshard_games: 1000\n"


def new_project(folder):
    project = Project(folder)
    project.write("config/config.yaml", CONFIG)
    return project


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("undisturbed"))
    project.run(SUMMARY)
    return project


def assert_same_tables(project, undisturbed):
    for name in ("summary", "boards/store/simulated_lengths", "boards/store/simulated_jumps"):
        assert project.table(name).equals(undisturbed.table(name))


@pytest.mark.slow
def test_after_kill_9_the_message_names_the_step_and_the_next_run_finishes(tmp_path, undisturbed):
    project = new_project(tmp_path)
    with project.start("run", SUMMARY, "--cores", 2, start_new_session=True) as process:
        project.wait_for("results/store/*/0*.parquet", process)
        os.killpg(process.pid, signal.SIGKILL)
    assert not (tmp_path / SUMMARY).exists()
    assert "--unlock" in project.fails(SUMMARY)
    assert "a run is using this folder" in project.ladderlab("prune", "--delete", succeeds=False)
    project.ladderlab("run", "--unlock")
    project.run(SUMMARY)
    assert_same_tables(project, undisturbed)


@pytest.mark.slow
def test_after_a_full_disk_the_next_run_finishes(tmp_path, undisturbed):
    def no_room():  # to a writer, a limit on file size is a disk that fills part way through
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    project = undisturbed.copy_to(tmp_path / "copy")
    shutil.rmtree(project.folder / "results/boards")
    (project.folder / SUMMARY).unlink()
    output = project.fails(SUMMARY, preloaded=False, preexec_fn=no_room)
    assert re.search(r"store/\w+\.parquet: File too large; free some space", output), output
    assert not list(project.folder.rglob("*.partial"))
    project.run(SUMMARY)
    assert_same_tables(project, undisturbed)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "table").write_text("old")
    with pytest.raises(OSError, match="table"), atomic(path) as partial:
        partial.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.slow
def test_a_duplicated_shard_is_named_and_replayed_once_deleted(tmp_path, undisturbed):
    project = undisturbed.copy_to(tmp_path / "copy")
    first, second, _ = project.shards()
    shutil.copyfile(first, second)
    output = project.fails(SUMMARY)
    assert output.count(f"{second.name}: this is a copy of") == output.lower().count("error") == 1
    second.unlink()
    assert sum(rule == "simulate_shards" for rule, _ in project.run(SUMMARY, "simulation")) == 1
    assert_same_tables(project, undisturbed)


BOARD, SETTINGS = Board(20, {3: 9}), {"seed": 1, "shard_games": 100, "turn_cap": 99}


def write(path, board=BOARD, games=100, **changed):
    write_shards(path, simulate(board, games), board, SETTINGS | changed, "")


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    column = pq.read_metadata(path).row_group(0).column(2)
    data[column.data_page_offset - 3] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-20]), "cut short"),
        (lambda path: path.write_bytes(b""), "cut short"),
        (flip_a_bit, "damaged"),
        (lambda path: pq.write_table(pa.table({"a": [1]}), path), "not written by ladderlab"),
        (lambda path: write(path, Board(20, {3: 10})), "another board"),
        (lambda path: write(path, seed=2), "seed 2, not 1"),
        (lambda path: write(path, games=99), "holds 99 games"),
    ],
)
def test_a_bad_shard_is_named_and_never_merged(tmp_path, damage, message):
    write(path := tmp_path / "000000-100.parquet")
    assert merge_shards([path], BOARD, SETTINGS)[0] == simulate(BOARD, 100)
    damage(path)
    with pytest.raises(InputError, match=f"000000-100.parquet: .*{message}"):
        merge_shards([path], BOARD, SETTINGS)


def test_games_from_code_that_plays_otherwise_are_never_merged(tmp_path, monkeypatch):
    write(path := tmp_path / "000000-100.parquet")
    monkeypatch.setattr(
        "ladderlab.workflow.shards.play_shard",
        lambda board, seed, *rest: play_shard(board, seed + 1, *rest),
    )
    with pytest.raises(InputError, match="plays other games from the same seed"):
        merge_shards([path], BOARD, SETTINGS)


@pytest.mark.slow
def test_pruning_lists_first_and_deletes_only_what_no_config_uses(tmp_path, undisturbed):
    project = undisturbed.copy_to(tmp_path / "copy")
    played = project.shards()
    shutil.copyfile(played[0], stray := played[0].with_name("000000-1000 (copy).parquet"))
    project.write("old.yaml", "seed: 1")
    project.write("config/config.yaml", CONFIG + "seed: 2")
    assert played[0].name in project.ladderlab("prune")
    project.ladderlab("prune", "--delete", "--configfile", "old.yaml")
    assert set(project.shards()) == {*played, stray}
    project.ladderlab("prune", "--delete")
    assert project.shards() == [stray]  # which is the user's


@pytest.mark.slow
def test_a_simulation_that_disagrees_fails_the_run_and_keeps_the_evidence(tmp_path, undisturbed):
    project = undisturbed.copy_to(tmp_path / "copy")
    for path in project.shards():
        table = pq.read_table(path)
        late = [row["value"] + 5 * (row["quantity"] == "length") for row in table.to_pylist()]
        pq.write_table(table.set_column(1, "value", [late]), path)
    assert "disagree with the exact answer" in project.fails(SUMMARY)
    assert project.table("boards/store/simulation").z[0] > 7
