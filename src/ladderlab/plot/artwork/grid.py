"""Where a board's squares lie, in units of one square."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ladderlab.boards.model import Board

LONGEST_SIDE = 30
_DIGIT_WIDTH, _WIDEST_NUMBER = 0.636, 0.76  # what is left of a square lets a snake through


@dataclass(frozen=True)
class Grid:
    """Square 1 is at the bottom left, and each row runs back along the one before."""

    squares: int
    columns: int
    bottom: int = 0
    """-1 if square 0 is drawn, as a pad below square 1."""

    @classmethod
    def of(cls, board: Board) -> "Grid":
        """The board's own grid, or a square one if a side would be too long to read."""
        bottom = -(0 in board.jumps.values() or 0 in board.labels)
        own = cls(board.squares, board.columns, bottom)
        if max(own.rows, own.columns) <= LONGEST_SIDE:
            return own
        return cls(board.squares, math.isqrt(board.squares - 1) + 1, bottom)

    @property
    def rows(self) -> int:
        return -(-self.squares // self.columns)

    @property
    def height(self) -> int:
        """The rows, and the pad if there is one."""
        return self.rows - self.bottom

    @property
    def aspect(self) -> float:
        """A height over width for a figure of the board, kept within what a page can take."""
        return min(max(self.height / self.columns, 0.15), 1.5)

    @property
    def number_size(self) -> float:
        """The font size, in squares: the smaller a square, the more of it its number fills."""
        widest = _WIDEST_NUMBER / (_DIGIT_WIDTH * len(str(self.squares)))
        return min(max(0.026 * max(self.columns, self.rows), 0.2), 0.43, widest)

    def side_within(self, width: float, height: float) -> float:
        """The largest side of a square with which the grid fits a rectangle."""
        return min(width / self.columns, height / self.height)

    def centre(self, square: int) -> tuple[float, float]:
        """The middle of a square."""
        if square == 0:
            return 0.5, -0.5
        row, place = divmod(square - 1, self.columns)
        return (self.columns - 1 - place if row % 2 else place) + 0.5, row + 0.5

    def centres(self) -> NDArray[np.float64]:
        """The middles of squares 1 onwards, a row each."""
        return np.array([self.centre(square) for square in range(1, self.squares + 1)])
