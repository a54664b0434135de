"""Which files the editor may open and write, and when it must ask first."""

import hashlib
import os
import re
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from ladderlab.base.atomic import ANY_MODE, PRIVATE, write_text
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.boards.model import Board
from ladderlab.editor.work import Work
from ladderlab.formats.files import BOARD_SUFFIXES, read_board
from ladderlab.formats.locations import PIPELINE, slug
from ladderlab.formats.writing import write_board

MAX_LISTED = 200
MAX_SEARCHED = 2000
"""Files and folders below the editor's own, which may be a whole home."""
WRITTEN_SUFFIXES = (".yaml", ".yml", ".json")
_SHIPPED = (PIPELINE / "config").resolve()
_BOARD_KEY = re.compile(rb'(?m)^ *"?(ladders|snakes|jumps|special|paths|cards)"?: *[\[{\r\n]')


def digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None


def has_changed(work: Work) -> bool:
    """Whether the work's file is no longer as it was read or written."""
    try:
        return bool(work.file and digest(work.file) != work.file_digest)
    except OSError:
        return True


def is_shipped(path: Path) -> bool:
    return path.is_relative_to(_SHIPPED)


def name_in(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


def on_offer(folder: Path, known: Iterable[Path] = ()) -> dict[str, Path]:
    """The files that the page may open by name: the folder's own, and the shipped boards.

    Those that the editor has `known` are there however deep they lie, and however many others do.
    """
    near = (path for home in (folder, folder / "config/boards") for path in sorted(home.glob("*")))
    boards = (path for path in near if path.suffix.lower() in BOARD_SUFFIXES and path.is_file())
    found = islice(chain(boards, filter(_is_board, _below(folder))), MAX_LISTED)
    inside = (path for path in known if path.is_relative_to(folder) and os.path.isfile(path))  # noqa: PTH113
    listed = {name_in(folder, path): path.resolve() for path in sorted({*found, *inside})}
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("boards/*.yaml"))}
    return {name: path for name, path in listed.items() if path not in shipped.values()} | shipped


def _below(folder: Path) -> Iterator[Path]:
    """What is in the subfolders that are not hidden or links, nearest first."""
    found = [folder]
    for path in islice(found, MAX_SEARCHED):  # it grows meanwhile
        with suppress(OSError):
            if path.is_dir() and not path.is_symlink():
                found += sorted(path.glob("[!.]*"))
            elif path.parent != folder:
                yield path


def _is_board(path: Path) -> bool:
    """By a glance, since a project's folders hold many other files of these kinds."""
    with suppress(OSError):
        if path.suffix.lower() in WRITTEN_SUFFIXES and path.is_file():
            with path.open("rb") as file:
                return bool(_BOARD_KEY.search(file.read(4096)))
    return False


def read_sent(contents: Mapping[str, bytes], squares: str, shape: str) -> Board:
    """The board in files that the page sent. Several are joined."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = []
        for sent_as, content in contents.items():
            name = Path(sent_as.replace("\0", "")).name[-60:].lstrip(".") or "board"
            paths.append(Path(scratch, name))
            paths[-1].write_bytes(content)
        try:
            return read_board(paths, squares=squares or None, shape=shape or None)  # type: ignore[arg-type]
        except InputError as error:
            raise InputError(str(error).replace(f"{scratch}/", "")) from None


def destination(folder: Path, name: object) -> Path:
    """Where a name would be saved, if that is a board file inside the folder."""
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise InputError(f"{shown(name)} is not a file name; give one such as mine.yaml")
    typed = os.path.expanduser(name.strip())  # noqa: PTH111  (which leaves ~nobody-here alone)
    if re.match(r"~.*/", typed):
        raise InputError(f"{name} names no user's home; give a name such as mine.yaml")
    # Any other dot is part of the name, as in "board v1.2".
    has_suffix = Path(typed).suffix.lower() in (*BOARD_SUFFIXES, ".pdf", ".png", ".py")
    path = (folder / (typed if has_suffix else f"{typed}.yaml")).resolve()
    if not path.is_relative_to(folder):
        raise InputError(f"{name} is outside {folder}, where the editor was started; save in there")
    if any(part.startswith(".") for part in path.relative_to(folder).parts):
        raise InputError(f"{name} would be hidden; use a name that does not begin with a dot")
    if path.suffix.lower() not in WRITTEN_SUFFIXES:
        raise InputError(f"{name}: only YAML and JSON hold a whole board; end it in .yaml or .json")
    return path


def can_save_in_place(folder: Path, work: Work) -> bool:
    file = work.file
    if not (file and file.is_relative_to(folder) and file.suffix.lower() in WRITTEN_SUFFIXES):
        return False
    return work.file_is_ours or not (is_shipped(file) and work.file_digest)


def suggested_name(folder: Path, work: Work) -> str:
    if work.file and can_save_in_place(folder, work):
        return name_in(folder, work.file)
    stem = slug(work.file.stem if work.file else work.snapshot.board.title.lower() or "board")
    home = "config/boards/" if (folder / "config/boards").is_dir() else ""
    # The pipeline finds a board by its stem, so one beside the original needs another.
    return f"{home}{'my-' * bool(work.file)}{stem}.yaml"


def _as_text(board: Board, suffix: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        write_board(board, path := Path(scratch, f"board{suffix}"))
        return path.read_text(encoding="utf-8")


def is_as_written(path: Path, board: Board) -> bool:
    """Whether writing this board again would give the very same file."""
    if is_shipped(path) or path.suffix.lower() not in WRITTEN_SUFFIXES:
        return False
    untitled = replace(board, title="")  # such a board is read with its file's name for a title
    return path.read_bytes() in (_as_text(each, path.suffix).encode() for each in (board, untitled))


def write(work: Work, path: Path, aside: Path | None) -> None:
    """A copy under a new name is no more readable than the file that it was opened from."""
    mode = ANY_MODE
    if work.file and work.file.exists() and not path.exists():
        mode = work.file.stat().st_mode | PRIVATE | stat.S_IWGRP
    write_text(path, _as_text(work.snapshot.board, path.suffix), mode=mode, aside=aside)


def reason_to_ask(work: Work, path: Path, on_disk: str | None) -> str | None:
    """What would be lost by saving there, if anything."""
    if on_disk and not path.stat().st_mode & stat.S_IWUSR:
        return f"{path.name} is read-only."
    if on_disk is None or (path == work.file and on_disk == work.file_digest and work.file_is_ours):
        return None
    if path == work.file and on_disk != work.file_digest:
        return f"{path.name} has changed on disk since it was opened here."
    if is_shipped(path):
        return f"{path.name} is among the files that ship with ladderlab."
    if path != work.file:
        return f"{path.name} already exists."
    return f"{path.name} would be rewritten in ladderlab's layout, without any comments or extras."
