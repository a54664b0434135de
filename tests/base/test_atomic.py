"""A file that is written anew is never more readable than it was."""

import os
import stat

import pytest

from ladderlab import Board, write_board
from ladderlab.base.atomic import PRIVATE, atomic, write_text


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664, 0o444, 0o755], ids=oct)
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    (path := tmp_path / "mine.yaml").touch()
    path.chmod(mode)
    os.utime(path, (0, 0))
    write_board(Board(9), path)
    assert mode_of(path) == mode and path.stat().st_mtime > 0


def test_the_part_written_is_private_too(tmp_path):
    (path := tmp_path / "mine.yaml").touch(0o600)
    with atomic(path) as partial:
        partial.write_text("secret")
        assert mode_of(partial) == 0o600


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file away")
def test_a_replaced_file_keeps_its_owner_and_group(tmp_path):
    (path := tmp_path / "mine.yaml").touch(0o640)
    os.chown(path, 1234, 4321)
    write_text(path, "new")
    assert (path.stat().st_uid, path.stat().st_gid, mode_of(path)) == (1234, 4321, 0o640)


def test_a_new_file_follows_the_umask_and_a_mode_limits_old_and_new(tmp_path):
    (usual := tmp_path / "usual").touch()
    write_text(tmp_path / "new", "")
    assert mode_of(tmp_path / "new") == mode_of(usual)
    for path in (usual, tmp_path / "private"):
        write_text(path, "", mode=PRIVATE)
        assert mode_of(path) == 0o600


def test_the_old_file_moves_aside_only_if_the_new_one_is_whole(tmp_path):
    path, aside = tmp_path / "mine", tmp_path / "old"
    path.write_text("theirs")
    with pytest.raises(UnicodeError):
        write_text(path, "\ud800", aside=aside)
    assert list(tmp_path.iterdir()) == [path]
    write_text(path, "ours", aside=aside)
    assert (path.read_text(), aside.read_text()) == ("ours", "theirs")
