"""One line of the benchmark's table, and a fair way to time it."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Measurement:
    """A figure such as 4e8 `games/s`, and how many times better than its baseline it is."""

    name: str
    value: float
    unit: str
    ratio: float | None = None
    baseline: str = ""
    target: float | None = None
    """The least ratio that the project aims to keep."""


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of several runs, so that a first run may compile."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def apart(work: Any, *arguments: Any) -> Any:
    """Run in a fresh process, whose peak memory is then this work's alone."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    status = Path("/proc/self/status")
    if status.exists():  # Linux's `getrusage` can give the parent's peak
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
