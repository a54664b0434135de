"""The convergence table comes from the store, and a precision fixes the games before play."""

import re

import numpy as np
import pytest
from project import Project

from ladderlab import Board, InputError, analyse, read_board, simulate
from ladderlab.formats.documents import Document
from ladderlab.workflow.precision import games_for
from ladderlab.workflow.shards import merge_shards, play_shards, write_shards
from ladderlab.workflow.store import ShardFile
from ladderlab.workflow.study import Study

STORE = read_board("store")
SETTINGS = {"seed": 3, "shard_games": 100, "turn_cap": 10_000}
TABLE = "results/boards/store/convergence.parquet"


@pytest.mark.parametrize("firsts", [[0], [0, 1, 4, 10], range(12)])
def test_running_sums_are_the_same_however_shards_are_grouped(tmp_path, firsts):
    ends = [*(100 * first for first in firsts[1:]), 1150]
    files = [ShardFile(first, end - 100 * first) for first, end in zip(firsts, ends, strict=True)]
    for file in files:
        inside = []
        run, note = play_shards(STORE, file, SETTINGS, inside.append)
        write_shards(tmp_path / file.name, run, STORE, SETTINGS, note, inside)
    partway = merge_shards([tmp_path / file.name for file in files], STORE, SETTINGS).partway
    assert [sums.games for sums in partway] == [100, 200, 300, 500, 700, 1000]
    for sums in partway:
        run, mean = simulate(STORE, sums.games, 3, shard_games=100), sums.estimate
        assert (mean.value, mean.low, mean.high) == pytest.approx((run.mean, *run.interval()))


@pytest.mark.slow
def test_a_dry_run_names_the_games_that_are_then_played_and_traced(tmp_path):
    project = Project(tmp_path)
    project.write("config/config.yaml", "boards: [store]\nprecision: 0.5\nshard_games: 4000")
    said = project.ladderlab("run", TABLE, "--dry-run")
    games = re.search(r"store, to within 0.5 turns: ([\d,]+) games, about 0\.\d+ core-hours", said)
    assert not project.shards()
    project.run(TABLE)
    points, exact = project.table("boards/store/convergence"), analyse(STORE)
    assert points.games[points.stored].tolist() == [
        4000,
        8000,
        12_000,
        int(games[1].replace(",", "")),
    ]
    assert points.games[~points.stored].tolist()[::5] == [10, 100, 1000]
    assert points.band.tolist() == pytest.approx(1.96 * exact.std / np.sqrt(points.games), rel=1e-4)
    assert points.error[0] == pytest.approx(simulate(STORE, 10, seed=1).mean - exact.mean)
    assert (
        points.simulated_mean.iloc[-1] == project.table("boards/store/simulation").simulated_mean[0]
    )


@pytest.mark.parametrize("board", [STORE, Board(20, {2: 15} | dict.fromkeys(range(9, 15), 8))])
def test_the_precision_is_nearly_always_met_and_not_by_much(board):
    precision = np.sqrt(analyse(board).variance_if_finished) / 20
    games = games_for(board, precision, 10_000)
    margins = np.array([np.ptp(simulate(board, games, seed).interval()) / 2 for seed in range(200)])
    assert np.mean(margins <= precision) > 0.93  # 49 in 50, less three standard errors and a little
    assert margins.mean() > 0.9 * precision


def test_boards_with_nothing_to_measure():
    assert games_for(Board(12, dict.fromkeys(range(3, 9), 1)), 0.1, 10_000) == 0
    assert games_for(Board(12, {}, {"die": [1]}), 0.1, 10_000) == 100


def study_of(*layers):
    return Study([Document(f"layer {n}", layer) for n, layer in enumerate(layers)])


def test_a_later_games_or_precision_replaces_both(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entries = ["store", {"board": "boring", "games": 5}, {"board": "efron", "precision": 1e-3}]
    first = {"boards": entries, "precision": 0.5}
    games = study_of(first).games
    assert (games["store"], games["boring"]) == (games_for(STORE, 0.5, 10_000), 5)
    assert games["efron"] > 10**7
    assert set(study_of(first, {"games": 7}).games.values()) == {7}
    assert set(study_of(first, {"games": 7}, {"precision": 1000}).games.values()) == {100}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"precision": 0}, "greater than 0"),
        ({"precision": "fine"}, "valid number"),
        ({"precision": 1e-300}, "needs over 1,000,000,000,000,000 games"),
        ({"precision": 1, "games": 5}, "keep one of the two"),
        ({"boards": [{"board": "store", "precision": 1, "games": 5}]}, "keep one of the two"),
    ],
)
def test_a_wrong_precision_is_refused(tmp_path, monkeypatch, settings, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        study_of({"boards": ["store"]} | settings)
