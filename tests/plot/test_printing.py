"""Themes, and the forms beyond one page."""

import io

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Wedge
from PIL import Image
from pypdf import PdfReader

from ladderlab import Board, InputError, plot
from ladderlab.plot.artwork.themes import CLASSIC, read_theme
from ladderlab.plot.printing.forms import MM, Measures
from ladderlab.plot.printing.printouts import pages_of
from ladderlab.plot.styling.saving import render

BOARD = Board(16, {2: 11, 15: 4}, special={7: {"miss_turns": 1}})


def pixels(page, dpi=36):
    page.set_dpi(dpi)
    return np.asarray(render(page)).astype(int)


def theme_from(text, tmp_path):
    (tmp_path / "mine.yaml").write_text(text)
    return read_theme(tmp_path / "mine.yaml")


def test_the_classic_file_holds_the_defaults():
    assert read_theme("classic") == CLASSIC


def test_the_ink_theme_has_no_colour():
    (page,) = pages_of(BOARD, None, "a4", read_theme("ink"))
    assert np.ptp(pixels(page), axis=2).max() == 0


@pytest.mark.parametrize("theme", ["classic", "carnival", "ink"])
def test_labels_stay_text(theme):
    labels = {2: "<b>1 & 2", 5: "$x^2$ 9%", 9: r"A long one: \frac{$1}{2$} <i>costs</i> 5% " * 3}
    pdf = plot.printout(Board(16, labels=labels), theme=theme, seconds_per_turn=None)
    text = "".join(PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split())
    assert all("".join(label.split()) in text for label in labels.values())


def test_a_theme_puts_pictures_behind_the_board_and_on_squares(tmp_path):
    for name in ("red", "lime", "blue"):
        Image.new("RGB", (8, 8), name).save(tmp_path / f"{name}.png")
    text = "background: red.png\npictures: {goal: lime.png, Miss turns: blue.png, 13: blue.png}"
    looks = "\nsnakes: {look: arrow}\nladders: {look: arrow}"
    (page,) = pages_of(BOARD, None, "a4", theme_from(text + looks, tmp_path))
    picture = pixels(page)

    def at(*place):
        x, y = page.axes[1].transData.transform(place)
        return tuple(picture[-round(y), round(x)])

    assert tuple(picture[2, 2]) == (255, 0, 0) and at(0.5, 3.5) == (0, 255, 0)
    assert at(1.25, 1.2) == at(3.5, 3.5) == (0, 0, 255)
    assert "miss a turn" not in [text.get_text() for text in page.axes[1].texts]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ink: #123456", "line 1, ink: .*put it in quotes"),
        ("squares: [white, gren]", "'gren' is not a colour"),
        ("snakes: {look: stripy}", "should be 'banded'"),
        ("backgrund: a.png", "did you mean 'background'"),
        ("pictures: {gaol: a.png}", "did you mean 'goal'"),
        ("\npictures: {5: a.png}", "line 2, pictures.5: no picture"),
        ("background: mine.yaml", "cannot be read as a picture"),
        ("", "keys and values"),
    ],
)
def test_a_mistake_in_a_theme_is_placed(text, message, tmp_path):
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        theme_from(text, tmp_path)


def test_the_tiles_of_a_poster_join_up(words_in):
    *tiles, card = pages_of(BOARD, None, "poster")
    assert len(tiles) == 4 and "How to play" in words_in(card)
    assert "under B1" in words_in(tiles[0]) and "glue over A2" in words_in(tiles[3])
    dpi, edge = 127, 14 * 5  # five pixels to a millimetre, and the margin
    first, right, below, _ = (pixels(tile, dpi) for tile in tiles)
    for one, other in (
        (first[100:-100, -edge - 10 : -edge + 10], right[100:-100, edge - 10 : edge + 10]),
        (first[-edge - 10 : -edge + 10, 100:-100], below[edge - 10 : edge + 10, 100:-100]),
    ):
        assert one.std() > 10 and abs(one - other).mean() < 0.1 * one.std()


def test_a_square_board_bleeds_and_keeps_its_words_inside_the_cut():
    theme, measures = read_theme("carnival"), Measures(side="20cm", bleed="0.125in")
    picture = pixels(pages_of(BOARD, None, "square", theme, measures)[0], dpi=50.8)
    assert picture.shape[:2] == (412, 412)  # two pixels to a millimetre
    rim = np.ones((412, 412), bool)
    rim[18:-18, 18:-18] = False
    assert (picture[rim] == (0x1D, 0x2B, 0x53)).all()
    pdf = plot.printout(BOARD, "square", side="20cm", bleed=3)
    trim = PdfReader(io.BytesIO(pdf)).pages[0].trimbox
    assert np.array(trim, float) / MM == pytest.approx([3, 3, 203, 203])
    assert pdf == plot.printout(BOARD, "square", side="20cm", bleed=3)


@pytest.mark.parametrize(
    ("rules", "degrees", "words"),
    [
        ({}, [60] * 6, "1 2 3 4 5 6."),
        ({"die": [0, 0, 4, 4, 4, 4]}, [120, 240], "0 4"),
        ({"die": "2d4"}, [90] * 4, "Spin 2 times"),
        ({"dice": [2, {1: 0.25, 3: 0.75}]}, [180, 180, 90, 270], "1 3"),
        ({"die": 500}, [], "No spinner can show this die"),
    ],
)
def test_the_spinner_has_the_chances_of_the_die(rules, degrees, words, words_in):
    (page,) = pages_of(Board(16, rules=rules), None, "counters")
    assert [w.theta2 - w.theta1 for w in page.findobj(Wedge)] == pytest.approx(degrees)
    assert words in words_in(page)


def pages_in(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


@pytest.mark.parametrize(
    ("measures", "millimetres", "pages"),
    [
        ({"width": 400, "height": "25cm"}, (400, 250), 1),
        ({"width": 300}, (300, 204), 1),  # six rows of ten, and the title
        ({"width": 100, "height": 100}, (100, 100), 2),
    ],
)
def test_a_shop_gets_any_size_and_every_label(measures, millimetres, pages):
    label = "Left the food uncovered in the sun all afternoon, and the flies got to it"
    made = pages_in(plot.printout(Board(60, columns=10, labels={7: label}), "shop", **measures))
    trim = made[0].trimbox
    assert np.array([trim.width, trim.height], float) / MM == pytest.approx(millimetres)
    assert len(made) == pages and label in " ".join(made[-1].extract_text().split())


def test_every_card_is_printed_between_cut_marks_with_its_back(words_in):
    luck = [{"count": 8, "move": 2, "label": "A tail wind"}, {"miss_turns": 1}]
    decks = {"luck": luck, "sea": [{}], "unused": [{}]}
    board = Board(16, special={3: {"draw": "luck"}, 9: {"draw": "sea"}}, cards=decks)
    faces, backs, last, last_back = pages_of(board, None, "cards")
    assert words_in(faces).count("A tail wind +2 Go forward 2 squares.") == 8
    assert "Miss your next turn" in words_in(faces) and words_in(backs).count("?1 Luck") == 9
    assert "Nothing happens" in words_in(last) and "?2 Sea" in words_in(last_back)
    cuts = np.unique([x for x, other in map(Line2D.get_xdata, faces.paper.lines) if x == other])
    assert np.diff(cuts) / MM == pytest.approx([63] * 3)
    face, back = (page.findobj(FancyBboxPatch)[0].get_bbox() for page in (last, last_back))
    assert (face.x0, face.y0) == pytest.approx((last.width - back.x1, back.y0))
    assert "?2 on 9: draw a card from sea" in words_in(pages_of(board, None, "rules_card")[0])


@pytest.mark.parametrize(
    ("text", "ladder", "snake"),
    [
        ("snakes: {look: arrow}\nladders: {look: arrow}", "forward arrow", "backward arrow"),
        ("snakes: {name: slide}\nladders: {name: rocket}", "rocket", "slide"),
    ],
)
def test_the_rules_call_jumps_what_the_theme_does(text, ladder, snake, tmp_path, words_in):
    rules = {"finish": "overshoot", "ladder_chance": 0}
    board = Board(16, {2: 11, 16: 4}, rules, special={7: {"repeat_move": True}, 8: {"move": -1}})
    words = words_in(pages_of(board, None, "rules_card", theme_from(text, tmp_path))[0])
    assert f"any {ladder} starts" in words and f"any {snake} starts" in words
    assert "snake" not in words and "ladder" not in words


def test_a_users_settings_change_no_saved_page(tmp_path):
    theme_from("font: monospace", tmp_path)
    (page,) = pages_of(BOARD, None, "a4", read_theme(tmp_path / "mine.yaml"))
    own = {"savefig.bbox": "tight", "text.hinting": "force_autohint", "font.monospace": "cmss10"}
    saved = []
    for settings in ({"text.hinting": "no_hinting"}, own):
        with mpl.rc_context(settings):
            page.savefig(file := io.BytesIO(), format="png", dpi=50)
        saved.append(file.getvalue())
    assert saved[0] == saved[1] and Image.open(file).size == (413, 584)


def test_a_card_does_not_try_to_time_games_that_outlast_their_players():
    rules = {"meeting": "capture", "start": 1, "die": {1: 1, 2: 10**6}}
    board = Board(20, {4: 12}, rules, special={5: {"hold": "rescue", "move": 3}})
    assert "over 5,000 rounds" in pages_in(plot.printout(board, "rules_card"))[0].extract_text()


def test_each_seat_gets_a_counter_for_each_token(shipped, words_in):
    (page,) = pages_of(shipped("ur"), None, "counters")
    assert [words_in(page).count(symbol) for symbol in "●■▲"] == [14, 14, 0]  # in two sizes
