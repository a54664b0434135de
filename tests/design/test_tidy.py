"""Each condition of `tidy`, against plain geometry in floats."""

import math
from itertools import permutations

import numpy as np
import pytest

from ladderlab import Board, analyse_excitement, design_board, read_brief
from ladderlab.design.brief import Brief
from ladderlab.design.geometry import count_crossings
from ladderlab.design.judging import broken_limits
from ladderlab.formats.locations import PIPELINE

TIDY = {3: 23, 45: 65, 72: 92, 28: 8, 59: 39, 97: 77}


def centre(square, columns):
    row, place = divmod(square - 1, columns)
    return np.array([columns - 1 - place if row % 2 else place, row], float)


def lines(board):
    return [[centre(square, board.columns) for square in jump] for jump in board.jumps.items()]


def distance(point, start, end):
    along = np.clip((point - start) @ (end - start) / math.dist(start, end) ** 2, 0, 1)
    return math.dist(point, start + along * (end - start))


def assert_tidy(board):
    for start, end in lines(board):
        assert abs(end[1] - start[1]) >= abs(end[0] - start[0]) / 2
    for kind in (board.ladders, board.snakes):
        assert {3 * (start - 1) // board.squares for start in kind} == {0, 1, 2}
        assert {math.ceil(3 * start / board.squares) for start in kind} == {1, 2, 3}
    for line, other in permutations(lines(board), 2):
        assert min(distance(point, *line) for point in other) > 0.5
    assert min(np.diff(sorted(board.jumps))) > 1


def test_the_exciting_board_is_tidy_and_beats_the_classic_one():
    brief = read_brief(PIPELINE / "config" / "briefs" / "exciting.yaml")
    best = design_board(brief.changed(chains=1, iterations=80_000))
    found = analyse_excitement(best.board)
    assert found.lead_changes == pytest.approx(best.figures["lead_changes"])
    assert found.lead_changes > 3.85 and found.mean_turns == pytest.approx(52.154, rel=0.02)
    assert_tidy(best.board)


@pytest.mark.parametrize(
    "frame",
    [{}, {"squares": 36}, {"squares": 60, "columns": 6}, {"pinned": {1: 38, 98: 78}}],
)
def test_every_board_on_offer_is_tidy(frame):
    aim = {"targets": {"mean": 30}, "tidy": True, "span_rows": False, "keep": 10}
    best = design_board(Brief(**frame, **aim, chains=1, iterations=20_000))
    for found in (best, *best.runners_up):
        assert_tidy(found.board)
        assert count_crossings(found.board) <= 5


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, None),
        ({5: 14}, None),
        ({5: 12}, "flatter than one row in two columns"),
        ({18: 24}, "passes within half a square"),
        ({15: 56, 36: 54}, "passes within half a square"),
        ({45: None, 34: 54}, "a third without"),  # 34 is partly in the first third
        ({28: None, 64: 44}, "a third without"),
        ({4: 24}, "side by side"),
    ],
)
def test_the_final_check_knows_each_condition(change, fault):
    board = Board(100, {start: end for start, end in (TIDY | change).items() if end})
    faults = list(broken_limits(Brief(jumps=[6, 9], tidy=True), board))
    assert any(fault in each for each in faults) if fault else not faults
