"""Races of each size, exact beside simulated, as tables. `results/README.md` has the columns."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.analysis.agreement import is_gross, telling_samples, z_score
from ladderlab.analysis.played_races import PlayedRaces, play_race_shards
from ladderlab.analysis.races import timed_race
from ladderlab.base.errors import CheckFailed
from ladderlab.base.estimate import share_bounds, with_bounds
from ladderlab.boards.model import Board
from ladderlab.boards.paths import most_players
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.durations import DURATIONS, UNKNOWN, Race
from ladderlab.exact.joint_race import pair_wins, solve_race
from ladderlab.exact.race_chain import NotSolved
from ladderlab.game.table import Floats
from ladderlab.simulation.limits import DEFAULT_EXACT_STATES, DEFAULT_STREAM
from ladderlab.simulation.races import simulate_race
from ladderlab.simulation.tally import RaceRun

_TRIAL_RACES, _LONGEST_TIMED = 50, 5000  # rounds, which two players would need a day for
_STATE_ROUNDS = 10**7  # states times rounds that take the solver about a second
_TOO_LONG = f"Games can last over {_LONGEST_TIMED:,} rounds, which is too long to time."


@dataclass(frozen=True)
class _Pair:
    """One race, solved and played; either may be missing."""

    players: int
    exact: Race | None
    played: Race | None
    cut_off: bool = False
    note: str = ""
    """Why it is not solved, or not played."""

    @property
    def races(self) -> int:
        return (self.played.games or 0) if self.played else 0

    @property
    def cut(self) -> int:
        return self.played.capped if self.played else 0

    @property
    def best(self) -> Race | None:
        return self.exact or self.played


def race_tables(
    board: Board,
    max_players: int,
    races: int,
    seconds_per_turn: float,
    seed: int,
    turn_cap: int | None,
    exact_states: int = DEFAULT_EXACT_STATES,
) -> tuple[dict[str, pd.DataFrame], str]:
    """The tables by name, and why no race was played if none was."""
    how = seed, turn_cap, DEFAULT_STREAM, ["greedy"] * board.several_tokens
    played = play_race_shards(board, {0: races}, most_players(board, max_players), *how)
    return compare_races(board, played, seconds_per_turn, turn_cap, exact_states), played.reason


def compare_races(
    board: Board,
    played: PlayedRaces,
    seconds_per_turn: float,
    turn_cap: int | None,
    exact_states: int,
) -> dict[str, pd.DataFrame]:
    """The tables by name, from races that have been played."""
    exact = None if board.several_tokens else analyse(board)
    pairs = [
        _solve_beside(exact, run, why_not or played.reason, played.seed, turn_cap, exact_states)
        if exact
        else _only_played(board, run, why_not)
        for run, why_not in zip(played.runs, played.notes, strict=True)
    ]
    return {
        "players": pd.DataFrame([_overview(pair, seconds_per_turn) for pair in pairs]),
        "seats": pd.concat(map(_seats, pairs)),
        "race_lengths": pd.concat([_lengths(pair, name) for pair in pairs for name in DURATIONS]),
    } | ({"pair_wins": _pair_wins(exact)} if exact else {})


def _only_played(board: Board, run: RaceRun, why_not: str) -> _Pair:
    played = timed_race(run, board, 0, None) if run.games else None
    return _Pair(len(run.seat_wins), None, played, note=why_not)


def timing_table(
    exact: Analysis, counts: Sequence[int], races: int, seconds_per_turn: float, seed: int
) -> pd.DataFrame:
    """Rows of `players` for a printed card, in a bounded time. Some may have no minutes."""
    pairs = (_timed_soon(exact, players, races, seed) for players in counts)
    return pd.DataFrame([_overview(pair, seconds_per_turn) for pair in pairs])


def _timed_soon(exact: Analysis, players: int, races: int, seed: int) -> _Pair:
    """Solved if that is quick, and otherwise played, unless a trial outlasts any real game."""
    board, states = exact.board, DEFAULT_EXACT_STATES
    if board.tokens_meet:
        trial = simulate_race(board, players, _TRIAL_RACES, seed, _LONGEST_TIMED)
        if trial.capped:
            return _Pair(players, None, None, note=_TOO_LONG)
        states = _STATE_ROUNDS // max(len(trial.first_rounds), len(exact.pmf))
    with suppress(NotSolved):
        return _Pair(players, solve_race(exact, players, states), None)
    run = simulate_race(board, players, races, seed, _LONGEST_TIMED)
    if run.capped > run.games // _TRIAL_RACES:
        return _Pair(players, None, None, note=_TOO_LONG)
    return _Pair(players, None, timed_race(run, board, seed, _LONGEST_TIMED))


def _solve_beside(
    exact: Analysis, run: RaceRun, why_not: str, seed: int, turn_cap: int | None, exact_states: int
) -> _Pair:
    players = len(run.seat_wins)
    try:
        solved, note = solve_race(exact, players, exact_states), ""
    except NotSolved as reason:
        solved, note = None, f"Not solved, as {reason}."
    if not run.games:
        return _Pair(players, solved, None, note=f"{note} {why_not}".strip())
    cut_off = bool(run.capped or (solved and turn_cap and _cut_off(solved, run.games, turn_cap)))
    played = timed_race(run, exact.board, seed, turn_cap)
    return _Pair(players, solved, played, cut_off, note)


def _cut_off(solved: Race, races: int, turn_cap: int) -> bool:
    """Whether the cap is likely to have stopped a race that would have ended."""
    longest = solved.rounds_to_end
    return not longest.complete or longest.chance - longest.pmf[: turn_cap + 1].sum() > 1e-3 / races


def _overview(pair: _Pair, seconds_per_turn: float) -> dict[str, Any]:
    of_best, of_played = (race.estimates if race else {} for race in (pair.best, pair.played))

    def best_figure(name: str, value: float) -> dict[str, Any]:
        return with_bounds(name, value, of_best.get(name))

    def minutes(name: str, **which: Any) -> dict[str, Any]:
        value = pair.best.minutes(seconds_per_turn, **which) if pair.best else math.nan
        found = pair.best.minutes_estimate(seconds_per_turn, **which) if pair.best else None
        races, cut = (found.games, int(found.cut)) if found else (0, 0)
        return with_bounds(name, value, found) | {f"{name}_races": races, f"{name}_cut": cut}

    row: dict[str, Any] = {
        "players": pair.players,
        "method": pair.best.method if pair.best else "none",
        "races": pair.races,
        "cut": pair.cut,
        **best_figure("win_probability", pair.best.seat_wins.sum() if pair.best else math.nan),
        **best_figure("nobody_wins", pair.best.nobody_wins if pair.best else math.nan),
    }
    for name in DURATIONS:
        best, played = getattr(pair.best, name, UNKNOWN), getattr(pair.played, name, UNKNOWN)
        solved, samples = getattr(pair.exact, name, UNKNOWN), round(pair.races * played.pmf.sum())
        mean, moments = (
            played.mean_if_finished,
            (solved.mean_if_finished, solved.std_if_finished**2),
        )
        row |= best_figure(f"mean_{name}", best.mean_if_finished)
        row |= best_figure(f"std_{name}", best.std_if_finished)
        row |= with_bounds(f"simulated_mean_{name}", mean, of_played.get(f"mean_{name}"))
        row[f"z_{name}"] = _checked_z(pair, name, mean, *moments, samples)
    row |= minutes("minutes") | minutes("minutes_p90", share=0.9)
    row |= minutes("minutes_to_end", to_end=True)
    unchecked = "The turn cap may cut races short, so they have no z." if pair.cut_off else ""
    if pair.cut:
        unchecked = f"The simulated figures are cut: the turn cap stopped {pair.cut:,} races."
    no_p90 = "Under 90% of races are won." if row["nobody_wins"] > 0.1 else ""
    if pair.exact and not no_p90 and math.isnan(row["minutes_p90"]):
        no_p90 = "Its rolls are too many to follow to the 90% time."
    notes = pair.note, pair.best.note if pair.best else "", no_p90, unchecked
    return row | {"note": " ".join(filter(None, notes))}


def _shares(pair: _Pair, name: str, best: Floats, played: Floats) -> dict[str, Any]:
    """The best that is known of some chances, and the shares of races that gave them."""
    low, high = share_bounds(np.rint(played * pair.races), pair.races)
    return {
        name: best,
        f"{name}_low": math.nan if pair.exact else low,
        f"{name}_high": math.nan if pair.exact else high,
        "simulated_share": played,
        "simulated_share_low": low,
        "simulated_share_high": high,
        "method": pair.best.method if pair.best else "none",
        "races": pair.races,
        "cut": pair.cut,
    }


def _checked_z(
    pair: _Pair, what: str, observed: float, mean: float, variance: float, samples: int
) -> float:
    z = math.nan if pair.cut_off else z_score(observed, mean, variance, samples)
    if is_gross(z, telling_samples(samples, mean, variance)):
        raise CheckFailed(f"with {pair.players} players, simulated {what} is off by z = {z:.1f}")
    return z


def _seats(pair: _Pair) -> pd.DataFrame:
    best, played, solved = (
        race.seat_wins if race else np.full(pair.players, np.nan)
        for race in (pair.best, pair.played, pair.exact)
    )
    z = [
        _checked_z(pair, "seat wins", share, chance, chance * (1 - chance), pair.races)
        for share, chance in zip(played, solved, strict=True)
    ]
    seats = {"players": pair.players, "seat": np.arange(1, pair.players + 1)}
    return pd.DataFrame(seats | _shares(pair, "win_probability", best, played) | {"z": z})


def _lengths(pair: _Pair, name: str) -> pd.DataFrame:
    best, played = (getattr(race, name, UNKNOWN).pmf for race in (pair.best, pair.played))
    size = max(len(best), len(played))
    best, played = (np.pad(pmf, (0, size - len(pmf))) for pmf in (best, played))
    length = np.flatnonzero((best > 1e-15) | (played > 0))
    if pair.played and not getattr(pair.played, name).complete:
        played = np.full(size, math.nan)
    columns = {"length": length} | _shares(pair, "probability", best[length], played[length])
    return pd.DataFrame({"players": pair.players, "quantity": name, **columns})


def _pair_wins(exact: Analysis) -> pd.DataFrame:
    wins = pair_wins(exact)
    squares = [] if wins is None else exact.resting_squares
    squares = [square for square in squares if square != exact.board.winning_square]
    mover, opponent = (grid.ravel() for grid in np.meshgrid(*[np.array(squares, int)] * 2))
    chances = np.zeros(0) if wins is None else wins[mover, opponent]
    return pd.DataFrame({"mover": mover, "opponent": opponent, "win_probability": chances})
