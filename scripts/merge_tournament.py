"""Gather a tournament's matches, and work out the win rates."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

import pandas as pd

from ladderlab.base.errors import InputError
from ladderlab.pyrat.tournaments.play import probe, tournament_tables
from ladderlab.workflow.store import check_label
from ladderlab.workflow.tables import read_table, write_tables


def merge_tournament(
    seats: list[tuple[list[str], str]], about: dict[str, Any], tables: list[Path]
) -> None:
    made = tournament_tables((names, _matches(Path(path))) for names, path in seats)
    write_tables(tables, made, **about)
    for bot, failed in made["matches"].query("fault != ''").groupby("bot"):
        first = failed.iloc[0]
        told = f"on maze {first.maze} it {first.ending}: {first.fault!r}"
        print(f"warning: {bot} failed in {len(failed):,} of its matches; {told}")


def _matches(path: Path) -> pd.DataFrame:
    matches = read_table(path)
    check_label(path, matches.attrs)
    for bot, played in matches.attrs.get("probes", {}).items():
        if played != probe(bot):
            problem = f"these matches were played by code in which {bot} plays otherwise"
            raise InputError(f"{path.parent}: {problem}; go back to it, or delete this folder")
    matches.attrs = {}
    return matches


if __name__ == "__main__":
    run_script(merge_tournament, globals()["snakemake"])
