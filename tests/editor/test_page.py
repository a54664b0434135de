"""A user's work in the browser, on a phone and on a desktop, checked against the library.

With TEST_BROWSER=firefox the desktop tests run in Firefox.
"""

import math
import os
import re
import subprocess
import sys
import time

import pytest
from browsing import SCREENS, chromium, firefox, new_page, overflows
from editing import Editor
from playwright.sync_api import expect
from project import CHECKOUT

from ladderlab import Board, analyse, analyse_race, read_board
from ladderlab.analysis.excitement import analyse_excitement
from ladderlab.design.geometry import untidy_jumps

pytestmark = pytest.mark.system
IN_FIREFOX = os.environ.get("TEST_BROWSER") == "firefox"
TITLE, LABEL = "<img src=x> & $1", "<b>Mud</b>"
HOLD_TWO_REPLIES = """() => {
    const plain = fetch;
    window.held = [];
    window.fetch = async (address, { signal, ...options }) => {
        const reply = await plain(address, options);
        if (address.includes("figures") && held.length < 2) {
            await new Promise((release) => (document.body.dataset.held = held.push(release)));
        }
        return reply;
    };
}"""
PATIENCE = 40_000  # milliseconds, for a busy machine
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with firefox() if IN_FIREFOX else chromium() as started:
        yield started


@pytest.fixture(scope="module")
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
    target = page.locator(f'[data-square="{square}"]')
    target.tap(force=True) if page.screen == "phone" else target.click(force=True)


def enter(page, label, value):
    box = page.get_by_label(label, exact=True).locator("visible=true").last
    box.fill(str(value))
    box.press("Enter")


@on_both
def test_from_an_empty_board_to_a_saved_file_and_a_pdf(page, editor, tmp_path):
    enter(page, "Title", TITLE)
    press(page, "Rules", "tab")
    enter(page, "Squares", 36)
    page.get_by_label("A roll past the last square").select_option("bounce")
    board = Board(36, rules={"finish": "bounce"})
    shows(page, board)
    drag(page, 3, 16)
    drag(page, 33, 9)
    shows(page, board := board.with_jumps({3: 16, 33: 9}))

    def shaded():
        for square in (10, 22, 30):
            mean = analyse(board.with_jumps({3: square, 33: 9})).mean
            expect(page.locator(f'[data-mean="{square}"]')).to_have_text(f"{mean:.1f}")
        fills = (page.locator(f'[data-square="{n}"]').get_attribute("style") for n in (10, 30))
        assert [re.search(r"--(\w+)", fill)[1] for fill in fills] == ["longer", "shorter"]
        expect(page.locator("[data-shortest]")).to_have_attribute("data-shortest", "36")

    drag(page, 16, 22, shaded)
    shows(page, board := board.with_jumps({3: 22, 33: 9}))
    press(page, "Undo")
    shows(page, board.with_jumps({3: 16, 33: 9}))
    expect(page.locator("#turns-before")).to_contain_text(f"{analyse(board).mean:.2f}")
    press(page, "Redo")
    shows(page, board)

    press(page, "Square", "tab")
    choose(page, 12)
    enter(page, "Label", LABEL)
    enter(page, "misses turns", 2)
    enter(page, "Players", 3)
    board = Board(36, board.jumps, board.rules, special={12: {"miss_turns": 2}})
    shows(page, board)
    exact, race = analyse(board), analyse_race(board, 3)
    for name, words in {
        "length.std": f"{exact.std:.2f}",
        "length.median": f"{exact.median}",
        "race.minutes": f"{race.rolls.mean / 6:.1f}",
        "race.most": re.compile("for 3 players at 10 seconds a roll"),
        "excitement.lead_changes": f"{analyse_excitement(board).lead_changes:.2f}",
        "crowd.lead_changes": re.compile(r"≈[\d.]+ ± [\d.]+"),
    }.items():
        expect(figure(page, name)).to_have_text(words)
    expect(page.locator("#crowd h2")).to_have_text("Excitement, for 3 simulated")
    expect(page.locator("#seats b")).to_have_text([f"{chance:.2%}" for chance in race.seat_wins])

    page.reload()
    shows(page, board)
    expect(page.locator("#writing")).to_contain_text(LABEL)
    press(page, "Save")
    enter(page, "File name", page.screen)
    expect(page.locator("#file")).to_have_text(f"{page.screen}.yaml")
    saved = read_board(editor.folder / f"{page.screen}.yaml")
    assert (saved, saved.title, saved.labels) == (board, TITLE, {12: LABEL})

    press(page, "Print")
    if IN_FIREFOX:  # whose downloads Playwright does not see
        press(page, "Make the PDF")
        expect(page.locator("#toast")).to_contain_text("desktop.pdf is among your downloads")
        return
    with page.expect_download() as download:
        press(page, "Make the PDF")
    command = ["pdftotext", download.value.path(), "-"]
    assert TITLE in subprocess.run(command, check=True, capture_output=True, text=True).stdout


@on_both
def test_by_keyboard_alone(page, editor):
    def keys(names):
        for name in names.split():
            page.keyboard.press(name)

    def tab_to(selector):
        for _ in range(60):
            if page.evaluate("(s) => document.activeElement.matches(s)", selector):
                return
            keys("Tab")
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#board")
    keys("ArrowRight Enter ArrowUp ArrowUp")
    mean = analyse(Board(100, {2: 22})).mean
    expect(page.locator("#readout")).to_contain_text(f"2 → 22: the mean would be {mean:.2f}")
    keys("Enter")
    shows(page, Board(100, {2: 22}))
    keys("Enter ArrowUp Escape Enter ArrowUp ArrowUp Enter")
    shows(page, Board(100, {2: 42}))
    keys("p")
    expect(page.locator("#drawn .pin")).to_have_count(1)
    keys("Delete")
    shows(page, Board(100))
    keys("Control+z")
    tab_to("[role=tab]")
    keys("ArrowRight ArrowRight")
    tab_to("[name=die]")
    keys("2 d 6 Control+s")  # a box that is still being typed in is saved too
    expect(page.locator("#save-dialog")).to_be_visible()
    keys("Control+a")
    page.keyboard.type(f"keys-{page.screen}\n")
    expect(page.locator("#file")).to_have_text(f"keys-{page.screen}.yaml")
    assert read_board(editor.folder / f"keys-{page.screen}.yaml") == Board(
        100, {2: 42}, {"die": "2d6"}
    )


@on_both
def test_refusals_and_traps(page):
    press(page, "Rules", "tab")
    enter(page, "Die", 2)
    enter(page, "Squares", 9)
    shows(page, Board(9, rules={"die": 2}))
    choose(page, 5)
    press(page, "Square", "tab")
    press(page, "Draw a jump from here")
    choose(page, 1)
    drag(page, 6, 2)
    expect(page.locator("#warning")).to_contain_text("can never be finished")
    expect(page.locator("#warning")).to_contain_text("The snakes on 5 and 6 block the way")
    marked = page.eval_on_selector_all("[data-cause]", "all => all.map((t) => +t.dataset.cause)")
    assert marked == [5, 6]

    reason = "Square 5 already starts a snake to 1"
    drag(page, 6, 5, lambda: expect(page.locator("#readout")).to_contain_text(reason))
    expect(page.locator("#toast")).to_contain_text(reason)
    enter(page, "Squares", 4)
    expect(page.locator("#toast")).to_contain_text("off the board")
    expect(page.get_by_label("Squares", exact=True)).to_have_value("9")


def test_a_late_reply_neither_blocks_nor_overwrites(page):
    page.evaluate(HOLD_TWO_REPLIES)
    drag(page, 3, 60)
    expect(page.locator("body")).to_have_attribute("data-held", "2")
    drag(page, 98, 5)
    shows(page, board := Board(100, {3: 60, 98: 5}))
    page.evaluate("held.forEach((release) => release())")
    page.wait_for_timeout(300)
    assert figure(page, "length.mean").inner_text() == f"{analyse(board).mean:.2f}"


def test_the_designer_can_be_cancelled_and_fills_in_around_a_pin(page, editor):
    drag(page, 4, 37)
    drag(page, 90, 50)
    shows(page, drawn := Board(100, {4: 37, 90: 50}))
    press(page, "Pin Snake 90 → 50")
    press(page, "Designer", "tab")
    enter(page, "Players", 4)
    expect(page.locator("#cancel")).to_be_disabled()
    press(page, "Fill in the board")
    page.locator("#cancel").dblclick(delay=60)
    expect(page.locator("#outcome")).to_contain_text("Cancelled")
    assert not editor.ask("view")["view"]["design"]["running"]
    shows(page, drawn)
    press(page, "Fill in the board")
    # A first search compiles its kernels.
    expect(page.locator("progress")).to_have_attribute("value", re.compile("."), timeout=300_000)
    expect(page.locator("#outcome")).to_contain_text("The new board takes", timeout=300_000)
    jumps = {jump["start"]: jump["end"] for jump in editor.ask("view")["view"]["jumps"]}
    assert jumps[90] == 50 and len(jumps) >= 10
    assert not list(untidy_jumps(Board(100, jumps)))
    assert analyse_race(Board(100, jumps), 4).mean_turns / 6 == pytest.approx(15, abs=0.075)
    press(page, "Undo")
    shows(page, drawn)


def test_opening_files_and_being_asked_before_one_is_replaced(page, editor):
    press(page, "Open")
    sent = {"name": "attic.csv", "mimeType": "text/csv", "buffer": b"from,to\n4,14\n97,78\n"}
    page.locator("[type=file]").set_input_files(sent)
    press(page, "Open the file")
    shows(page, board := Board(100, {4: 14, 97: 78}))
    expect(page.locator("#toast")).to_contain_text("Assumed: 100 squares")
    (theirs := editor.folder / "attic.yaml").write_text("squares: 9\n")
    press(page, "Save")
    page.get_by_label("File name").press("Enter")
    expect(page.locator("#save-dialog")).to_contain_text("attic.yaml already exists")
    assert theirs.read_text() == "squares: 9\n"
    press(page, "Replace it")
    expect(page.locator("#file")).to_have_text("attic.yaml")
    assert read_board(theirs) == board
    assert theirs.with_stem("attic-old").read_text() == "squares: 9\n"

    press(page, "Open")
    press(page, "goose")
    expect(page.locator("#title")).to_have_value("The Game of the Goose")
    enter(page, "Players", 4)
    expect(figure(page, "race.method")).to_have_text("simulated")
    expect(page.locator("#race .headline")).to_have_text(re.compile(r"about \d+\.\d minutes"))
    expect(figure(page, "race.interval")).to_have_text(re.compile(r"≈[\d.]+ ± [\d.]+"))


@on_a_phone
def test_a_swipe_scrolls_and_only_a_finger_that_rests_first_drags(page):
    page.set_viewport_size({"width": 320, "height": 640})
    drag(page, 4, 37)
    has_jumps(page, {4: 37})
    for square in (37, 12):  # the end of a ladder, and nothing
        page.evaluate("scrollTo(0, 0)")
        touch, at = finger(page), middle(page, square)
        touch("Start", 0, at)
        for step in range(1, 6):
            touch("Move", 0.03 * step, at | {"y": at["y"] - 25 * step})
        touch("End", 0.3)  # at rest, so that the page does not glide on
        page.wait_for_function("() => scrollY > 50")
    has_jumps(page, {4: 37})
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#save")).to_be_in_viewport(ratio=1)


def test_a_click_that_slips_only_chooses_and_a_body_moves_its_jump(page):
    edge = page.locator('[data-square="15"]').bounding_box()
    x, y = edge["x"] + edge["width"] - 2, edge["y"] + edge["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 4, y)
    page.mouse.up()
    expect(page.locator("#selected")).to_have_value("15")
    has_jumps(page, {})
    drag(page, 85, 5)
    has_jumps(page, {85: 5})
    drag(page, 45, 47)
    has_jumps(page, {87: 7})


@on_both
def test_a_double_click_acts_once(page):
    add_jumps(page, {3: 30, 40: 8, 60: 20})
    remove = page.get_by_label("Remove Ladder 3 → 30")
    remove.scroll_into_view_if_needed()
    box = remove.bounding_box()
    at = {"x": box["x"] + 20, "y": box["y"] + 10}
    if IN_FIREFOX:  # whose driver counts no clicks, so the page goes by their times
        page.mouse.dblclick(**at, delay=100)
        has_jumps(page, {40: 8, 60: 20})
        return
    touch = page.screen == "phone" and finger(page)
    for count in (1, 2):
        if touch:
            touch("Start", 0.15 * count, at)
            touch("End", 0.15 * count + 0.05)
        else:
            page.mouse.move(**at)
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
        has_jumps(page, {40: 8, 60: 20})  # so another row is under the second click


def test_a_slow_click_straight_after_typing_is_not_lost(page):
    drag(page, 90, 50)
    choose(page, 90)
    label = "Forgot to wash behind the ears, and was sent back upstairs before supper"
    page.get_by_label("Label", exact=True).fill(label)
    page.locator("#touching").get_by_label("Pin Snake 90 → 50").hover()
    page.mouse.down()
    page.wait_for_timeout(100)
    expect(page.locator("#key")).to_have_text(f"A (90) {label}")
    page.mouse.up()
    expect(page.locator("#drawn .pin")).to_have_count(1)


def test_a_move_that_is_given_up_changes_nothing(page):
    add_jumps(page, {40: 8})
    press(page, "Move Snake 40 → 8")
    press(page, "Cancel")
    add_jumps(page, {3: 30})
    has_jumps(page, {3: 30, 40: 8})
    press(page, "Move Ladder 3 → 30")
    enter(page, "To", 31)
    has_jumps(page, {3: 31, 40: 8})
    press(page, "Square", "tab")
    choose(page, 40)
    press(page, "Move Snake 40 → 8")
    page.get_by_label("Label", exact=True).click()
    choose(page, 55)
    expect(page.locator("#selected")).to_have_value("55")
    has_jumps(page, {3: 31, 40: 8})


def test_typing_acts_at_once_and_undo_takes_back_the_last_action(page):
    drag(page, 40, 8)
    page.get_by_label("Squares", exact=True).fill("64")
    shows(page, board := Board(64, {40: 8}))
    press(page, "Rules", "tab")
    (again := page.get_by_label("Roll again after")).press_sequentially("6")
    shows(page, board.with_rules(extra_roll_on=6))
    again.press("Control+z")
    shows(page, board)
    expect(again).to_have_value("")
    again.press_sequentially("x")
    expect(page.locator("#toast")).to_contain_text("“Roll again after” cannot be x")
    again.press("Control+z")
    expect(again).to_have_value("")
    enter(page, "Players", 1)
    press(page, "Undo")
    expect(page.locator("#toast")).to_have_text("Undid the change to “Players”.")
    expect(page.locator("#race [name=players]")).to_have_value("2")
    shows(page, board)


@on_both
def test_unsaved_work_is_found_under_open_and_can_be_discarded(page):
    page.on("dialog", lambda question: question.accept())
    enter(page, "Title", title := f"Never saved on the {page.screen}")
    press(page, "Open")
    press(page, "store")
    shows(page, store := read_board("store"))
    enter(page, "Squares", 110)
    expect(page.locator("#file")).to_contain_text("unsaved changes")
    press(page, "Discard")
    shows(page, store)
    press(page, "Open")
    page.locator("#unsaved b", has_text=title).click()
    expect(page.locator("#title")).to_have_value(title)
    press(page, "Open")
    press(page, f"Discard {title}")
    expect(page.locator("#unsaved b", has_text=title)).to_have_count(0)


def test_a_page_carries_on_with_its_own_board_after_a_restart(browser, tmp_path):
    with new_page(browser, "desktop") as page:
        sent = []
        page.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
        with Editor(tmp_path) as first:
            page.goto(first.site)
            expect(page.locator("#trouble")).to_contain_text("lacks the secret")
            page.evaluate("(address) => location.assign(address)", first.address)
            shows(page, Board(100))
            drag(page, 3, 60)
            press(page, "Save")
            enter(page, "File name", "mine")
            expect(page.locator("#file")).to_have_text("mine.yaml")
            first.process.kill()
        drag(page, 98, 5)
        expect(page.locator("#trouble")).to_contain_text("Your work is kept")
        with Editor(tmp_path, "store", port=None) as second:
            assert second.address == first.address
            expect(page.locator("#trouble")).to_be_hidden()
            drag(page, 98, 5)
            shows(page, Board(100, {3: 60, 98: 5}))
            page.reload()
            shows(page, Board(100, {3: 60, 98: 5}))
            assert not any(first.secret in each for each in sent if "/api/" in each)
            assert not page.context.cookies()
            page.close()
        page.errors[:] = [error for error in page.errors if "Failed to load" not in error]


def test_it_works_from_an_installed_wheel_and_asks_no_other_server(browser, tmp_path):
    site, pip = tmp_path / "site", [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "install", "--no-deps", CHECKOUT, "--target", site], check=True)
    with (site / "ladderlab/editor/page/main.js").open("a") as script:
        script.write("document.body.id = 'installed';")
    with Editor(tmp_path, "store", site=site) as editor, new_page(browser, "desktop") as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(editor.address)
        shows(page, read_board("store"))
        expect(page.locator("body")).to_have_id("installed")
        assert all(url.startswith(editor.site) for url in asked)
