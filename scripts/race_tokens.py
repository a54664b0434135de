"""Tabulate the stored races of a board of several tokens, and measure their excitement."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.analysis.excitement_tables import excitement_table
from ladderlab.analysis.race_tables import compare_races
from ladderlab.boards.model import Board
from ladderlab.workflow.race_shards import merge_races
from ladderlab.workflow.tables import write_tables


def race_tokens(
    given: dict[str, Any],
    shards: list[Path],
    settings: dict[str, Any],
    seconds_per_turn: float,
    excitement_players: int,
    excitement_races: int,
    tables: list[Path],
) -> None:
    board, seed, turn_cap = Board.from_dict(given), settings["seed"], settings["turn_cap"]
    played = merge_races(shards, board, settings)
    made = compare_races(board, played, seconds_per_turn, turn_cap, 0)
    players = range(2, max(min(excitement_players, settings["max_players"]), 2) + 1)
    how = excitement_races, seed, turn_cap, settings["policies"]
    made["excitement"] = excitement_table(board, players, *how)
    facts = {"seconds_per_turn": seconds_per_turn, "store": shards[0].parent.name}
    write_tables(tables, made, board, **settings, **facts, note=played.reason)


if __name__ == "__main__":
    run_script(race_tokens, globals()["snakemake"])
