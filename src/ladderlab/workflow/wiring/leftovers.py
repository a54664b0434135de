"""Files in `results/` that ladderlab made for some other config."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from snakemake.io import strip_wildcard_constraints

from ladderlab.workflow.receipts import RECEIPTS
from ladderlab.workflow.store import RACES, STORE, shard_files_in
from ladderlab.workflow.study import Study

RESULTS = Path("results")
FINISHED = RECEIPTS / "batches"
"""Lists of boards, which ladderlab 0.1 kept and nothing reads now."""
_MAX_NAMED = 12


def find_leftovers(possible: Iterable[str], others: Iterable[Any], wanted: set[Path]) -> list[Path]:
    """Files that fit a `possible` output, though neither this config nor `others` rules ask."""
    patterns = filter(_is_of_results, set(map(_as_glob, possible)))
    found = {path for pattern in patterns for path in Path().glob(str(pattern))} - wanted
    others = list(others)
    return sorted(path for path in found if not any(r.is_producer(str(path)) for r in others))


def _as_glob(output: str) -> Path:
    return Path(re.sub(r"\{\w+\}", "*", strip_wildcard_constraints(f"{output}")))


def _is_of_results(pattern: Path) -> bool:
    return pattern.is_relative_to(RESULTS) and not {STORE, FINISHED} & set(pattern.parents)


def unused_in_store(study: Study) -> list[Path]:
    """A board's other shards are in use too: a run with `--config games=...` may want them."""
    played = {path for name in study.known_boards() for path in study.played_files(name)}
    races = {
        path for name in study.known_boards() for path in shard_files_in(study.race_folder(name))
    }
    batches = {file for plan in study.campaigns.values() for file in plan.files_in_use}
    matches = {file for plan in study.tournaments.values() for file in plan.files_in_use}
    stored = {*STORE.glob("*/*.parquet"), *RACES.glob("*/*.parquet"), *FINISHED.glob("*/*.jsonl")}
    return sorted(stored - played - races - batches - matches)


def name_leftovers(leftovers: Iterable[Path], wanted: set[Path]) -> list[str]:
    """A line for each board or the like that is left over, with the folders that it is in."""
    in_use = {folder for path in wanted for folder in path.parents}
    places: dict[str, set[str]] = defaultdict(set)
    for path in leftovers:
        whole = next(part for part in [*reversed(path.parents), path] if part not in in_use)
        places[whole.name if whole.is_dir() else f"*{whole.suffix}"].add(str(whole))
    lines = [f"  {_some(sorted(paths))}" for paths in places.values()]
    more = [f"  and {len(lines) - _MAX_NAMED} more"] if len(lines) > _MAX_NAMED else []
    return [*lines[:_MAX_NAMED], *more]


def _some(paths: list[str], most: int = 4) -> str:
    return ", ".join(paths[:most]) + (f" and {len(paths) - most} more" if paths[most:] else "")
