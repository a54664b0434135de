"""Running the benchmarks, and printing their ratios with the processor that gave them."""

import platform
import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from ladderlab.benchmarks.measurement import Measurement
from ladderlab.simulation.processor import vector_path


def benchmark_lines(areas: Sequence[str]) -> Iterator[str]:
    """Measure each area in turn. An area is a module here with a `measure` function."""
    yield f"{_processor()}, {vector_path()} path, Python {platform.python_version()}, one core"
    for area in areas:
        yield f"\n{area}"
        yield from map(_line, import_module(f"ladderlab.benchmarks.{area}").measure())


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def _line(found: Measurement) -> str:
    value = f"{found.value:,.0f}" if abs(found.value) >= 1000 else f"{found.value:.4g}"
    line = f"  {found.name:<62}{value:>14} {found.unit:<13}"
    if found.ratio is not None:
        line += f"{found.ratio:8.2f}× {found.baseline}"
    if found.ratio is not None and found.target is not None:
        line += f" (target {found.target:g}×{', MISSED' * (found.ratio < found.target)})"
    return line.rstrip()
