"""Shard files: writing them, and merging them one at a time, each checked against its name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.simulation.limits import MAX_GAMES, USUAL_TURNS, Method, TooLong
from ladderlab.simulation.run import (
    fewer_games_note,
    most_games,
    play_shard,
    reason_not_to_simulate,
)
from ladderlab.simulation.tally import Run, Sums, is_milestone
from ladderlab.workflow.digests import digest
from ladderlab.workflow.old_results import OLD_DRAWS, has_old_draws, is_uncut
from ladderlab.workflow.store import ShardFile, check_label, draws_of, label
from ladderlab.workflow.tables import facts_of, read_arrow, table_of_rows, write_table

_TOTALS = ("capped", "trapped", "rolls")
_PROBE_GAMES = {"rolls": 300, "multinomial": 10**6}
"""Enough for every way of drawing: counts are split otherwise when they are large."""
_MAX_COUNT = 2**63 - 1
"""The most that a row holds. A quadrillion long games have more rolls, which take several rows."""


def method_of(settings: Mapping[str, Any]) -> Method:
    method: Method = settings.get("method", "rolls")
    return method


def empty_run(board: Board, method: Method = "rolls") -> Run:
    """No games yet."""
    return Run(np.zeros(1, np.int64), 0, 0, dict.fromkeys(board.jumps, 0), 0, method)


class Merged(NamedTuple):
    """The games of several files, and why fewer were played if they were.

    `partway` has the running sums after each milestone number of shards, short of the last game.
    They let convergence be traced from the store, however shards are grouped into files.
    """

    run: Run
    note: str
    partway: list[Sums]


def play_shards(
    board: Board,
    file: ShardFile,
    settings: Mapping[str, Any],
    at_milestone: Callable[[Sums], None] = lambda _: None,
) -> tuple[Run, str]:
    """The games that belong in a file, and why fewer were played if they were."""
    size, turn_cap, method = settings["shard_games"], settings["turn_cap"], method_of(settings)
    total = empty_run(board, method)
    if reason := reason_not_to_simulate(board, turn_cap):
        return total, reason
    try:
        most = most_games(board, file.first * size + file.games, turn_cap, method)
        for index, games in file.shards(size).items():
            if total.games and is_milestone(index):
                at_milestone(Sums.of(total))
            if (games := min(games, most - index * size)) > 0:
                total += play_shard(board, settings["seed"], index, games, turn_cap, method)
    except TooLong as refusal:
        return empty_run(board, method), str(refusal)
    return total, fewer_games_note(most) if total.games < file.games else ""


def _probe(board: Board, settings: Mapping[str, Any], turn_cap: int | None) -> str:
    """A digest of a few games. Keys ignore the code, so this tells if the code plays otherwise."""
    games = _PROBE_GAMES[method_of(settings)]
    few = {"shard_games": games, "turn_cap": turn_cap or USUAL_TURNS}
    run, _ = play_shards(board, ShardFile(0, games), {**settings, **few})
    return digest([run.counts.tolist(), list(run.jump_uses.values()), run.rolls])


def write_shards(
    path: Path,
    run: Run,
    board: Board,
    settings: Mapping[str, Any],
    note: str,
    partway: Sequence[Sums] = (),
) -> None:
    """Write a row for each length, jump and total. `note` says why, if fewer games were played."""
    rows = [("length", int(n), int(run.counts[n])) for n in np.flatnonzero(run.counts)]
    rows += [("jump", start, uses) for start, uses in run.jump_uses.items()]
    rows += [(total, 0, getattr(run, total)) for total in _TOTALS]
    rows = [
        (quantity, value, min(left, _MAX_COUNT))
        for quantity, value, count in rows
        for left in range(count, 0, -_MAX_COUNT) or [0]
    ]
    table = table_of_rows(["quantity", "value", "count"], rows)
    probe = _probe(board, settings, settings["turn_cap"])
    facts = {"file": label(path), "note": note, "probe": probe} | draws_of(settings)
    sums = {"partway": partway} if partway else {}
    write_table(path, table, board, **settings, **facts, **sums)


def merge_shards(paths: Iterable[Path], board: Board, settings: Mapping[str, Any]) -> Merged:
    """The sum of these files, which hold consecutive shards."""
    total, note = empty_run(board, method_of(settings)), ""
    probe, sums, partway = cache(partial(_probe, board, settings)), Sums(), []
    for path in paths:
        table, facts = read_shards(path, board, settings, probe)
        run, note, file = _run(table, method_of(facts)), facts["note"], ShardFile.named(path.name)
        if not note and (not file or run.games != file.games):
            raise InputError(f"{path}: holds {run.games:,} games; delete it and run again")
        if note and total.games + run.games != _most_games(board, settings):
            # A game was too long to play, and the other files would favour short ones.
            return Merged(empty_run(board, method_of(settings)), note, [])
        note = OLD_DRAWS if has_old_draws(facts) else note
        if file and run.games and is_milestone(file.first):
            partway.append(sums)
        partway += [sums.plus(Sums(*inside)) for inside in facts.get("partway", ())]
        total, sums = total + run, sums.plus(Sums.of(run))
    return Merged(total, note, partway)


def _most_games(board: Board, settings: Mapping[str, Any]) -> int | None:
    with suppress(TooLong):
        return most_games(board, MAX_GAMES, settings["turn_cap"], method_of(settings))
    return None


def read_shards(
    path: Path, board: Board, settings: Mapping[str, Any], probe: Callable[[int | None], str]
) -> tuple[pa.Table, dict[str, Any]]:
    """A file of games or races, with its facts, if it holds what its place in the store says."""
    table = read_arrow(path)
    facts = facts_of(table)
    if settings.get("turn_cap") is None and facts.get("turn_cap") and is_uncut(path):
        settings = {**settings, "turn_cap": facts["turn_cap"]}
    if problem := _mismatch(facts, board, settings):
        raise InputError(f"{path}: {problem}; delete it and run again")
    check_label(path, facts)
    checkable = "probe" in facts and not facts["note"] and not has_old_draws(facts)
    if checkable and facts["probe"] != probe(facts["turn_cap"]):
        problem = "these games were played by code that plays other games from the same seed"
        raise InputError(f"{path.parent}: {problem}; go back to it, or delete this folder")
    return table, facts


def _mismatch(facts: dict[str, Any], board: Board, settings: Mapping[str, Any]) -> str:
    if "file" not in facts:
        return "this is not a shard file"
    if Board.from_dict(facts["board"]) != board:
        return "these games were played on another board, or under other rules"
    if method_of(facts) != method_of(settings):
        return f"these games were played by method {method_of(facts)}, not {method_of(settings)}"
    for setting, value in settings.items():
        if facts.get(setting) != value:
            return f"these games were played with {setting} {facts.get(setting)}, not {value}"
    return ""


def _run(table: pa.Table, method: Method) -> Run:
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for quantity, value, count in zip(*table.to_pydict().values(), strict=True):
        found[quantity][value] += count
    counts = np.zeros(max(found["length"], default=0) + 1, np.int64)
    counts[list(found["length"])] = list(found["length"].values())
    totals = {total: found[total][0] for total in _TOTALS}
    return Run(counts=counts, jump_uses=dict(found["jump"]), method=method, **totals)
