"""The designer's figures: how a search went, what it found, and what any could reach."""

import math
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.design.tables import boards_in
from ladderlab.plot.artwork.board import draw_board
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import caption, legend_above, new_figure, percent, small
from ladderlab.plot.styling.tables import Tables
from ladderlab.plot.styling.wording import for_whom, marked, quantity_in_words

_SHOWN_SHARE = 0.99
_LEAST_LOSS_DRAWN = 1e-9
_MARKERS = "osD^vPX*"
_MAX_NAMED = 14


def search_figure(board: Board, traces: pd.DataFrame) -> Figure:
    """Each chain's loss and temperature against its iterations."""
    footer = caption(board, "A colour is a chain. The polish is shaded.")
    figure, (loss, heat) = new_figure(
        "The search: loss and temperature", footer, 0.8, 2, sharex=True, height_ratios=(3, 2)
    )
    for chain, trace in traces.groupby("chain"):
        colour, cooling = style.PALETTE[chain % len(style.PALETTE)], trace[trace.temperature > 0]
        loss.plot(trace.iteration, trace.loss, color=colour, linewidth=0.5, alpha=0.55)
        loss.plot(trace.iteration, trace.best_loss, color=colour)
        heat.plot(cooling.iteration, cooling.temperature, color=colour)
    loss.plot([], [], color=style.INK, label="best so far")
    loss.plot([], [], color=style.INK, linewidth=0.5, alpha=0.55, label="current board")
    legend_above(loss)
    _scale_loss(loss, traces)
    polish_begins = traces.iteration[traces.phase != "polish"].max()
    for axes in (loss, heat):
        axes.axvspan(
            polish_begins, traces.iteration.max(), color=style.FAINT, alpha=0.5, linewidth=0
        )
    heat.set(yscale="log", ylabel="Temperature", xlabel="Iterations")
    heat.set_xlim(0, traces.iteration.max())
    heat.xaxis.set_major_formatter(EngFormatter())
    return figure


def _scale_loss(axes: Axes, traces: pd.DataFrame) -> None:
    """A loss that nears 0 wants logarithms. Any other wants the wild first boards cut off."""
    least, first = traces.best_loss.min(), traces.best_loss[np.isfinite(traces.best_loss)].max()
    axes.set_ylabel("Loss")
    if 0 < least < 0.1 * first:
        axes.set_yscale("log")
        axes.set_ylim(bottom=max(least / 2, _LEAST_LOSS_DRAWN))
        if least < 0.01 * first:
            axes.yaxis.set_minor_formatter(NullFormatter())
    elif (span := traces.best_loss.quantile(0.95) - least) > 0 and np.isfinite(span):
        axes.set_ylim(least - 0.1 * span, least + 2.5 * span)


def boards_figure(
    board: Board, candidates: pd.DataFrame, goals: pd.DataFrame, lengths: pd.DataFrame
) -> Figure:
    """Each board on offer beside its distribution of length, and how it meets the brief."""
    boards, asked = boards_in(candidates, board), goals[goals["rank"] == 1]
    wishes = "; ".join(
        f"{quantity_in_words(goal.quantity, goals.attrs.get('brief'))}: {goal.asked}"
        for goal in asked.itertuples()
    )
    simulated = (Estimate.from_row(goal, "value") for goal in asked.to_dict("records"))
    notes = dict.fromkeys(estimate.note for estimate in simulated if estimate)
    figure, unused = new_figure(
        "The best boards found, and their lengths for one player",
        caption(boards[0], f"Asked for: {wishes}.", *notes),
        0.5 * len(boards),
    )
    unused.remove()
    # Panels are laid out one by one, so that a plot's labels do not shrink the board beside it.
    rows = [
        [panel.subplots() for panel in pair]
        for pair in figure.subfigures(len(boards), 2, squeeze=False)
    ]
    cumulative = lengths.groupby("rank").probability.cumsum()
    longest = lengths.turns[cumulative <= _SHOWN_SHARE].max() + 2
    for rank, (offered, (left, right)) in enumerate(zip(boards, rows, strict=True), 1):
        draw_board(left, offered)
        shown = lengths[(lengths["rank"] == rank) & (lengths.turns <= longest)]
        right.fill_between(
            shown.turns, shown.probability, step="mid", color=style.BLUE, linewidth=0
        )
        right.set(xlim=(0, longest), ylim=(0, None), xlabel="Turns", ylabel="Share of games")
        percent(right.yaxis)
        _list_results(right, rank, goals[goals["rank"] == rank])
    return figure


def _list_results(axes: Axes, rank: int, goals: pd.DataFrame) -> None:
    lines = [
        f"{quantity_in_words(goal['quantity'])}: {marked(goal, 'value', '{:.5g}'.format)}"
        + for_whom(goal, goals.attrs.get("brief"))
        + f", missed by {goal['missed_by']:.3g}" * goal["missed"]
        for goal in goals.to_dict("records")
    ]
    inches = 0.38 * mpl.rcParams["figure.figsize"][0]
    lines = [part for line in dict.fromkeys(lines) for part in style.wrap(line, small(), inches)]
    colour = style.RED if goals.missed.any() else style.INK
    axes.set_title("\n".join([f"Board {rank}", *lines]), size=small(), color=colour)


# Maps of what designs can reach


def frontier_figure(board: Board, frontier: pd.DataFrame, exact: Tables) -> Figure:
    """Standard deviation against mean, with each board of the run."""
    boards = {name: (table["mean"].iloc[0], table["std"].iloc[0]) for name, table in exact.items()}
    limits = "Searched with 5 to 10 jumps of each kind, none within a row."
    warning = "The edges are the best found, not proven limits. Marked boards keep their own rules."
    footer = caption(board, limits, warning)
    figure, axes = new_figure("How even or uneven a board can be made", footer, 0.85)
    _draw_edges(axes, frontier, "mean", "std")
    _mark_boards(axes, {name: place for name, place in boards.items() if 0 < place[1] < math.inf})
    axes.set(yscale="log", xlabel="Mean turns", ylabel="Standard deviation of turns")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.margins(y=0.08)
    return figure


def trade_off_figure(board: Board, trade_off: pd.DataFrame, excitement: Tables) -> Figure:
    """Length against changes of lead, with each board of the run whose race of two is exact."""
    of_two = {name: table.iloc[0] for name, table in excitement.items()}
    boards = {n: (r.mean_turns, r.lead_changes) for n, r in of_two.items() if r.method == "exact"}
    limits = "Searched among tidy boards with 5 to 10 jumps of each kind, 10 to 55 squares long."
    warning = "The edges come from short searches, not proofs. Marked boards keep their own rules."
    footer = caption(board, limits, warning)
    figure, axes = new_figure("Longer games have room for more changes of lead", footer, 0.85)
    _draw_edges(axes, trade_off, "mean_turns", "lead_changes")
    # A far longer game would squeeze the rest into a corner.
    longest = 3 * trade_off.mean_turns.max()
    _mark_boards(axes, {name: place for name, place in boards.items() if 0 < place[0] < longest})
    axes.set(xlabel="Mean turns of two players", ylabel="Expected lead changes")
    axes.margins(y=0.1)
    axes.set_ylim(bottom=0)
    return figure


def _draw_edges(axes: Axes, edges: pd.DataFrame, x: str, y: str) -> None:
    """The lowest and the highest side of a search, with the ground between them shaded."""
    for side, edge in edges.groupby("side"):
        axes.plot(edge[x], edge[y], ".-", color=style.GREY)
        place = edge[x].iloc[-1], edge[y].iloc[-1]
        offset: dict[str, Any] = {"xytext": (0, 5), "textcoords": "offset points"}
        axes.annotate(f"{side} found", place, ha="right", size=small(), color=style.GREY, **offset)
    lowest, highest = (edges[edges.side == side] for side in ("lowest", "highest"))
    outline = pd.concat([lowest, highest[::-1]])
    axes.fill(outline[x], outline[y], color=style.FAINT, alpha=0.5, linewidth=0, zorder=0)


def _mark_boards(axes: Axes, places: Mapping[str, tuple[float, float]]) -> None:
    for (name, place), colour, marker in zip(places.items(), cycle(style.PALETTE), cycle(_MARKERS)):
        look: dict[str, Any] = {"color": colour, "markersize": 5.5, "markerfacecolor": "none"}
        axes.plot(*place, marker, label=f" {name[:30]}", **look)
    if 0 < len(places) <= _MAX_NAMED:
        columns = 3 if mpl.rcParams["figure.figsize"][0] >= 5 else 2
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, handletextpad=0)
