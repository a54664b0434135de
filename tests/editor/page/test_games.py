"""Cards, head starts, several tokens and the designer, checked against the library."""

import re
from dataclasses import replace

import pytest
from editor_page import (
    board_in,
    choose,
    drag,
    enter,
    figure,
    middle,
    on_a_phone,
    press,
    printed,
    shows,
)
from playwright.sync_api import expect

from ladderlab import Board, analyse, analyse_race, read_board, write_board
from ladderlab.design.geometry import untidy_jumps

pytestmark = pytest.mark.system


@on_a_phone
def test_a_deck_is_made_drawn_from_changed_printed_and_removed(page, editor):
    def card(refusal=None, **boxes):
        for name, value in boxes.items():
            page.locator(f"#card-dialog [name={name}]").fill(str(value))
        press(page, "Keep the card")
        dialog = expect(page.locator("#card-dialog"))
        dialog.to_contain_text(refusal) if refusal else dialog.to_be_hidden()

    def with_deck(*cards):
        return Board(100, cards={"luck": cards}, special={12: {"draw": "luck"}})

    press(page, "Cards", "tab")
    press(page, "New deck")
    card("“Copies” cannot be many", deck="1, 2", label="<i>Wind</i>", count="many", move=4)
    card(count=3)
    press(page, "Add a card to 1, 2")
    card(miss_turns=1)
    rows = ["3 × <i>Wind</i>: go on 4", "1 × miss a turn"]
    expect(page.locator(".deck span")).to_have_text(rows)
    press(page, "Square", "tab")
    choose(page, 12)
    page.get_by_label("draws a card from").select_option("1, 2")
    shows(page, with_deck({"count": 3, "move": 4}, {"miss_turns": 1}))
    press(page, "Cards", "tab")
    press(page, "Change <i>Wind</i>: go on 4")
    card(move="", go_to=50)
    press(page, "Remove miss a turn")
    expect(page.locator(".deck li")).to_have_count(1)
    press(page, "Rename 1, 2")
    enter(page, "Deck", "Luck")
    expect(page.locator(".deck")).to_contain_text("Luck3 cards, drawn on 12.")
    shows(page, with_deck({"go_to": 50}))
    press(page, "Remove deck Luck")
    shows(page, Board(100))
    press(page, "Undo")
    expect(page.locator("#toast")).to_have_text("Undid the change to the deck 'Luck'.")
    press(page, "Print the cards")
    assert printed(page).count("<i>Wind</i>") == 3


def test_head_starts_are_marked_change_the_seats_and_go_to_a_print_shop(page):
    press(page, "Rules", "tab")
    enter(page, "Head starts", "0, 5")
    race = analyse_race(Board(100, rules={"starts": [0, 5]}), 2)
    expect(page.locator("#seats b")).to_have_text([f"{chance:.2%}" for chance in race.seat_wins])
    expect(page.locator("#writing .tinted")).to_have_text(["Player 1", "Player 2+"])
    expect(page.locator("#key")).to_contain_text("5 Player 2+ starts here")
    press(page, "Print")
    page.get_by_label("What to print").select_option("shop")
    page.get_by_label("Width").fill("20 in")
    enter(page, "Height", 12)
    expect(page.locator("#print-dialog")).to_contain_text("“Height” cannot be 12; give 10 to 200")
    page.get_by_label("Height").fill("12 in")
    size = re.search(r"size: +([\d.]+) x ([\d.]+)", printed(page, "pdfinfo")).groups()
    inches = [float(points) / 72 - 6 / 25.4 for points in size]  # less the bleed
    assert inches == pytest.approx([20, 12], abs=0.01)


def test_boards_of_several_tokens_show_their_races_and_are_saved_whole(page, editor):
    def has_the_race_of(board, players):
        race = analyse_race(board, players, policies="greedy", games=50_000)
        seats = [seat.text(percent=True) for seat in race.seat_estimates]
        expect(page.locator("#seats b")).to_have_text(seats)
        expect(figure(page, "race.minutes")).to_have_text(f"{race.minutes(10):.1f}")

    analyse_race(ur := read_board("ur"), policies="greedy", games=1)  # compiled only once
    enter(page, "Players", 3)
    press(page, "Rules", "tab")
    enter(page, "Tokens each", 2)
    has_the_race_of(Board(100, rules={"tokens": 2}), 3)
    press(page, "Open")
    press(page, "ur")
    has_the_race_of(ur, 2)
    expect(figure(page, "race.note")).to_contain_text("is greedy")
    expect(figure(page, "excitement.lead_changes")).to_have_text(re.compile(r"≈\d\.\d+ ± "))
    expect(page.locator("#length")).to_contain_text("measured only as a race")
    assert len({middle(page, square)["y"] for square in range(1, 22)}) == 3
    assert page.locator("#way polygon").count() > 4 * 14  # a line and an arrowhead for each step
    enter(page, "Players", 3)
    expect(page.locator("#toast")).to_contain_text("paths for only 2")
    drag(page, 10, 14, lambda: expect(page.locator("#readout")).to_contain_text("not shaded"))
    has_the_race_of(ur := ur.with_jumps({10: 14}), 2)
    press(page, "Designer", "tab")
    expect(page.locator("#no-designer")).to_be_visible()
    press(page, "Save")
    enter(page, "File name", "our-ur")
    expect(page.locator("#file")).to_have_text("our-ur.yaml")
    assert read_board(editor.folder / "our-ur.yaml").as_dict() == ur.as_dict()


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


def test_the_designer_keeps_track_and_cards_and_chooses_head_starts(page, editor):
    decks = {"luck": [{"move": 2}, {"move": -2}], "spare": [{"miss_turns": 1}]}
    board = Board(40, {}, {"starts": [3, 0]}, special={9: {"draw": "luck"}}, cards=decks)
    write_board(board := replace(board, track="spiral"), editor.folder / "snail.yaml")
    press(page, "Open")
    press(page, "snail.yaml")
    press(page, "Designer", "tab")
    page.get_by_text("Kind and fair").click()
    for label, value in {
        "Aim for": 4,
        "Ladders' length": "4 to 12",
        "Snakes' length": "3, 15",
        "Setbacks in a game": 2,
        "Squares lost at once": 9,
    }.items():
        page.get_by_label(label).fill(str(value))
    enter(page, "Gap in chances, in %", 1)
    expect(page.locator("#outcome")).to_contain_text("Head starts: 0, ", timeout=300_000)
    made = board_in(page, editor)
    assert (made.track, made.cards, made.special) == ("spiral", board.cards, board.special)
    assert made.ladders and all(4 <= end - start <= 12 for start, end in made.ladders.items())
    assert made.snakes and all(3 <= start - end <= 9 for start, end in made.snakes.items())
    assert analyse(made).setbacks <= 2 and analyse_race(made, 2).seat_gap <= 0.01
    expect(page.locator("#outcome")).to_contain_text(f"back {analyse(made).setbacks:.2f} times")
    press(page, "Undo")
    assert board_in(page, editor) == board
