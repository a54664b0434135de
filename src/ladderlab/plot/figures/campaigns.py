"""Figures of campaigns: over many boards, over pairs of changes, and as designed experiments."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from ladderlab.base.estimate import MARK
from ladderlab.boards.model import Board
from ladderlab.plot.styling import style
from ladderlab.plot.styling.wording import spelt_out

MAX_GROUPS = 12
MAX_PAIRS = 10
_NONE_FINISH = "No board in this campaign has a mean that is finite and was found."
MAX_EFFECTS = 24
MAX_SERIES = 4
MAX_LINES = 7
MAX_PANELS = 3
_MARKERS = "osD^vPX"
_STEP = ["kind", "factor", "level", "other_factor", "other_level"]
_NOTHING = "No factor has two levels with boards that finish."


def _labels(groups: pd.DataFrame) -> tuple[list[str], str]:
    """What sets each group apart, and the rules that all of them share."""
    parts = [
        [*spelt_out(rules).split(", "), f"{players} player{'s' * (players > 1)}"]
        for rules, players in zip(groups.rules, groups.players, strict=True)
    ]
    shared = [part for part in parts[0] if all(part in others for others in parts)]
    own = [", ".join(part for part in group if part not in shared) or "as below" for group in parts]
    return ["\n".join(style.wrap(label, style.small(), 1.5)) for label in own], ", ".join(shared)


def _footer(title: str, shared: str, overview: pd.DataFrame, shown: int) -> str:
    cut = f" The first {shown} of {len(overview)} groups." if shown < len(overview) else ""
    boards = " to ".join(f"{n:,}" for n in sorted({overview.boards.min(), overview.boards.max()}))
    return f"{title}: {boards} boards in each group{shared and '; '}{shared}.{cut}"


def lengths(title: str, overview: pd.DataFrame, sample: pd.DataFrame) -> Figure:
    """How the boards' mean lengths spread, for each rule set and number of players."""
    groups = overview.head(MAX_GROUPS)
    labels, shared = _labels(groups)
    footer = _footer(title, shared, overview, len(groups))
    heading, finite = "Mean length across boards", sample[np.isfinite(sample.mean_rounds)]
    if finite.empty:
        return style.notice(heading, footer, _NONE_FINISH)
    footer += " Boxes span the middle half of the boards, and whiskers 5% to 95%."
    if left_out := (groups.boards - groups.averaged).max():
        footer += f" Boards with no finite mean are left out: up to {left_out:,} in a group."
    if len(played := finite[finite.mean_rounds_low.notna()]):
        margin = ((played.mean_rounds_high - played.mean_rounds_low) / 2).max()
        footer += (
            f" {MARK} marks a group with means from at least {played.games.min():,} simulated races"
            f" each, whose 95% intervals are at most ± {margin:.2g}."
        )
        labels = [MARK * bool(n) + label for n, label in zip(groups.races, labels, strict=True)]
    figure, axes = style.new_figure(heading, footer, 0.22 + 0.07 * len(groups))
    values = [
        finite.mean_rounds[(finite.rules == rules) & (finite.players == players)]
        for rules, players in zip(groups.rules, groups.players, strict=True)
    ]
    axes.boxplot(
        values,
        orientation="horizontal",
        tick_labels=labels,
        whis=(5, 95),
        showfliers=False,
        widths=0.6,
        patch_artist=True,
        boxprops={"facecolor": style.SKY, "linewidth": 0.6},
        medianprops={"color": style.INK},
    )
    axes.invert_yaxis()
    axes.set_xlabel("Mean rounds until someone wins")
    axes.grid(axis="x")
    return figure


def outcomes(title: str, overview: pd.DataFrame) -> Figure:
    """How many boards are always, sometimes and never finished."""
    by_rules = overview[overview.players == overview.players.min()].assign(players=1)
    groups = by_rules.head(MAX_GROUPS)
    labels, shared = _labels(groups)
    footer = _footer(title, shared, by_rules, len(groups))
    figure, axes = style.new_figure("Which boards get finished", footer, 0.26 + 0.07 * len(groups))
    left, rows = np.zeros(len(groups)), np.arange(len(groups))
    for ending, colour in (
        ("always", style.SKY),
        ("sometimes", style.ORANGE),
        ("never", style.INK),
    ):
        axes.barh(rows, groups[ending], 0.6, left, color=colour, label=ending)
        left = left + groups[ending].to_numpy()
    axes.set_yticks(rows, labels)
    axes.invert_yaxis()
    axes.set_xlabel("Boards")
    style.legend_above(axes, loc="lower right", bbox_to_anchor=(1, 1))
    return figure


def climb(title: str, overview: pd.DataFrame, sample: pd.DataFrame) -> Figure:
    """Each board's mean against how far its ladders outclimb its snakes, under the first rules."""
    rules, players = overview.rules.iloc[0], overview.players.iloc[0]
    heading, footer = "Ladders against snakes", f"{title}: {spelt_out(rules)}; one player."
    boards = sample[(sample.rules == rules) & (sample.players == players)]
    boards = boards[np.isfinite(boards["mean"])]
    if boards.empty:
        return style.notice(heading, footer, _NONE_FINISH)
    figure, axes = style.new_figure(heading, f"{footer} A dot is a board.")
    many = len(boards) > 2000
    axes.scatter(boards.climb, boards["mean"], 3 if many else 8, alpha=0.5, lw=0, rasterized=many)
    axes.set(xlabel="Length of all ladders less all snakes (squares)", ylabel="Mean turns")
    axes.set_yscale("log")
    axes.grid()
    return figure


def strongest_pairs(board: Board, pairs: pd.DataFrame) -> Figure:
    """What the strongest pairs do together, beside the sum of what they do apart."""
    heading = "Pairs of changes that do most together"
    if pairs.empty:
        return style.notice(heading, style.caption(board), "No pair leaves a finite mean.")
    top = pairs.head(MAX_PAIRS)
    footer = style.caption(
        board, f"Of {pairs.attrs['pairs']:,} pairs; + adds and − removes a jump."
    )
    figure, axes = style.new_figure(heading, footer, 0.75)
    rows = np.arange(len(top))
    apart = top.first_delta_mean + top.second_delta_mean
    axes.barh(rows - 0.2, apart, 0.4, color=style.ORANGE, label="apart, summed")
    axes.barh(rows + 0.2, top.delta_mean, 0.4, color=style.BLUE, label="together")
    names = [
        top[f"{side}_change"].map({"add": "+", "remove": "−"})
        + top[f"{side}_start"].astype(str)
        + "→"
        + top[f"{side}_end"].astype(str)
        for side in ("first", "second")
    ]
    axes.set_yticks(rows, names[0] + ", " + names[1])
    axes.invert_yaxis()
    axes.set_xlabel("Change in mean turns")
    axes.grid(axis="x")
    style.legend_above(axes)
    return figure


def crowding(board: Board, crowding: pd.DataFrame) -> Figure:
    """The effect of two short jumps, by how many of them crowd the longest ladder's run-up."""
    heading = "Crowding the run-up to the longest ladder"
    if crowding.empty:
        return style.notice(heading, style.caption(board), "It needs a ladder, and a finite mean.")
    foot = int(crowding.ladder.iloc[0])
    note = f"Pairs of added jumps, each at most one roll long; ladder {foot}→{board.jumps[foot]}."
    figure, axes = style.new_figure(heading, style.caption(board, note), 0.55)
    bars = axes.bar(crowding.in_run_up.astype(str), crowding.mean_effect, 0.6)
    axes.bar_label(bars, fmt="%.2f", padding=2)
    axes.margins(y=0.12)
    axes.set(xlabel="Jumps that start within one roll of the ladder")
    axes.set(ylabel="Average shift in the mean (turns)")
    return figure


# Experiments: their effects, and the means that those come from


def _step_in_words(row: Mapping[Any, Any], prefix: str = "") -> str:
    """`snake length 5 to 15 → 30 to 50`."""
    factor, baseline, level = (row[prefix + part] for part in ("factor", "baseline", "level"))
    return f"{factor.replace('_', ' ')} {baseline} → {level}"


def effect_in_words(row: Mapping[Any, Any]) -> str:
    if row["kind"] == "effect":
        return _step_in_words(row)
    link = "with" if row["kind"] == "interaction" else "against"
    return f"{_step_in_words(row)} {link} {_step_in_words(row, 'other_')}"


def about(table: pd.DataFrame) -> str:
    """Which boards an experiment's table rests on."""
    facts = table.attrs
    left_out = f", leaving out {facts['left_out']:,} with no finite value" * bool(facts["left_out"])
    shared = f"; {facts['shared'].replace('_', ' ')}" * bool(facts["shared"])
    return f"{facts['boards']:,} random boards{left_out}{shared}."


def leading(table: pd.DataFrame, plain: str = "effect", geometric: str = "ratio") -> str:
    """The column to lead with: of plain means, unless a long tail leaves one's interval open."""
    widths = (table[f"{name}_high"] - table[f"{name}_low"] for name in (plain, geometric))
    return geometric if (np.isinf(next(widths)) & np.isfinite(next(widths))).any() else plain


def about_intervals(table: pd.DataFrame, name: str) -> str:
    """Why this column leads, or why some of its intervals are missing, if that needs saying."""
    geometric = " A few very long games leave plain means unbounded, so geometric means are used."
    missing = " A cell of under five boards gives no interval."
    is_missing = bool(np.isinf(table[f"{name}_high"]).any())
    return geometric * (name in ("ratio", "geometric_mean")) + missing * is_missing


def _by_factors(axis: Axis) -> None:
    """Label a logarithmic axis in plain numbers, however little of a decade it spans."""
    low, high = axis.get_view_interval()
    wide = LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,))
    axis.set_major_locator(wide if high > 5 * low else MaxNLocator(5))
    axis.set_major_formatter("{x:,g}")
    axis.set_minor_locator(NullLocator())


def effects(title: str, effects: pd.DataFrame) -> Figure:
    """Each effect and interaction with its interval, overall and under the first few treatments."""
    heading = f"Effects on the {effects.attrs['words']}"
    drawn = effects[(effects.kind != "comparison") & effects.effect.notna()]
    if drawn.empty:
        return style.notice(heading, f"{title}: {about(effects)}", _NOTHING)
    overall = drawn[drawn.under == ""]
    lines = overall.head(MAX_EFFECTS).assign(place=lambda rows: np.arange(len(rows)))
    series = drawn.under.unique()[: MAX_SERIES if drawn.under.nunique() <= MAX_SERIES else 1]
    cut = f" The first {len(lines)} of {len(overall)} effects." * (len(lines) < len(overall))
    name = leading(effects)
    footer = f"{title}: {about(effects)} Lines are 95% intervals over boards."
    footer += about_intervals(effects, name)
    if (mains := (lines.kind == "effect").sum()) < len(lines):
        footer += " Below the dotted line, how much more one step does when the other is also made."
    aspect = style.aspect_for_lines(2.6 * len(lines) + 6)
    figure, axes = style.new_figure(heading, footer + cut, aspect)
    for index, under in enumerate(series):
        rows = drawn[drawn.under == under].merge(lines[[*_STEP, "place"]])
        look = {"color": style.PALETTE[index - 1], "label": under or "overall"}
        places = rows.place + 0.22 * (index - (len(series) - 1) / 2)
        axes.hlines(places, rows[f"{name}_low"], rows[f"{name}_high"], look["color"], lw=1)
        axes.plot(rows[name], places, _MARKERS[index], **look)
    labels = [effect_in_words(row).replace(" with ", "\nwith ") for row in lines.to_dict("records")]
    axes.set_yticks(lines.place, labels)
    axes.set_ylim(len(lines) - 0.5, -0.5)
    axes.axvline(int(name == "ratio"), color=style.GREY, lw=0.6)
    if mains < len(lines):
        axes.axhline(mains - 0.5, color=style.GREY, lw=0.6, ls=":")
    axes.set_xlabel(f"Change in the {effects.attrs['words']}")
    if name == "ratio":
        axes.set(xscale="log", xlabel=f"Factor on the {effects.attrs['words']}")
        _by_factors(axes.xaxis)
    axes.grid(axis="x")
    if len(series) > 1:
        style.legend_above(axes, 2, loc="lower right", bbox_to_anchor=(1, 1))
    return figure


def cells(title: str, cells: pd.DataFrame) -> Figure:
    """Each cell's mean: the first factor across, a line for the second, and panels for the rest."""
    heading = f"The {cells.attrs['words']} in each cell"
    factors = [name for name in cells.loc[:, :"players"] if cells[name].nunique() > 1]
    if not factors or cells.response.isna().all():
        return style.notice(heading, f"{title}: {about(cells)}", _NOTHING)
    across, levels = factors[0], list(cells[factors[0]].unique())
    panels, lines = _names(cells, factors[2:]), _names(cells, factors[1:2])
    shown = panels.unique()[:MAX_PANELS]
    cut = " The other cells are in the table." * (
        panels.nunique() > MAX_PANELS or lines.nunique() > MAX_LINES
    )
    name = leading(cells, "response", "geometric_mean")
    footer = f"{title}: {about(cells)} Lines up and down are 95% intervals over boards."
    footer += about_intervals(cells, name) + cut
    figure, grid = style.new_figure(heading, footer, 0.6, columns=len(shown), sharey=True)
    for axes, panel in zip(np.atleast_1d(grid), shown, strict=True):
        for index, line in enumerate(lines.unique()[:MAX_LINES]):
            rows, colour = cells[(panels == panel) & (lines == line)], style.PALETTE[index]
            places = rows[across].map(levels.index) + 0.04 * index
            axes.vlines(places, rows[f"{name}_low"], rows[f"{name}_high"], colour, lw=1)
            axes.plot(places, rows[name], marker=_MARKERS[index], color=colour, label=line)
        step = 1 + len(levels) * len(shown) // 13
        axes.set_xticks(range(0, len(levels), step), levels[::step])
        axes.set(title=panel.replace(", ", "\n"), xlabel=across.replace("_", " ").capitalize())
        axes.grid(axis="y")
    first = np.atleast_1d(grid)[0]
    first.set_ylabel(cells.attrs["words"].capitalize() + ", geometric mean" * (name != "response"))
    if lines.nunique() > 1:
        low, high = first.get_ylim()
        first.set_ylim(low, high + 0.1 * min(lines.nunique(), MAX_LINES) * (high - low))
        first.legend(loc="upper left", borderaxespad=0.2)
    return figure


def _names(table: pd.DataFrame, factors: list[str]) -> pd.Series:
    """Each row's levels of some factors, in words."""
    rows = table.to_dict("records")
    return pd.Series(
        [", ".join(f"{name.replace('_', ' ')} {row[name]}" for name in factors) for row in rows]
    )
