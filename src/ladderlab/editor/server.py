"""Start the editor, on the loopback address alone."""

import errno
import logging
import os
import signal
import socket
import tempfile
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Thread

import waitress

from ladderlab.base.atomic import write_text
from ladderlab.base.errors import InputError
from ladderlab.editor.app import MAX_UPLOAD_BYTES, make_app
from ladderlab.editor.files import WRITTEN_SUFFIXES
from ladderlab.editor.guards import is_private, secret_for
from ladderlab.editor.workspace import Workspace
from ladderlab.formats.files import BOARD_SUFFIXES
from ladderlab.formats.locations import find_file

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765
_PORTS_REMEMBERED = 4
_THREADS = 16  # two for each worker, one waiting on it and one waiting its turn, and some for edits


def serve(board: str | None, port: int | None, browser: bool) -> None:
    """Serve the editor in the current folder until it is interrupted."""
    path = None if board is None else _file_named(board).resolve()
    workspace = Workspace(Path.cwd())
    home = workspace.store.home
    listener = _listen_as_before(port, home / "ports")
    port = listener.getsockname()[1]
    with workspace.store.locked():
        workspace.start(path)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    secret = secret_for(workspace.folder, port, home)
    server = waitress.create_server(
        make_app(workspace, secret),
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=MAX_UPLOAD_BYTES,
    )
    address = f"http://{LOOPBACK}:{port}/#token={secret}"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"The editor is at {address}\nPress Ctrl-C to stop it. Your work is kept.", flush=True)
    with _page_leading_to(address, home) if browser else nullcontext() as page:
        if page:
            Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        server.run()


@contextmanager
def _page_leading_to(address: str, home: Path) -> Iterator[str]:
    """A private file for the browser to open, since any user can read its command line."""
    # A confined browser, such as Ubuntu's, cannot see the temporary folder.
    where = home if is_private(home) and os.access(home, os.W_OK) else None
    with tempfile.NamedTemporaryFile("w", prefix="open-", suffix=".html", dir=where) as page:
        page.write(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
        page.write(f'<a href="{address}">Open the editor</a>')
        page.flush()
        yield Path(page.name).as_uri()


def _file_named(name: str) -> Path:
    """A board that exists, or the name of a file to make."""
    try:
        return find_file(name, "boards", BOARD_SUFFIXES)
    except InputError:
        if Path(name).suffix.lower() in WRITTEN_SUFFIXES and Path(name).parent.is_dir():
            return Path(name)
        raise


def _listen_as_before(port: int | None, record: Path) -> socket.socket:
    """With no port given, prefer those last used in this folder, where a page may be waiting."""
    before: list[int] = []
    with suppress(OSError, ValueError):
        before = [int(word) for word in record.read_text().split()]
    if port is None:
        listener = next(_listeners([*before, USUAL_PORT]), None) or _listen(0)
    else:
        listener = _listen(port)
    used = list(dict.fromkeys([listener.getsockname()[1], *before]))[:_PORTS_REMEMBERED]
    with suppress(OSError):
        write_text(record, " ".join(map(str, used)))
    return listener


def _listeners(ports: list[int]) -> Iterator[socket.socket]:
    for port in ports:
        with suppress(InputError):
            yield _listen(port)


def _listen(port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise InputError(f"--port {port} is no port; use 1024 to 65535, or 0 for any that is free")
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to you"
        raise InputError(f"port {port} {cause}; give another --port, or leave it out") from None
