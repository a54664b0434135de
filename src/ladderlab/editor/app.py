"""What the page may ask. A refusal is an ordinary reply, `{"refused": reason}`."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, abort, request

from ladderlab.board.files import read_board
from ladderlab.board.model import Board
from ladderlab.editor import answers, files, guards
from ladderlab.editor.design_job import DesignJob
from ladderlab.editor.designing import Wish
from ladderlab.editor.desk import Desk
from ladderlab.editor.shading import shading
from ladderlab.editor.sketch import edited
from ladderlab.editor.work import Company
from ladderlab.editor.workers import Superseded, Worker
from ladderlab.errors import InputError
from ladderlab.reading.fields import shown, whole
from ladderlab.reading.locations import PIPELINE
from ladderlab.reading.text import MAX_FILE_BYTES

MAX_SECONDS = 60
MAX_UPLOAD_BYTES = MAX_FILE_BYTES + guards.MAX_REQUEST_BYTES
_PAGE = Path(__file__).with_name("page")
_FIGURES = {name: getattr(answers, name) for name in ("length", "race", "excitement", "crowd")}
_PATIENCE = dict.fromkeys(_FIGURES, 2) | {"length": 0.5, "shading": 0.5, "print": 0, "read": 0}
_OUT_OF_DATE = "the board had changed elsewhere, and is now up to date here; do that again"
Reply = dict[str, Any]


class Api:
    """Each public method answers `/api/<its name>`. The lock is never held over mathematics."""

    ROUTES = ("view", "edit", "figures", "shading", "files", "open", "upload", "save", "print")

    def __init__(self, desk: Desk) -> None:
        self._desk, self._lock = desk, Lock()
        self._design = DesignJob(desk, self._lock)
        self._workers = {name: Worker(MAX_SECONDS, wait) for name, wait in _PATIENCE.items()}

    def _view(self) -> Reply:
        return {"view": self._desk.view() | {"design": self._design.view()}}

    def _change(self, asked: Reply | None, change: Callable[[], object]) -> Reply:
        """A change is refused if it was asked of a board that has changed since."""
        with self._lock:
            try:
                if asked is not None and asked.get("revision") != self._desk.revision:
                    raise InputError(_OUT_OF_DATE)
                before = self._desk.revision
                question = change()
            except InputError as error:
                return self._view() | _refusal(error)
            if self._desk.revision != before:
                self._design.cancel("The search was stopped, because the board was changed.")
            return self._view() | {"question": question}

    def view(self) -> Reply:
        with self._lock:
            return self._view()

    def edit(self) -> Reply:
        asked = _asked()
        return self._change(asked, partial(self._edit, asked))

    def _edit(self, asked: Reply) -> None:
        work = self._desk.work
        match asked.get("kind"):
            case "design":
                return self._design.start(Wish.parse(asked.get("wish")))
            case "cancel":
                return self._design.cancel("Cancelled. The board is as it was.")
            case "new":
                return self._desk.open_untitled()
            case "undo" | "redo" as way:
                work.travel(1 if way == "redo" else -1)
            case "company":
                change = {str(asked.get("name")): asked.get("value")}
                work.company = Company.parse(dict(work.company) | change)
            case _:
                work.add(edited(work.sketch, asked))
        return self._desk.changed()

    def _now(self) -> tuple[int, Board, Company]:
        with self._lock:
            return self._desk.revision, self._desk.work.sketch.board, self._desk.work.company

    def figures(self) -> Reply:
        if (kind := str(_asked().get("kind"))) not in _FIGURES:
            raise InputError(f"there are no figures {shown(kind)}; use {', '.join(_FIGURES)}")
        revision, board, company = self._now()
        found = self._workers[kind].run(_FIGURES[kind], board, company)
        return {"revision": revision, "figures": found}

    def shading(self) -> Reply:
        asked, (_, board, _) = _asked(), self._now()
        if not 0 <= (fixed := whole(asked.get("fixed"))) <= board.squares:
            raise InputError(f"square {fixed} is off the board; use 0 to {board.squares}")
        held = fixed, asked.get("moving") == "start", asked.get("replacing")
        return self._workers["shading"].run(shading, board, *held)

    def files(self) -> Reply:
        offered = files.on_offer(self._desk.folder)
        listed = [{"name": name, "shipped": files.is_shipped(at)} for name, at in offered.items()]
        return {"files": listed, "themes": _themes(), "folder": str(self._desk.folder)}

    def open(self) -> Reply:
        name = str(_asked().get("name"))
        if (path := files.on_offer(self._desk.folder).get(name)) is None:
            raise InputError(f"{shown(name)} is not on the list; choose it as a file instead")
        read = partial(self._workers["read"].run, read_board)
        return self._change(None, partial(self._desk.open_file, path, read))

    def upload(self) -> Reply:
        request.max_content_length = MAX_UPLOAD_BYTES
        contents = {sent.filename or "": sent.read() for sent in request.files.getlist("files")}
        hints = (request.form.get(hint, "").strip() for hint in ("squares", "shape"))
        board = self._workers["read"].run(files.read_sent, contents, *hints)
        return self._change(None, partial(self._desk.open_untitled, board))

    def save(self) -> Reply:
        asked = _asked()
        save = partial(self._desk.save, asked.get("name"), asked.get("replacing"))
        return self._change(asked, save)

    def print(self) -> Response:
        asked, (_, board, company) = _asked(), self._now()
        if (theme := asked.get("theme", "classic")) not in _themes():
            raise InputError(f"there is no theme {shown(theme)}; use {', '.join(_themes())}")
        form = str(asked.get("form", "a4"))
        pdf, warning = self._workers["print"].run(answers.printout, board, company, form, theme)
        return Response(pdf, mimetype="application/pdf", headers={"X-Warning": quote(warning)})


def make_app(desk: Desk, secret: str) -> Flask:
    app, api = Flask(__name__, static_folder=_PAGE, static_url_path="/page"), Api(desk)
    app.config["MAX_CONTENT_LENGTH"] = guards.MAX_REQUEST_BYTES
    challenge = secrets.token_hex()
    app.before_request(partial(guards.refuse_strangers, secret, challenge))
    app.add_url_rule("/challenge", "challenge", lambda: challenge)
    app.after_request(guards.add_headers)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    for name in api.ROUTES:
        app.add_url_rule(f"/api/{name}", name, getattr(api, name), methods=["POST"])
    app.register_error_handler(InputError, _refusal)
    app.register_error_handler(Superseded, lambda _: {"superseded": True})
    app.register_error_handler(OSError, _file_trouble)
    return app


def _asked() -> Reply:
    try:
        asked = request.get_json()
    except RecursionError:
        asked = None
    if not isinstance(asked, dict):
        abort(400, "Send a JSON object.")
    return asked


def _themes() -> list[str]:
    return sorted(path.stem for path in PIPELINE.glob("config/themes/*.yaml"))


def _refusal(error: Exception) -> Reply:
    return {"refused": str(error)}


def _file_trouble(error: OSError) -> Reply:
    return {"refused": f"{error.filename}: {error.strerror}; check the name and the folder"}
