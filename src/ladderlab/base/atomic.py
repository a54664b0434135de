"""Writing files so that a crash leaves the old file or the new one, never a part."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PARTIAL_SUFFIX = ".partial"
ANY_MODE, PRIVATE = 0o777, 0o600


@contextmanager
def atomic(path: Path, *, mode: int = ANY_MODE, aside: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path to write to, which becomes `path` if the block succeeds.

    A file that is replaced passes on its permissions, and moves to `aside` if that is given.
    At no moment does the new one allow more than the old one did, or more than `mode`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        partial.touch(PRIVATE if path.is_file() else mode & 0o666, exist_ok=False)
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())  # a full network disk may only own up here
        if path.is_file():
            _copy_permissions(path, partial, mode)
            if aside:
                path.rename(aside)
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def _copy_permissions(old: Path, new: Path, mode: int) -> None:
    with suppress(OSError):  # some disks have none, and another job may have removed the old file
        before = old.stat()
        with suppress(OSError):
            os.chown(new, -1, before.st_gid)
            os.chown(new, before.st_uid, -1)  # which only root may do
        if new.stat().st_gid != before.st_gid:
            mode &= ~stat.S_IRWXG  # or another group would gain the old one's rights
        if not stat.S_IMODE(before.st_mode) & ~mode:
            shutil.copystat(old, new)  # for an access control list
            os.utime(new)
        new.chmod(before.st_mode & mode)


def write_text(path: Path, text: str, *, mode: int = ANY_MODE, aside: Path | None = None) -> None:
    """Write UTF-8 text atomically."""
    with atomic(path, mode=mode, aside=aside) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")
