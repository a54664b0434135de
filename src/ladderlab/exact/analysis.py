"""Everything that is known exactly about one player on one board, or in one model."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from scipy.sparse import csr_array, diags_array

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.base.fields import listed
from ladderlab.boards.model import Board
from ladderlab.exact import turns
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.shortest import ShortestGame, shortest_game
from ladderlab.game.graph import find_reach
from ladderlab.game.models import ByState, Model, moves_to, square_of, states_after, table_of
from ladderlab.game.table import Floats, Integers

if TYPE_CHECKING:
    import pandas as pd

_USUAL_START: Any = object()  # None may be one of a model's states


@overload
def analyse(board: Board) -> "Analysis": ...
@overload
def analyse(board: Model) -> "ModelAnalysis": ...
def analyse(board: Board | Model) -> "Analysis | ModelAnalysis":
    """Analyse a board or a model exactly. Each figure is worked out when it is first asked for."""
    return ModelAnalysis(board) if isinstance(board, Model) else Analysis(board)


class Analysis(LoneGame, Drawn):
    """The exact figures of a board. Lengths are in turns, and arrays by square include square 0."""

    def __init__(self, board: Board) -> None:
        super().__init__(table_of(board))
        self.board = board

    def __repr__(self) -> str:
        return f"<Analysis of {self.board.title or 'a board'}: {self._in_words()}>"

    def _state_counts(self) -> tuple[int, int]:
        """The squares, and those on which a token can rest."""
        return self.board.squares + 1, len(self.resting_squares)

    def table(self, name: str) -> "pd.DataFrame":
        """One of the pipeline's tables of this board, such as "exact", "lengths" or "jumps"."""
        from ladderlab.exact.tables import BOARD_TABLES, named_table  # pandas is slow to import

        return named_table(BOARD_TABLES, name, self)

    def chance_of_reaching(
        self, square: int, before: int | Iterable[int] = (), start: int | None = None
    ) -> float:
        """The chance that a roll leaves the token on `square` before it does on any of `before`."""
        others = before if isinstance(before, Iterable) else listed(before)
        origin = self._table.start if start is None else square_of(self.board, start)
        barred = [square_of(self.board, other) for other in others]
        target, table = square_of(self.board, square), self._table
        occupied = table.square[find_reach(table.starting_on(origin)).reachable]
        if empty := self._emptied(occupied) & {target, *barred}:
            first = min(empty)
            end = self.board.jumps.get(first)
            cause = f"its jump leads to {end}" if end is not None else "it moves the token on"
            fix = "name a square that a token can stand on, or see jump_uses"
            raise InputError(f"no token comes to rest on square {first}, as {cause}; {fix}")
        return self._chance_of_reaching(target, moves_to(self.board, table, target), barred, origin)

    @cached_property
    def traps(self) -> list[int]:
        """The squares that a turn can begin on, but from which the game cannot be won."""
        table = self._table
        return np.unique(table.square[self._reach.traps & table.starts_turn]).tolist()

    @cached_property
    def transition_matrix(self) -> csr_array:
        """The chance that a turn begun, free to move, on square i ends on square j.

        The row of a square on which no token rests, such as the start of a jump, is empty.
        """
        squares = np.arange(self.board.squares + 1)
        resting = diags_array(np.isin(squares, self.resting_squares).astype(float), format="csr")
        matrix = resting @ turns.onto_squares(self._table, self._turn_matrix)[: len(squares)]
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix

    @property
    def resting_squares(self) -> list[int]:
        """The states of the reduced matrix: all squares but those that jumps or effects empty."""
        table = self._table
        emptied = self._emptied(table.square[self._reach.reachable & table.starts_turn])
        return [square for square in range(self.board.squares + 1) if square not in emptied]

    def _emptied(self, occupied: Integers) -> set[int]:
        moving = [square for square, effects in self.board.special.items() if effects.moves_token]
        return {*self.board.jumps, *moving}.difference(occupied.tolist())

    def occupancy(self, turns_played: int) -> Floats:
        """The chance of standing on each square after each turn from 0, as `[turn, square]`."""
        by_state = turns.occupancy(self._turn_matrix, self._table.start, turns_played)
        return turns.onto_squares(self._table, by_state)

    @property
    def turns_left(self) -> Floats:
        """The expected turns left for a free token on each square; infinite if it may not end."""
        return self._turns_left

    @property
    def visits(self) -> Floats:
        """The expected rolls made from each square, and for the goal the chance of arriving."""
        table, states = self._table, self._chain.states
        rolls = self._visits * ~table.misses_turn[states]
        visits = np.bincount(table.square[states], rolls, table.squares + 1).astype(float)
        visits[table.goal] = self.win_probability
        return visits

    @cached_property
    def jump_uses(self) -> dict[int, float]:
        """The expected uses of each jump, by its start, until a game is won or trapped."""
        taken = self._chain.own(self._table.moves.route)
        flow = self._chain.rows.each(self._visits) * self._chain.chance
        by_route = np.bincount(taken, flow, self._table.routes)
        return self._table.jump_uses({route: float(by_route[route]) for route in self._routes})

    @cached_property
    def jump_use_variances(self) -> dict[int, float]:
        """The variance of each count in `jump_uses`. It takes one solve for each jump."""
        if self.ending == "never":
            return dict.fromkeys(self.board.jumps, 0.0)
        chain, taken = self._chain, self._chain.own(self._table.moves.route)
        moves_using = self._table.jump_uses({r: (taken == r).view(np.int8) for r in self._routes})
        variances = {}
        for start, uses_it in moves_using.items():
            later = chain.solver.solve(chain.expected(uses_it))
            surprise = uses_it + chain.after_each_roll(later) - chain.rows.each(later)
            variances[start] = float(self._visits @ chain.expected(surprise**2))
        return variances

    @property
    def _routes(self) -> list[int]:
        return [*self.board.jumps, *range(self.board.squares + 1, self._table.routes)]

    @cached_property
    def _visits(self) -> Floats:
        return np.zeros(0) if self.ending == "never" else self._chain.visits_from(self._table.start)


class ModelAnalysis(LoneGame, Drawn):
    """The exact figures of a model. Lengths are in turns."""

    def __init__(self, model: Model) -> None:
        super().__init__(table_of(model))
        self.model = model

    def __repr__(self) -> str:
        return f"<Analysis of a model: {self._in_words()}>"

    def _state_counts(self) -> tuple[int, int]:
        return len(self.model.states) + 1, len(self.model.states) + 1

    def table(self, name: str) -> "pd.DataFrame":
        """The table "exact", "lengths" or "states"."""
        from ladderlab.exact.tables import MODEL_TABLES, named_table  # pandas is slow to import

        return named_table(MODEL_TABLES, name, self)

    def chance_of_reaching(
        self, state: Hashable, before: Iterable[Hashable] = (), start: Hashable = _USUAL_START
    ) -> float:
        """The chance of coming to `state` before any state in the list `before`."""
        if isinstance(before, str) or not isinstance(before, Iterable):
            before = [before]
        origin = self._table.start if start is _USUAL_START else square_of(self.model, start)
        if origin == self._table.goal:
            return float(start == state)
        barred = [square_of(self.model, other) for other in before]
        arrives = moves_to(self.model, self._table, state)
        return self._chance_of_reaching(square_of(self.model, state), arrives, barred, origin)

    @cached_property
    def shortest(self) -> ShortestGame | None:
        """A shortest game, whose `squares` are the model's states."""
        game = shortest_game(self._table)
        return game and replace(game, squares=states_after(self.model, game.squares, game.rolls))

    @property
    def traps(self) -> list[Any]:
        """The states that a game can come to, but from which it cannot be won."""
        squares = np.unique(self._table.square[self._reach.traps])
        return [self.model.states[square] for square in squares]

    @cached_property
    def turns_left(self) -> Mapping[Any, float]:
        """The expected turns left, by state; infinite where the game may not end."""
        return ByState(self.model, self._turns_left.tolist(), when_won=0.0)
