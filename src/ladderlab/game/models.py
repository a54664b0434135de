"""Models: games for one token alone, whose states are known.

With no choice left, a model has a move table like a board's. The model's own states come first in
it, then the goal. A move that costs two turns or more leads through states that wait, and one that
costs none leads to a copy of its target in the middle of a turn.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown
from ladderlab.boards.model import Board
from ladderlab.game.compiler import compile_moves
from ladderlab.game.games import Game
from ladderlab.game.options import WON, Explored, endings_in
from ladderlab.game.rows import Rows
from ladderlab.game.table import Integers, Moves, MoveTable


class Model:
    """A game that `explore` has mapped out. To it, a game that is lost is one that never ends."""

    states: Sequence[Any]
    """The states in which the game is not won, in the order found. The start is the first."""

    def __init__(self, explored: Explored) -> None:
        self._explored = _lost_as_traps(explored)
        self.states = self._explored.states
        self._game: Game = explored.game

    @cached_property
    def won_states(self) -> frozenset[Any]:
        return frozenset(self._explored.ended)

    @cached_property
    def _table(self) -> MoveTable | None:
        """None while there are choices to make."""
        return None if self._explored.has_choices else _as_table(self._explored)

    def __repr__(self) -> str:
        choices = ", with choices" * self._explored.has_choices
        size = f"{len(self.states):,} state{'s' * (len(self.states) > 1)}"
        return f"<Model: {size} from {shown(self.states[0])}{choices}>"


def _lost_as_traps(found: Explored) -> Explored:
    """The same game, in which each lost state goes on by leading to itself."""
    graph, is_lost = found.graph, found.winners > 0
    if not is_lost.any():
        return found
    lost = [state for state, flag in zip(found.ended, is_lost, strict=True) if flag]
    won = [state for state, flag in zip(found.ended, is_lost, strict=True) if not flag]
    states, ones = [*found.states, *lost], np.ones(len(lost), np.uint8)
    renumbered = np.where(is_lost, graph.size - 1 + is_lost.cumsum(), -(~is_lost).cumsum())
    reached = np.append(np.arange(graph.size), renumbered[::-1])[found.reached]
    reached = np.append(reached, np.arange(graph.size, len(states))).astype(np.int32)
    graph = replace(
        graph,
        mover=np.zeros(len(states), np.int8),
        options=Rows.of_lengths(np.append(graph.options.lengths, ones)),
        outcomes=Rows.of_lengths(np.append(graph.outcomes.lengths, ones)),
        target=np.where(reached <= WON, len(states), reached),
        chance=np.append(graph.chance, ones),
        cost=np.append(graph.cost, ones),
    )
    ended = {state: number for number, state in enumerate(won)}
    labels = states, [*found.names, *[()] * len(lost)], ended, found.winners[~is_lost]
    odds_of = np.append(found.odds_of, np.full(len(lost), len(found.odds), np.int32))
    return Explored(found.game, graph, *labels, endings_in(reached), [*found.odds, (1,)], odds_of)


def _as_table(found: Explored) -> MoveTable:
    graph, goal = found.graph, found.graph.size
    following, waits_on, waits_for = with_waits(graph.target, graph.cost, goal + 1)
    copies, copy = np.unique(following[graph.cost == 0], return_inverse=True)
    following[graph.cost == 0] = goal + 1 + len(waits_on) + copy
    waits_for = np.append(goal, waits_for)
    # A state that waits rolls as the start does, and goes the same way whatever comes.
    waits, width = np.ones(len(waits_for), np.int32), len(found.odds[0])
    own = Rows.of_lengths(np.append(graph.outcomes.lengths, width * waits))
    plays_as = np.append(np.arange(len(own)), copies)
    rows, states = own.subset(plays_as), np.arange(len(plays_as))
    following = np.append(following, waits_for.repeat(width).astype(np.int32))
    following = own.take(plays_as, following) if len(copies) else following
    no_jumps, never = (np.broadcast_to(none, rows.size) for none in (np.int32(0), False))
    variants = {}
    if len(found.ended) > 1:
        variants["won"] = own.take(plays_as, np.append(WON - found.reached, -waits.repeat(width)))
    squares: list[Any] = [np.arange(goal + 1), waits_on, copies]
    return MoveTable(
        start=0,
        goal=goal,
        squares=goal,
        turn_states=len(own),
        square=np.concatenate(squares).astype(np.int32),
        rows=rows,
        moves=Moves(following, no_jumps, no_jumps, never),
        rolls=tuple(range(1, max(map(len, found.odds)) + 1)),
        odds=found.odds,
        odds_of=np.append(found.odds_of, 0 * waits)[plays_as],
        misses_turn=(goal < states) & (states < len(own)),
        own_chances=graph.chance,
        variants=variants,
    )


def with_waits(targets: Integers, costs: Any, size: int) -> tuple[Integers, Integers, Integers]:
    """Lead each move that costs two turns or more through new states, numbered from `size`.

    Gives where each move now leads; and by new state, the target that it is on and the next state.
    """
    longest_wait, slow = np.zeros(size, np.int32), np.flatnonzero(costs > 1)
    np.maximum.at(longest_wait, targets[slow], costs[slow] - 1)
    # A target's waiting states lie together: one turn left to wait, then two, and so on.
    first_wait = size + np.cumsum(longest_wait) - longest_wait
    waits_on = np.repeat(np.arange(size, dtype=np.int32), longest_wait)
    waits, following = size + np.arange(len(waits_on)), targets.copy()
    following[slow] = first_wait[targets[slow]] + costs[slow] - 2
    return following, waits_on, np.where(waits == first_wait[waits_on], waits_on, waits - 1)


def check_game(game: object) -> None:
    if not isinstance(game, Board | Model):
        fix = "get one from ladderlab.read_board, or a model from ladderlab.explore"
        raise InputError(f"{shown(game)} is not a Board; {fix}")


def table_of(game: Board | Model) -> MoveTable:
    """The move table of a game in which the player has nothing to decide."""
    check_game(game)
    if isinstance(game, Board):
        return compile_moves(game)
    if game._table is None:
        fix = "use solve_choices, whose `game` is the model under best play"
        raise InputError(f"this model offers choices; {fix}")
    return game._table


def square_of(game: Board | Model, position: Any) -> int:
    """The table's square for a square of a board, or a state of a model."""
    if isinstance(game, Model):
        if isinstance(position, Hashable) and position in game._explored.numbers:
            return game._explored.numbers[position]
        if isinstance(position, Hashable) and position in game.won_states:
            return len(game.states)
        raise InputError(
            f"the model never reaches state {shown(position)}; use one of its `states`"
        )
    square = as_whole(position)
    if square is None or not 0 <= square <= game.squares:
        raise InputError(f"square {shown(position)} is off the board; use 0 to {game.squares}")
    return square


def states_after(model: Model, squares: list[int], rolls: list[int]) -> list[Any]:
    """The model's own states along a won game, from the table's squares and rolls."""
    table, won = table_of(model), 0
    if "won" in table.variants:
        won = table.variants["won"][table.rows.of([0, *squares][-2])][: rolls[-1]][-1]
    return [*(model.states[square] for square in squares[:-1]), list(model._explored.ended)[won]]
