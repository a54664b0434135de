"""Long games are played to their end; a cap names its figures as cut; stored games are kept."""

import math
import shutil
from pathlib import Path

import pyarrow.compute as pc
import pytest
from simulated import ONE_TRAP

from ladderlab import (
    Board,
    InputError,
    analyse,
    analyse_excitement,
    analyse_race,
    simulate,
    write_board,
)
from ladderlab.analysis.race_tables import race_tables
from ladderlab.analysis.simulation_tables import simulation_tables
from ladderlab.plot.styling.wording import marked
from ladderlab.simulation import run as playing
from ladderlab.simulation.races import simulate_race
from ladderlab.simulation.record import record_games
from ladderlab.studies.campaigns.rows import board_rows
from ladderlab.studies.campaigns.spec import Campaign
from ladderlab.studies.campaigns.work import Work
from ladderlab.workflow.race_shards import merge_races, store_races
from ladderlab.workflow.shards import merge_shards, play_shards, write_shards
from ladderlab.workflow.store import ShardFile
from ladderlab.workflow.study import Study
from ladderlab.workflow.tables import facts_of, read_arrow, write_table

SNAKES = dict.fromkeys([8, 9, 10, 11, 12, 18, 19, 20, 21, 22, 25, 26, 27, 28], 1)
LONG, LONG_MEAN = Board(30, SNAKES, {"meeting": "capture"}), 4485.2347


def one_step(turns, **rules):
    """The length is geometric, with this mean."""
    return Board(1, rules={"die": {0: turns - 1, 1: 1}, **rules})


def assert_near(estimate, exact):
    assert abs(estimate.value - exact) < 4 * estimate.standard_error


def summary(board, run, turn_cap):
    tables = simulation_tables(analyse(board), run, turn_cap, "")
    return tables["simulation"].to_dict("records")[0]


def test_long_games_are_played_to_their_end():
    run = simulate(LONG, 20_000, seed=1)
    assert (run.games, run.capped) == (20_000, 0)
    assert run.mean == pytest.approx(LONG_MEAN, abs=4 * 4474 / 20_000**0.5)
    row = summary(LONG, run, None)
    assert (row["agrees"], row["cut"], row["note"]) == (True, 0, "")


def test_a_long_turn_is_played_to_its_end():
    board = one_step(20_000, extra_roll_on=0)
    run = simulate(board, 400)
    assert run.counts.tolist() == [0, 400]
    assert run.rolls / 400 == pytest.approx(20_000, rel=4 / 400**0.5)


def test_fewer_games_are_played_where_they_cost_too_much(monkeypatch, caplog):
    monkeypatch.setattr(playing, "LONG_GAME_ROLLS", 1e7)
    run = simulate(one_step(50_000), 10**9)
    assert (run.games, run.capped) == (200, 0)
    assert "only 200 were played" in caplog.text
    assert_near(run.estimate, 50_000)


@pytest.mark.parametrize(
    ("turns", "method"), [(10**9, "rolls"), (2**60, "rolls"), (10**6, "multinomial")]
)
def test_games_that_are_too_long_are_refused(turns, method):
    with pytest.raises(InputError, match="on average, which is too long to play to the end"):
        simulate(one_step(turns), 1000, method=method)


def test_a_rare_game_that_is_too_long_is_not_left_out(monkeypatch):
    monkeypatch.setitem(playing.LONGEST_GAME, "rolls", 1000)
    with pytest.raises(InputError, match="still going after 1,000 turns"):
        simulate(one_step(100), 10**6)


def test_a_cap_names_its_figures_as_cut():
    run = simulate(LONG, 5000, seed=1, turn_cap=10_000)
    row = summary(LONG, run, 10_000)
    assert row["cut"] == run.capped > 400
    assert_near(run.estimate, row["exact_cut_mean"])
    assert row["exact_cut_mean"] == pytest.approx(3284, abs=25)
    assert marked(row, "simulated_mean").endswith("(cut)")
    assert "(cut)" in repr(run)
    assert "figures are cut" in row["note"]


@pytest.mark.parametrize("stream", [1, 2])
def test_long_races_are_played_to_their_end(stream):
    race = analyse_race(LONG, 2, exact_states=0, games=1500, stream=stream)
    exact = analyse_race(LONG, 2)
    assert (race.nobody_wins, race.capped, race.games) == (0, 0, 1500)
    assert_near(race.estimates["mean_turns"], exact.mean_turns)
    assert_near(race.estimates["mean_turns_to_end"], exact.turns_to_end.mean)


def test_a_stopped_race_is_not_a_draw():
    tables, _ = race_tables(LONG, 2, 500, 10, seed=1, turn_cap=2000, exact_states=0)
    row = tables["players"].to_dict("records")[1]
    assert row["nobody_wins"] == 0
    assert row["cut"] == 500 - round(500 * row["win_probability"]) > 100
    assert marked(row, "mean_turns").endswith("(cut)")
    assert marked(tables["seats"].to_dict("records")[1], "win_probability").endswith("(cut)")
    assert math.isnan(row["mean_turns_to_end"])


def test_a_race_is_won_though_the_losers_never_finish():
    """The first seat wins at once, and the other two capture each other for ever."""
    board = Board(4, {2: 4}, {"die": {1: 1}, "capture": True})
    run = simulate_race(board, 3, 50, 0, starts=[1, 0, 0])
    assert (run.seat_wins.tolist(), run.capped, run.unfollowed) == ([50, 0, 0], 0, 50)


def test_a_turn_that_is_cut_off_is_not_a_draw():
    board = one_step(10**6, extra_roll_on=0)
    run = simulate_race(board, 2, 20, 0, turn_cap=5)
    assert (run.drawn, run.capped > 0) == (0, True)
    with pytest.raises(InputError, match="still going"):
        analyse_excitement(board, 3, games=2)


@pytest.mark.slow
def test_excitement_waits_for_a_long_race():
    found = analyse_excitement(one_step(9000), 3, games=100)
    assert found.mean_turns == pytest.approx(9000, rel=0.4)


def test_kept_games_are_whole():
    rolls = record_games(LONG, 1, 50, 1, None)
    assert (rolls["won"].sum(), rolls["turn"].max() > 10_000) == (50, True)
    assert not len(record_games(Board(4, rules={"die": 1, "capture": True}), 2, 1, 0)["won"])


def test_a_campaign_plays_to_the_end():
    turn_cap = Campaign.model_fields["turn_cap"].default
    for row in board_rows("long", LONG, Work([{}], [1, 2], 500, False, 1, turn_cap)):
        assert (row["status"], row["capped"]) == ("ok", 0)
        assert abs(row["z"]) < 4


# The store


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config").mkdir()

    def study(board, more=""):
        write_board(board, "config/b.json")
        sizes = "games: 300\nshard_games: 100\nraces: 200\nmax_players: 3\nstream: 2"
        Path("config/config.yaml").write_text(f"boards: [b.json]\n{sizes}\n{more}")
        return Study()

    return study


def fill(study):
    """Play the files that are missing, as the jobs do, and give their paths."""
    board, settings, new = study.board("b"), study.shard_settings, []
    for path in map(Path, study.shard_files("b") + study.race_files("b")):
        if not path.exists():
            new.append(path)
            if "races" in path.parts:
                store_races(path, board, ShardFile.named(path.name), study.race_settings)
            else:
                run, note = play_shards(board, ShardFile.named(path.name), settings)
                write_shards(path, run, board, settings, note)
    return new


def as_first_stored(paths):
    """Files of races once had no count of those that were stopped after their win."""
    for path in paths:
        table = read_arrow(path)
        write_table(path, table.filter(pc.field("quantity") != "unfollowed"), **facts_of(table))
    return {path: path.read_bytes() for path in paths}


def merged(study):
    board = study.board("b")
    games = merge_shards(map(Path, study.shard_files("b")), board, study.shard_settings)
    return games, merge_races(map(Path, study.race_files("b")), board, study.race_settings)


@pytest.mark.parametrize("board", [Board(20, {3: 11, 17: 4}, {"capture": True}), ONE_TRAP])
def test_stored_games_that_no_cap_touched_stay_in_use(plan, board):
    stored = as_first_stored(fill(plan(board, "turn_cap: 10000")))
    study = plan(board)
    assert (fill(study), set(study.played_files("b"))) == ([], set(stored))
    assert {str(study.game_with_key(path.parent.name)) for path in stored} == {str(board.game())}
    games, races = merged(study)
    assert games.run == simulate(board, 300, seed=1, shard_games=100)
    fresh = simulate_race(board, 3, 200, 1, stream=2)
    assert races.runs[2].last_turns.tolist() == fresh.last_turns.tolist()
    assert races.runs[2].unfollowed == 0


def test_stored_games_that_a_cap_touched_are_kept_but_not_used(plan):
    stored = as_first_stored(fill(plan(LONG, "turn_cap: 10000")))
    assert merged(plan(LONG, "turn_cap: 10000"))[0].run.cut > 0
    study = plan(LONG)
    assert len(fill(study)) == len(stored)
    games, races = merged(study)
    assert (games.run.capped, [run.not_all_finished for run in races.runs]) == (0, [0, 0, 0])
    assert {path: path.read_bytes() for path in stored} == stored
    assert set(stored) < set(study.played_files("b"))
    with pytest.raises(InputError, match="played with turn_cap 10000, not None"):
        merge_shards(list(stored)[:1], LONG, study.shard_settings)


def test_races_that_were_cut_only_after_their_win_are_not_used(plan):
    board = Board(4, rules={"die": 1, "meeting": "block"})
    capped = plan(board, "turn_cap: 4")
    as_first_stored(fill(capped))
    runs = merged(capped)[1].runs
    assert (sum(run.capped for run in runs), runs[2].unfollowed > 0) == (0, True)
    assert [path.parent.parent.name for path in fill(plan(board))] == ["races"]


def test_the_pipeline_plays_the_first_games_that_it_can_afford(plan, monkeypatch):
    monkeypatch.setattr(playing, "LONG_GAME_ROLLS", 3e6)
    study = plan(one_step(20_000))
    fill(study)
    games, _ = merged(study)
    assert games.run == simulate(one_step(20_000), 150, seed=1, shard_games=100)
    assert "only 150 were played" in games.note


def test_the_first_releases_games_are_used_without_its_cap(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parents[1] / "release/v1", tmp_path / "v1"))
    config = Path("config/config.yaml")
    config.write_text(config.read_text().replace("turn_cap: 5000", ""))
    study = Study()
    paths = list(map(Path, study.shard_files("garden")))
    assert merge_shards(paths, study.board("garden"), study.shard_settings).run.games == 2500
