"""Two bots of the kinds that students write, to measure others against."""

import numpy as np

from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import STAY, Position
from ladderlab.pyrat.routes import FAR, passage_matrix, step_to_nearest, ways_to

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
