"""Random small boards under random house rules, for property tests."""

from hypothesis import assume
from hypothesis import strategies as st

from ladderlab import Board, InputError

DICE = [2, 3, 4, 6, "2d3", [0, 1, 2, 2], [0, 0, 3], {1: 0.32, 2: 0.41, 3: 0.27}]


@st.composite
def rules(draw, squares):
    return {
        "start": draw(st.integers(0, 2)),
        "finish": draw(st.sampled_from(["stay", "overshoot", "bounce"])),
        "die": draw(st.sampled_from(DICE)),
        "chain_jumps": draw(st.booleans()),
        "enter_on": draw(st.sampled_from([None, None, 2, 3])),
        "extra_roll_on": draw(st.sampled_from([None, 2, 3])),
        "three_in_a_row": draw(st.sampled_from(["play", "end_turn", "cancel", "restart"])),
        "restart_square": draw(st.none() | st.integers(0, squares - 1)),
        "capture": draw(st.booleans()),
    }


@st.composite
def boards(draw, most_squares=16, most_jumps=6):
    squares = draw(st.integers(4, most_squares))
    square = st.integers(1, squares)
    jumps = draw(st.dictionaries(square, square, max_size=most_jumps))
    try:
        return Board(squares, {a: b for a, b in jumps.items() if a != b}, draw(rules(squares)))
    except InputError:  # chained jumps in a cycle
        assume(False)
