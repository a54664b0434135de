"""Nothing is lost: undo, a stopped server, and files that are not the editor's to replace."""

import contextlib
import random
import shutil
from pathlib import Path

import pytest
from project import CHECKOUT

from ladderlab import Board, read_board, write_board
from ladderlab.base.errors import InputError
from ladderlab.editor import files
from ladderlab.editor.work import fingerprint
from ladderlab.editor.workspace import Workspace


def started(folder, name=None):
    workspace = Workspace(folder)
    return workspace, workspace.start(name and folder / name)


def add_jump(workspace, work, start, end):
    workspace.edit(work, {"kind": "jump", "start": start, "end": end})


def jumps(work):
    return work.snapshot.board.jumps


@pytest.fixture
def mine(tmp_path):
    write_board(Board(20, {2: 9}), tmp_path / "mine.yaml")
    return tmp_path / "mine.yaml"


@pytest.mark.parametrize("reopened", [None, "mine.yaml"])
def test_unsaved_work_and_its_steps_outlast_the_server(tmp_path, mine, reopened):
    add_jump(*started(tmp_path, "mine.yaml"), 15, 4)
    workspace, work = started(tmp_path, reopened)
    assert jumps(work) == {2: 9, 15: 4} and "kept" in workspace.view(work)["notice"]
    workspace.undo(work)
    assert not work.unsaved and read_board(mine).jumps == {2: 9}


def test_a_file_opens_as_it_is_on_disk_and_its_unsaved_changes_are_listed(tmp_path, mine):
    workspace, work = started(tmp_path, "mine.yaml")
    add_jump(workspace, work, 15, 4)
    opened = workspace.open_file(mine)
    assert jumps(opened) == {2: 9} and "under Open" in workspace.view(opened)["notice"]
    mine.write_text("squares: 30\nladders: {3: 8}\n")
    assert jumps(started(tmp_path, "mine.yaml")[1]) == {3: 8}
    (listed,) = workspace.unsaved()
    assert listed["file_changed"] and jumps(workspace.open_unsaved(listed["work"])) == jumps(work)


def test_discarding_deletes_the_changes_and_goes_back_to_the_file(tmp_path, mine):
    workspace, work = started(tmp_path, "mine.yaml")
    workspace.edit(work, {"kind": "title", "value": "A surprise"})
    assert workspace.discard(work, work.id).snapshot.board.title == "mine"
    assert not any("A surprise" in kept.read_text() for kept in tmp_path.rglob("*.json"))
    assert not started(tmp_path)[1].unsaved


def test_undo_takes_back_the_last_action_and_names_it(tmp_path):
    workspace, work = started(tmp_path)
    add_jump(workspace, work, 15, 4)
    workspace.edit(work, {"kind": "setting", "name": "players", "value": "2"})
    workspace.undo(work)
    view = workspace.view(work)
    assert (view["settings"]["players"], jumps(work)) == (4, {15: 4})
    assert view["notice"] == "Undid the change to “Players”."
    assert view["undo"] == "adding snake 15 → 4"


def test_a_value_sent_as_it_is_typed_is_one_step_and_its_parts_leave_no_trace(tmp_path):
    workspace, work = started(tmp_path)
    workspace.edit(work, {"kind": "columns", "value": "8"})
    for so_far in ("1", "12", "120"):  # one square has room for one column
        workspace.edit(work, {"kind": "squares", "value": so_far, "typing": "once"})
    board = work.snapshot.board
    assert (board.squares, board.columns, len(work.steps)) == (120, 8, 3)
    with pytest.raises(InputError):
        workspace.edit(work, {"kind": "squares", "value": "120x", "typing": "once"})
    assert workspace.work(work.id).snapshot.board.squares == 100


def test_work_kept_in_the_first_format_opens_whole(tmp_path):
    """The files were written by ladderlab at f21fb79."""
    data, home = Path(__file__).with_name("data") / "first-format", tmp_path / ".ladderlab/editor"
    home.mkdir(parents=True)
    shutil.copy(data / "mine.yaml", tmp_path)
    for kept in data.glob("*.json"):
        (home / kept.name).write_text(kept.read_text().replace("FOLDER", str(tmp_path)))
    workspace, work = started(tmp_path, "mine.yaml")
    view = workspace.view(work)
    assert (jumps(work), work.snapshot.pinned, view["labels"]) == ({2: 9, 15: 4}, {15}, {15: "Mud"})
    assert view["settings"] == {"players": 3, "seconds_per_turn": 7} and view["unsaved"]
    workspace.redo(work)
    assert work.snapshot.board.rules == Board(20, rules={"die": "2d4"}).rules
    for _ in range(4):
        workspace.undo(work)
    assert not work.unsaved and workspace.save(work, "mine.yaml") is None
    (untitled,) = workspace.unsaved()  # an empty board, begun after one with a snake
    workspace.undo(work := workspace.open_unsaved(untitled["work"]))
    assert jumps(work) == {50: 4} and home.stat().st_mode & 0o077 == 0


EDITS = [
    *({"kind": "track", "value": track} for track in ("rows", "spiral", "ring", "own")),
    {"kind": "card", "deck": "luck", "values": {"label": "Wind", "count": "2", "move": "1"}},
    {"kind": "card", "deck": "luck", "index": 0, "values": None},
    {"kind": "deck", "deck": "luck", "value": "fate"},
    {"kind": "effect", "square": 3, "name": "draw", "value": "luck"},
    {"kind": "rule", "name": "starts", "value": "0, 1"},
    {"kind": "rule", "name": "tokens", "value": "2"},
    {"kind": "squares", "value": "30"},
]


@pytest.mark.parametrize("seed", range(6))
def test_every_board_that_was_not_discarded_can_be_reached_from_open(tmp_path, seed):
    """Each edit gives a title of its own. `left` has each board as it was left, whole."""
    rng, left, (workspace, work) = random.Random(seed), {}, started(tmp_path)

    def board():
        return fingerprint(work.snapshot.board)

    for step in range(70):
        act = rng.choice(
            ["edit"] * 3
            + [
                "undo",
                "new",
                "ur",
                "open",
                "unsaved",
                "save",
                "save",
                "discard",
                "restart",
                "theirs",
            ]
        )
        own = [path for path in workspace.files().values() if not files.is_shipped(path)]
        unsaved = [each["work"] for each in workspace.unsaved()]
        if act == "edit":
            workspace.edit(work, {"kind": "title", "value": f"Board {step}"})
            for edit in rng.sample(EDITS, 4):
                with contextlib.suppress(InputError):
                    workspace.edit(work, edit)
        elif act == "ur":
            work = workspace.open_file(workspace.files()["ur"])
        elif act == "undo":
            with contextlib.suppress(InputError):
                workspace.undo(work)
        elif act == "new":
            work = workspace.open_new()
        elif act == "open" and own:
            work = workspace.open_file(rng.choice(own))
        elif act == "unsaved" and unsaved:
            work = workspace.open_unsaved(rng.choice(unsaved))
        elif act == "save":
            if not work.snapshot.board.title:  # or it would be read back with its file's name
                workspace.edit(work, {"kind": "title", "value": f"Saved {step}"})
            name = rng.choice(["a", "b v1.2", "sub/folder/c.json"])
            if asked := workspace.save(work, name):  # otherwise it replaces its own last version
                workspace.save(work, name, asked["replacing"])
                left[work.file.with_name(asked["aside"])] = left[work.file]
            left[work.file] = board()
            left.pop(work.id, None)
        elif act == "discard" and unsaved:
            left.pop(gone := rng.choice(unsaved), None)
            work = workspace.discard(work, gone)
            assert gone not in [each["work"] for each in workspace.unsaved()]
        elif act == "restart":
            before, workspace = board(), Workspace(tmp_path)
            fresh = workspace.start(rng.choice([None, *own]))
            assert fingerprint(workspace.work(work.id).snapshot.board) == before  # a page left open
            work = fresh
        elif act == "theirs" and own:
            write_board(theirs := Board(9, title=f"Theirs {step}"), path := rng.choice(own))
            left[path] = fingerprint(theirs)
        if act in ("edit", "undo"):
            left[work.id] = board() if work.unsaved else ""

        listed = [path for path in workspace.files().values() if not files.is_shipped(path)]
        reached = {fingerprint(read_board(path)) for path in listed}
        reached |= {
            fingerprint(workspace.work(each["work"]).snapshot.board) for each in workspace.unsaved()
        }
        assert set(left.values()) - {""} <= reached, (step, act)


def test_two_editors_in_one_folder_see_each_others_changes(tmp_path, mine):
    (first, work), (second, _) = started(tmp_path, "mine.yaml"), started(tmp_path, "mine.yaml")
    add_jump(first, work, 15, 4)
    add_jump(second, second.work(work.id), 16, 5)
    assert jumps(first.work(work.id)) == {2: 9, 15: 4, 16: 5}


def test_damaged_work_is_set_aside_and_said_to_be(tmp_path):
    home = Workspace(tmp_path).store.home
    for aside in ("untitled-damaged.txt", "untitled-damaged-2.txt"):
        (home / "untitled.json").write_text('{"steps": ["{}"]}')
        workspace, work = started(tmp_path)
        assert work.snapshot.board == Board(100) and aside in workspace.view(work)["notice"]
        assert (home / aside).exists()


def test_a_file_that_changed_on_disk_is_replaced_only_as_the_user_saw_it(tmp_path, mine):
    workspace, work = started(tmp_path, "mine.yaml")
    add_jump(workspace, work, 15, 4)
    assert workspace.save(work, "mine.yaml") is None and read_board(mine).jumps == {2: 9, 15: 4}
    mine.write_text("squares: 30\n")
    asked = workspace.save(work, "mine.yaml")
    assert "changed on disk" in asked["reason"]
    mine.write_text("squares: 40\n")
    again = workspace.save(work, "mine.yaml", asked["replacing"])
    assert mine.read_text() == "squares: 40\n"
    assert workspace.save(work, "mine.yaml", again["replacing"]) is None
    assert read_board(mine).squares == 20


def test_a_file_that_is_not_the_editors_own_is_moved_aside(tmp_path, mine):
    workspace, work = started(tmp_path, "mine.yaml")
    add_jump(workspace, work, 15, 4)
    workspace.save(work, "mine.yaml")
    for aside in ("mine-old.yaml", "mine-old-2.yaml"):
        mine.write_text(theirs := f"squares: 30  # to become {aside}\n")
        workspace.save(work, "mine.yaml", workspace.save(work, "mine.yaml")["replacing"])
        assert (tmp_path / aside).read_text() == theirs and aside in workspace.view(work)["notice"]
    assert len(list(tmp_path.glob("*.yaml"))) == 3


def test_no_copy_of_a_private_board_can_be_read_by_others(tmp_path, mine):
    mine.chmod(0o600)
    workspace, work = started(tmp_path, "mine.yaml")
    add_jump(workspace, work, 15, 4)
    workspace.save(work, "mine.yaml")
    workspace.save(work, "copy.yaml")
    copies = [*tmp_path.glob("*.yaml"), *tmp_path.rglob("*.json"), tmp_path / ".ladderlab/editor"]
    assert [path.stat().st_mode & 0o044 for path in copies] == [0] * 4


def test_it_asks_before_replacing_another_file_or_comments_or_one_that_is_locked(tmp_path, mine):
    def reason(opened):
        workspace, work = started(tmp_path, opened)
        return workspace.save(work, "mine")["reason"]

    mine.write_text(typed := f"# From the attic\n{mine.read_text()}")
    assert "already exists" in reason(None) and "comments" in reason("mine.yaml")
    mine.chmod(0o444)
    assert "read-only" in reason("mine.yaml") and mine.read_text() == typed


@pytest.mark.parametrize(
    ("name", "file"),
    [("board v1.2", "board v1.2.yaml"), ("~/mine", "mine.yaml"), ("a/b/c.json", "a/b/c.json")],
)
def test_a_name_is_taken_as_it_was_meant_and_is_then_listed(tmp_path, monkeypatch, name, file):
    monkeypatch.setenv("HOME", str(tmp_path))
    workspace, work = started(tmp_path)
    workspace.save(work, name)
    assert workspace.files()[file] == tmp_path / file
    shutil.rmtree(tmp_path / ".ladderlab")
    assert file in Workspace(tmp_path).files()


def test_a_shipped_board_is_saved_under_another_name_unless_asked(tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "config/boards", tmp_path / "config/boards")  # as in a checkout
    monkeypatch.setattr(files, "_SHIPPED", tmp_path / "config")
    workspace, work = started(tmp_path, "config/boards/store.yaml")
    view = workspace.view(work)
    assert (view["saves_in_place"], view["save_as"]) == (False, "config/boards/my-store.yaml")
    assert "ship with ladderlab" in workspace.save(work, "config/boards/store.yaml")["reason"]
    assert workspace.save(work, view["save_as"]) is workspace.save(work, view["save_as"]) is None


def test_a_save_that_fails_leaves_the_old_file_and_the_work(tmp_path, mine, monkeypatch):
    (workspace, work), before = started(tmp_path, "mine.yaml"), mine.read_bytes()
    add_jump(workspace, work, 15, 4)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        workspace.save(work, "mine.yaml")
    assert mine.read_bytes() == before and work.unsaved
    add_jump(workspace, work, 16, 5)
    assert "cannot be kept" in workspace.view(work)["trouble"] and 16 in jumps(workspace.work())


def test_sent_files_are_read_in_any_shape_and_joined():
    sent = {"../snakes.txt": b"17 4\n", "ladders.csv": b"from,to\n2,9\n"}
    assert files.read_sent(sent, "20", "") == Board(20, {2: 9, 17: 4})
    with pytest.raises(InputError, match=r"^bad\.yaml"):
        files.read_sent({"bad.yaml": b"squares: [\n"}, "", "")


@pytest.mark.parametrize("name", sorted(files.on_offer(CHECKOUT / "docs")))
def test_each_shipped_board_opens_and_saves_whole(tmp_path, name):
    workspace = Workspace(tmp_path)
    work = workspace.open_file(workspace.files()[name])
    workspace.save(work, workspace.view(work)["save_as"])
    saved, shipped = read_board(tmp_path / f"my-{name}.yaml"), read_board(name)
    assert saved.as_dict() == shipped.as_dict() | {"assumed": []}
