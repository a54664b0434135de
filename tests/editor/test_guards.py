"""Each guard, on a server that these tests start."""

import json
import mimetypes
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest
from editing import Editor

from ladderlab.editor.app import Api, make_app
from ladderlab.editor.guards import MAX_REQUEST_BYTES, is_private, secret_for, signed
from ladderlab.editor.workspace import Workspace


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    outer = tmp_path_factory.mktemp("guards")
    (outer / "started here").mkdir()
    (outer / "started here/link").symlink_to(outer)
    (outer / "outside.yaml").write_text("squares: 9\n")
    with Editor(outer / "started here") as started:
        yield started


def rename(editor, headers):
    """The status of an edit that is in order but for these headers, and whether it was made."""
    before = editor.ask("view")["view"]["revision"]
    body = json.dumps({"kind": "title", "value": f"After {before}", "revision": before})
    given = {name: value for name, value in (editor.headers | headers).items() if value}
    status, *_ = editor.request("POST", "/api/edit", body, given)
    return status, editor.ask("view")["view"]["revision"] != before


def test_it_listens_on_the_loopback_address_alone(editor):
    sockets = psutil.Process(editor.process.pid).net_connections()
    assert [tuple(s.laddr) for s in sockets if s.status == "LISTEN"] == [("127.0.0.1", editor.port)]


def test_its_own_page_is_answered_under_either_name(editor):
    for host in (f"127.0.0.1:{editor.port}", "localhost:9000"):  # the second is a forwarded port
        own = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
        assert rename(editor, own) == (200, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org", "Origin": "http://localhost.example.org"},
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"X-Ladderlab": None},
        {"X-Ladderlab": "1"},
        {"X-Ladderlab": "é"},
    ],
    ids=str,
)
def test_other_sites_and_other_host_names_are_refused(editor, headers):
    assert rename(editor, headers) == (403, False)


def test_without_the_secret_nothing_of_the_users_is_read_or_written(editor):
    for route in Api.ROUTES:
        guess = editor.headers | {"X-Ladderlab": "1"}
        assert editor.request("POST", f"/api/{route}", "{}", guess)[0] == 403
    for path in ("/", "/challenge", "/page/server.js"):
        status, headers, body = editor.request("GET", path)
        assert status == 200 and editor.secret.encode() not in body and "Set-Cookie" not in headers


def test_a_signature_is_good_for_one_challenge(editor):
    challenge = editor.request("GET", "/challenge")[2].decode()
    assert rename(editor, {"X-Ladderlab": signed(editor.secret, challenge)}) == (200, True)
    assert rename(editor, {"X-Ladderlab": signed(editor.secret, "an earlier one")}) == (403, False)


def test_the_secret_lasts_for_one_folder_and_port_while_its_key_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    key, here, spare = tmp_path / "ladderlab/editor-key", Path("/boards"), tmp_path / "spare"
    secret = secret_for(here, 8765, spare)
    assert secret == secret_for(here, 8765, spare) and is_private(key) and not spare.exists()
    assert secret not in (secret_for(here, 8766, spare), secret_for(here / "more", 8765, spare))
    key.chmod(0o644)
    assert secret != secret_for(here, 8765, spare) and is_private(key)
    monkeypatch.setenv("XDG_STATE_HOME", str(key))  # a home that cannot be written in
    assert secret_for(here, 8765, spare) == secret_for(here, 8765, spare)


def test_the_browsers_command_line_has_no_secret(tmp_path):
    browser, told = tmp_path / "browser", tmp_path / "told"
    browser.write_text('#!/bin/sh\necho "$@" > telling && mv telling told\n')
    browser.chmod(0o700)
    with Editor(tmp_path, browser=browser) as editor:
        while not told.exists():
            assert editor.process.poll() is None
            time.sleep(0.02)
        page = Path(unquote(told.read_text().strip().removeprefix("file://")))
        assert editor.secret not in told.read_text()
        assert is_private(page) and editor.address in page.read_text()
    assert not page.exists()


def test_another_site_may_link_to_the_page_but_not_frame_it(editor):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    status, headers, _ = editor.request("GET", "/", headers=link)
    assert status == 200 and "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in headers
    assert editor.request("GET", "/", headers=link | {"Sec-Fetch-Dest": "iframe"})[0] == 403
    assert editor.request("GET", "/", headers={"Host": "example.org"})[0] == 403


def test_a_request_is_bounded_in_size(editor):
    padded = json.dumps({"kind": "title", "value": "x" * MAX_REQUEST_BYTES})
    assert editor.request("POST", "/api/edit", padded, editor.headers)[0] == 413
    huge = editor.headers | {"Content-Length": str(2**30)}
    assert editor.request("POST", "/api/upload", None, huge)[0] == 413


@pytest.mark.parametrize("body", ["", "[1]", "{", "[" * 20_000], ids=lambda body: body[:3])
def test_what_is_no_request_is_turned_away(editor, body):
    assert editor.request("POST", "/api/edit", body, editor.headers)[0] == 400


def test_sizes_that_would_mean_endless_work_are_refused(editor):
    for edit in [
        {"kind": "squares", "value": 10**9},
        {"kind": "rule", "name": "die", "value": "1000d1000"},
        {"kind": "setting", "name": "players", "value": 5000},
        {"kind": "design", "goal": {"target": 15, "ladders": 10**6}},
    ]:
        assert editor.change("edit", **edit)["refused"]


@pytest.mark.parametrize(
    "name",
    [
        "../new.yaml",
        "{outer}/new.yaml",
        "link/new.yaml",
        "Snakefile.py",
        "~/new",
        "~no one/new",
        ".git/a.yaml",
        7,
    ],
)
def test_it_writes_only_boards_and_only_where_it_was_started(editor, name):
    outer = editor.folder.parent
    before = sorted(outer.rglob("*"))
    assert editor.change("save", name=name == 7 or name.format(outer=outer))["refused"]
    assert sorted(outer.rglob("*")) == before


def test_it_reads_only_what_it_lists(editor):
    assert "not on the list" in editor.ask("open", name="../outside.yaml")["refused"]
    assert "no theme" in editor.ask("print", theme="../outside.yaml")["refused"]
    assert editor.request("GET", "/page/../app.py")[0] == 404


def test_an_edit_of_a_board_that_has_since_changed_is_refused(editor):
    seen = editor.ask("view")["view"]["revision"]
    editor.ask("edit", kind="jump", start=3, end=30, revision=seen)
    late = editor.ask("edit", kind="undo", revision=seen)
    assert "changed elsewhere" in late["refused"] and len(late["view"]["jumps"]) == 1


def test_a_script_is_served_as_one_whatever_the_system_calls_it(tmp_path, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    with make_app(Workspace(tmp_path), "secret").test_client().get("/page/main.js") as response:
        assert response.mimetype == "text/javascript"


def test_an_edit_of_discarded_work_goes_to_no_other_board(editor):
    seen = editor.ask("view")["view"]
    reply = editor.ask("edit?work=gone", kind="jump", start=4, end=40, revision=seen["revision"])
    assert reply["refused"] and reply["view"]["jumps"] == seen["jumps"]


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "ladderlab", "edit", "--no-browser", "--port", port]
        ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1 and ended.stderr.startswith(f"error: port {port} is in use")
