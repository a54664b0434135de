"""The board that is open: edits, undo, opening and saving."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ladderlab.board.model import Board
from ladderlab.editor import files
from ladderlab.editor.sketch import EMPTY_BOARD, Sketch
from ladderlab.editor.view import sketch_view
from ladderlab.editor.work import Keeper, Work, fingerprint
from ladderlab.figures.wording import spelt_out

_RESUMED = "These changes were not saved last time, and have been kept."


class Desk:
    """Each change raises `revision`, by which the page tells a late reply from a new one."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._keeper = folder.resolve(), Keeper(folder.resolve())
        self.home = self._keeper.home
        self.work, self.notice, self._trouble = Work(), "", ""
        self.revision = time.time_ns() // 10**6  # so that it also rises across a restart

    def resume(self) -> None:
        """Take up the last work if it was left unsaved, and otherwise an empty board."""
        latest = self._keeper.latest()
        if latest and latest.unsaved:
            self._switch_to(latest, _RESUMED)
        else:
            self._switch_to(self._untitled(), "")

    def open_file(self, path: Path, read: Callable[[Path], Board]) -> None:
        """Unsaved work on this file comes before what the file holds."""
        work, on_disk = self._keeper.kept(path), files.digest(path)
        if work and work.unsaved:
            changed = " The file has changed on disk since." * (on_disk != work.file_digest)
            self._switch_to(work, _RESUMED + changed)
        elif work and on_disk == work.file_digest:
            self._switch_to(work, "")
        elif on_disk is None:
            new = Work(file=path, company=self.work.company)
            self._switch_to(new, f"{path.name} does not exist yet; saving will make it.")
        else:
            board = read(path)
            sketch = _as_read(board)
            work = Work(steps=[sketch.as_json()], file=path, company=self.work.company)
            work.file_digest = on_disk
            work.saved, work.file_is_ours = fingerprint(sketch), files.is_as_written(path, board)
            self._switch_to(work, _assumptions(board))

    def open_untitled(self, board: Board = EMPTY_BOARD) -> None:
        """A step in the work that has no file, so that Undo brings back what was there."""
        work = self._untitled()
        work.add(_as_read(board))
        self._switch_to(work, _assumptions(board))

    def _untitled(self) -> Work:
        return self._keeper.kept(None) or Work(company=self.work.company)

    def _switch_to(self, work: Work, notice: str) -> None:
        self._keeper.hold(work.file)
        self.work = work
        self.changed(notice)

    def save(self, name: object, replacing: object) -> dict[str, Any] | None:
        """Write the board, or give a question. `replacing` is the digest that the user gave up."""
        path, work = files.destination(self.folder, name), self.work
        on_disk = files.digest(path)
        reason = files.reason_to_ask(work, path, on_disk)
        if not reason and path != work.file and (other := self._keeper.kept(path)):
            reason = f"There are unsaved changes to {path.name}." if other.unsaved else None
        if reason and replacing != (on_disk or "absent"):
            return {"reason": reason, "replacing": on_disk or "absent"}
        earlier = work.file
        aside = files.free_name(path, "old") if reason and on_disk else None
        self._keeper.hold(path)
        try:
            files.write(work, path, aside)
        except OSError:
            self._keeper.hold(earlier)
            raise
        work.file, work.file_digest, work.file_is_ours = path, files.digest(path), True
        work.saved = fingerprint(work.sketch)
        self.notice = f"Saved as {files.name_in(self.folder, path)}."
        if aside:
            self.notice += f" The file that was there is now {files.name_in(self.folder, aside)}."
        self._keep()
        if earlier != path:
            self._keeper.forget(earlier)
        return None

    def changed(self, notice: str = "") -> None:
        self.revision, self.notice = self.revision + 1, notice
        self._keep()

    def _keep(self) -> None:
        try:
            self._keeper.keep(self.work)
            self._trouble = ""
        except OSError as error:
            cause = f"Your changes cannot be kept in {self.folder} ({error.strerror})"
            self._trouble = f"{cause}, so they will go when the editor stops."

    def view(self) -> dict[str, Any]:
        work = self.work
        return sketch_view(work.sketch) | {
            "revision": self.revision,
            "company": dict(work.company),
            "can_undo": work.position > 0,
            "can_redo": work.position < len(work.steps) - 1,
            "unsaved": work.unsaved,
            "file": files.name_in(self.folder, work.file) if work.file else "",
            "saves_in_place": files.can_save_in_place(self.folder, work),
            "save_as": files.suggested_name(self.folder, work),
            "notice": self.notice,
            "trouble": self._trouble,
        }


def _as_read(board: Board) -> Sketch:
    """What was assumed is told once, on opening. From then on the page shows every setting."""
    return Sketch(replace(board, assumed=()))


def _assumptions(board: Board) -> str:
    assumed = "; ".join(map(spelt_out, board.assumed))
    return assumed and f"The file did not say everything. Assumed: {assumed}."
