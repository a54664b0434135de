"""A solved PyRat maze: who surely wins from any position, how soon, and what to play.

The solver works for the rat. The python's answers are the rat's, with the players swapped.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.exact.arena import attractor
from ladderlab.pyrat.arena_size import LAYERS_REMEMBERED, ArenaSize, check_fits
from ladderlab.pyrat.arrays import MOVES, TOP, Numbers, Values, lay_out, number_places
from ladderlab.pyrat.layers import Aim, new_workspace, open_layer, settle_layer, solve_layers
from ladderlab.pyrat.maze import Maze, checked_maze
from ladderlab.pyrat.odds import Gambles, Odds
from ladderlab.pyrat.positions import (
    PLAYERS,
    STAY,
    Player,
    Position,
    Where,
    checked_position,
    moves,
)

Objective = Literal["win", "score", "avoid_loss"]
OBJECTIVES: tuple[Objective, ...] = ("win", "score", "avoid_loss")


class Verdict(NamedTuple):
    """Who surely wins, and within how many turns; `None` for both if neither does."""

    winner: Player | None
    turns: int | None


class Advice(NamedTuple):
    """What one player can be sure of, whatever the other does."""

    move: str
    """Wins soonest; failing that avoids a loss; and among such moves scores most."""
    guaranteed: float
    """The maximin of its final score."""
    scoring_move: str
    """Secures `guaranteed`, even at the price of a slower win or of a loss."""
    avoids_loss: bool
    """Endless play is not a loss."""


class Layer(NamedTuple):
    """The cheeses left, a bit each, and the rat's score in half points."""

    left: int
    score: int


def solve_maze(maze: Maze, memory: float | None = None) -> "Solution":
    """Solve a maze exactly, unless it needs over `memory` bytes (by default, what is free)."""
    check_fits(checked_maze(maze), memory)
    solution = Solution(maze)
    solution.prepare("win")
    return solution


class Solution:
    """The answers for every position of a maze. Scores and safety are solved when first needed."""

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.size = ArenaSize.of(maze)
        self._layout = lay_out(maze)
        self.number = number_places(maze)
        self._aims: dict[Objective, Aim] = {}
        self._values = lru_cache(LAYERS_REMEMBERED)(self._settle)
        self._nearness = lru_cache(LAYERS_REMEMBERED)(self._measure_nearness)

    def __repr__(self) -> str:
        return f"<Solution of {self.maze.title or 'a maze'}: {self.size.vertices:,} vertices>"

    def verdict(
        self,
        rat: Where = None,
        python: Where = None,
        *,
        cheese: Iterable[int] | None = None,
        score: Sequence[float] = (0, 0),
    ) -> Verdict:
        """Who surely wins. `cheese` is the cells that still have one; `score` is (rat, python)."""
        return self.verdict_at(checked_position(self.maze, rat, python, cheese, score))

    def advice(
        self,
        player: Player,
        rat: Where = None,
        python: Where = None,
        *,
        cheese: Iterable[int] | None = None,
        score: Sequence[float] = (0, 0),
    ) -> Advice:
        """A sound move for "rat" or "python", in a position given as for `verdict`."""
        if player not in PLAYERS:
            raise InputError(f"{shown(player)} is not a player; use 'rat' or 'python'")
        position = checked_position(self.maze, rat, python, cheese, score)
        return self.advice_at(position.seen_by(player))

    def odds(
        self,
        rat: Where = None,
        python: Where = None,
        *,
        cheese: Iterable[int] | None = None,
        score: Sequence[float] = (0, 0),
    ) -> Odds:
        """The value with mixed strategies, in a position given as for `verdict`."""
        position = checked_position(self.maze, rat, python, cheese, score)
        return Gambles(self, [position]).odds(position)

    def verdict_at(self, position: Position) -> Verdict:
        if position.over:
            return Verdict(position.winner, 0 if position.winner else None)
        for player in PLAYERS:
            if turns := int(self.turns_to_win(*self._locate(position.seen_by(player)))[0]):
                return Verdict(player, turns)
        return Verdict(None, None)

    def advice_at(self, position: Position) -> Advice:
        """The advice for the rat."""
        if position.over:
            return Advice(STAY, position.rat_score, STAY, position.winner != "python")
        columns = self.advise(*self._locate(position))
        return Advice(*(columns[name].item() for name in Advice._fields))

    def avoids_loss(self, position: Position) -> bool:
        """Whether the rat can be sure not to lose."""
        if position.over:
            return position.winner != "python"
        layer, rat, python = self._locate(position)
        return bool(self._values("avoid_loss", layer)[rat, python].item())

    def prepare(self, *objectives: Objective) -> None:
        """Solve the whole arena for these objectives, if that has not been done."""
        half = len(self.maze.cheese)  # in half points
        mine, theirs = np.indices((half + 3, half + 3))
        payoffs = {"win": TOP * (mine > half), "score": mine, "avoid_loss": theirs <= half}
        for objective in set(objectives) - self._aims.keys():
            payoff = payoffs[objective].astype(np.uint16)
            self._aims[objective] = solve_layers(
                self._layout, payoff, decay=int(objective == "win")
            )

    # Many positions of one layer at once: `rats` and `pythons` are numbers of places.

    @property
    def first_layer(self) -> Layer:
        return Layer(2 ** len(self.maze.cheese) - 1, 0)

    def layer_of(self, position: Position) -> Layer:
        left = sum(1 << bit for bit, cell in enumerate(self.maze.cheese) if cell in position.cheese)
        return Layer(left, round(2 * position.rat_score))

    def plain_values(self, layer: Layer) -> NDArray[np.float16]:
        """`[rat, python]`: 1, 0 or a half where that needs no chance to secure, and else NaN."""
        eaten = len(self.maze.cheese) - layer.left.bit_count()
        views = layer, Layer(layer.left, 2 * eaten - layer.score)
        (won, lost), (safe, held) = (
            [self._values(objective, view)[:, : self.size.places] > 0 for view in views]
            for objective in ("win", "avoid_loss")
        )
        return np.select([won, lost.T, safe & held.T], [1, 0, 0.5], np.nan).astype(np.float16)

    def turns_to_win(self, layer: Layer, rats: Numbers, pythons: Numbers) -> Numbers:
        """The turns within which the rat surely wins, or 0."""
        values = self._values("win", layer)[rats, pythons].astype(np.int64)
        return np.where(values > 0, TOP - values, 0)

    def advise(self, layer: Layer, rats: Numbers, pythons: Numbers) -> dict[str, NDArray]:
        """Each field of the rat's `Advice`, as an array."""
        win, score, safe = (
            self._after_each_move(self._values(objective, layer), rats, pythons)
            for objective in OBJECTIVES
        )
        guaranteed = score.max(axis=1)
        haste = np.zeros_like(score)
        for target in np.unique(guaranteed[guaranteed > layer.score]).tolist():
            aiming = guaranteed == target
            values = self._values("score", layer, target)
            haste[aiming] = self._after_each_move(values, rats[aiming], pythons[aiming])
        near = self._nearness(layer.left)[self._layout.following[rats]]

        def best(*wishes: NDArray) -> NDArray[np.str_]:
            return self._move_names[rats, np.lexsort(wishes[::-1])[:, -1]]

        return {
            "move": best(win, safe, score, haste, near),
            "guaranteed": guaranteed / 2,
            "scoring_move": best(score, haste, win, safe, near),
            "avoids_loss": safe.any(axis=1),
        }

    def _locate(self, position: Position) -> tuple[Layer, Numbers, Numbers]:
        rat, python = (np.array([self.number[place]]) for place in position[:2])
        return self.layer_of(position), rat, python

    def _after_each_move(self, values: Values, rats: Numbers, pythons: Numbers) -> Values:
        """`[position, rat's move]`: the value after the python's best reply."""
        following = self._layout.following
        return values[following[rats][:, :, None], following[pythons][:, None, :]].min(axis=2)

    def _settle(self, objective: Objective, layer: Layer, target: int | None = None) -> Values:
        """A layer's values; or how soon the rat can leave it with a value of `target` or more.

        Staying put often keeps a guarantee without ever collecting it, hence the second form.
        """
        self.prepare(objective)
        aim, work = self._aims[objective], new_workspace(self._layout)
        open_layer(self._layout, aim, *layer, work)
        if target is not None:
            work.values[:] = np.uint16(TOP) * (work.values >= target)
        settle_layer(self._layout, aim.decay if target is None else 1, work)
        return work.values

    def _measure_nearness(self, left: int) -> Numbers:
        """Minus the turns from each place to a cheese: with nothing to lose, go and try."""
        walks = [{after: [after] for after in row} for row in self._layout.following.tolist()]
        cheese = [cell for bit, cell in enumerate(self.maze.cheese) if left >> bit & 1]
        turns = attractor(dict(enumerate(walks)), cheese).turns
        return np.array([-turns.get(place, TOP) for place in range(len(walks))])

    @cached_property
    def _move_names(self) -> NDArray[np.str_]:
        names = [[STAY] * MOVES] * self._layout.places
        for place, index in self.number.items():
            names[index] = (list(moves(self.maze, place)) * MOVES)[:MOVES]
        return np.array(names)
