"""A shard is played as cohorts: games that start together and take each turn together.

All games in a cohort have the same age, so none carries a counter that could wrap, and a cohort
is played until it is empty or reaches the cap, so none is dropped in flight.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Protocol

import numpy as np

from ladderlab.game.table import MoveTable
from ladderlab.simulation.tally import Counts, Run

STRETCH = 1024
"""Turns in one call of a kernel. Between calls Python can be interrupted."""


class Engine(Protocol):
    """A kernel with its buffers, its random state and its running totals."""

    def start(self, waiting: int, finishers: Counts) -> tuple[int, int]:
        """Start a cohort of the waiting games and `advance` it; if it ends, more may follow.

        Returns the games started, and those left of the last cohort.
        """

    def advance(self, playing: int, finishers: Counts) -> int:
        """Play a turn for each entry of `finishers`, and put its wins there. Returns games left."""

    def totals(self) -> tuple[dict[int, int], int, int]:
        """The uses of each of the table's routes, the trapped games and the rolls, so far."""


def play_cohorts(
    table: MoveTable,
    engine: Engine,
    games: int,
    turn_cap: int,
    report: Callable[[int], None],
    must_end: bool = False,
) -> Run:
    """Play exactly `games` games, each to its end or to the cap, and `report` those that stop.

    If they `must_end`, no cohort follows one that reaches the cap, and the rest count as capped.
    """
    stretches: dict[int, Counts] = defaultdict(lambda: np.zeros(STRETCH, np.int64))
    waiting = games
    while waiting:
        for turns_taken in range(0, turn_cap, STRETCH):
            finishers = np.zeros(min(STRETCH, turn_cap - turns_taken), np.int64)
            if not turns_taken:
                before, playing = engine.start(waiting, finishers)
                waiting -= before
            else:
                before, playing = playing, engine.advance(playing, finishers)
            report(before - playing)
            if finishers.any():
                stretches[turns_taken][: len(finishers)] += finishers
            if not playing:
                break
        if playing and must_end:
            break
    counts = _joined(stretches)
    by_route, trapped, rolls = engine.totals()
    unfinished = games - sum(int(finishers.sum()) for finishers in stretches.values())
    return Run(counts, unfinished, trapped, table.jump_uses(by_route), rolls)


def _joined(stretches: dict[int, Counts]) -> Counts:
    """One histogram of lengths, from the wins in each stretch of turns that had any."""
    if not stretches:
        return np.zeros(0, np.int64)
    last = max(stretches)
    counts = np.zeros(last + np.flatnonzero(stretches[last])[-1] + 2, np.int64)
    for turns_taken, finishers in stretches.items():
        part = counts[turns_taken + 1 :][:STRETCH]
        part[:] = finishers[: len(part)]
    return counts
