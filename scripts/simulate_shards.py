"""Play one or more consecutive shards."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.boards.model import Board
from ladderlab.simulation.tally import Sums
from ladderlab.workflow.shards import play_shards, write_shards
from ladderlab.workflow.store import ShardFile


def simulate_shards(
    game: dict[str, Any], first: str, games: str, settings: dict[str, Any], shards: Path
) -> None:
    board = Board.from_dict(game)
    partway: list[Sums] = []
    run, note = play_shards(board, ShardFile(int(first), int(games)), settings, partway.append)
    write_shards(shards, run, board, settings, note, partway)


if __name__ == "__main__":
    run_script(simulate_shards, globals()["snakemake"])
