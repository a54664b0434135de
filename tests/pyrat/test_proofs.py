"""The solver for one position, against the full solver."""

import random
from collections import Counter

import pytest
from small_mazes import corridor, random_maze

from ladderlab import InputError, solve_maze, solve_position
from ladderlab.pyrat.budget import Budget
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.positions import every_opening, moves, opening, play_turn, rat_arena
from ladderlab.pyrat.prover import MazeGraph, Prover

FULL_SIZE = generate_maze(15, 13, Recipe(seed=3, cheeses=21, holes=0.2, mud=0.2))


def loopy_maze(seed):
    recipe = Recipe(
        seed=seed, cheeses=5 + seed % 3, holes=0.1, walls=0.5, mud=0.25, mud_turns=(2, 5)
    )
    return generate_maze(6, 5, recipe)


def wander(maze, rng):
    position = rng.choice(every_opening(maze))
    for _ in range(rng.randrange(12)):
        both = (rng.choice(list(moves(maze, place))) for place in position[:2])
        position = position if position.over else play_turn(maze, position, *both)
    return position


@pytest.mark.parametrize("seed", range(16))
def test_it_equals_the_full_solver_at_every_vertex(seed):
    maze = random_maze(seed)
    solution, prover = solve_maze(maze), Prover(MazeGraph(maze), maze.cheese)
    for position in rat_arena(maze, every_opening(maze)):
        assert prover.winner(position, Budget()) == solution.verdict_at(position).winner


def test_it_equals_the_full_solver_on_mazes_with_loops_and_mud():
    rng, winners = random.Random(1), Counter()
    for maze in map(loopy_maze, range(12)):
        solution, graph = solve_maze(maze), MazeGraph(maze)
        shared = Prover(graph, maze.cheese)
        for position in (wander(maze, rng) for _ in range(40)):
            expected = solution.verdict_at(position).winner
            fresh = Prover(graph, maze.cheese, capacity=2**16)
            assert fresh.winner(position, Budget()) == shared.winner(position, Budget()) == expected
            winners[expected] += 1
    assert min(winners[winner] for winner in ("rat", "python", None)) > 20


@pytest.mark.parametrize("seed", range(6))
def test_a_proved_win_is_carried_out_against_every_defence_with_no_more_search(seed):
    rng, maze = random.Random(seed), loopy_maze(seed)
    solution, prover = solve_maze(maze), Prover(MazeGraph(maze), maze.cheese)
    won = [start for start in every_opening(maze) if solution.verdict_at(start).winner == "rat"]
    start = rng.choice(won)
    assert prover.wins("rat", start, Budget())
    frontier = {(start, ())}
    for _ in range(prover.proved_win(start).turns):
        wins = {now: prover.proved_win(*now) for now in frontier}
        frontier = {
            (after, win.tour)
            for (position, _), win in wins.items()
            for reply in moves(maze, position.python)
            if (after := play_turn(maze, position, win.move, reply)).winner != "rat"
        }
    assert not frontier


def test_the_answer_has_a_winning_move_and_a_bound_on_the_turns():
    maze = corridor([5, 1, 1, 1], [1], rat=0, python=4)
    assert solve_position(maze)[:3] == ("python", 3, "west")
    assert solve_position(maze, rat=(1, 3))[:3] == (None, None, None)
    assert solve_position(maze, rat=(1, 2))[:3] == ("rat", 2, "stay")
    assert solve_position(maze, cheese=[], score=(1, 0))[:2] == ("rat", 0)


def test_a_budget_that_ends_gives_unknown():
    assert solve_position(FULL_SIZE, nodes=100) == ("unknown", None, None, 100)
    assert solve_position(FULL_SIZE, seconds=1e-6).winner == "unknown"


def test_a_search_put_down_at_every_node_comes_to_the_same():
    maze = generate_maze(9, 9, Recipe(seed=1, cheeses=9, mud=0.1, symmetric=True))
    whole, bit_by_bit = (Prover(MazeGraph(maze), maze.cheese) for _ in range(2))
    expected = whole.wins("rat", opening(maze), Budget())
    while (answer := bit_by_bit.wins("rat", opening(maze), Budget(nodes=1))) is None:
        pass
    assert (answer, bit_by_bit.nodes) == (expected, whole.nodes)
    assert whole.nodes > 10


def test_memory_that_runs_out_gives_unknown():
    prover = Prover(MazeGraph(FULL_SIZE), FULL_SIZE.cheese, capacity=100)
    assert prover.winner(opening(FULL_SIZE), Budget()) == "unknown"
    assert prover.is_full


@pytest.mark.parametrize(
    ("maze", "options", "message"),
    [
        (FULL_SIZE, {"seconds": 0}, "seconds=0 is not a budget"),
        (FULL_SIZE, {"nodes": "many"}, "is not a budget"),
        (FULL_SIZE, {"seconds": float("nan")}, "is not a budget"),
        (FULL_SIZE, {"rat": 999}, "off the maze"),
        (generate_maze(9, 9, Recipe(cheeses=31)), {}, "over the limit of 30"),
        (corridor([3000, 1], [1], rat=0, python=2), {}, "stages of mud are over the limit"),
    ],
)
def test_bad_questions_are_refused(maze, options, message):
    with pytest.raises(InputError, match=message):
        solve_position(maze, **options)
