"""Snakes keep off the writing, by Matplotlib's own test of whether shapes meet."""

import random
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from ladderlab import Board
from ladderlab.boards.layout import Layout
from ladderlab.plot.artwork.inscriptions import inscribe
from ladderlab.plot.artwork.jump_shapes import shapes_of
from ladderlab.plot.artwork.routes import routes
from ladderlab.plot.artwork.themes import CLASSIC

PATCH_MARGIN = 0.02  # a box is this much larger than its letters


def snakes_and_writing(board):
    written = inscribe(board, 0.115, tags=True).written
    laid = routes(
        Layout.of(board), tuple(board.snakes.items()), tuple(each.box for each in written)
    )
    return laid, written


def hidden(board):
    laid, written = snakes_and_writing(board)
    boxes = {each[:2]: Bbox.from_extents(*each.box).padded(-PATCH_MARGIN) for each in written}
    found = []
    for route in laid:
        for points, _, edge in shapes_of(route, CLASSIC):
            if edge != "none":
                outline = Path(np.column_stack([points.real, points.imag]))
                found += [
                    (route.start, *at) for at, box in boxes.items() if outline.intersects_bbox(box)
                ]
    return found


def random_board(seed, track="rows"):
    chance = random.Random(seed)
    squares = chance.choice([30, 64, 100, 144])
    starts = chance.sample(range(2, squares), 8)
    labels = {start: chance.choice(["Inn", "Forgot to wash hands"]) for start in starts[:6]}
    return Board(
        squares, {start: chance.randrange(start) for start in starts}, labels=labels, track=track
    )


@pytest.mark.parametrize("name", ["milton-bradley", "store", "chaotic"])
def test_no_snake_of_a_shipped_board_touches_a_number_or_a_label(name, shipped):
    board = shipped(name)
    assert hidden(board) == []
    assert (
        hidden(replace(board, labels=dict.fromkeys(list(board.jumps)[:12], "Forgot to wash"))) == []
    )


@pytest.mark.parametrize("seed", range(6))
def test_nor_does_one_of_a_random_board_and_it_joins_its_squares(seed):
    board = random_board(seed)
    assert hidden(board) == []
    for route in snakes_and_writing(board)[0]:
        for point, square in ((route.spine[0], route.start), (route.spine[-1], route.end)):
            assert (point.real // 1 + 0.5, point.imag // 1 + 0.5) == Layout.of(board).centre(square)


@pytest.mark.parametrize("track", ["winding", "spiral", "ring"])
def test_on_a_ribbon_the_writing_and_the_ends_of_jumps_are_on_their_squares(track):
    board = random_board(0, track)
    laid, written = snakes_and_writing(board)
    squares = [Path(np.c_[edge.real, edge.imag]) for edge in Layout.of(board).outlines]
    for each in written:
        corners = Bbox.from_extents(*each.box).padded(-PATCH_MARGIN).corners()
        assert squares[each.square].contains_points(corners).all()
    for start, end, spine, *_ in laid:
        assert squares[start].contains_point((spine[0].real, spine[0].imag))
        assert squares[end].contains_point((spine[-1].real, spine[-1].imag))
    assert hidden(board) == []


def test_a_ladder_along_a_ring_bows_into_its_middle():
    layout = Layout.of(Board(40, track="ring"))
    (ladder,) = routes(layout, ((1, 7),), ())
    assert ladder.spine.imag.max() > layout.outlines[4].imag.max()
