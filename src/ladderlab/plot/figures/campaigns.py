"""Figures of a campaign over many boards, and of one over pairs of changes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ladderlab.base.estimate import MARK
from ladderlab.boards.model import Board
from ladderlab.plot.styling import style
from ladderlab.plot.styling.wording import spelt_out

MAX_GROUPS = 12
MAX_PAIRS = 10
_NONE_FINISH = "No board in this campaign has a mean that is finite and was found."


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
