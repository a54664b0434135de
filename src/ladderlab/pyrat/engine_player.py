"""Translating between the engine `pyrat-game` and our bots, which see themselves as the rat."""

import gc
import multiprocessing
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyrat

from ladderlab.pyrat.bots import Strategist, compile_strategist
from ladderlab.pyrat.budget import Pace
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import STAY, Bot, Place, Position
from ladderlab.pyrat.routes import FAR, step_to_nearest


class EnginePlayer(pyrat.Player):
    """The strategist. An exception would abort the match, so on one it goes on as a simple bot."""

    def __init__(self, name: str, pace: Pace, seed: int, **options: Any) -> None:
        super().__init__(name, **options)
        self.pace, self.seed = pace, seed
        self.bot: Bot | None = None
        compile_strategist()  # now, before the engine's clock starts

    def __setstate__(self, state: dict[str, Any]) -> None:
        """On macOS and Windows a player is unpickled in its process, before the clock starts."""
        self.__dict__ = state
        compile_strategist()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"bot": None}

    def preprocessing(self, maze: pyrat.Maze, game_state: pyrat.GameState) -> None:
        self.bot, self._passages = None, maze.as_dict()
        if multiprocessing.parent_process():  # as in every timed match
            gc.collect()  # a full collection that fell due in a turn would use most of it
        head_to_head = len(game_state.player_locations) == len(game_state.teams) == 2
        with self._never_raising():
            ours = engine_maze(maze, game_state, self.get_name())
            self.bot = Strategist(ours, self.pace, self.seed, head_to_head)

    def turn(self, maze: pyrat.Maze, game_state: pyrat.GameState) -> pyrat.Action:
        if self.bot:
            with self._never_raising():
                return engine_action(self.bot.move(engine_position(game_state, self.get_name())))
        here = game_state.player_locations[self.get_name()]
        step = step_to_nearest(self._passages, here, set(game_state.cheese))
        return maze.locations_to_action(here, step)

    @contextmanager
    def _never_raising(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.bot, cause = None, traceback.format_exception_only(error)[-1].strip()
            print(f"{self.get_name()} goes on to the nearest cheese ({cause})", file=sys.stderr)


class PlainPlayer(pyrat.Player):
    """Any of ladderlab's bots, with nothing to catch its errors."""

    def __init__(self, name: str, make_bot: Callable[[Maze], Bot]) -> None:
        super().__init__(name)
        self.make_bot = make_bot

    def preprocessing(self, maze: pyrat.Maze, game_state: pyrat.GameState) -> None:
        self.bot = self.make_bot(engine_maze(maze, game_state, self.get_name()))

    def turn(self, maze: pyrat.Maze, game_state: pyrat.GameState) -> pyrat.Action:
        return engine_action(self.bot.move(engine_position(game_state, self.get_name())))


def engine_maze(maze: pyrat.Maze, state: pyrat.GameState, rat: str) -> Maze:
    now, size = engine_position(state, rat), (maze.get_width(), maze.get_height())
    return Maze(*size, maze.as_dict(), tuple(now.cheese), now.rat.cell, now.python.cell)


def engine_position(state: pyrat.GameState, rat: str) -> Position:
    """The engine's state, with that player as the rat and its leading rival as the python."""
    scores, cheese, own = state.score_per_player, frozenset(state.cheese), _place(state, rat)
    if not (rivals := state.get_opponents(rat)):
        return Position(own, Place(own.cell, FAR), cheese)  # a python that never arrives
    python = max(rivals, key=scores.__getitem__)
    return Position(own, _place(state, python), cheese, scores[rat], scores[python])


def _place(state: pyrat.GameState, name: str) -> Place:
    if state.is_in_mud(name):
        return Place(state.muds[name]["target"], state.muds[name]["count"])
    return Place(state.player_locations[name])


def engine_action(move: str) -> pyrat.Action:
    return pyrat.Action("nothing" if move == STAY else move)
