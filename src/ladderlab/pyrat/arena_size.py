"""How large a maze's arena is, and whether solving it will fit in memory."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from ladderlab.base.errors import InputError
from ladderlab.pyrat.maze import Maze

_MEBIBYTE = 2**20  # Slurm's unit


def free_memory() -> int:
    return min(total_memory(), psutil.virtual_memory().available)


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


MAX_CHEESES = 30
_VALUE_BYTES = 2
_AIMS = 3  # winning, scoring and not losing are solved one by one
LAYERS_REMEMBERED = 8
_LAYERS_HELD = LAYERS_REMEMBERED + 4


@dataclass(frozen=True)
class ArenaSize:
    """A layer is a set of cheeses left with a score; a place is a cell or a stage of some mud."""

    places: int
    cheeses: int

    @classmethod
    def of(cls, maze: Maze) -> "ArenaSize":
        return cls(maze.cells + sum(map(maze.longest_wait, maze.adjacency)), len(maze.cheese))

    def _layers_by_eaten(self) -> list[int]:
        total = self.cheeses
        return [math.comb(total, eaten) * len(open_scores(total, eaten)) for eaten in range(total)]

    @property
    def layers(self) -> int:
        return sum(self._layers_by_eaten())

    @property
    def vertices(self) -> int:
        """Every pair of places in every layer, whether or not play can get there."""
        return self.layers * self.places**2

    @property
    def bytes(self) -> int:
        """The memory needed to answer every kind of question."""
        entrances = sum(eaten * count for eaten, count in enumerate(self._layers_by_eaten()))
        kept = _AIMS * entrances * 2 * self.places
        return _VALUE_BYTES * (kept + _LAYERS_HELD * self.places**2) + 32 * 2**self.cheeses


def open_scores(cheeses: int, eaten: int) -> range:
    """The rat's possible scores, in half points, while neither player has over half."""
    return range(max(0, 2 * eaten - cheeses), min(2 * eaten, cheeses) + 1)


def check_fits(maze: Maze, memory: float | None = None) -> None:
    """Refuse a maze that needs over `memory` bytes (by default, what is free), saying what fits."""
    memory = free_memory() if memory is None else memory
    size = ArenaSize.of(maze)
    if size.cheeses > MAX_CHEESES:
        problem = f"{size.cheeses} cheeses are over the limit of {MAX_CHEESES}"
    elif size.bytes > memory:
        problem = (
            f"this arena of {size.vertices:,} vertices needs {_in_units(size.bytes)}, "
            f"and there is {_in_units(memory)}"
        )
    else:
        return
    raise InputError(f"{problem}; {_what_fits(size, maze.cells, memory)}")


def _what_fits(size: ArenaSize, cells: int, memory: float) -> str:
    def most_cheeses(places: int) -> int:
        counts = range(1, min(size.cheeses, MAX_CHEESES) + 1)
        return sum(replace(size, places=places, cheeses=n).bytes <= memory for n in counts)

    as_it_is, without_mud = most_cheeses(size.places), most_cheeses(cells)
    if as_it_is:
        more = f", or {without_mud} without its mud" if without_mud > as_it_is else ""
        return f"this maze would fit with {as_it_is} of its cheeses{more}"
    if without_mud:
        return f"without its mud, this maze would fit with {without_mud} of its cheeses"
    places = math.isqrt(max(int(memory), 0) // _VALUE_BYTES // _LAYERS_HELD)
    return f"a maze of about {places} cells would fit"


def _in_units(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"
