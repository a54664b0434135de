"""What each jump does, and what a change would: a jump added, removed or moved, or a loaded die."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Colormap, LogNorm, Normalize, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, NullLocator

from ladderlab.analysis.ranking import longest, shortest
from ladderlab.boards.model import Board
from ladderlab.plot.figures.lengths import simulation_notes
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import caption, legend_above, new_figure, notice, square_map
from ladderlab.plot.styling.tables import Tables, ending_note, only_row
from ladderlab.plot.styling.wording import change, jump_label, number

MAX_BARS = 40
_NO_JUMPS = "This board has no snakes or ladders."
_BARS = {"ladder": style.SKY, "snake": style.RED}  # one light and one dark, for print in grey
_DICE = {
    "quickest": ("quickest", "v", style.BLUE),
    "slowest": ("slowest", "^", style.RED),
    "quickest_of_all": ("quickest of any", "o", style.GREEN),
}


def jump_uses(board: Board, tables: Tables) -> Figure:
    """Expected uses a game of each ladder and each snake, with the simulated ones."""
    title, is_simulated = "Uses of each jump", "simulation" in tables
    if is_simulated:
        jumps = tables["simulated_jumps"]
    else:
        jumps = tables["jumps"].assign(exact_uses=tables["jumps"].uses, simulated_uses=np.nan)
    if jumps.empty or only_row(tables["exact"])["ending"] == "never":
        return notice(title, caption(board), _NO_JUMPS if jumps.empty else ending_note(tables))
    shown = jumps.nlargest(MAX_BARS, "exact_uses").sort_values(["kind", "start"])
    notes = [
        "Bars are exact, and count every use"
        + (" until a game is won or trapped." if ending_note(tables) else "."),
        f"The {MAX_BARS} most used of {len(jumps):,}." if len(jumps) > MAX_BARS else "",
        ending_note(tables),
        *(simulation_notes(tables["simulation"]) if is_simulated else []),
    ]
    figure, axes = _bar_chart(title, caption(board, *notes), shown, "exact_uses", "used for ever")
    if (simulated := shown.simulated_uses.where(np.isfinite(shown.exact_uses))).notna().any():
        axes.plot(simulated, range(len(shown)), "o", color=style.INK, label="simulated", ms=2.5)
        ends = shown.simulated_uses_low, shown.simulated_uses_high
        axes.hlines(range(len(shown)), *ends, style.INK, linewidth=0.7)
    axes.set(xlabel="Uses a game", xlim=(0, None))
    legend_above(axes)
    return figure


def removals(board: Board, tables: Tables) -> Figure:
    """The board's jumps, ranked by what taking each away does to the mean."""
    title, sweep = "Removing one jump", tables["sweep"]
    removed, (column, label) = sweep[sweep.change == "remove"], effect_column(tables)
    if removed.empty:
        return notice(title, caption(board), _note(sweep) or _NO_JUMPS)
    strongest = removed.sort_values(column, key=abs, ascending=False, kind="stable")[:MAX_BARS]
    shown = strongest.sort_values(column, ascending=False, kind="stable")
    odd = shown.snake_shortens | shown.ladder_lengthens
    notes = [
        "Exact.",
        f"The {MAX_BARS} strongest of {len(removed):,}." if len(removed) > MAX_BARS else "",
        "A star marks a snake that helps or a ladder that hinders." if odd.any() else "",
        ending_note(tables),
    ]
    figure, axes = _bar_chart(title, caption(board, *notes), shown, column, "may never end", odd)
    axes.axvline(0, color=style.GREY, linewidth=0.6)
    axes.set_xlabel(label)
    legend_above(axes)
    return figure


def _bar_chart(
    title: str,
    footer: str,
    jumps: pd.DataFrame,
    column: str,
    infinite: str,
    starred: pd.Series | bool = False,
) -> tuple[Figure, Axes]:
    """A bar for each jump, from the top down; the words `infinite` stand in for an endless one."""
    figure, axes = new_figure(title, footer, style.aspect_for_lines(1.15 * len(jumps) + 6))
    places, finite = np.arange(len(jumps)), np.isfinite(jumps[column])
    for kind, colour in _BARS.items():
        if (chosen := finite & (jumps.kind == kind)).any():
            axes.barh(places[chosen], jumps[column][chosen], 0.72, color=colour, label=kind)
    for place in places[~finite]:
        axes.text(0, place, f" {infinite}", va="center", size=style.small(), color=style.GREY)
    stars = np.where(np.broadcast_to(starred, len(jumps)), "★ ", "")
    labels = map(jump_label, jumps.start, jumps.end)
    axes.set_yticks(places, [star + label for star, label in zip(stars, labels, strict=True)])
    axes.set(ylim=(len(jumps) - 0.4, -0.6), ylabel="Jump")
    if not finite.any():
        axes.set(xlim=(0, 1), xticks=[])
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    return figure, axes


def sweep_map(board: Board, tables: Tables) -> Figure:
    """Every legal addition, placed by its start and its end, and coloured by its effect."""
    title, sweep = "Adding one jump", tables["sweep"]
    added, (column, label) = sweep[sweep.change == "add"], effect_column(tables)
    finite, endless = added[~added.unfinishable], added[added.unfinishable]
    if finite.empty:
        why = _note(sweep) or "No added jump gives a board that is sure to finish."
        return notice(title, caption(board, ending_note(tables)), why)
    notes = (
        f"Exact. Ladders lie above the diagonal and snakes below; {style.ground()} is not allowed."
    )
    figure, axes = new_figure(title, caption(board, notes, ending_note(tables)), 0.92)
    cells = finite.start, finite.end, finite[column]
    colours, norm = effect_colours(finite[column])
    scale = square_map(axes, board, cells, label, cmap=colours, norm=norm)
    _tick_effects(scale, norm)
    axes.set(xlabel="Start of the jump", ylabel="End of the jump")
    handles = [] if ending_note(tables) else _ring_paradoxes(axes, finite)
    if len(endless):
        black = endless.start, endless.end, 0 * endless.start
        square_map(axes, board, black, cmap="gray", vmin=0, vmax=1)
        handles.append(Patch(color="black", label="may never end"))
    legend_above(axes, 1, handles=handles, handlelength=0.8, labelspacing=0.2)
    return figure


def _ring_paradoxes(axes: Axes, added: pd.DataFrame) -> list:
    rings = []
    for rows, words, marker in (
        (shortest(added[added.snake_shortens]), "most helpful snake", "o"),
        (longest(added[added.ladder_lengthens]), "most harmful ladder", "s"),
    ):
        for jump in rows.itertuples():
            label = f"{words}: {jump_label(jump.start, jump.end)}, {change(jump.delta_mean)} turns"
            look = {"color": style.INK, "fillstyle": "none", "ms": 5, "mew": 0.7, "clip_on": False}
            rings += axes.plot(jump.start, jump.end, marker, label=label, **look)  # type: ignore[arg-type]
    return rings


def effect_column(tables: Tables) -> tuple[str, str]:
    """The column to show, and its label. A change from an infinite mean would say nothing."""
    if ending_note(tables):
        return "mean", "Mean length afterwards (turns)"
    return "delta_mean", "Change in the mean length (turns)"


def effect_colours(values: pd.Series) -> tuple[Colormap, Normalize]:
    """Logarithmic away from zero, because the surprising changes are the small ones."""
    if values.name == "mean":
        return style.HEAT, LogNorm(values.min(), max(values.max(), 2 * values.min()))
    largest = max(values.abs().max(), 1e-3)
    linear = 10 ** np.floor(np.log10(largest / 10))
    return style.DIVERGING, SymLogNorm(linear, vmin=-largest, vmax=largest)


def _tick_effects(scale: Axis, norm: Normalize) -> None:
    if isinstance(norm, SymLogNorm):
        scale.set_major_locator(FixedLocator([k * norm.linthresh for k in (-10, -1, 0, 1, 10)]))
        scale.set_minor_locator(NullLocator())


def _note(sweep: pd.DataFrame) -> str:
    return sweep.attrs["note"] and f"Not swept: {sweep.attrs['note']}."


def moved_ends(board: Board, tables: Tables) -> Figure:
    """A row for each jump and a column for each square, once for its start and once for its end."""
    title, moves = "Moving one end of a jump", tables["moved_ends"]
    finite, (column, label) = moves[~moves.unfinishable], effect_column(tables)
    if finite.empty:
        why = moves.attrs["note"] or "No jump can be moved so that the game is sure to finish."
        return notice(title, caption(board), why)
    strength = finite.groupby("start")[column].agg(lambda values: values.abs().max())
    starts = sorted(strength.nlargest(MAX_BARS).index)
    notes = [
        f"Exact. A dot is where that end is now; {style.ground()} is illegal, or may never end.",
        f"The {MAX_BARS} strongest of {len(strength)}." if len(strength) > MAX_BARS else "",
        ending_note(tables),
    ]
    aspect = style.aspect_for_lines(len(starts) + 10)
    figure, panels = new_figure(title, caption(board, *notes), aspect, columns=2, sharey=True)
    colours, norm = effect_colours(finite[column])
    for axes, moved in zip(panels, ("start", "end"), strict=True):
        rows = finite[finite.moved == moved]
        cells = rows.pivot(index="start", columns=f"new_{moved}", values=column)
        cells = cells.reindex(index=starts, columns=range(1, board.squares + 1)).astype(float)
        extent = 0.5, board.squares + 0.5, -0.5, len(starts) - 0.5
        image = axes.imshow(
            cells,
            colours,
            norm,
            origin="lower",
            extent=extent,
            aspect="auto",
            interpolation="nearest",
        )
        axes.set_facecolor(style.FAINT)
        now = starts if moved == "start" else [board.jumps[start] for start in starts]
        axes.plot(now, range(len(starts)), "o", color=style.INK, ms=2, clip_on=False)
        axes.set(xlabel=f"New {moved}", xlim=extent[:2])
        axes.tick_params(axis="y", length=0)
        style.whole_ticks(axes.xaxis, 5)
    labels = [jump_label(start, board.jumps[start]) for start in starts]
    panels[0].set_yticks(range(len(starts)), labels, size=style.small())
    scale = figure.colorbar(image, ax=panels, label=label, location="bottom", aspect=40).ax.xaxis
    _tick_effects(scale, norm)
    return figure


def loaded_die(board: Board, tables: Tables) -> Figure:
    """The derivatives in each face's weight, over the quickest and slowest dice."""
    title, faces, dice = "Loading the die", tables["die_faces"], tables["loaded_dice"]
    if faces.empty:
        return notice(title, caption(board), faces.attrs["note"])
    note = faces.attrs["note"] or (
        f"In the quickest and slowest, each chance is within {faces.attrs['loading']:.0%} of the"
        " board's own. These dice are the best that a search found."
    )
    footer = caption(board, "Exact.", note)
    figure, (top, bottom) = new_figure(title, footer, 0.8, rows=2, sharex=True)
    _draw_slopes(top, faces)
    _draw_dice(bottom, faces, dict(zip(dice.die, dice["mean"], strict=True)))
    return figure


def _draw_slopes(axes: Axes, faces: pd.DataFrame) -> None:
    places = np.arange(len(faces))
    axes.bar(places - 0.19, faces.mean_derivative / 100, 0.38, color=style.BLUE, label="mean")
    axes.bar(
        places + 0.19, faces.std_derivative / 100, 0.38, color=style.SKY, label="standard deviation"
    )
    axes.axhline(0, color=style.GREY, linewidth=0.6)
    axes.set_ylabel("Turns for 0.01\nmore weight")
    axes.grid(axis="y")
    legend_above(axes, handlelength=0.8)


def _draw_dice(axes: Axes, faces: pd.DataFrame, means: dict[str, float]) -> None:
    places = np.arange(len(faces))
    axes.bar(
        places, faces.chance, 0.76, color=style.FAINT, label=f"own: {number(means['own'])} turns"
    )
    for column, (name, marker, colour) in _DICE.items():
        if column in means:
            label = f"{name}: {number(means[column])}"
            axes.plot(places, faces[column], marker, color=colour, label=label, clip_on=False)
    step = -(-len(faces) // 12)
    axes.set_xticks(places[::step], faces.face[::step])
    axes.set(xlabel="Face", ylabel="Chance", ylim=(0, None))
    style.percent(axes.yaxis)
    legend_above(axes, 2, handlelength=0.8)
