"""Best play in a model whose `moves` offer options."""

import math
from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from ladderlab.exact.analysis import Analysis
from ladderlab.exact.choices.policies import Options, best_play
from ladderlab.game.models import ByState, Model, option_names, option_tables, under_policy


class ModelChoices:
    """The play with the fewest expected turns. Where none is sure to finish, the likeliest to."""

    game: Model
    """The model under best play, for `analyse`, `simulate` and `analyse_race`."""
    policy: Mapping[Any, Hashable]
    """The option to pick, by state; None where the model offers none."""
    turns_left: Mapping[Any, float]
    win_chances: Mapping[Any, float]

    def __init__(self, model: Model) -> None:
        best = best_play(Options.each_roll(option_tables(model)))
        self.model, self.game = model, under_policy(model, best.policy)
        self.policy = ByState(model, option_names(model, best.policy.tolist()))
        self.turns_left = ByState(model, best.turns_left.tolist(), when_won=0.0)
        self._best = best
        self.win_chances = ByState(model, best.win_chances.tolist(), when_won=1.0)

    def __repr__(self) -> str:
        return f"<Choices in a model: mean {self.mean:.6g} turns>"

    @property
    def mean(self) -> float:
        return self.turns_left[self.model.states[0]]

    @property
    def win_probability(self) -> float:
        return self.win_chances[self.model.states[0]]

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
    def turns_by_option(self) -> Mapping[Any, list[float]]:
        """By state: the expected turns left after each option in turn, and then best play."""
        counts = (len(names) or 1 for names in self.model._options)
        rows = zip(self._best.turns_by_option.T.tolist(), counts, strict=False)
        return ByState(self.model, [row[:count] for row, count in rows])

    @cached_property
    def _exact(self) -> Analysis:
        return Analysis(self.game)
