"""A small chain as it goes on a slide: its state diagram, and its matrices with their numbers."""

import math
import textwrap
from contextlib import suppress
from fractions import Fraction
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from ladderlab.boards.model import Board
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.turns import has_endless_turn
from ladderlab.plot.styling import style
from ladderlab.plot.styling.fonts import families_for
from ladderlab.plot.styling.wording import writable

MAX_NUMBERED, MAX_LABELLED, MAX_DRAWN_STATES, MAX_ARROWS = 16, 20, 30, 120
_TYPE = 12  # the size of the diagram's lettering, in the layout's own points
_MEANINGS = {
    "P": ("The transition matrix, P", "The chance of each move in one turn."),
    "Q": ("The matrix Q", "The chance of each move among transient states, in one turn."),
    "R": ("The matrix R", "The chance of leaving the transient states in one turn, by each way."),
    "N": ("The fundamental matrix, N", "The expected turns begun in each transient state."),
    "B": ("The matrix B = NR", "The chance of leaving the transient states by each way."),
}


def numbered_matrix(exact: Analysis[Any], name: str) -> Figure:
    """One of the textbook's matrices, with its entries written in if they fit."""
    matrix = exact._flat_matrix(name)
    (title, meaning), values = _MEANINGS[name], matrix.to_numpy()
    aspect = np.clip(0.8 * len(matrix) / matrix.shape[1], 0.4, 0.85)
    figure, axes = style.new_figure(title, _footer(exact, meaning), aspect)
    shades = PowerNorm(0.5, 0, 6 * values.max())  # pale enough to write on
    image = axes.imshow(np.ma.masked_equal(values, 0), style.HEAT, shades, aspect="auto")
    axes.set(xlabel="To", ylabel="From", facecolor="#f1f2f4")
    axes.tick_params(length=0, top=True, labeltop=True, bottom=False, labelbottom=False)
    axes.xaxis.set_label_position("bottom" if style.HOST.get() else "top")  # above any caption
    axes.spines[:].set_visible(False)
    for axis, labels in ((axes.xaxis, matrix.columns), (axes.yaxis, matrix.index)):
        places = range(0, len(labels), math.ceil(len(labels) / MAX_LABELLED))
        words = [" ".join(_lines(labels[place])) for place in places]
        upright = axis is axes.xaxis and len(words) * max(map(len, words)) > 50
        axis.set_ticks(places, words, rotation=90 * upright, family=families_for("".join(words)))
    if max(values.shape) > MAX_NUMBERED:
        image.set_clim(0, values.max())
        axes.figure.colorbar(image, ax=axes, aspect=28, pad=0.03)
        return figure
    texts, (across, up) = _numbers(values), style.size_in_points(axes)
    room = min(
        across / values.shape[1] / (0.7 * max(map(len, texts.flat)) + 0.6), up / len(texts) / 2
    )
    look = {"ha": "center", "va": "center", "size": min(room, 2 * mpl.rcParams["font.size"])}
    for (row, column), text in np.ndenumerate(texts):
        axes.text(column, row, text, color=style.INK if values[row, column] else style.GREY, **look)
    axes.hlines(np.arange(len(texts) - 1) + 0.5, *axes.get_xlim(), "white")
    axes.vlines(np.arange(values.shape[1] - 1) + 0.5, *axes.get_ylim(), "white")
    return figure


def states(board: Any) -> Figure:
    """The state diagram of a board, a model or an analysis. Graphviz places all that is drawn."""
    exact, title = board if isinstance(board, Analysis) else analyse(board), "The state diagram"
    count = len(exact._turn_states)
    if has_endless_turn(exact._table, [exact._table.start]):
        return style.notice(title, _footer(exact), "A turn can go on for ever.")
    if count > MAX_DRAWN_STATES or np.count_nonzero(matrix := exact._flat_matrix()) > MAX_ARROWS:
        most = f"{MAX_DRAWN_STATES} states and {MAX_ARROWS} arrows"
        return style.notice(title, _footer(exact), f"Too large to draw: the limit is {most}.")
    with suppress(TypeError, ValueError):  # a gambler's ruin then lies at the left
        order = sorted(range(count), key=matrix.index.__getitem__)
        matrix = matrix.iloc[order, order]
    across, up = style.size_in_points(host.axes) if (host := style.HOST.get()) else (16, 10)
    layouts = [_laid_out(matrix, direction) for direction in ("LR", "TB")]
    graph = min(layouts, key=lambda graph: max(_size(graph) / (across, up)))
    key = "Arrows give the chances of one turn. The start is shaded, and an end has two rings."
    width, height = _size(graph) + 4
    widest = _TYPE * 72 * mpl.rcParams["figure.figsize"][0] / (1.5 * mpl.rcParams["font.size"])
    figure, axes = style.new_figure(
        title, _footer(exact, key), height / max(width, height, widest) + 0.02
    )
    if not host:
        across = up = 0.96 * 72 * mpl.rcParams["figure.figsize"][0]
        width = max(width, widest)
    middle = _size(graph)[0] / 2
    axes.set(xlim=(middle - width / 2, middle + width / 2), ylim=(-2, height - 2), aspect="equal")
    axes.set_axis_off()
    _draw(axes, graph, matrix, exact._places[exact._table.start], min(across / width, up / height))
    return figure


def _laid_out(matrix: pd.DataFrame, direction: str) -> Any:
    """Graphviz is given only the sizes of words, so it needs no font and reads no user's text."""
    from pygraphviz import AGraph

    graph = AGraph(directed=True, strict=False, rankdir=direction, nodesep=0.2, ranksep=0.2)
    for state, label in enumerate(matrix.index):
        lines = _lines(label)
        width, height = 1.3 * max(map(_width, lines)) + 12, 16 * len(lines) + 14
        graph.add_node(state, label="", width=max(width, height) / 72, height=height / 72)
    texts = _numbers(matrix.to_numpy())
    for start, end in np.argwhere(matrix.to_numpy()).tolist():
        size = f'FIXEDSIZE="TRUE" WIDTH="{_width(texts[start, end]) + 6:.0f}" HEIGHT="{_TYPE + 2}"'
        blank = f'<<TABLE BORDER="0" {size}><TR><TD></TD></TR></TABLE>>'
        # Every edge is laid out forwards, which keeps the states in their order.
        look = {"label": blank, "dir": "back" if end < start else "forward", "arrowsize": 0.7}
        graph.add_edge(*sorted([start, end]), chance=texts[start, end], **look)
    graph.layout("dot")
    return graph


def _draw(axes: Axes, graph: Any, matrix: pd.DataFrame, start: Any, scale: float) -> None:
    words: dict[str, Any] = {"ha": "center", "va": "center", "size": _TYPE * scale}
    for node in graph.nodes():
        label, centre = matrix.index[int(node)], _point(node.attr["pos"])
        size = 72 * np.array([node.attr["width"], node.attr["height"]], float)
        look = {"fc": "#fde6a8" if label == start else "white", "ec": style.INK, "lw": 0.9 * scale}
        is_absorbing = np.flatnonzero(matrix.iloc[int(node)]).tolist() == [int(node)]
        for inset in (0, 5) if is_absorbing else (0,):
            axes.add_patch(Ellipse(centre, *size - inset, **look))  # type: ignore[arg-type]
        text = "\n".join(_lines(label))
        axes.text(*centre, text, color=style.INK, family=families_for(text), **words)
    for edge in graph.edges():
        # The arrow's tip comes first, as "e,x,y" at the curve's end or "s,x,y" at its start.
        head, *controls = edge.attr["pos"].split()
        curve, tip = np.array(list(map(_point, controls))), np.array(_point(head[2:]))
        base, colour = (curve[-1], style.BLUE) if head[0] == "e" else (curve[0], style.RED)
        colour = style.GREY if edge[0] == edge[1] else colour
        path = Path(curve, [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
        axes.add_patch(PathPatch(path, fill=False, ec=colour, lw=0.9 * scale))
        wing = 0.35 * (tip - base)[::-1] * (1, -1)
        axes.add_patch(Polygon([tip, base + wing, base - wing], color=colour, lw=0.5 * scale))
        axes.text(*_point(edge.attr["lp"]), edge.attr["chance"], color=colour, **words)


def _numbers(values: Any) -> Any:
    """Each as text: all as fractions if they are simple ones, and otherwise all as decimals."""
    simple = [Fraction(value).limit_denominator(999) for value in values.flat]
    are_simple = np.allclose(np.array(simple, float), values.ravel(), rtol=1e-12, atol=0)
    texts = map(str, simple) if are_simple else (f"{value:.3g}" for value in values.flat)
    return np.reshape(list(texts), values.shape)


def _footer(exact: Analysis[Any], *notes: str) -> str:
    return style.caption(exact.game, *notes) if isinstance(exact.game, Board) else " ".join(notes)


def _lines(label: Any) -> list[str]:
    return textwrap.wrap(writable(str(label)), 14, max_lines=3, placeholder="…") or [""]


def _width(text: str) -> float:
    font = mpl.font_manager.FontProperties(family=families_for(text), size=_TYPE)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def _point(text: str) -> tuple[float, float]:
    x, y = text.split(",")
    return float(x), float(y)


def _size(graph: Any) -> Any:
    return np.array(graph.graph_attr["bb"].split(",")[2:], float)
