"""The bots that ladderlab ships. Each sees itself as the rat, and none needs the engine.

Two are of the kinds that students write, to measure others against. The strategist looks its move
up in a solved maze if it can, and otherwise searches.
"""

import time
from collections import Counter
from functools import cache

import numpy as np

from ladderlab.base.memory import free_memory
from ladderlab.pyrat import budget as shares
from ladderlab.pyrat.arena_size import MAX_CHEESES, ArenaSize
from ladderlab.pyrat.budget import Budget, Pace
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import STAY, Place, Position, moves, opening, play_turn
from ladderlab.pyrat.prover import MAX_PLACES, SMALLEST_MAZE, MazeGraph, Prover, compile_prover
from ladderlab.pyrat.routes import FAR, passage_matrix, step_to_nearest, ways_to
from ladderlab.pyrat.solution import OBJECTIVES, solve_maze
from ladderlab.pyrat.tree_search import Planner

_REACH = 8  # turns at which a neighbouring cheese counts half as much as the cheese itself
_SHORT_WALK = 4  # turns added to every walk


class Nearest:
    """Goes to the nearest cheese, by a shortest way that weighs the mud."""

    def __init__(self, maze: Maze) -> None:
        self.maze = maze

    def move(self, position: Position) -> str:
        step = step_to_nearest(self.maze.adjacency, here := position.rat.cell, position.cheese)
        return self.maze.move_between(here, step)


class Clusters:
    """Prefers cheese with more nearby, and gives up the rival's nearest if the rival is nearer."""

    def __init__(self, maze: Maze) -> None:
        self.maze, self._ways = maze, ways_to(passage_matrix(maze), maze.cheese)
        closeness = _REACH / (_REACH + self._ways.turns[:, maze.cheese])
        # Whole numbers add up alike on every machine.
        self._closeness = (2000 * closeness * closeness).astype(np.int64)
        np.fill_diagonal(self._closeness, 1000)

    def move(self, position: Position) -> str:
        ours = self._ways.turns[:, position.rat.cell]
        theirs = self._ways.turns[:, position.python.cell] + position.python.wait
        left = np.array([cell in position.cheese for cell in self.maze.cheese])
        wanted = left & (ours < FAR)
        contested = np.where(left, theirs, 2 * FAR).argmin()
        if theirs[contested] < ours[contested] and wanted.sum() > 1:
            wanted[contested] = False
        if not wanted.any():
            return STAY
        target = np.where(wanted, self._closeness @ wanted / (ours + _SHORT_WALK), -1).argmax()
        return self.maze.move_between(position.rat.cell, self._ways.step[target, position.rat.cell])


class Solved:
    """Solves the whole maze, and then follows its advice."""

    def __init__(self, maze: Maze) -> None:
        self.maze, self.solution = maze, solve_maze(maze)
        self.solution.prepare(*OBJECTIVES)
        self.solution.advice_at(opening(maze))

    def choose(self, position: Position) -> str:
        return self.solution.advice_at(position).move

    def has_sure_win(self, position: Position) -> bool:
        return self.solution.verdict_at(position).winner == "rat"

    def would_lose(self, position: Position, move: str) -> bool:
        """Whether the move risks a loss that could be avoided, or gives the python a sure win."""
        if self.solution.avoids_loss(position):
            after = _after_each_reply(self.maze, position, move)
            return not all(map(self.solution.avoids_loss, after))
        lost, lost_after = (
            self.solution.verdict_at(at).winner == "python"
            for at in (position, play_turn(self.maze, position, move, STAY))
        )
        return lost_after and not lost


class Searching:
    """Follows a sure win once it has proved one. Until then it plans, and shuns proved losses.

    Proofs hold only `head_to_head`, where one player meets one other.
    """

    def __init__(self, maze: Maze, pace: Pace, seed: int, head_to_head: bool = True) -> None:
        began = time.perf_counter()
        self.maze, self.pace = maze, pace
        self.exact = False
        """Whether the solver has come within reach: it has settled a position of this game."""
        self._planner, self._came_from = Planner(maze, seed), maze.rat
        self._graph = (
            MazeGraph(maze) if head_to_head and ArenaSize.of(maze).places <= MAX_PLACES else None
        )
        self._prover: Prover | None = None
        self._tour: tuple[int, ...] = ()
        self._checking = Budget(nodes=0)
        self._sure_move(opening(maze), pace.budget(shares.PREPARING, began))

    def choose(self, position: Position) -> str:
        began, came_from, self._came_from = time.perf_counter(), self._came_from, position.rat.cell
        proving = shares.FINISHING_A_PROOF if self.exact else shares.TRYING_A_PROOF
        self._checking = self.pace.budget(shares.CHECKING, began)
        if move := self._sure_move(position, self.pace.budget(proving, began)):
            return move
        planning = self.pace.budget(shares.PLANNING, began)
        ranked = [*self._planner.ranked_moves(position, came_from, planning), STAY]
        if not self.exact:
            return ranked[0]
        return next((move for move in ranked if self._is_safe(position, move)), ranked[0])

    def has_sure_win(self, position: Position) -> bool:
        return bool(self._prover and self._prover.proved_win(position, self._tour))

    def would_lose(self, position: Position, move: str) -> bool:
        """Whether the move is proved to give a sure win to a python that waits."""
        after = play_turn(self.maze, position, move, STAY)
        return self._is_lost(after) and not self._is_lost(position)

    def _sure_move(self, position: Position, budget: Budget) -> str | None:
        if not self._prover and self._graph and len(position.cheese) <= MAX_CHEESES:
            self._prover = Prover(self._graph, position.cheese)
        if not (prover := self._prover):
            return None
        if not (win := prover.proved_win(position, self._tour)):
            if prover.is_full:
                prover.forget()
            wins = prover.wins("rat", position, budget)
            # A player level with its rival has no sure win, which says nothing about the reach.
            self.exact |= wins is not None and position.rat != position.python
            win = prover.proved_win(position) if wins else None
        self._tour = win.tour if win else ()
        return win.move if win else None

    def _is_safe(self, position: Position, move: str) -> bool:
        return not any(map(self._is_lost, _after_each_reply(self.maze, position, move)))

    def _is_lost(self, position: Position) -> bool:
        return bool(self._prover and self._prover.wins("python", position, self._checking))


def _after_each_reply(maze: Maze, position: Position, move: str) -> list[Position]:
    return [play_turn(maze, position, move, reply) for reply in moves(maze, position.python)]


PATIENCE = 3  # times that it sees one position before it forces the issue


class Strategist:
    """Prepares as it is made. Unless `head_to_head`, the python is just one of its rivals."""

    def __init__(self, maze: Maze, pace: Pace, seed: int = 0, head_to_head: bool = True) -> None:
        size = ArenaSize.of(maze)
        small = size.cheeses <= MAX_CHEESES and pace.can_solve(size) and size.bytes < free_memory()
        self.maze = maze
        self.strategy = (
            Solved(maze) if head_to_head and small else Searching(maze, pace, seed, head_to_head)
        )
        self._seen: Counter[Position] = Counter()
        self._impatient_at = 0  # cheeses left

    def move(self, position: Position) -> str:
        self._seen[position] += 1
        if self._seen[position] >= PATIENCE:
            self._impatient_at = len(position.cheese)
        move = self.strategy.choose(position)
        if self._impatient_at == len(position.cheese) and not self.strategy.has_sure_win(position):
            return self._force_the_issue(position) or move
        return move

    def _force_the_issue(self, position: Position) -> str | None:
        """The first move to the nearest cheese that can be had without losing, if there is one."""

        def allowed(cell: int, neighbour: int) -> bool:
            move = self.maze.move_between(cell, neighbour)
            return not self.strategy.would_lose(position._replace(rat=Place(cell)), move)

        here = position.rat.cell
        step = step_to_nearest(self.maze.adjacency, here, position.cheese, allowed)
        return None if step == here else self.maze.move_between(here, step)


@cache
def compile_strategist() -> None:
    """Run every kernel once, so that no turn has to wait for the compiler."""
    for strategy in (
        Solved(SMALLEST_MAZE),
        Searching(SMALLEST_MAZE, Pace(nodes=1), 0, head_to_head=False),
    ):
        strategy.choose(opening(SMALLEST_MAZE))
    compile_prover()
