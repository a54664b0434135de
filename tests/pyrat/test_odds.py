"""The values with mixed strategies, against linear programs over the plain arena."""

from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import dok_array

from ladderlab import InputError, read_maze, solve_maze
from ladderlab.pyrat import odds
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.positions import every_opening, moves, play_turn, rat_arena

MANUAL = read_maze(Path(__file__).parent / "data" / "4x3-3-cheeses.json")
TINY = [
    MANUAL,
    generate_maze(4, 3, Recipe(seed=0, cheeses=3, walls=0.2)),
    generate_maze(4, 3, Recipe(seed=20, cheeses=3, walls=0.2, mud=0.2, mud_turns=(2, 3))),
    pytest.param(generate_maze(4, 4, Recipe(seed=1, cheeses=4)), marks=pytest.mark.slow),
]


def every_answer(maze):
    solution, arena = solve_maze(maze), rat_arena(maze, every_opening(maze))
    gambles = odds.Gambles(solution, arena)
    return solution, {position: gambles.odds(position) for position in arena}


def matrix_value(matrix):
    rows, columns = matrix.shape
    at_least = np.column_stack([-matrix.T, np.ones(columns)])
    return -linprog([0] * rows + [-1], at_least, np.zeros(columns), [[1] * rows + [0]], [1]).fun


def secured(maze, answers, undecided):
    """What the rat's chances give against a best reply: a linear program over many turns.

    A turn ends play at a half with a tiny chance, which is how endless play gets that value.
    """
    going_on, index = 1 - 1e-8, {position: i for i, position in enumerate(undecided)}
    cases = [(position, reply) for position in undecided for reply in moves(maze, position.python)]
    at_most, bounds = dok_array((len(cases), len(index))), np.zeros(len(cases))
    for row, (position, reply) in enumerate(cases):
        at_most[row, index[position]] += 1
        for move, chance in answers[position].rat.items():
            after = play_turn(maze, position, move, reply)
            if after in index:
                at_most[row, index[after]] -= going_on * chance
            else:
                bounds[row] += going_on * chance * (answers[after].value - 0.5)
    best = linprog(-np.ones(len(index)), 1e6 * at_most, 1e6 * bounds, bounds=(-0.5, 0.5))
    return 0.5 + best.x


def test_the_position_in_which_each_move_loses_if_guessed():
    """By hand: the rat tosses a coin between its two cheeses, and the python waits for a share."""
    answer = solve_maze(MANUAL).odds(rat=3, python=5, cheese=[2, 7], score=(0, 1))
    assert answer.value == pytest.approx(0.5)
    assert answer.rat == pytest.approx({"west": 0.5, "south": 0.5})
    assert answer.error < 1e-9


@pytest.mark.parametrize("maze", TINY)
def test_the_values_against_linear_programming(maze):
    solution, answers = every_answer(maze)
    undecided = []
    for position, answer in answers.items():
        assert answer.value + answers[position.seen_by("python")].value == pytest.approx(
            1, abs=1e-4
        )
        assert sum(answer.rat.values()) == pytest.approx(1)
        if winner := solution.verdict_at(position).winner:
            assert answer.value == (winner == "rat")
        elif not position.over:
            undecided.append(position)

    # The python's strategy is the rat's with the places swapped, so this bounds from both sides.
    values = [answers[position].value for position in undecided]
    assert secured(maze, answers, undecided) == pytest.approx(values, abs=1e-3)

    gambles = [position for position in undecided if not solution.avoids_loss(position)]
    assert gambles
    for position in gambles:
        rats, pythons = (moves(maze, place) for place in position[:2])
        after = [[answers[play_turn(maze, position, a, b)].value for b in pythons] for a in rats]
        assert answers[position].value == pytest.approx(matrix_value(np.array(after)), abs=1e-4)


def test_too_many_gambles_are_refused(monkeypatch):
    monkeypatch.setattr(odds, "MAX_GAMBLES", 1)
    with pytest.raises(InputError, match="depend on over 1 positions"):
        every_answer(MANUAL)
