"""A search that runs behind the page, so that it outlasts a reload and can be cancelled."""

from threading import Thread, current_thread
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.design.brief import Brief
from ladderlab.editor.boxes import in_box_words
from ladderlab.editor.designing import DesignGoal, brief_for, search
from ladderlab.editor.work import Work
from ladderlab.editor.workers import Superseded, Worker
from ladderlab.editor.workspace import Workspace

MAX_SECONDS = 600
BOARD_CHANGED = "The search was stopped, because the board was changed."


class DesignJob:
    """One search at a time. Call its methods with the store locked."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._worker = workspace, Worker(MAX_SECONDS)
        self._thread: Thread | None = None
        self._work_id, self._progress, self._outcome = "", 0.0, ""

    def view(self, work: Work) -> dict[str, Any]:
        if work.id != self._work_id:
            return {"running": False, "progress": 0, "outcome": ""}
        running = self._thread is not None
        return {"running": running, "progress": self._progress, "outcome": self._outcome}

    def start(self, work: Work, goal: DesignGoal) -> None:
        if self._thread:
            raise InputError("the designer is at work already; wait for it, or cancel it")
        arguments = brief_for(work.snapshot, goal), work.revision
        self._thread = Thread(target=self._run, args=arguments, daemon=True)
        self._work_id, self._progress, self._outcome = work.id, 0.0, ""
        self._thread.start()

    def cancel(self, work: Work, why: str) -> None:
        """Also forget the last outcome, which no longer describes the board."""
        if work.id == self._work_id:
            self._outcome = why if self._thread else ""
            self._thread = None
            self._worker.cancel()

    def _run(self, brief: Brief, revision: int) -> None:
        def watch(progress: float) -> None:
            if self._thread is None:  # cancelled before the worker had heard of it
                self._worker.cancel()
            self._progress = progress

        try:  # The revision is the seed, so that asking again gives another board.
            board, outcome = self._worker.run(search, brief, revision, watch=watch)
        except Superseded:
            return
        except InputError as error:
            board, outcome = None, f"No board was found: {in_box_words(error)}."
        with self._workspace.store.locked():
            if self._thread is not current_thread():
                return
            self._thread, self._outcome = None, outcome
            work = self._workspace.store.get(self._work_id)
            if not work or work.revision != revision:  # by another editor in this folder
                self._outcome = BOARD_CHANGED
            elif board is not None:
                designed = work.snapshot.cleared().with_board(jumps=board.jumps, rules=board.rules)
                work.add(designed, "the designer's board")
                self._workspace.changed(work)
