"""With TEST_BROWSER=firefox the desktop tests run in Firefox."""

import pytest
from browsing import chromium, firefox, new_page, overflows
from editing import Editor
from editor_page import IN_FIREFOX, PATIENCE, shows

from ladderlab import Board


@pytest.fixture(scope="module")
def browser():
    with firefox() if IN_FIREFOX else chromium() as started:
        yield started


@pytest.fixture(scope="session")
def editor(tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("my boards")) as started:
        yield started


@pytest.fixture
def page(request, browser, editor):
    screen = getattr(request, "param", "desktop")
    if IN_FIREFOX and screen == "phone":
        pytest.skip("only Chromium can be driven as a phone")
    editor.change("edit", kind="setting", name="players", value=2)  # so that no race is played
    editor.change("open")
    with new_page(browser, screen) as opened:
        opened.set_default_timeout(PATIENCE)
        opened.goto(editor.address)
        shows(opened, Board(100))
        yield opened
        assert not overflows(opened)
