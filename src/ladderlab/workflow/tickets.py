"""Tickets: the small files through which settings and code reach Snakemake.

A job's ticket holds the settings that it uses and a digest of the code that it runs, and is
rewritten only when those change. As an ordinary input it makes the job run again exactly then,
with no need of Snakemake's own records, which miss imported code and can be deleted.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ladderlab.atomic import write_text
from ladderlab.workflow.digests import CodeDigests
from ladderlab.workflow.locations import PIPELINE

TICKETS = Path("results/tickets")


class Tickets:
    """Issues tickets. A cluster job parses the Snakefile again, and must leave them as they are."""

    def __init__(self, read_only: bool = False) -> None:
        self.read_only = read_only
        self.code_of = CodeDigests(Path(".snakemake/ladderlab")).of
        self._issued: set[Path] = set()

    def __call__(self, rule: str, /, **settings: Any) -> Callable[[Mapping[str, str]], str]:
        """The input function for a rule's ticket. A setting may be a function of the wildcards."""

        def ticket(wildcards: Mapping[str, str]) -> str:
            values = {k: v(wildcards) if callable(v) else v for k, v in settings.items()}
            name = ".".join(value for _, value in wildcards.items()) or rule
            return self.for_job(rule, name, values)

        return ticket

    def for_job(self, rule: str, name: str, settings: Mapping[str, Any]) -> str:
        """The ticket of one job, or of several that share their settings."""
        return self.keep(f"{rule}/{name}", {"code": self.code(rule), "settings": settings})

    def code(self, rule: str) -> str:
        """The digest of the code that a rule's script runs."""
        return self.code_of(PIPELINE / "scripts" / f"{rule}.py")

    def keep(self, name: str, content: Any) -> str:
        """The path of a file that holds this JSON, and was last written when that changed."""
        path = TICKETS / f"{name}.json"
        if not self.read_only and path not in self._issued:
            text = json.dumps(content, sort_keys=True) + "\n"
            if not path.exists() or path.read_bytes() != text.encode():
                write_text(path, text)
            self._issued.add(path)
        return str(path)
