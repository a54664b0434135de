"""How long one player's game lasts: exactly, under other rules, and as more games are played."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from ladderlab.analysis.ranking import shortest
from ladderlab.boards.model import Board
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import caption, legend_above, new_figure, notice, percent
from ladderlab.plot.styling.tables import Tables, bulk, ending_note, only_row
from ladderlab.plot.styling.wording import marked, number, share, whole

_LENGTH = "Length of a game (turns)"
_FINISH_LINES = {"stay": "-", "overshoot": "--", "bounce": ":"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MAX_TICKS = 6


def lengths(board: Board, tables: Tables) -> Figure:
    """The exact distribution under the simulated one, and beside them the peak enlarged."""
    is_simulated = "simulation" in tables
    title = "Length of a game" + ", exact and simulated" * is_simulated
    if why := _reason_not_to_plot(tables):
        return notice(title, caption(board), why)
    exact = bulk(tables["lengths"])
    played = tables["simulated_lengths"] if is_simulated else exact[:0].assign(games=0)
    played = played[played.turns.isin(exact.turns)]
    games = simulation_notes(tables["simulation"]) if is_simulated else []
    footer = caption(board, ending_note(tables) or "For one player.", _tail_note(tables), *games)
    figure, (overview, zoom) = new_figure(title, footer, 0.55, columns=2, width_ratios=(2, 1))

    peak = exact[exact.probability >= 0.8 * exact.probability.max()].turns
    first, last = peak.min() - 1, peak.max() + 1
    _overlay(overview, exact, played, dot=1.6)
    exact, played = (table[table.turns.between(first, last)] for table in (exact, played))
    _overlay(zoom, exact, played, dot=3)
    overview.axvspan(first, last, color=style.FAINT, alpha=0.6, linewidth=0, zorder=0)
    overview.set(xlabel=_LENGTH, ylabel="Share of games", xlim=(0, None), ylim=(0, None))
    zoom.set(xlabel="Turns", title="The peak", facecolor="#f3f4f5")
    style.whole_ticks(zoom.xaxis, 4)
    legend_above(overview, markerscale=2)
    return figure


def _method_phrase(method: str) -> str:
    return "by the multinomial method" if method == "multinomial" else "played roll by roll"


def simulation_notes(simulation: pd.DataFrame) -> list[str]:
    row, seed = only_row(simulation), simulation.attrs.get("seed")
    method = _method_phrase(row.get("simulation_method", "rolls"))
    seeded = "" if seed is None else f", seed {seed}"
    games = f"{row['games']:,} games {method}{seeded}; lines through dots are 95% intervals."
    return [games if row["games"] else "", row["note"]]


def _overlay(axes: Axes, exact: pd.DataFrame, played: pd.DataFrame, dot: float) -> None:
    axes.plot(exact.turns, exact.probability, color=style.SKY, linewidth=2.8, label="exact")
    if played.games.any():
        axes.plot(played.turns, played.share, "o", c=style.INK, ms=dot, mew=0, label="simulated")
        axes.vlines(played.turns, played.share_low, played.share_high, style.INK, linewidth=dot / 6)
    style.whole_ticks(axes.xaxis)
    percent(axes.yaxis)


def _reason_not_to_plot(tables: Tables) -> str:
    exact = only_row(tables["exact"])
    if exact["ending"] == "never":
        return ending_note(tables)
    if exact["tail"] < 0.9 * exact["win_probability"]:
        return ""
    return f"Games last too long to tabulate: {whole(exact['mean_if_finished'])} turns on average."


def _tail_note(tables: Tables) -> str:
    tail = only_row(tables["exact"])["tail"]
    return f"{share(tail)} of games end later than is shown." if tail > 0.01 else ""


def cumulative(board: Board, tables: Tables) -> Figure:
    """The chance of having finished, with the median and the ninetieth percentile."""
    title, exact = "Chance of having finished", only_row(tables["exact"])
    if why := _reason_not_to_plot(tables):
        return notice(title, caption(board), why)
    footer = caption(board, "Exact, for one player.", ending_note(tables), _tail_note(tables))
    figure, axes = new_figure(title, footer, 0.55)
    curve = bulk(tables["lengths"])
    axes.step(curve.turns, curve.cumulative, where="post")
    for name, words, marker in (("median", "half", "o"), ("p90", "nine in ten", "s")):
        point = tables["lengths"][tables["lengths"].turns == exact[name]]
        if len(point):
            label = f"{words} by turn {exact[name]:,}"
            axes.plot(point.turns, point.cumulative, marker, color=style.RED, label=label)
    legend_above(axes, handletextpad=0.1)
    style.label_distribution(axes, "Turns played", "Games finished")
    axes.grid()
    return figure


def rule_comparison(board: Board, tables: Tables) -> Figure:
    """The mean under each finish rule against the size of the spinner, with the quickest marked."""
    title, compared = "Finish rules and spinners", tables["rule_comparison"]
    spinners = compared[compared.spinner.notna()].astype({"spinner": int})
    spinners["mean"] = spinners["mean"].replace(np.inf, np.nan)
    if spinners["mean"].isna().all():
        why = "No spinner is sure to finish this board." if len(spinners) else "Too large to try."
        return notice(title, caption(board), why)
    own = compared[compared.spinner.isna()].set_index("finish")["mean"]
    notes = [
        "Exact. Rings mark the quickest spinners.",
        "A gap is a game that may never end." if spinners["mean"].isna().any() else "",
        "With the board's own die: "
        + ", ".join(f"{finish} {number(mean)}" for finish, mean in own.items())
        + " turns.",
    ]
    figure, axes = new_figure(title, caption(board, *notes))
    for (finish, line), colour in zip(_FINISH_LINES.items(), style.PALETTE, strict=False):
        rows = spinners[spinners.finish == finish]
        best = shortest(rows)
        axes.plot(rows.spinner, rows["mean"], line, marker=".", color=colour, label=finish)
        axes.plot(best.spinner, best["mean"], "o", color=colour, fillstyle="none", markersize=7)
    wide = spinners["mean"].max() > 20 * spinners["mean"].min()
    axes.set(xlabel="Faces of the spinner", ylabel="Mean length (turns)")
    axes.set_yscale("log" if wide else "linear")
    style.whole_ticks(axes.xaxis, 8)
    axes.grid(axis="y")
    legend_above(axes)
    return figure


def convergence(board: Board, tables: Tables) -> Figure:
    """The size of the simulated mean's error, inside the band of theory, and then its sign."""
    title, points = "Error of the simulated mean", tables["convergence"]
    if len(points) < 2 or not (points.band > 0).all():
        why = "Too few games ended." if len(points) < 2 else "There is no spread to measure it by."
        return notice(title, caption(board), why)
    last = points.to_dict("records")[-1]
    within = " within the turn cap" * bool(last.get("cut"))
    footer = caption(
        board,
        f"{last['games']:,} games {_method_phrase(last['simulation_method'])} give",
        f"{marked(last, 'simulated_mean')} turns (95% interval);",
        f"the exact mean is {number(last['exact_mean'], 6)}.",
        f"Both are of the games that end{within}."
        * bool(last["finished"] < last["games"] or within),
        "The band is 1.96 standard errors either way.",
    )
    figure, (size, signed) = new_figure(title, footer, 0.55, columns=2)
    floor = min(points.band.min(), points.error.abs()[points.error != 0].min()) / 2
    size.fill_between(
        points.games, floor, points.band, color=style.SKY, alpha=0.4, lw=0, label="theory"
    )
    signed.fill_between(points.games, -points.band, points.band, color=style.SKY, alpha=0.4, lw=0)
    _draw_errors(size, points, points.error.abs().clip(floor))
    _draw_errors(signed, points, points.error)
    signed.axhline(0, color=style.GREY, linewidth=0.6)
    signed.set_ylabel("Simulated less exact (turns)")
    size.set(yscale="log", ylim=(floor, None), ylabel="Size of the error (turns)")
    _tick_powers(size.yaxis, *size.get_ylim())
    legend_above(size, 1, labelspacing=0.2)
    return figure


def _draw_errors(axes: Axes, points: pd.DataFrame, errors: pd.Series) -> None:
    axes.plot(points.games, errors, color=style.GREY, linewidth=0.6)
    kinds = (~points.stored, "white", "shorter runs"), (points.stored, style.INK, "the run itself")
    for chosen, fill, label in kinds:
        if chosen.any():
            dots = points.games[chosen], errors[chosen]
            axes.plot(*dots, "o", color=style.INK, mfc=fill, ms=3, mew=0.6, label=label)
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
