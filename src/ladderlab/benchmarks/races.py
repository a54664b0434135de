"""Exact races on the Goose, beside one sparse matrix of the whole joint chain; and Ludo, played."""

import time
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np

from ladderlab.analysis.races import analyse_race
from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement, best_seconds, peak_megabytes
from ladderlab.benchmarks.simulation_baselines import play_ludo
from ladderlab.boards.model import Board
from ladderlab.exact import storage
from ladderlab.exact.analysis import analyse
from ladderlab.formats.files import read_board

FIRST_SEAT_WINS = {2: 0.393625137394, 3: 0.345959804736, 4: 0.2669459677}
"""From an independent program."""
LUDO_RACES = 20_000


def measure() -> list[Measurement]:
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:  # each has its own peak memory
        stored, _ = pool.apply(_goose, (3, True))
        found = {players: pool.apply(_goose, (players, False)) for players in FIRST_SEAT_WINS}
        whole = pool.apply(_every_round_in_full)
    rows = [_swapping()]
    baselines: dict[int, Any] = {
        3: (stored, "a stored joint matrix"),
        4: (whole, "NumPy on every position in every round", 3),
    }
    for players, (seconds, peak) in found.items():
        name = f"Goose, {players} players"
        plain, *baseline = baselines.get(players, (None,))
        rows.append(Measurement(name, seconds, "s", plain and plain / seconds, *baseline))
        rows.append(Measurement(f"{name}: peak memory", peak, "MB"))
    return [*rows, ludo()]


def ludo() -> Measurement:
    race = partial(analyse_race, read_board("ludo"), 4, policies="random", games=LUDO_RACES)
    rounds, plain = race().estimates["mean_rounds"], play_ludo(LUDO_RACES)
    if abs(np.average(range(len(plain)), weights=plain) - rounds.value) > 3 * rounds.margin:
        raise CheckFailed("Ludo takes other rounds than the plain loop's")
    ours, theirs = best_seconds(race, 5), best_seconds(partial(play_ludo, LUDO_RACES), 5)
    speed = LUDO_RACES / ours, "races/s", theirs / ours, "a Numba loop for Ludo alone", 2
    return Measurement("Ludo, 4 players at random", *speed)


def _goose(players: int, stored: bool) -> tuple[float, float]:
    if stored:
        storage.MAX_SPARSE_POSITIONS = storage.MAX_SPARSE_MOVES
    board, started = read_board("goose"), time.process_time()
    race = analyse_race(board, players, exact_states=10**7)
    if abs(race.seat_wins[0] - FIRST_SEAT_WINS[players]) > 1e-10:
        raise CheckFailed(f"the first of {players} wins {race.seat_wins[0]} of Goose races")
    return time.process_time() - started, peak_megabytes()


def _every_round_in_full() -> float:
    """Seconds for the 413 rounds that four players need on the Goose, by timing one."""
    chain = storage.choose_chain(analyse(read_board("goose")), [0] * 4, storage.Limits())
    assert isinstance(chain, storage.DenseChain)
    chain.compiled = False
    return 413 * best_seconds(partial(chain.a_round, np.ones(chain.size), forwards=True))


def _swapping() -> Measurement:
    """Tokens that pass the goal can swap for ever, so their races must be seen to be dead."""
    boards = (Board(24, {3: 11, 17: 5}, {"meeting": way}, goal=20) for way in ("swap", "block"))
    swap, block = (best_seconds(partial(analyse_race, board, 6), 2) for board in boards)
    return Measurement("Six who swap past a goal", swap, "s", block / swap, "six who block", 0.8)
