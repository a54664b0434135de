"""`python -m ladderlab.benchmarks [AREA ...]` measures some areas, or all of them."""

import platform
import re
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement
from ladderlab.plot.figures.registry import LEAVES
from ladderlab.simulation.instructions import vector_path

_OWN_AREAS = (
    "simulation",
    "exact",
    "counters",
    "races",
    "games",
    "solved_tokens",
    "design",
    "design_targets",
    "editor",
    "corners",
)
AREAS = {area: f"ladderlab.benchmarks.{area}" for area in _OWN_AREAS} | {
    area: f"ladderlab.{leaf}.benchmarks.{area}"
    for leaf in LEAVES
    for area in import_module(f"ladderlab.{leaf}.benchmarks").AREAS
}
"""Each is a module with a `measure` function."""


def benchmark_lines(areas: Iterable[str]) -> Iterator[str]:
    """Measure each area in turn."""
    yield f"{_processor()}, {vector_path()} path, Python {platform.python_version()}, one core"
    for area in areas:
        yield f"\n{area}"
        yield from map(_line, import_module(AREAS[area]).measure())


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def _line(found: Measurement | str) -> str:
    if isinstance(found, str):
        return found
    value = f"{found.value:,.0f}" if abs(found.value) >= 1000 else f"{found.value:.4g}"
    line = f"  {found.name:<62}{value:>14} {found.unit:<13}"
    if found.ratio is not None:
        line += f"{found.ratio:8.2f}× {found.baseline}"
    if found.ratio is not None and found.target is not None:
        line += f" (target {found.target:g}×{', MISSED' * (found.ratio < found.target)})"
    return line.rstrip()


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(AREAS):
        sys.exit(f"error: no benchmark '{min(unknown)}'; use any of: {', '.join(AREAS)}")
    try:
        for line in benchmark_lines(sys.argv[1:] or AREAS):
            print(line, flush=True)
    except CheckFailed as error:
        sys.exit(f"error: {error}")
