"""A campaign's jobs: working out a batch, and merging batches into a dataset, a part at a time."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ladderlab.base.atomic import write_text
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.rules import Rules
from ladderlab.studies.campaigns.rows import SCHEMA, board_rows
from ladderlab.studies.campaigns.work import ROW_VERSION, Work
from ladderlab.workflow.batches import read_planned
from ladderlab.workflow.old_results import ADDED, OLD_WORK
from ladderlab.workflow.store import check_label, label
from ladderlab.workflow.tables import facts_of, read_arrow, write_stream, write_table

Levels = Mapping[str, Sequence[str]]
"""For each column that a factor adds, its value in each cell."""
_ROWS_A_PART = 20_000
_BATCHES_HELD = 2
"""A part that ends inside a batch is followed by one that begins there."""
_PROBE_GAMES = 300
_PROBE_TOLERANCE = 1e-6
"""Far more than solvers differ by from one machine to another."""


def write_batch(planned: Path, path: Path) -> None:
    """Work out a planned batch. Its column `case` has each row's place in `work.cases`."""
    header, *boards = read_planned(planned)
    work = Work(**header["work"])
    cases, rows = work.cases, []
    for key, game, numbers in boards:
        found = board_rows(key, Board.from_dict(game), work, [cases[n] for n in numbers])
        rows += [row | {"case": number} for row, number in zip(found, numbers, strict=True)]
    table = pa.Table.from_pylist(rows, SCHEMA.append(pa.field("case", pa.int32())))
    write_table(path, table, file=label(path), probe=_probe(work), **header)


def _probe(work: Work) -> dict[str, float]:
    """The figures of a small board. Keys ignore the code, so these tell if it gives others."""
    board = Board(14, {3: 9, 12: 2}, Rules(extra_roll_on=6))
    figures: dict[str, float] = {}
    for players in {min(players, 3) for players in work.players}:
        drawn_at_once = players == 1 and work.method == "multinomial"
        games = work.games if drawn_at_once else min(work.games, _PROBE_GAMES)
        few = replace(work, grid=[{}], players=[players], games=games, game_seeds=())
        (row,) = board_rows("", board, few)
        row = {name: value for name, value in row.items() if name not in ADDED}
        numbers = {name: value for name, value in row.items() if isinstance(value, int | float)}
        figures |= {f"{name}/{players}": x for name, x in numbers.items() if math.isfinite(x)}
    return figures


def _read_batch(path: Path, probe: Callable[[str], dict[str, float]]) -> pa.Table:
    facts = facts_of(table := read_arrow(path))
    if "file" not in facts:
        raise InputError(f"{path}: this is not a batch of a campaign; delete it and run again")
    check_label(path, facts)
    if facts.get("row_version") == ROW_VERSION:
        then, now = facts["probe"], probe(json.dumps(facts["work"]))
        for name in sorted(then.keys() | now.keys()):
            pair = then.get(name, math.nan), now.get(name, math.nan)
            if not math.isclose(*pair, rel_tol=_PROBE_TOLERANCE, abs_tol=_PROBE_TOLERANCE):
                problem = f"these rows were made by code that gives another {name.split('/')[0]}"
                raise InputError(f"{path.parent}: {problem}; go back to it, or delete this folder")
    for name in ADDED.keys() - table.column_names:
        table = table.append_column(
            name, pa.array([ADDED[name]] * len(table), SCHEMA.field(name).type)
        )
    return table.select(SCHEMA.names)


def merge_batches(
    index: Path, batches: Sequence[Path], work: Work, levels: Levels, dataset: Path
) -> None:
    """Write the dataset. It is the same however, and for whichever campaign, rows were batched."""
    boards = read_planned(index)
    for folder, old_work in next(boards)["old_works"].items():
        if not (known := Path(folder, OLD_WORK)).exists():  # the name that proved it may go
            write_text(known, json.dumps(old_work) + "\n")
    probe = cache(lambda text: _probe(Work(**json.loads(text))))
    load = lru_cache(_BATCHES_HELD)(lambda n: _read_batch(batches[n], probe))
    added = [pa.field(name, pa.string()) for name in ("assumed", *levels)]
    schema = pa.schema([pa.field("board", pa.string()), *SCHEMA, *added])
    boards_a_part = max(_ROWS_A_PART // len(work.cases), 1)

    def parts() -> Iterator[pa.Table]:
        while some := list(islice(boards, boards_a_part)):
            rows = [(*board, place) for *board, places in some for place in places]
            names, assumed, cells, places = zip(*rows, strict=True)
            factors = [[level[cell] for cell in cells] for level in levels.values()]
            columns = _rows_at(places, load).columns
            yield pa.table([list(names), *columns, list(assumed), *factors], schema=schema)

    write_stream(dataset, parts(), schema, rules=work.grid, seed=work.seed)


def _rows_at(places: Sequence[Any], load: Callable[[int], pa.Table]) -> pa.Table:
    """Gather rows a batch at a time, and then put them back in order."""
    batches, rows = np.array(places).T
    gathered = [load(batch).take(rows[batches == batch]) for batch in np.unique(batches).tolist()]
    return pa.concat_tables(gathered).take(np.argsort(np.argsort(batches, kind="stable")))
