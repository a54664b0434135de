"""The dataset's rows for one board: one for each rule set and number of players."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

import pyarrow as pa

from ladderlab import __version__
from ladderlab.analysis.excitement import MAX_GAMES, excitement_of
from ladderlab.analysis.games import Pairing, quick_policy
from ladderlab.analysis.measures import MEASURES, NEED_CHANCES, QUICK_SQUARES
from ladderlab.analysis.races import simulated_race
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import either
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.exact.joint_race import solve_race
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.race_chain import NotSolved
from ladderlab.game.board_games import game_of
from ladderlab.game.policies import name_of
from ladderlab.simulation.limits import DEFAULT_EXACT_STATES, TooLong
from ladderlab.studies.campaigns.work import Case, Row, Work, lacks_its_race

_COUNTED = [name for name in MEASURES if name not in NEED_CHANCES]
_EXCITEMENT = [*MEASURES, *(f"{name}_{end}" for name in _COUNTED for end in ("low", "high"))]
_RACES_COUNTED = [f"{name}_races" for name in _COUNTED]
_COLUMNS = {
    pa.string(): "key rules version status note finish die three_in_a_row ending method "
    "meeting enter_rolls extra_rolls simulation_method entry policies",
    pa.bool_(): "chain_jumps capture optional_ladders stack",
    pa.int64(): "seed game_seed players squares ladders snakes start enter_on extra_roll_on "
    "tokens restart_square goal special_squares minimum median p90 games capped "
    "snakes_that_shorten ladders_that_lengthen unfinishable_changes " + " ".join(_RACES_COUNTED),
    pa.float64(): "win_probability mean variance std mean_if_finished mean_rolls mean_rounds "
    "mean_turns first_seat_wins simulated_mean z least_delta_mean most_delta_mean "
    "ladder_chance nobody_wins standard_error simulated_mean_low simulated_mean_high "
    "mean_rounds_low mean_rounds_high mean_turns_low mean_turns_high "
    "first_seat_wins_low first_seat_wins_high nobody_wins_low nobody_wins_high "
    + " ".join(_EXCITEMENT),
    pa.list_(pa.struct({"start": pa.int32(), "end": pa.int32()})): "jumps",
}
SCHEMA = pa.schema([(name, kind) for kind, names in _COLUMNS.items() for name in names.split()])
_STATUS = {"always": "ok", "sometimes": "may not end", "never": "never ends"}
_QUICK_EXACT_STATES = 120_000


def board_rows(
    key: str, board: Board, work: Work, cases: Sequence[Case] | None = None
) -> Iterator[Row]:
    """A row for each case, by default all. No row depends on which others are asked for.

    A board that cannot be finished, played or solved gets rows whose status says so.
    """
    for changes, under_rules in groupby(cases or work.cases, attrgetter("changes")):
        played = board.with_rules(**changes) if changes else board
        labels, solved = _labels(played) | {"key": key}, _Solved(played, work)
        for players, same in groupby(under_rules, attrgetter("players")):
            seeds = [{"game_seed": c.game_seed, "seed": work.seed_of(key, c)} for c in same]
            try:
                rows = solved.rows(players, seeds)
            except InputError as error:
                if isinstance(error.__context__, MemoryError):
                    raise  # it says nothing of the board, so it must not be stored
                rows = [{"status": "not solved", "note": str(error)} | seed for seed in seeds]
            yield from (labels | {"players": players} | row for row in rows)


class _Solved:
    """A board under one rule set. What one player alone does is worked out once."""

    def __init__(self, board: Board, work: Work) -> None:
        self._board, self._work = board, work

    @cached_property
    def _alone(self) -> tuple[Analysis, Row]:
        exact = analyse(self._board)
        return exact, _solo(exact) | (_sweep(self._board) if self._work.sweep else {})

    def rows(self, players: int, seeds: list[Row]) -> list[Row]:
        if self._board.several_tokens:
            return _token_rows(self._board, players, seeds, self._work)
        if self._board.rules.offers_choice:
            best = _best_play(self._board, players)
            return [best | seed for seed in seeds]
        exact, solo = self._alone
        rows = [solo | row for row in _races(exact, players, seeds, self._work)]
        return [row | {"status": "not solved"} if lacks_its_race(row) else row for row in rows]


def _best_play(board: Board, players: int) -> Row:
    if players > 1:
        note = "a campaign solves a board with choices for one player only"
        return {"players": players, "status": "not solved", "note": note}
    best = analyse(solve_choices(board).game)
    lone = {"players": 1, "method": "exact", "first_seat_wins": best.win_probability}
    lone |= {"mean_rounds": best.mean, "mean_turns": best.mean, "games": 0, "capped": 0}
    return _solo(best) | lone | {"mean_rolls": None, "note": "under best play"}


def _token_rows(board: Board, players: int, seeds: list[Row], work: Work) -> list[Row]:
    """By default, best play where that is solved within `exact_states`, and otherwise greedy."""
    game = game_of(board, players)
    fits = players == 2 and not quick_policy(board, players, _most_exact_states(work, players))
    usual = "best" if fits or (players == 1 and game.max_states) else "greedy"
    pairing = Pairing(game, work.policies[:players] or usual)
    row: Row = {"status": "ok", "note": "", "games": 0, "capped": 0, "method": "exact"}
    row["policies"] = ", ".join(map(name_of, pairing.policies))
    try:
        race = pairing.race(math.inf, None, 0)
    except NotSolved as reason:
        row |= {"status": "not solved", "note": f"Not solved, as {reason}.", "method": "none"}
    else:
        return [row | _token_figures(race, pairing, work, seed) for seed in seeds]
    proved: Row = {}
    if pairing.policies == ["best", "best"]:
        proved = dict.fromkeys(("first_seat_wins_low", "first_seat_wins_high"))
        proved["first_seat_wins"] = solve_choices(board, 2).seat_wins[0]
        row |= {"status": "ok", "note": "Set 'games' for its length.", "method": "exact"}
    if not work.games:
        return [row | proved | seed for seed in seeds]
    from ladderlab.simulation.races import simulate_race  # Numba is slow to import

    rows = []
    for seed in seeds:
        how = work.games, seed["seed"], work.turn_cap, None, work.stream, pairing.seating()
        race = simulated_race(simulate_race(board, players, *how))
        played = {"games": race.games, "capped": race.capped, "simulation_method": "rolls"}
        played |= {"status": "capped" if race.capped else "ok", "note": ""}
        played |= _mean_columns(race.estimates["mean_rounds"])
        rows.append(row | played | _token_figures(race, pairing, work, seed) | proved)
    return rows


def _token_figures(race: Race, pairing: Pairing, work: Work, seed: Row) -> Row:
    players, row = len(race.seat_wins), seed | _race_figures(race)
    if players == 1 and not race.games:
        ending = ("sometimes" if race.seat_wins[0] else "never") if race.nobody_wins else "always"
        row |= {"ending": ending, "status": _STATUS[ending], "win_probability": race.seat_wins[0]}
        row |= {"mean": race.turns.mean, "std": race.turns.std} if ending == "always" else {}
    if players > 1 and work.excitement:
        row |= _excitement(pairing, players, work, seed["seed"])
    return row


def _labels(board: Board) -> Row:
    rules = board.rules
    rolls = {"enter_on": rules.enter_on, "extra_roll_on": rules.extra_roll_on}
    return (
        dict(rules)
        | {name: roll if isinstance(roll, int) else None for name, roll in rolls.items()}
        | {
            "capture": rules.capture,
            "enter_rolls": None if rules.enter_on is None else either(rules.enter_on),
            "extra_rolls": None if rules.extra_roll_on is None else either(rules.extra_roll_on),
            "ladder_chance": float(rules.ladder_chance),
            "goal": board.winning_square,
            "special_squares": len(board.special),
            "rules": board.rules.describe(),
            "die": str(board.rules.die.as_written()),
            "version": __version__,
            "squares": board.squares,
            "ladders": len(board.ladders),
            "snakes": len(board.snakes),
            "jumps": list(board.jumps.items()),
        }
    )


def _solo(exact: LoneGame) -> Row:
    figures = "ending win_probability mean variance std mean_if_finished mean_rolls minimum"
    return {name: getattr(exact, name) for name in figures.split()} | {
        "median": exact.quick_quantile(0.5),
        "p90": exact.quick_quantile(0.9),
        "status": _STATUS[exact.ending],
        "note": "",
    }


def _sweep(board: Board) -> Row:
    from ladderlab.analysis.sweep import (  # pandas is slow to import
        reason_not_to_sweep,
        sweep_jumps,
    )

    if reason := reason_not_to_sweep(board):
        return {"note": reason}
    sweep = sweep_jumps(board)
    added, finite = sweep[sweep.change == "add"], sweep.delta_mean[~sweep.unfinishable]
    return {
        "snakes_that_shorten": int(added.snake_shortens.sum()),
        "ladders_that_lengthen": int(added.ladder_lengthens.sum()),
        "unfinishable_changes": int(sweep.unfinishable.sum()),
        "least_delta_mean": finite.min(),
        "most_delta_mean": finite.max(),
    }


def _races(exact: Analysis, players: int, seeds: list[Row], work: Work) -> Iterator[Row]:
    """The race is solved once, and played with each seed."""
    row: Row = {"players": players, "games": 0, "capped": 0}
    if players == 1:
        race, chance = None, exact.win_probability
        row |= {"method": "exact", "first_seat_wins": chance, "nobody_wins": exact.trap_probability}
        row |= dict.fromkeys(("mean_rounds", "mean_turns"), exact.mean)
    else:
        try:
            race = solve_race(exact, players, _most_exact_states(work, players))
            row |= _race_figures(race)
        except NotSolved as reason:
            race, row = None, row | {"method": "none", "note": f"Not solved, as {reason}."}
    playable = work.games and (exact.ending != "never" or (players > 1 and exact.board.has_rescue))
    for seed in seeds:
        played = _played(exact, race, players, work, seed["seed"]) if playable else {}
        yield _excitement(exact, players, work, seed["seed"]) | row | seed | played


def _most_exact_states(work: Work, players: int) -> int:
    """By default, three players who meet are solved only if it takes about a second."""
    usual = DEFAULT_EXACT_STATES if players <= 2 else _QUICK_EXACT_STATES
    return usual if work.exact_states is None else work.exact_states


# The columns that come from playing a row's games


def _race_figures(race: Race) -> Row:
    """If the race was simulated, each finite figure has its interval beside it."""
    figures = {
        "mean_rounds": race.mean_rounds,
        "mean_turns": race.mean_turns,
        "first_seat_wins": race.seat_wins[0],
        "nobody_wins": race.nobody_wins,
    }
    if race.capped:  # `simulated_mean` has the mean of the races that were not cut
        figures |= dict.fromkeys(("mean_rounds", "mean_turns"), math.nan)
    row = figures | {"method": race.method}
    for name, estimate in race.estimates.items():
        row |= estimate.bounds(name) if math.isfinite(figures.get(name, math.nan)) else {}
    return row


def _played(exact: Analysis, solved: Race | None, players: int, work: Work, seed: int) -> Row:
    """Play the row's games, and check them against what is known exactly."""
    # Numba is slow to import, and an exact campaign never needs it.
    from ladderlab.simulation.races import reason_not_to_race
    from ladderlab.simulation.run import reason_not_to_simulate

    turn_cap = work.turn_cap
    reason = None if exact.ending == "never" else reason_not_to_simulate(exact.board, turn_cap)
    if reason := reason or reason_not_to_race(exact.board, players, turn_cap):
        return {"status": "not simulated", "note": reason}
    try:
        if players == 1:
            return _alone(exact, work, seed)
        return _together(exact, solved, players, work, seed)
    except TooLong as refusal:
        return {"status": "not simulated", "note": str(refusal)}


def _status(disagrees: bool, cut: int) -> Row:
    return {"status": "disagrees" if disagrees else "capped"} if disagrees or cut else {}


def _alone(exact: Analysis, work: Work, seed: int) -> Row:
    from ladderlab.analysis.agreement import compare
    from ladderlab.simulation.run import simulate

    run = simulate(
        exact.board,
        work.games,
        seed,
        turn_cap=work.turn_cap,
        method=work.method,
        stream=work.stream,
    )
    agreement = compare(exact, run, work.turn_cap)
    row = {
        "games": run.games,
        "capped": run.capped,
        "z": agreement.z,
        "simulation_method": run.method,
    }
    return row | _mean_columns(run.estimate) | _status(agreement.disagrees, run.cut)


def _together(exact: Analysis, solved: Race | None, players: int, work: Work, seed: int) -> Row:
    from ladderlab.analysis.agreement import is_gross, z_score
    from ladderlab.simulation.races import simulate_race

    run = simulate_race(exact.board, players, work.games, seed, work.turn_cap, stream=work.stream)
    played, z = simulated_race(run), math.nan
    rounds = played.rounds.mean_if_finished
    if solved and not run.no_winner:
        z = z_score(rounds, solved.rounds.mean, solved.rounds.std**2, run.games)
    row = {"games": run.games, "capped": run.no_winner, "z": z, "simulation_method": "rolls"}
    row |= _mean_columns(played.estimates["mean_rounds"]) | {"simulated_mean": rounds}
    return (
        row
        | ({} if solved else _race_figures(played))
        | _status(is_gross(z, run.games), run.capped)
    )


def _mean_columns(mean: Estimate) -> Row:
    return mean.columns("simulated_mean") | {"standard_error": mean.standard_error}


# The columns that measure excitement


def _excitement(exact: Analysis | Pairing, players: int, work: Work, seed: int) -> Row:
    """Unless they are asked for or refused, only those that are exact and quick."""
    asked = work.excitement
    quick = (
        players == 2
        and isinstance(exact, Analysis)
        and exact._table.turn_states <= QUICK_SQUARES + 1
    )
    if players == 1 or not (quick if asked is None else asked):
        return {}
    games = min(work.games, MAX_GAMES) if asked else 0
    try:
        found = excitement_of(exact, players, games, seed, work.turn_cap)
    except NotSolved as reason:
        return {"note": f"No excitement, as {reason}."} if asked else {}
    figures = found.row()
    return {name: figures[name] for name in _EXCITEMENT} | dict.fromkeys(
        _RACES_COUNTED, found.games
    )
