"""The compiled loops of a search: annealing, and the final polish."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.board.table import Floats
from ladderlab.compiled import kernel
from ladderlab.design import goals
from ladderlab.design.evaluator import Evaluator, accept, moments_after
from ladderlab.design.internal import internal
from ladderlab.design.layout import NO_MOVE, Layout, Move, fits, is_tangled, list_starts, make
from ladderlab.design.moves import any_jump, below, choose_kind, propose, replacing, uniform
from ladderlab.design.walk import Walk, play_out, race_turns
from ladderlab.simulation.borrowing import borrowing

MEAN, STD, RACE = range(3)
GOAL = np.dtype(
    [("source", int), ("players", int), ("firm", int)]
    + [(name, float) for name in ("share", "seconds", "weight", "low", "high", "direction")]
)
LOSS, BEST_LOSS, SCORED, UPHILL, CLIMBED = range(5)
SMALLEST_GAIN = 1e-10
"""Less than this is rounding, which must not steer a search."""
_penalty = internal(goals.penalty)


class Search(NamedTuple):
    layout: Layout
    evaluator: Evaluator
    walk: Walk
    goals: NDArray[Any]
    stream: NDArray[np.uint64]
    best: NDArray[np.int64]
    """`leads_to` of the best board of this run."""
    tally: Floats
    """The loss now and at best, and counts of moves: scored, uphill, and uphill but accepted."""


@internal
def _score(search: Any, move: Move, undo: Move, give: float) -> tuple[float, float]:
    """The loss after a move that has been made, sharp and rounded; infinite if not allowed."""
    if not fits(search.layout, move):
        return math.inf, math.inf
    walks = search.walk.enough < 1
    if walks and is_tangled(search.layout, undo):
        return math.inf, math.inf
    mean, std = moments_after(search.evaluator, move, undo)
    search.tally[SCORED] += 1
    if not mean > 0:
        return math.inf, math.inf
    if walks:
        play_out(search.walk, search.layout.leads_to)
    sharp = rounded = 0.0
    for index in range(len(search.goals)):
        goal = search.goals[index]
        value = mean if goal.source == MEAN else std
        if goal.source == RACE:
            value = race_turns(search.walk, goal.players, goal.share) * goal.seconds / 60
        terms = _penalty(goal, value, give)
        sharp, rounded = sharp + terms[0], rounded + terms[1]
    return sharp, rounded


@internal
def _note_if_best(search: Any, undo: Move, loss: float) -> None:
    if loss < search.tally[BEST_LOSS] - SMALLEST_GAIN and not is_tangled(search.layout, undo):
        search.tally[BEST_LOSS] = loss
        for square in range(len(search.best)):
            search.best[square] = search.layout.leads_to[square]


@internal
def try_move(search: Any, move: Move, give: float, limit: float, keep: bool) -> float:
    """A move's rounded loss, or infinity if it is not allowed. `keep` makes it if under `limit`."""
    undo = make(search.layout, move)
    loss, rounded = _score(search, move, undo, give)
    _note_if_best(search, undo, loss)
    if rounded < limit and is_tangled(search.layout, undo):
        rounded = math.inf
    if keep and rounded < limit:
        accept(search.evaluator, move, undo)
        list_starts(search.layout)
        search.tally[LOSS] = loss
    else:
        make(search.layout, undo)
    return rounded


@borrowing
@kernel
def anneal(
    search: Any, steps: int, temperature: float, cooling: float, hot: float, give: float
) -> None:
    """Try `steps` moves by Metropolis's rule, cooling by a factor after each."""
    keep = np.bool_(True)
    now = try_move(search, NO_MOVE, give, math.inf, keep)
    for _ in range(steps):
        temperature *= cooling
        move = propose(search.layout, search.stream, choose_kind(search.stream, temperature / hot))
        if not move[0]:
            continue
        # A rise of d passes this limit with chance exp(-d / temperature).
        limit = now - temperature * math.log(uniform(search.stream))
        after = try_move(search, move, give, limit, keep)
        if now + SMALLEST_GAIN < after < math.inf:
            search.tally[UPHILL] += 1
            search.tally[CLIMBED] += after < limit
        if after < limit:
            now = after


@borrowing
@kernel
def polish(search: Any, steps: int, breadth: int) -> None:
    """Again and again, take out a jump and put in the best of up to `breadth` others.

    The jump may come back only if the last round made no change, so a dead end is left at once.
    """
    layout, keep, look = search.layout, np.bool_(True), np.bool_(False)
    places = layout.last**2
    now, idle = try_move(search, NO_MOVE, 0.0, math.inf, keep), 0
    for _ in range(max(steps // breadth, 1)):
        old_start, first = any_jump(layout, search.stream), below(search.stream, places)
        least = math.inf if idle >= 2 else now - SMALLEST_GAIN
        chosen = NO_MOVE
        start, end = first // layout.last, first % layout.last
        for _ in range(breadth):
            end += 1
            if end == layout.last:
                start, end = (start + 1) % layout.last, 0
            move = replacing(layout, old_start, start + 1, end + 1)
            loss = try_move(search, move, 0.0, least, look) if move[0] else math.inf
            if loss < least:
                chosen, least = move, loss - SMALLEST_GAIN
        idle = 0 if chosen[0] else idle + 1
        now = try_move(search, chosen, 0.0, math.inf, keep)
