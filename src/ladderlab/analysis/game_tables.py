"""A game under some policies as tables. `results/README.md` has the columns."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.analysis.excitement import MAX_GAMES, Excitement, analyse_excitement
from ladderlab.analysis.overview import Figure, overview_row, race_figures, without_choices
from ladderlab.analysis.races import usual_race
from ladderlab.analysis.skill import analyse_skill, usual_rivals
from ladderlab.base.estimate import Estimate, share_bounds, with_bounds
from ladderlab.base.fields import shown
from ladderlab.boards.model import Board
from ladderlab.exact.choices.games import ERROR
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.exact.race_chain import NotSolved
from ladderlab.game.games import Game, ModelError, asked
from ladderlab.game.policies import NoBestPlay, Policy
from ladderlab.simulation.playing import USUAL_GAMES

_SKILL_COLUMNS = ["policy", "opponent", *with_bounds("win_probability", 0, None), "races"]


def game_tables(
    game: Board | Game, policies: Sequence[Policy], exact_states: int, races: int | None, seed: int
) -> dict[str, pd.DataFrame]:
    """With no `policies`, it is played as well as it can be. A board has two players."""
    players = game.seats if isinstance(game, Game) else 2
    if isinstance(game, Board) and not game.several_tokens and (races or 0) > USUAL_GAMES:
        races = None  # that many were meant for the compiled player, and Python plays this board
    how: dict[str, Any] = {"policies": policies or None, "games": races, "seed": seed}
    race = usual_race(game, players, exact_states=exact_states, **how)
    how |= {"policies": policies or race.policies or None, "games": races and min(races, MAX_GAMES)}
    notes, figures = [replace(race, unsolved="").note], race_figures(race)
    felt: dict[str, Any] = Excitement(players, "exact").row() | {"method": "none"}
    skill, best = list[tuple[Any, ...]](), None
    try:
        felt = analyse_excitement(game, players, **how).row() if players > 1 else felt
    except NotSolved as reason:
        notes.append(f"Excitement is not measured, as {reason}.")
    figures["lead_changes"] = Estimate.from_row(felt, "lead_changes") or felt["lead_changes"]
    try:
        if race.policies or isinstance(game, Board):
            found, skill = _skill(game, players, policies, seed)
            figures, best = figures | found, solve_choices(game, players)
            if race.games and set(race.policies) == {"best"}:  # what is proved need not be played
                figures |= {"first_seat_wins": best.seat_wins[0], "nobody_wins": best.nobody_wins}
        else:
            figures |= without_choices(players, figures["win_probability"])
    except NoBestPlay as refusal:
        notes.append(f"There is no best play, as {refusal.why}.")
    if race.unsolved:
        proved = "Each seat's chance under best play is proved. " * bool(best)
        played = f"The game was played for its {'other ' * bool(best)}figures"
        notes.insert(0, f"{proved}{played}, as {race.unsolved}.")
    words = {"policies": ", ".join(race.policies), "note": " ".join(filter(None, notes))}
    return {
        "summary": pd.DataFrame([overview_row(players, figures, **words)]),
        "seats": _seats(race, best),
        "lengths": _lengths(race),
        "excitement": pd.DataFrame([felt]),
        "skill": pd.DataFrame(skill, columns=_SKILL_COLUMNS),
    }


def _skill(
    game: Board | Game, players: int, policies: Sequence[Policy], seed: int
) -> tuple[dict[str, Figure], list[tuple[Any, ...]]]:
    """Its figures by name, and a row for each policy's chance."""
    rivals = [*usual_rivals(game), *filter(callable, policies)]
    skill = analyse_skill(game, players, against=rivals, seed=seed)
    pairings = {f"best_against_{name}": ("best", name) for name in skill.best_against}
    pairings |= {f"{name}_alone": (name, "") for name in skill.alone}
    values, rows = skill.row(), []
    for name, pair in pairings.items():
        found = skill.estimates.get(name)
        chance = with_bounds(name, values[name], found).values()
        rows.append((*pair, *chance, found.games if found else 0))
    return values | dict(skill.estimates), rows


def _shares(race: Race, name: str, chances: Any) -> dict[str, Any]:
    games = race.games or 0
    low, high = share_bounds(np.rint(chances * games), games) if games else (math.nan,) * 2
    columns = {name: chances, f"{name}_low": low, f"{name}_high": high}
    return columns | {"races": games, "cut": race.capped}


def _seats(race: Race, best: Any) -> pd.DataFrame:
    seats = {"seat": np.arange(len(race.seat_wins)) + 1, "policy": list(race.policies) or ""}
    solved = (best.seat_wins, best.error) if best else (math.nan, math.nan)
    proved = dict(zip(("best_win_probability", "error"), solved, strict=True))
    return pd.DataFrame(seats | _shares(race, "win_probability", race.seat_wins) | proved)


def _lengths(race: Race) -> pd.DataFrame:
    turns = np.flatnonzero(race.turns.pmf > 1e-15)
    return pd.DataFrame({"turns": turns} | _shares(race, "probability", race.turns.pmf[turns]))


def policy_table(game: Game, coordinates: Callable[[Any], Any]) -> tuple[pd.DataFrame, str]:
    """The best option at each of the states' coordinates; or no rows, and the reason."""
    try:
        best = solve_choices(game)
    except NoBestPlay as refusal:
        return NO_POLICY, f"There is no best play, as {refusal.why}."
    rows, names = dict[tuple[Any, ...], float](), None
    for state, option in best.policy.items():
        if option is None or (place := asked("coordinates", coordinates, state)) is None:
            continue
        names = names or _coordinate_names(state, place)
        if not isinstance(place, Mapping) or tuple(place) != names or not _are_numbers(place):
            raise _no_place(state, place, f"give a number for each of {', '.join(names)}")
        if (key := (*place.values(), str(option))) not in rows:
            rows[key] = best.win_chances[state]
    if not names:
        return NO_POLICY, "No state with an option has coordinates."
    table = pd.DataFrame(list(rows), columns=[*names, "option"])
    table[list(names)] = table[list(names)].apply(pd.to_numeric)
    table = table.assign(win_probability=rows.values()).sort_values([*names, "option"])
    bound = 10.0 ** math.ceil(math.log10(max(best.error, ERROR)))
    return table, f"The chances behind it are proved to within {bound:g}."


NO_POLICY = pd.DataFrame(
    {"option": pd.Series(dtype="str"), "win_probability": pd.Series(dtype=float)}
)


def _coordinate_names(state: Any, place: Any) -> tuple[str, ...]:
    names = tuple(place) if isinstance(place, Mapping) else ()
    if not 1 <= len(names) <= 3 or any(type(n) is not str or n in NO_POLICY for n in names):
        raise _no_place(state, place, "give {name: number} for one to three axes, or None")
    return names


def _are_numbers(place: Mapping[str, Any]) -> bool:
    return all(
        isinstance(value, int | float | Real) and math.isfinite(value) for value in place.values()
    )


def _no_place(state: Any, place: Any, fix: str) -> ModelError:
    return ModelError(f"coordinates({shown(state)}) is {shown(place)}; {fix}")
