"""Play one or more consecutive shards of races, for each number of players."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.boards.model import Board
from ladderlab.workflow.race_shards import store_races
from ladderlab.workflow.store import ShardFile


def simulate_races(
    game: dict[str, Any], first: str, races: str, settings: dict[str, Any], shards: Path
) -> None:
    store_races(shards, Board.from_dict(game), ShardFile(int(first), int(races)), settings)


if __name__ == "__main__":
    run_script(simulate_races, globals()["snakemake"])
