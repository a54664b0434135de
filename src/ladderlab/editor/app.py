"""What the page may ask. A refusal is an ordinary reply, `{"refused": reason}`."""

import mimetypes
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, abort, request

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.editor import answers, files, guards
from ladderlab.editor.boxes import PAGE
from ladderlab.editor.designing import BOARD_CHANGED, DesignGoal, DesignJob
from ladderlab.editor.edits import Snapshot
from ladderlab.editor.work import Work
from ladderlab.editor.workers import Superseded, Worker
from ladderlab.editor.workspace import Workspace
from ladderlab.formats.files import read_board
from ladderlab.formats.locations import PIPELINE
from ladderlab.formats.text import MAX_FILE_BYTES

MAX_SECONDS = 60
MAX_UPLOAD_BYTES = MAX_FILE_BYTES + guards.MAX_REQUEST_BYTES
_PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FIGURES = {name: getattr(answers, name) for name in ("length", "race", "excitement", "crowd")}
_PATIENCE = dict.fromkeys(_FIGURES, 2) | {"length": 0.5, "shading": 0.5, "print": 0, "read": 0}
_OUT_OF_DATE = "the board had changed elsewhere, and is now up to date here; do that again"
Reply = dict[str, Any]


class Api:
    """Each public method answers `/api/<its name>`, for the work that the request names."""

    ROUTES = (
        *("view", "edit", "figures", "shading", "print"),
        *("files", "open", "upload", "save", "discard"),
    )

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._design = workspace, DesignJob(workspace)
        self._workers = {name: Worker(MAX_SECONDS, wait) for name, wait in _PATIENCE.items()}
        self._read = partial(self._workers["read"].run, read_board)

    def _after(self, act: Callable[[Work], Work | None], seen: Reply | None = None) -> Reply:
        """The view after an act, which may give another work to show.

        The act is refused unless the work still has the revision that was `seen`.
        """
        with self._workspace.store.locked():
            named, refusal = request.args.get("work"), {}
            work = after = self._workspace.work(named)
            revision, is_other = work.revision, named not in (None, work.id)
            try:
                if seen is not None and (is_other or seen.get("revision") != revision):
                    raise InputError(_OUT_OF_DATE)
                after = act(work) or work
            except InputError as error:
                refusal = _refusal(error)
            if (after.id, after.revision) != (work.id, revision):
                self._design.cancel(work, BOARD_CHANGED)
            view = self._workspace.view(after) | {"design": self._design.view(after)}
            return {"view": view} | refusal

    def _now(self) -> tuple[Reply, Snapshot]:
        """The lock is never held over mathematics."""
        with self._workspace.store.locked():
            work = self._workspace.work(request.args.get("work"))
            return {"work": work.id, "revision": work.revision}, work.snapshot

    def view(self) -> Reply:
        return self._after(lambda _: None)

    def edit(self) -> Reply:
        asked = _asked()
        return self._after(partial(self._edit, asked), asked)

    def _edit(self, asked: Reply, work: Work) -> None:
        match asked.get("kind"):
            case "design":
                self._design.start(work, DesignGoal.typed(asked.get("goal")))
            case "cancel":
                self._design.cancel(work, "Cancelled. The board is as it was.")
            case "undo":
                self._workspace.undo(work)
            case "redo":
                self._workspace.redo(work)
            case _:
                self._workspace.edit(work, asked)

    def figures(self) -> Reply:
        if (kind := str(_asked().get("kind"))) not in _FIGURES:
            raise InputError(f"there are no figures {shown(kind)}; use {', '.join(_FIGURES)}")
        stamp, now = self._now()
        return stamp | {"figures": self._workers[kind].run(_FIGURES[kind], now.board, now.settings)}

    def shading(self) -> Reply:
        asked, board = _asked(), self._now()[1].board
        if not 0 <= (fixed := whole(asked.get("fixed"))) <= board.squares:
            raise InputError(f"square {fixed} is off the board; use 0 to {board.squares}")
        jump = fixed, asked.get("moving") == "start", asked.get("replacing")
        return self._workers["shading"].run(answers.shading, board, *jump)

    def files(self) -> Reply:
        with self._workspace.store.locked():
            offered, unsaved = self._workspace.files(), self._workspace.unsaved()
        listed = [{"name": name, "shipped": files.is_shipped(at)} for name, at in offered.items()]
        folder = str(self._workspace.folder)
        return {"files": listed, "unsaved": unsaved, "themes": _themes(), "folder": folder}

    def open(self) -> Reply:
        """A listed file by its `name`, some `unsaved` work, or else an empty board."""
        return self._after(partial(self._open, _asked()))

    def _open(self, asked: Reply, _: Work) -> Work:
        if "unsaved" in asked:
            return self._workspace.open_unsaved(str(asked["unsaved"]))
        if "name" not in asked:
            return self._workspace.open_new()
        if (path := self._workspace.files().get(name := str(asked["name"]))) is None:
            raise InputError(f"{shown(name)} is not on the list; choose it as a file instead")
        return self._workspace.open_file(path, self._read)

    def upload(self) -> Reply:
        request.max_content_length = MAX_UPLOAD_BYTES
        contents = {sent.filename or "": sent.read() for sent in request.files.getlist("files")}
        hints = (request.form.get(hint, "").strip() for hint in ("squares", "shape"))
        board = self._workers["read"].run(files.read_sent, contents, *hints)
        return self._after(lambda _: self._workspace.open_new(board))

    def save(self) -> Reply:
        asked, reply = _asked(), {}

        def save(work: Work) -> None:
            reply["question"] = self._workspace.save(
                work, asked.get("name"), asked.get("replacing")
            )

        return self._after(save, asked) | reply

    def discard(self) -> Reply:
        asked = _asked()
        name = str(asked.get("unsaved"))
        return self._after(lambda work: self._workspace.discard(work, name, self._read), asked)

    def print(self) -> Response:
        asked, (_, now) = {"form": "a4", "theme": "classic"} | _asked(), self._now()
        if (theme := asked["theme"]) not in _themes():
            raise InputError(f"there is no theme {shown(theme)}; use {', '.join(_themes())}")
        pdf, warning = self._workers["print"].run(answers.printout, now.board, now.settings, asked)
        return Response(pdf, mimetype="application/pdf", headers={"X-Warning": quote(warning)})


def make_app(workspace: Workspace, secret: str) -> Flask:
    for suffix, kind in _PAGE_TYPES.items():  # some systems call a script text/plain
        mimetypes.add_type(kind, suffix)
    app, api = Flask(__name__, static_folder=PAGE, static_url_path="/page"), Api(workspace)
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
