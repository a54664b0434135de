"""The bot's win rates in the real engine. Its budget is in nodes, so every run gives the same."""

import gc
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

from ladderlab.base.estimate import Estimate
from ladderlab.benchmarks.measurement import Measurement
from ladderlab.pyrat.bot import pyrat_bot

FIRST_SEED = 10_000
"""The bots were tuned on seeds below 200."""
HAS_ENGINE = bool(find_spec("pyrat"))
SKIPPED = [Measurement("Skipped: this needs the 'pyrat' extra, on Python 3.12 or 3.13", 0, "")]


def engine_match(seed: int, bot: Any, rival: Any, timed: bool = False) -> list[dict[str, Any]]:
    """The engine's statistics for the two players. They take turns to be added first."""
    import pyrat

    clock = {"game_mode": pyrat.GameMode.MATCH, "render_mode": pyrat.RenderMode.NO_RENDERING}
    game = pyrat.Game(seed, **(clock if timed else {"game_mode": pyrat.GameMode.SIMULATION}))
    for player in (rival, bot) if seed % 2 else (bot, rival):
        game.add_player(player, player.get_name())
    statistics = game.start()["players"]
    return [statistics[player.get_name()] for player in (bot, rival)]


def simple_player(name: str) -> Any:
    from ladderlab.pyrat.bots import Clusters, Nearest
    from ladderlab.pyrat.engine_player import PlainPlayer

    return PlainPlayer(name, Clusters if name == "clusters" else Nearest)


def points(own: dict[str, Any], rival: dict[str, Any]) -> float:
    return 0.5 if own["score"] == rival["score"] else float(own["score"] > rival["score"])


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
