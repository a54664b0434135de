import tracemalloc

import pytest
from hypothesis import given, settings
from reference_player import roll, token_on
from strategies import boards

from ladderlab import Board, analyse, explore, simulate, solve_choices
from ladderlab.game.compiler import compile_moves
from ladderlab.game.graph import find_reach
from ladderlab.game.models import table_of
from ladderlab.simulation.races import simulate_race


@given(boards())
@settings(max_examples=400)
def test_the_table_moves_as_the_reference_player_does(board):
    table = compile_moves(board)
    waiting = [(square, token_on(square)) for square in range(board.squares)]
    seen = set(waiting)
    while waiting:
        state, token = waiting.pop()
        for column, face in enumerate(board.rules.die.faces):
            after, used, over = roll(board, token, face)
            following = table.next[state, column]
            assert table.square[following] == after.square
            assert table.ends_turn[state, column] == over
            assert table.route[state, column] == (used[0] if used else 0)
            if not over and (following, after) not in seen:
                seen.add((following, after))
                waiting.append((following, after))


def test_a_snake_on_the_last_square_is_taken_but_a_ladder_there_wins():
    table = compile_moves(Board(10, {10: 2, 5: 10}, {"chain_jumps": True, "finish": "overshoot"}))
    assert table.next[4].tolist() == [10, 6, 7, 8, 9, 2]
    assert table.next[9].tolist() == [2, 10, 10, 10, 10, 10]


def test_the_ending_is_read_from_the_graph():
    def ending(jumps):
        return find_reach(compile_moves(Board(20, jumps, {"die": 2}))).ending

    assert ending({}) == "always"
    assert ending({10: 3, 11: 4}) == "never"
    assert ending({1: 15, 10: 3, 11: 4}) == "sometimes"
    assert ending({1: 15, 2: 16, 10: 3, 11: 4}) == "always"


def test_only_the_rolls_that_reach_a_gamble_have_its_outcomes():
    board = Board(3000, special={1500: {"go_to": list(range(1, 501))}})
    assert compile_moves(board).rows.size == 3001 * 6 + 6 * 499

    def play(board):
        simulate_race(board.with_rules(meeting="capture"), 2, 5, 1, turn_cap=100)
        simulate(board, 10, turn_cap=100, method="multinomial")
        return analyse(board).mean, analyse(board).minimum, simulate(board, 2000).interval(0.9999)

    play(Board(9, special={5: {"go_to": [1, 2]}}))  # the compiler's memory is not the table's
    tracemalloc.start()
    mean, minimum, (low, high) = play(board)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert low < mean < high and minimum == 501
    assert peak < 3001 * 3000 * 4 / 2  # half of one dense table


def test_a_dense_table_repeats_a_move_where_a_state_has_none():
    table = compile_moves(Board(6, rules={"die": 2}, special={2: {"go_to": [4, 5]}}))
    assert table.rolls == (1, 1, 2, 2)
    assert table.next[:3].tolist() == [[1, 1, 4, 5], [4, 5, 3, 3], [3, 3, 4, 4]]
    chances = table.rows.dense_matrix(table.column, table.move_chances(), len(table.rolls))
    assert (4 * chances[:3]).tolist() == [[2, 0, 1, 1], [1, 1, 2, 0], [2, 0, 2, 0]]


def test_one_wide_option_widens_no_other_row_of_a_model():
    def moves(n):
        step = {"step": [(1, n + 1)]}
        return step if n else step | {"leap": [(1 / 400, end) for end in range(1, 401)]}

    best = solve_choices(explore(0, moves, lambda n: n == 400))
    assert best.policy[0] == "leap" and best.mean == pytest.approx(1 + 399 / 2)
    assert table_of(best.game).rows.size == 400 + 399 + 1
