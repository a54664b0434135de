"""Races of several players."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ladderlab.base.estimate import MARK
from ladderlab.boards.model import Board
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import caption, legend_above, new_figure, notice, percent
from ladderlab.plot.styling.tables import Tables, bulk, ending_note, only_row, policy_note
from ladderlab.plot.styling.wording import draws_in, marked, share

_LINES = ("-", "--", "-.", ":", (0, (4, 1, 1, 1, 1, 1)))


def players(board: Board, tables: Tables) -> Figure:
    """The mean and deviation of rounds, and of all players' turns, until someone wins."""
    title, races = "Length against the number of players", tables["players"]
    if races.mean_rounds.isna().all():
        return _no_races(title, board, tables)
    checked = races.races[(races.method == "exact") & (races.races > 0)]
    dots = f"Dots are from {checked.min():,} simulated races, with 95% intervals."
    figure, panels = new_figure(
        title, _footer(board, tables, dots if len(checked) else ""), 0.55, columns=2
    )
    labels = {"rounds": "Rounds until a win", "turns": "Turns in all until a win"}
    for axes, (name, label) in zip(panels, labels.items(), strict=True):
        axes.plot(races.players, races[f"mean_{name}"], color=style.SKY, lw=2.5, label="mean")
        axes.plot(races.players, races[f"std_{name}"], "s--", c=style.RED, ms=2, label="deviation")
        _intervals(axes, races.players, races, f"std_{name}", style.RED)
        _intervals(axes, races.players, races, f"simulated_mean_{name}", style.INK)
        if (played := races[f"simulated_mean_{name}"]).notna().any():
            axes.plot(races.players, played, "o", color=style.INK, ms=2.2, label="simulated")
        _against_players(axes, label)
    legend_above(panels[0])
    # The legend spans both panels, so only its height may count in the layout.
    panels[0].get_legend().set_in_layout(False)
    panels[0].set_title(" ", pad=8)
    return figure


def minutes(board: Board, tables: Tables) -> Figure:
    """Playing time against the number of players."""
    title, races = "Minutes of play", tables["players"]
    if races.minutes.isna().all():
        return _no_races(title, board, tables)
    pace = f"Each roll takes {races.attrs['seconds_per_turn']:g} seconds."
    timed = {**tables, "players": races.assign(races=races.minutes_races)}
    figure, axes = new_figure(title, _footer(board, timed, pace))
    curves = [("minutes", "o-", "first win, mean")]
    curves.append(("minutes_p90", "^--", "first win, nine games in ten"))
    if not ending_note(tables):  # otherwise it is a mean of other races: the few that all finish
        curves.append(("minutes_to_end", "s:", "everyone home, mean"))
    for column, look, label in curves:
        if races[column].notna().any():
            axes.plot(races.players, races[column], look, label=label, markersize=3)
            _intervals(axes, races.players, races, column, axes.lines[-1].get_color())
    _against_players(axes, "Minutes")
    legend_above(axes, 2, labelspacing=0.2)
    return figure


def seats(board: Board, tables: Tables) -> Figure:
    """Each seat's chance of winning, for a few sizes of race."""
    title, chances = "Chance of winning from each seat", tables["seats"]
    chances = chances[chances.win_probability > 0]
    if not (sizes := _some_sizes(chances.players[chances.players > 1])):
        alone = "Only one player was asked for." if len(chances) else ""
        return _no_races(title, board, tables, alone)
    footer = _footer(board, tables, "A grey line is an equal share of the wins.", sizes=sizes)
    figure, axes = new_figure(title, footer, 0.7)
    for size, colour in zip(sizes, style.PALETTE, strict=False):
        race = chances[chances.players == size]
        axes.plot([1, size], [race.win_probability.mean()] * 2, color=style.GREY, linewidth=0.5)
        axes.plot(race.seat, race.win_probability, "o-", color=colour, markersize=2.5)
        first, last = (marked(dict(race.iloc[i]), "win_probability", share) for i in (0, -1))
        axes.lines[-1].set_label(f"{size} players: {first} to {last}")
        _intervals(axes, race.seat, race, "win_probability", colour)
    axes.set(xlabel="Seat, in order of play", ylabel="Chance of winning")
    if len(sizes) > 1:
        axes.set_ylim(0, 1.04 * axes.get_ylim()[1])
    else:  # from zero, the seats of one race would look level
        axes.margins(0.25)
        axes.set_ylim(np.clip(axes.get_ylim(), 0, 1))
    style.whole_ticks(axes.xaxis, 8)
    percent(axes.yaxis)
    columns = 1 if (chances.method == "simulated").any() else 2
    legend_above(axes, columns, labelspacing=0.2, fontsize=style.small() - 0.3, handlelength=1)
    return figure


def race_lengths(board: Board, tables: Tables) -> Figure:
    """The distributions of rounds until someone wins, and until everyone is home."""
    title, lengths = "Rounds in a race", tables["race_lengths"]
    if lengths.empty:
        return _no_races(title, board, tables)
    stored = lengths[lengths.quantity == "rounds"].groupby("players").probability.sum()
    won = tables["players"].set_index("players").win_probability[stored.index]
    cut = "Only the first rounds are drawn; the rest fade geometrically." * bool(
        (stored < 0.99 * won).any()
    )
    labels = {"rounds": "Rounds until someone wins"}
    labels |= {} if board.several_tokens else {"rounds_to_end": "Rounds until all finish"}
    rows = len(labels)
    figure, some = new_figure(title, _footer(board, tables, cut), 0.4 + 0.2 * rows, rows=rows)
    panels = np.ravel(some)
    sizes = _some_sizes(lengths.players)
    for axes, (name, label) in zip(panels, labels.items(), strict=True):
        durations = lengths[lengths.quantity == name]
        for size, line in zip(sizes, _LINES, strict=False):
            race = bulk(durations[durations.players == size], 0.99)
            mark = MARK if (race.method == "simulated").any() else ""
            axes.plot(race.length, race.probability, linestyle=line, label=f"{size} {mark}".strip())
            if mark:
                ends = race.probability_low, race.probability_high
                colour = axes.lines[-1].get_color()
                axes.fill_between(race.length, *ends, color=colour, alpha=0.25, linewidth=0)
        style.label_distribution(axes, label, "Share of races")
    legend_above(panels[0], len(sizes), title="Players", alignment="left")
    return figure


def pair_wins(board: Board, tables: Tables) -> Figure:
    """In a race of two, the chance that the player about to move wins."""
    title, pairs = "Two players: who wins from here?", tables["pair_wins"]
    if pairs.empty or (only_row(tables["exact"])["ending"] == "never" and not board.has_rescue):
        too_hard = "This board is too large or too slow to solve for every pair of squares."
        return notice(title, caption(board), too_hard if pairs.empty else ending_note(tables))
    draws = draws_in(
        tables["players"].query("method == 'exact' and players == 2").to_dict("records")
    )
    footer = caption(board, f"Exact. No token rests on a {style.ground()} square.", draws)
    figure, axes = new_figure(title, footer, 0.82)
    cells = pairs.mover, pairs.opponent, pairs.win_probability
    label, colours = "Chance that the mover wins", style.DIVERGING.reversed()
    percent(style.square_map(axes, board, cells, label, cmap=colours, norm=Normalize(0, 1)))
    axes.set(xlabel="Square of the player about to move", ylabel="Square of the opponent")
    return figure


def _some_sizes(sizes: pd.Series) -> list[int]:
    """The smallest numbers of players, and the largest: as many as can be told apart."""
    known = np.unique(sizes).tolist()
    return known if len(known) <= len(_LINES) else [*known[: len(_LINES) - 1], known[-1]]


def _intervals(axes: Axes, places: pd.Series, rows: pd.DataFrame, name: str, colour: Any) -> None:
    """A bar through each point that is simulated."""
    if (known := np.isfinite(rows[f"{name}_high"])).any():
        axes.vlines(
            places[known], rows[f"{name}_low"][known], rows[f"{name}_high"][known], colour, lw=0.8
        )


def _against_players(axes: Axes, label: str) -> None:
    axes.set(xlabel="Players", ylabel=label, ylim=(0, None))
    style.whole_ticks(axes.xaxis)
    axes.grid(axis="y")


def _footer(board: Board, tables: Tables, *notes: str, sizes: Sequence[int] = (2, 3, 4)) -> str:
    """It gives the draws of races of these `sizes`."""
    races = tables["players"]
    method, simulated = "Exact.", races[races.method == "simulated"]
    if len(simulated):
        counts = " to ".join(
            f"{n:,}" for n in sorted({simulated.races.min(), simulated.races.max()})
        )
        fewest = simulated.players.min()
        each = f"From {fewest} players on, each" if fewest > 1 else "Each"
        method = (
            f"{each} figure ({MARK}) is from {counts} "
            "simulated races; bars, bands and ± give 95% intervals."
        )
    draws = draws_in(races[races.players.isin(sizes)].to_dict("records"))
    partial = "Lengths are those of the races that end." if draws or ending_note(tables) else ""
    if len(cut := races[races.cut > 0]):
        partial += f" Simulated figures are cut: the turn cap stopped {cut.cut.sum():,} races."
    return caption(board, policy_note(races), method, draws, partial.strip(), *notes)


def _no_races(title: str, board: Board, tables: Tables, why: str = "") -> Figure:
    why = why or tables["players"].attrs["note"] or "Races on this board could not be tabulated."
    return notice(title, caption(board), why)


def winning_chance(board: Board, tables: Tables) -> Figure:
    """The first seat's chance after each turn, over the two tokens' squares."""
    title, race = "The chance of winning through one race", tables["winning_chance"]
    note = race.attrs.get("note", "")
    if not len(race):
        return notice(title, caption(board), note)
    draws = (race.first_wins + race.second_wins < 1 - 1e-9).any()
    about = "One simulated race of two; the chances are exact."
    footer = caption(board, about, "In the gap, nobody wins." * bool(draws), note)
    figure, (chance, squares) = new_figure(
        title, footer, 0.75, 2, sharex=True, height_ratios=(3, 2)
    )
    chance.fill_between(race.turn, race.first_wins, color=style.BLUE, alpha=0.6, linewidth=0)
    chance.fill_between(
        race.turn, 1 - race.second_wins, 1, color=style.ORANGE, alpha=0.3, linewidth=0
    )
    chance.plot(race.turn, race.first_wins, color=style.INK, linewidth=1)
    chance.axhline(0.5, color=style.GREY, linewidth=0.6, linestyle=":")
    chance.set(ylim=(0, 1), ylabel="First seat's chance")
    percent(chance.yaxis)
    squares.plot(race.turn, race.first_square, color=style.BLUE, label="first seat")
    squares.plot(race.turn, race.second_square, "--", color=style.ORANGE, label="second seat")
    squares.set(ylim=(0, board.squares * 1.03), xlim=(0, max(race.turn.max(), 1)))
    squares.set(xlabel="Turns of both players", ylabel="Square")
    style.whole_ticks(squares.xaxis)
    style.whole_ticks(squares.yaxis, 4)
    legend_above(squares)
    return figure
