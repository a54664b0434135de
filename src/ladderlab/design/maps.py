"""Maps of what a design can reach.

The frontier is how even and how uneven a game of each mean length can be, under psrikanthm's
limits. The trade-off is how many changes of lead, and how few, a tidy board can have in a race of
each length. There, separate searches settle on different kinds of board and make a ragged edge, so
one good board is carried from length to length, and reheated at each only enough to adapt.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import in_minutes
from ladderlab.design.brief import Brief
from ladderlab.design.judging import best_few, broken_limits, judge
from ladderlab.design.kernels import Heat
from ladderlab.design.search import STAGES, run_chain
from ladderlab.design.searchers import CompiledSearcher, Stream
from ladderlab.design.tables import jump_columns

MEANS = (15, 25, 35, 45, 55, 65, 75, 85)
SIDES = {
    "lowest": {"minimise": "std", "chains": 1, "iterations": 1_500_000},
    # Uneven boards come in several kinds, and a chain settles early on one.
    "highest": {"maximise": "std", "chains": 3, "iterations": 1_500_000},
}


def find_frontier(seed: int, means: Sequence[float] = MEANS) -> pd.DataFrame:
    """The lowest and the highest standard deviation found at each mean."""
    briefs = {
        (side, mean): Brief.parse({"targets": {"mean": mean}} | aim)
        for side, aim in SIDES.items()
        for mean in means
    }
    rows, boards = [], []
    with Progress("Frontier", STAGES * sum(b.chains for b in briefs.values())) as bar:
        for (side, wanted), brief in briefs.items():
            chains = (run_chain(brief, seed, i, stage_done=bar.update) for i in range(brief.chains))
            (best,) = best_few(brief, (chain.candidates[0] for chain in chains), 1)
            found = best.figures | {"missed": bool(best.misses)}
            rows.append({"side": side, "wanted_mean": float(wanted)} | found)
            boards.append(best.board)
    return pd.DataFrame(rows).assign(**jump_columns(boards))


TURNS = (30, 40, 50, 60, 70, 80, 90, 100)
LIMITS = {"tidy": True, "lengths": [10, 55]}
_TOLERANCE = 0.05
_TURNS_A_MINUTE = 1 / in_minutes(1, Brief().seconds_per_turn)
_FIRST_TURNS = 50
"""Near this length a search from scratch does best."""
_REHEATING = tuple(
    Heat(temperature, 1, 0.2, rounding)
    for temperature, rounding in ((0.1, 10), (0.06, 4), (0.035, 1), (0.02, 0))
)
"""Any hotter, or with its length held more loosely, and a board forgets what made it good."""


class _Side(NamedTuple):
    aim: str
    first_iterations: int
    steps_at_each_heat: int


_SIDES = {"lowest": _Side("minimise", 15_000, 1500), "highest": _Side("maximise", 100_000, 3000)}


def find_trade_off(
    seed: int, turns: Sequence[float] = TURNS, known: Sequence[Board] = ()
) -> pd.DataFrame:
    """The fewest and the most lead changes found, for each mean of two players' turns.

    The search also sets out from those `known` boards that keep its limits.
    """
    rows, boards = [], []
    for name, side in _SIDES.items():
        briefs = [_brief(side, wanted) for wanted in turns]
        first = min(range(len(turns)), key=lambda index: abs(turns[index] - _FIRST_TURNS))
        starts = [run_chain(briefs[first], seed, 0).candidates[0].board]
        starts += [board for board in known if _keeps_to(briefs[first], board)]
        stream = np.asarray(np.random.SeedSequence(seed).generate_state(1, np.uint64), np.uint64)
        edge = _edge(briefs, first, starts, side.steps_at_each_heat, stream)
        for wanted, brief, board in zip(turns, briefs, edge, strict=True):
            best = judge(brief, board)
            mean_turns = best.figures["minutes"] * _TURNS_A_MINUTE
            found = mean_turns, best.figures["lead_changes"], bool(best.misses)
            rows.append((name, float(wanted), *found))
            boards.append(board)
    columns = ["side", "wanted_turns", "mean_turns", "lead_changes", "missed"]
    return pd.DataFrame(rows, columns=columns).assign(**jump_columns(boards))


def _brief(side: _Side, turns: float) -> Brief:
    minutes = turns / _TURNS_A_MINUTE
    held = {"targets": {"minutes": minutes}, "tolerances": {"minutes": _TOLERANCE * minutes}}
    search = {side.aim: "lead_changes", "iterations": side.first_iterations}
    return Brief.parse(held | LIMITS | search)


def _keeps_to(brief: Brief, board: Board) -> bool:
    return (board.columns, board.track) == (brief.frame.columns, "rows") and not any(
        broken_limits(brief, board)
    )


def _edge(
    briefs: list[Brief], first: int, starts: list[Board], steps: int, stream: Stream
) -> list[Board]:
    """The best board for each brief, from a walk out to the shortest, the longest and back."""
    searchers = [CompiledSearcher(brief, stream) for brief in briefs]
    best = [_best_of(searcher, starts) for searcher in searchers]
    down = [(index + 1, index) for index in reversed(range(len(briefs) - 1))]
    up = [(index, index + 1) for index in range(first, len(briefs) - 1)]
    shorter = [(neighbour, index) for neighbour, index in down if index < first]
    for neighbour, index in [(first, first), *shorter, *up, *down]:
        searcher = searchers[index]
        searcher.go_to(best[neighbour])
        found = [searcher.anneal(steps, heat).best for heat in _REHEATING]
        best[index] = _best_of(searcher, [best[index], *found])
    return best


def _best_of(searcher: CompiledSearcher, boards: Iterable[Board]) -> Board:
    return min(boards, key=lambda board: searcher.score(board, 0.0)[0])
