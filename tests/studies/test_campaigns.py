import math
import shutil
from itertools import combinations
from pathlib import Path

import duckdb
import pandas as pd
import polars
import pytest
from project import Project, rules_of

from ladderlab import Board, InputError, __version__, analyse, analyse_race, simulate
from ladderlab.studies.campaigns import pairs
from ladderlab.studies.campaigns.generator import Generator, random_board
from ladderlab.workflow.batches import read_planned
from ladderlab.workflow.campaigns import plan_campaigns

LISTING = ["4 4 1\nL 2 9", "4 4 1\nC 3 16", "4 4 3\nL 1 16\nC 2 9\nC 3 10", "10 10 0"]
CAMPAIGN = """
boards: {file: boards.txt}
rules: {die: [2, 6], finish: stay}
players: [1, 2]
games: 2000
turn_cap: 60
sweep: true
batch_boards: 3
"""
VARIED = "boards: {generate: {count: 9}, vary: %s}"
DATASET = "results/campaigns/mine/dataset.parquet"


def new_project(folder, listing):
    project = Project(folder)
    project.write("config/config.yaml", "campaigns: [mine]")
    project.write("config/campaigns/mine.yaml", CAMPAIGN)
    project.write("boards.txt", "\n\n".join(listing))
    return project


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("campaign"), LISTING)
    assert "mine: 4 boards, 16 rows, 32,000 games, 3 jobs" in project.ladderlab(
        "run", DATASET, "-n"
    )
    project.run("campaigns")
    return project


@pytest.mark.slow
def test_each_row_is_what_the_library_gives(finished):
    rows = finished.table("campaigns/mine/dataset").set_index(["board", "die", "players"])
    board, row = Board(16, {2: 9}), rows.loc["boards.txt:1", "6", 1]
    assert (row["mean"], row.minimum, row.seed, row.version) == (
        analyse(board).mean,
        3,
        1,
        __version__,
    )
    assert row.simulated_mean == simulate(board, 2000, seed=1, turn_cap=60).mean
    assert rows.mean_turns["boards.txt:1", "6", 2] == analyse_race(board, 2).mean_turns
    statuses = rows.status[:, "2", 1].tolist()
    assert statuses == ["ok", "never ends", "may not end", "capped"]


@pytest.mark.slow
def test_the_dataset_opens_anywhere(finished):
    path = str(finished.folder / DATASET)
    assert duckdb.sql(
        "select count(distinct board) from read_parquet(?)", params=[path]
    ).fetchall() == [(4,)]
    assert polars.read_parquet(path).shape == pd.read_parquet(path).shape


@pytest.mark.slow
def test_a_board_added_in_the_middle_is_the_only_new_work(finished, tmp_path):
    listing = [LISTING[0], "5 5 1\nL 3 20", *LISTING[1:]]
    project, fresh = finished.copy_to(tmp_path / "grown"), new_project(tmp_path / "fresh", listing)
    project.write("boards.txt", "\n\n".join(listing))
    shutil.rmtree(project.folder / ".snakemake")
    before = set(project.folder.glob("results/store/*/*"))
    jobs = project.run(DATASET)
    assert sorted(rule for rule, _ in jobs) == ["analyse_batch", "merge_campaign"]
    (new,) = set(project.folder.glob("results/store/*/*")) - before
    assert len(pd.read_parquet(new)) == 4
    assert not rules_of(project.run(DATASET))

    fresh.run(DATASET)
    assert (project.folder / DATASET).read_bytes() == (fresh.folder / DATASET).read_bytes()


@pytest.mark.slow
def test_a_batch_that_was_overwritten_is_named_and_then_made_again(finished, tmp_path):
    project = finished.copy_to(tmp_path / "copy")
    first, second = project.folder.glob("results/store/*/*")
    second.write_bytes(first.read_bytes())
    assert f"{second.name}: this is a copy of" in project.fails(DATASET)
    second.unlink()
    assert rules_of(project.run(DATASET)) == {"analyse_batch", "merge_campaign"}
    assert (project.folder / DATASET).read_bytes() == (finished.folder / DATASET).read_bytes()


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(text):
        Path("c.yaml").write_text(text)
        return plan_campaigns({"c": Path("c.yaml")})[0]["c"]

    return make


def test_a_rule_that_does_nothing_under_some_rule_set_is_remarked_on(plan):
    def remarks(meeting):
        rules = f"rules: {{extra_roll_on: capture, meeting: {meeting}}}"
        _, board = read_planned(plan(f"boards: {{generate: {{count: 1}}}}\n{rules}").index)
        return board[1]

    assert remarks("capture") == ""
    assert remarks("[capture, share]").startswith("an extra roll on capture does nothing without")


def test_a_folder_is_read_again_when_a_file_changes(plan):
    Path("shelf").mkdir()
    Path("shelf/a.csv").write_text("4,14")
    Path("shelf/notes.md").write_text("not a board")
    assert plan("boards: {folder: shelf}").boards == 1
    Path("shelf/b.yaml").write_text("squares: 9")
    assert plan("boards: {folder: shelf}").boards == 2
    Path("shelf/b.yaml").write_text("squares: x")
    with pytest.raises(InputError, match=r"b\.yaml, line 1"):
        plan("boards: {folder: shelf}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("games: 3", "exactly one of 'boards' and 'pairs'"),
        ("boards: {generate: {count: 9, squares: 12}}", "do not fit on 12 squares"),
        ("boards: {generate: {count: 9, snakes: [4, 2]}}", "runs backwards"),
        ("boards: {generate: {count: 1e9}}", "less than or equal to 2000000"),
        ("boards: {generate: {count: 9}}\nrules: {finish: [stay, stop]}", "line 2.*'stop'"),
        (
            "boards: {generate: {count: 9}}\nrules: {start: [0, 100]}",
            "on board random:1, start 100",
        ),
        (VARIED % "{snakes: [2, 60]}", "vary: with snakes 60, 70 such jumps do not fit"),
        (VARIED % "{snake_length: [3, 98]}", "with snake_length 98, 20 such jumps do not fit"),
        (VARIED % "{snake_length: [0, 3]}", "at least 1 long"),
        (VARIED % "{snake: [2, 4]}", "did you mean 'snakes'"),
        (VARIED % "{snakes: [[2, 4, 8]]}", "is not a range"),
        (VARIED % "{snakes: []}", "at least 1 item"),
        (VARIED % "{}", "nothing is varied"),
        (VARIED % "{length: [3, 4], snake_length: 5, ladder_length: 5}", "nothing to change"),
        (VARIED % "{snakes: [2, 4]}" + "\nresponse: meen", "line 2.*did you mean 'mean'"),
        ("boards: {folder: x, vary: {snakes: [2, 4]}}", "only generated boards"),
        ("boards: {generate: {count: 2e6}, vary: {snakes: [2, 4]}}", "over the limit"),
        ("boards: {generate: {count: 9}}\ngame_seeds: [1, 2]", "no games are played"),
        ("boards: {generate: {count: 9}}\ngames: 9\ngame_seeds: [1, 1]", "given twice"),
        ("boards: {generate: {count: 9}}\ngames: 1e14", "set 'method: multinomial'"),
        ("boards: {folder: x}\ngames: 1e14\nmethod: multinomial\nplayers: 2", "roll by roll"),
        ("boards: {folder: nowhere}", "found no board files"),
        ("pairs: {board: store}\ngames: 10", "line 2, games: pairs are solved for one player"),
    ],
)
def test_a_wrong_campaign_is_refused_while_planning(plan, text, message):
    with pytest.raises(InputError, match=f"c.yaml.*{message}"):
        plan(text)


def test_random_boards_obey_their_generator():
    generator = Generator(count=1, squares=[30, 40], ladders=[2, 4], snakes=3, length=[5, 9])
    boards = [random_board(generator, 1, number) for number in range(200)]
    assert len(set(boards)) == 200
    assert {len(board.ladders) for board in boards} == {2, 3, 4}
    for board in boards:
        touched = {*board.jumps, *board.jumps.values()}
        assert len(board.snakes) == 3
        assert len(touched) == 2 * len(board.jumps)
        assert touched <= set(range(2, board.squares))
        assert all(5 <= abs(end - start) <= 9 for start, end in board.jumps.items())


@pytest.mark.parametrize("rules", [{"die": 2}, {"die": 3, "extra_roll_on": 3, "chain_jumps": True}])
def test_every_pair_agrees_with_solving_afresh(rules):
    board = Board(9, {2: 6, 6: 3}, rules)
    singles = pairs.single_changes(board)
    expected = {}
    for one, two in combinations(singles.itertuples(), 2):
        shared = {one.start} & {two.start, two.end} | {two.start} & {one.end}
        if not (shared and one.change == two.change == "add"):
            jumps = set(board.jumps.items()) ^ {(one.start, one.end), (two.start, two.end)}
            expected[one.Index, two.Index] = analyse(board.with_jumps(dict(jumps))).mean
    found = pd.concat(
        block for part in range(2) for block in pairs.sweep_pairs(board, singles, part, 2)
    )
    assert found.set_index(["first", "second"])["mean"].to_dict() == pytest.approx(expected)

    alone, base = singles["mean"], analyse(board).mean
    extra = [m - alone[i] - alone[j] + base for (i, j), m in expected.items() if m < math.inf]
    assert pairs.strongest([found], 1).interaction.tolist() == pytest.approx(
        [max(extra), min(extra)]
    )


@pytest.mark.parametrize("rounding", [1e-13, -1e-13])
def test_rounding_does_not_choose_between_pairs_that_tie(rounding):
    extra = [2, 2 + rounding, 2 + 2 * rounding, 0, -3]
    tied = pd.DataFrame({"first": 0, "second": range(5), "mean": 9.0, "interaction": extra})
    for blocks in [tied], [tied[2:], tied[:0], tied[:2]]:
        assert pairs.strongest(blocks, 2).second.tolist() == [4, 1, 2, 3]
