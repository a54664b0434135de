"""What the report says, on the stored results that have a brief, a maze and campaigns."""

import html
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from project import CHECKOUT

from ladderlab import Rules, read_board
from ladderlab.analysis.overview import model_title
from ladderlab.plot.styling import style
from ladderlab.plot.styling.saving import save
from ladderlab.plot.styling.wording import quantity_in_words, spelt_out
from ladderlab.report.board_listings import _notes
from ladderlab.report.board_svg import board_svg
from ladderlab.report.contents import all_listings
from ladderlab.report.report import report_page
from ladderlab.report.results import Results


@pytest.fixture(scope="module")
def words():
    root = CHECKOUT / "tests/release/v1/results"
    results = Results(root, sorted(root.rglob("*.parquet")))
    page = report_page(results, all_listings(results))
    return " ".join(html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", "", page)).split())


def test_no_word_of_the_trade_comes_unexplained(words):
    body = words[words.index("This page tells") :]
    assert re.search(r"brief.*", body)[0].startswith("brief is a wish list")
    assert re.search(r"campaign.*", body)[0].startswith("campaign tries many boards")
    assert not re.search(r"start \d|finish (stay|overshoot|bounce)|die 1–|minutes_p|\bp90", body)


def test_two_counts_of_one_maze_are_explained(words):
    assert "whether or not play can lead to it" in words and "call a position a “vertex”" in words


def test_minutes_come_with_their_players_and_pace(words):
    assert re.search(r"takes about \d+ (min|s) for 2 players at \d+ seconds a roll", words)
    assert re.search(r"two players \(2\): .{0,100} at \d+ seconds a roll", words)
    said = quantity_in_words("minutes_p90", {"players": [3, 5], "seconds_per_turn": 7.5})
    assert said == "minutes that 90% of games stay within, for 3 to 5 players at 7.5 seconds a roll"


def test_the_page_holds_no_letter_that_html_forbids():
    root = CHECKOUT / "tests/release/v1/results"
    results = Results(root, sorted(root.rglob("*.parquet")))
    listings = all_listings(results)
    listings["boards"] = replace(listings["boards"], caption="a\x08b\ufffec")
    assert "a\ufffdb\ufffdc" in report_page(results, listings)


def test_rules_are_spelt_out():
    rules = Rules(start=10, finish="bounce", die="2d6", enter_on=[2, 12], meeting="swap")
    assert spelt_out(rules.describe()) == (
        "start on square 10, bounce back from the end, 2 dice of 6 sides, "
        "roll 2 or 12 to leave the start, landing on a player swaps places"
    )


def test_coins_are_called_coins():
    assert "4 coins," in spelt_out(read_board("ur").rules.describe())
    five = Rules(die=dict(enumerate([1, 5, 10, 10, 5, 1])))
    assert spelt_out(five.describe()).endswith("5 coins")
    assert spelt_out(Rules(die=[0, 1, 1, 2, 3]).describe()).endswith("die with faces 0 1 1 2 3")


def test_a_model_has_a_title():
    assert model_title("pig", "Pig. Roll or hold.", {"goal": 50}) == "Pig, goal 50"
    given = {"put_back": True, "most_dice": 2}
    assert (
        model_title("x", "\nCandy Land, with cards.", given) == "Candy Land, put back, most dice 2"
    )
    assert model_title("my-game", None, {}) == model_title("my_game", "long " * 20, {}) == "My Game"


def test_a_preview_keeps_the_colour_of_each_thin_line(tmp_path):
    figure, axes = style.new_figure("Seats", "A footer")
    for length, colour in enumerate(style.PALETTE, 1):
        axes.plot([0, length**2], [length, length + 0.5], color=colour, linewidth=1.5)
    save(figure, [tmp_path / "seats.webp"])
    kept = {colour for _, colour in Image.open(tmp_path / "seats.webp").convert("RGB").getcolors()}
    assert set(map(ImageColor.getrgb, style.PALETTE)) <= kept


def test_the_widgets_show_special_squares(shipped):
    drawing = ElementTree.fromstring(board_svg(shipped("goose")))
    signs = [text.text for text in drawing.find("g[@class='numbers signs']")]
    assert (len(signs), signs.count("⚓"), signs.count("⊘")) == (16, 2, 1)


def test_a_caption_leaves_out_the_solvers_reasons():
    note = "Not solved, as its joint chain has 4,879,681 states, and exact_states is 2,000,000."
    (said,) = _notes([{"players": n, "method": "simulated", "note": note} for n in (4, 5)])
    assert (
        said == "With 4 to 5 playing: The game is too large to solve exactly, so it is simulated."
    )


def test_a_preview_keeps_a_pale_fill_and_a_smooth_scale(tmp_path):
    def preview(draw):
        style.use_style()
        figure, axes = style.new_figure("A title", "A footer")
        draw(axes)
        save(figure, [tmp_path / "figure.webp"])
        with Image.open(tmp_path / "figure.webp") as picture:
            return np.asarray(picture.convert("RGB"))[picture.height // 2]

    assert preview(lambda axes: axes.set_facecolor("#f3ead3"))[400].tolist() == [0xF3, 0xEA, 0xD3]
    ramp = preview(lambda axes: axes.imshow([np.arange(100)], aspect="auto"))
    assert len(np.unique(ramp, axis=0)) > 80
