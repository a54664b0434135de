"""Best play in a `Game`, and the chance of each option under any policies."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.choices.policies import best_play
from ladderlab.exact.race_chain import TooSlow
from ladderlab.game.exploring import TooLarge, explored
from ladderlab.game.games import BoardState, Game
from ladderlab.game.models import Model
from ladderlab.game.options import ByState, Explored, Graph
from ladderlab.game.policies import SOLVED, NoBestPlay, Policy, following, option_weights
from ladderlab.game.rows import Floats, Integers

if TYPE_CHECKING:
    from ladderlab.exact.sparse_layers import Solved

ERROR = 1e-8


def solve_game(game: Game, error: float = ERROR) -> "Solution":
    """It is solved only once, unless a smaller error is asked for."""

    def refuse(*_: Any) -> NoReturn:
        raise NoBestPlay(f"the game has {game.seats} seats, and only two can be solved")

    if error < game._kept.get("error", math.inf):
        try:
            found = explored(following(game, [refuse] * game.seats) if game.seats > 2 else game)
            best = LoneSolution(found, error) if game.seats == 1 else Solution(found, error)
        except TooLarge as refusal:
            raise NoBestPlay(f"the game is too large to solve ({refusal.why})") from None
        game._kept |= {"error": error, "best": best}
    return game._kept["best"]


def solve_graph(graph: Graph, payoffs: Any, sides: Any, error: float) -> "Solved":
    from ladderlab.exact.sparse_layers import solve_layers  # Numba is slow to import

    try:
        return solve_layers(graph, payoffs, sides, error)
    except TooSlow as reason:
        raise NoBestPlay(str(reason)) from None


class Solution:
    """Best play for every seat. Each chance is proved to be within `error` of the truth.

    Of two seats, each makes the most of its chance less the other's. A game that goes on for ever
    is won by nobody.
    """

    error: float
    _picked: Integers
    _chances: Floats
    """`[seat, state or end]`."""

    def __init__(self, found: Explored, error: float) -> None:
        self._found, graph, self.error = found, found.graph, 0.0
        self._picked, margin = graph.options.first[:-1], None
        if graph.has_choices:
            margin = solve_graph(graph, (1, -1, 0), 1 - 2 * graph.mover, error / 4)
            self._picked, self.error = margin.picked, margin.error + 2**-52
            if margin.ends and not (graph.target == graph.nobody).any():
                self._chances = (1 + np.outer((1, -1), margin.values)) / 2
                self._chances[:, -1] = 0
                return
            graph = graph.under(graph.weights_of(self._picked))
        seats = [solve_graph(graph, wins, 1, error / 4) for wins in np.eye(graph.seats + 1)[:-1]]
        self._chances = np.array([seat.values for seat in seats])
        self.error += max(seat.error for seat in seats)
        if margin:  # what the picks give away, as options that are all but equal count as ties
            self.error += float(np.abs(self._chances[0] - self._chances[1] - margin.values).max())

    def __repr__(self) -> str:
        chances = ", ".join(f"{chance:.9f}" for chance in self.seat_wins)
        return f"<Best play: seats win {chances}, each within {self.error:.1e}>"

    @property
    def seat_wins(self) -> Floats:
        return self._chances[:, 0].clip(0, 1)

    @property
    def nobody_wins(self) -> float:
        rest = 1 - float(self.seat_wins.sum())
        return rest if rest > 2**-52 else 0.0

    @cached_property
    def policy(self) -> Mapping[Any, Hashable]:
        """The option to pick, by state; None where none is offered."""
        names, places = self._found.names, self._picked - self._found.graph.options.first[:-1]
        return ByState(self._found, lambda n: names[n][places[n]] if names[n] else None)

    @cached_property
    def win_chances(self) -> Mapping[Any, float]:
        """The mover's chance, by state."""
        mover, at_end = self._found.graph.mover, (1.0, 0.0) if len(self._chances) == 1 else ()
        return ByState(self._found, lambda n: float(self._chances[mover[n], n]), at_end)

    def chances(self, state: Any) -> Floats:
        """Each seat's chance from a state in which the game goes on."""
        return self._chances[:, self._number(state)].clip(0, 1)

    def options(self, *state: Any, **on_a_board: Any) -> dict[Hashable, float]:
        """The mover's chance after each option of a state, with best play from then on.

        On a board, give `tokens` and `seat`, and the `roll` if it has landed on a ladder.
        """
        number = self._number_on_a_board(**on_a_board) if on_a_board else self._number(*state)
        worth = self._worth[self._found.graph.options.of(number)].tolist()
        return dict(zip(self._found.names[number] or [None], worth, strict=True))

    def _picker(self, state: Any, names: Sequence[Hashable], options: Any) -> list[float]:
        best = self.policy[state]
        return [float(name == best) for name in names]

    def _number(self, state: Any) -> int:
        if not isinstance(state, Hashable) or state not in self._found.numbers:
            raise InputError(f"no game goes on from state {shown(state)}; use one of `policy`")
        return self._found.numbers[state]

    def _number_on_a_board(self, tokens: Any, seat: int = 0, roll: int | None = None) -> int:
        wanted = BoardState(tuple(tuple(np.ravel(own).tolist()) for own in tokens), seat, roll)
        if wanted not in self._seen:
            raise InputError(
                f"no game comes to {wanted}; give each seat's squares, as in [[3], [8]]"
            )
        return self._number(self._seen[wanted])

    @cached_property
    def _seen(self) -> dict[Any, Any]:
        """Of the states that look alike, the one with free tokens at the start of a turn."""
        on_a_board = self._found.states if self._found.game.rounds else []
        states = sorted(on_a_board, reverse=True, key=lambda state: state[0])
        return {self._found.game.seen(state): state for state in states}

    @cached_property
    def _worth(self) -> Floats:
        """By option: its mover's chance."""
        graph = self._found.graph
        return np.choose(graph.options.each(graph.mover), [graph.matrix @ c for c in self._chances])


class LoneSolution(Solution):
    """One seat's play with the likeliest win, and among those the fewest expected turns."""

    def __init__(self, found: Explored, error: float = ERROR, track: Any = None) -> None:
        self._found, self._allowed, self._best = found, error, best_play(found.graph, track)
        self._picked, self._chances = self._best.picked, self._best.win_chances[None]
        self.turns_left: Mapping[Any, float] = ByState(
            found, self._best.turns_left.tolist(), (0.0, 0.0)
        )
        """By state: the expected turns until the game ends."""

    def __repr__(self) -> str:
        wins = f"wins {self.win_probability:.6g}, " * (self.win_probability < 1)
        return f"<Choices in a model: {wins}mean {self.mean:.6g} turns>"

    @cached_property
    def error(self) -> float:  # type: ignore[override]
        """Chances of 0 and 1 follow from the moves alone, so need no proof."""
        if np.isin(self._chances, (0, 1)).all():
            return 0.0
        proved = solve_graph(self._found.graph, (1, 0), 1, self._allowed / 2)
        return proved.error + float(np.abs(proved.values - self._chances[0]).max())

    @cached_property
    def game(self) -> Model:
        """The game under best play, for `analyse`, `simulate` and `analyse_race`."""
        game = following(self._found.game, [self._picker])
        return Model(replace(self._found.picking(self._picked), game=game))

    @property
    def mean(self) -> float:
        return float(self._best.turns_left[0])

    @property
    def win_probability(self) -> float:
        return float(self._chances[0, 0])

    @property
    def variance(self) -> float:
        return self._exact.variance

    @property
    def std(self) -> float:
        return math.sqrt(self.variance)

    @property
    def fractions(self) -> tuple[Fraction, Fraction] | None:
        """The mean and variance of the games that end, as exact fractions; None if none does."""
        return self._exact.fractions

    @cached_property
    def _exact(self) -> Analysis[Any]:
        """As for `mean`, a loss ends a game. To a model it is a trap, so here it is a win."""
        if not self._found.winners.any():
            return Analysis(self.game)
        found = self._found.picking(self._picked)
        graph = replace(found.graph, target=found.graph.target.clip(max=found.graph.size))
        return Analysis(Model(replace(found, graph=graph, winners=0 * found.winners)))


def weights_under(found: Explored, policies: Sequence[Policy]) -> Floats:
    """The chance of each option, when each seat has its policy."""
    graph, weights = found.graph, np.ones(found.graph.options.size)
    if not graph.has_choices:
        return weights
    movers = graph.options.each(graph.mover)
    for seat, policy in enumerate(policies):
        if policy not in SOLVED:
            weights[movers == seat] = option_weights(found, policy, seat)[movers == seat]
        elif policy == "best" or graph.seats == 1:
            best = graph.weights_of(solve_game(found.game)._picked)
            weights[movers == seat] = best[movers == seat]
    if "reply" in policies and graph.seats > 1:
        seat = policies.index("reply")
        alone = graph.under(weights, free=graph.mover == seat)
        picked = solve_graph(alone, np.eye(graph.seats + 1)[seat], 1, ERROR).picked
        picked += graph.options.first[:-1] - alone.options.first[:-1]
        weights[movers == seat] = graph.weights_of(picked)[movers == seat]
    return weights
