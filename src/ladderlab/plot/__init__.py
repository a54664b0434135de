"""Every figure of one board, without the pipeline.

Each function takes a board or its analysis. Given `ax`, it draws the figure's main panel there and
gives `ax` back. Otherwise it gives a new Figure, which Jupyter shows and `savefig` saves.
Matplotlib's backend and `rcParams` are left alone.
"""

# ruff: noqa: F403, F405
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
    from ladderlab.plot.functions import *
else:

    def __getattr__(name: str) -> Any:
        """Imported on first use, since planning a run reads the registry below this package."""
        if name not in __all__:
            raise AttributeError(f"module 'ladderlab.plot' has no attribute {name!r}")
        return getattr(import_module("ladderlab.plot.functions"), name)

    def __dir__() -> list[str]:
        return __all__
