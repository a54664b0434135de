"""Games in which the player picks: one of several dice each turn, or whether to climb a ladder."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any, overload

import numpy as np

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.exact.choices.decisions import DECLINE, Offer, Token, board_as_model, under_choices
from ladderlab.exact.choices.limits import check_choices_fit
from ladderlab.exact.choices.models import ModelChoices
from ladderlab.exact.choices.policies import Options, Policy, best_play
from ladderlab.exact.choices.race import ChoiceRace, RaceOutOfReach
from ladderlab.exact.choices.sure_wins import SureWins, sure_finishes
from ladderlab.exact.turns import squares_in_play
from ladderlab.game.compiler import compile_each_die
from ladderlab.game.graph import graph_of, reached_from
from ladderlab.game.models import Model, check_game, table_of
from ladderlab.game.table import Flags, Floats


@overload
def solve_choices(board: Board) -> "Choices": ...
@overload
def solve_choices(board: Model) -> ModelChoices: ...
def solve_choices(board: Board | Model) -> "Choices | ModelChoices":
    """The policy with the fewest expected turns, given `dice`, `optional_ladders` or options."""
    check_game(board)
    if isinstance(board, Model):
        return ModelChoices(board)
    check_choices_fit(board)
    return LadderChoices(board) if board.rules.optional_ladders else Choices(board)


class Choices(Drawn):
    """The best play for one player. Arrays are by square from 0, less the last if it is the goal.

    Where no policy is certain to finish, the mean is infinite and the policy is the one that is
    likeliest to finish.
    """

    policy: Policy
    """The die to pick, as an index into `board.rules.dice`."""
    turns_left: Floats
    win_chances: Floats
    declined: tuple[int, ...] = ()
    """The feet of the ladders that best play declines, at least at some point in a turn."""

    def __init__(self, board: Board) -> None:
        self.board, self.tables = board, compile_each_die(board)
        self._squares = squares_in_play(self.tables[0])
        self._solve()

    def _solve(self) -> None:
        self._options = Options.each_turn(self.tables)
        self.by_state = best = best_play(self._options)
        self.policy = best.policy[self._squares]
        self.turns_left = best.turns_left[self._squares]
        self.win_chances = best.win_chances[self._squares]

    def __repr__(self) -> str:
        return f"<Choices on {self.board.title or 'a board'}: mean {self.mean:.6g} turns>"

    @property
    def mean(self) -> float:
        return float(self.turns_left[self.board.rules.start_of(0)])

    @cached_property
    def variance(self) -> float:
        if math.isinf(self.mean):
            return math.inf
        chain = self._options.chain(self.by_state.policy, self._visited_states)
        variances = chain.variances(chain.starts_turn, chain.turns_left)
        return float(variances[chain.index[self.board.rules.start_of(0)]])

    @property
    def std(self) -> float:
        return math.sqrt(self.variance)

    @property
    def fractions(self) -> tuple[Fraction, Fraction] | None:
        """The mean and variance of the games that end, as exact fractions; None if none does."""
        return self._decisions.fractions

    @cached_property
    def game(self) -> Model:
        """The board under best play as a model. It races only if the board's tokens never meet."""
        return under_choices(self.tables, self._decisions.policy)

    @property
    def win_probability(self) -> float:
        return float(self.win_chances[self.board.rules.start_of(0)])

    @cached_property
    def visited(self) -> Flags:
        """The squares on which a turn can begin when the policy is followed from the start."""
        squares = self.tables[0].square[np.flatnonzero(self._visited_states)]
        return np.isin(np.arange(len(self.policy)), squares)

    @property
    def turns_by_die(self) -> Floats:
        """`[die, square]`: the expected turns left after picking that die once, then the best."""
        return self.by_state.turns_by_option[:, self._squares]

    @cached_property
    def sure(self) -> SureWins:
        """The squares from which the player finishes in a bounded time, whatever is rolled."""
        turns, die = sure_finishes(self.tables)
        return SureWins(turns[self._squares], die[self._squares])

    @cached_property
    def race(self) -> ChoiceRace:
        """The best play against one opponent."""
        return ChoiceRace(self.board, self.tables, self.by_state.policy)

    @cached_property
    def _visited_states(self) -> Flags:
        visited = reached_from(
            self._options.under(self.by_state.policy), self.board.rules.start_of(0)
        )
        visited[self.tables[0].goal] = False
        return visited

    @cached_property
    def _decisions(self) -> ModelChoices:
        return ModelChoices(board_as_model(self.tables))


class LadderChoices(Choices):
    """Ladders are decided in the middle of a turn, so this is solved roll by roll, as a model."""

    def _solve(self) -> None:
        best = self._decisions
        self._tokens = [Token(square) for square in range(self.board.squares + 1)][self._squares]
        self.policy = np.array([best.policy.get(token) or 0 for token in self._tokens], np.intp)
        self.turns_left = np.array([best.turns_left[token] for token in self._tokens])
        self.win_chances = np.array([best.win_chances[token] for token in self._tokens])
        self.declined = tuple(sorted({s.foot for s in self._offers if best.policy[s] == DECLINE}))

    @property
    def _offers(self) -> list[Offer]:
        return [state for state in self._decisions.model.states if isinstance(state, Offer)]

    @cached_property
    def variance(self) -> float:
        return self._decisions.variance

    @cached_property
    def _visited_states(self) -> Flags:
        table, states = table_of(self.game), self.game.states
        reached = np.unique(table.square[reached_from(graph_of(table), table.start)])
        tokens: list[Any] = [states[number] for number in reached if number != table.goal]
        starts = [token.state for token in tokens if token.die is None]
        return np.isin(np.arange(self.tables[0].turn_states), starts)

    @property
    def turns_by_die(self) -> Floats:
        none = [0.0] * len(self.tables)
        by_state = self._decisions.turns_by_option
        return np.array([by_state.get(token, none) for token in self._tokens]).T

    @cached_property
    def sure(self) -> SureWins:
        raise InputError("sure wins are not solved with optional ladders; make them compulsory")

    @cached_property
    def race(self) -> ChoiceRace:
        raise RaceOutOfReach("races are not solved with optional ladders; make them compulsory")
