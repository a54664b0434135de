"""Everything that is known exactly about one player on one board, or in one model.

`LoneGame` has the figures of a game's length. This adds those that name a square or a state.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np
from scipy.sparse import csr_array

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.base.fields import listed, shown, whole
from ladderlab.boards.model import Board
from ladderlab.exact import tables, textbook
from ladderlab.exact.chain import totals
from ladderlab.exact.lengths import ShortestGame, shortest_game
from ladderlab.exact.linear import as_fractions
from ladderlab.exact.lone_game import LoneGame
from ladderlab.formats.latex import matrix_as_latex
from ladderlab.game.exploring import model_of
from ladderlab.game.games import Game
from ladderlab.game.graph import find_reach, graph_of, reached_from
from ladderlab.game.models import Model, square_of, states_after, table_of
from ladderlab.game.options import ByState
from ladderlab.game.table import Flags, Floats, Integers, MoveTable

if TYPE_CHECKING:
    import pandas as pd
    import typing_extensions

    ByPlace = typing_extensions.TypeVar("ByPlace", default=Floats)
    """A board's figures are arrays by square, from 0. A model's are mappings by state."""
else:
    ByPlace = TypeVar("ByPlace")

_USUAL_START: Any = object()  # None may be one of a model's states


@overload
def analyse(board: Board) -> "Analysis": ...
@overload
def analyse(board: Model | Game) -> "Analysis[Mapping[Any, float]]": ...
def analyse(board: Board | Model | Game) -> "Analysis[Any]":
    """Analyse a board or a model exactly. Each figure is worked out when it is first asked for."""
    return Analysis(model_of(board))


class Analysis(LoneGame, Drawn, Generic[ByPlace]):
    """The exact figures of a board or a model, which is its `game`. Lengths are in turns."""

    def __init__(self, game: Board | Model) -> None:
        super().__init__(table_of(game))
        self.game = game

    def __repr__(self) -> str:
        name = self.game.title or "a board" if isinstance(self.game, Board) else "a model"
        return f"<Analysis of {name}: {self._in_words()}>"

    @property
    def board(self) -> Board:
        if not isinstance(self.game, Board):
            raise AttributeError("this is the analysis of a model, which has no board")
        return self.game

    @property
    def model(self) -> Model:
        if isinstance(self.game, Board):
            raise AttributeError("this is the analysis of a board, which has no model")
        return self.game

    def table(self, name: str, *, fractions: bool = False) -> "pd.DataFrame":
        """A table such as "exact", "lengths" or "jumps", with Fractions for floats if asked."""
        return tables.named_table(name, self, self._in(fractions))

    # The matrices of one turn

    def matrix(self, name: str = "P", *, fractions: bool = False) -> "pd.DataFrame":
        """P, Q, R, N = (I - Q)^-1 or B = NR, labelled, over the states that a game can reach."""
        matrix = self._flat_matrix(name, fractions)
        matrix.index, matrix.columns = map(_in_levels, matrix.axes)
        return matrix

    def latex(self, name: str = "P", *, fractions: bool = False) -> str:
        """That matrix as an `array`, for LaTeX's math mode. It needs no package."""
        return matrix_as_latex(name, *self._matrix(name, fractions))

    def _flat_matrix(self, name: str = "P", fractions: bool = False) -> "pd.DataFrame":
        import pandas as pd  # slow to import

        values, *sides = self._matrix(name, fractions)
        rows, columns = (pd.Index(side, dtype=object, tupleize_cols=False) for side in sides)
        return pd.DataFrame(values, rows.rename("from"), columns.rename("to"))

    def _matrix(self, name: str, fractions: bool) -> tuple[Any, list[Any], list[Any]]:
        if not isinstance(name, str) or name not in textbook.MATRICES:
            raise InputError(f"there is no matrix {shown(name)}; use P, Q, R, N or B")
        table, states = self._apart, self._turn_states
        most = textbook.MAX_FRACTION_MATRIX_STATES if fractions else textbook.MAX_MATRIX_STATES
        if len(states) > most:
            size = f"this game has {len(states):,} states, over the limit of {most:,}"
            fix = " in fractions; use decimals" if fractions else "; use transition_matrix"
            raise InputError(f"{size} for a whole matrix{fix}")
        squares = table.square[states].tolist()
        with suppress(TypeError, ValueError):  # states that have no order stay as they were found
            states = states[sorted(range(len(states)), key=lambda i: self._places[squares[i]])]
        recurrent = textbook.recurrent_classes(table, self._reachable)[states] >= 0
        states, transient = states[np.argsort(recurrent, kind="stable")], int((~recurrent).sum())
        values, rows, columns = textbook.canonical_matrix(name, table, states, transient, fractions)
        labels = self._labels(states.tolist())
        values = as_fractions(values) if fractions else values
        return values, [labels[row] for row in rows], [labels[column] for column in columns]

    def _labels(self, states: list[int]) -> dict[int, Any]:
        """A free token's square or state; for any other, that and what keeps it there."""
        table, labels = self._apart, dict[Any, int]()
        for state in states:
            label, waits, last = self._places[table.square[state]], 0, state
            while table.misses_turn[last] and table.moves.next[table.rows.first[last]] != last:
                waits, last = waits + 1, table.moves.next[table.rows.first[last]]
            keeps = [f"waits {waits}"] * (waits > 0) + ["held"] * bool(last > table.squares)
            label = f"{label} ({', '.join(keeps)})" if keeps else label
            while label in labels:  # held until another roll
                label = f"{label}'"
            labels[label] = state
        return {state: label for label, state in labels.items()}

    @cached_property
    def transition_matrix(self) -> csr_array:
        """The chance that a turn begun, free to move, on square i ends on square j.

        The row of a square on which no token rests, such as the start of a jump, is empty.
        A model's squares are its `states`, and then those that are won.
        """
        row, column, chance = self._transitions
        return csr_array((chance, (row, column)), shape=(len(self._places),) * 2)

    @property
    def _transitions(self) -> textbook.Entries:
        row, column, chance = textbook.turn_entries(self._apart, self._in_fractions)
        kept, size = np.isin(row, self.resting_squares) & (chance != 0), len(self._places)
        cells = row[kept].astype(np.int64) * size + self._apart.square[column[kept]]
        cells, cell = np.unique(cells, return_inverse=True)
        return textbook.Entries(cells // size, cells % size, totals(cell, chance[kept], len(cells)))

    # Getting somewhere

    def chance_of_reaching(
        self,
        square: Hashable,
        before: Hashable | Iterable[Hashable] = (),
        start: Hashable = _USUAL_START,
        *,
        fractions: bool = False,
    ) -> Any:
        """The chance that a roll leaves the token on `square` before it does on any of `before`."""
        table, is_board = self._apart, isinstance(self.game, Board)
        if isinstance(before, str) or not isinstance(before, Iterable):
            before = listed(before) if is_board else [before]
        is_usual = start is _USUAL_START or (is_board and start is None)
        origin = table.start if is_usual else self._square(start)
        target, barred = self._square(square), [self._square(other) for other in before]
        occupied = table.square[find_reach(table.starting_on(origin)).reachable]
        if empty := self._emptied(occupied) & {target, *barred}:
            end = self.board.jumps.get(first := min(empty))
            cause = f"its jump leads to {end}" if end is not None else "it moves the token on"
            fix = "name a square that a token can stand on, or see chance_of_landing"
            raise InputError(f"no token comes to rest on square {first}, as {cause}; {fix}")
        if origin in (target, *barred):
            return (Fraction if fractions else float)(origin == target)
        arrival = table.square[table.moves.next]
        wanted, stopped = arrival == target, np.isin(arrival, barred)
        return textbook.chance_of_move(table, wanted, stopped, origin, fractions)

    def chance_of_landing(self, square: Hashable, *, fractions: bool = False) -> Any:
        """The chance that a roll's move ever ends on `square`, before any jump or effect."""
        table, target = self._apart, self._square(square)
        if isinstance(self.game, Board):
            table, lands = _landings(self.game, table, target)
        else:
            lands = table.square[table.moves.next] == target
        return textbook.chance_of_move(table, lands, lands, table.start, fractions)

    @cached_property
    def shortest(self) -> ShortestGame | None:
        """A shortest game (`turns`, `rolls`, `squares`), and in how many `ways` it can go."""
        found = shortest_game(self._table)
        if found is None or isinstance(self.game, Board):
            return found
        return replace(found, squares=states_after(self.game, found.squares, found.rolls))

    # Square by square, or state by state

    @cached_property
    def traps(self) -> list[Any]:
        """Where a turn can begin, but the game cannot then be won."""
        table = self._table
        trapped = self._reach.traps & (table.starts_turn | (table.board is None))
        return [self._places[square] for square in np.unique(table.square[trapped]).tolist()]

    @property
    def resting_squares(self) -> list[int]:
        """The states of the reduced matrix: all squares but those that jumps or effects empty."""
        emptied = self._emptied(self._apart.square[self._turn_states])
        return [square for square in range(len(self._places)) if square not in emptied]

    @cached_property
    def turns_left(self) -> ByPlace:
        """The expected turns left for a token that is free; infinite if the game may not end."""
        left: Any = self._turns_left
        if isinstance(self.game, Model):
            left = ByState(self.game._explored, left.tolist(), [0.0])
        return left

    @cached_property
    def visits(self) -> ByPlace:
        """The expected rolls made from each place, and where the game is won the chance of that."""
        table, states = self._table, self._chain.states
        rolls = self._visits * ~table.misses_turn[states]
        visits = totals(table.square[states], rolls, max(len(self._places), table.squares + 1))
        visits[table.goal] = self.win_probability
        if "won" in table.variants:
            won = self._chain.own(table.variants["won"])
            ends = len(visits) - table.goal
            visits[table.goal :] = totals(won[won >= 0], self._flows[won >= 0], ends)
        return self._by_place(visits)

    @overload
    def occupancy(self: "Analysis[Floats]", turns_played: int) -> Floats: ...
    @overload
    def occupancy(self, turns_played: int) -> Any: ...
    def occupancy(self, turns_played: int) -> Any:
        """The chance of being in each place after each turn from 0, as `[turn][place]`.

        A model's winning move may cost several turns. Until they are over, the token is in none.
        """
        if (turns := whole(turns_played)) < 0:
            raise InputError(f"cannot follow {turns:,} turns; use 0 or more")
        chances = self._occupancy(turns)
        return chances if isinstance(self.game, Board) else list(map(self._by_place, chances))

    @cached_property
    def long_run(self) -> ByPlace:
        """The share of turns that end in each place, in the long run. A won game stays won."""
        return self._by_place(textbook.long_run(self._apart, self._reachable, self._in_fractions))

    # Jump by jump

    @cached_property
    def jump_uses(self) -> dict[int, float]:
        """The expected uses of each jump, by its start, until a game is won or trapped."""
        by_route = totals(self._chain.own(self._table.moves.route), self._flows, self._table.routes)
        return self._table.jump_uses({route: by_route.item(route) for route in self._routes})

    @property
    def setbacks(self) -> float:
        """The expected rolls after which a snake, a square or a card sends the token back."""
        if self.ending == "never":
            return 0.0
        sent_back = self._chain.own(self._table.squares_lost() > 0)
        return float(self._visits @ self._chain.expected(sent_back))

    @property
    def worst_setback(self) -> int:
        """The most squares that any of them can cost."""
        return int(self._table.squares_lost().max())

    @cached_property
    def jump_use_variances(self) -> dict[int, float]:
        """The variance of each count in `jump_uses`. It takes one solve for each jump."""
        if self.ending == "never":
            return dict.fromkeys(self.jump_uses, 0.0)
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
        jumps = self.game.jumps if isinstance(self.game, Board) else ()
        return [*jumps, *range(self._table.squares + 1, self._table.routes)]

    # Places: a board's squares, or a model's states and then those that are won

    @cached_property
    def _places(self) -> Sequence[Any]:
        if isinstance(self.game, Board):
            return range(self.game.squares + 1)
        return [*self.game.states, *self.game._explored.ended]

    @cached_property
    def _apart(self) -> MoveTable:
        """The table whose squares are those places."""
        return textbook.ends_apart(self._table, len(self._places) - 1 - self._table.goal)

    @cached_property
    def _reachable(self) -> Flags:
        return reached_from(graph_of(self._apart), self._apart.start)

    @property
    def _turn_states(self) -> Any:
        return np.flatnonzero(self._reachable & self._apart.starts_turn)

    def _square(self, place: Any) -> int:
        square = square_of(self.game, place)
        if isinstance(self.game, Board) or square != self._table.goal:
            return square
        return self._places.index(place, square)

    def _by_place(self, values: Any) -> Any:
        values = as_fractions(values) if self._in_fractions else values
        if isinstance(self.game, Board):
            return values
        return dict(zip(self._places, values.tolist(), strict=False))  # none may be won

    def _emptied(self, occupied: Integers) -> set[int]:
        if not isinstance(board := self.game, Board):
            return set()
        moving = [square for square, effects in board.special.items() if effects.moves_token]
        return {*board.jumps, *moving}.difference(occupied.tolist())

    def _occupancy(self, turns: int) -> Any:
        table, places = self._apart, self._apart.squares + 1
        on_the_way = table.misses_turn & (table.square >= table.goal) & (table.board is None)
        groups = np.where(on_the_way, places, table.square)
        chances = textbook.turn_by_turn(table, groups, self._in_fractions)
        return np.array(list(islice(chances, turns + 1)))[:, :places]

    @cached_property
    def _visits(self) -> Floats:
        chain = self._chain
        return chain.chance if self.ending == "never" else chain.visits_from(self._table.start)

    @property
    def _flows(self) -> Floats:
        return self._chain.rows.each(self._visits) * self._chain.chance

    def _in(self, fractions: bool) -> "Analysis[Any]":
        return self._exactly if fractions else self

    @cached_property
    def _exactly(self) -> "Analysis[Any]":
        return _InFractions(self.game)


class _InFractions(Analysis):
    """The same figures from chains of Fractions, for those of them that are rational."""

    _in_fractions = True

    @property
    def win_probability(self) -> Any:
        if self.ending == "sometimes":
            return self._at_start(self._chain.win_chances)
        return Fraction(self.ending == "always")

    @property
    def mean_if_finished(self) -> Any:
        return self.fractions[0] if self.fractions else math.nan

    @property
    def variance_if_finished(self) -> Any:
        return self.fractions[1] if self.fractions else math.nan


def _in_levels(labels: "pd.Index") -> "pd.Index":
    """Only a MultiIndex lets `loc` take a tuple for one label. It must not change any."""
    import pandas as pd

    if all(isinstance(label, tuple) and len(label) > 1 for label in labels):
        levels = pd.MultiIndex.from_tuples(labels)
        return levels if list(levels) == list(labels) else labels
    return labels


def _landings(board: Board, table: MoveTable, square: int) -> tuple[MoveTable, Flags]:
    """A table that is the board's until the first landing on a square, and the moves that land."""
    acts = square in board.jumps or square in board.special
    if acts and any(effects.repeat_move for _, effects in board.possible_effects()):
        # A table keeps only the last landing of a move that is repeated, so stop it at this one.
        ends = {end for at, effects in board.possible_effects() for end in effects.destinations(at)}
        if board.rules.chain_jumps and square in {*ends, *board.jumps.values()}:
            cause = f"on square {square} a repeated move cannot be told from a chain of jumps"
            raise InputError(f"{cause}; set chain_jumps: false")
        jumps = {start: end for start, end in board.jumps.items() if start != square}
        special = {at: effects for at, effects in board.special.items() if at != square}
        table = table_of(replace(board, jumps=jumps, special=special))
    moves = table.moves
    if not square:  # which as a landing stands for none, unless a bounce goes back so far
        return table, (moves.landing == 0) & moves.overshoots & (board.rules.finish == "bounce")
    passes_the_end = (moves.landing == 0) & (moves.next == table.goal)
    return table, (moves.landing == square) | (passes_the_end & (square == table.goal))
