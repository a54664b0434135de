"""Mouse, finger and keys on every track: nothing changes unless it was meant."""

import cmath
import math

import pytest
from editor_page import (
    IN_FIREFOX,
    add_jumps,
    board_in,
    choose,
    drag,
    enter,
    finger,
    has_jumps,
    middle,
    on_a_phone,
    on_both,
    press,
    shows,
)
from playwright.sync_api import expect

from ladderlab import Board, analyse, read_board, write_board
from ladderlab.boards.layout import Layout

pytestmark = pytest.mark.system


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
    has_jumps(page, {90: 50})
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


@pytest.mark.parametrize(
    ("page", "track"),
    [("desktop", "spiral"), ("phone", "ring"), ("phone", "winding")],
    indirect=["page"],
)
def test_jumps_are_drawn_shaded_and_marked_on_a_track(page, editor, track):
    enter(page, "Squares", 24)
    page.get_by_label("Track").select_option(track)
    press(page, "Rules", "tab")
    enter(page, "Die", 2)
    shows(page, board := Board(24, rules={"die": 2}))
    assert board_in(page, editor).track == track

    def shaded():
        mean = analyse(board.with_jumps({15: 4})).mean
        expect(page.locator('[data-mean="4"]')).to_have_text(f"{mean:.1f}")
        expect(page.locator("#ghost .skin")).to_have_count(2)

    drag(page, 15, 4, shaded)
    has_jumps(page, {15: 4})
    drag(page, 16, 7)
    expect(page.locator("#warning")).to_contain_text("The snakes on 15 and 16 block the way")
    outline = page.locator('[data-square="16"]').get_attribute("points")
    expect(page.locator('[data-cause="16"]')).to_have_attribute("points", outline)

    points = Layout.of(Board(24, track=track)).points
    choose(page, 1)
    page.locator("#board").press("Enter")
    for step in points[2:] - points[1:-1]:  # the arrows follow the track round its bends
        way = ["Right", "Up", "Left", "Down"][round(cmath.phase(step) / (math.pi / 2))]
        page.keyboard.press(f"Arrow{way}")
    page.keyboard.press("Enter")
    has_jumps(page, {1: 24, 15: 4, 16: 7})


def test_a_body_is_taken_where_it_crosses_the_hole_of_a_ring(page):
    enter(page, "Squares", 40)
    page.get_by_label("Track").select_option("ring")
    shows(page, Board(40))
    has_jumps(page, {})
    x = Layout.of(Board(40, track="ring")).points.real
    above = min(range(18, 32), key=lambda square: abs(x[square] - x[4]))
    drag(page, 4, above)
    has_jumps(page, {4: above})
    foot, top, along = (middle(page, square) for square in (4, above, 6))
    page.mouse.move((foot["x"] + top["x"]) / 2, y := (foot["y"] + top["y"]) / 2)
    page.mouse.down()
    page.mouse.move((top["x"] - foot["x"]) / 2 + along["x"], y)
    page.mouse.up()
    has_jumps(page, {6: above - 2})


def test_a_boards_own_places_outlast_edits_and_other_tracks(page, editor):
    places = tuple((n, n % 2 * 1.5) for n in range(8))
    write_board(Board(8, track=places), editor.folder / "zigzag.yaml")
    press(page, "Open")
    press(page, "zigzag.yaml")
    shows(page, Board(8))
    drag(page, 2, 6)
    has_jumps(page, {2: 6})
    page.locator("#board").press("Enter")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    has_jumps(page, {2: 7})
    enter(page, "Squares", 9)
    expect(page.locator("#toast")).to_contain_text("choose another “Track” first")
    for track in ("rows", "its own"):
        page.get_by_label("Track").select_option(label=track)
        expect(page.get_by_label("Columns")).to_be_enabled(enabled=track == "rows")
    assert board_in(page, editor).track == places
