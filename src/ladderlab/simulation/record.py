"""Games kept move by move."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.game.compiler import compile_moves
from ladderlab.game.table import Integers, MoveTable
from ladderlab.simulation.limits import (
    MAX_PLAYERS,
    MAX_RECORDED_ROLLS,
    MAX_SEED,
    MISSED,
    USUAL_TURNS,
    checked,
    checked_cap,
)
from ladderlab.simulation.race_kernel import (
    FIRST_ROUND,
    LOG_COLUMNS,
    OUTCOME_COLUMNS,
    STOPPED,
    make_race,
    play_races,
)
from ladderlab.simulation.run import reason_not_to_simulate

LONG_GAME_ROLLS = 10**6
"""With no cap, no game begins after so many rolls, or USUAL_TURNS for each game if that is more."""
_STREAM = 2  # keeps the rolls of recorded games apart from those of shards and of races


def record_games(
    board: Board, players: int, games: int, seed: int, turn_cap: int | None = None
) -> dict[str, NDArray[Any]]:
    """Play games until someone wins, nobody can, or `turn_cap` rounds pass; keep a row a roll.

    `game` and `seat` count from 0, and `turn` (the round) from 1. `roll` is the face shown. The
    token goes from `before` to `landed`, and then by `jump` (its start, or 0) to `after`.
    `captured` is the number of opponents sent back or swapped, and `won` marks the winning roll.
    A missed turn has a row whose `roll` is MISSED. A blocked move lands where it began.
    With no cap only whole games are kept, and fewer of them if they are long.
    """
    players = checked("players", players, 1, MAX_PLAYERS)
    games = checked("games", games, 0, MAX_RECORDED_ROLLS)
    seed = checked("seed", seed, 0, MAX_SEED)
    turn_cap, table = checked_cap(turn_cap), compile_moves(board)
    seeds = np.random.SeedSequence(seed, spawn_key=(_STREAM, players))
    rounds = turn_cap or LONG_GAME_ROLLS
    race = make_race(table, table.starts_for(players), rounds, seeds, ends_at_win=True)
    # Only the rows that are written take up memory.
    log = np.empty((MAX_RECORDED_ROLLS + 1, len(LOG_COLUMNS)), np.int32)
    outcomes = np.zeros((games, OUTCOME_COLUMNS), np.int64)
    budget = len(log) if turn_cap else min(max(LONG_GAME_ROLLS, USUAL_TURNS * games), len(log))
    played, rolls = play_races(race, outcomes, log, 0, budget)
    if not turn_cap:
        stopped = (outcomes[:, STOPPED] > 0) & (outcomes[:, FIRST_ROUND] == 0)
        whole = np.flatnonzero(stopped).min(initial=played - (rolls > MAX_RECORDED_ROLLS))
        rolls = int(np.searchsorted(log[:rolls, 0], whole))
    elif rolls > MAX_RECORDED_ROLLS:
        cause = f"{games:,} games take over {MAX_RECORDED_ROLLS:,} rolls, too many to keep"
        raise InputError(f"{cause}; record fewer games, or lower turn_cap")
    return _columns(table, log[:rolls])


def kept_games(
    board: Board, games: int, seed: int, turn_cap: int | None
) -> tuple[dict[str, dict[str, NDArray[Any]]], str]:
    """A run's tables of some games and of one race of two, and why they are empty if they are."""
    reason = reason_not_to_simulate(board, turn_cap)
    return {
        "kept_games": record_games(board, 1, 0 if reason else games, seed, turn_cap),
        "kept_race": record_games(board, 2, 0 if reason else 1, seed, turn_cap),
    }, reason or ""


def _columns(table: MoveTable, log: Integers) -> dict[str, NDArray[Any]]:
    game, turn, seat, state, move, following, displaced = log.T.copy()
    made = following == table.moves.next[move]
    landing, route = table.moves.landing[move] * made, table.moves.route[move] * made
    after, roll = table.square[following], np.array(table.rolls, np.int32)[table.column[move]]
    return {
        "game": game,
        "turn": turn,
        "seat": seat,
        "roll": np.where(table.misses_turn[state], MISSED, roll),
        "before": table.square[state],
        "landed": np.where(landing > 0, landing, after),
        "after": after,
        "jump": table.first_jump(route),
        "captured": displaced,
        "won": following == table.goal,
    }
