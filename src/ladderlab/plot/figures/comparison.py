"""Several boards side by side."""

import textwrap
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import legend_above, new_figure, notice
from ladderlab.plot.styling.tables import bulk
from ladderlab.plot.styling.wording import share, spelt_out, whole, writable

MAX_BOARDS = 20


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
        textwrap.fill(f"{_short(board.title or board.board)} ({keys[board.rules]})", 22)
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


def _short(title: str) -> str:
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
