"""A board's track: how it is typed, that it changes no game, and where its squares lie."""

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial import KDTree

from ladderlab import Board, InputError, read_board, write_board
from ladderlab.boards.layout import Layout
from ladderlab.formats.documents import Document
from ladderlab.workflow.study import Study

RIBBONS = ["winding", "spiral", "ring"]
HOOK = [[0, 0], [1, 0], [2, 0.5], [2, 1.5]]


@pytest.mark.parametrize("suffix", ["yaml", "json"])
@pytest.mark.parametrize("track", ["rows", *RIBBONS, HOOK])
def test_a_track_is_kept_and_changes_no_game(tmp_path, track, suffix):
    plain, board = Board(4, {2: 3}), Board(4, {2: 3}, track=track)
    write_board(board, path := tmp_path / f"board.{suffix}")
    assert read_board(path).track == Board.from_dict(board.as_dict()).track == board.track
    assert (board, board.game()) == (plain, plain.game())
    assert ("track" in board.as_dict()) == (track != "rows")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("squares: 4\ntrack: spirl", "line 2.*no track 'spirl'; did you mean 'spiral'"),
        ("squares: 4\ntrack: {1: [0, 0]}", "line 2.*no track"),
        ("squares: 200\ntrack: ring", "ring of 200 squares.*at most 160"),
        ("squares: 3\ntrack: [[0, 0], [1, 0]]", "2 places for 3 squares"),
        ("squares: 2\ntrack:\n- [0, 0]\n- [1, up]", "line 4.*place of square 2"),
        ("squares: 2\ntrack: [0, 1]", "place of square 1 is 0; give two numbers"),
        ("squares: 2\ntrack: [[0, 0], [1, .nan]]", "place of square 2"),
        ("squares: 3\ntrack: [[0, 0], [1, 0], [0, 0]]", "squares 1 and 3 are in the same place"),
        ("squares: 3\ntrack: [[0, 0], [1, 0], [99, 0]]", "squares 1 and 2 are under 1/60"),
    ],
)
def test_a_bad_track_is_explained(tmp_path, typed, message):
    (path := tmp_path / "board.yaml").write_text(f"{typed}\nladders: {{}}\nsnakes: {{}}")
    with pytest.raises(InputError, match=message):
        read_board(path)


def test_rows_run_back_and_forth_from_the_bottom_left():
    places = [Layout(100, 10).centre(square) for square in (0, 1, 10, 11, 100)]
    assert places == [(0.5, -0.5), (0.5, 0.5), (9.5, 0.5), (9.5, 1.5), (0.5, 9.5)]
    assert Layout.of(Board(400, columns=400)) == Layout(400, 20)


def test_listed_places_may_be_in_any_unit():
    layout = Layout.of(Board(4, track=25 * np.array(HOOK) - 40))
    assert layout.centres.tolist() == [[0.5, -0.5], [0.5, 0.5], [1.5, 0.5], [2.5, 1], [2.5, 2]]


def faults(layout):
    """The squares that another reaches into, or that are cramped, or far from the one before."""
    edges = [np.c_[edge.real, edge.imag] for edge in layout.outlines]
    for one, other in KDTree(layout.centres).query_pairs(2):
        if other > one + 1 and Path(edges[one]).intersects_path(Path(edges[other])):
            yield one
    for square in layout.drawn:
        left, bottom, right, top = layout.room(square)
        step = abs(layout.points[square] - layout.points[max(square - 1, 0)])
        if min(right - left, top - bottom) < 0.55 or step > 1.5 * layout.depth:
            yield square


@pytest.mark.parametrize("track", RIBBONS)
def test_no_square_of_a_ribbon_is_hidden_or_cramped(track):
    for squares in (1, 2, 7, 12, 30, 60, 64, 100):
        assert not list(faults(Layout.of(Board(squares, track=track)))), squares


def test_the_pipeline_solves_a_board_without_its_track(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    studies = []
    for track in ("rows", "spiral"):
        write_board(Board(20, {3: 9}, track=track), tmp_path / "mine.yaml")
        studies.append(Study([Document("test", {"boards": ["mine.yaml"]})]))
    rows, spiral = studies
    assert spiral.boards["mine"].as_dict() == rows.boards["mine"].as_dict()
    assert spiral.store_key("mine") == rows.store_key("mine") and spiral.tracks["mine"] == "spiral"
