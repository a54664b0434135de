"""A figure says which game it is of, and holds only text that its file can."""

import io
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import pypdf
import pytest

from ladderlab import Board, read_board
from ladderlab.analysis.side_by_side import RaceSettings, side_by_side
from ladderlab.plot.figures import players
from ladderlab.plot.figures.comparison import overlaid
from ladderlab.plot.figures.lengths import cumulative
from ladderlab.plot.figures.occupancy import board_picture
from ladderlab.plot.printing.card import time_note
from ladderlab.plot.printing.page import as_pdf
from ladderlab.plot.printing.printouts import pages_of
from ladderlab.plot.styling.saving import save
from ladderlab.report import latex

HALF_STUCK = Board(20, {1: 20, 10: 3, 11: 4}, {"die": 2})
"""The first roll wins, or else leads to a trap."""


def test_draws_stand_beside_wins(tables_of, words_in):
    tables = tables_of(HALF_STUCK)
    assert "A player alone finishes only 50.00%" in words_in(cumulative(HALF_STUCK, tables))
    draws = "Nobody wins 25.00% of games of 2, 12.50% of games of 3, 6.25% of games of 4 players"
    for figure in (players.seats(HALF_STUCK, tables), players.minutes(HALF_STUCK, tables)):
        assert draws in words_in(figure) and "50.00% of games" not in words_in(figure)
    assert draws in time_note(tables)


@pytest.mark.parametrize("letter", ["\x00", "\x08", "\x1b", "\ufffe", "\uffff"], ids=ord)
def test_a_letter_that_no_file_can_hold_is_replaced(letter, tmp_path):
    words = f"a{letter}b"
    board = replace(Board(9, {2: 7}), title=words, labels={3: words})
    race = RaceSettings(2, 10, 100, 10, 1)
    compared = overlaid(side_by_side({"plain": Board(9), words: board}, race))
    with warnings.catch_warnings(action="error"):
        for figure in (pages_of(board, None, "a4")[0], board_picture(board), compared):
            save(figure, [tmp_path / "figure.svg"])
            ElementTree.parse(tmp_path / "figure.svg")
        pdf = pypdf.PdfReader(io.BytesIO(as_pdf(pages_of(board, None, "rules_card"))))
    assert "a\ufffdb" in pdf.pages[0].extract_text() and latex.escape(words) == "ab"


def test_half_a_letter_in_a_file_is_replaced(tmp_path):
    (tmp_path / "half.json").write_text(r'{"title": "a\ud800b", "squares": 9}')
    assert read_board(tmp_path / "half.json").title == "a\ufffdb"
