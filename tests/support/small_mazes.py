"""Mazes small enough to check at every vertex."""

import random

from ladderlab.pyrat.maze import Maze, grid_neighbours
from ladderlab.pyrat.positions import Game


def corridor(costs, cheese, rat, python):
    adjacency = {cell: {} for cell in range(len(costs) + 1)}
    for cell, turns in enumerate(costs):
        adjacency[cell][cell + 1] = adjacency[cell + 1][cell] = turns
    return Maze(len(adjacency), 1, adjacency, cheese, rat, python)


def random_maze(seed, mud=True):
    """Any shape: one row or column, holes, sealed cells and cheese that nobody can reach."""
    rng = random.Random(seed)
    width, height = rng.choice([(1, 6), (7, 1), (2, 3), (3, 2), (3, 3), (4, 2)])
    cells = rng.sample(range(width * height), width * height - rng.randrange(2))
    adjacency = {cell: {} for cell in cells}
    for cell in cells:
        for other in grid_neighbours(cell, width, height).values():
            if cell < other and other in adjacency and rng.random() < 0.85:
                turns = rng.choice([1, 1, 1, 1, 2, 3]) if mud else 1
                adjacency[cell][other] = adjacency[other][cell] = turns
    count = rng.randint(1, 4 if len(cells) < 8 else 3)
    return Maze(width, height, adjacency, cells[:count], *rng.choices(cells[count:], k=2))


def play_match(maze, rat, python, turn_cap):
    game = Game(maze)
    while not game.over and len(game.moves) < turn_cap:
        game.play(*game.next_moves(rat, python))
    return game
