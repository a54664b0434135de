"""Solve the race for each number of players, test the stored races, and measure excitement."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

import pandas as pd

from ladderlab.analysis.excitement_tables import excitement_table, winning_chance
from ladderlab.analysis.race_tables import compare_races
from ladderlab.exact.analysis import analyse
from ladderlab.simulation.record import kept_games
from ladderlab.workflow.race_shards import merge_races
from ladderlab.workflow.tables import load_board, write_table, write_tables


def race_players(
    board: Path,
    shards: list[Path],
    settings: dict[str, Any],
    seconds_per_turn: float,
    exact_states: int,
    excitement_players: int,
    excitement_races: int,
    tables: list[Path],
    excitement: Path,
    chance: Path,
) -> None:
    loaded, seed, turn_cap = load_board(board), settings["seed"], settings["turn_cap"]
    played = merge_races(shards, loaded, settings)
    made = compare_races(loaded, played, seconds_per_turn, turn_cap, exact_states)
    facts = {"seconds_per_turn": seconds_per_turn, "store": shards[0].parent.name}
    write_tables(tables, made, loaded, **settings, **facts, note=played.reason)

    exact, players = analyse(loaded), range(2, excitement_players + 1)
    measured = excitement_table(exact, players, excitement_races, seed, turn_cap)
    write_table(excitement, measured, loaded, seed=seed, turn_cap=turn_cap)
    kept, _ = kept_games(loaded, 0, seed, turn_cap)
    followed, note = winning_chance(exact, pd.DataFrame(kept["kept_race"]))
    write_table(chance, followed, loaded, seed=seed, note=note)


if __name__ == "__main__":
    run_script(race_players, globals()["snakemake"])
