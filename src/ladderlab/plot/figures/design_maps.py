"""What designs can reach: standard deviations at each mean, and changes of lead at each length."""

import math
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from ladderlab.boards.model import Board
from ladderlab.plot.styling.style import FAINT, GREY, PALETTE, caption, new_figure, small
from ladderlab.plot.styling.tables import Tables

_MARKERS = "osD^vPX*"
_MAX_NAMED = 14


def frontier_figure(board: Board, frontier: pd.DataFrame, exact: Tables) -> Figure:
    """Standard deviation against mean, with each board of the run."""
    marked = {name: (table["mean"].iloc[0], table["std"].iloc[0]) for name, table in exact.items()}
    limits = "Searched with 5 to 10 jumps of each kind, none within a row."
    warning = "The edges are the best found, not proven limits. Marked boards keep their own rules."
    footer = caption(board, limits, warning)
    figure, axes = new_figure("How even or uneven a board can be made", footer, 0.85)
    _draw_edges(axes, frontier, "mean", "std")
    _mark_boards(axes, {name: place for name, place in marked.items() if 0 < place[1] < math.inf})
    axes.set(yscale="log", xlabel="Mean turns", ylabel="Standard deviation of turns")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.margins(y=0.08)
    return figure


def trade_off_figure(board: Board, trade_off: pd.DataFrame, excitement: Tables) -> Figure:
    """Length against changes of lead, with each board of the run whose race of two is exact."""
    of_two = {name: table.iloc[0] for name, table in excitement.items()}
    marked = {n: (r.mean_turns, r.lead_changes) for n, r in of_two.items() if r.method == "exact"}
    limits = "Searched among tidy boards with 5 to 10 jumps of each kind, 10 to 55 squares long."
    warning = "The edges come from short searches, not proofs. Marked boards keep their own rules."
    footer = caption(board, limits, warning)
    figure, axes = new_figure("Longer games have room for more changes of lead", footer, 0.85)
    _draw_edges(axes, trade_off, "mean_turns", "lead_changes")
    # A far longer game would squeeze the rest into a corner.
    longest = 3 * trade_off.mean_turns.max()
    _mark_boards(axes, {name: place for name, place in marked.items() if 0 < place[0] < longest})
    axes.set(xlabel="Mean turns of two players", ylabel="Expected lead changes")
    axes.margins(y=0.1)
    axes.set_ylim(bottom=0)
    return figure


def _draw_edges(axes: Axes, edges: pd.DataFrame, x: str, y: str) -> None:
    """The lowest and the highest side of a search, with the ground between them shaded."""
    for side, edge in edges.groupby("side"):
        axes.plot(edge[x], edge[y], ".-", color=GREY)
        place = edge[x].iloc[-1], edge[y].iloc[-1]
        offset: dict[str, Any] = {"xytext": (0, 5), "textcoords": "offset points"}
        axes.annotate(f"{side} found", place, ha="right", size=small(), color=GREY, **offset)
    lowest, highest = (edges[edges.side == side] for side in ("lowest", "highest"))
    outline = pd.concat([lowest, highest[::-1]])
    axes.fill(outline[x], outline[y], color=FAINT, alpha=0.5, linewidth=0, zorder=0)


def _mark_boards(axes: Axes, places: Mapping[str, tuple[float, float]]) -> None:
    for (name, place), colour, marker in zip(places.items(), cycle(PALETTE), cycle(_MARKERS)):
        look: dict[str, Any] = {"color": colour, "markersize": 5.5, "markerfacecolor": "none"}
        axes.plot(*place, marker, label=f" {name[:30]}", **look)
    if 0 < len(places) <= _MAX_NAMED:
        columns = 3 if mpl.rcParams["figure.figsize"][0] >= 5 else 2
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, handletextpad=0)
