"""The games that a `precision` needs, which are fixed before play, and what they will cost."""

import math
import time
from functools import cache

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.stages import check_choices_fit
from ladderlab.simulation.limits import MAX_GAMES, MAX_TURN_CAP, Method, TooLong

FEWEST_GAMES = 100
"""Under this, the normal interval is too rough for lengths as skewed as these."""
_SAFETY = 2
"""Standard errors of the sample's variance that are allowed for, so 49 runs in 50 come within."""
_GEOMETRIC_KURTOSIS = 9
_TIMED_SECONDS = 0.05


@cache
def games_for(board: Board, precision: float, turn_cap: int | None) -> int:
    """So many games give the mean a 95% interval of at most `precision` turns either way."""
    from ladderlab.base.estimate import NORMAL_MARGIN  # most runs are planned without NumPy

    finish, variance, kurtosis = _spread(board, turn_cap)
    if not finish:
        return 0
    if (ratio := NORMAL_MARGIN * math.sqrt(variance / finish) / precision) < MAX_GAMES:
        usual = max(ratio**2 * finish, 1)
        games = max(usual + _SAFETY * math.sqrt((kurtosis - 1) * usual), FEWEST_GAMES) / finish
        step = 10 ** max(math.floor(math.log10(games)) - 2, 0)  # three digits, so rounding is safe
        if (rounded := math.ceil(games / step) * step) <= MAX_GAMES:
            return rounded
    raise InputError(f"a precision of {precision:g} needs over {MAX_GAMES:,} games; raise it")


def _spread(board: Board, turn_cap: int | None) -> tuple[float, float, float]:
    """The chance that a game ends within the cap, and the variance and kurtosis if it does."""
    import numpy as np

    from ladderlab.exact.analysis import analyse
    from ladderlab.exact.choices.solution import solve_choices

    if board.rules.offers_choice:
        check_choices_fit(board)
    exact = analyse(solve_choices(board).game if board.rules.offers_choice else board)
    turn_cap = turn_cap or MAX_TURN_CAP
    if len(exact.pmf) <= turn_cap and exact.tail > 1e-9:  # too long to tabulate as far as the cap
        return exact.win_probability, exact.variance_if_finished, _GEOMETRIC_KURTOSIS
    if not (finish := float((pmf := exact.pmf[: turn_cap + 1]).sum())):
        return 0, 0, 1
    squares = (np.arange(len(pmf)) - np.average(range(len(pmf)), weights=pmf)) ** 2
    variance, fourth = (float(np.average(squares**power, weights=pmf)) for power in (1, 2))
    return round(finish, 9), variance, max(fourth / variance**2, 1) if variance > 1e-12 else 1


def core_hours(board: Board, games: int, turn_cap: int | None, method: Method) -> float:
    """What so many games would take on one core of this machine, from a short timed run."""
    from ladderlab.simulation.run import most_games, reason_not_to_simulate, simulate

    if reason_not_to_simulate(board, turn_cap):  # this also loads the kernel, before the timing
        return 0
    try:
        games = most_games(board, games, turn_cap, method)
    except TooLong:
        return 0
    trial = games if method == "multinomial" else min(games, 1000)
    while True:
        start = time.process_time()
        simulate(board, trial, turn_cap=turn_cap, method=method)
        seconds = time.process_time() - start
        if seconds > _TIMED_SECONDS or trial == games:
            return seconds * games / trial / 3600
        trial = min(4 * trial, games)
