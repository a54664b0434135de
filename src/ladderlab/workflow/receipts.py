"""Receipts: what a job was given, and what it made of it, by content.

A result is fresh if its receipt still describes the settings, the code and the files. No time is
consulted, and only a job that has succeeded writes one. Receipts also say which files are
ladderlab's to replace or delete: those that a job wrote, and that are unchanged since.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ladderlab.base.atomic import write_text
from ladderlab.base.environment import as_in_a_job
from ladderlab.base.sources import PIPELINE, meaning_digest, source_file, text_digest
from ladderlab.workflow.digests import digest, file_digest

RESULTS = Path("results")
RECEIPTS = RESULTS / "receipts"
STORE = RESULTS / "store"
WORKING = Path(".snakemake/ladderlab")
"""What planning keeps. All of it can be made again."""
TICKETS = WORKING / "stored"
"""An empty file for each in the store. Snakemake deletes outputs, so these stand in for them."""
STAMP = "stamp"
"""The name of the input through which a rule asks its receipt whether it must run."""
SOURCES = "sources"
"""The name of the param that lists code which no import line leads to: drawings and models."""
RUN_VARIABLE, CODE_VARIABLE = "LADDERLAB_RUN", "LADDERLAB_CODE"
"""In a job's environment: the id of Snakemake's process, and a digest of its ladderlab."""
SCRIPTS = PIPELINE / "scripts"
PACKAGES = ("numpy", "scipy", "numba", "pandas", "pyarrow", "matplotlib", "pillow")
_FIELDS = {"settings", "paths", "code", "inputs", "outputs", "versions"}

Receipt = dict[str, Any]
Files = Mapping[str, Path | list[Path]]
Contents = dict[str, str | None]


@dataclass(frozen=True)
class Job:
    """All that a rule's script is given. `settings` are the wildcards and the params."""

    rule: str
    settings: Mapping[str, Any]
    inputs: Files
    outputs: Files

    @classmethod
    def of(cls, rule: str, settings: Mapping[str, Any], inputs: Any, outputs: Any) -> "Job":
        """From Snakemake's named files. A ticket becomes the stored file that it stands for."""
        return cls(rule, settings, _named(inputs), _named(outputs))

    @property
    def name(self) -> str:
        """Its first output."""
        return str(each_path(self.outputs)[0])

    def code_digest(self, of: Callable[[Path], str]) -> str:
        return code_digest(self.rule, self.settings.get(SOURCES, ()), of)

    @property
    def stored(self) -> Path | None:
        """The file in the store that it fills, if any. Its path names all that it holds."""
        return next((path for path in each_path(self.outputs) if STORE in path.parents), None)

    @property
    def receipt_file(self) -> Path:
        return RECEIPTS / self.rule / f"{digest(self.name)}.json"

    def receipt(self) -> Receipt:
        """That of the last job that made these outputs; empty if it is missing or damaged."""
        return read_receipt(self.receipt_file)


def code_digest(script: str, sources: Iterable[str], of: Callable[[Path], str]) -> str:
    """Of a script, and of the drawings or models that it loads by name."""
    return " ".join(map(of, [SCRIPTS / f"{script}.py", *map(source_file, sources)]))


def each_path(files: Files) -> list[Path]:
    return [
        path for some in files.values() for path in (some if isinstance(some, list) else [some])
    ]


def _named(files: Any) -> Files:
    return {
        name: _behind(paths) if isinstance(paths, str) else list(map(_behind, paths))
        for name, paths in files.items()
    }


def _behind(name: str) -> Path:
    path = Path(f"{name}")
    return STORE / path.relative_to(TICKETS) if TICKETS in path.parents else path


def ticket_for(stored: Path | str) -> Path:
    return TICKETS / Path(stored).relative_to(STORE)


def starting_point(job: Job) -> Receipt:
    """The part of a receipt that is known before the job runs."""
    return {
        "script": job.rule,
        "settings": _settings(job),
        "paths": _paths(job),
        "code": {"text": job.code_digest(text_digest), "meaning": job.code_digest(meaning_digest)},
        "inputs": contents(each_path(job.inputs)),
    }


def installed_fonts() -> str:
    """A digest for the receipt of a job that lacked some letters, and for no other."""
    from matplotlib.font_manager import findSystemFonts  # slow to import

    return digest(sorted(findSystemFonts()))


def write_receipt(job: Job, start: Receipt, further: Iterable[Path] = ()) -> None:
    """`further` are files that the job wrote beside its outputs."""
    outputs = contents([*each_path(job.outputs), *further])
    # Such as a figure that is no longer chosen, which `prune` may then delete.
    earlier = {file: was for file, was in written_by(job.receipt()).items() if holds(file, was)}
    ended = {"outputs": outputs, "written": earlier | outputs, "versions": _versions_in_use()}
    write_text(job.receipt_file, json.dumps(start | ended, indent=1) + "\n")


def accept(job: Job) -> None:
    """Call a job's files fresh as they are. One that a user edited stays theirs."""
    receipt = job.receipt()
    outputs = contents(filter(Path.exists, map(Path, receipt["outputs"])))
    accepted = starting_point(job) | {"outputs": outputs, "written": written_by(receipt)}
    write_text(job.receipt_file, json.dumps(receipt | accepted, indent=1) + "\n")


def changed_settings(job: Job, receipt: Receipt) -> list[str]:
    return sorted({name for name, _ in _settings(job).items() ^ receipt["settings"].items()})


def why_stale(job: Job, ignored: Collection[str] = ()) -> str | None:
    """Why a job must run, or None if its outputs are what it would make.

    `ignored` may hold the names of settings, and "code".
    """
    if job.stored:
        return None if job.stored.exists() else f"{job.stored} is not in the store"
    if not (receipt := job.receipt()):
        return "it has no receipt"
    if changed := [name for name in changed_settings(job, receipt) if name not in ignored]:
        return f"its settings have changed: {', '.join(changed)}"
    if _paths(job) != receipt["paths"]:
        return "its list of files has changed"
    code = receipt["code"]
    is_edited = "code" not in ignored and code["text"] != job.code_digest(text_digest)
    if is_edited and code["meaning"] != job.code_digest(meaning_digest):
        return "its code has changed"
    if "fonts" in receipt:
        with as_in_a_job():
            if receipt["fonts"] != installed_fonts():
                return "it lacked some letters, and the installed fonts have changed"
    for file, was in (receipt["inputs"] | receipt["outputs"]).items():
        if was is None or not holds(file, was):
            return f"{file} {'has changed' if Path(file).exists() else 'is missing'}"
    return None


def read_receipt(path: Path) -> Receipt:
    try:
        receipt = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return receipt if isinstance(receipt, dict) and receipt.keys() >= _FIELDS else {}


def written_by(receipt: Receipt) -> Contents:
    return receipt.get("written") or receipt.get("outputs", {})


def all_written() -> dict[Path, set[str | None]]:
    """Every result that some job wrote, with each content that one gave it."""
    found = defaultdict(set)
    for receipt in map(read_receipt, RECEIPTS.glob("*/*.json")):
        for file, content in written_by(receipt).items():
            found[Path(file)].add(content)
    return {path: known for path, known in found.items() if not _is_bookkeeping(path)}


def _is_bookkeeping(path: Path) -> bool:
    return STORE in path.parents or RECEIPTS in path.parents or RESULTS not in path.parents


def contents(paths: Iterable[Path]) -> Contents:
    return {str(path): file_digest(path) for path in paths}


@cache
def package_versions() -> dict[str, str]:
    from importlib import metadata  # slow to import, and to ask

    return {name: metadata.version(name) for name in PACKAGES}


def _versions_in_use() -> dict[str, str]:
    loaded = ((name, sys.modules.get("PIL" if name == "pillow" else name)) for name in PACKAGES)
    return {name: module.__version__ for name, module in loaded if module}


def holds(file: str, content: str | None) -> bool:
    return content is not None and file_digest(Path(file)) == content


def _settings(job: Job) -> Mapping[str, str]:
    # Not sorted: the order of a mapping, such as a grid of rules, can be the order of the rows.
    return {name: digest(json.dumps(value)) for name, value in job.settings.items()}


def _paths(job: Job) -> str:
    return digest([list(map(str, each_path(files))) for files in (job.inputs, job.outputs)])
