"""Matches on the default mazes of the engine `pyrat-game`, which is an optional extra."""

from importlib.util import find_spec
from typing import Any

from ladderlab.benchmarks.measurement import Measurement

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
    from ladderlab.pyrat.bots.simple import Clusters, Nearest
    from ladderlab.pyrat.engine_player import PlainPlayer

    return PlainPlayer(name, Clusters if name == "clusters" else Nearest)


def points(own: dict[str, Any], rival: dict[str, Any]) -> float:
    return 0.5 if own["score"] == rival["score"] else float(own["score"] > rival["score"])
