"""A brief: what board is wanted. `docs/designing.md` describes the file."""

import os
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from ladderlab.base.errors import InputError
from ladderlab.base.fields import known_keys
from ladderlab.design.contradictions import check_brief, require_goals
from ladderlab.design.terms import Terms
from ladderlab.formats.documents import Document, read_document

MAX_JUMPS = 2000


class Brief(Terms):
    """Terms that do not contradict each other."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check_brief(self)
        if self.jump_range[1] > MAX_JUMPS:
            raise InputError(f"over {MAX_JUMPS:,} jumps are allowed; set a lower most", ("jumps",))
        return self

    def changed(self, /, **changes: Any) -> "Brief":
        """This brief with some keys replaced."""
        return Brief.parse(self.as_dict() | changes)


def read_brief(path: str | os.PathLike[str]) -> Brief:
    """Read a brief from a YAML or JSON file, and refuse one that contradicts itself."""
    return _from_document(read_document(Path(path)))


def read_study_brief(path: Path, seconds_per_turn: float) -> Brief:
    """A brief for the pipeline: it must have goals, and by default the config times its turns."""
    document = read_document(path)
    brief = _from_document(document, seconds_per_turn=seconds_per_turn)
    with document.blamed():
        require_goals(brief)
    return brief


def _from_document(document: Document, **defaults: Any) -> Brief:
    with document.blamed():
        if not isinstance(document.data, dict) or not document.data:
            raise InputError("this holds no brief; start with 'targets: {mean: 45}'")
        given = known_keys(document.data, Brief.model_fields)
        return Brief.parse({"title": Path(document.source).stem} | defaults | given)
