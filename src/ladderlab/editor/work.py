"""The work on one board: its steps for undo, its file, and the copy that outlives the server."""

import fcntl
import hashlib
import json
from functools import lru_cache
from pathlib import Path
from typing import Annotated, BinaryIO

from pydantic import BaseModel, Field

from ladderlab.atomic import PRIVATE, write_text
from ladderlab.editor.sketch import EMPTY_BOARD, Sketch
from ladderlab.errors import InputError
from ladderlab.reading.fields import Schema, Whole

KEPT_IN = Path(".ladderlab/editor")
MAX_STEPS = 200
MAX_PLAYERS = 12


class Company(Schema):
    """Who is playing. It changes the figures, but is no part of the board."""

    players: Annotated[Whole, Field(ge=1, le=MAX_PLAYERS)] = 4
    seconds_per_turn: Annotated[float, Field(gt=0, le=3600)] = 10.0


def fingerprint(sketch: Sketch) -> str:
    """Unlike equality of boards, this tells titles and labels apart."""
    return hashlib.sha256(json.dumps(sketch.board.as_dict()).encode()).hexdigest()


@lru_cache(4)
def _sketch_in(step: str) -> Sketch:
    return Sketch.from_json(step)


class Work(BaseModel):
    """Steps are sketches as JSON, so that keeping them all after each edit is only a copy."""

    steps: Annotated[list[str], Field(min_length=1)] = [Sketch().as_json()]
    position: int = 0
    company: Company = Field(default_factory=Company)
    file: Path | None = None
    file_digest: str | None = None
    """Of the file as it was last read or written here."""
    file_is_ours: bool = False
    """Whether the editor wrote the file, so that writing it again loses nothing."""
    saved: str = fingerprint(Sketch(EMPTY_BOARD))

    @property
    def sketch(self) -> Sketch:
        return _sketch_in(self.steps[self.position])

    @property
    def unsaved(self) -> bool:
        return fingerprint(self.sketch) != self.saved

    def add(self, sketch: Sketch) -> None:
        """Take a step, unless it changes nothing."""
        if (step := sketch.as_json()) != self.steps[self.position]:
            self.steps = [*self.steps[: self.position + 1], step][-MAX_STEPS:]
            self.position = len(self.steps) - 1

    def travel(self, steps: int) -> None:
        if not 0 <= self.position + steps < len(self.steps):
            raise InputError(f"there is nothing to {'undo' if steps < 0 else 'redo'}")
        self.position += steps


class Keeper:
    """Keeps the work on each file, and that on no file yet, in the folder where it was started."""

    def __init__(self, folder: Path) -> None:
        self.home = self._home = folder / KEPT_IN
        self._held: tuple[Path, BinaryIO] | None = None

    def _place(self, file: Path | None) -> Path:
        if file is None:
            return self._home / "untitled.json"
        return self._home / f"{hashlib.sha256(bytes(file)).hexdigest()[:16]}.json"

    def hold(self, file: Path | None) -> None:
        """Claim a file's work, since two editors would write over each other's."""
        place = self._place(file).with_suffix(".lock")
        if self._held and self._held[0] == place:
            return
        try:
            self._home.mkdir(parents=True, exist_ok=True)
            self._home.chmod(0o700)
            if not (ignore := self._home / ".gitignore").exists():
                ignore.write_text("*\n")
            lock = place.open("wb")
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            name = file.name if file else "an unsaved board"
            raise InputError(f"another editor here has {name} open; use it, or stop it") from None
        except OSError:
            return  # the folder is read-only, which `keep` reports, or it has no locks
        if self._held:
            self._held[1].close()
        self._held = place, lock

    def keep(self, work: Work) -> None:
        write_text(self._place(work.file), work.model_dump_json(), mode=PRIVATE)

    def forget(self, file: Path | None) -> None:
        self._place(file).unlink(missing_ok=True)

    def kept(self, file: Path | None) -> Work | None:
        return self._read(self._place(file))

    def latest(self) -> Work | None:
        places = self._home.glob("*.json")
        newest = max(places, key=lambda place: place.stat().st_mtime_ns, default=None)
        return self._read(newest) if newest else None

    @staticmethod
    def _read(place: Path) -> Work | None:
        try:
            work = Work.model_validate_json(place.read_bytes())
            work.sketch  # noqa: B018  (it must be a board)
        except OSError:
            return None
        except (ValueError, LookupError, TypeError):
            place.replace(place.with_suffix(".damaged"))
            return None
        return work
