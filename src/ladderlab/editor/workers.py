"""Processes that do the mathematics, so that any of it can be stopped and none blocks an edit."""

import logging
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from threading import Lock, Thread
from typing import Any

from ladderlab.base.errors import InputError

_GLANCE = 0.05  # seconds between looks at the clock
# A fork of a process that has already imported everything starts at once.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [f"ladderlab.editor.{module}" for module in ("answers", "designing")]
)


class Superseded(Exception):
    """A newer job has come, or this one was cancelled."""


class Worker:
    """Runs only its newest job, for at most `limit` seconds.

    An older job is left to end if it does so within `patience` seconds, because a new process has
    to load its kernels again.
    """

    def __init__(self, limit: float, patience: float = 0.0) -> None:
        self.limit, self._patience = limit, patience
        self._busy, self._newest = Lock(), object()
        self._running: tuple[Any, Connection] | None = None

    def run(self, job: Callable, *arguments: Any, watch: Callable | None = None) -> Any:
        """With `watch`, the job gets a last argument, whose calls `watch` receives."""
        ticket = self._newest = object()
        while not self._busy.acquire(timeout=_GLANCE):
            if ticket is not self._newest:
                raise Superseded
        try:
            if ticket is not self._newest:
                raise Superseded
            pipe = self._pipe()
            pipe.send((job, arguments, watch is not None))
            return self._answer(pipe, ticket, watch)
        except (EOFError, ConnectionError):
            self._kill()
            raise InputError("the work stopped, perhaps for lack of memory; try again") from None
        finally:
            self._busy.release()

    def cancel(self) -> None:
        self._newest = object()

    def _answer(self, pipe: Connection, ticket: object, watch: Callable | None) -> Any:
        started = time.monotonic()
        while True:
            if pipe.poll(_GLANCE):
                kind, value = pipe.recv()
                if kind != "progress":
                    return _outcome(kind, value)
                assert watch
                watch(value)
            spent = time.monotonic() - started
            if ticket is not self._newest and spent > self._patience:
                self._kill()
                raise Superseded
            if spent > self.limit:
                self._kill()
                fix = "simplify the board, or save it and use 'ladderlab run'"
                raise InputError(f"this takes over {self.limit:g} seconds here; {fix}")

    def _pipe(self) -> Connection:
        if self._running is None:
            ours, theirs = _CONTEXT.Pipe()
            process = _CONTEXT.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        return self._running[1]

    def _kill(self) -> None:
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()


def _outcome(kind: str, value: Any) -> Any:
    if kind == "failed":
        logging.getLogger(__name__).error(value)
        raise InputError("ladderlab failed at this; the terminal says where, and your work is kept")
    if kind == "refused":
        raise InputError(value)
    return value


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this
    sys.stderr = None  # so that no progress bar is drawn in the terminal
    Thread(target=_end_with_the_server, daemon=True).start()

    def report(progress: Any) -> None:
        pipe.send(("progress", progress))

    while True:
        job, arguments, watched = pipe.recv()
        try:
            pipe.send(("done", job(*arguments, *[report] * watched)))
        except InputError as error:
            pipe.send(("refused", str(error)))
        except Exception:
            pipe.send(("failed", traceback.format_exc()))


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
