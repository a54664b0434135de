"""Several boards side by side: all those of a run, or some against a baseline."""

import re
import textwrap
from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import legend_above, new_figure, notice
from ladderlab.plot.styling.tables import Tables, bulk
from ladderlab.plot.styling.wording import names_for_a_reader, share, spelt_out, whole, writable

MAX_BOARDS = 20
_DASHES = ("-", "--", "-.", ":")
_ORDERS = {
    "ends_sooner": ("sooner", style.BLUE),
    "ends_together": ("on the same turn", style.FAINT),
    "ends_later": ("later", style.ORANGE),
}
_LEAST_LABELLED, _LABEL_WIDTH = 0.12, 20


def comparison(summary: pd.DataFrame, lengths: Mapping[str, pd.DataFrame]) -> Figure:
    """A row for each board: its distribution, over its quantiles and its mean."""
    title = "Length of a game on each board"
    if not lengths:
        return notice(title, "", "The config names no boards.")
    boards = summary[summary.board.isin(list(lengths))][:MAX_BOARDS]
    keys = {rules: chr(ord("a") + index) for index, rules in enumerate(boards.rules.unique())}
    footer = " ".join(
        [
            "Exact; each curve is scaled to its own peak.",
            *(f"({key}) {spelt_out(rules)}." for rules, key in keys.items()),
            f"The first {MAX_BOARDS} of {len(lengths)} boards." * (len(lengths) > MAX_BOARDS),
        ]
    )
    figure, axes = new_figure(title, footer, style.aspect_for_lines(2.9 * len(boards) + 6))
    # One very slow board must not flatten the rest.
    ends = boards.p90.dropna()
    limit = 1.15 * min(ends.max(), 4 * ends.median()) + 1 if len(ends) else 1
    for place, board in enumerate(boards.to_dict("records")):
        _draw_row(axes, -place, board, lengths[board["board"]], limit)
    labels = [
        textwrap.fill(f"{_short_title(board.title or board.board)} ({keys[board.rules]})", 22)
        for board in boards.itertuples()
    ]
    axes.set_yticks([0.2 - place for place in range(len(boards))], labels, size=style.small())
    axes.set(xlim=(0, limit), ylim=(0.7 - len(boards), 0.75), xlabel="Length of a game (turns)")
    axes.tick_params(axis="y", length=0)
    axes.spines.left.set_visible(False)
    axes.grid(axis="x")
    handles, names = axes.get_legend_handles_labels()
    once = list(dict(zip(names, handles, strict=True)).values())
    legend_above(axes, handles=once, handlelength=1, handletextpad=0.3, columnspacing=0.8)
    return figure


def _short_title(title: str) -> str:
    title = writable(" ".join(title.split()))
    return title if len(title) <= 36 else f"{title[:35]}…"


def _draw_row(axes: Axes, y: int, board: dict, lengths: pd.DataFrame, limit: float) -> None:
    if board["ending"] != "always" or not board["exact_mean"] < limit:
        words = {
            "never": "never ends for one player",
            "sometimes": f"one player finishes {share(board['win_probability'])} of games",
            "always": f"off the scale: mean {whole(board['exact_mean'])}",
        }
        axes.text(0, y + 0.2, words[board["ending"]], va="center", size=style.small())
        return
    curve = bulk(lengths[lengths.turns <= limit], 1)
    height = 0.65 * curve.probability / curve.probability.max()
    axes.fill_between(curve.turns, y, y + height, color=style.SKY, alpha=0.6, linewidth=0)
    axes.plot([board["p10"], board["p90"]], [y, y], color=style.BLUE, label="10–90%")
    axes.plot(board["median"], y, "|", color=style.INK, markersize=6, label="median")
    axes.plot(board["exact_mean"], y, "o", color=style.RED, label="mean")


def overlaid(tables: Tables) -> Figure:
    """Boards or rule sets against a baseline: their lengths, and which game ends first."""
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
        return notice(title, footer, "With several tokens, only races are compared.")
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
