"""Start the editor, on the loopback address alone."""

import errno
import logging
import os
import signal
import socket
import tempfile
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Thread

import waitress

from ladderlab.board.files import BOARD_SUFFIXES, read_board
from ladderlab.editor.app import MAX_UPLOAD_BYTES, make_app
from ladderlab.editor.desk import Desk
from ladderlab.editor.files import WRITTEN_SUFFIXES
from ladderlab.editor.guards import is_private, secret_for
from ladderlab.errors import InputError
from ladderlab.reading.locations import find_file

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765
"""The same each time if it is free, so that a page left open finds the server again."""
_THREADS = 16  # two for each worker, one waiting on it and one waiting its turn, and some for edits


def serve(board: str | None, port: int | None, browser: bool) -> None:
    """Serve the editor in the current folder until it is interrupted."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow the workers' small sums
    desk = Desk(Path.cwd())
    listener = _listen(port)
    port = listener.getsockname()[1]
    if board is None:
        desk.resume()
    else:
        desk.open_file(_file_named(board).resolve(), read_board)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    secret = secret_for(desk.folder, port, desk.home)
    server = waitress.create_server(
        make_app(desk, secret),
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=MAX_UPLOAD_BYTES,
    )
    address = f"http://{LOOPBACK}:{port}/#token={secret}"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"The editor is at {address}\nPress Ctrl-C to stop it. Your work is kept.", flush=True)
    with _page_leading_to(address, desk.home) if browser else nullcontext() as page:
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


def _listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port < 2**16:
        raise InputError(f"--port {port} is no port; use 1024 to 65535, or 0 for any that is free")
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to you"
        raise InputError(f"port {port} {cause}; give another --port, or leave it out") from None
