"""Nothing is lost: undo, a stopped server, and files that are not the editor's to replace."""

import shutil

import pytest
from project import CHECKOUT

from ladderlab import Board, read_board, write_board
from ladderlab.editor import files
from ladderlab.editor.desk import Desk
from ladderlab.editor.sketch import edited
from ladderlab.errors import InputError


def desk_on(folder, name=None):
    desk = Desk(folder)
    desk.open_file(folder / name, read_board) if name else desk.resume()
    return desk


def add_jump(desk, start, end):
    desk.work.add(edited(desk.work.sketch, {"kind": "jump", "start": start, "end": end}))
    desk.changed()


def stop(desk):
    desk._keeper._held[1].close()


@pytest.fixture
def mine(tmp_path):
    write_board(Board(20, {2: 9}), tmp_path / "mine.yaml")
    return tmp_path / "mine.yaml"


@pytest.mark.parametrize("reopened", [None, "mine.yaml"])
def test_unsaved_work_and_its_steps_outlast_the_server(tmp_path, mine, reopened):
    first = desk_on(tmp_path, "mine.yaml")
    add_jump(first, 15, 4)
    stop(first)
    second = desk_on(tmp_path, reopened)
    assert second.work.sketch.board.jumps == {2: 9, 15: 4} and "kept" in second.notice
    second.work.travel(-1)
    assert not second.work.unsaved and read_board(mine).jumps == {2: 9}


def test_opening_another_board_keeps_the_work_on_this_one(tmp_path, mine):
    desk = desk_on(tmp_path)
    add_jump(desk, 50, 4)
    desk.open_file(mine, read_board)
    add_jump(desk, 15, 4)
    desk.open_untitled()
    desk.work.travel(-1)
    assert desk.work.sketch.board.jumps == {50: 4}
    desk.open_file(mine, read_board)
    assert desk.work.sketch.board.jumps == {2: 9, 15: 4}


def test_two_editors_do_not_share_one_board(tmp_path, mine):
    first = desk_on(tmp_path, "mine.yaml")
    with pytest.raises(InputError, match="another editor"):
        desk_on(tmp_path, "mine.yaml")
    assert first.work.file == mine


def test_a_damaged_copy_is_set_aside(tmp_path):
    stop(desk_on(tmp_path))
    (tmp_path / ".ladderlab/editor/untitled.json").write_text('{"steps": ["{}"]}')
    assert desk_on(tmp_path).work.sketch.board == Board(100)
    assert (tmp_path / ".ladderlab/editor/untitled.damaged").exists()


def test_a_file_that_changed_on_disk_is_replaced_only_as_the_user_saw_it(tmp_path, mine):
    desk = desk_on(tmp_path, "mine.yaml")
    add_jump(desk, 15, 4)
    assert desk.save("mine.yaml", None) is None and read_board(mine).jumps == {2: 9, 15: 4}
    mine.write_text("squares: 30\n")
    asked = desk.save("mine.yaml", None)
    assert "changed on disk" in asked["reason"]
    mine.write_text("squares: 40\n")
    again = desk.save("mine.yaml", asked["replacing"])
    assert mine.read_text() == "squares: 40\n"
    assert desk.save("mine.yaml", again["replacing"]) is None and read_board(mine).squares == 20


def test_a_file_that_is_not_the_editors_own_is_moved_aside(tmp_path, mine):
    desk = desk_on(tmp_path, "mine.yaml")
    add_jump(desk, 15, 4)
    desk.save("mine.yaml", None)
    for aside in ("mine-old.yaml", "mine-old-2.yaml"):
        mine.write_text(theirs := f"squares: 30  # to become {aside}\n")
        desk.save("mine.yaml", desk.save("mine.yaml", None)["replacing"])
        assert (tmp_path / aside).read_text() == theirs and aside in desk.notice
    assert len(list(tmp_path.glob("*.yaml"))) == 3


def test_no_copy_of_a_private_board_can_be_read_by_others(tmp_path, mine):
    mine.chmod(0o600)
    desk = desk_on(tmp_path, "mine.yaml")
    add_jump(desk, 15, 4)
    desk.save("mine.yaml", None)
    desk.save("copy.yaml", None)
    copies = [*tmp_path.glob("*.yaml"), *tmp_path.rglob("*.json"), tmp_path / ".ladderlab/editor"]
    assert [path.stat().st_mode & 0o044 for path in copies] == [0] * 4


def test_it_asks_before_replacing_another_file_or_dropping_comments(tmp_path, mine):
    typed = f"# From the attic\n{mine.read_text()}"
    mine.write_text(typed)
    assert "already exists" in desk_on(tmp_path).save("mine", None)["reason"]
    assert "comments" in desk_on(tmp_path, "mine.yaml").save("mine.yaml", None)["reason"]
    assert mine.read_text() == typed


def test_a_shipped_board_is_saved_under_another_name_unless_asked(tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "config/boards", tmp_path / "config/boards")  # as in a checkout
    monkeypatch.setattr(files, "_SHIPPED", tmp_path / "config")
    desk = desk_on(tmp_path, "config/boards/store.yaml")
    view = desk.view()
    assert (view["saves_in_place"], view["save_as"]) == (False, "config/boards/my-store.yaml")
    assert "ship with ladderlab" in desk.save("config/boards/store.yaml", None)["reason"]
    assert desk.save(view["save_as"], None) is desk.save(view["save_as"], None) is None


def test_a_save_that_fails_leaves_the_old_file_and_the_work(tmp_path, mine, monkeypatch):
    desk, before = desk_on(tmp_path, "mine.yaml"), mine.read_bytes()
    add_jump(desk, 15, 4)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        desk.save("mine.yaml", None)
    assert mine.read_bytes() == before and desk.work.unsaved
    add_jump(desk, 16, 5)
    assert "cannot be kept" in desk.view()["trouble"]


def test_sent_files_are_read_in_any_shape_and_joined():
    sent = {"../snakes.txt": b"17 4\n", "ladders.csv": b"from,to\n2,9\n"}
    assert files.read_sent(sent, "20", "") == Board(20, {2: 9, 17: 4})
    with pytest.raises(InputError, match=r"^bad\.yaml"):
        files.read_sent({"bad.yaml": b"squares: [\n"}, "", "")


@pytest.mark.parametrize("name", sorted(files.on_offer(CHECKOUT / "docs")))
def test_each_shipped_board_opens_and_saves_whole(tmp_path, name):
    desk = Desk(tmp_path)
    desk.open_file(files.on_offer(tmp_path)[name], read_board)
    desk.save(desk.view()["save_as"], None)
    saved, shipped = read_board(tmp_path / f"my-{name}.yaml"), read_board(name)
    assert (saved, saved.title, saved.labels) == (shipped, shipped.title, shipped.labels)
