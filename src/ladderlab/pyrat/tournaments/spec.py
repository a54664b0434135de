"""A tournament's file: who plays, on which mazes, and under which limits."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, model_validator

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Listed, Schema, Text, Whole, suggestion, word
from ladderlab.formats.documents import read_document
from ladderlab.formats.text import read_text
from ladderlab.pyrat.bot import check_engine
from ladderlab.pyrat.maze import Maze, checked_size
from ladderlab.pyrat.maze_generator import MudTurns, Recipe, Share, generate_maze
from ladderlab.pyrat.positions import MAX_TURNS

SHIPPED_BOTS = ("search", "clusters", "nearest")
MAX_BOTS = 200
MAX_MAZES = 100_000
MAX_CHEESES_IN_A_MATCH = 500
MAX_BOT_MEGABYTES = 2000
MAZE_IN_KEY = ("width", "height", "cheeses", "holes", "walls", "mud", "mud_turns")
"""Matches are stored under these, so a new setting must be left out where it changes nothing."""


class MazeKind(Schema):
    """What the mazes are like. The defaults are the engine's."""

    width: Whole = 15
    height: Whole = 13
    cheeses: Annotated[Whole, Field(ge=1, le=MAX_CHEESES_IN_A_MATCH)] = 21
    holes: Annotated[Share, Field(le=0.5)] = 0.2
    walls: Share = 0.6
    mud: Share = 0.2
    mud_turns: tuple[MudTurns, MudTurns] = (4, 9)

    @model_validator(mode="after")
    def _can_be_made(self) -> "MazeKind":
        width, height = checked_size(self.width, self.height)
        room = max(math.ceil((1 - self.holes) * width * height) - 3, 0)  # whatever the seed
        if self.cheeses > room:
            fix = f"use {room} or fewer, or a larger maze"
            raise InputError(f"{self.cheeses} cheeses do not fit; {fix}", ("cheeses",))
        return self

    def maze(self, seed: int) -> Maze:
        """Both players start on the free cell nearest the centre, so seats change nothing."""
        recipe = Recipe(seed=seed, **self.model_dump(exclude={"width", "height"}))
        maze = generate_maze(self.width, self.height, recipe)
        start = min(maze.starts, key=self._off_centre)
        return replace(maze, rat=start, python=start)

    def _off_centre(self, cell: int) -> int:
        row, column = divmod(cell, self.width)
        return (row - self.height // 2) ** 2 + (column - self.width // 2) ** 2


class Conditions(Schema):
    """All but the two bots that decides a match. `docs/tournaments.md` describes each setting."""

    maze: MazeKind = Field(default_factory=MazeKind)
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 1
    turn_cap: Annotated[Whole, Field(ge=1, le=MAX_TURNS)] = 10_000
    nodes: Annotated[Whole, Field(ge=1, le=10**7)] = 1000
    hang_seconds: Annotated[float, Field(gt=0, le=3600)] = 10.0
    review_nodes: Annotated[Whole, Field(ge=0, le=10**9)] = 300_000


class Tournament(Conditions):
    title: Text = ""
    bots: Annotated[tuple[Text, ...], Listed]
    mazes: Annotated[Whole, Field(ge=1, le=MAX_MAZES)] = 100
    shard_mazes: Annotated[Whole, Field(ge=1, le=MAX_MAZES)] = 50

    @model_validator(mode="after")
    def _has_enough_bots(self) -> "Tournament":
        if not 2 <= len(self.bots) <= MAX_BOTS:
            fix = f"list 2 to {MAX_BOTS}, such as [search, nearest, mine.py]"
            raise InputError(f"a tournament of {len(self.bots)} is not possible; {fix}", ("bots",))
        return self

    def conditions_for(self, *pair: "Entrant") -> dict[str, Any]:
        """The conditions that matter to two bots, so that changing another replays nothing."""
        used = ["seed", "turn_cap"]
        if Entrant("search") in pair:
            used += ["nodes"]
        if not all(entrant.shipped for entrant in pair):
            used += ["hang_seconds", "review_nodes"]
        maze = self.maze.model_dump(mode="json", include=set(MAZE_IN_KEY))
        return {"maze": maze} | {name: getattr(self, name) for name in used}


@dataclass(frozen=True, order=True)
class Entrant:
    """One of the `shipped` bots, or else the `source` of a student's file."""

    shipped: str = ""
    source: str = ""


def read_tournament(
    path: Path, find: Callable[[str], Path], seed: int, turn_cap: int
) -> tuple[Tournament, dict[str, Entrant]]:
    """`find` locates a student's file, which is read and not run. The rest are defaults."""
    document = read_document(path)
    with document.blamed():
        file = Tournament.parse(document.data)
    defaults = {"seed": seed, "turn_cap": min(turn_cap, MAX_TURNS)}
    unset = {key: value for key, value in defaults.items() if key not in file.model_fields_set}
    entrants: dict[str, Entrant] = {}
    for index, listed in enumerate(file.bots):
        with document.blamed("bots", index):
            name, entrant = _entrant(listed, find)
            if name in entrants:
                raise InputError(f"two bots are called '{name}'; remove one, or rename its file")
            entrants[name] = entrant
    return file.model_copy(update=unset | {"title": file.title or path.stem}), entrants


def _entrant(listed: str, find: Callable[[str], Path]) -> tuple[str, Entrant]:
    if word(listed) in SHIPPED_BOTS:
        return word(listed), Entrant(shipped=word(listed))
    if not listed.lower().endswith(".py"):
        fix = suggestion(word(listed), SHIPPED_BOTS)
        raise InputError(f"no bot '{listed}' is shipped, and a student's file ends in .py; {fix}")
    path = find(listed)
    check_engine(f"the bot {path}")
    return path.stem, Entrant(source=read_text(path))
