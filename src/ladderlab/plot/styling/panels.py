"""Panels that several figures share: a picture under its key, and a map of pairs of squares."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ladderlab.boards.model import Board
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import HOST, blank_figure, legend_above, new_figure

_LINE = 1.55  # of the font size


def keyed_figure(
    title: str, footer: str, aspect: float, entries: Sequence[Artist], columns: int, *grid: int
) -> tuple[Figure, Any]:
    """As `new_figure`, with the labelled `entries` between the title and the axes."""
    if HOST.get():
        figure, axes = new_figure(title, footer, aspect, *grid)
        legend_above(axes, columns, handles=entries)
        return figure, axes
    points = -(-len(entries) // columns) * _LINE * mpl.rcParams["legend.fontsize"]
    strip = points / 72 / mpl.rcParams["figure.figsize"][0]
    figure, (left, bottom, width, height) = blank_figure(title, footer, aspect + strip)
    below_key = left, bottom, width, height * aspect / (aspect + strip)
    figure.set_layout_engine("constrained", rect=below_key)
    figure.legend(
        handles=entries,
        ncols=columns,
        loc="upper left",
        bbox_to_anchor=(left, bottom + height),
        borderaxespad=0.1,
    )
    return figure, figure.subplots(*grid)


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
