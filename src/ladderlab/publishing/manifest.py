"""The record of what lies behind a run's results."""

import hashlib
import io
import json
import platform
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from ladderlab import __version__
from ladderlab.publishing.results import Results

_PACKAGES = ("snakemake", "numpy", "scipy", "numba", "pandas", "pyarrow", "matplotlib", "pillow")
_UNUSED = ("previews", "print")
"""Folders that only the report draws on."""
_FACTS = ("ladderlab", "seed", "rules")


def describe_run(
    results: Results, written: Mapping[Path, bytes], run: Mapping[str, Any]
) -> dict[str, Any]:
    """`run` is what only the Snakefile knows: the config, the code and the store's folders."""
    files = [results.root / path for path in results.files if path.parts[0] not in _UNUSED]
    versions = {name: metadata.version(name) for name in _PACKAGES}
    return {
        "versions": {"ladderlab": __version__, "python": platform.python_version(), **versions},
        **run,
        "boards": results.table("summary").attrs["board"],
        "files": {
            path.relative_to(results.root).as_posix(): _describe(path, written)
            for path in sorted([*files, *written])
        },
    }


def _describe(path: Path, written: Mapping[Path, bytes]) -> dict[str, Any]:
    """A file's hash, and for a table the version, seed and rules that it was made with."""
    with io.BytesIO(written[path]) if path in written else path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    facts = pq.read_schema(path).metadata if path.suffix == ".parquet" else {}
    known = {fact: json.loads(facts[fact.encode()]) for fact in _FACTS if fact.encode() in facts}
    return {"sha256": sha256, **known}
