"""Three usual ways to simulate a board with one six-sided die, where a roll past the end wins.

Each takes `resting[target]`, the square on which a token comes to rest, and returns a histogram
of lengths and the number of landings on each square: the same work as the product's kernels.
"""

import random

import numpy as np
from numpy.typing import NDArray

from ladderlab.board.model import Board
from ladderlab.compiled import kernel

Integers = NDArray[np.int64]
Squares = NDArray[np.uint32]

TURN_CAP = 10_000


def resting_squares(board: Board) -> Squares:
    targets = range(board.squares + 6)
    return np.array([board.jumps.get(t, min(t, board.squares)) for t in targets], np.uint32)


@kernel
def play_scalar(resting: Squares, games: int) -> tuple[Integers, Integers]:
    """One game at a time, with SFC64 inlined and a multiplication to pick the face."""
    lengths, landings = np.zeros(TURN_CAP + 1, np.int64), np.zeros(len(resting), np.int64)
    a, b = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)
    c, counter = np.uint64(0x94D049BB133111EB), np.uint64(1)
    goal = np.uint64(resting[-1])
    for _ in range(games):
        square, turns = np.uint64(0), 0
        while square != goal and turns < TURN_CAP:
            word = a + b + counter
            a, b, counter = (
                b ^ (b >> np.uint64(11)),
                c + (c << np.uint64(3)),
                counter + np.uint64(1),
            )
            c = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
            target = (
                square + ((word >> np.uint64(32)) * np.uint64(6) >> np.uint64(32)) + np.uint64(1)
            )
            landings[target] += 1
            square = np.uint64(resting[target])
            turns += 1
        lengths[np.uint64(turns)] += 1
    return lengths, landings


def play_numpy(resting: Squares, games: int) -> tuple[Integers, Integers]:
    """All games at once, as an array that shrinks as they finish."""
    generator = np.random.default_rng(0)
    squares, lengths, landings = np.zeros(games, np.uint32), [0], np.zeros(len(resting), np.int64)
    while playing := len(squares):
        targets = squares + generator.integers(1, 7, playing)
        landings += np.bincount(targets, minlength=len(resting))
        squares = resting[targets]
        squares = squares[squares != resting[-1]]
        lengths.append(playing - len(squares))
    return np.array(lengths), landings


def play_python(resting: Squares, games: int) -> tuple[Integers, Integers]:
    """One game at a time, with the standard library."""
    uniform, rest = random.Random(0).random, resting.tolist()
    goal, lengths, landings = rest[-1], [], [0] * len(rest)
    for _ in range(games):
        square = turns = 0
        while square != goal:
            target = square + int(6 * uniform()) + 1
            landings[target] += 1
            square = rest[target]
            turns += 1
        lengths.append(turns)
    return np.bincount(lengths), np.array(landings)
