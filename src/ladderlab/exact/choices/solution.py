"""Best play wherever a player picks: one of several dice, whether to climb, or a game's option."""

import logging
import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, overload

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown, whole
from ladderlab.boards.model import Board
from ladderlab.boards.stages import check_choices_fit
from ladderlab.exact.chain import Chain
from ladderlab.exact.choices.games import ERROR, LoneSolution, solve_game
from ladderlab.exact.choices.policies import best_play, chain_among, moves_by
from ladderlab.exact.choices.race import ChoiceRace
from ladderlab.exact.choices.sure_wins import SureWins, sure_wins
from ladderlab.exact.turns import squares_in_play, turn_matrix
from ladderlab.game.board_games import DECLINE, BoardGame, Place, game_of
from ladderlab.game.compiler import compile_each_die
from ladderlab.game.exploring import explore_from
from ladderlab.game.games import Game
from ladderlab.game.graph import reached_from, turn_can_end
from ladderlab.game.models import Model, table_of
from ladderlab.game.options import Graph
from ladderlab.game.rows import Flags, Floats, Indices, Rows
from ladderlab.game.table import MoveTable

_ROUNDING = 1e-12
_MAX_THREADS = 1024


@overload
def solve_choices(board: Board, *, error: float = ...) -> "Choices": ...
@overload
def solve_choices(board: Model, *, error: float = ...) -> LoneSolution: ...
@overload
def solve_choices(
    board: Board | Game, players: int | None = ..., *, error: float = ..., threads: int = ...
) -> Any: ...
def solve_choices(
    board: Board | Model | Game,
    players: int | None = None,
    *,
    error: float = ERROR,
    threads: int = 1,
) -> Any:
    """Best play in a game, or on a board with `dice`, `optional_ladders` or several tokens.

    Alone, it has the likeliest win and then the fewest turns. Of two seats, each makes the most of
    its chance less the other's, and the chances are proved to be within `error`. A board of
    several tokens has two players unless told otherwise, and is solved in `threads`.
    """
    if isinstance(error, bool) or not isinstance(error, Real) or not 0 < error < 1:
        raise InputError(f"error is {shown(error)}; give a number between 0 and 1, such as 1e-8")
    if not 1 <= (as_whole(threads) or 0) <= _MAX_THREADS:
        raise InputError(f"threads is {shown(threads)}; use 1 to {_MAX_THREADS}")
    has_tokens = isinstance(board, Board) and board.several_tokens
    if isinstance(board, Board) and not has_tokens and (players is None or as_whole(players) == 1):
        check_choices_fit(board)
        return Choices(board)
    if isinstance(board, Model) and players is None:
        return _model_choices(board, float(error))
    if (game := game_of(board, players)).seats == 2 and isinstance(board, Board) and has_tokens:
        from ladderlab.exact.choices.tokens import TokenChoices  # Numba is slow to import

        best: Any = TokenChoices(board, float(error), whole(threads))
    else:
        best = solve_game(game, float(error))
    if not isinstance(best, LoneSolution) and best.error > error:
        logging.getLogger(__name__).warning("Rounding allows no error below %.1e.", best.error)
    return best


def _model_choices(model: Model, error: float) -> LoneSolution:
    best = LoneSolution(model._explored, error)
    if not model._explored.has_choices:
        best.game = model  # whose table may say that it is a board's
    return best


class Choices(Drawn):
    """The best play for one player. Arrays are by square from 0, less the last if it is the goal.

    Where no policy is certain to finish, the mean is infinite and the policy is the one that is
    likeliest to finish.
    """

    policy: Indices
    """The die to pick, as an index into `board.rules.dice`."""
    turns_left: Floats
    win_chances: Floats
    turns_by_die: Floats
    """`[die, square]`: the expected turns left after picking that die once, then the best."""
    declined: tuple[int, ...] = ()
    """The feet of the ladders that best play declines, at least at some point in a turn."""

    def __init__(self, board: Board) -> None:
        self.board, self.tables = board, compile_each_die(board)
        self._start, table = board.rules.start_of(0), self.tables[0]
        # The graph's number for each state that starts a turn. The goal's is that of a win.
        numbers = np.arange(table.turn_states)
        if board.rules.optional_ladders:  # decided in the middle of a turn, so solved roll by roll
            found, self._best, policy = self._rolls._found, self._rolls._best, self._rolls.policy
            self._graph, places = found.graph, (Place((state,)) for state in numbers.tolist())
            numbers = np.array([found.numbers.get(place, found.graph.size) for place in places])
            self.declined = tuple(sorted({s.offer.foot for s in policy if policy[s] == DECLINE}))
        else:
            self._graph = _by_turns(self.tables)
            self._best, numbers[table.goal] = best_play(self._graph, False), self._graph.size
        best, options, self._numbers = self._best, self._graph.options, numbers
        self.policy_by_state = np.append(best.picked - options.first[:-1], 0)[numbers]
        self.chances_by_state = best.win_chances[numbers]
        squares = squares_in_play(table)
        self.policy = self.policy_by_state[squares]
        self.win_chances = self.chances_by_state[squares]
        self.turns_left = best.turns_left[numbers[squares]]
        dice = options.first[numbers[squares]] + np.arange(len(self.tables))[:, None]
        self.turns_by_die = np.append(best.turns_by_option, np.zeros(len(dice)))[dice]

    def __repr__(self) -> str:
        return f"<Choices on {self.board.title or 'a board'}: mean {self.mean:.6g} turns>"

    @property
    def mean(self) -> float:
        return float(self.turns_left[self._start])

    @property
    def win_probability(self) -> float:
        return float(self.win_chances[self._start])

    @cached_property
    def variance(self) -> float:
        if math.isinf(self.mean):
            return math.inf
        if self.board.rules.optional_ladders:
            return self._rolls.variance
        states = np.flatnonzero(self._visited_states)
        chain = Chain(self.tables[0], states, *chain_among(self._graph, self._best.picked, states))
        variances = chain.variances(chain.starts_turn, chain.turns_left)
        return float(variances[chain.index[self._start]])

    @property
    def std(self) -> float:
        return math.sqrt(self.variance)

    @property
    def fractions(self) -> tuple[Fraction, Fraction] | None:
        """The mean and variance of the games that end, as exact fractions; None if none does."""
        return self._rolls.fractions

    @cached_property
    def game(self) -> Model:
        """The board under best play as a model. It races only if the board's tokens never meet."""
        return _under_choices(self._lone_game, self._rolls.policy)

    @cached_property
    def visited(self) -> Flags:
        """The squares on which a turn can begin when the policy is followed from the start."""
        squares = self.tables[0].square[np.flatnonzero(self._visited_states)]
        return np.isin(np.arange(len(self.policy)), squares)

    @cached_property
    def sure(self) -> SureWins:
        """The squares from which the player finishes in a bounded time, whatever is rolled."""
        return sure_wins(self.tables, 1)

    @cached_property
    def race(self) -> ChoiceRace:
        """The chance that a player can guarantee against one opponent, and how."""
        return ChoiceRace(self.board, self.tables, self.policy_by_state)

    @cached_property
    def _visited_states(self) -> Flags:
        moves, start = moves_by(self._graph, self._best.picked), int(self._numbers[self._start])
        return reached_from(moves, start)[self._numbers] & (self._numbers < self._graph.size)

    @cached_property
    def _lone_game(self) -> BoardGame:
        return BoardGame(self.board, 1, self.tables)

    @cached_property
    def _rolls(self) -> LoneSolution:
        return LoneSolution(explore_from(self._lone_game, _every_start(self._lone_game)))


def _by_turns(tables: list[MoveTable]) -> Graph:
    """A whole turn for each die. A turn that never ends leads to a last state, which is a trap."""
    size, turns = tables[0].turn_states, []
    for table in tables:
        endless = 1 - (turn := turn_matrix(table)).sum(axis=1)
        endless[(endless < _ROUNDING) | turn_can_end(table).all()] = 0
        rows = hstack([turn, csr_array(endless[:, None])])
        turns.append(vstack([rows, csr_array(([1.0], ([0], [size])))]))
    by_state = np.arange(len(tables) * (size + 1)).reshape(len(tables), -1).T.ravel()
    matrix = vstack(turns, format="csr")[by_state]
    matrix.resize(len(by_state), size + 3)
    matrix.indices[matrix.indices == tables[0].goal] = size + 1
    return Graph.of_matrix(matrix, Rows.even(size + 1, len(tables)), mover=0)


def _every_start(game: BoardGame) -> list[Any]:
    return [game.start, *(Place((state,)) for state in range(game.tables[0].turn_states))]


def _under_choices(game: BoardGame, policy: Mapping[Any, Any]) -> Model:
    """It is still the board's game: a step is a roll, and the token on the higher square leads."""

    def chosen(now: Place) -> Any:
        return game.moves(now) if policy[now] is None else game.moves(now)[policy[now]]

    def moves(now: Place) -> list[tuple[Any, ...]]:
        return [(o[0], *(chosen(o[1])[0] if o[1].offer else o)[1:]) for o in chosen(now)]

    model = Model(explore_from(Game(game.start, moves, game.winner), _every_start(game)))
    table, first = table_of(model), game.tables[0]
    places = [*model.states, Place((first.goal,))]
    squares = np.array([game.squares_in(place)[0] for place in places])
    misses = np.array(
        [place.die is None and first.misses_turn[place.tokens[0]] for place in places]
    )
    model._table = replace(
        table,
        misses_turn=misses[table.square],
        board_square=squares[table.square],
        why_no_race=_why_no_race(game.board),
    )
    return model


def _why_no_race(board: Board) -> str:
    """A model's tokens start together and never meet, so its races might be another game's."""
    rule = "hold: rescue" if board.rules.meeting == "share" else f"meeting: {board.rules.meeting}"
    if not board.tokens_meet and len(set(board.rules.starts)) < 2:
        return ""
    dropped = f"a race of it would drop '{rule if board.tokens_meet else 'starts'}'"
    return f"this is one player's best play alone, and {dropped}; race the board itself"
