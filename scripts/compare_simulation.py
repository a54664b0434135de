"""Merge a board's shards, test them against its chain, and keep some games move by move."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.analysis.convergence import convergence_table
from ladderlab.analysis.simulation_tables import simulation_tables
from ladderlab.exact.analysis import analyse
from ladderlab.simulation.record import kept_games
from ladderlab.simulation.tally import Sums
from ladderlab.workflow.shards import merge_shards, method_of
from ladderlab.workflow.store import store_key
from ladderlab.workflow.tables import load_board, write_tables


def compare_simulation(
    board: Path,
    shards: list[Path],
    settings: dict[str, Any],
    games: int,
    tables: list[Path],
    kept: list[Path],
) -> None:
    loaded = load_board(board)
    exact, turn_cap = analyse(loaded), settings["turn_cap"]
    merged, note, partway = merge_shards(shards, loaded, settings)
    made = simulation_tables(exact, merged, turn_cap, note)
    totals = [*partway, Sums.of(merged)]
    made["convergence"] = convergence_table(
        exact, totals, settings["seed"], turn_cap, method_of(settings)
    )
    folder = shards[0].parent.name if shards else store_key(loaded, settings)
    write_tables(tables, made, loaded, **settings | {"method": merged.method}, store=folder)

    recorded, note = kept_games(loaded, games, settings["seed"], turn_cap)
    write_tables(kept, recorded, loaded, seed=settings["seed"], turn_cap=turn_cap, note=note)


if __name__ == "__main__":
    run_script(compare_simulation, globals()["snakemake"])
