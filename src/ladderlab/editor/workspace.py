"""The boards of one folder: opening, editing, saving and discarding them."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.editor import files
from ladderlab.editor.edits import EMPTY_BOARD, RaceSettings, Snapshot, described, edited
from ladderlab.editor.view import board_view, summary
from ladderlab.editor.work import Work, WorkStore, fingerprint, free_name
from ladderlab.formats.files import read_board
from ladderlab.plot.styling.wording import spelt_out

_RESUMED = "These changes were not saved last time, and have been kept. Discard drops them."
_ALSO_UNSAVED = "This is the board as its file has it. Your unsaved changes to it are under Open."


class Workspace:
    """Each page names the work that it shows. One that names none gets the last that was used."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.store = WorkStore(self.folder)
        self._notices: dict[str, str] = {}  # each for the next view of a work, and only that
        self._last_used, self._settings = "", RaceSettings()

    def work(self, name: str | None = None) -> Work:
        if work := self.store.get(name or self._last_used):
            return work
        work = self.store.get(self._last_used) or self.open_new()
        if name:
            self._notices[work.id] = (
                "The board that was here has been discarded, or could not be kept."
            )
        return work

    # Opening

    def start(self, path: Path | None = None) -> Work:
        """The last work, or the last on this file, if it is unsaved and the file is as it was."""
        works = self.store.all()
        if path:
            on_disk = files.digest(path)
            works = [work for work in works if (work.file, work.file_digest) == (path, on_disk)]
        if works and works[0].unsaved:
            return self._keep(works[0], _RESUMED)
        return self.open_file(path) if path else self.open_new()

    def open_file(self, path: Path, read: Callable[[Path], Board] = read_board) -> Work:
        """The board as the file has it, with its pins and steps if those still lead there."""
        on_disk, works = files.digest(path), [w for w in self.store.all() if w.file == path]
        also = _ALSO_UNSAVED * any(work.unsaved for work in works)
        for work in works:
            if not work.unsaved and work.file_digest == on_disk:
                return self._keep(work, also)
        if on_disk is None:
            work = Work.of(self._as_read(EMPTY_BOARD), file=path)
            return self._keep(work, also or f"{path.name} does not exist yet; saving will make it.")
        board = read(path)
        work = Work.of(self._as_read(board), file=path, file_digest=on_disk)
        work.saved = fingerprint(work.snapshot.board)
        work.file_is_ours = files.is_as_written(path, board)
        return self._keep(work, also or _assumptions(board))

    def open_new(self, board: Board = EMPTY_BOARD) -> Work:
        """A board with no file."""
        work = Work.of(self._as_read(board))
        untouched = (old for old in self.store.all() if not old.file and old.steps == work.steps)
        return self._keep(next(untouched, work), _assumptions(board))

    def open_unsaved(self, name: str) -> Work:
        return self._keep(self._listed(name))

    def _listed(self, name: str) -> Work:
        if work := self.store.get(name):
            return work
        raise InputError("that work has been discarded since it was listed")

    def _as_read(self, board: Board) -> Snapshot:
        """What was assumed is told once, on opening. From then on the page shows every setting."""
        settings = self._settings
        if 0 < len(board.paths) < settings.players:
            settings = settings.model_copy(update={"players": len(board.paths)})
        return Snapshot(replace(board, assumed=()), settings=settings)

    # Changing

    def edit(self, work: Work, edit: Mapping[str, Any]) -> None:
        """A value that is sent again and again as it is typed makes one step."""
        steps, position = work.steps, work.position
        typing = str(edit["typing"]) if edit.get("typing") else None
        work.retype(typing)
        try:
            before = work.snapshot
            work.add(edited(before, edit), described(before, edit), typing)
        finally:
            if (work.steps, work.position) != (steps, position):
                self.changed(work)

    def undo(self, work: Work) -> None:
        action = work.to_undo
        work.travel(-1)
        self.changed(work, f"Undid {action}.")

    def redo(self, work: Work) -> None:
        work.travel(1)
        self.changed(work, f"Redid {work.to_undo}.")

    def changed(self, work: Work, notice: str = "") -> None:
        work.revision = max(work.revision + 1, time.time_ns() // 10**6)
        self._keep(work, notice)

    def _keep(self, work: Work, notice: str = "") -> Work:
        work.revision = work.revision or time.time_ns() // 10**6
        self.store.put(work)
        self._last_used, self._settings = work.id, work.snapshot.settings
        self._notices[work.id] = notice
        return work

    def save(self, work: Work, name: object, replacing: object = None) -> dict[str, Any] | None:
        """Write the board, or give a question. `replacing` is the digest that the user gave up."""
        path = files.destination(self.folder, name)
        on_disk = files.digest(path)
        reason = files.reason_to_ask(work, path, on_disk)
        aside = free_name(path, "old") if reason else None
        if aside and replacing != on_disk:
            return {"reason": reason, "replacing": on_disk, "aside": aside.name}
        files.write(work, path, aside)
        work.file, work.file_digest, work.file_is_ours = path, files.digest(path), True
        work.saved, work.typing = fingerprint(work.snapshot.board), None
        notice = f"Saved as {files.name_in(self.folder, path)}."
        if aside:
            notice += f" The file that was there is now {files.name_in(self.folder, aside)}."
        self._keep(work, notice)
        return None

    def discard(self, work: Work, name: str, read: Callable[[Path], Board] = read_board) -> Work:
        """Delete the work of this name. If `work` was that one, its file or a new board follows."""
        self.store.delete(self._listed(name))
        if name == work.id:
            file, work = work.file, self.open_new()
            if file and file.exists():
                with suppress(InputError, OSError):  # Open will say what is wrong with the file
                    work = self.open_file(file, read)
        self._notices[work.id] = "The changes have been discarded."
        return work

    # Showing

    def files(self) -> dict[str, Path]:
        return files.on_offer(self.folder, [work.file for work in self.store.all() if work.file])

    def unsaved(self) -> list[dict[str, Any]]:
        return [
            self._names(work) | {"summary": summary(work.snapshot.board), "time": work.revision}
            for work in self.store.all()
            if work.unsaved
        ]

    def view(self, work: Work) -> dict[str, Any]:
        notices = [self._notices.pop(work.id, ""), *map(self._damaged, self.store.damaged)]
        self.store.damaged.clear()
        return {
            **board_view(work.snapshot),
            **self._names(work),
            "revision": work.revision,
            "typing": work.typing,
            "undo": work.to_undo,
            "redo": work.to_redo,
            "unsaved": work.unsaved,
            "saves_in_place": files.can_save_in_place(self.folder, work),
            "save_as": files.suggested_name(self.folder, work),
            "notice": " ".join(filter(None, notices)),
            "trouble": self._trouble(work),
        }

    def _names(self, work: Work) -> dict[str, Any]:
        return {
            "work": work.id,
            "title": work.snapshot.board.title,
            "file": files.name_in(self.folder, work.file) if work.file else "",
            "file_changed": files.has_changed(work),
        }

    def _damaged(self, path: Path) -> str:
        return f"Some kept work could not be read, and is now {files.name_in(self.folder, path)}."

    def _trouble(self, work: Work) -> str:
        if work.id not in self.store.unwritten:
            return ""
        _, error = self.store.unwritten[work.id]
        cause = f"Your changes cannot be kept in {self.folder} ({error.strerror})"
        return f"{cause}, so they will go when the editor stops."


def _assumptions(board: Board) -> str:
    assumed = "; ".join(map(spelt_out, board.assumed))
    return assumed and f"The file did not say everything. Assumed: {assumed}."
