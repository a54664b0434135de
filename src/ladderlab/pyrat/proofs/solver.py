"""Settling positions of a maze too large to solve whole, and finding the wins that a game lost."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ladderlab.base.memory import free_memory
from ladderlab.pyrat.arena_size import MAX_CHEESES, ArenaSize
from ladderlab.pyrat.budget import Budget, checked_limit
from ladderlab.pyrat.games import Game
from ladderlab.pyrat.maze import Maze, checked_maze
from ladderlab.pyrat.positions import PLAYERS, Player, Where, checked_position, opening
from ladderlab.pyrat.proofs.graph import MazeGraph
from ladderlab.pyrat.proofs.prover import MAX_PLACES, Prover, check_provable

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
    prover = Prover(MazeGraph(maze), position.cheese, capacity)
    winner = prover.winner(position, budget)
    for player in PLAYERS:
        if player == winner and (win := prover.proved_win(position.seen_by(player))):
            return Proof(winner, win.turns, win.move, prover.nodes)
    return Proof(winner, None, None, prover.nodes)


@cache
def compile_prover() -> None:
    prover = Prover(MazeGraph(SMALLEST_MAZE), SMALLEST_MAZE.cheese, capacity=64)
    prover.winner(opening(SMALLEST_MAZE), Budget())
    prover.proved_win(opening(SMALLEST_MAZE))


class LostWin(NamedTuple):
    """On `turn`, from `cell` and with so many `cheeses` left, `winning` would have kept the win."""

    turn: int
    cell: int
    cheeses: int
    played: str
    winning: str


class Review(NamedTuple):
    lost_wins: list[LostWin]
    first_turn: int | None
    """Every turn from this one on has been checked, and none before it."""


def review_game(game: Game, player: Player, nodes: int) -> Review:
    """Work back from the end, until a position takes over `nodes` to settle."""
    positions = [position.seen_by(player) for position in game.positions]
    in_reach = [position for position in positions if len(position.cheese) <= MAX_CHEESES]
    if not (nodes and in_reach) or ArenaSize.of(game.maze).places > MAX_PLACES:
        return Review([], None)
    prover, lost_wins, first_turn = Prover(MazeGraph(game.maze), in_reach[0].cheese), [], None
    wins_after = prover.wins("rat", positions[-1], Budget(nodes))
    for turn in range(len(game.moves), len(positions) - len(in_reach), -1):
        before = positions[turn - 1]
        if wins_after is None or (wins := prover.wins("rat", before, Budget(nodes))) is None:
            break
        if wins and not wins_after and (win := prover.proved_win(before)):
            played = game.moves[turn - 1][PLAYERS.index(player)]
            lost_wins.append(LostWin(turn, before.rat.cell, len(before.cheese), played, win.move))
        wins_after, first_turn = wins, turn
    return Review(lost_wins[::-1], first_turn)
