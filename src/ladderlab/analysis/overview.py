"""The row that every board and model of a run has in `results/overview.parquet`."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import pandas as pd

from ladderlab.base.errors import InputError
from ladderlab.base.estimate import UNPLAYED, Estimate
from ladderlab.boards.model import Board

if TYPE_CHECKING:
    from ladderlab.exact.durations import Race

AGAINST = ("best_against_random", "best_against_greedy")
OF_THE_RACE = ("mean_turns", "first_seat_wins", "nobody_wins", "lead_changes")
FIGURES = (*OF_THE_RACE, *AGAINST, "decisions", "empty_share")
_WORDS = {"title": "", "rules": "", "policies": "", "note": ""}

Figure = Estimate | float


def overview_row(players: int, figures: Mapping[str, Figure], **words: str) -> dict[str, Any]:
    """A figure that is not given has no meaning for this game."""
    values, intervals, races = {}, dict[str, float](), 0
    for name in FIGURES:
        figure = figures.get(name, math.nan)
        played = figure if isinstance(figure, Estimate) else UNPLAYED
        values[name] = figure.value if isinstance(figure, Estimate) else float(figure)
        intervals |= played.bounds(name) | {f"{name}_races": played.games}
        intervals[f"{name}_cut"], races = int(played.cut), max(races, played.games)
    method = "simulated" if intervals["first_seat_wins_races"] else "exact"
    method = "none" if math.isnan(values["first_seat_wins"]) else method
    row = {"players": players, "method": method, **values}
    return row | _WORDS | words | intervals | {"races": races}


def race_figures(race: "Race") -> dict[str, Figure]:
    exact = {"first_seat_wins": race.seat_wins[0], "win_probability": race.seat_wins.sum()}
    turns = race.mean_turns_played or math.nan  # a game that nobody can win has no length
    exact |= {"nobody_wins": race.nobody_wins, "mean_turns": turns}
    return exact | race.estimates


def without_choices(players: int, won: Figure) -> dict[str, Figure]:
    """With nothing to choose, a policy takes half of the games that anyone wins."""
    half = won.scaled(0.5) if isinstance(won, Estimate) else won / 2
    return {"decisions": 0} | dict.fromkeys(AGAINST if players == 2 else (), half)


def board_figures(
    board: Board, tables: Mapping[str, pd.DataFrame], **how: Any
) -> dict[str, Figure]:
    """Those of a board without choices, from its tables `players`, `seats` and `excitement`.

    If they have no race of two, it is analysed here, and `how` is for `analyse_race`.
    """
    race, first, felt = (_of_two(tables[name]) for name in ("players", "seats", "excitement"))
    figures = {
        name: _figure(race, name) for name in ("mean_turns", "nobody_wins", "win_probability")
    }
    figures["first_seat_wins"] = _figure(first, "win_probability")
    if not race:
        from ladderlab.analysis.races import analyse_race  # slow to import

        with suppress(InputError):
            figures = race_figures(analyse_race(board, 2, **how))
    if race.get("nobody_wins") != 0:  # the table of races averages only those that are won
        figures["mean_turns"] = _figure(felt, "mean_turns")
    figures["lead_changes"] = _figure(felt, "lead_changes")
    return figures | without_choices(2, figures["win_probability"])


def described(parameters: Mapping[str, Any]) -> str:
    """A model's parameters, where a board would have its rules."""
    words = ((name.replace("_", " "), value) for name, value in parameters.items())
    return ", ".join(name if value is True else f"{name} {value}" for name, value in words)


def model_title(stem: str, docstring: str | None, parameters: Mapping[str, Any]) -> str:
    """`Pig, goal 50`: the words that open its docstring, if they are few, or its file's name."""
    opening = re.match(r"\s*([^\n]{1,40}?)([.,:;](\s|$)|\s*$)", docstring or "")
    name = opening[1] if opening else re.sub("[-_]", " ", stem).title()
    return shorten(", ".join(filter(None, [name, described(parameters)])), 100, placeholder="…")


def _of_two(table: pd.DataFrame) -> dict[Any, Any]:
    return next(iter(table[table.players == 2].to_dict("records")), {})


def _figure(row: Mapping[Any, Any], name: str) -> Figure:
    return Estimate.from_row(row, name) or row.get(name, math.nan)
