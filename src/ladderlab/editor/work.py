"""The work on one board, with its steps for undo, and the store in which it outlives the server."""

import fcntl
import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from pydantic import BaseModel, Field, model_validator

from ladderlab.base.atomic import PRIVATE, write_text
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.editor.edits import EMPTY_BOARD, Snapshot

KEPT_IN = Path(".ladderlab/editor")
MAX_STEPS = 200


def fingerprint(board: Board) -> str:
    """Unlike equality of boards, this tells titles and labels apart."""
    return hashlib.sha256(json.dumps(board.as_dict()).encode()).hexdigest()


def free_name(path: Path, tag: str) -> Path:
    """`mine-old.yaml`, or if that is taken `mine-old-2.yaml`, and so on."""
    names = (f"{path.stem}-{tag}{f'-{n}' * (n > 1)}" for n in count(1))
    return next(free for free in map(path.with_stem, names) if not os.path.lexists(free))


_snapshot_in = lru_cache(64)(Snapshot.from_json)


class Step(BaseModel):
    snapshot: str
    """As JSON, so that keeping every step after each edit is only a copy."""
    action: str = "the last change"
    """What led here, to follow "Undid"."""


class Work(BaseModel):
    """One board as it is being edited. A file may have several, and a new board has no file."""

    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    revision: int = 0
    """The time of the last change in milliseconds, by which the page knows a late reply."""
    steps: Annotated[list[Step], Field(min_length=1)]
    position: int = 0
    typing: str | None = None
    """The page's name for the spell of typing that made the last step, if one did."""
    file: Path | None = None
    file_digest: str | None = None
    """Of the file as it was last read or written here."""
    file_is_ours: bool = False
    """Whether ladderlab wrote the file, so that writing it again loses nothing."""
    saved: str = fingerprint(EMPTY_BOARD)

    @model_validator(mode="before")
    @classmethod
    def _from_first_format(cls, values: Any) -> Any:
        """That had bare snapshots for steps, and one set of players for them all."""
        if "company" not in values:
            return values
        snapshots = (json.loads(step) | {"settings": values["company"]} for step in values["steps"])
        return values | {"steps": [Step(snapshot=json.dumps(each)) for each in snapshots]}

    @classmethod
    def of(cls, snapshot: Snapshot, **fields: Any) -> "Work":
        return cls(steps=[Step(snapshot=snapshot.as_json())], **fields)

    @property
    def snapshot(self) -> Snapshot:
        return _snapshot_in(self.steps[self.position].snapshot)

    @property
    def unsaved(self) -> bool:
        """Whether it has a board that no file does. With no file, one that Undo finds counts."""
        steps = [self.steps[self.position]] if self.file else self.steps
        return any(fingerprint(_snapshot_in(step.snapshot).board) != self.saved for step in steps)

    @property
    def to_undo(self) -> str:
        return self.steps[self.position].action if self.position else ""

    @property
    def to_redo(self) -> str:
        return self.steps[self.position + 1].action if self.position + 1 < len(self.steps) else ""

    def add(self, snapshot: Snapshot, action: str, typing: str | None = None) -> None:
        """Take a step, unless it changes nothing."""
        if (written := snapshot.as_json()) != self.snapshot.as_json():
            step = Step(snapshot=written, action=action)
            self.steps = [*self.steps[: self.position + 1], step][-MAX_STEPS:]
            self.position, self.typing = len(self.steps) - 1, typing

    def retype(self, typing: str | None) -> None:
        """Forget the last step if it was an earlier part of the value that is being typed."""
        if typing and typing == self.typing:
            self.steps, self.position, self.typing = self.steps[:-1], self.position - 1, None

    def travel(self, steps: int) -> None:
        if not 0 <= self.position + steps < len(self.steps):
            raise InputError(f"there is nothing to {'undo' if steps < 0 else 'redo'}")
        self.position, self.typing = self.position + steps, None


class WorkStore:
    """A private file for each piece of work. Each request reads anew, so editors can share it."""

    def __init__(self, folder: Path) -> None:
        self.home = _own_home(folder / KEPT_IN)
        self.unwritten: dict[str, tuple[Work, OSError]] = {}
        self.damaged: list[Path] = []
        self._lock = Lock()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out this editor's other threads, and any other editor in the folder."""
        with self._lock, ExitStack() as stack:
            with suppress(OSError):  # the folder is read-only, or it has no locks
                fcntl.flock(stack.enter_context((self.home / "lock").open("ab")), fcntl.LOCK_EX)
            yield

    def put(self, work: Work) -> None:
        try:
            _own_home(self.home)  # which may have been deleted since
            write_text(self.home / f"{work.id}.json", work.model_dump_json(), mode=PRIVATE)
            self.unwritten.pop(work.id, None)
        except OSError as error:
            self.unwritten[work.id] = work, error

    def delete(self, work: Work) -> None:
        if (place := self.home / f"{work.id}.json").exists():
            place.unlink()
        self.unwritten.pop(work.id, None)

    def get(self, name: str) -> Work | None:
        if name in self.unwritten:
            return self.unwritten[name][0]
        if not re.fullmatch(r"\w{1,40}", name):
            return None
        place = self.home / f"{name}.json"
        try:
            work = Work.model_validate_json(place.read_bytes())
            work.snapshot, work.unsaved  # noqa: B018  (these must be boards)
            work.id, work.revision = name, work.revision or place.stat().st_mtime_ns // 10**6
        except OSError:
            return None
        except (ValueError, LookupError, TypeError):
            with suppress(OSError):
                self.damaged.append(place.rename(free_name(place.with_suffix(".txt"), "damaged")))
            return None
        return work

    def all(self) -> list[Work]:
        """The last that was changed comes first."""
        names = {place.stem for place in self.home.glob("*.json")} | self.unwritten.keys()
        return sorted(filter(None, map(self.get, names)), key=lambda work: -work.revision)


def _own_home(home: Path) -> Path:
    """Make the folder and close it to others. If another user has done so first, make a second."""
    with suppress(OSError):
        home.mkdir(0o700, parents=True, exist_ok=True)
        try:
            home.chmod(0o700)
        except PermissionError:
            if home.name == KEPT_IN.name and home.stat().st_uid != os.geteuid():
                return _own_home(home.with_name(f"{home.name}-{os.geteuid()}"))
        with (home / ".gitignore").open("x") as ignore:
            ignore.write("*\n")
    return home
