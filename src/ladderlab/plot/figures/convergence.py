"""The error of the simulated mean against the number of games, inside the band of theory."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from ladderlab.boards.model import Board
from ladderlab.plot.figures.lengths import method_phrase
from ladderlab.plot.styling import style
from ladderlab.plot.styling.tables import Tables
from ladderlab.plot.styling.wording import marked, number

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MAX_TICKS = 6


def convergence(board: Board, tables: Tables) -> Figure:
    """The error with its sign, and beside it its size on logarithmic axes."""
    title, points = "Error of the simulated mean", tables["convergence"]
    if len(points) < 2 or not (points.band > 0).all():
        why = "Too few games ended." if len(points) < 2 else "There is no spread to measure it by."
        return style.notice(title, style.caption(board), why)
    last = points.to_dict("records")[-1]
    within = " within the turn cap" * bool(last.get("cut"))
    footer = style.caption(
        board,
        f"{last['games']:,} games {method_phrase(last['simulation_method'])} give",
        f"{marked(last, 'simulated_mean')} turns (95% interval);",
        f"the exact mean is {number(last['exact_mean'], 6)}.",
        f"Both are of the games that end{within}."
        * bool(last["finished"] < last["games"] or within),
        "The band is 1.96 standard errors either way.",
    )
    figure, (size, signed) = style.new_figure(title, footer, 0.55, columns=2)
    floor = min(points.band.min(), points.error.abs()[points.error != 0].min()) / 2
    size.fill_between(
        points.games, floor, points.band, color=style.SKY, alpha=0.4, lw=0, label="theory"
    )
    signed.fill_between(points.games, -points.band, points.band, color=style.SKY, alpha=0.4, lw=0)
    _draw(size, points, points.error.abs().clip(floor))
    _draw(signed, points, points.error)
    signed.axhline(0, color=style.GREY, linewidth=0.6)
    signed.set_ylabel("Simulated less exact (turns)")
    size.set(yscale="log", ylim=(floor, None), ylabel="Size of the error (turns)")
    _tick_powers(size.yaxis, *size.get_ylim())
    style.legend_above(size, 1, labelspacing=0.2)
    return figure


def _draw(axes: Axes, points: pd.DataFrame, errors: pd.Series) -> None:
    axes.plot(points.games, errors, color=style.GREY, linewidth=0.6)
    kinds = (~points.stored, "white", "shorter runs"), (points.stored, style.INK, "the run itself")
    for chosen, fill, label in kinds:
        if chosen.any():
            look: dict[str, Any] = {
                "color": style.INK,
                "mfc": fill,
                "ms": 3,
                "mew": 0.6,
                "label": label,
            }
            axes.plot(points.games[chosen], errors[chosen], "o", **look)
    axes.set(xscale="log", xlabel="Games")
    _tick_powers(axes.xaxis, points.games.min(), points.games.max())


def _tick_powers(axis: Axis, low: float, high: float) -> None:
    powers = np.arange(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
    if len(powers) > 1:
        axis.set_major_locator(
            FixedLocator((10.0 ** powers[:: -(-len(powers) // _MAX_TICKS)]).tolist())
        )
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(lambda n, _: "10" + str(round(math.log10(n))).translate(_RAISED))
