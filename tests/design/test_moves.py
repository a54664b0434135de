"""The six moves, and the geometry of crossings."""

from collections import Counter

import numba
import numpy as np
import pytest

from ladderlab import Board
from ladderlab.design.brief import Brief
from ladderlab.design.geometry import count_crossings
from ladderlab.design.placement import (
    ADD_DELETE,
    FLIP,
    SHIFT,
    SLIDE,
    STRETCH,
    SWAP,
    choose_kind,
    lay_out,
    new_placement,
    propose,
)

JUMPS = {23: 57, 78: 44}


@numba.njit
def kinds(stream, heat):
    return [choose_kind(stream, heat) for _ in range(100_000)]


@numba.njit
def proposal(placement, stream, kind):
    return propose(placement, stream, kind)


def changes(kind):
    """The jumps that go and that come in each of many moves."""
    placement, stream = new_placement(Brief()), np.ones(1, np.uint64)
    lay_out(placement, JUMPS)
    for _ in range(300):
        a, to_a, b, to_b = proposal(placement, stream, kind)
        after = {start: end for start, end in (JUMPS | {a: to_a, b: to_b}).items() if start != end}
        if after != JUMPS:
            yield sorted(JUMPS.items() - after.items()), sorted(after.items() - JUMPS.items())


@pytest.mark.parametrize(("heat", "exploring"), [(1.0, 0.6), (0.5, 0.325), (0.0, 0.05)])
def test_kinds_have_the_published_shares(heat, exploring):
    shares = np.bincount(kinds(np.ones(1, np.uint64), heat)) / 100_000
    explore, refine = np.array([0.5, 0.3, 0.2]), np.array([0.4, 0.4, 0.2])
    assert shares == pytest.approx([*exploring * explore, *(1 - exploring) * refine], abs=0.006)


def test_add_delete_adds_deletes_or_does_both():
    seen = Counter((len(gone), len(new)) for gone, new in changes(ADD_DELETE))
    assert set(seen) == {(0, 1), (1, 0), (1, 1)}


def test_flip_reverses_a_jump_and_swap_exchanges_two_ends():
    assert {(*gone, *new) for gone, new in changes(FLIP)} == {
        ((23, 57), (57, 23)),
        ((78, 44), (44, 78)),
    }
    assert {tuple(new) for _, new in changes(SWAP)} == {((23, 44), (78, 57))}


@pytest.mark.parametrize(
    ("kind", "start_moves", "end_moves"),
    [(SLIDE, 1, 1), (SHIFT, 1, 0), (STRETCH, 0, 1)],
)
def test_refining_moves_nudge_the_right_ends(kind, start_moves, end_moves):
    seen = {(new[0] - old[0], new[1] - old[1]) for (old,), (new,) in changes(kind)}
    assert seen == {(start_moves * n, end_moves * n) for n in range(-6, 7) if n}


@pytest.mark.parametrize(
    ("jumps", "crossings"),
    [
        ({1: 23, 3: 21}, 1),  # an X
        ({1: 21, 2: 22}, 0),  # side by side
        ({1: 21, 40: 41}, 0),  # in line, with a gap
        ({1: 41, 20: 60}, 1),  # in line, overlapping
        ({1: 21, 20: 23}, 1),  # one starts on the other's middle
        ({1: 23, 3: 21, 2: 22}, 3),
    ],
)
def test_crossings_on_a_board_of_ten_columns(jumps, crossings):
    assert count_crossings(Board(100, jumps)) == crossings
