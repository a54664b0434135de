"""Files of simulated races: playing and writing them, and merging them one at a time."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, reduce
from operator import add
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ladderlab.analysis.played_races import PlayedRaces, play_race_shards, seated
from ladderlab.boards.model import Board
from ladderlab.boards.paths import most_players
from ladderlab.simulation.races import simulate_race
from ladderlab.simulation.tally import HISTOGRAMS, Counts, RaceRun
from ladderlab.workflow.digests import digest
from ladderlab.workflow.old_results import unfollowed_races
from ladderlab.workflow.shards import read_shards
from ladderlab.workflow.store import ShardFile, label
from ladderlab.workflow.tables import table_of_rows, write_table

_COLUMNS = ["players", "quantity", "value", "count"]
_TOTALS = ("games", "capped", "unfollowed")
_PROBE_RACES, _PROBE_ROUNDS = 300, 200


def store_races(path: Path, board: Board, file: ShardFile, settings: Mapping[str, Any]) -> None:
    """Play the races that belong in a file, and write a row for each count."""
    how = {name: settings[name] for name in ("max_players", "seed", "turn_cap", "stream")}
    played = play_race_shards(
        board, file.shards(settings["shard_races"]), **how, policies=settings.get("policies", ())
    )
    names = (*HISTOGRAMS, "first_rolls") if board.several_tokens else HISTOGRAMS
    rows = [(n, *row) for n, run in enumerate(played.runs, 1) for row in _rows(run, names)]
    table = table_of_rows(_COLUMNS, rows)
    facts = {"note": played.reason, "notes": played.notes, "probe": _probe(board, settings)}
    write_table(path, table, board, **settings, **facts, file=label(path))


def merge_races(paths: Iterable[Path], board: Board, settings: Mapping[str, Any]) -> PlayedRaces:
    """The sum of these files, each checked against its place in the store."""
    probe = cache(lambda _: _probe(board, settings))
    return reduce(add, (_played(*read_shards(path, board, settings, probe)) for path in paths))


def _probe(board: Board, settings: Mapping[str, Any]) -> str:
    """A digest of a few races. Keys ignore the code, so this tells if the code plays otherwise."""
    seed, stream = settings["seed"], settings["stream"]
    seating = seated(settings.get("policies", ()), players := most_players(board, 2))
    run = simulate_race(board, players, _PROBE_RACES, seed, _PROBE_ROUNDS, None, stream, seating)
    return digest([row for row in _rows(run) if row[0] != "unfollowed"])


def _rows(run: RaceRun, names: Iterable[str] = HISTOGRAMS) -> Iterator[tuple[str, int, int]]:
    for name in names:
        counts = getattr(run, name)
        yield from ((name, int(value), int(counts[value])) for value in np.flatnonzero(counts))
    yield from ((name, 0, getattr(run, name)) for name in _TOTALS)


def _played(table: pa.Table, facts: Mapping[str, Any]) -> PlayedRaces:
    players, quantity, value, count = (table[name].to_numpy() for name in _COLUMNS)
    unfollowed = unfollowed_races(table, facts["turn_cap"])

    def counts(seats: int, name: str, least: int = 0) -> Counts:
        rows = (players == seats) & (quantity == name)
        found = np.zeros(max(value[rows].max(initial=-1) + 1, least), np.int64)
        found[value[rows]] = count[rows]
        return found

    def run(seats: int) -> RaceRun:
        histograms = (counts(seats, name, seats * (name == "seat_wins")) for name in HISTOGRAMS)
        games, capped = (int(counts(seats, name)[0]) for name in ("games", "capped"))
        return RaceRun(
            **dict(zip(HISTOGRAMS, histograms, strict=True)),
            games=games,
            capped=capped,
            unfollowed=unfollowed[seats],
            first_rolls=counts(seats, "first_rolls"),
        )

    runs = [run(seats) for seats in range(1, facts["max_players"] + 1)]
    return PlayedRaces(runs, facts["notes"], facts["note"], facts["seed"])
