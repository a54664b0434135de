"""Settling one position of a maze that is too large to solve whole."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ladderlab.pyrat.budget import Budget, checked_limit
from ladderlab.pyrat.maze import Maze, checked_maze
from ladderlab.pyrat.memory import free_memory
from ladderlab.pyrat.positions import PLAYERS, Where, checked_position, opening
from ladderlab.pyrat.proofs.chart import Survey
from ladderlab.pyrat.proofs.prover import Prover, check_provable

MAX_FACTS = 2**30
_FACT_BYTES = 8
_USUAL_SECONDS = 3.0  # the engine's time to prepare
SMALLEST_MAZE = Maze(2, 1, {0: {1: 1}, 1: {0: 1}}, cheese=(1,), rat=0, python=0)


class Proof(NamedTuple):
    """What the search of one position came to."""

    winner: str | None
    """Who surely wins: "rat", "python", `None` for neither, or "unknown" if the budget ended."""
    turns: int | None
    """The win takes at most this many, though there may be a quicker one."""
    move: str | None
    """The winner's first move."""
    nodes: int
    """The positions searched."""


def solve_position(
    maze: Maze,
    rat: Where = None,
    python: Where = None,
    *,
    cheese: Iterable[int] | None = None,
    score: Sequence[float] = (0, 0),
    seconds: float | None = None,
    nodes: float | None = None,
) -> Proof:
    """Who surely wins from a position, given as for `Solution.verdict`.

    The search ends after `seconds` or `nodes`, which are 3 s if neither is given, or when it has
    taken half of the free memory. Compiling is not counted.
    """
    position = checked_position(checked_maze(maze), rat, python, cheese, score)
    seconds = _USUAL_SECONDS if seconds is None and nodes is None else seconds
    limits = {
        name: checked_limit(name, value)
        for name, value in {"nodes": nodes, "seconds": seconds}.items()
        if value is not None
    }
    if position.over:
        return Proof(position.winner, 0 if position.winner else None, None, 0)
    check_provable(maze, len(position.cheese))
    compile_prover()
    budget = Budget(**limits)
    capacity = min(free_memory() // 2 // _FACT_BYTES, MAX_FACTS)
    prover = Prover(Survey(maze), position.cheese, capacity)
    winner = prover.winner(position, budget)
    for player in PLAYERS:
        if player == winner and (win := prover.proved_win(position.seen_by(player))):
            return Proof(winner, win.turns, win.move, prover.nodes)
    return Proof(winner, None, None, prover.nodes)


@cache
def compile_prover() -> None:
    prover = Prover(Survey(SMALLEST_MAZE), SMALLEST_MAZE.cheese, capacity=64)
    prover.winner(opening(SMALLEST_MAZE), Budget())
    prover.proved_win(opening(SMALLEST_MAZE))
