"""ladderlab's bot as a player for the official engine, which is an optional extra."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ladderlab.base.errors import InputError
from ladderlab.base.fields import whole

if TYPE_CHECKING:
    from ladderlab.pyrat.engine_player import EnginePlayer


def pyrat_bot(
    name: str = "ladderlab",
    *,
    preprocessing_time: float = 3.0,
    turn_time: float = 0.1,
    nodes: int | None = None,
    seed: int = 0,
    **options: Any,
) -> "EnginePlayer":
    """A `pyrat.Player`. `options`, such as `skin`, go to that.

    The engine does not tell a player its limits, so give the two times if they are not the
    engine's defaults. With `nodes` a turn in place of the clock, a `seed` repeats its play.
    """
    check_engine("the bot")
    from ladderlab.pyrat.budget import Pace
    from ladderlab.pyrat.engine_player import EnginePlayer

    return EnginePlayer(name, Pace(preprocessing_time, turn_time, nodes), whole(seed), **options)


def check_engine(who: str) -> None:
    if not find_spec("pyrat"):
        fix = "install ladderlab's 'pyrat' extra under Python 3.12 or 3.13"
        raise InputError(f"{who} needs the engine pyrat-game; {fix}")
