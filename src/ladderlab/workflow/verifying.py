"""Comparing the tables of two runs: counts exactly, and other figures to a tolerance."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ladderlab.base.errors import InputError
from ladderlab.workflow.edited_files import SET_ASIDE
from ladderlab.workflow.receipts import read_receipt
from ladderlab.workflow.tables import facts_of, read_arrow

# How games are split among the store's files is no result; the tables hold their sums.
_NOT_RESULTS = ("store", "receipts", SET_ASIDE.name)
_MEASURED = ("seconds", "version")
_STATISTICS = re.compile("z|z_.*|chi_squared|p_value")
_MAGNIFIED = 1e5
"""A test statistic divides by a tiny standard error, and so magnifies the rounding as much."""
_CAUSES = ("board", "seed", "shard_games", "turn_cap", "method", "stream")


@dataclass
class Verification:
    compared: int = 0
    differences: dict[str, list[str]] = field(default_factory=dict)
    only_there: list[str] = field(default_factory=list)
    only_here: list[str] = field(default_factory=list)
    other_versions: list[str] = field(default_factory=list)


def verify(ours: Path, theirs: Path, tolerance: float) -> Verification:
    """Each is a results folder, or a project that has one."""
    ours, theirs = _results_in(ours), _results_in(theirs)
    if ours.samefile(theirs):
        raise InputError(f"{theirs}: these are this folder's own results; name another run's")
    here, there = _tables_in(ours), _tables_in(theirs)
    found = Verification(len(here & there), {}, sorted(there - here), sorted(here - there))
    for name in sorted(here & there):
        if differences := list(_differences(ours / name, theirs / name, tolerance)):
            found.differences[name] = differences
    mine, others = _versions(ours), _versions(theirs)
    found.other_versions = [
        f"{name} {mine[name]} here, {others[name]} there"
        for name in sorted(mine.keys() & others.keys())
        if mine[name] != others[name]
    ]
    return found


def _results_in(folder: Path) -> Path:
    results = folder / "results" if (folder / "results").is_dir() else folder
    if not _tables_in(results):
        raise InputError(f"{folder}: holds no tables; name the results folder of a finished run")
    return results


def _tables_in(results: Path) -> set[str]:
    paths = (path.relative_to(results) for path in results.rglob("*.parquet"))
    return {path.as_posix() for path in paths if path.parts[0] not in _NOT_RESULTS}


def _differences(here: Path, there: Path, tolerance: float) -> Iterator[str]:
    ours = read_arrow(here)
    try:
        theirs = read_arrow(there)
    except InputError:
        yield "damaged there"
        return
    mine, others = facts_of(ours), facts_of(theirs)
    for fact in _CAUSES:
        if fact in mine and fact in others and mine[fact] != others[fact]:
            values = f"{mine[fact]} here, {others[fact]} there"
            yield f"its {fact} differs" if isinstance(mine[fact], dict) else f"{fact} is {values}"
    if len(ours) != len(theirs):
        yield f"{len(ours):,} rows here, {len(theirs):,} there"
        return
    for name in theirs.column_names:
        allowed = tolerance * (_MAGNIFIED if _STATISTICS.fullmatch(name) else 1)
        if name not in ours.column_names:
            yield f"no column {name} here"
        elif name not in _MEASURED and len(rows := _unequal(ours[name], theirs[name], allowed)):
            first = ours[name][rows[0]].as_py(), theirs[name][rows[0]].as_py()
            where = f"row {rows[0] + 1:,}" + (
                f" and {len(rows) - 1:,} more" if rows[1:].size else ""
            )
            yield f"{name} is {first[0]!r:.60} here, {first[1]!r:.60} there ({where})"


def _unequal(ours: pa.ChunkedArray, theirs: pa.ChunkedArray, tolerance: float) -> np.ndarray:
    """The rows in which two columns differ."""
    if ours.equals(theirs):
        return np.zeros(0, int)
    kinds = ours.type, theirs.type
    are_numbers = all(pa.types.is_floating(kind) or pa.types.is_integer(kind) for kind in kinds)
    if not are_numbers or not any(map(pa.types.is_floating, kinds)):
        return np.flatnonzero(
            [a != b for a, b in zip(ours.to_pylist(), theirs.to_pylist(), strict=True)]
        )
    a, b = (column.to_numpy().astype(float) for column in (ours, theirs))
    same = (a == b) | (np.isnan(a) & np.isnan(b))
    # A count is stored as a float where other rows have none. From 2**52 every float is whole.
    is_count = (a == np.round(a)) & (b == np.round(b)) & (np.abs(a) < 2**52)
    with np.errstate(invalid="ignore"):
        close = np.abs(a - b) <= tolerance * np.maximum(np.minimum(np.abs(a), np.abs(b)), 1)
    return np.flatnonzero(~same & (is_count | ~close))


def _versions(results: Path) -> dict[str, str]:
    """The packages behind a run, by its receipts or else by its paper's manifest."""
    records: list[Any] = list(filter(None, map(read_receipt, results.glob("receipts/*/*.json"))))
    if not records and (manifest := results / "paper/manifest.json").exists():
        records = [json.loads(manifest.read_bytes())]
    used: dict[str, set[str]] = {}
    for name, version in (pair for record in records for pair in record["versions"].items()):
        used.setdefault(name, set()).add(version)
    return {name: " and ".join(sorted(versions)) for name, versions in used.items()}
