"""Games with choices: luck against skill in each of a run's, and a model's best policy."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ladderlab.base.estimate import Estimate, note_on
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import keyed_figure, legend_above, new_figure, notice
from ladderlab.plot.styling.wording import writable

MAX_GAMES, MAX_PANELS, MAX_CELLS = 30, 6, 10**7
_OPPONENTS = {"random": ("o", style.BLUE), "greedy": ("D", style.ORANGE)}
_OPTION_COLOURS = (style.SKY, style.ORANGE, style.GREEN, style.PURPLE, style.YELLOW, style.RED)


def luck_and_skill(overview: pd.DataFrame) -> Figure:
    """A row for each game: how often best play wins, beside the decisions that it makes."""
    title, is_luck = "Luck against skill", overview.decisions == 0
    games = overview[~is_luck].dropna(subset="best_against_random")
    if games.empty:
        return notice(title, "", "No game for two that offers a choice was solved.")
    shown = games.sort_values("best_against_random", kind="stable").tail(MAX_GAMES)
    rows = shown.to_dict("records")
    played = (Estimate.from_row(row, f"best_against_{name}") for row in rows for name in _OPPONENTS)
    notes = [
        "Chances are averaged over both orders of seats.",
        "A decision is empty if no option changes the chance of winning by over 0.1%.",
        f"The {MAX_GAMES} of {len(games)} games with most skill." * (len(games) > MAX_GAMES),
        "Games with no choice are pure luck, and are left out." * int(is_luck.any()),
        note_on(filter(None, played)).replace("≈ marks", "A line marks") or "Exact.",
    ]
    aspect, footer = style.aspect_for_lines(2.4 * len(rows) + 8), " ".join(filter(None, notes))
    figure, (wins, counts) = new_figure(title, footer, aspect, columns=2, width_ratios=(5, 3))
    places = np.arange(len(shown))
    wins.axvline(0.5, color=style.GREY, linewidth=0.6)
    for name, (marker, colour) in _OPPONENTS.items():
        chance, *ends = (shown[f"best_against_{name}{end}"] for end in ("", "_low", "_high"))
        wins.plot(chance, places, marker, color=colour, ms=5, clip_on=False, label=f"v. {name}")
        wins.hlines(places, *ends, color=style.INK, linewidth=0.8, zorder=3)
    least = shown[[f"best_against_{name}" for name in _OPPONENTS]].min(axis=None)
    wins.set(xlim=(min(0.5, least) - 0.02, 1), xlabel="Best play wins (50% is pure luck)")
    style.percent(wins.xaxis)
    weighty = shown.decisions * (1 - shown.empty_share)
    counts.barh(places, weighty, 0.5, color=style.GREEN, label="matter")
    counts.barh(places, shown.decisions - weighty, 0.5, weighty, color=style.FAINT, label="empty")
    counts.hlines(places, shown.decisions_low, shown.decisions_high, style.INK, linewidth=0.8)
    counts.set(xlabel="Decisions in a game", yticks=[])
    names = [
        textwrap.fill(writable(name), 24, max_lines=2, placeholder="…") for name in shown.title
    ]
    wins.set_yticks(places, names, size=style.small())
    wins.tick_params(axis="y", length=0)
    wins.grid()
    for axes in (wins, counts):
        axes.set_ylim(-0.6, len(shown) - 0.4)
        legend_above(axes, handlelength=1, handletextpad=0.3, columnspacing=0.8)
    return figure


def best_policy(policy: pd.DataFrame) -> Figure:
    """The best option by a state's coordinates: one across, one up, and one that picks panels."""
    title, footer = f"The best play in {policy.attrs['title']}", policy.attrs["note"]
    names = policy.columns.drop(["option", "win_probability"]).tolist()
    if policy.empty:
        return notice(title, "", footer)
    values = [np.sort(policy[name].unique()) for name in names]
    if np.prod([len(some) for some in values[:2]]) > MAX_CELLS:
        return notice(title, "", "Its coordinates take too many values to draw; round them.")
    shades, colours, key = _shades(policy.option)
    cells = policy[names].assign(shade=shades)
    if (is_mixed := cells.duplicated(names, keep=False)).any():
        footer += " A cell is blank where its states differ in their best option."
    panels = values[2][_round_places(values[2], MAX_PANELS)] if names[2:] else [None]
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = -(-len(panels) // columns)
    aspect = 0.1 + rows * (0.6 if columns == 1 else 0.32) if names[1:] else 0.25
    if key:
        figure, grid = keyed_figure(title, footer, aspect, key, 4, rows, columns)
    else:
        figure, grid = new_figure(title, footer, aspect, rows, columns)
    for axes, value in zip(np.ravel(grid), panels, strict=False):
        chosen = ~is_mixed & (cells[names[2]] == value) if names[2:] else ~is_mixed
        image = _show_cells(axes, cells[chosen], names[:2], values[:2], colours)
        axes.set_title(f"{names[2]}: {value}" if names[2:] else "", size=style.small())
        axes.yaxis.label.set_visible(axes.get_subplotspec().is_first_col())
    for axes in np.ravel(grid)[len(panels) :]:
        axes.set_axis_off()
    if not key:
        figure.colorbar(image, ax=grid, label="Best option", aspect=28, pad=0.03)
    return figure


def _shades(options: pd.Series) -> tuple[Any, dict[str, Any], list[Patch]]:
    """A number for each option, how to colour those, and a key unless they are on a scale."""
    numbers, (codes, names) = pd.to_numeric(options, errors="coerce"), pd.factorize(options)
    if len(names) > len(_OPTION_COLOURS) and numbers.notna().all():
        return numbers, {"cmap": "viridis", "vmin": numbers.min(), "vmax": numbers.max()}, []
    last = len(_OPTION_COLOURS)
    colours, labels = [*_OPTION_COLOURS, style.GREY], [*names[:last], "another"][: len(names)]
    key = [Patch(color=c, label=writable(n)) for c, n in zip(colours, labels, strict=False)]
    scale = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": last + 0.5}
    return np.minimum(codes, last), scale, key


def _show_cells(
    axes: Axes, cells: pd.DataFrame, names: list[str], values: list[Any], colours: dict[str, Any]
) -> Any:
    """Each value that a coordinate takes gets a column or a row, so gaps leave no stripes."""
    grid = np.full([*map(len, values), 1][:2], np.nan)
    places = (np.searchsorted(some, cells[name]) for name, some in zip(names, values, strict=True))
    grid[(*places, 0)[:2]] = cells.shade
    axes.set_yticks([])
    for axis, name, some in zip((axes.xaxis, axes.yaxis), names, values, strict=False):
        ticks = _round_places(some, 6)
        axis.set_ticks(ticks, list(map(str, some[ticks])))
        axis.set_label_text(name)
    return axes.imshow(grid.T, origin="lower", aspect="auto", **colours)


def _round_places(values: Any, most: int) -> Any:
    """Where a few of some sorted values are: round ones, if there are enough of those."""
    if len(values) > most and values.dtype.kind in "iuf":
        wanted = MaxNLocator(most - 1, steps=[1, 2, 5, 10]).tick_values(values[0], values[-1])
        if len(places := np.flatnonzero(np.isin(values, wanted))) > 2:
            return places[:most]
    return np.arange(0, len(values), -(-len(values) // most))
