"""The shipped bots, in matches that need no engine."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest
from small_mazes import corridor, play_match, random_maze

from ladderlab import InputError, solve_maze
from ladderlab.pyrat.bots import Clusters, Nearest, Searching, Solved, Strategist
from ladderlab.pyrat.budget import Pace
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.positions import STAY, moves, opening, play_turn

QUICK = Pace(nodes=300)
NO_TIME_TO_SOLVE = Pace(preprocessing_time=1e-9, nodes=2000)


class Waiter:
    def move(self, position):
        return STAY


class Wanderer:
    def __init__(self, maze, seed):
        self.maze, self.rng = maze, random.Random(seed)

    def move(self, position):
        return self.rng.choice(list(moves(self.maze, position.rat)))


def full_size(seed, cheeses=21):
    maze = generate_maze(15, 13, Recipe(seed=seed, cheeses=cheeses, holes=0.2, mud=0.2))
    return replace(maze, python=maze.rat)


def test_nearest_weighs_the_mud():
    maze = corridor([5, 1, 1, 1], [0, 4], rat=1, python=1)
    assert Nearest(maze).move(opening(maze)) == "east"


def test_clusters_prefers_company_and_gives_up_what_the_rival_will_have():
    maze = corridor([1] * 20, [0, 5, 6, 7], rat=2, python=20)
    assert (Nearest(maze).move(opening(maze)), Clusters(maze).move(opening(maze))) == (
        "west",
        "east",
    )
    maze = corridor([1] * 9, [1, 9], rat=3, python=0)
    assert Clusters(maze).move(opening(maze)) == "east"


@pytest.mark.parametrize("rival", [Nearest, Clusters])
def test_the_bot_wins_most_full_size_matches(rival):
    games = [play_match(m, Strategist(m, QUICK), rival(m), 2000) for m in map(full_size, range(10))]
    assert all(game.positions[-1].over for game in games)
    assert sum(game.positions[-1].winner == "rat" for game in games) >= 7


def test_a_seed_replays_a_match():
    maze = full_size(1)
    first, again, other = (
        play_match(maze, Strategist(maze, QUICK, seed), Clusters(maze), 2000).moves
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("seed", range(5))
def test_on_a_small_maze_it_follows_the_full_solver(seed):
    maze = generate_maze(7, 5, Recipe(seed=seed, cheeses=5, mud=0.2))
    bot, solution = Strategist(maze, Pace()), solve_maze(maze)
    game = play_match(maze, bot, Nearest(maze), 200)
    assert isinstance(bot.strategy, Solved)
    assert [rat for rat, _ in game.moves] == [
        solution.advice_at(p).move for p in game.positions[:-1]
    ]


@pytest.mark.parametrize("seed", range(10))
def test_while_searching_it_keeps_every_sure_win(seed):
    maze = generate_maze(8, 6, Recipe(seed=seed, cheeses=7, holes=0.1, mud=0.2, mud_turns=(2, 5)))
    solution, seats = solve_maze(maze), replace(maze, rat=maze.python, python=maze.rat)
    maze = seats if solution.verdict().winner == "python" else maze
    for rival in Clusters(maze), Wanderer(maze, seed), Waiter():
        bot = Strategist(maze, NO_TIME_TO_SOLVE)
        winners = [
            solution.verdict_at(p).winner for p in play_match(maze, bot, rival, 300).positions
        ]
        assert isinstance(bot.strategy, Searching)
        assert all(after == "rat" for before, after in pairwise(winners) if before == "rat")
        assert "rat" in winners or isinstance(rival, Clusters)


@pytest.mark.parametrize("pace", [QUICK, NO_TIME_TO_SOLVE])
def test_it_waits_for_ever_only_where_moving_would_lose(pace):
    stalled = 0
    for maze in map(random_maze, range(150)):
        end = play_match(maze, Strategist(maze, pace), Waiter(), 60).positions[-1]
        if not end.over and Nearest(maze).move(end) != STAY:
            stalled += 1
            solution = solve_maze(maze)
            rush = play_match(maze, Waiter(), Waiter(), 0)
            rush.positions[0], risks = end, []
            while (now := rush.positions[-1]).cheese == end.cheese:
                rush.play(move := Nearest(maze).move(now) if not now.rat.wait else STAY, STAY)
                replies = [play_turn(maze, now, move, reply) for reply in moves(maze, now.python)]
                risks += [not solution.avoids_loss(after) for after in replies]
            assert any(risks)
    assert stalled < 10


def test_it_beats_a_rival_who_waits_on_a_full_size_maze():
    maze = full_size(2)
    assert play_match(maze, Strategist(maze, QUICK), Waiter(), 500).positions[-1].winner == "rat"


@pytest.mark.parametrize(
    "maze",
    [
        generate_maze(12, 10, Recipe(seed=1, cheeses=101, mud=0.1)),
        generate_maze(40, 40, Recipe(seed=1, cheeses=9, mud=0.2)),
    ],
    ids=["more cheese than the search looks at", "too large for proofs"],
)
def test_it_plays_past_the_solvers_limits(maze):
    game = play_match(maze, Strategist(maze, Pace(nodes=50)), Wanderer(maze, 1), 2000)
    assert game.positions[-1].winner == "rat"


def test_a_pace_is_checked():
    with pytest.raises(InputError, match="turn_time=-1 is not a budget"):
        Pace(turn_time=-1)
