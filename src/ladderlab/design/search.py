"""Designing a board to a brief. Each chain is a random board, annealed and then polished.

The first temperature is the one at which a quarter of the uphill moves are accepted. From there
each stage cools faster or slower to keep that share on a geometric path to one in a thousand.
"""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.design.brief import MAX_KEPT, Brief
from ladderlab.design.contradictions import require_goals
from ladderlab.design.judging import Candidate, OwnLoss, best_few, distinct, judge, on_offer
from ladderlab.design.kernels import Heat
from ladderlab.design.placement import new_placement
from ladderlab.design.random_boards import first_board
from ladderlab.design.searchers import Searcher, Walk, choose_searcher

WARM_UP_STAGES, ANNEAL_STAGES, POLISH_STAGES = 12, 80, 8
STAGES = WARM_UP_STAGES + ANNEAL_STAGES + POLISH_STAGES
FIRST_ACCEPTANCE, LAST_ACCEPTANCE = 0.25, 0.001
_FASTEST_COOLING, _SLOWEST_COOLING = 0.88, 0.995
_ROUNDING, _ROUNDING_TO_MAXIMISE = 20.0, 500.0
"""Extreme boards rest on deep traps, where every move shifts the held quantities a long way."""


class TracePoint(NamedTuple):
    """The state of a chain at the end of a stage. The counts are from the chain's start."""

    phase: str
    iteration: int
    scored: int
    temperature: float
    acceptance: float
    loss: float
    best_loss: float


@dataclass
class Annealed:
    """A chain's best distinct boards, as the exact solver judges them, and how it got there."""

    candidates: list[Candidate] = field(default_factory=list)
    trace: list[TracePoint] = field(default_factory=list)


def run_chain(
    brief: Brief,
    seed: int,
    index: int,
    own: OwnLoss | None = None,
    stage_done: Callable[[], object] = lambda: None,
) -> Annealed:
    """The chain with this index, which does not depend on how many others there are."""
    seeds = np.random.SeedSequence(seed, spawn_key=(index,))
    stream = np.asarray(seeds.generate_state(1, np.uint64), np.uint64)
    searcher = choose_searcher(brief, stream, own)
    iterations = brief.iterations or searcher.usual_iterations
    log = _Log(brief, own, stage_done)

    searcher.go_to(first_board(brief, new_placement(brief), stream))
    first_temperature = _warm_up(searcher, iterations, log)
    _cool(searcher, iterations, first_temperature, log)
    log.judge_finds()

    steps = math.ceil(iterations * searcher.polish_share / POLISH_STAGES)
    for _ in range(POLISH_STAGES):
        searcher.go_to(log.chain.candidates[0].board)
        log.add("polish", steps, 0.0, searcher.polish(steps))
        log.judge_finds()
    return log.chain


def _warm_up(searcher: Searcher, iterations: int, log: "_Log") -> float:
    temperature, steps = log.unit, max(iterations // 1000, min(iterations // 100, 200), 5)
    for stage in range(WARM_UP_STAGES):
        walk = searcher.anneal(
            steps, Heat(temperature, 1, temperature, log.rounding(temperature, 0))
        )
        log.add("warm up", steps, temperature, walk)
        boldness = 2 - 1.5 * stage / WARM_UP_STAGES
        temperature *= min(max(_too_cold(walk, FIRST_ACCEPTANCE) ** boldness, 0.1), 10)
    return temperature


def _cool(searcher: Searcher, iterations: int, first_temperature: float, log: "_Log") -> None:
    temperature, cooling = first_temperature, _SLOWEST_COOLING
    for stage in range(ANNEAL_STAGES):
        steps = (iterations + stage) // ANNEAL_STAGES
        progress = (stage + 1) / ANNEAL_STAGES
        each_step = cooling ** (1 / max(steps, 1))
        heat = Heat(temperature, each_step, first_temperature, log.rounding(temperature, progress))
        walk = searcher.anneal(steps, heat)
        temperature *= cooling
        log.add("anneal", steps, temperature, walk)
        wanted = FIRST_ACCEPTANCE * (LAST_ACCEPTANCE / FIRST_ACCEPTANCE) ** progress
        cooling = min(max(_too_cold(walk, wanted) ** 0.2, _FASTEST_COOLING), _SLOWEST_COOLING)


def _too_cold(walk: Walk, wanted: float) -> float:
    """The share of uphill moves that should be accepted, over the share that were."""
    return (wanted * walk.uphill + 0.5) / (walk.climbed + 0.5)


class _Log:
    """Collects a chain's trace, and the best board of each stage."""

    def __init__(self, brief: Brief, own: OwnLoss | None, stage_done: Callable[[], object]) -> None:
        self.chain = Annealed()
        weights = (brief.weights.get(goal.quantity.name, 1.0) for goal in brief.goals)
        self.unit = min(filter(None, weights), default=1.0)
        """The lightest weight. Temperatures follow it, so only the weights' ratios matter."""
        self._brief, self._own, self._stage_done = brief, own, stage_done
        self._finds: dict[Board, float] = {}

    def rounding(self, temperature: float, progress: float) -> float:
        rounding = _ROUNDING_TO_MAXIMISE if self._brief.maximise else _ROUNDING
        return rounding * (1 - progress) * temperature / self.unit**2

    def add(self, phase: str, steps: int, temperature: float, walk: Walk) -> None:
        trace = self.chain.trace
        last = trace[-1] if trace else TracePoint("", 0, 0, 0, 0, 0, math.inf)
        counts = last.iteration + steps, last.scored + walk.scored
        acceptance = walk.climbed / walk.uphill if walk.uphill else 0.0
        best_loss = min(last.best_loss, walk.best_loss)
        trace.append(TracePoint(phase, *counts, temperature, acceptance, walk.loss, best_loss))
        self._finds[walk.best] = walk.best_loss
        self._stage_done()

    def judge_finds(self) -> None:
        """Have the exact solver choose among the boards found since it last did."""
        shortlist = distinct(
            self._brief, sorted(self._finds, key=self._finds.__getitem__), MAX_KEPT
        )
        judged = [judge(self._brief, board, self._own) for board in shortlist]
        self.chain.candidates = best_few(self._brief, self.chain.candidates + judged, MAX_KEPT)
        self._finds.clear()
        if not self.chain.candidates:
            raise InputError("no board had a finite loss; loosen the brief or the loss function")


@dataclass(frozen=True, repr=False)
class Design(Candidate):
    """The best board found, with the next best distinct ones and each chain's trace."""

    runners_up: tuple[Candidate, ...]
    traces: tuple[list[TracePoint], ...]


def design_board(brief: Brief, seed: int = 1, *, loss: OwnLoss | None = None) -> Design:
    """Search for the board that best meets a brief. A seed always gives the same board.

    `loss` takes a board's exact analysis and returns a number, which is added to the brief's own
    loss. Each goal that the best board misses is in its `misses`, and is logged as a warning.
    """
    from threadpoolctl import threadpool_limits  # only here, as a job has one thread already

    if not isinstance(brief, Brief):
        raise InputError(f"{shown(brief)} is not a brief; get one from ladderlab.read_brief")
    if (seed := whole(seed)) < 0:
        raise InputError(f"the seed {seed} is negative; use 0 or more")
    if loss is None:
        require_goals(brief)
    title = brief.title or "Designing"
    # On a busy machine, BLAS's threads wait for each other far longer than these small sums take.
    with threadpool_limits(1, "blas"), Progress(title, brief.chains * STAGES) as bar:
        chains = [run_chain(brief, seed, index, loss, bar.update) for index in range(brief.chains)]
        found = (candidate for chain in chains for candidate in chain.candidates)
        best, *others = on_offer(brief, found, seed, loss)
    for miss in best.misses:
        logging.getLogger(__name__).warning("%s: %s", best.board.title, miss)
    return Design(**vars(best), runners_up=tuple(others), traces=tuple(c.trace for c in chains))
