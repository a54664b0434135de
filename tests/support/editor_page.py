"""What a user does on the editor's page, with real input, and what the page then shows."""

import math
import os
import subprocess
import time

import pytest
from browsing import SCREENS
from playwright.sync_api import expect

from ladderlab import analyse
from ladderlab.editor.work import WorkStore

IN_FIREFOX = os.environ.get("TEST_BROWSER") == "firefox"
PATIENCE = 40_000  # milliseconds, for a busy machine
expect.set_options(timeout=PATIENCE)
on_both = pytest.mark.parametrize("page", SCREENS, indirect=True)
on_a_phone = pytest.mark.parametrize("page", ["phone"], indirect=True)


def figure(page, name):
    return page.locator(f'#figures [data-figure="{name}"]')


def shows(page, board):
    expect(figure(page, "length.mean")).to_have_text(f"{analyse(board).mean:.2f}")
    expect(page.locator("#length")).to_have_attribute("aria-busy", "false")


def middle(page, square):
    return page.evaluate(
        """(n) => {
            const box = document.querySelector(`[data-square="${n}"]`).getBoundingClientRect();
            return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
        }""",
        square,
    )


def has_jumps(page, jumps):
    """As the Jumps tab lists them, once every change that was asked for has been answered."""
    page.evaluate("import('/page/server.js').then((server) => server.settled())")
    names = [f"{'Ladder' if e > s else 'Snake'} {s} → {e}" for s, e in sorted(jumps.items())]
    expect(page.locator("#jumps span")).to_have_text(names)


def finger(page):
    """Each touch carries its own time, so that a busy machine cannot turn a swipe into a hold."""
    session, began = page.context.new_cdp_session(page), time.time()

    def touch(kind, seconds, *points):
        event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": began + seconds}
        session.send("Input.dispatchTouchEvent", event)

    return touch


def drag(page, start, end, meanwhile=lambda: None):
    """With a finger that rests first on the phone, and with the mouse on the desktop."""
    page.locator("#board").scroll_into_view_if_needed()
    first, last = middle(page, start), middle(page, end)
    if page.screen == "phone":
        touch = finger(page)
        touch("Start", 0, first)
        expect(page.locator("#put-back")).to_be_visible()
        touch("Move", 0.45, last)
        meanwhile()
        touch("End", 0.6)
    else:
        page.mouse.move(**first)
        page.mouse.down()
        page.mouse.move(**last)
        meanwhile()
        page.mouse.up()


def add_jumps(page, jumps):
    press(page, "Jumps", "tab")
    for start, end in jumps.items():
        page.locator("#new-jump").get_by_label("From").fill(str(start))
        enter(page, "To", end)
        expect(page.locator("#new-jump").get_by_label("From")).to_have_value("")


def press(page, name, role="button"):
    target = page.get_by_role(role, name=name, exact=True).last
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if math.dist(place, getattr(page, "last_pressed", (-99, -99))) < 30:
        page.wait_for_timeout(550)  # or it would be a double click
    page.last_pressed = place
    target.tap() if page.screen == "phone" else target.click()


def choose(page, square):
    """By its place, as a user does: a reply that is on its way may draw the square again."""
    scroll = "(tile) => document.querySelector(tile).scrollIntoView({ block: 'nearest' })"
    page.evaluate(scroll, f'[data-square="{square}"]')
    (page.touchscreen.tap if page.screen == "phone" else page.mouse.click)(**middle(page, square))


def enter(page, label, value):
    box = page.get_by_label(label, exact=True).locator("visible=true").last
    box.fill(str(value))
    box.press("Enter")


def board_in(page, editor):
    """The board that the editor has kept for this page."""
    work = page.evaluate(
        "import('/page/server.js').then((s) => s.settled().then(() => s.state.view.work))"
    )
    return WorkStore(editor.folder).get(work).snapshot.board


def printed(page, program="pdftotext"):
    """What the program reads in the PDF that the open dialog makes."""
    if IN_FIREFOX:
        press(page, "Make the PDF")
        expect(page.locator("#toast")).to_contain_text(".pdf is among your downloads")
        pytest.skip("Playwright does not see Firefox's downloads")
    with page.expect_download() as download:
        press(page, "Make the PDF")
    command = [program, download.value.path(), *["-"] * (program == "pdftotext")]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
