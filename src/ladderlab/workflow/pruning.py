"""Finding, and on request deleting, what no config uses in the store."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from ladderlab.atomic import PARTIAL_SUFFIX
from ladderlab.errors import InputError
from ladderlab.workflow.campaigns import plan_campaigns
from ladderlab.workflow.store import STORE, ShardFile
from ladderlab.workflow.study import Study
from ladderlab.workflow.tickets import Tickets

_LOCKS = Path(".snakemake/locks")


def prune_store(configfiles: Sequence[Path], delete: bool) -> str:
    """Say what is unused by the folder's config, by each of `configfiles` and by all together."""
    if delete and any(_LOCKS.glob("*")):
        fix = "wait for it, or if it was killed run `ladderlab run --unlock`"
        raise InputError(f"{_LOCKS}: a run is using this folder; {fix}")
    layerings = {(), tuple(configfiles), *((file,) for file in configfiles)}
    unused = _unused(set().union(*map(_in_use, layerings)))
    lines = []
    for folder, group in groupby(unused, lambda path: path.parent):
        sizes = {path.name: path.stat().st_size for path in group}
        listed = ", ".join(sizes) if len(sizes) <= 3 else f"{len(sizes)} files"
        lines.append(f"{folder}: {listed} ({sum(sizes.values()) / 1e6:.2f} MB)")
    if not lines:
        return "Nothing is unused."
    if not delete:
        return "\n".join([*lines, "No config uses these. Add --delete to delete them."])
    for path in unused:
        path.unlink()
        if path.parent.parent == STORE and not any(path.parent.iterdir()):
            path.parent.rmdir()
    return "\n".join([*lines, "Deleted."])


def _in_use(configfiles: Sequence[Path]) -> set[Path]:
    tickets = Tickets()
    study = Study(configfiles, {}, tickets)
    plans, _ = plan_campaigns(study.campaigns, tickets)
    batches = [file for plan in plans.values() for file in plan.results]
    # A board's other shards stay too: a run with `--config games=...` may have played them.
    folders = [STORE / key for key in study.store_keys.values()]
    shards = [file for folder in folders for file in folder.glob("*") if ShardFile.named(file.name)]
    return {*map(Path, batches), *shards}


def _unused(in_use: set[Path]) -> list[Path]:
    """Only Parquet files in the store's own folders, and what killed jobs left half written."""
    stored = (path for path in STORE.glob("*/*.parquet") if not path.parent.is_symlink())
    partial = STORE.parent.rglob(f".*{PARTIAL_SUFFIX}")
    return sorted({*stored, *partial} - in_use)
