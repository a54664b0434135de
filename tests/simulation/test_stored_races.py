"""Races in the store: what comes back is what was played, and nothing else is merged."""

import shutil

import pytest
from simulated import ONE_TRAP

from ladderlab import Board, InputError
from ladderlab.simulation.races import RacePlayer, simulate_race
from ladderlab.workflow.race_shards import merge_races, store_races
from ladderlab.workflow.store import ShardFile

SETTINGS = {"seed": 4, "turn_cap": 9, "max_players": 3, "stream": 2, "shard_races": 100}
SMALL = Board(12, {2: 7, 10: 4}, {"capture": True})


def stored(folder, board, *files, **changes):
    for file in files:
        store_races(folder / file.name, board, file, SETTINGS | changes)
    return [folder / file.name for file in files]


def totals(run):
    kept = {name: value for name, value in vars(run).items() if not name.endswith("_rolls")}
    return {name: getattr(value, "tolist", lambda v=value: v)() for name, value in kept.items()}


@pytest.mark.parametrize("board", [SMALL, ONE_TRAP])
def test_files_sum_to_their_shards_however_they_are_grouped(tmp_path, board):
    together = stored(tmp_path, board, ShardFile(0, 250))
    apart = stored(tmp_path, board, ShardFile(0, 100), ShardFile(1, 150))
    player = RacePlayer(board, 3, 4, 9, stream=2)
    played = player.play(0, 100) + player.play(1, 100) + player.play(2, 50)
    for paths in (together, apart):
        assert totals(merge_races(paths, board, SETTINGS).runs[2]) == totals(played)


def test_the_first_shard_of_stream_1_is_the_librarys(tmp_path):
    paths = stored(tmp_path, SMALL, ShardFile(0, 100), stream=1)
    run = merge_races(paths, SMALL, SETTINGS | {"stream": 1}).runs[1]
    assert totals(run) == totals(simulate_race(SMALL, 2, 100, 4, 9, stream=1))
    with pytest.raises(InputError, match="played with stream 1, not 2"):
        merge_races(paths, SMALL, SETTINGS)


def test_a_copy_of_a_shard_is_refused(tmp_path):
    (path,) = stored(tmp_path, SMALL, ShardFile(0, 100))
    copy = shutil.copy(path, tmp_path / ShardFile(1, 100).name)
    with pytest.raises(InputError, match="this is a copy"):
        merge_races([path, copy], SMALL, SETTINGS)


def test_races_that_are_not_played_say_why(tmp_path):
    march, never = Board(4, rules={"die": 1, "capture": True}), Board(10, {10: 1})
    played = merge_races(stored(tmp_path, march, ShardFile(0, 100)), march, SETTINGS)
    assert [run.games for run in played.runs][:2] == [100, 0]
    assert "still going" in played.notes[1]
    played = merge_races(stored(tmp_path, never, ShardFile(0, 100)), never, SETTINGS)
    assert "never be finished" in played.reason
