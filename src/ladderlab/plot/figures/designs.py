"""Pictures of a search for a board: how it went, and what it found."""

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.design.tables import boards_in
from ladderlab.plot.artwork.board import draw_board
from ladderlab.plot.styling.style import (
    BLUE,
    FAINT,
    INK,
    PALETTE,
    RED,
    caption,
    legend_above,
    new_figure,
    percent,
    small,
    wrap,
)
from ladderlab.plot.styling.wording import for_whom, marked, quantity_in_words

_SHOWN_SHARE = 0.99
_LEAST_LOSS_DRAWN = 1e-9


def search_figure(board: Board, traces: pd.DataFrame) -> Figure:
    """Each chain's loss and temperature against its iterations."""
    footer = caption(board, "A colour is a chain. The polish is shaded.")
    figure, (loss, heat) = new_figure(
        "The search: loss and temperature", footer, 0.8, 2, sharex=True, height_ratios=(3, 2)
    )
    for chain, trace in traces.groupby("chain"):
        colour, cooling = PALETTE[chain % len(PALETTE)], trace[trace.temperature > 0]
        loss.plot(trace.iteration, trace.loss, color=colour, linewidth=0.5, alpha=0.55)
        loss.plot(trace.iteration, trace.best_loss, color=colour)
        heat.plot(cooling.iteration, cooling.temperature, color=colour)
    loss.plot([], [], color=INK, label="best so far")
    loss.plot([], [], color=INK, linewidth=0.5, alpha=0.55, label="current board")
    legend_above(loss)
    _scale_loss(loss, traces)
    polish_begins = traces.iteration[traces.phase != "polish"].max()
    for axes in (loss, heat):
        axes.axvspan(polish_begins, traces.iteration.max(), color=FAINT, alpha=0.5, linewidth=0)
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
        right.fill_between(shown.turns, shown.probability, step="mid", color=BLUE, linewidth=0)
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
    lines = [part for line in dict.fromkeys(lines) for part in wrap(line, small(), inches)]
    colour = RED if goals.missed.any() else INK
    axes.set_title("\n".join([f"Board {rank}", *lines]), size=small(), color=colour)
