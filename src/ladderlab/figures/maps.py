"""A value for each pair of squares, as a picture."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ladderlab.board.model import Board
from ladderlab.figures import style

GROUND = "#cfd2d6"
Cells = tuple[pd.Series, pd.Series, pd.Series]
"""The square across, the square up, and the value."""


def square_map(axes: Axes, board: Board, cells: Cells, label: str = "", **colours: Any) -> Any:
    """Colour the cells on a grey ground. With a label, add a colour bar and return its axis."""
    across, up, values = cells
    grid = np.full((board.squares + 1, board.squares + 1), np.nan, np.float32)
    grid[up, across] = values
    image = axes.imshow(grid, origin="lower", aspect="auto", **colours)
    axes.set_facecolor(GROUND)
    for axis in (axes.xaxis, axes.yaxis):
        style.whole_ticks(axis)
    if not label:
        return None
    bar = axes.figure.colorbar(image, ax=axes, label=label, aspect=28, pad=0.03)
    return bar.ax.yaxis
