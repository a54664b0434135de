"""The board, and where a token may be on it after each turn."""

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ladderlab.boards.layout import Layout
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import TOO_LARGE, can_draw, draw_board, draw_squares
from ladderlab.plot.artwork.inscriptions import inscribe
from ladderlab.plot.artwork.special_squares import explained
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import blank_figure, caption, new_figure, notice
from ladderlab.plot.styling.tables import Tables, ending_note
from ladderlab.plot.styling.typesetting import isolated

TURNS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 20, 100)
MAX_KEY_ENTRIES = 24
_SMALLEST_WORDS = 5  # points
FAINTEST = 1e-4
CLOUD = ScalarMappable(
    LogNorm(FAINTEST, 1, clip=True),
    ListedColormap(style.HEAT(0.1 + 0.9 * np.linspace(0, 1, 40) ** 1.7)),
)
"""The colour of a chance. Even the smallest is tinted, so white means impossible."""


def board_picture(board: Board, tables: Tables | None = None) -> Figure:
    """The board itself. Its tables add whether it always ends."""
    title = board.title or "The board"
    counts = f"Ladders: {len(board.ladders):,}. Snakes: {len(board.snakes):,}."
    notes = [counts, ending_note(tables) if tables else ""]
    if not can_draw(board):
        return notice(title, caption(board, *notes), TOO_LARGE)
    layout, points = Layout.of(board), 0.97 * 72 * mpl.rcParams["figure.figsize"][0]
    writing = inscribe(board, _SMALLEST_WORDS / layout.side_within(points, layout.aspect * points))
    key = [
        *explained(board),
        *(f"{entry.letter}: {isolated(entry.label)}." for entry in writing.key),
    ]
    if len(key) > MAX_KEY_ENTRIES:
        key[MAX_KEY_ENTRIES:] = ["The rules card has the rest."]
    figure, (_, bottom, _, height) = blank_figure(
        title, caption(board, *notes, *key), layout.aspect
    )
    axes = figure.add_axes((0.015, bottom + 0.015 * height, 0.97, 0.97 * height))
    draw_board(style.main_panel(axes), board, writing=writing)
    return figure


def cloud_colours(board: Board, occupancy: pd.DataFrame) -> NDArray[np.float64]:
    """The colour of each square from 1 after each turn, as `[turn, square - 1]`."""
    turns, squares = occupancy.turn.to_numpy(), occupancy.square.to_numpy()
    colours = np.ones((max(turns.max(), *TURNS) + 1, board.squares + 1, 4))
    colours[turns, squares] = CLOUD.to_rgba(occupancy.probability.to_numpy())
    return colours[:, 1:]


def add_cloud_scale(figure: Figure, place: tuple[float, float, float, float]) -> None:
    """A horizontal colour bar for `CLOUD`."""
    _label_cloud_scale(
        figure.colorbar(_cloud_scale(), figure.add_axes(place), orientation="horizontal")
    )


def _cloud_scale() -> ScalarMappable:
    """A new one for each bar, which keeps hold of it and may recolour it."""
    return ScalarMappable(LogNorm(FAINTEST, 1), CLOUD.cmap)


def _label_cloud_scale(bar: Colorbar) -> None:
    bar.set_ticks([FAINTEST, 1e-3, 1e-2, 0.1, 1], labels=["≤ 0.01%", "0.1%", "1%", "10%", "100%"])
    bar.minorticks_off()
    bar.set_label("Chance of being on a square (white: none)")


def after_turn(board: Board, chances: NDArray[np.float64], turn: int) -> Figure:
    """One heat map, from the chance of each square from 0."""
    title, footer = f"Where a token may be after turn {turn:,}", caption(board, "Exact.")
    if not can_draw(board):
        return notice(title, footer, TOO_LARGE)
    figure, axes = new_figure(title, footer, 0.8 * Layout.of(board).aspect)
    held = np.flatnonzero(chances)
    draw_board(
        axes, board, dict(zip(held, CLOUD.to_rgba(chances[held]), strict=True)), jump_opacity=0.45
    )
    _label_cloud_scale(axes.figure.colorbar(_cloud_scale(), ax=axes, aspect=28, pad=0.03))
    return figure


def occupancy(board: Board, tables: Tables) -> Figure:
    """The board as a key, and then a heat map for each of `TURNS`."""
    title, footer = "Where a token may be", caption(board, "Exact.", ending_note(tables))
    if not can_draw(board):
        return notice(title, footer, TOO_LARGE)
    layout = Layout.of(board)
    across = 4 if layout.aspect > 0.5 else 2
    # Heights are in figure widths, as the figure's own height is not yet known.
    label, scale = style.aspect_for_lines(1.7), style.aspect_for_lines(5.2)
    panel = 0.94 / across * layout.aspect
    aspect = (1 + len(TURNS)) // across * (panel + label) + scale
    figure, (_, bottom, _, height) = blank_figure(title, footer, aspect)
    unit, colours = height / aspect, cloud_colours(board, tables["occupancy"])
    for index, turn in enumerate((None, *TURNS)):
        row, column = divmod(index, across)
        foot = bottom + height - (row + 1) * (panel + label) * unit
        axes = figure.add_axes((0.012 + 0.99 * column / across, foot, 0.94 / across, panel * unit))
        axes.set_title(f"After turn {turn}" if turn else "The board", size=style.small(), pad=2)
        if turn is None:
            draw_board(axes, board, numbers=False, line=0.1)
        else:
            draw_squares(axes, layout, colours[turn])
    add_cloud_scale(figure, (0.15, bottom + 0.72 * scale * unit, 0.7, 0.14 * scale * unit))
    return figure
