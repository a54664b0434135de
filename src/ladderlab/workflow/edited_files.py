"""Replacing what ladderlab wrote, and losing nothing of a user's: an edited file is set aside."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ladderlab.base.atomic import atomic, write_text
from ladderlab.workflow.digests import file_digest
from ladderlab.workflow.receipts import RESULTS, Contents, holds

SET_ASIDE = RESULTS / "set-aside"
_WRITTEN_HERE = ".ladderlab-files.json"


def set_aside(path: Path, home: Path = RESULTS) -> Path:
    """Copy a file of the user's from under `home` to a name that its content decides."""
    copy = home / SET_ASIDE.name / path.relative_to(home)
    copy = copy.with_stem(f"{path.stem}.{file_digest(path)!s:.8}")
    with atomic(copy) as partial:
        shutil.copy2(path, partial)
    return copy


def kept_aside(path: Path, copy: Path) -> str:
    return f"{path} is not as ladderlab wrote it, so it is kept as {copy}"


def replace_files(new: Mapping[Path, bytes], ours: Contents, home: Path = RESULTS) -> None:
    """Write `new` in place of `ours`, the files last written here, and lose none of a user's."""
    for path in (path for path in map(Path, ours) if path not in new):
        if holds(str(path), ours[str(path)]):
            path.unlink()
    for path, content in new.items():
        if path.is_file() and not holds(str(path), ours.get(str(path))):
            if path.read_bytes() == content:
                continue
            print(f"warning: {kept_aside(path, set_aside(path, home))}", file=sys.stderr)
        with atomic(path) as partial:
            partial.write_bytes(content)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files then take the place of those last written to `folder`."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)
        new = {folder / file.name: file.read_bytes() for file in sorted(Path(name).iterdir())}
    record, ours = folder / _WRITTEN_HERE, {}
    with suppress(OSError, ValueError, AttributeError):
        listed = json.loads(record.read_bytes()).items()
        ours = {str(folder / Path(file).name): content for file, content in listed}
    replace_files(new, ours, folder)
    write_text(record, json.dumps({path.name: file_digest(path) for path in new}, indent=1) + "\n")
