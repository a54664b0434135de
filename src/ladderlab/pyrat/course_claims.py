"""What the PyRat course says about winning positions, checked by computing it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from ladderlab.exact.arena import attractor
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.positions import Place, Position, arrive, every_opening, opening, rat_arena
from ladderlab.pyrat.solution import solve_maze

Tree: TypeAlias = "float | Mapping[Any, Tree]"
"""A payoff, or the subtree after each move. The players alternate, and the root is ours."""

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


Pairs = NDArray[np.float32]
"""`[rat's cell, python's cell]`: above 0 for the pairs in a set. Floats multiply fastest."""
_NOWHERE = Place(-1)


def count_reachable(maze: Maze) -> dict[Position, int]:
    """The pairs of cells that can occur in each layer, which is a position with nobody placed."""
    if any(map(maze.longest_wait, maze.adjacency)):
        raise ValueError("only mazes without mud can be counted")
    steps = np.eye(maze.cells, dtype=np.float32)
    for cell, passages in maze.adjacency.items():
        steps[cell, list(passages)] = 1
    entered: dict[Position, Pairs] = defaultdict(lambda: np.zeros_like(steps))
    entered[_layer_of(opening(maze))][maze.rat, maze.python] = 1
    counts = {}
    for left in range(len(maze.cheese), -1, -1):
        for layer in [layer for layer in entered if len(layer.cheese) == left]:
            pairs = entered.pop(layer)
            if not layer.over:
                pairs = _roam(pairs, steps, layer.cheese)
                _leave(layer, steps @ pairs @ steps, entered)
            counts[layer] = int(np.count_nonzero(pairs))
    return counts


def _layer_of(position: Position) -> Position:
    return position._replace(rat=_NOWHERE, python=_NOWHERE)


def _roam(pairs: Pairs, steps: Pairs, cheese: frozenset[int]) -> Pairs:
    """Either player can wait for the other, so each goes anywhere that no cheese shuts off."""
    clear = ~np.isin(np.arange(len(steps)), list(cheese))
    _, region = connected_components(steps * clear * clear[:, None], directed=False)
    together = (region == region[:, None]).astype(np.float32)
    return np.sign(together @ pairs @ together)


def _leave(layer: Position, pairs: Pairs, entered: dict[Position, Pairs]) -> None:
    """Pass the pairs with someone on a cheese to the layers that they lead to."""
    clear = np.flatnonzero(~np.isin(np.arange(len(pairs)), list(layer.cheese)))
    groups = {Place(cell): np.array([cell]) for cell in layer.cheese} | {_NOWHERE: clear}
    for rat, rows in groups.items():
        for python, columns in groups.items():
            after, block = _layer_of(arrive(layer, rat, python)), np.ix_(rows, columns)
            if after != layer and pairs[block].any():
                entered[after][block] += pairs[block]


class Choice(NamedTuple):
    """What the mover can guarantee, by which move, and how many leaves had to be looked at."""

    value: float
    move: Any
    leaves: int


def alpha_beta(
    tree: Tree, ours: bool = True, alpha: float = -math.inf, beta: float = math.inf
) -> Choice:
    """The maximin of a tree. We already have `alpha` elsewhere, and the opponent has `beta`."""
    if not isinstance(tree, Mapping):
        return Choice(tree, None, 1)
    best, leaves = Choice(-math.inf if ours else math.inf, next(iter(tree), None), 0), 0
    for move, subtree in tree.items():
        reply = alpha_beta(subtree, not ours, alpha, beta)
        leaves += reply.leaves
        if reply.value > best.value if ours else reply.value < best.value:
            best = reply._replace(move=move)
        alpha, beta = (max(alpha, best.value), beta) if ours else (alpha, min(beta, best.value))
        if alpha >= beta:
            break
    return best._replace(leaves=leaves)
