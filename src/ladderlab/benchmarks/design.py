"""The designer's speed against NumPy, and its boards against psrikanthm's."""

import math
import statistics

import numpy as np

from ladderlab.analysis.excitement import two_player_race
from ladderlab.analysis.measures import MEASURES
from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement, best_seconds
from ladderlab.design.brief import Brief
from ladderlab.design.excitement import CompiledRace
from ladderlab.design.judging import judge
from ladderlab.design.search import Annealed, run_chain
from ladderlab.design.searchers import CompiledSearcher
from ladderlab.exact.analysis import analyse
from ladderlab.formats.files import read_board
from ladderlab.formats.locations import PIPELINE
from ladderlab.game.compiler import compile_moves


def dense_moments(squares: int, jumps: dict[int, int]) -> tuple[float, float]:
    """The mean and standard deviation with one die of six sides, under finish `stay`."""
    leads_to = np.arange(squares + 7)
    leads_to[list(jumps)] = list(jumps.values())
    here = np.arange(squares)[:, None]
    landing = here + np.arange(1, 7)
    following = np.where(landing > squares, here, leads_to[landing])
    ways = np.bincount((here * (squares + 1) + following).ravel(), None, squares * (squares + 1))
    system = np.eye(squares) - ways.reshape(squares, -1)[:, :-1] / 6
    turns = np.linalg.solve(system, np.ones(squares))
    summed = np.linalg.solve(system, turns)
    return turns[0], np.sqrt(2 * summed[0] - turns[0] - turns[0] ** 2)


BASELINE = "NumPy build and dense solve"
ARTICLE_ITERATIONS = 2000
ARTICLE_TARGETS = {"boring": {"mean": 45, "std": 0}, "chaotic": {"mean": 45, "std": 50}}


def measure() -> list[Measurement]:
    briefs = {name: Brief.parse({"targets": aim}) for name, aim in ARTICLE_TARGETS.items()}
    speeds = [line for name, brief in briefs.items() for line in _speed(name, brief)]
    speeds += map(_excitement_speed, MEASURES)
    return speeds + [line for name, brief in briefs.items() for line in _quality(name, brief)]


def _speed(name: str, brief: Brief) -> list[Measurement]:
    """A whole chain pays for proposals, updates and exact checks; the polish mostly just scores."""
    chain = run_chain(brief, 1, 0)
    whole = chain.trace[-1].scored / best_seconds(lambda: run_chain(brief, 1, 0), 2)
    baseline = _baseline_rate(chain)

    def scored_in_polish() -> int:
        searcher = CompiledSearcher(brief, np.ones(1, np.uint64))
        searcher.go_to(chain.candidates[0].board)
        return searcher.polish(3_000_000).scored

    polish = scored_in_polish() / best_seconds(scored_in_polish)
    return [
        Measurement(f"{name}: {part}", rate, "boards/s", rate / baseline, BASELINE, target=75)
        for part, rate in (("a whole chain", whole), ("the polish alone", polish))
    ]


def _excitement_speed(name: str) -> Measurement:
    """What the designer's own kernel gains over the exact race, on the classic board."""
    board, times = read_board("milton-bradley-47"), range(10)
    compiled, exact = CompiledRace(compile_moves(board), {name}), analyse(board)
    if not math.isclose(
        getattr(compiled, name), getattr(two_player_race(exact), name), rel_tol=1e-3
    ):
        raise CheckFailed(f"the designer and the exact race disagree on {name}")
    ours = best_seconds(lambda: [getattr(compiled, name) for _ in times])
    theirs = best_seconds(lambda: [getattr(two_player_race(exact), name) for _ in times])
    return Measurement(
        name, len(times) / ours, "boards/s", theirs / ours, "the exact race", target=5
    )


def _baseline_rate(chain: Annealed) -> float:
    best = chain.candidates[0]
    if not math.isclose(dense_moments(100, best.board.jumps)[1], best.figures["std"]):
        raise CheckFailed("the designer and its baseline disagree")
    boards = [candidate.board.jumps for candidate in chain.candidates] * 200
    return len(boards) / best_seconds(lambda: [dense_moments(100, jumps) for jumps in boards])


def _quality(name: str, brief: Brief) -> list[Measurement]:
    """The published board, beside our median of five chains at its budget and at our own."""
    published = read_board(PIPELINE / "config" / "boards" / f"{name}.yaml")
    results = {
        "psrikanthm, 2,000 iterations": judge(brief, brief.frame.with_jumps(published.jumps))
    }
    for iterations in (ARTICLE_ITERATIONS, None):
        bests = [run_chain(brief.changed(iterations=iterations), 1, i) for i in range(5)]
        by_loss = {chain.candidates[0].loss: chain.candidates[0] for chain in bests}
        label = f"{iterations:,} iterations" if iterations else "default settings"
        results[f"ladderlab, {label}"] = by_loss[statistics.median_low(by_loss)]
    return [
        Measurement(
            f"{name}: {label} ({result.figures['mean']:.2f}, {result.figures['std']:.2f})",
            result.loss,
            "loss",
        )
        for label, result in results.items()
    ]
