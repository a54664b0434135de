"""What ladderlab takes from the machine around it: a scratch folder, and little else."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

# Settings that a notebook or a debugging session leaves behind, and that would break a job.
_IGNORED = ("NUMBA_", "MATPLOTLIBRC", "PYTHONWARNINGS", "PYTHONINSPECT", "SOURCE_DATE_EPOCH")
_FIXED = {"MPLBACKEND": "agg", "PYDANTIC_DISABLE_PLUGINS": "1"}  # looking for those is slow
_HONOURED = ("NUMBA_CACHE_DIR", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")


@cache
def scratch_folder() -> Path:
    """A folder for caches, which is this user's alone and local to the node."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir()) / f"ladderlab-{user}"
    # It holds code, so a folder that another user made first cannot be trusted.
    if can_write_in(folder) and folder.lstat().st_uid == user:
        return folder
    return Path(tempfile.mkdtemp(prefix="ladderlab-"))


def can_write_in(folder: Path) -> bool:
    """Whether a folder exists or can be made, and takes files."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK | os.X_OK)


def spare_homes() -> dict[str, str]:
    """Variables that move caches to the scratch folder, where the home cannot be written."""
    usual = {"XDG_CACHE_HOME": "~/.cache", "XDG_CONFIG_HOME": "~/.config"}
    homes = {name: os.environ.get(name) or os.path.expanduser(usual[name]) for name in usual}  # noqa: PTH111 (this one never raises)
    return {
        name: str(scratch_folder() / name.lower())
        for name, home in homes.items()
        if not can_write_in(Path(home))
    }


def job_environment() -> dict[str, str]:
    """The environment in which jobs run, whatever the run was started from."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in _HONOURED or not name.startswith(_IGNORED)
    }
    threads = os.environ.get("OMP_NUM_THREADS", "1")  # Snakemake's, which Numba does not read
    return kept | spare_homes() | _FIXED | {"NUMBA_NUM_THREADS": threads}


@contextmanager
def as_in_a_job() -> Iterator[None]:
    """Give this process a job's environment, to import a library that reads it."""
    usual, wanted = dict(os.environ), job_environment()
    os.environ.clear()
    os.environ.update(wanted)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(usual)
