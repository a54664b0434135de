"""Figures of results that name no board: a model's analysis, a run, and one race."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ladderlab.base.estimate import share_bounds
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.durations import NOT_COUNTED, Race
from ladderlab.game.table import Floats
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import legend_above, new_figure, notice, percent
from ladderlab.plot.styling.tables import bulk
from ladderlab.plot.styling.wording import finished_alone, number, share
from ladderlab.simulation.tally import Run

MAX_LABELLED_SEATS, MAX_LABELLED_ESTIMATES = 6, 4


def model_lengths(exact: Analysis, run: Run | None) -> Figure:
    """The exact distribution of length, under the simulated one."""
    title = "Length of a game"
    if not exact.pmf.any():
        return notice(title, "Exact.", "No game ends soon enough to tabulate.")
    notes = [f"Exact: the games that end take {number(exact.mean_if_finished)} turns on average."]
    if exact.ending == "sometimes":
        notes.append(finished_alone(exact.win_probability))
    figure, axes = new_figure(title, " ".join([*notes, _run_note(run) if run else ""]), 0.55)
    axes.plot(*_curve(exact.pmf), color=style.SKY, linewidth=2.8, label="exact")
    _finish_lengths(axes, run)
    return figure


def run_lengths(run: Run) -> Figure:
    """The simulated distribution alone."""
    figure, axes = new_figure("Length of a game, simulated", _run_note(run), 0.55)
    _finish_lengths(axes, run)
    return figure


def _run_note(run: Run) -> str:
    unfinished = f", leaving out {run.capped:,} that did not finish" * bool(run.capped)
    return f"Mean turns {run.estimate}{unfinished}."


def _finish_lengths(axes: Axes, run: Run | None) -> None:
    if run:
        axes.plot(*_curve(run.counts / run.games), "o", c=style.INK, ms=2, mew=0, label="simulated")
        turns = _curve(run.counts / run.games)[0]
        axes.vlines(turns, *share_bounds(run.counts[turns], run.games), style.INK, linewidth=0.4)
    style.label_distribution(axes, "Length of a game (turns)", "Share of games")
    legend_above(axes, markerscale=2)


def race_summary(race: Race) -> Figure:
    """Each seat's chance of winning, and the rounds until someone does."""
    seats = np.arange(1, len(race.seat_wins) + 1)
    title = f"A race of {len(seats)}, {race.method}"
    if not race.seat_wins.any():
        return notice(title, "", "Nobody wins.")
    figure, (wins, rounds) = new_figure(title, _race_note(race), 0.5, columns=2)
    bars, labels = wins.bar(seats, race.seat_wins, 0.7, color=style.SKY), None
    if found := race.seat_estimates:
        wins.vlines(seats, [e.low for e in found], [e.high for e in found], style.INK, lw=1)
        labels = [seat.text(percent=True).replace(" ", "\n", 1) for seat in found]
        wins.margins(y=0.2)
    if len(seats) <= (MAX_LABELLED_ESTIMATES if found else MAX_LABELLED_SEATS):
        wins.bar_label(bars, labels, fmt="{:.1%}", size=style.small() - 1, padding=2)
    wins.set(xlabel="Seat, in order of play", ylabel="Chance of winning")
    style.whole_ticks(wins.xaxis, 8)
    percent(wins.yaxis)
    in_turns = race.rounds is NOT_COUNTED
    rounds.plot(*_curve((race.turns if in_turns else race.rounds).pmf))
    across = "Length of a game (turns)" if in_turns else "Rounds until someone wins"
    style.label_distribution(rounds, across, "Share of races")
    return figure


def _race_note(race: Race) -> str:
    if race.games:
        nobody = race.estimates["nobody_wins"]
        draws = f"Nobody wins {nobody.text(percent=True)} of races. " * bool(race.nobody_wins)
        return f"{draws}From {nobody.source}; lines and ± give 95% intervals."
    draws = f"Nobody wins {share(race.nobody_wins)} of races. " * bool(race.nobody_wins)
    if race.rounds is NOT_COUNTED:
        return (
            f"{draws}A game that ends takes {number(race.turns.mean_if_finished)} turns on average."
        )
    return f"{draws}A win takes {number(race.rounds.mean_if_finished)} rounds on average."


def _curve(chances: Floats) -> tuple[pd.Series, pd.Series]:
    shown = bulk(pd.DataFrame({"length": np.arange(len(chances)), "probability": chances}))
    return shown.length, shown.probability
