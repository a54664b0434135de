"""The sweep against re-solving, and very large boards against SciPy's own solvers."""

import math
from collections.abc import Iterator
from functools import partial
from multiprocessing import TimeoutError, get_context

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import gmres, spsolve

from ladderlab.analysis.sweep import candidates, sweep_jumps
from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement, apart, best_seconds, peak_megabytes
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.tables import moments, statistics
from ladderlab.exact.turns import turn_matrix
from ladderlab.formats.files import read_board
from ladderlab.formats.locations import PIPELINE
from ladderlab.game.compiler import compile_moves
from ladderlab.game.table import Floats

SQUARES = 100_000
SHORT_JUMP = 30
PATIENCE = 15
"""Seconds after which a SciPy solver is stopped; the other one is then the baseline."""


def measure() -> list[Measurement]:
    return [*_sweep(), *_large("short", SHORT_JUMP), *_large("any", None), *_long_tracks()]


def _sweep() -> Iterator[Measurement]:
    """Each is set against dense solves of the plain board's 100 states."""
    board = read_board(PIPELINE / "config/boards/milton-bradley.yaml")
    means = _resolve(board)
    if not np.allclose(sweep_jumps(board)["mean"], means, rtol=1e-10):
        raise CheckFailed("the sweep disagrees with solving each candidate")
    plain = len(means) / best_seconds(lambda: _resolve(board))
    for name, swept, target in (
        ("sweep", board, 100),
        ("sweep, ladder_chance", board.with_rules(ladder_chance=0.5), 10),
        ("sweep, cancel", board.with_rules(extra_roll_on=6, three_in_a_row="cancel"), 10),
        ("sweep, Goose", read_board(PIPELINE / "config/boards/goose.yaml"), 2),
    ):
        ours = len(candidates(swept)[0]) / best_seconds(partial(sweep_jumps, swept), 30)
        yield Measurement(name, ours, "candidates/s", ours / plain, "a dense solve of each", target)


def _resolve(board: Board) -> Floats:
    """Each candidate's mean and second moment from its own matrix, built with NumPy."""
    size, means = board.squares, []
    landing = np.minimum(np.arange(size)[:, None] + np.arange(1, 7), size)
    rows = np.arange(size)[:, None] * (size + 1)
    for start, end in zip(*candidates(board), strict=True):
        resting = np.arange(size + 1)
        resting[list(board.jumps)] = list(board.jumps.values())
        resting[start] = start if start in board.jumps else end
        counts = np.bincount((rows + resting[landing]).ravel(), minlength=size * (size + 1))
        matrix = np.eye(size) - counts.reshape(size, -1)[:, :size] / 6
        mean = np.linalg.solve(matrix, np.ones(size))
        np.linalg.solve(matrix, 2 * mean - 1)
        means.append(mean[0])
    return np.array(means)


def large_board(squares: int, longest: int | None) -> Board:
    """A seeded board with 19 jumps to 100 squares, each at most `longest` long."""
    random = np.random.default_rng(squares)
    free = np.arange(1, squares)
    free = free[free % 6 != 0]  # so that no six snakes in a row can wall the board off
    starts = random.choice(free, squares * 19 // 100, replace=False)
    if longest:
        ends = starts + random.integers(1, longest + 1, len(starts)) * random.choice(
            [-1, 1], len(starts)
        )
    else:
        ends = starts + random.integers(1, squares - 1, len(starts))
        ends = (ends - 1) % (squares - 1) + 1
    ends = np.clip(ends, 1, squares)
    return Board(
        squares, {a: b for a, b in zip(starts.tolist(), ends.tolist(), strict=True) if a != b}
    )


def _large(label: str, longest: int | None) -> list[Measurement]:
    name = f"{SQUARES:,} squares, {label} jumps"
    seconds, megabytes, residual = apart(_ours, SQUARES, longest)
    larger_seconds, larger_megabytes, larger_residual = apart(_ours, 10 * SQUARES, longest)
    plain = {solver: _within_patience(solver, longest) for solver in ("spsolve", "gmres")}
    best = min(plain, key=plain.__getitem__)
    return [
        Measurement(name, seconds, "s", plain[best] / seconds, f"SciPy's {best}", 1),
        Measurement(f"{name}: peak memory", megabytes, "MB"),
        Measurement(f"{name}: residual over the mean", max(residual, larger_residual), ""),
        Measurement(f"{name}: time at ten times the size", larger_seconds / seconds, "times"),
        Measurement(f"{name}: memory at ten times the size", larger_megabytes / megabytes, "times"),
    ]


def _within_patience(solver: str, longest: int | None) -> float:
    with get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_scipy, (solver, longest)).get(PATIENCE)
        except TimeoutError:
            return math.inf


def _system(board: Board) -> csr_array:
    return eye_array(board.squares, format="csr") - turn_matrix(compile_moves(board))[:-1, :-1]


def _ours(squares: int, longest: int | None) -> tuple[float, float, float]:
    """Seconds from the board to its variance, peak megabytes, and the relative residual."""
    board = large_board(squares, longest)
    seconds = best_seconds(lambda: analyse(board).variance)
    megabytes, left = peak_megabytes(), analyse(board).turns_left[:-1]
    return seconds, megabytes, float(np.abs(_system(board) @ left - 1).max() / left[0])


def _scipy(solver: str, longest: int | None) -> float:
    """Seconds for the two solves alone: unlike ours, this is handed the finished matrix."""
    matrix = _system(large_board(SQUARES, longest))

    def solve(right: Floats) -> Floats:
        if solver == "spsolve":
            return spsolve(matrix, right)
        return gmres(matrix, right, rtol=1e-10, restart=50)[0]

    return best_seconds(lambda: solve(2 * solve(np.ones(SQUARES)) - 1), 1)


def _long_tracks() -> Iterator[Measurement]:
    """Two long snakes spread the games over the whole track, and over a million turns."""
    for squares in (60_000, SQUARES):
        exact = analyse(Board(squares, {4100: 0, 51007: 0}, {"die": 2}))
        first, rest = (best_seconds(partial(part, exact), 1) for part in (moments, statistics))
        yield Measurement(f"A track of {squares:,} squares: moments", first, "s")
        yield Measurement("the rest, or that it is left out", rest, "s", 5 / rest, "5 s", 1)
