"""Boards or rule sets against a baseline: their lengths overlaid, and which game ends first."""

import re
import textwrap
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import legend_above, new_figure
from ladderlab.plot.styling.tables import Tables, bulk
from ladderlab.plot.styling.wording import names_for_a_reader, spelt_out, writable

_DASHES = ("-", "--", "-.", ":")
_ORDERS = {
    "ends_sooner": ("sooner", style.BLUE),
    "ends_together": ("on the same turn", style.FAINT),
    "ends_later": ("later", style.ORANGE),
}
_LEAST_LABELLED, _LABEL_WIDTH = 0.12, 20


def overlaid(tables: Tables) -> Figure:
    rows, lengths = tables["differences"], tables["lengths"]
    variant = re.compile(rf"^{re.escape(rows.title.iloc[0])} \((.+)\)$")  # goes by its rule set
    rows = rows.assign(title=[variant.sub(r"\1", title) for title in rows.title])
    names = dict(zip(rows.board, names_for_a_reader(rows, _short), strict=True))
    rows, lengths = (table.assign(board=table.board.map(names)) for table in (rows, lengths))
    tallest = max((_label(name).count("\n") for name in rows.board[1:]), default=0)
    lines = [4 + 14, 3 + (1.7 + 1.2 * tallest) * (len(rows) - 1)]
    footer = " ".join(["Exact, for one player.", *map(_described, rows.to_dict("records"))])
    aspect = style.aspect_for_lines(sum(lines) + 5 + len(rows) / 2)
    title = f"Lengths beside those of {_short(rows.board.iloc[0])}"
    if lengths.empty:
        return style.notice(title, footer, "With several tokens, only races are compared.")
    figure, (top, bottom) = new_figure(title, footer, aspect, rows=2, height_ratios=lines)
    _draw_lengths(top, rows, lengths)
    _draw_order(bottom, rows[1:])
    return figure


def _described(row: dict) -> str:
    assumed = f"; assumed: {row['assumed']}" if row["assumed"] else ""
    return f"{_short(row['board'])}: {spelt_out(row['rules'])}{assumed}."


def _short(name: str) -> str:
    name = writable(name)
    return textwrap.shorten(name, 40, placeholder="…") if " " in name else name[:40]


def _label(name: str) -> str:
    return textwrap.fill(_short(name), _LABEL_WIDTH)


def _draw_lengths(axes: Axes, rows: pd.DataFrame, lengths: pd.DataFrame) -> None:
    colours = [style.INK, *style.PALETTE[:-1]]
    for name, colour, dash in zip(rows.board, cycle(colours), cycle(_DASHES)):
        curve = bulk(lengths[lengths.board == name], 0.99)
        axes.plot(curve.turns, curve.probability, dash, color=colour, label=_label(name))
    ends = rows.p90.dropna()
    if len(ends):  # one very slow board must not flatten the rest
        axes.set_xlim(0, 1.5 * min(ends.max(), 4 * ends.median()) + 1)
    axes.set(xlabel="Length of a game (turns)", ylabel="Share of games", ylim=(0, None))
    style.percent(axes.yaxis)
    style.whole_ticks(axes.xaxis)
    legend_above(axes, 2)


def _draw_order(axes: Axes, rows: pd.DataFrame) -> None:
    places, left = np.arange(len(rows)), np.zeros(len(rows))
    for column, (label, colour) in _ORDERS.items():
        chances = rows[column].fillna(0).to_numpy()
        bars = axes.barh(places, chances, 0.7, left, color=colour, label=label)
        words = [f"{chance:.0%}" if chance > _LEAST_LABELLED else "" for chance in chances]
        ink = "white" if colour == style.BLUE else style.INK
        axes.bar_label(bars, words, label_type="center", size=style.small(), color=ink)
        left = left + chances
    for place in places[rows.ends_sooner.isna()]:
        axes.text(0, place, " not known", va="center", size=style.small())
    axes.set_yticks(places, list(map(_label, rows.board)))
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel("Chance of ending before or after a game of the baseline")
    axes.tick_params(axis="y", length=0)
    style.percent(axes.xaxis)
    legend_above(axes, handlelength=0.8)
