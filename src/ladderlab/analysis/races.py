"""Races of several players: exact where that is possible, and simulated where it is not."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ladderlab.analysis.games import Pairing
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.durations import NEVER, NOT_COUNTED, UNKNOWN, Duration, Race
from ladderlab.exact.joint_race import solve_race
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.race_chain import NotSolved
from ladderlab.exact.turns import turns_are_rolls
from ladderlab.game.board_games import game_of, is_game
from ladderlab.game.games import Game
from ladderlab.game.models import Model, square_of, table_of
from ladderlab.game.policies import NoBestPlay, by_seat
from ladderlab.simulation.limits import (
    DEFAULT_EXACT_STATES,
    DEFAULT_STREAM,
    MAX_EXACT_STATES,
    MAX_GAMES,
    MAX_SEED,
    SERIAL_STREAM,
    TooLong,
    checked,
    checked_stream,
)

if TYPE_CHECKING:
    from ladderlab.simulation.tally import RaceRun
    from ladderlab.simulation.token_kernel import Seating

MAX_PLAYERS = 100
TOKEN_RACES = 100_000
MAX_TIMED_RACES = 200_000
"""The most races that are played only to count their rolls."""


def analyse_race(
    board: Board | Model | Game,
    players: int | None = None,
    *,
    policies: Any = None,
    starts: Sequence[Any] | None = None,
    exact_states: int | float = DEFAULT_EXACT_STATES,
    games: int | float | None = None,
    seed: int = 0,
    stream: int = DEFAULT_STREAM,
) -> Race:
    """How a race goes: `seat_wins`, `nobody_wins`, `mean_rounds`, `mean_turns` and distributions.

    `starts` has each seat's first square, or its state in a model. There are two players unless it
    or `players` says otherwise. Tokens that meet are solved exactly if their joint chain has at
    most `exact_states` states. If not, `games` races are played with `seed`; `method` says which.
    `stream=1` plays other races from that seed, several times more slowly.

    In a `Game`, or on a board with choices, `policies` has one for each seat: "best" (the default),
    "reply", "greedy", "random" or a function of (state, options). `games` is 10**6 by default;
    10**5 for several tokens; and up to 10,000 where they are played in Python.
    """
    if is_game(board):
        if starts is not None:
            raise InputError("starts is for games without choices; set the rule `starts` instead")
        most: float = checked("exact_states", exact_states, 0, MAX_EXACT_STATES)
        most = math.inf if most == DEFAULT_EXACT_STATES else most  # the game has its own limit
        games = None if games is None else checked("games", games, 1, MAX_GAMES)
        seed = checked("seed", seed, 0, MAX_SEED)
        pairing = Pairing(game_of(board, players), policies)
        try:
            return pairing.race(most, games, seed)
        except NotSolved as unsolved:
            why = str(unsolved)
        assert pairing.compiled
        how = games or TOKEN_RACES, seed, None, stream, pairing.seating()
        race = _played(why, pairing.compiled, pairing.game.seats, *how)
        return replace(race, policies=pairing.names)
    assert not isinstance(board, Game)
    by_seat(policies, MAX_PLAYERS)  # there is nothing to pick, but a wrong name is still wrong
    games = 10**6 if games is None else games
    exact, stream = analyse(board), checked_stream(stream)
    squares = _start_squares(board, exact, players, starts)
    try:
        return solve_race(
            exact, squares, checked("exact_states", exact_states, 0, MAX_EXACT_STATES)
        )
    except NotSolved as unsolved:
        why = str(unsolved)
    return _played(why, board, len(squares), whole(games), seed, squares, stream)


def _played(
    why: str,
    board: Board | Model,
    players: int,
    games: int,
    seed: int,
    starts: list[int] | None,
    stream: int,
    policies: "Seating" = (),
) -> Race:
    # Numba is slow to import, and most races never need it.
    from ladderlab.simulation.races import simulate_race

    try:
        run = simulate_race(board, players, games, seed, None, starts, stream, policies)
    except TooLong as reason:
        raise InputError(f"this race is not solved, as {why}. {reason}") from None
    if run.games < games:
        logging.getLogger(__name__).warning("Races are long, so only %d were played.", run.games)
    return replace(timed_race(run, board, seed, None, starts), unsolved=why)


def usual_race(board: Board | Model | Game, players: Any = None, **how: Any) -> Race:
    """As `analyse_race`. With no `policies`, and no best play either, seats play a simple one."""
    try:
        return analyse_race(board, players, **how)
    except NoBestPlay:
        if how.get("policies"):
            raise
    how["policies"] = "greedy" if game_of(board, players).progress else "random"
    return analyse_race(board, players, **how)


def _start_squares(
    game: Board | Model, exact: LoneGame, players: int | None, starts: Sequence[Any] | None
) -> list[int]:
    if not isinstance(starts, list | tuple | range | np.ndarray | None):
        raise InputError(f"starts is {shown(starts)}; give a list with one for each player")
    count = whole(players) if players is not None else 2 if starts is None else len(starts)
    if not 1 <= count <= MAX_PLAYERS:
        raise InputError(f"cannot race {count} players; use 1 to {MAX_PLAYERS}")
    if starts is None:
        return exact._table.starts_for(count)
    if len(starts) != count:
        raise InputError(f"{len(starts)} starts are given for {count} players; give one for each")
    squares = [square_of(game, start) for start in starts]
    if exact._table.goal in squares:
        raise InputError("a player would start having already won; start before the goal")
    return squares


def simulated_race(run: "RaceRun") -> Race:
    """The frequencies of races that were played. One that was stopped is neither won nor drawn.

    Its rolls are not known; `timed_race` gives them.
    """
    rounds, rounds_to_end = _waits(run, run.first_rounds, run.last_rounds)
    turns, turns_to_end = _waits(run, run.first_turns, run.last_turns)
    return Race(
        "simulated",
        run.seat_wins / run.games,
        rounds,
        turns,
        rounds_to_end,
        turns_to_end,
        nobody_wins=run.drawn / run.games,
        turns_to_draw=UNKNOWN if run.drawn else NEVER,
        games=run.games,
        capped=run.capped,
        _count_rolls=lambda: (UNKNOWN, UNKNOWN),
    )


def timed_race(
    run: "RaceRun",
    game: Board | Model,
    seed: int,
    turn_cap: int | None,
    starts: list[int] | None = None,
) -> Race:
    """A simulated race that knows its rolls. If its run counted none, races are played for them."""
    if isinstance(game, Board) and game.several_tokens:  # which are played only to a win
        rolls = _waits(run, run.first_rolls, run.last_rolls)[0], NOT_COUNTED
        ends: dict[str, Any] = {"rounds_to_end": NOT_COUNTED, "turns_to_end": NOT_COUNTED}
        return replace(simulated_race(run), **ends, _count_rolls=lambda: rolls)
    counting = partial(_played_rolls, run, game, seed, turn_cap, starts)
    is_even = turns_are_rolls(table_of(game))
    return replace(simulated_race(run), _count_rolls=None if is_even else counting)


def _played_rolls(
    run: "RaceRun", game: Board | Model, seed: int, turn_cap: int | None, starts: list[int] | None
) -> tuple[Duration, Duration]:
    from ladderlab.simulation.races import simulate_race

    if run.first_rolls.sum() < run.seat_wins.sum():
        games = min(run.games, MAX_TIMED_RACES)
        try:
            run = simulate_race(
                game, len(run.seat_wins), games, seed, turn_cap, starts, SERIAL_STREAM
            )
        except TooLong:
            return UNKNOWN, UNKNOWN
    return _waits(run, run.first_rolls, run.last_rolls)


def _waits(run: "RaceRun", to_win: np.ndarray, to_end: np.ndarray) -> tuple[Duration, Duration]:
    def wait(counts: np.ndarray, unfinished: int) -> Duration:
        return Duration(counts / run.games, unfinished == 0, games=run.games, cut=run.capped > 0)

    return wait(to_win, run.drawn), UNKNOWN if run.unfollowed else wait(
        to_end, run.not_all_finished
    )
