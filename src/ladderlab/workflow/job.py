"""Handing a job from a rule to its script, which is an ordinary function."""

import errno
import inspect
import json
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ladderlab.errors import CheckFailed, InputError


def describe(wildcards: Any, input: Any, output: Any, threads: int) -> str:
    """A rule's `params.job`: its wildcards and its named files."""
    job = {
        "values": {**dict(wildcards.items()), "threads": threads},
        "input": dict(input.items()),
        "output": dict(output.items()),
    }
    return json.dumps(job)


def run(script: Callable[..., None]) -> None:
    """Call a script with whichever wildcards, settings, inputs and outputs its arguments name."""
    job = json.load(sys.stdin)
    inputs, outputs = _as_paths(job["input"]), _as_paths(job["output"])
    try:
        before = _versions(inputs)
        settings = json.loads(inputs["ticket"].read_text("utf-8"))["settings"]
        offered = job["values"] | settings | inputs | outputs
        wanted = inspect.signature(script).parameters
        script(**{name: value for name, value in offered.items() if name in wanted})
        if _versions(inputs) != before:  # the outputs would look newer than what they predate
            for path in _flat(outputs):
                path.unlink(missing_ok=True)
            raise CheckFailed("this job's inputs changed while it ran; run again")
    except (InputError, CheckFailed) as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "free some space (see `ladderlab prune`) and run again" if full else "run again"
        sys.exit(
            f"error: {error.filename}: {os.strerror(error.errno) if error.errno else error}; {fix}"
        )


def _as_paths(files: Mapping[str, str | list[str]]) -> dict[str, Any]:
    return {k: Path(v) if isinstance(v, str) else list(map(Path, v)) for k, v in files.items()}


def _flat(files: Mapping[str, Any]) -> list[Path]:
    return [path for v in files.values() for path in (v if isinstance(v, list) else [v])]


def _versions(files: Mapping[str, Any]) -> list[int]:
    return [path.stat().st_mtime_ns for path in _flat(files)]
