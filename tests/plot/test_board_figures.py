"""Every figure of a board: what it shows, and that it stays readable on awkward boards."""

import itertools

import numpy as np
import pytest
from matplotlib.text import Text

from ladderlab import Board
from ladderlab.plot.artwork.board import shapes_of_jumps
from ladderlab.plot.figures import jumps, lengths, matrix, occupancy, players
from ladderlab.plot.figures.registry import groups
from ladderlab.plot.styling.saving import render
from ladderlab.plot.styling.tables import draw
from ladderlab.plot.styling.wording import spelt_out

DRAWINGS = {
    name: entry
    for name, entry in groups()["plot_board"].figures.items()
    if name not in ("moved_ends", "loaded_die", "convergence", "winning_chance")  # tested apart
    and not entry.animated
}
WALL = dict.fromkeys(range(20, 26), 12)
BOARDS = {
    "no jumps": Board(9, title='50% <b>off</b> & $x_1$ {"é"} ' * 3),
    "largest": Board(400, {n: (37 * n) % 397 + 1 for n in range(5, 400, 17)}),
    "sometimes": Board(30, WALL | {3: 27}),
    "never": Board(30, WALL),
    "too large": Board(1001, {5: 900}),
}


@pytest.fixture(scope="module")
def berry(shipped, tables_of):
    board = shipped("milton-bradley")
    return board, tables_of(board)


def drawn(name, board, tables):
    """From only the tables that the registry lists for it."""
    entry = DRAWINGS[name]
    return draw(entry.drawing, {table: tables[table] for table in entry.tables}, board=board)


def drawn_texts(figure, monkeypatch):
    """Each text that rendering really draws, with its box."""
    boxes, usual = {}, Text.draw

    def recording(text, renderer):
        if text.get_visible() and text.get_text().strip():
            boxes[text] = text.get_window_extent(renderer).padded(-1)
        usual(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", recording)
        render(figure)
    return [(text.get_text(), box) for text, box in boxes.items()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BOARDS)
def test_figures_state_the_rules_and_no_text_collides(name, tables_of, words_in, monkeypatch):
    board = BOARDS[name]
    for drawing in DRAWINGS:
        figure = drawn(drawing, board, tables_of(board))
        texts = drawn_texts(figure, monkeypatch)
        assert spelt_out(board.rules.describe()) in words_in(figure), drawing
        outside = [t for t, box in texts if figure.bbox.count_contains(box.corners()) < 4]
        pairs = itertools.combinations(texts, 2)
        collisions = [(a, b) for (a, one), (b, other) in pairs if one.overlaps(other)]
        assert (outside, collisions) == ([], []), drawing


@pytest.mark.parametrize(
    ("name", "drawing", "words"),
    [
        ("never", "lengths", "can never be finished"),
        ("never", "players", "can never be finished"),
        ("sometimes", "cumulative", "A player alone finishes only 22.69% of games"),
        ("sometimes", "removals", "may never end"),
        ("no jumps", "jump_uses", "no snakes or ladders"),
        ("too large", "board", "too large to draw"),
        ("too large", "sweep_map", "Not swept"),
    ],
)
def test_a_figure_says_what_it_cannot_show(name, drawing, words, tables_of, words_in):
    assert words in words_in(drawn(drawing, BOARDS[name], tables_of(BOARDS[name])))


def test_a_snake_has_its_eyes_on_its_start():
    eyes = [outline for outline, fill, _ in shapes_of_jumps(Board(9, {7: 3})) if fill == "white"]
    assert [(int(eye.real.mean()), int(eye.imag.mean())) for eye in eyes] == [(0, 2), (0, 2)]


def test_the_excerpts_are_the_rows_that_berry_shows(berry, words_in):
    words = words_in(matrix.matrix_excerpts(*berry))
    assert "snake 56 → 53. 52 53 54 55 56 67 from 50 1/6 2/6 1/6 1/6 0 1/6" in words
    assert "78 97 98 99 100 from 97 1/6 0 0 1/6 4/6 from 98 0 0 0 0 0" in words


def test_the_cloud_first_reaches_the_end_on_turn_seven(berry):
    board, tables = berry

    def tinted(turn):
        colours = occupancy.cloud_colours(board, tables["occupancy"])[turn]
        return set(np.flatnonzero(colours.min(axis=1) < 1) + 1)

    assert tinted(1) == {2, 3, 5, 6, 14, 38}
    assert 100 in tinted(7) - tinted(6)


def test_maps_have_the_first_square_across_and_the_second_up(berry, words_in):
    figure = jumps.sweep_map(*berry)
    assert figure.axes[0].images[0].get_array()[81, 79] == pytest.approx(2.194, abs=1e-3)
    assert "79 → 81, +2.19 turns" in words_in(figure)
    assert players.pair_wins(*berry).axes[0].images[0].get_array()[0, 99] == pytest.approx(1)


def test_the_length_curve_peaks_at_the_mode(berry):
    exact = lengths.lengths(*berry).axes[0].lines[0]
    assert exact.get_xdata()[np.argmax(exact.get_ydata())] == 20
