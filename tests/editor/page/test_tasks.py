"""A user's work in the browser, on a phone and on a desktop, checked against the library."""

import re
import subprocess
import sys

import pytest
from browsing import new_page
from editing import Editor
from editor_page import choose, drag, enter, figure, on_both, press, printed, shows
from playwright.sync_api import expect
from project import CHECKOUT

from ladderlab import Board, analyse, analyse_race, read_board
from ladderlab.analysis.excitement import analyse_excitement

pytestmark = pytest.mark.system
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
    assert TITLE in printed(page)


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


def test_opening_files_and_being_asked_before_one_is_replaced(page, editor):
    press(page, "Open")
    sent = {"name": "attic.csv", "mimeType": "text/csv", "buffer": b"from,to\n4,14\n97,78\n"}
    page.locator("[type=file]:visible").set_input_files(sent)
    press(page, "Open the file")
    shows(page, board := Board(100, {4: 14, 97: 78}))
    expect(page.locator("#toast")).to_contain_text("Assumed: 100 squares")
    (theirs := editor.folder / "attic.yaml").write_text("squares: 9\n")
    press(page, "Save")
    page.get_by_label("File name").locator("visible=true").press("Enter")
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
