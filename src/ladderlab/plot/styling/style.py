"""The one style of every figure, how a figure is started, and the parts that several share.

use_style(**figure_settings)
figure, axes = new_figure("Length of a game", caption(board))
axes.plot(turns, probability, color=BLUE)
save(figure, paths)
"""

import textwrap
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from ladderlab.boards.model import Board
from ladderlab.plot.styling.colours import (  # noqa: F401 (figures take their colours from here)
    BLUE,
    DIVERGING,
    FAINT,
    GREEN,
    GREY,
    GROUND,
    HEAT,
    INK,
    ORANGE,
    PALETTE,
    PURPLE,
    RED,
    SKY,
    YELLOW,
)
from ladderlab.plot.styling.fonts import FALLBACK, check_font, installed
from ladderlab.plot.styling.saving import Finish, Picture, Strip
from ladderlab.plot.styling.typesetting import PlacedText, isolated, lines_of
from ladderlab.plot.styling.wording import spelt_out

HOST: ContextVar["Host | None"] = ContextVar("host", default=None)
"""While this is set, a figure's main panel is drawn on a caller's axes."""

_FINISH: ContextVar[Finish] = ContextVar("finish")
_MARGIN, _LEADING = 0.06, 1.3  # inches, and lines
_FIXED: dict[str, Any] = {
    "text.parse_math": False,  # a dollar sign in a user's title is a dollar sign
    "text.hinting": "no_hinting",  # so that a line is as wide at any resolution
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "axes.titlepad": 4,
    "axes.titley": 1,  # or every draw measures the ticks, to see if the title must rise
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.columnspacing": 1.2,
    "image.interpolation": "nearest",
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "ladderlab",
}
_KEY_LINE = 1.55  # of the font size
Cells = tuple[pd.Series, pd.Series, pd.Series]
"""The square across, the square up, and the value."""


@dataclass
class Host:
    """A caller's axes, and the words of the figure that was drawn on them."""

    axes: Axes
    title: str = ""
    footer: str = ""


def use_style(
    width: float = 5.0,
    font: str = FALLBACK,
    formats: Sequence[str] = (),
    *,
    style: Mapping[str, str] | None = None,
    greyscale: bool = False,
    titles: bool = True,
    footers: bool = True,
) -> None:
    """Apply the config's `figures` settings, in place of any before them.

    Width is in inches; the paths decide the formats. `style` is a user's, and has the last word.
    """
    check_font(font)
    own: dict[Any, Any] = dict(mpl.RcParams(style or {}))
    width = own.get("figure.figsize", [width])[0]
    suited = np.interp(width, (2.5, 3.5, 5, 7.5, 20), (5, 7, 8.5, 9, 24))
    size = own.get("font.size", round(float(suited), 1))  # points
    ticks = {"color": GREY, "labelcolor": INK, "major.size": 2.5, "major.width": 0.6}
    settings: dict[Any, Any] = _FIXED | {
        "font.size": size,
        "legend.fontsize": size - 0.5,
        "figure.figsize": (width, width),
        "figure.dpi": max(200, round(1050 / width)),
        **{f"{axis}tick.labelsize": size - 0.5 for axis in "xy"},
        **{f"{axis}tick.{key}": value for axis in "xy" for key, value in ticks.items()},
    }
    settings |= {f"{axis}tick.labelcolor": "inherit" for axis in "xy" if f"{axis}tick.color" in own}
    if (dpi := own.pop("savefig.dpi", "figure")) != "figure":
        own["figure.dpi"] = dpi
    mpl.rcdefaults()  # a personal matplotlibrc would change the bytes
    mpl.rcParams.update(settings | own)
    mpl.rcParams["font.family"] = list(dict.fromkeys([*_fonts_of(own, font), FALLBACK]))
    mpl.rcParams["legend.fontsize"] = FontProperties(
        size=mpl.rcParams["legend.fontsize"]
    ).get_size()
    cycle = own["axes.prop_cycle"].by_key().get("color", ()) if "axes.prop_cycle" in own else ()
    if cycle:  # swapped in on saving, where it also reaches the colours that figures name
        mpl.rcParams["axes.prop_cycle"] = _FIXED["axes.prop_cycle"]
    _FINISH.set(Finish(greyscale, titles, footers, tuple(cycle)))


def _fonts_of(style: Mapping[str, Any], otherwise: str) -> list[str]:
    """A style lists fonts in the hope that one is installed, so only the lack of all is refused."""
    families = style.get("font.family", ["sans-serif" if "font.sans-serif" in style else otherwise])
    wanted = [font for family in families for font in style.get(f"font.{family}", [family])]
    if not (found := list(filter(installed, wanted))):
        check_font(wanted[0], "figures.style")
    return found[:1]


def ground() -> str:
    """The word for the cells of a map that have no value."""
    return "hatched" if _FINISH.get(Finish()).greyscale else "grey"


def small() -> float:
    """The size of the smallest text, in points."""
    return mpl.rcParams["font.size"] - 1


def aspect_for_lines(lines: float) -> float:
    """The height of so many lines of text, over the width of a figure."""
    return lines * mpl.rcParams["font.size"] * 1.1 / 72 / mpl.rcParams["figure.figsize"][0]


def caption(board: Board, *notes: str) -> str:
    """A footer that names a board and states its rules, then any notes."""
    title = isolated(textwrap.shorten(board.title, 200, placeholder="…"))
    name = f"{title}: " if title else ""
    assumed = f"Assumed: {'; '.join(map(spelt_out, board.assumed))}." if board.assumed else ""
    rules = f"{name}{board.squares:,} squares; {spelt_out(board.rules.describe())}."
    return " ".join(filter(None, [rules, assumed, *notes]))


def wrap(text: str, size: float, inches: float) -> list[str]:
    """The lines of a text, none wider than `inches` in the current font."""
    return lines_of(text, 72 * inches / size)


def blank_figure(title: str, footer: str, aspect: float) -> tuple[Figure, tuple[float, ...]]:
    """A figure with only a title and a footer, and the rectangle that is free between them.

    `aspect` is the height of that rectangle over the figure's width.
    """
    width, large = mpl.rcParams["figure.figsize"][0], mpl.rcParams["font.size"] + 1.5
    head, foot = wrap(title, large, width - 3 * _MARGIN), wrap(footer, small(), width - 3 * _MARGIN)
    above = len(head) * large * _LEADING / 72 + _MARGIN
    below = len(foot) * small() * _LEADING / 72 + _MARGIN
    height = above + aspect * width + below
    figure = Picture((width, height))
    if host := HOST.get():
        host.title, host.footer = title, footer

    def write(lines: list[str], top: float, size: float, colour: str) -> list[Text]:
        baselines = (top - (0.9 + row * _LEADING) * size / 72 for row in range(len(lines)))
        look = {"size": size, "color": colour, "transform": figure.transFigure}
        texts: list[Text] = [
            PlacedText(_MARGIN / width, y / height, line, **look)  # type: ignore[arg-type]
            for line, y in zip(lines, baselines, strict=True)
        ]
        for text in texts:
            text.set_figure(figure)
        figure.texts += texts
        return texts

    ink = mpl.rcParams["text.color"]
    figure.finish = _FINISH.get(Finish())
    figure.title = Strip(title, above, write(head, height - _MARGIN, large, ink))
    figure.footer = Strip(footer, below, write(foot, below, small(), GREY))
    return figure, (0, below / height, 1, aspect * width / height)


def new_figure(
    title: str, footer: str, aspect: float = 0.6, rows: int = 1, columns: int = 1, **subplots: Any
) -> tuple[Figure, Any]:
    """A titled figure and its axes, as from `Figure.subplots`, laid out so that none overlap."""
    figure, free = blank_figure(title, footer, aspect)
    figure.set_layout_engine("constrained", rect=free, w_pad=_MARGIN, h_pad=_MARGIN)
    panels = figure.subplots(rows, columns, **subplots)
    if rows * columns == 1:
        return figure, main_panel(panels)
    panels.flat[0] = main_panel(panels.flat[0])
    return figure, panels


def keyed_figure(
    title: str, footer: str, aspect: float, entries: Sequence[Artist], columns: int, *grid: int
) -> tuple[Figure, Any]:
    """As `new_figure`, with the labelled `entries` between the title and the axes."""
    if HOST.get():
        figure, axes = new_figure(title, footer, aspect, *grid)
        legend_above(axes, columns, handles=entries)
        return figure, axes
    points = -(-len(entries) // columns) * _KEY_LINE * mpl.rcParams["legend.fontsize"]
    strip = points / 72 / mpl.rcParams["figure.figsize"][0]
    figure, (left, bottom, width, height) = blank_figure(title, footer, aspect + strip)
    below_key = left, bottom, width, height * aspect / (aspect + strip)
    figure.set_layout_engine("constrained", rect=below_key)
    figure.legend(
        handles=entries,
        ncols=columns,
        loc="upper left",
        bbox_to_anchor=(left, bottom + height),
        borderaxespad=0.1,
    )
    return figure, figure.subplots(*grid)


def main_panel(own: Axes) -> Axes:
    """The caller's axes if there are any, and otherwise the figure's own."""
    return host.axes if (host := HOST.get()) else own


def size_in_points(axes: Axes) -> tuple[float, float]:
    """The width and height of their place, before any aspect shrinks them."""
    place, figure = axes.get_position(original=True), axes.figure
    across, up = np.array(place.size) * figure.bbox.size * 72 / figure.dpi
    return across, up


def say(axes: Axes, message: str) -> None:
    """Put a message in the place of a plot."""
    inches = axes.get_position().width * mpl.rcParams["figure.figsize"][0]
    lines = wrap(message, mpl.rcParams["font.size"], inches)
    axes.set_axis_off()
    axes.text(0.5, 0.5, "\n".join(lines), ha="center", va="center", transform=axes.transAxes)


def notice(title: str, footer: str, message: str) -> Figure:
    """A figure that says why there is nothing to show."""
    figure, axes = new_figure(title, footer, 0.3)
    say(axes, message)
    return figure


def legend_above(axes: Axes, columns: int = 3, **options: Any) -> None:
    """A legend over the axes, where it can hide no data. A caller's axes may be too narrow for
    so many columns."""
    look: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    if not options.get("handles", axes.get_legend_handles_labels()[0]):
        return
    if HOST.get():
        look |= {"fontsize": "small", "frameon": False}
    for fewer in range(columns, 0, -1):
        legend = axes.legend(ncols=fewer, **look | options)
        if not HOST.get() or legend.get_window_extent().width <= axes.bbox.width:
            return


def percent(axis: mpl.axis.Axis) -> None:
    """Label an axis of probabilities in per cent."""
    axis.set_major_formatter(lambda value, _: f"{100 * value:.6g}%")


def whole_ticks(axis: mpl.axis.Axis, most: int = 6) -> None:
    """Tick an axis of counts, more sparsely if they are long. Call it after plotting."""
    long = max(axis.get_data_interval()) >= 5000
    steps = [1, 2, 5, 10]
    locator = ticker.MaxNLocator(most // (1 + long), integer=True, steps=steps, min_n_ticks=1)
    axis.set_major_locator(locator)


def square_map(axes: Axes, board: Board, cells: Cells, label: str = "", **colours: Any) -> Any:
    """Colour the cells on a grey ground. With a label, add a colour bar and return its axis."""
    across, up, values = cells
    grid = np.full((board.squares + 1, board.squares + 1), np.nan, np.float32)
    grid[up, across] = values
    image = axes.imshow(grid, origin="lower", aspect="auto", **colours)
    axes.set_facecolor(GROUND)
    for axis in (axes.xaxis, axes.yaxis):
        whole_ticks(axis)
    if not label:
        return None
    bar = axes.figure.colorbar(image, ax=axes, label=label, aspect=28, pad=0.03)
    return bar.ax.yaxis


def label_distribution(axes: Axes, across: str, up: str) -> None:
    """Label a plot of chances against a count, with both axes from 0."""
    axes.set(xlabel=across, ylabel=up, xlim=(0, None), ylim=(0, None))
    whole_ticks(axes.xaxis)
    percent(axes.yaxis)
