"""The one-player kernels, bit for bit, against NumPy's SFC64 and the plain player."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import assume, given
from reference_player import roll, token_on
from simulated import fair_vectors
from strategies import boards

from ladderlab import Board
from ladderlab.game.compiler import compile_moves
from ladderlab.game.graph import find_reach
from ladderlab.simulation.run import play_shard
from ladderlab.simulation.tally import Run
from ladderlab.simulation.vector_kernel import BLOCK, fit_small_board

SEED, INDEX = 11, 3


class Model:
    def __init__(self, board):
        seeds = np.random.SeedSequence(SEED, spawn_key=(INDEX,))
        self.board, self.vectors = board, fair_vectors(board.rules.die, seeds)
        self.lengths, self.uses, self.rolls = [], Counter(), 0

    def faces(self, count):
        return np.concatenate(list(islice(self.vectors, -(-count // 64))))[:count].tolist()

    def roll(self, token, face, turn):
        """The token after a roll, or None if it has won; and whether its turn is over."""
        token, used, over = roll(self.board, token, face)
        self.uses.update(used)
        self.rolls += 1
        if token.square == self.board.squares:
            self.lengths.append(turn)
            return None, True
        return token, over

    def vector_turn(self, tokens, turn):
        """Winners keep their lanes until they fill an eighth of them."""
        lanes = zip(tokens, self.faces(len(tokens)), strict=True)
        tokens = [token and self.roll(token, face, turn)[0] for token, face in lanes]
        playing = [token for token in tokens if token]
        return playing if 8 * len(playing) <= 7 * len(tokens) else tokens

    def general_turn(self, tokens, turn):
        """Everyone rolls; then those with an extra roll do, and so on."""
        waiting = []
        while tokens:
            lanes = zip(tokens, self.faces(len(tokens)), strict=True)
            moved = [self.roll(token, face, turn) for token, face in lanes]
            waiting += [token for token, over in moved if token and over]
            tokens = [token for token, over in moved if not over]
        return waiting


def is_small(board):
    table = compile_moves(board)
    return fit_small_board(table, find_reach(table)) is not None


def modelled(board, games, turn_cap):
    model, tokens = Model(board), [token_on(board.rules.start)] * games
    take_turn = model.vector_turn if is_small(board) else model.general_turn
    for turn in range(1, turn_cap + 1):
        tokens = tokens and take_turn(tokens, turn)
    uses = {start: model.uses[start] for start in board.jumps}
    counts = np.bincount(np.array(model.lengths, int))
    return Run(counts, games - len(model.lengths), 0, uses, model.rolls)


def assert_matches_model(board, games, turn_cap):
    assert play_shard(board, SEED, INDEX, games, turn_cap) == modelled(board, games, turn_cap)


@pytest.mark.parametrize("games", [1, 63, 64, 65, 700])
def test_milton_bradley(shipped, games):
    assert_matches_model(shipped("milton-bradley"), games, 1000)


def test_a_cohort_of_several_blocks_in_which_every_roll_is_an_event():
    assert_matches_model(Board(3, {1: 2, 2: 3}, {"die": 2, "finish": "overshoot"}), BLOCK + 70, 5)


@pytest.mark.parametrize(
    ("rules", "small"),
    [
        ({"finish": "stay"}, True),
        ({"finish": "bounce", "die": "2d6", "start": 1}, True),
        ({"die": [0, 1, 4, 4]}, True),
        ({"die": {1: 0.32, 2: 0.41, 5: 0.27}}, True),
        ({"die": 100, "finish": "stay"}, True),
        ({"die": [1, 2, 300], "finish": "stay"}, True),
        ({"die": [1, 2, 300]}, False),
        ({"die": 100, "finish": "bounce"}, False),
        ({"enter_on": 6}, True),
        ({"enter_on": 2}, False),
        ({"extra_roll_on": 6, "three_in_a_row": "cancel"}, False),
    ],
)
def test_house_rules(shipped, rules, small):
    board = shipped("milton-bradley").with_rules(**rules)
    assert is_small(board) == small
    assert_matches_model(board, 150, 200)


@pytest.mark.parametrize("finish", ["stay", "overshoot", "bounce"])
@pytest.mark.parametrize("squares", [121, 122, 123, 126, 127, 128])
def test_boards_at_the_limit_of_a_byte(squares, finish):
    jumps = {start: start + 3 - start % 5 * 2 for start in range(10, squares - 3, 2)}
    assert_matches_model(Board(squares, jumps, {"finish": finish}), 70, 80)


@given(boards())
def test_any_board_without_traps(board):
    assume(find_reach(compile_moves(board)).ending == "always")
    assert_matches_model(board, 100, 30)


@given(boards(most_squares=40, most_jumps=20))
def test_any_board_with_one_roll_a_turn(board):
    board = board.with_rules(enter_on=None, extra_roll_on=None)
    assume(find_reach(compile_moves(board)).ending == "always")
    assert_matches_model(board, 100, 30)
