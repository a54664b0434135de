"""Analyse and design Snakes and Ladders, and games like it.

The names exported here are the public interface; every module below is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# Imported on first use, so that reading a board does not pay for Numba or pandas.
_HOMES = {
    "Board": "boards.model",
    "Deck": "game.games",
    "Game": "game.games",
    "InputError": "base.errors",
    "NOBODY": "game.games",
    "Rules": "boards.rules",
    "SNAKEFILE": "workflow.launch",
    "analyse": "exact.analysis",
    "analyse_excitement": "analysis.excitement",
    "analyse_race": "analysis.races",
    "analyse_skill": "analysis.skill",
    "design_board": "design.search",
    "explore": "game.exploring",
    "pyrat_bot": "pyrat.bot",
    "read_board": "formats.files",
    "read_boards": "formats.files",
    "read_brief": "design.brief",
    "read_maze": "pyrat.maze_files",
    "read_model": "game.games",
    "simulate": "simulation.run",
    "solve_choices": "exact.choices.solution",
    "solve_maze": "pyrat.solution",
    "solve_position": "pyrat.prover",
    "sweep_jumps": "analysis.sweep",
    "write_board": "formats.writing",
}

if TYPE_CHECKING:  # with no __getattr__ in sight, a type checker refuses a misspelt name
    from ladderlab import plot as plot
    from ladderlab.analysis.excitement import analyse_excitement as analyse_excitement
    from ladderlab.analysis.races import analyse_race as analyse_race
    from ladderlab.analysis.skill import analyse_skill as analyse_skill
    from ladderlab.analysis.sweep import sweep_jumps as sweep_jumps
    from ladderlab.base.errors import InputError as InputError
    from ladderlab.boards.model import Board as Board
    from ladderlab.boards.rules import Rules as Rules
    from ladderlab.design.brief import read_brief as read_brief
    from ladderlab.design.search import design_board as design_board
    from ladderlab.exact.analysis import analyse as analyse
    from ladderlab.exact.choices.solution import solve_choices as solve_choices
    from ladderlab.formats.files import read_board as read_board
    from ladderlab.formats.files import read_boards as read_boards
    from ladderlab.formats.writing import write_board as write_board
    from ladderlab.game.exploring import explore as explore
    from ladderlab.game.games import NOBODY as NOBODY
    from ladderlab.game.games import Deck as Deck
    from ladderlab.game.games import Game as Game
    from ladderlab.game.games import read_model as read_model
    from ladderlab.pyrat.bot import pyrat_bot as pyrat_bot
    from ladderlab.pyrat.maze_files import read_maze as read_maze
    from ladderlab.pyrat.prover import solve_position as solve_position
    from ladderlab.pyrat.solution import solve_maze as solve_maze
    from ladderlab.simulation.run import simulate as simulate
    from ladderlab.workflow.launch import SNAKEFILE as SNAKEFILE
else:
    __all__ = list(_HOMES)  # without `plot`, which would hide pyplot's after `import *`

    def __getattr__(name: str) -> Any:
        if name == "plot":
            return import_module("ladderlab.plot")
        if name not in _HOMES:
            raise AttributeError(f"module 'ladderlab' has no attribute {name!r}")
        return getattr(import_module(f"ladderlab.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "plot", "__version__"]
