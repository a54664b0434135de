"""Random small boards under random house rules, for property tests."""

from dataclasses import replace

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


@st.composite
def effects(draw, square, squares):
    onward = [
        st.just({}),
        st.just({"repeat_move": True}),
        st.builds(dict, move=st.integers(-square, squares - square)),
        st.builds(dict, go_to=st.lists(st.integers(0, squares), min_size=1, max_size=3)),
    ]
    staying = {
        "miss_turns": st.integers(1, 2),
        "roll_again": st.just(True),
        "hold": st.sampled_from(["rescue", "rescue", 2, [1, 3]]),
    }
    chosen = draw(st.sets(st.sampled_from(list(staying)), max_size=2))
    return draw(st.one_of(onward)) | {name: draw(staying[name]) for name in sorted(chosen)}


@st.composite
def card_boards(draw, most_squares=12):
    """Special boards with a deck of cards, and a start for each seat."""
    board = draw(special_boards(most_squares, most_jumps=2))
    free = sorted(set(range(1, board.squares)) - {board.goal, *board.jumps})
    at, own = draw(st.sampled_from(free)), draw(st.sampled_from([{}, {}, {"miss_turns": 1}]))
    card = st.builds(
        lambda does, n: does | {"count": n}, effects(at, board.squares), st.integers(1, 3)
    )
    try:
        return replace(
            board.with_rules(starts=draw(st.lists(st.integers(0, 3), max_size=3))),
            special=board.special | {at: own | {"draw": "luck"}},
            cards={"luck": draw(st.lists(card, min_size=1, max_size=3))},
        )
    except InputError:  # a chain in a cycle, or a start on the goal
        assume(False)


@st.composite
def special_boards(draw, most_squares=12, most_jumps=3):
    """Boards with a goal, special squares, and any of the rules but a choice."""
    squares = draw(st.integers(5, most_squares))
    goal = draw(st.sampled_from([squares, squares, squares - 2]))
    inner = st.integers(1, squares).filter(lambda square: square != goal)
    special = {at: draw(effects(at, squares)) for at in sorted(draw(st.sets(inner, max_size=4)))}
    ends = draw(
        st.dictionaries(st.integers(1, squares), st.integers(0, squares), max_size=most_jumps)
    )
    moving = {at for at, does in special.items() if does.keys() & {"move", "go_to", "repeat_move"}}
    jumps = {start: end for start, end in ends.items() if start != end and start not in moving}
    house = draw(rules(squares)) | {
        "die": draw(st.sampled_from([*DICE, "2d2", "2d3"])),
        "enter_on": draw(st.sampled_from([None, None, None, [2, 3]])),
        "extra_roll_on": draw(st.sampled_from([None, None, 2, [1, 3]])),
        "ladder_chance": draw(st.sampled_from([1, 1, 0.5, "1/3", 0])),
        "meeting": draw(st.sampled_from(["share", "capture", "swap", "block"])),
    }
    del house["capture"]
    if isinstance(house["die"], str):
        house["extra_roll_on"] = draw(st.sampled_from([None, "doubles", 4]))
        house["throws"] = {draw(st.integers(0, 2)): {"2,1": draw(st.integers(0, squares))}}
    try:
        return Board(squares, jumps, house, goal=goal, special=special)
    except InputError:  # a chain in a cycle, or a restart on the goal
        assume(False)
