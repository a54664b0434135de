"""What the PyRat course says about winning positions, checked by computing it."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from ladderlab.arenas.arena import attractor
from ladderlab.pyrat.census import count_reachable
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.positions import Position, every_opening, rat_arena
from ladderlab.pyrat.solution import solve_maze
from ladderlab.pyrat.trees import Tree, alpha_beta

SOURCE = 'The PyRat course, "Computing winning positions in a game"'
ADDRESS = "https://formations.imt-atlantique.fr/pyrat/computing-winning-positions-in-a-game/"
# The lesson's text gives C3, C4, C8 and C9. The other leaves only have to be larger than those.
COURSE_TREE: Tree = {
    "B1": {"C1": 9, "C2": 9, "C3": 3},
    "B2": {"C4": 5, "C5": 9, "C6": 9},
    "B3": {"C7": 9, "C8": 2, "C9": 12},
}
COURSE_BOUND = 2**7 * 165**2 * 5
SYMMETRIC_MAZES = 20
_IN_TURN = (
    "The claim would hold if the rat saw the python's move first, but the lesson has them choose "
    "at once. Its conclusion, that the python has no sure win there, stands."
)


class Check(NamedTuple):
    id: str
    claim: str
    published: str
    computed: str
    holds: bool
    evidence: str
    inferred: str = ""
    """What we had to supply. A claim that holds only with it is consistent, not confirmed."""

    @property
    def verdict(self) -> str:
        return "differs" if not self.holds else "consistent" if self.inferred else "confirmed"


def course_claims(small: Maze, full_size: Maze) -> pd.DataFrame:
    """Check each claim on a small maze, or on one of the course's size: 15×11, seven cheeses."""
    checks = [
        _symmetric_start(),
        *_regions(small),
        *_arena_size(full_size),
        _maximin(),
    ]
    table = pd.DataFrame(checks).assign(source=SOURCE, address=ADDRESS)
    table["verdict"] = [check.verdict for check in checks]
    columns = "id source claim published computed verdict evidence address inferred"
    return table[columns.split()]


def _symmetric_start() -> Check:
    recipes = (
        Recipe(seed=seed, cheeses=7, symmetric=True, holes=0.1, mud=0.1 * (seed % 4 == 0))
        for seed in range(SYMMETRIC_MAZES)
    )
    won = sum(bool(solve_maze(generate_maze(15, 11, r)).verdict().winner) for r in recipes)
    return Check(
        "pyrat-symmetric-start",
        "A symmetric start has no sure winner",
        "no winner",
        f"a winner in {won} of {SYMMETRIC_MAZES} mazes",
        won == 0,
        "Tried on generated symmetric 15×11 mazes with seven cheeses, some with mud.",
    )


def _regions(maze: Maze) -> Iterator[Check]:
    """Both players' winning regions, from the plain solver, over all that can follow any start."""
    arena = rat_arena(maze, every_opening(maze))
    rats = attractor(arena, [vertex for vertex in arena if vertex.winner == "rat"]).turns.keys()
    pythons = {vertex.seen_by("python") for vertex in rats}
    yield Check(
        "pyrat-one-winner",
        "No vertex is winning for both players",
        "0 vertices",
        f"{len(rats & pythons)} vertices",
        not rats & pythons,
        f"Tried on all {len(arena):,} vertices of maze {maze.title}.",
    )
    exposed = [
        vertex
        for vertex, moves in arena.items()
        if moves and vertex not in pythons
        if all(pythons.intersection(outcomes) for outcomes in moves.values())
    ]
    example = min(exposed, key=lambda v: (v.rat, v.python, sorted(v.cheese)), default=None)
    yield Check(
        "pyrat-stay-out",
        "Outside the python's winning region, the rat can always stay out of it",
        "always",
        f"not from {len(exposed)} of {len(arena) - len(pythons):,} vertices"
        if exposed
        else "always",
        not exposed,
        f"Maze {maze.title}" + (f": {_described(example)}. {_IN_TURN}" if example else "."),
    )


def _described(position: Position) -> str:
    cheese = " and ".join(map(str, sorted(position.cheese)))
    return (
        f"with the rat on {position.rat.cell}, the python on {position.python.cell}, cheese on "
        f"{cheese} and the score {position.rat_score:g}–{position.python_score:g}, the python has "
        "no sure win, yet each move of the rat gives it one if it guesses that move"
    )


def _arena_size(maze: Maze) -> Iterator[Check]:
    counts = count_reachable(maze)
    scores = sorted({layer.rat_score for layer in counts})
    yield Check(
        "pyrat-scores",
        "With seven cheeses, a player has one of five scores",
        "5",
        str(len(scores)),
        len(scores) == 5,
        "The lesson counts 0 to 4. But PyRat halves a cheese that both reach at once, so the "
        f"scores are {', '.join(f'{score:g}' for score in scores)}.",
    )
    total, ended = sum(counts.values()), sum(n for layer, n in counts.items() if layer.over)
    yield Check(
        "pyrat-vertices",
        "A 15×11 maze with seven cheeses has at most 17 million vertices",
        "17 million",
        f"{total / 1e6:.1f} million",
        total <= COURSE_BOUND,
        f"Play in maze {maze.title} can reach {total:,} vertices, of which {ended:,} end the game. "
        f"The lesson's bound, 2^7 × 165 × 165 × 5 = {COURSE_BOUND:,}, leaves out half cheeses.",
    )


def _maximin() -> Check:
    value, move, _ = alpha_beta(COURSE_TREE)
    leaves = "the five leaves that the lesson's text does not give"
    return Check(
        "pyrat-maximin",
        "The example tree is worth 5, although it holds a 12",
        "5, by B2",
        f"{value:g}, by {move}",
        (value, move) == (5, "B2"),
        f"Alpha-beta search of the tree. Inferred by us: {leaves}.",
        leaves,
    )
