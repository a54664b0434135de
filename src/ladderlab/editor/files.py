"""Which files the editor may open and write, and when it must ask first."""

import hashlib
import os
import stat
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from ladderlab.atomic import ANY_MODE, PRIVATE, write_text
from ladderlab.board.files import BOARD_SUFFIXES, read_board
from ladderlab.board.model import Board
from ladderlab.board.writing import write_board
from ladderlab.editor.work import Work
from ladderlab.errors import InputError
from ladderlab.reading.fields import shown
from ladderlab.reading.locations import PIPELINE, slug

MAX_LISTED = 200
WRITTEN_SUFFIXES = (".yaml", ".yml", ".json")
_SHIPPED = (PIPELINE / "config").resolve()


def digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None


def is_shipped(path: Path) -> bool:
    return path.is_relative_to(_SHIPPED)


def name_in(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


def on_offer(folder: Path) -> dict[str, Path]:
    """The files that the page may open by name: the folder's own, and the shipped boards."""
    own = (path for home in (folder, folder / "config/boards") for path in sorted(home.glob("*")))
    boards = (path for path in own if path.suffix.lower() in BOARD_SUFFIXES and path.is_file())
    listed = {name_in(folder, path): path.resolve() for path in islice(boards, MAX_LISTED)}
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("boards/*.yaml"))}
    return {name: path for name, path in listed.items() if path not in shipped.values()} | shipped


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
    path = folder / name.strip()
    path = (path if path.suffix else path.parent / f"{path.name}.yaml").resolve()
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
    stem = slug(work.file.stem if work.file else work.sketch.board.title.lower() or "board")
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
    write_text(path, _as_text(work.sketch.board, path.suffix), mode=mode, aside=aside)


def free_name(path: Path, tag: str) -> Path:
    """`mine-old.yaml`, or if that is taken `mine-old-2.yaml`, and so on."""
    names = (f"{path.stem}-{tag}{f'-{n}' * (n > 1)}" for n in count(1))
    return next(free for free in map(path.with_stem, names) if not os.path.lexists(free))


def reason_to_ask(work: Work, path: Path, on_disk: str | None) -> str | None:
    """What would be lost by saving there, if anything."""
    if on_disk is None or (path == work.file and on_disk == work.file_digest and work.file_is_ours):
        return None
    if path == work.file and on_disk != work.file_digest:
        return f"{path.name} has changed on disk since it was opened here."
    if is_shipped(path):
        return f"{path.name} is among the files that ship with ladderlab."
    if path != work.file:
        return f"{path.name} already exists."
    return f"{path.name} would be rewritten in ladderlab's layout, without any comments or extras."
