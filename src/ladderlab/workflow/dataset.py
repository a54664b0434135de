"""Merging a campaign's batches into one dataset, in the order of its boards, a part at a time."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pyarrow as pa

from ladderlab.campaigns.rows import SCHEMA
from ladderlab.errors import InputError
from ladderlab.workflow.store import label
from ladderlab.workflow.tables import facts_of, read_arrow

DATASET_SCHEMA = SCHEMA.insert(0, pa.field("board", pa.string())).append(
    pa.field("assumed", pa.string())
)
_ROWS_A_PART = 20_000


def dataset_parts(index: Path, files: Mapping[str, Path], rows_a_board: int) -> Iterator[pa.Table]:
    """The dataset in parts. It is the same however the boards were batched."""
    load = lru_cache(maxsize=2)(lambda batch: _read_batch(files[batch], rows_a_board))
    with index.open(encoding="utf-8") as lines:
        while entries := [json.loads(line) for line in islice(lines, _ROWS_A_PART // rows_a_board)]:
            places: dict[str, list[int]] = defaultdict(list)
            for place, (*_, batch) in enumerate(entries):
                places[batch].append(place)
            pieces, order = [], []
            for batch, wanted in places.items():
                table, first_row = load(batch)
                firsts = [first_row[entries[place][1]] for place in wanted]
                pieces.append(table.take([f + row for f in firsts for row in range(rows_a_board)]))
                order += [place for place in wanted for _ in range(rows_a_board)]
            part = pa.concat_tables(pieces)
            names, assumed = ([entries[place][field] for place in order] for field in (0, 2))
            part = pa.table([names, *part.columns, assumed], schema=DATASET_SCHEMA)
            yield part.take(sorted(range(len(order)), key=order.__getitem__))


def _read_batch(path: Path, rows_a_board: int) -> tuple[pa.Table, dict[str, int]]:
    table = read_arrow(path)
    if (own := facts_of(table).get("file")) != label(path):
        problem = f"this is a copy of {own}" if own else "this is not a batch of a campaign"
        raise InputError(f"{path}: {problem}; delete it and run again")
    keys = table["key"].to_pylist()[::rows_a_board]
    return table, {key: board * rows_a_board for board, key in enumerate(keys)}
