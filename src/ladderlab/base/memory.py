"""How much memory a process may use: the machine, a container and a cluster each limit it."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import psutil

_MEBIBYTE = 2**20  # Slurm's unit


def free_memory() -> int:
    return min(total_memory(), psutil.virtual_memory().available)


def used_memory() -> int:
    """The bytes that this process holds."""
    return psutil.Process().memory_info().rss


def total_memory(root: Path = Path("/"), environment: Mapping[str, str] = os.environ) -> int:
    """The least of the machine's bytes, the limits of our cgroups, and what Slurm has granted."""
    return min([psutil.virtual_memory().total, *_cgroup_limits(root), *_slurm_grant(environment)])


def _cgroup_limits(root: Path) -> Iterator[int]:
    for path in _limit_files(root):
        if (limit := _text(path).strip()).isdecimal():  # version 2 writes "max" for no limit
            yield int(limit)


def _limit_files(root: Path) -> Iterator[Path]:
    """The limit of our own cgroup and of each above it, since every one of them binds us."""
    mount = root / "sys/fs/cgroup"
    for line in _text(root / "proc/self/cgroup").splitlines() or ["0::/"]:
        controllers, _, group = line.partition(":")[2].partition(":")
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            if not controllers:
                yield mount / folder / "memory.max"
            elif "memory" in controllers.split(","):
                yield mount / controllers / folder / "memory.limit_in_bytes"


def _slurm_grant(environment: Mapping[str, str]) -> Iterator[int]:
    """Some clusters enforce this by polling, with no cgroup. A grant of 0 is the whole node."""

    def number(name: str) -> int:
        text = environment.get(f"SLURM_{name}", "")
        return int(text) if text.isdecimal() else 0

    cpus = number("CPUS_ON_NODE") or number("CPUS_PER_TASK") or 1
    if mebibytes := number("MEM_PER_NODE") or number("MEM_PER_CPU") * cpus:
        yield mebibytes * _MEBIBYTE


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
