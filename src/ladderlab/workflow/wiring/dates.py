"""File times, which are all that Snakemake can be told, set so that they agree with the receipts.

Every job has one input in common, the stamp: a folder that is newer than any result. A fresh job
takes it as `ancient`, and a stale one as it is, so Snakemake runs just the stale ones. It is a
folder because Snakemake overlooks a newer file whose checksum is unchanged.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ladderlab.workflow.receipts import (
    RECEIPTS,
    RESULTS,
    SCRIPTS,
    STORE,
    TICKETS,
    WORKING,
    all_written,
    ticket_for,
)

STAMP_FOLDER = WORKING / "receipt-differs"
_WITNESS = RECEIPTS / "dated"
"""Its time is one that no copying would give it, so it shows whether times have been lost."""
_RUN_FILES = WORKING / "runs"


def set_dates(is_real: bool) -> None:
    """Date the stamp now, and mend the results' times if a copy or a new install has upset them.

    They are then all dated alike, and later than a user's own results. So none of ladderlab's jobs
    runs needlessly, and Snakemake looks again at each rule of the user's that reads one.
    """
    times = dict(_times_under([RESULTS, WORKING]))
    now = _stamp()  # by the disk's clock, which on a cluster may not be this machine's
    ahead = [path for path, dated in times.items() if dated > now]
    if ahead or (times.get(_WITNESS) != _witness_time() and RECEIPTS.exists()):
        _date(ahead, now - 2)
        _date([*all_written(), *(path for path in times if TICKETS in path.parents)], now)
        _bear_witness()
        times[_WITNESS] = now
    elif is_real and _WITNESS not in times:
        _bear_witness()
    while now in times.values() and _stamp() <= now:  # some disks count whole seconds
        time.sleep(0.01)


def tickets(stored: Iterable[Path | str]) -> list[str]:
    """The inputs that stand for some stored files. Those that exist need no job, only a ticket."""
    found = []
    for path in map(Path, stored):
        found.append(str(ticket := ticket_for(path)))
        if path.exists() and not ticket.exists():
            ticket.parent.mkdir(parents=True, exist_ok=True)
            ticket.touch()
            _date([ticket], _scripts_time() + 0.001)  # as old as it may be without seeming stale
    return found


def _times_under(folders: Iterable[Path]) -> Iterator[tuple[Path, float]]:
    for parent, children, names in (found for folder in folders for found in os.walk(folder)):
        children[:] = [name for name in children if Path(parent, name) not in (STORE, _RUN_FILES)]
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                yield path, path.lstat().st_mtime


def _stamp() -> float:
    STAMP_FOLDER.mkdir(parents=True, exist_ok=True)
    os.utime(STAMP_FOLDER)
    return STAMP_FOLDER.stat().st_mtime


def _date(paths: Iterable[Path], when: float) -> None:
    for path in paths:
        with suppress(OSError):
            os.utime(path, (when, when), follow_symlinks=False)


def _bear_witness() -> None:
    with suppress(OSError):
        RECEIPTS.mkdir(parents=True, exist_ok=True)
        _WITNESS.touch()
        _date([_WITNESS], _witness_time())


def _witness_time() -> int:
    """It follows the scripts' time too, as Snakemake reruns what is older than its script."""
    return int(_scripts_time() * 1000) % 10**8 * 2 + 10**8 * 4  # even, and after 1980, as zip needs


@cache
def _scripts_time() -> float:
    return max(script.lstat().st_mtime for script in SCRIPTS.glob("*.py"))
