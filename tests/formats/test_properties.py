"""Random boards in every shape, and random damage to them. Each test has its own fixed seed."""

import random
import re
from contextlib import suppress

import pytest
from board_writers import WRITERS

from ladderlab import Board, InputError, read_board, read_boards
from ladderlab.formats.readers.choice import SHAPES

SCRAPS = [
    *"\n\n ,;:=-.#\"'[]{}()<>&*/\\0019xLS\t²٣",
    "-1",
    "1e99",
    "9" * 40,
    "null",
    "true",
    "[]",
    "{}",
]
SCRAPS += ["size", "snakes", "from", "id", "rules", "dice", "skipTurn", "board", "special", ": "]


def random_board(rng):
    """Often tiny or crowded, as those are the boards whose jumps look like counts."""
    squares = rng.choice([3, 4, 6, 10, 10, 12]) ** 2
    starts = rng.sample(range(1, squares + 1), rng.randint(1, 8))
    ends = (rng.choice([n for n in range(squares + 1) if n != start]) for start in starts)
    return Board(squares, dict(zip(starts, ends, strict=True)))


def damaged(text, rng):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(parts) + 1)
        parts[at : at + rng.choice([0, 1, 1, 3, 30])] = rng.choices(
            SCRAPS + parts[:30], k=rng.randint(0, 2)
        )
    return "".join(parts)


def outcome(board, path):
    """Whether it read back the same, was refused, or differs in a way that a remark names."""
    try:
        read = read_board(path)
    except InputError:
        return "refused"
    remarks = "; ".join(read.assumed)
    if read.jumps != board.jumps:
        assert re.search("the header|is a jump|the file is a", remarks), path.read_text()
    elif read.squares != board.squares:
        assert re.search("100 squares|the side|the size", remarks), path.read_text()
    return "same" if read.jumps == board.jumps else "remarked"


@pytest.mark.parametrize("name", WRITERS)
def test_a_board_is_never_read_as_another_without_a_remark(saved, name):
    rng, (shape, write) = random.Random(name), WRITERS[name]
    outcomes = []
    for board in (random_board(rng) for _ in range(40)):
        path = saved(name, write(board))
        outcomes.append(outcome(board, path))
        if not name.startswith("side"):  # there the number is in doubt, and not the shape
            assert read_board(path, shape=shape, squares=board.squares).jumps == board.jumps
    always_in_doubt = name in ("minus-one.json",)
    assert always_in_doubt or outcomes.count("same") > len(outcomes) / 2


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_gives_a_board_or_a_message(saved, name):
    rng, (_, write) = random.Random(name), WRITERS[name]
    for _ in range(60):
        path = saved(name, damaged(write(random_board(rng)), rng))
        for shape in (None, rng.choice(list(SHAPES))):
            with suppress(InputError):
                assert all(isinstance(board, Board) for board in read_boards(path, shape=shape))
