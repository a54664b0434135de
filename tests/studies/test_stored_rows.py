"""Stored rows are found again, by any campaign, for as long as they are right.

`stored/` has two campaigns, and the batches that commit f21fb79 made of them, and rows from
today's code that pin the figures.
"""

import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ladderlab import Board, InputError
from ladderlab.studies.campaigns import rows, work
from ladderlab.studies.campaigns.overview import summarise_dataset
from ladderlab.studies.campaigns.work import Work
from ladderlab.workflow.batches import planned_file
from ladderlab.workflow.campaigns import plan_campaigns
from ladderlab.workflow.dataset import merge_batches, write_batch
from ladderlab.workflow.old_results import ADDED
from ladderlab.workflow.tables import read_arrow, read_facts, write_table

STORED = Path(__file__).parent / "stored"
BOARDS = "boards: {generate: {count: %d, squares: 20, ladders: 1, snakes: 1, length: [3, 10]}}\n"
NO_STREAM = (STORED / "config/campaigns/few.yaml").read_text()
FEW, SEEDED = NO_STREAM + "stream: 1\n", (STORED / "config/campaigns/seeded.yaml").read_text()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def old_store():
    shutil.copytree(STORED / "results", "results")


def plan(text, name="mine"):
    Path("campaign.yaml").write_text(text)
    return pickle.loads(pickle.dumps(plan_campaigns({name: Path("campaign.yaml")})[0][name]))


def run(text, name="mine"):
    """The dataset, and how many rows each batch that had to be worked out has."""
    planned = plan(text, name)
    batches, dataset = list(map(Path, planned.results)), Path("results/campaigns", name, "dataset")
    new = [path for path in batches if not path.exists()]
    for path in new:
        write_batch(planned_file(path.stem.removeprefix("batch-")), path)
    merge_batches(planned.index, batches, Work(**planned.work), planned.level_columns, dataset)
    return pd.read_parquet(dataset), [len(read_arrow(path)) for path in new]


def assert_as_from_nothing(dataset, text):
    shutil.rmtree("results")
    shutil.rmtree(".snakemake")
    fresh = run(text)[0].drop(columns="version")
    pd.testing.assert_frame_equal(dataset.drop(columns="version"), fresh, rtol=1e-9)


@pytest.mark.parametrize(
    ("before", "after", "new"),
    [
        ("rules: {finish: stay}", "rules: {finish: [bounce, stay]}", [3]),
        ("", "rules: {die: [4, 6], finish: stay}", [3]),
        ("players: [1, 3]", "players: [3, 2, 1]", [3]),
        ("game_seeds: [4, 6]", "game_seeds: [6, 5, 4]", [3]),
        ("game_seeds: [4, 6]", "game_seeds: [6]", []),
        ("game_seeds: [4]", "game_seeds: [4, 6]\nplayers: [1, 2]", [9]),
        ("game_seeds: [1]", "", [3]),
        ("players: [1, 2]\nstream: 1", "players: [1, 2]\nstream: 2", [3]),
        ("players: [1, 2]", "players: [1, 2]\nmethod: multinomial", [3]),
        ("players: [1, 2]", "players: [1, 2]\nexcitement: false", [3]),
        ("turn_cap: 500", "turn_cap: 900", []),
        ("turn_cap: 500", "", []),
        ("turn_cap: 5", "", [3]),
        ("turn_cap: 500", "turn_cap: 5", [3]),
        ("turn_cap: 5", "turn_cap: 500", [3]),
        ("", "sweep: true", [3]),
    ],
)
def test_only_new_rows_are_worked_out(before, after, new):
    before, after = (f"{BOARDS % 3}games: 100\n{text}" for text in (before, after))
    run(before)
    dataset, made = run(after, "renamed")
    assert made == new
    assert_as_from_nothing(dataset, after)


def test_new_boards_and_new_cases_share_a_batch_and_the_plan_needs_no_cache():
    run(BOARDS % 2)
    dataset, made = run(text := BOARDS % 3 + "rules: {finish: [bounce, stay]}")
    assert made == [2 + 2]
    cached = plan(text)
    shutil.rmtree(".snakemake")
    assert (plan(text).index, plan(text).results) == (cached.index, cached.results)
    assert_as_from_nothing(dataset, text)


def test_a_plan_takes_rows_that_were_stored_after_it_was_made():
    plan(both := BOARDS % 2 + "players: [1, 3]")
    run(BOARDS % 2)
    assert run(both)[1] == [2]


@pytest.mark.parametrize(("name", "text"), [("few", FEW), ("seeded", SEEDED)])
def test_old_batches_stay_in_use_when_their_name_is_long_gone(old_store, name, text):
    assert run(text, name)[1] == []
    shutil.rmtree(".snakemake")
    shutil.rmtree("results/campaigns")
    dataset, made = run(text, "renamed")
    assert made == []
    assert {path.suffix for path in plan(text).files_in_use} == {".parquet", ".json"}
    assert_as_from_nothing(dataset, text)


@pytest.mark.parametrize(
    ("text", "new"),
    [
        (FEW.replace("[1, 2]", "[1, 3, 2]"), [6]),
        (FEW.replace("stay,", "overshoot,"), [6]),
        (NO_STREAM + "stream: 2", [6]),
        (NO_STREAM, [6]),
        (FEW + "turn_cap: 20000", []),
        (FEW.replace("200", "201"), [12]),
        (SEEDED.replace("[7, 5]", "[5, 6]"), [8]),
    ],
)
def test_a_campaign_that_was_renamed_and_edited_finds_its_old_rows(old_store, text, new):
    for name in ("few", "seeded"):
        Path("results/campaigns", name).mkdir(parents=True)
    dataset, made = run(text)
    assert made == new
    assert_as_from_nothing(dataset, text)


def test_an_old_row_that_an_error_emptied_is_worked_out_again(old_store):
    (path,) = map(Path, plan(FEW, "few").results)
    table, facts = read_arrow(path), read_facts(path)
    endings = [None, *table["ending"].to_pylist()[1:]]
    write_table(path, table.drop_columns("ending").append_column("ending", [endings]), **facts)
    shutil.rmtree(".snakemake")
    assert run(FEW, "few")[1] == [1]


def test_an_error_with_some_players_leaves_the_other_rows_whole(monkeypatch):
    def refuse(*_):
        raise InputError("too large")

    def exhaust(*_):
        try:
            raise MemoryError
        except MemoryError:
            raise InputError("no memory") from None

    asked = Work([{}], [1, 2], 0, False, 1, 100)
    monkeypatch.setattr(rows, "solve_race", refuse)
    assert [row["status"] for row in rows.board_rows("", Board(9), asked)] == ["ok", "not solved"]
    monkeypatch.setattr(rows, "solve_race", exhaust)
    with pytest.raises(InputError, match="no memory"):
        list(rows.board_rows("", Board(9), asked))


def test_code_that_gives_other_figures_is_refused(monkeypatch):
    run(BOARDS % 2)
    solo = rows._solo
    monkeypatch.setattr(rows, "_solo", lambda exact: solo(exact) | {"mean_rolls": exact.mean})
    with pytest.raises(InputError, match="gives another mean_rolls; go back to it, or delete"):
        run(BOARDS % 2)


def test_races_of_stream_1_stay_in_use_until_a_stream_is_named():
    races = BOARDS % 2 + "games: 50\nplayers: 2\n"
    run(races + "stream: 1")
    (stored,) = Path("results/store").rglob("*.parquet")
    assert run(races)[1] == [2]
    assert stored in plan(races).files_in_use
    assert stored not in plan(races + "stream: 2").files_in_use


def test_keys_are_pinned():
    text = BOARDS % 2 + "games: 9\nplayers: 2\nturn_cap: 10000\nstream: %d"
    assert [plan(text % stream).results for stream in (1, 2)] == [
        ["results/store/7fbfd4f3d23be0fb07d9/batch-0c73b47d4acc386844dd.parquet"],
        ["results/store/f180aea56ea5ed186b44/batch-cc761b99e7c363b9df96.parquet"],
    ]


def test_rows_are_those_of_their_version():
    """If this fails, raise `ROW_VERSION`, say which rows are `still_right`, and store them anew."""
    board = Board(14, {3: 9, 12: 2}, {"extra_roll_on": 6})
    grid = [{}, {"meeting": "capture"}, {"die": 1}, {"optional_ladders": True}]
    whole = Work(grid, [1, 2, 3], 200, True, 1, 1000, exact_states=500, excitement=True)
    whole = replace(whole, stream=1)
    works = [whole, replace(whole, turn_cap=6), replace(whole, stream=2, game_seeds=[1])]
    found = pd.DataFrame([row for each in works for row in rows.board_rows("", board, each)])
    found = found.reindex(columns=rows.SCHEMA.names).drop(columns=["version", "note", "jumps"])
    for name, value in ADDED.items():  # which the stored rows are given as they are read
        column = found.pop(name)
        assert (column.isna() if value is None else column == value).all()
    found.to_csv("now.csv", index=False, float_format="%.9g")
    pinned = pd.read_csv(STORED / f"rows-{work.ROW_VERSION}.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv"), pinned, rtol=1e-6, atol=1e-6)


VARIED = "boards: {generate: {count: 5, squares: 20, ladders: 1}, vary: {snakes: %s}}\n"


@pytest.mark.parametrize(
    ("twice", "once"),
    [
        (VARIED % [1, 2] + "players: [1, 1]", VARIED % [1, 2]),
        (VARIED % [1, 2] + "players: [3, 1, 3.0]", VARIED % [1, 2] + "players: [3, 1]"),
        (VARIED % [1, 2, [1, 1]], VARIED % [1, 2]),
        (
            VARIED % [1, 2] + "rules: {die: [4, 1d4, [4, 3, 2, 1]]}",
            VARIED % [1, 2] + "rules: {die: 4}",
        ),
    ],
)
def test_what_is_listed_twice_counts_once(twice, once):
    assert_as_from_nothing(run(twice)[0], once)


def overview(text):
    run(text)
    return summarise_dataset(Path("results/campaigns/mine/dataset"), Work(**plan(text).work))[0]


def test_rule_sets_that_read_alike_do_not_count_a_board_twice():
    found = overview(
        BOARDS % 3 + "rules: {throws: [{5: {'2': 9}}, {5: {'2': 1}}]}\nplayers: [1, 3]"
    )
    assert found.boards.tolist() == [3] * 4
    assert found.mean_rounds.is_unique


def test_a_figure_that_is_missing_is_not_passed_over():
    text = BOARDS % 2 + "rules: {meeting: capture}\nplayers: [1, 2]\nexact_states: 0"
    assert run(text)[0].status.tolist() == ["ok", "not solved"] * 2
    assert overview(text)[["not_ok", "averaged"]].to_numpy().tolist() == [[0, 2], [2, 0]]
    (row,) = rows.board_rows("", Board(9), Work([{}], [3], 99, False, 1, 2, excitement=True))
    assert "No excitement, as" in row["note"]
