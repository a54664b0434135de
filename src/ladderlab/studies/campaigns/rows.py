"""The dataset's rows for one board: one for each rule set and number of players."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

import pyarrow as pa

from ladderlab import __version__
from ladderlab.analysis.games import Pairing, quick_policy
from ladderlab.analysis.races import simulated_race
from ladderlab.base.errors import InputError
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
from ladderlab.simulation.limits import DEFAULT_EXACT_STATES
from ladderlab.studies.campaigns.excitement import FLOAT_COLUMNS, WHOLE_COLUMNS, excitement_figures
from ladderlab.studies.campaigns.played import Play, mean_columns, played_figures, race_figures
from ladderlab.studies.campaigns.work import Case, Row, Work, lacks_its_race

_COLUMNS = {
    pa.string(): "key rules version status note finish die three_in_a_row ending method "
    "meeting enter_rolls extra_rolls simulation_method entry policies",
    pa.bool_(): "chain_jumps capture optional_ladders stack",
    pa.int64(): "seed game_seed players squares ladders snakes start enter_on extra_roll_on "
    "tokens restart_square goal special_squares minimum median p90 games capped "
    "snakes_that_shorten ladders_that_lengthen unfinishable_changes " + " ".join(WHOLE_COLUMNS),
    pa.float64(): "win_probability mean variance std mean_if_finished mean_rolls mean_rounds "
    "mean_turns first_seat_wins simulated_mean z least_delta_mean most_delta_mean "
    "ladder_chance nobody_wins standard_error simulated_mean_low simulated_mean_high "
    "mean_rounds_low mean_rounds_high mean_turns_low mean_turns_high "
    "first_seat_wins_low first_seat_wins_high nobody_wins_low nobody_wins_high "
    + " ".join(FLOAT_COLUMNS),
    pa.list_(pa.struct({"start": pa.int32(), "end": pa.int32()})): "jumps",
}
SCHEMA = pa.schema([(name, kind) for kind, names in _COLUMNS.items() for name in names.split()])
ADDED = {"tokens": 1, "stack": False, "entry": "moved", "policies": None}
"""The columns that earlier batches lack, with their value in all of those rows."""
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
        played |= mean_columns(race.estimates["mean_rounds"])
        rows.append(row | played | _token_figures(race, pairing, work, seed) | proved)
    return rows


def _token_figures(race: Race, pairing: Pairing, work: Work, seed: Row) -> Row:
    players, row = len(race.seat_wins), seed | race_figures(race)
    if players == 1 and not race.games:
        ending = ("sometimes" if race.seat_wins[0] else "never") if race.nobody_wins else "always"
        row |= {"ending": ending, "status": _STATUS[ending], "win_probability": race.seat_wins[0]}
        row |= {"mean": race.turns.mean, "std": race.turns.std} if ending == "always" else {}
    if players > 1 and work.excitement:
        play = Play(work.games, seed["seed"], work.turn_cap, work.method, work.stream)
        row |= excitement_figures(pairing, players, play, True)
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
            row |= race_figures(race)
        except NotSolved as reason:
            race, row = None, row | {"method": "none", "note": f"Not solved, as {reason}."}
    playable = exact.ending != "never" or (players > 1 and exact.board.has_rescue)
    for seed in seeds:
        play = Play(work.games, seed["seed"], work.turn_cap, work.method, work.stream)
        played = played_figures(exact, race, players, play) if work.games and playable else {}
        found = row | seed | played
        yield excitement_figures(exact, players, play, work.excitement) | found


def _most_exact_states(work: Work, players: int) -> int:
    """By default, three players who meet are solved only if it takes about a second."""
    usual = DEFAULT_EXACT_STATES if players <= 2 else _QUICK_EXACT_STATES
    return usual if work.exact_states is None else work.exact_states
