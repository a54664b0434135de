"""Finding, and on request deleting, the results and stored games that no config uses.

Only a file that ladderlab wrote, and that is unchanged since, is ever among them.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import chdir, suppress
from itertools import groupby
from pathlib import Path

from ladderlab.base.atomic import PARTIAL_SUFFIX, write_text
from ladderlab.base.errors import InputError
from ladderlab.workflow.digests import file_digest
from ladderlab.workflow.launch import snakemake_command, snakemake_environment
from ladderlab.workflow.old_results import old_tickets
from ladderlab.workflow.receipts import (
    RECEIPTS,
    RESULTS,
    STORE,
    WORKING,
    all_written,
    read_receipt,
    written_by,
)

INVENTORY_VARIABLE = "LADDERLAB_INVENTORY"
"""A run that finds this set lists there the files that it uses, and stops."""
_LAST_RUN = WORKING / "last-run.json"
_LOCKS = Path(".snakemake/locks")
_STORED = re.compile(
    r"(races/|layers/)?[0-9a-f]{16,20}/(\d+-\d+|batch-[0-9a-f]+|matches-\d+-\d+)\.parquet"
)
_FURTHER = re.compile(r"results/(paper|designs/[^/]+/boards)/")
"""Where jobs write files beside their outputs."""
_PARTIAL = re.compile(rf"\.[0-9a-f]{{16}}{re.escape(PARTIAL_SUFFIX)}")


def note_last_run(in_use: Collection[Path] | None) -> None:
    """What a run with `--config` or `--configfile` made is kept until a run without them."""
    with suppress(OSError):
        if in_use is None:
            _LAST_RUN.unlink()
        else:
            write_text(_LAST_RUN, json.dumps(sorted(map(str, in_use))))


def unused(in_use: Collection[Path]) -> list[Path]:
    """Ladderlab's own files that are neither in use nor made along with one that is."""
    kept = set(in_use)
    for receipt in map(read_receipt, RECEIPTS.glob("*/*.json")):
        made = list(map(Path, receipt.get("outputs", ())))
        if not kept.isdisjoint(made):
            kept.update(path for path in made if _FURTHER.match(path.as_posix()))
    results = (p for p, known in all_written().items() if p not in kept and file_digest(p) in known)
    stored = (path for path in STORE.rglob("*.parquet") if path not in kept and _is_stored(path))
    home = RESULTS.resolve()  # what lies behind a link may belong to another project
    return sorted(path for path in (*results, *stored) if path.resolve().is_relative_to(home))


def _is_stored(path: Path) -> bool:
    """Whether ladderlab wrote it there. Games under another name or folder are a user's copy."""
    return bool(_STORED.fullmatch(path.relative_to(STORE).as_posix()))


def prune(configfiles: Sequence[Path], delete: bool) -> str:
    """Say what is unused by the folder's config, by each of `configfiles` and by all together."""
    layerings = {(), tuple(configfiles), *((file,) for file in configfiles)}
    folders, files = zip(*map(_in_use_under, layerings), strict=True)
    with chdir(folders[0]):
        if delete and any(_LOCKS.glob("*")):
            fix = "wait for it, or if it was killed run `ladderlab run --unlock`"
            raise InputError(f"{_LOCKS}: a run is using this folder; {fix}")
        last_run = json.loads(_LAST_RUN.read_bytes()) if _LAST_RUN.exists() else []
        paths = [*unused({*map(Path, last_run)}.union(*files)), *_scraps()]
        if not paths:
            return "Nothing is unused."
        lines = _listing(paths)
        if not delete:
            return "\n".join([*lines, "No config uses these. Add --delete to delete them."])
        _delete(paths)
    return "\n".join([*lines, "Deleted."])


def _in_use_under(configfiles: Sequence[Path]) -> tuple[str, set[Path]]:
    """Only Snakemake can say, since the folder's Snakefile may hold settings and a `workdir:`."""
    options = ["--dry-run", *(["--configfile", *map(str, configfiles)] if configfiles else [])]
    with tempfile.TemporaryDirectory() as folder:
        inventory = Path(folder, "in-use.json")
        environment = snakemake_environment() | {INVENTORY_VARIABLE: str(inventory)}
        command = snakemake_command(options)
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if not inventory.exists():
            _, ours, message = done.stderr.partition("error: ")
            unknown = f"the Snakefile here does not say what is in use:\n{done.stderr}"
            raise InputError((message if ours else unknown).strip())
        found = json.loads(inventory.read_text())
    return found["folder"], set(map(Path, found["in_use"]))


def _scraps() -> Iterator[Path]:
    """What killed jobs left half written, and the records that format version 1 kept."""
    yield from (path for path in RESULTS.rglob(".*") if _PARTIAL.fullmatch(path.name))
    yield from old_tickets()


def _listing(paths: Sequence[Path]) -> list[str]:
    lines = []
    for folder, group in groupby(sorted(paths, key=os.path.split), lambda path: path.parent):
        sizes = {path.name: path.lstat().st_size for path in group}
        listed = ", ".join(sizes) if len(sizes) <= 3 else f"{len(sizes)} files"
        lines.append(f"{folder}: {listed} ({sum(sizes.values()) / 1e6:.2f} MB)")
    return lines


def _delete(paths: Sequence[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs(path.parent)  # only as far as they are empty
    for file in RECEIPTS.glob("*/*.json"):
        if (receipt := read_receipt(file)) and not any(map(os.path.exists, written_by(receipt))):
            file.unlink()
    for folder in filter(Path.is_dir, WORKING.glob("*")):
        shutil.rmtree(folder, ignore_errors=True)
