"""Random connected mazes, the same for the same seed on every machine."""

import random
from collections.abc import Iterable
from typing import Annotated, TypeVar

from pydantic import Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Schema, Whole
from ladderlab.pyrat.maze import MAX_MUD_TURNS, Adjacency, Maze, checked_size, grid_neighbours

Item = TypeVar("Item")
Passage = tuple[int, int]
Share = Annotated[float, Field(ge=0, le=1)]
MudTurns = Annotated[Whole, Field(ge=2, le=MAX_MUD_TURNS)]


class Recipe(Schema):
    """What to generate. `docs/pyrat.md` says what each setting means."""

    seed: Annotated[Whole, Field(ge=0)] = 0
    cheeses: Annotated[Whole, Field(ge=1)]
    symmetric: bool = False
    holes: Annotated[Share, Field(le=0.5)] = 0.0
    walls: Share = 0.6
    mud: Share = 0.0
    mud_turns: tuple[MudTurns, MudTurns] = (4, 9)


def generate_maze(width: int, height: int, recipe: Recipe) -> Maze:
    """A maze with the rat in the bottom left corner and the python in the top right."""
    builder = _Builder(*checked_size(width, height), recipe)
    builder.connect()
    builder.dig_holes()
    builder.open_walls()
    builder.spread_mud()
    return Maze(width, height, builder.adjacency, builder.choose_cheese(), *builder.starts)


class _Builder:
    """Whatever is done to a cell or passage is done to its twin, half a turn away, if any."""

    def __init__(self, width: int, height: int, recipe: Recipe) -> None:
        self.width, self.height, self.recipe = width, height, recipe
        self.last = width * height - 1
        self.starts = self.last - (width - 1), width - 1
        self.adjacency: Adjacency = {cell: {} for cell in range(self.last + 1)}
        # Of all its methods, Python promises only that random() stays the same between versions.
        self.random = random.Random(recipe.seed).random

    def connect(self) -> None:
        """Kruskal's method: open walls in random order, where they part two regions."""
        leader = list(self.adjacency)

        def region(cell: int) -> int:
            while leader[cell] != cell:
                leader[cell] = leader[leader[cell]]
                cell = leader[cell]
            return cell

        for passage in self._shuffled(self._walls()):
            if region(passage[0]) != region(passage[1]):
                for cell, other in self._join(passage, turns=1):
                    leader[region(cell)] = region(other)

    def dig_holes(self) -> None:
        """Remove dead ends, which leaves the rest connected."""
        keep = (1 - self.recipe.holes) * len(self.adjacency)
        while len(self.adjacency) > keep and (ends := self._dead_ends()):
            for end in self._shuffled(ends):
                if len(self.adjacency) > keep:
                    self._remove(end)

    def open_walls(self) -> None:
        walls = self._shuffled(self._walls())
        for passage in walls[round(self.recipe.walls * len(walls)) :]:
            self._join(passage, turns=1)

    def spread_mud(self) -> None:
        passages = [(a, b) for a, b in self._touching() if b in self.adjacency[a]]
        fewest, most = sorted(self.recipe.mud_turns)
        for passage in self._shuffled(passages)[: round(self.recipe.mud * len(passages))]:
            self._join(passage, turns=fewest + int(self.random() * (most - fewest + 1)))

    def choose_cheese(self) -> tuple[int, ...]:
        wanted, key = self.recipe.cheeses, ("cheeses",)
        free = [cell for cell in self.adjacency if cell not in self.starts]
        if wanted > len(free):
            raise InputError(f"{wanted} cheeses do not fit; use {len(free)} or fewer", key)
        if not self.recipe.symmetric:
            return tuple(self._shuffled(free)[:wanted])
        if wanted % 2 and self.last % 2:
            fix = "make the width and height odd, or the number even"
            raise InputError(f"an odd number of cheeses needs a centre cell; {fix}", key)
        half = self._shuffled(cell for cell in free if 2 * cell < self.last)[: wanted // 2]
        return (*half, *(self.last - cell for cell in half), *[self.last // 2] * (wanted % 2))

    def _shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.random())

    def _touching(self) -> list[Passage]:
        """Pairs of cells side by side, leaving out one of each pair of twins."""
        return [
            (cell, other)
            for cell in self.adjacency
            for other in grid_neighbours(cell, self.width, self.height).values()
            if cell < other and other in self.adjacency
            if not self.recipe.symmetric or cell + other <= self.last
        ]

    def _walls(self) -> list[Passage]:
        return [(a, b) for a, b in self._touching() if b not in self.adjacency[a]]

    def _dead_ends(self) -> list[int]:
        return [
            cell
            for cell, passages in self.adjacency.items()
            if len(passages) == 1 and cell not in self.starts
            if not self.recipe.symmetric or 2 * cell < self.last
        ]

    def _join(self, passage: Passage, turns: int) -> list[Passage]:
        twin = self.last - passage[0], self.last - passage[1]
        joined = [passage, twin] if self.recipe.symmetric else [passage]
        for cell, other in joined:
            self.adjacency[cell][other] = self.adjacency[other][cell] = turns
        return joined

    def _remove(self, end: int) -> None:
        for cell in (end, self.last - end) if self.recipe.symmetric else (end,):
            for other in self.adjacency.pop(cell):
                del self.adjacency[other][cell]
