"""Boards or rule sets beside a baseline. `docs/comparing.md` describes the tables."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ladderlab.analysis.games import quick_policy
from ladderlab.analysis.races import usual_race
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.boards.stages import MOVE_TABLES, refusal
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.choices.solution import solve_choices

_QUANTILES = {"p10": 0.1, "median": 0.5, "p90": 0.9}
_OF_A_RACE = ("minutes", "first_seat_wins", "last_seat_wins", "nobody_wins")
_ORDERS = ("ends_sooner", "ends_together", "ends_later")
_NO_LENGTHS = pd.DataFrame({"turns": [0], "probability": [0.0], "board": [""]})[:0]
_MOST_UNPLACED = 1e-9
"""The chance of two games whose order is unknown, above which no order is given."""

Figure = Estimate | float


class RaceSettings(NamedTuple):
    players: int
    seconds_per_turn: float
    exact_states: int
    races: int
    seed: int
    policies: Mapping[str, Sequence[str]] = {}
    """By board, for any that names its own."""


class _Raced(NamedTuple):
    """A race's figures by column name, and each seat's chance."""

    figures: dict[str, Figure]
    seats: list[Figure]
    method: str
    note: str = ""
    policy: str = ""


def side_by_side(boards: Mapping[str, Board], settings: RaceSettings) -> dict[str, pd.DataFrame]:
    """The tables `differences`, `seats` and `lengths`. The first board is the baseline."""
    exact: dict[str, Analysis[Any]] = {
        name: analyse(solve_choices(board).game if board.rules.offers_choice else board)
        for name, board in boards.items()
        if not refusal(MOVE_TABLES, board)
    }
    # Each has its own seed, so that the errors of two simulated races are independent.
    raced = {
        name: _race(name, board, settings._replace(seed=settings.seed + place))
        for place, (name, board) in enumerate(boards.items())
    }
    baseline = next(iter(boards))
    rows, seats = [], []
    for name, board in boards.items():
        own, base = (_lone(exact.get(n)) | raced[n].figures for n in (name, baseline))
        about = {"board": name, "title": board.title or name, "rules": board.rules.describe()}
        policy = [f"best play alone{raced[name].policy}"] * board.rules.offers_choice
        policy += [f"no game alone{raced[name].policy}"] * (name not in exact)
        about |= {"assumed": "; ".join([*board.assumed, *policy]), "baseline": baseline}
        how = {"players": settings.players, "method": raced[name].method, "note": raced[name].note}
        order = _order_of_ending(exact.get(name), exact.get(baseline))
        rows.append(about | _with_differences(own, base, name == baseline) | order | how)
        for seat, pair in enumerate(zip(raced[name].seats, raced[baseline].seats, strict=True), 1):
            own, base = ({"win_probability": chance} for chance in pair)
            columns = _with_differences(own, base, name == baseline)
            seats.append({"board": name, "seat": seat, "method": raced[name].method} | columns)
    lengths = [exact[name].table("lengths").assign(board=name) for name in exact]
    return {
        "differences": pd.DataFrame(rows),
        "seats": pd.DataFrame(seats),
        "lengths": pd.concat(lengths or [_NO_LENGTHS], ignore_index=True),
    }


def facts_about(boards: Mapping[str, Board], settings: RaceSettings) -> dict[str, Any]:
    """The metadata of a comparison's tables."""
    described = {name: board.as_dict() for name, board in boards.items()}
    rules = {name: board["rules"] for name, board in described.items()}
    return {"board": described, "rules": rules, **settings._asdict()}


def _lone(exact: Analysis | None) -> dict[str, Figure]:
    if not exact:
        return dict.fromkeys(("win_probability", "mean", "std", *_QUANTILES), math.nan)
    quantiles = {name: exact.quick_quantile(share) for name, share in _QUANTILES.items()}
    known = {name: math.nan if turns is None else turns for name, turns in quantiles.items()}
    return {"win_probability": exact.win_probability, "mean": exact.mean, "std": exact.std, **known}


def _race(name: str, board: Board, settings: RaceSettings) -> _Raced:
    try:
        race = usual_race(
            board,
            settings.players,
            policies=settings.policies.get(name) or quick_policy(board, settings.players),
            exact_states=settings.exact_states,
            games=None if board.rules.offers_choice else settings.races,  # Python plays those
            seed=settings.seed,
        )
    except InputError as error:
        unknown: dict[str, Figure] = dict.fromkeys(_OF_A_RACE, math.nan)
        return _Raced(unknown, [math.nan] * settings.players, "none", f"No race: {error}")
    pace = settings.seconds_per_turn
    minutes = race.minutes_estimate(pace) or race.minutes(pace)
    seats: list[Figure] = [*race.seat_estimates] or race.seat_wins.tolist()
    figures = minutes, seats[0], seats[-1], race.estimates.get("nobody_wins", race.nobody_wins)
    note = f"Simulated, as {race.unsolved}." if race.games else ""
    policy = " against ".join(name for name, _ in groupby(race.policies))
    policy = policy and f", and {policy} play in the race"
    return _Raced(dict(zip(_OF_A_RACE, figures, strict=True)), seats, race.method, note, policy)


def _with_differences(
    own: Mapping[str, Figure], base: Mapping[str, Figure], is_baseline: bool
) -> dict[str, Any]:
    """Each figure and its difference, with the intervals of those that were simulated."""
    figures = dict(own)
    for name in own:
        figures[f"delta_{name}"] = 0.0 if is_baseline else _difference(own[name], base[name])
    played = [figure.games for figure in figures.values() if isinstance(figure, Estimate)]
    columns: dict[str, Any] = {}
    for name, figure in figures.items():
        if isinstance(figure, Estimate):
            columns |= figure.columns(name)
        elif name.removeprefix("delta_") in _OF_A_RACE or len(own) == 1:
            columns |= {name: figure, f"{name}_low": math.nan, f"{name}_high": math.nan}
        else:
            columns[name] = figure
    return columns | {"races": max(played, default=0)}


def _difference(own: Figure, base: Figure) -> Figure:
    values = [figure.value if isinstance(figure, Estimate) else figure for figure in (own, base)]
    simulated = [figure for figure in (own, base) if isinstance(figure, Estimate)]
    gap = float(values[0]) - float(values[1])
    if not simulated or math.isnan(gap):
        return gap
    margin = math.hypot(*(figure.margin for figure in simulated))
    return Estimate(gap, gap - margin, gap + margin, simulated[0].games, of="races")


def _order_of_ending(own: Analysis | None, base: Analysis | None) -> dict[str, float]:
    """The chances that a game ends before, with and after one of the baseline, played beside it."""
    if not (own and base):
        return dict.fromkeys(_ORDERS, math.nan)
    turns = max(len(own.pmf), len(base.pmf))
    ends, base_ends = (np.pad(game.pmf, (0, turns - len(game.pmf))) for game in (own, base))
    going, base_going = (np.maximum(1 - np.cumsum(pmf), 0) for pmf in (ends, base_ends))
    orders = ends @ base_going, ends @ base_ends, base_ends @ going
    chances = dict(zip(_ORDERS, map(float, orders), strict=True))
    # A game that ends beyond its stored lengths cannot be placed if the other is still going.
    unplaced = own.tail * base_going[len(own.pmf) - 1] + base.tail * going[len(base.pmf) - 1]
    return chances if unplaced < _MOST_UNPLACED else dict.fromkeys(chances, math.nan)
