"""How the simulated mean closes in on the exact one as games are added."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, takewhile

import pandas as pd

from ladderlab.analysis.agreement import moments_within_cap
from ladderlab.base.estimate import NORMAL_MARGIN
from ladderlab.exact.analysis import Analysis
from ladderlab.simulation.limits import USUAL_TURNS, Method
from ladderlab.simulation.run import simulate
from ladderlab.simulation.tally import Sums, milestones

COLUMNS = (
    "games finished simulated_mean simulated_mean_low simulated_mean_high exact_mean error band "
    "stored simulation_method cut"
)
FEWEST_GAMES = 10
MAX_TURNS_REPLAYED = 1e8
"""In the longest of the runs that are played only for this table: a fraction of a second."""


def convergence_table(
    exact: Analysis, stored: Iterable[Sums], seed: int, turn_cap: int | None, method: Method
) -> pd.DataFrame:
    """`stored` are running totals. Shorter runs than the first are played now, with `seed`."""
    mean, variance = moments_within_cap(exact, turn_cap)
    totals = [sums for sums in stored if sums.finished]
    most = totals[0].games - 1 if totals and math.isfinite(mean) else 0
    if method == "rolls" and most:
        most = min(most, int(MAX_TURNS_REPLAYED / mean))
    elif min(len(exact.pmf), turn_cap or math.inf) > USUAL_TURNS:  # each run would take seconds
        most = 0
    cut = not math.isclose(mean, exact.mean_if_finished, rel_tol=1e-9)
    runs = (
        simulate(exact.board, games, seed, turn_cap=turn_cap, method=method)
        for games in _short_runs(most, method)
    )
    points = [(Sums.of(run), False) for run in runs] + [(sums, True) for sums in totals]
    rows = [
        {
            "games": sums.games,
            "finished": sums.finished,
            **sums.estimate.columns("simulated_mean"),
            "exact_mean": mean,
            "error": sums.estimate.value - mean,
            "band": NORMAL_MARGIN * math.sqrt(variance / sums.finished),
            "stored": is_stored,
            "simulation_method": method,
            "cut": cut,
        }
        for sums, is_stored in points
        if sums.finished
    ]
    return pd.DataFrame(rows, columns=COLUMNS.split())


def _short_runs(most: int, method: Method) -> Iterator[int]:
    """A multinomial run costs the same at any size, so there is one for each power of ten."""
    sizes = milestones() if method == "rolls" else (10**power for power in count())
    return (n for n in takewhile(lambda games: games <= most, sizes) if n >= FEWEST_GAMES)
