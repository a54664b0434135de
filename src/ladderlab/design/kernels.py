"""The compiled loops of a search: annealing, and the final polish."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.analysis.measures import MEASURES
from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.boards.rolls import in_minutes
from ladderlab.design import goals
from ladderlab.design.brief import MAX_PLAYERS
from ladderlab.design.distribution import Distribution, race_turns
from ladderlab.design.evaluator import Evaluator, Setbacks, accept, moments_after, setbacks_after
from ladderlab.design.excitement import PairChain
from ladderlab.design.placement import (
    NO_MOVE,
    Move,
    Placement,
    any_jump,
    below,
    choose_kind,
    fits,
    is_tangled,
    list_starts,
    make,
    propose,
    replacing,
    uniform,
)
from ladderlab.game.table import Floats

SOURCES = ("mean", "std", *goals.SETBACKS, "race", "seat_gap", *MEASURES)
RACE, SEAT_GAP, FIRST_MEASURE = range(SOURCES.index("race"), SOURCES.index(MEASURES[0]) + 1)
GOAL = np.dtype(
    [("source", int), ("players", int), ("is_last", int), ("firm", int)]
    + [(name, float) for name in ("share", "seconds", "weight", "low", "high", "direction")]
    + [("scale", float), ("value", float)]
    + [(name, float, MAX_PLAYERS) for name in ("wins", "tilt")]
)
"""A goal for one number of players; the worst counts, of those up to one that `is_last`.

`value` is the figure of the board last scored, which is multiplied by `scale` and then judged.
For a seat gap, `tilt` is first added to each seat's chance, `wins`.
"""
TALLIED = LOSS, ROUNDED_LOSS, BEST_LOSS, SCORED, UPHILL, CLIMBED = range(6)
SMALLEST_GAIN = 1e-10
"""Less than this is rounding, which must not steer a search."""
_penalty, _minutes = internal(goals.penalty), internal(in_minutes)


class Heat(NamedTuple):
    temperature: float
    cooling: float
    """The factor on the temperature after each step."""
    first_temperature: float
    rounding: float
    """How far the corners of the loss are rounded."""


class Search(NamedTuple):
    placement: Placement
    evaluator: Evaluator
    setbacks: Setbacks
    distribution: Distribution
    pair: PairChain
    follow: Any
    """As in `excitement.CompiledRace`: it fills in those two."""
    goals: NDArray[Any]
    stream: NDArray[np.uint64]
    best: NDArray[np.int64]
    """`leads_to` of the best board of this run."""
    tally: Floats
    """The loss now and at best, and counts of moves: scored, uphill, and uphill but accepted."""


@internal
def _score(search: Any, move: Move, undo: Move, rounding: float) -> tuple[float, float]:
    """The loss after a move that has been made, sharp and rounded; infinite if not allowed."""
    if not fits(search.placement, move):
        return math.inf, math.inf
    walks = len(search.pair.turn) > 0 or search.distribution.enough < 1
    if walks and is_tangled(search.placement, undo):
        return math.inf, math.inf
    mean, std = moments_after(search.evaluator, move, undo)
    search.tally[SCORED] += 1
    if not mean > 0:
        return math.inf, math.inf
    if walks:
        search.follow(search.pair, search.distribution, search.placement.leads_to)
    count = worst = 0.0
    if len(search.setbacks.chance):
        count, worst = setbacks_after(
            search.evaluator, search.setbacks, search.placement, move, undo
        )
    return _loss(search, (mean, std, count, worst), rounding)


@internal
def _of_a_race(distribution: Any, goal: Any) -> float:
    turns = race_turns(distribution, goal.players, goal.share, goal.wins)
    least, most = math.inf, -math.inf
    for seat in range(goal.players):
        chance = goal.wins[seat] + goal.tilt[seat]
        least, most = min(least, chance), max(most, chance)
    return most - least if goal.source == SEAT_GAP else _minutes(turns, goal.seconds)


@internal
def _loss(search: Any, alone: tuple[float, ...], rounding: float) -> tuple[float, float]:
    sharp = rounded = 0.0
    worst = -math.inf, -math.inf
    for index in range(len(search.goals)):
        goal = search.goals[index]
        if goal.source < RACE:
            value = alone[goal.source]
        elif goal.source < FIRST_MEASURE:
            value = _of_a_race(search.distribution, goal)
        else:
            value = search.pair.values[goal.source - FIRST_MEASURE]
        if not value < math.inf:
            return math.inf, math.inf
        goal.value = value
        terms = _penalty(goal, value * goal.scale, rounding)
        worst = terms if terms[0] > worst[0] else worst
        if goal.is_last:
            sharp, rounded, worst = sharp + worst[0], rounded + worst[1], (-math.inf, -math.inf)
    return sharp, rounded


@internal
def _try(search: Any, move: Move, rounding: float, limit: float) -> tuple[float, float]:
    """Score a move without keeping it, and note its board if that is the best yet.

    Counting crossings is slow, so it waits until the rounded loss is known to be under `limit`.
    """
    undo = make(search.placement, move)
    sharp, rounded = _score(search, move, undo, rounding)
    is_best = sharp < search.tally[BEST_LOSS] - SMALLEST_GAIN
    if (is_best or rounded < limit) and is_tangled(search.placement, undo):
        sharp = rounded = math.inf
    elif is_best:
        search.tally[BEST_LOSS] = sharp
        for square in range(len(search.best)):
            search.best[square] = search.placement.leads_to[square]
    make(search.placement, undo)
    return sharp, rounded


@internal
def _keep(search: Any, move: Move, loss: float) -> None:
    accept(search.evaluator, move, make(search.placement, move))
    list_starts(search.placement)
    search.tally[LOSS] = loss


@borrowing
@kernel
def anneal(search: Any, steps: int, heat: Any) -> None:
    """Score the board as it is, and then try `steps` moves by Metropolis's rule."""
    placement, stream = search.placement, search.stream
    now, temperature = math.inf, heat.temperature
    for step in range(steps + 1):
        move = NO_MOVE
        if step:
            temperature *= heat.cooling
            move = propose(
                placement, stream, choose_kind(stream, temperature / heat.first_temperature)
            )
            if not move[0]:
                continue
        # A rise of d stays under this limit with chance exp(-d / temperature).
        limit = now - temperature * math.log(uniform(stream))
        loss, after = _try(search, move, heat.rounding, limit)
        if now + SMALLEST_GAIN < after < math.inf:
            search.tally[UPHILL] += 1
            search.tally[CLIMBED] += after < limit
        if after < limit:
            _keep(search, move, loss)
            now = search.tally[ROUNDED_LOSS] = after


@borrowing
@kernel
def polish(search: Any, rounds: int, breadth: int) -> None:
    """In each round, put in the place of one jump the best of `breadth` pairs of squares.

    The jump may stay, but not after two rounds without a change: that leads out of dead ends.
    """
    placement, idle = search.placement, 0
    for _ in range(rounds):
        old_start = any_jump(placement, search.stream)
        start, end = 1 + below(search.stream, placement.last), below(search.stream, placement.last)
        chosen, least = NO_MOVE, math.inf
        for tried in range(0 if idle < 2 else 1, breadth + 1):
            move = NO_MOVE
            if tried:
                start, end = (
                    (start, end + 1) if end < placement.last else (start % placement.last + 1, 1)
                )
                move = replacing(placement, old_start, start, end)
                if not move[0]:
                    continue
            loss = _try(search, move, 0.0, least)[0]
            if loss < least - SMALLEST_GAIN:
                chosen, least = move, loss
        idle = 0 if chosen[0] else idle + 1
        if least < math.inf:
            _keep(search, chosen, least)
