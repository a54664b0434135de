"""Every figure of one board, without the pipeline.

Each function takes a board or its analysis. Given `ax`, it draws the figure's main panel there and
gives `ax` back. Otherwise it gives a new Figure, which Jupyter shows and `savefig` saves.
Matplotlib's backend and `rcParams` are left alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = [
    "animate",
    "board",
    "convergence",
    "cumulative",
    "games",
    "jump_uses",
    "lengths",
    "matrix",
    "matrix_excerpts",
    "minutes",
    "occupancy",
    "pair_wins",
    "players",
    "policy",
    "printout",
    "race",
    "race_lengths",
    "removals",
    "rule_comparison",
    "rules_card",
    "seats",
    "sheet",
    "states",
    "sweep_map",
    "winning_chance",
]

if TYPE_CHECKING:
    from ladderlab.plot.one_player import (
        board,
        convergence,
        cumulative,
        games,
        jump_uses,
        lengths,
        matrix,
        matrix_excerpts,
        occupancy,
        policy,
        removals,
        rule_comparison,
        states,
        sweep_map,
    )
    from ladderlab.plot.pages import animate, printout, rules_card, sheet
    from ladderlab.plot.races import (
        minutes,
        pair_wins,
        players,
        race,
        race_lengths,
        seats,
        winning_chance,
    )
else:

    def __getattr__(name: str) -> Any:
        """Imported on first use, since planning a run reads the registry below this package."""
        for home in ("one_player", "pages", "races") if name in __all__ else ():
            found = getattr(module := import_module(f"ladderlab.plot.{home}"), name, None)
            if getattr(found, "__module__", None) == module.__name__:
                return found
        raise AttributeError(f"module 'ladderlab.plot' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
