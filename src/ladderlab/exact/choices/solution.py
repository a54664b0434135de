"""Best play wherever a player picks: one of several dice, whether to climb, or a game's option."""

import logging
import math
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, overload

import numpy as np

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown, whole
from ladderlab.boards.model import Board
from ladderlab.boards.stages import check_choices_fit
from ladderlab.exact.choices.games import ERROR, LoneSolution, solve_game
from ladderlab.exact.choices.policies import moves_by
from ladderlab.exact.choices.race import ChoiceRace
from ladderlab.exact.choices.sure_wins import SureWins, sure_wins
from ladderlab.exact.turns import squares_in_play
from ladderlab.game.board_games import BoardGame, game_of
from ladderlab.game.games import Game
from ladderlab.game.graph import reached_from
from ladderlab.game.models import Model
from ladderlab.game.rows import Flags, Floats, Indices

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
    declined: tuple[int, ...]
    """The feet of the ladders that best play declines, at least at some point in a turn."""

    def __init__(self, board: Board) -> None:
        self.board, self._game = board, (game := BoardGame(board, 1))
        self.tables, self._start, own = game.tables, board.rules.start_of(0), game.own
        starts = np.append(self._start, np.arange(own.table.turn_states))
        found = game.explore_from([0 * starts, starts])
        graph, self._states = found.graph, (states := found.playing)
        self._solution = LoneSolution(found, track=np.argsort(own.square[states], kind="stable"))
        best, first = self._solution._best, graph.options.first
        options = best.picked - first[:-1]

        # The graph's number for each state that starts a turn. The goal's is that of a win.
        numbers = np.full(len(own.square), graph.size)
        numbers[states] = np.arange(graph.size)
        numbers, squares = numbers[: own.table.turn_states], squares_in_play(own.table)
        self.policy_by_state = np.append(options, 0)[numbers]
        self.chances_by_state = best.win_chances[numbers]
        self.policy = self.policy_by_state[squares]
        self.win_chances = self.chances_by_state[squares]
        self.turns_left = best.turns_left[numbers[squares]]
        dice = first[numbers[squares]] + np.arange(len(self.tables))[:, None]
        self.turns_by_die = np.append(best.turns_by_option, np.zeros(len(dice)))[dice]
        declining = states[(states >= own.table.states) & (options == 1)]
        self.declined = tuple(np.unique(own.square[declining]).tolist())

    def __repr__(self) -> str:
        return f"<Choices on {self.board.title or 'a board'}: mean {self.mean:.6g} turns>"

    @property
    def mean(self) -> float:
        return float(self.turns_left[self._start])

    @property
    def win_probability(self) -> float:
        return float(self.win_chances[self._start])

    @property
    def variance(self) -> float:
        return self._solution.variance

    @property
    def std(self) -> float:
        return math.sqrt(self.variance)

    @property
    def fractions(self) -> tuple[Fraction, Fraction] | None:
        """The mean and variance of the games that end, as exact fractions; None if none does."""
        return self._solution.fractions

    @cached_property
    def game(self) -> Model:
        """The board under best play as a model. It races only if the board's tokens never meet."""
        return self._game.model_under(self._solution._picker)

    @cached_property
    def visited(self) -> Flags:
        """The squares on which a turn can begin when the policy is followed from the start."""
        table, found = self.tables[0], self._solution._found
        reached = reached_from(moves_by(found.graph, self._solution._picked), 0)
        states = self._states[reached[: found.graph.size]]
        squares = table.square[states[states < table.turn_states]]
        return np.isin(np.arange(len(self.policy)), squares)

    @cached_property
    def sure(self) -> SureWins:
        """The squares from which the player finishes in a bounded time, whatever is rolled."""
        return sure_wins(self.tables, 1)

    @cached_property
    def race(self) -> ChoiceRace:
        """The chance that a player can guarantee against one opponent, and how."""
        return ChoiceRace(self.board, self.tables, self.policy_by_state)
