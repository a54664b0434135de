"""Usual ways to simulate a board with one six-sided die, where a roll past the end wins.

Each takes `resting[target]`, the square on which a token comes to rest, and returns a histogram
of lengths and the number of landings on each square: the same work as the product's kernels.
The scalar loops play one game at a time, with SFC64 inlined and no branch that luck often decides.
"""

import random

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import internal, kernel
from ladderlab.boards.model import Board

Integers = NDArray[np.int64]
Squares = NDArray[np.uint32]

Generator = tuple[np.uint64, np.uint64, np.uint64, np.uint64]

TURN_CAP = 10_000
THIRDS = ("play", "end_turn", "cancel", "restart")
_SEED = tuple(np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 1], np.uint64))


def resting_squares(board: Board) -> Squares:
    targets = range(board.squares + 6)
    return np.array([board.jumps.get(t, min(t, board.squares)) for t in targets], np.uint32)


@internal
def _roll(generator: Generator) -> tuple[np.uint64, Generator]:
    """A face from 1 to 6, picked by a multiplication, and the generator's next state."""
    a, b, c, counter = generator
    word = a + b + counter
    a, b = b ^ (b >> np.uint64(11)), c + (c << np.uint64(3))
    c = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
    face = ((word >> np.uint64(32)) * np.uint64(6) >> np.uint64(32)) + np.uint64(1)
    return face, (a, b, c, counter + np.uint64(1))


@kernel
def play_scalar(resting: Squares, games: int) -> tuple[Integers, Integers]:
    lengths, landings = np.zeros(TURN_CAP + 1, np.int64), np.zeros(len(resting), np.int64)
    generator, goal = _SEED, np.uint64(resting[-1])
    for _ in range(games):
        square, turns = np.uint64(0), 0
        while square != goal and turns < TURN_CAP:
            face, generator = _roll(generator)
            landings[square + face] += 1
            square = np.uint64(resting[square + face])
            turns += 1
        lengths[np.uint64(turns)] += 1
    return lengths, landings


@kernel
def play_scalar_sixes(resting: Squares, games: int, third: int) -> tuple[Integers, Integers]:
    """A six gives another roll, and a third in a row does what `THIRDS[third]` says."""
    lengths, landings = np.zeros(TURN_CAP + 1, np.int64), np.zeros(len(resting), np.int64)
    generator, goal, too_many = _SEED, np.uint64(resting[-1]), 3 if third else -1
    for _ in range(games):
        square = origin = np.uint64(0)
        turns = sixes = 0
        while square != goal and turns < TURN_CAP:
            face, generator = _roll(generator)
            turns += sixes == 0
            origin = origin if sixes else square
            sixes = (sixes + 1) * (face == 6)
            if sixes == too_many:
                square, sixes = (square, origin, np.uint64(0))[third - 1], 0
            else:
                landings[square + face] += 1
                square = np.uint64(resting[square + face])
        lengths[np.uint64(turns)] += 1
    return lengths, landings


@kernel
def race_scalar(
    resting: Squares, games: int, players: int, capture: bool
) -> tuple[Integers, Integers]:
    """Races until all have finished. Gives histograms of turns to the first win and the last."""
    first_turns, last_turns = np.zeros((2, players * TURN_CAP + 1), np.int64)
    generator, goal, squares = _SEED, resting[-1], np.zeros(players, np.uint32)
    for _ in range(games):
        squares[:], turns, left = 0, 0, players
        while left and turns < TURN_CAP:
            for seat in range(players):
                if squares[seat] == goal:
                    continue
                face, generator = _roll(generator)
                square, turns = resting[squares[seat] + face], turns + 1
                if square == goal:
                    first_turns[np.uint64(turns)] += left == players
                    left -= 1
                elif capture:
                    for other in range(players):
                        if squares[other] == square and other != seat:
                            squares[other] = 0
                squares[seat] = square
        last_turns[np.uint64(turns)] += 1
    return first_turns, last_turns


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


@kernel
def play_ludo(games: int) -> Integers:
    """The rounds of Ludo for four who pick at random. A token is on step 0 (off) to 57 (home)."""
    rounds, generator = np.zeros(TURN_CAP, np.int64), _SEED
    steps, movable = np.zeros((4, 4), np.int64), np.zeros(4, np.int64)
    for _ in range(games):
        steps[:], turn, sixes = 0, 0, 0
        while True:
            face, generator = _roll(generator)
            seat, roll, count = turn % 4, np.int64(face), 0
            sixes = sixes + 1 if roll == 6 else 0
            for token in range(4 if sixes < 3 else 0):
                end = steps[seat, token] + roll if steps[seat, token] else np.int64(roll == 6)
                allowed = 0 < end <= 57
                for own in range(4):
                    allowed &= end == 57 or steps[seat, own] != end
                    allowed &= own >= token or steps[seat, own] != steps[seat, token]
                movable[count] = token
                count += int(allowed)
            if count:
                bits = (generator[0] + generator[1]) >> np.uint64(32)
                token = int(movable[bits * np.uint64(count) >> np.uint64(32)])
                _, generator = _roll(generator)
                end = steps[seat, token] = steps[seat, token] + roll if steps[seat, token] else 1
                for other in range(4 if end <= 51 else 0):
                    for token in range(4 if other != seat else 0):
                        theirs = steps[other, token]
                        if (theirs + 13 * other - end - 13 * seat) % 52 == 0 and theirs <= 51:
                            steps[other, token] = 0
                if end == 57 and steps[seat].sum() == 4 * 57:
                    break
            if sixes in (0, 3):
                turn, sixes = turn + 1, 0
        rounds[turn // 4 + 1] += 1
    return rounds
