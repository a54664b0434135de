"""Charts: how a saved game turned, how the arena grows, and a tournament's win rates."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from ladderlab.base.estimate import MARK
from ladderlab.plot.styling.style import (
    BLUE,
    GREY,
    INK,
    aspect_for_lines,
    legend_above,
    new_figure,
    percent,
    small,
)
from ladderlab.pyrat.figures.drawing import COLOURS

MAX_EVENTS_TOLD = 6


def review_figure(review: pd.DataFrame) -> Figure:
    """Who had a sure win after each turn, with the turns at which that changed."""
    events, end = review[review.event != ""], review.iloc[-1]
    told = events.tail(MAX_EVENTS_TOLD)
    name = textwrap.shorten(review.attrs["maze"]["title"], 200, placeholder="…")
    notes = [
        f"{name}: rat {end.rat_score:g}, python {end.python_score:g}.",
        f"The last {len(told)} of {len(events)} changes:" * (len(told) < len(events)),
        *(map(_told, told.itertuples()) if len(told) else ["The verdict never changed."]),
    ]
    figure, axes = new_figure("Where the game was won and lost", " ".join(notes), 0.55)
    for (player, colour), side in zip(COLOURS.items(), (1, -1), strict=True):
        turns = review.turns.where(review.winner == player, 0).to_numpy(float)
        edges = [*(review.turn - 0.5), end.turn + 0.5]
        label = f"the {player} has a sure win"
        axes.stairs(side * turns, edges, fill=True, color=colour, alpha=0.75, label=label)
    axes.axhline(0, color=GREY, linewidth=0.6)
    for turn in told.turn:
        axes.axvline(turn - 0.5, ymax=0.92, color=INK, linewidth=0.6, linestyle=":")
        place: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "ha": "center"}
        axes.text(turn - 0.5, 0.93, str(turn), size=small(), **place)
    axes.margins(y=0.15)
    axes.use_sticky_edges = False
    axes.set(xlabel="After turn", ylabel="Turns that the win still needs")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    legend_above(axes, 2)
    return figure


def _told(row: Any) -> str:
    """One change of verdict, with the move of whoever is worse off for it."""
    player = next(p for p in COLOURS if row.event.startswith(f"{p} throws") or _beaten(p, row))
    played, advised = getattr(row, f"{player}_move"), getattr(row, f"{player}_advised")
    instead = f", not {advised}" if advised != played else ""
    return f"Turn {row.turn}: {row.event} ({player} played {played}{instead})."


def _beaten(player: str, row: Any) -> bool:
    return row.winner not in (player, "neither")


def growth_figure(growth: pd.DataFrame) -> Figure:
    size = f"{growth.attrs['width']}×{growth.attrs['height']}"
    footer = (
        f"Generated {size} mazes. Vertices are pairs of places, for each set of cheeses left and "
        "each unfinished score. Time is for the winner and turns of every vertex, on one core."
    )
    title = "Each cheese more than doubles the arena"
    figure, (vertices, seconds) = new_figure(title, footer, 0.5, columns=2)
    for mud, rows in growth.groupby("mud"):
        label = f"{mud:.0%} mud" if mud else "no mud"
        vertices.plot(rows.cheeses, rows.vertices, marker="s" if mud else "o", label=label)
        seconds.plot(rows.cheeses, rows.seconds, marker="s" if mud else "o")
    for axes, label in [(vertices, "Vertices"), (seconds, "Seconds to solve")]:
        axes.set(xlabel="Cheeses", ylabel=label, yscale="log")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")
    vertices.yaxis.set_major_formatter(EngFormatter())
    vertices.legend(loc="lower right")
    return figure


MAX_BOTS_PAIRED = 5


def tournament_figure(standings: pd.DataFrame, pairings: pd.DataFrame) -> Figure:
    """Each bot against all the others; and, if there are only a few, each pair."""
    rank = {bot: place for place, bot in enumerate(standings.bot)}
    panels = {"Against all the others": standings.assign(label=standings.bot.map(_short))}
    if 2 < len(rank) <= MAX_BOTS_PAIRED:
        pairs = pairings[pairings.bot.map(rank) < pairings.rival.map(rank)]
        pairs = pairs.sort_values(["bot", "rival"], key=lambda bots: bots.map(rank))
        labels = pairs.bot.map(_short) + " v " + pairs.rival.map(_short)
        panels["The first against the second"] = pairs.assign(label=labels)
    heights = [len(rows) + 0.5 for rows in panels.values()]
    aspect = aspect_for_lines(1.4 * sum(heights) + 2 * len(panels) + 3)
    layout: dict[str, Any] = {"height_ratios": heights, "sharex": True, "squeeze": False}
    figure, _ = new_figure("Win rates", _footer(standings), aspect, len(panels), **layout)
    for axes, (title, rows) in zip(figure.axes, panels.items(), strict=True):
        axes.set_title(title, size=small())
        _draw_rates(axes, rows)
    figure.axes[-1].set_xlabel("Matches won, a draw counting half")
    return figure


def _draw_rates(axes: Axes, rows: pd.DataFrame) -> None:
    places = range(len(rows))
    axes.axvline(0.5, color=GREY, linewidth=0.6, linestyle=":")
    axes.hlines(places, rows.rate_low, rows.rate_high, color=BLUE, clip_on=False)
    axes.plot(rows.rate, places, "o", color=BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6))
    axes.set_yticks(places, rows.label)
    axes.tick_params(axis="y", length=0, pad=6)
    axes.grid(axis="x")
    percent(axes.xaxis)
    for place, rate in enumerate(rows.rate):
        at = axes.get_yaxis_transform()
        axes.text(
            1.16, place, f"{MARK}{rate:.0%}", transform=at, ha="right", va="center", size=small()
        )


def _footer(standings: pd.DataFrame) -> str:
    about, faults, cut = standings.attrs, standings.faults.sum(), standings.cut.sum() // 2
    maze, title = about["maze"], textwrap.shorten(about["title"], 200, placeholder="…")
    return " ".join(
        [
            f"{title}: each pair played once on each of {standings.mazes.iloc[0]:,} mazes of",
            f"{maze['width']}×{maze['height']} cells and {maze['cheeses']} cheeses.",
            f"{MARK} marks a simulated figure. Lines are 95% intervals, which count mazes.",
            f"The bot 'search' had {about['nodes']:,} nodes a turn." * about["searching"],
            f"Matches lost by a crash or a hang: {faults:,}." * bool(faults),
            f"Matches cut at the turn cap, and scored as they stood: {cut:,}." * bool(cut),
        ]
    )


def _short(name: str) -> str:
    return name if len(name) <= 20 else f"{name[:11]}…{name[-8:]}"
