"""The bot's win rates in the real engine. Its budget is in nodes, so every run gives the same."""

import gc
from collections.abc import Iterator

import numpy as np

from ladderlab.benchmarks.measurement import Measurement
from ladderlab.estimate import Estimate
from ladderlab.pyrat.benchmarks.engine_matches import (
    FIRST_SEED,
    HAS_ENGINE,
    SKIPPED,
    engine_match,
    points,
    simple_player,
)
from ladderlab.pyrat.bot import pyrat_bot

MAZES = 200
NODES = 6000


def measure() -> Iterator[Measurement]:
    if not HAS_ENGINE:
        yield from SKIPPED
        return
    yield from _pairing("search", "nearest")
    yield from _pairing("search", "clusters")
    yield from _pairing("clusters", "nearest")


def _pairing(bot: str, rival: str) -> Iterator[Measurement]:
    player = pyrat_bot(nodes=NODES) if bot == "search" else simple_player(bot)
    gc.freeze()  # or a sweep of all that was imported would be timed as part of some turn
    seeds = range(FIRST_SEED, FIRST_SEED + MAZES)
    matches = [engine_match(seed, player, simple_player(rival)) for seed in seeds]
    results = [points(*match) for match in matches]
    rate = Estimate.of_share(sum(results), MAZES, of="matches")
    record = "-".join(str(results.count(result)) for result in (1, 0.5, 0))
    name = f"{bot} v {rival}, won-drawn-lost {record}"
    yield Measurement(name, 100 * rate.value, f"%: {rate.text(percent=True)}")
    if bot == "search":
        turns = 1000 * np.concatenate([own["turn_durations"] for own, _ in matches])
        yield Measurement(f"  its mean turn at {NODES:,} nodes", turns.mean(), "ms")
        yield Measurement("  its longest turn", turns.max(), "ms")
