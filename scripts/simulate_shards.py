"""Play one or more consecutive shards."""

from pathlib import Path

from ladderlab.simulation.run import play_shard, reason_not_to_simulate
from ladderlab.workflow.job import run
from ladderlab.workflow.shards import empty_run, write_shards
from ladderlab.workflow.tables import load_board


def simulate_shards(
    board: Path, first: str, games: str, seed: int, shard_games: int, turn_cap: int, shards: Path
) -> None:
    loaded = load_board(board)
    total, reason = empty_run(loaded), reason_not_to_simulate(loaded, turn_cap)
    if not reason:
        for index, played in enumerate(range(0, int(games), shard_games), int(first)):
            total += play_shard(
                loaded, seed, index, min(shard_games, int(games) - played), turn_cap
            )
    settings = {"seed": seed, "shard_games": shard_games, "turn_cap": turn_cap}
    write_shards(shards, total, loaded, settings, reason or "")


if __name__ == "__main__":
    run(simulate_shards)
