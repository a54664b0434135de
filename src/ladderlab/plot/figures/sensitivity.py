"""What moving an end of a jump would do, and what loading the die would."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from ladderlab.boards.model import Board
from ladderlab.plot.figures.jumps import MAX_BARS, effect_colours, effect_column
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import caption, legend_above, new_figure, notice
from ladderlab.plot.styling.tables import Tables, ending_note
from ladderlab.plot.styling.wording import jump_label, number

_DICE = {
    "quickest": ("quickest", "v", style.BLUE),
    "slowest": ("slowest", "^", style.RED),
    "quickest_of_all": ("quickest of any", "o", style.GREEN),
}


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
        image = axes.imshow(cells, colours, norm, origin="lower", extent=extent, aspect="auto")
        axes.set_facecolor(style.FAINT)
        now = starts if moved == "start" else [board.jumps[start] for start in starts]
        axes.plot(now, range(len(starts)), "o", color=style.INK, ms=2, clip_on=False)
        axes.set(xlabel=f"New {moved}", xlim=extent[:2])
        axes.tick_params(axis="y", length=0)
        style.whole_ticks(axes.xaxis, 5)
    labels = [jump_label(start, board.jumps[start]) for start in starts]
    panels[0].set_yticks(range(len(starts)), labels, size=style.small())
    scale = figure.colorbar(image, ax=panels, label=label, location="bottom", aspect=40).ax.xaxis
    if isinstance(norm, SymLogNorm):
        scale.set_major_locator(FixedLocator([k * norm.linthresh for k in (-10, -1, 0, 1, 10)]))
        scale.set_minor_locator(NullLocator())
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
