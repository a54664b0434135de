"""The bot against the engine's clock: 3 s to prepare and 0.1 s a turn. It needs a quiet machine."""

from ladderlab.benchmarks.measurement import Measurement
from ladderlab.pyrat.benchmarks.bots import (
    FIRST_SEED,
    HAS_ENGINE,
    SKIPPED,
    engine_match,
    points,
    simple_player,
)
from ladderlab.pyrat.bot import pyrat_bot

RIVALS = ("nearest", "clusters") * 3


def measure() -> list[Measurement]:
    if not HAS_ENGINE:
        return SKIPPED
    matches = [
        engine_match(seed, pyrat_bot(), simple_player(rival), timed=True)
        for seed, rival in enumerate(RIVALS, FIRST_SEED)
    ]
    ours, theirs = zip(*matches, strict=True)
    turns = [seconds for own in ours for seconds in own["turn_durations"]]
    return [
        Measurement(
            f"Points from {len(matches)} timed matches", sum(points(*m) for m in matches), ""
        ),
        Measurement("Moves made", len(turns), ""),
        Measurement("Turns missed", sum(own["actions"]["miss"] for own in ours), ""),
        Measurement(
            "Turns missed by the simple rival", sum(r["actions"]["miss"] for r in theirs), ""
        ),
        Measurement("Longest turn", 1000 * max(turns), "ms"),
        Measurement(
            "Longest preparation", max(own["preprocessing_duration"] or 0 for own in ours), "s"
        ),
    ]
