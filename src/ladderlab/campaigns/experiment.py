"""An experiment's responses, and the estimate of any weighted sum of their means.

The board is the unit of chance. Cells have boards of their own, and every board is played under
every treatment (a rule set and a number of players), so treatments are compared board by board.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ladderlab.campaigns.work import Work
from ladderlab.estimate import LEVEL, Estimate
from ladderlab.moves.table import Floats

Weights = Mapping[str, Mapping[str, float]]
"""For some factors, a weight for some of their levels. Other factors are averaged over evenly."""


class Experiment:
    """`values` is a column of the dataset, and `levels` has each factor's level in each cell."""

    def __init__(self, values: Any, levels: Mapping[str, Sequence[str]], work: Work) -> None:
        self.cells, self.treatments = pd.DataFrame(levels), _treatments(work)
        shape = len(self.cells), -1, len(self.treatments), max(len(work.game_seeds), 1)
        by_board = np.asarray(values, float).reshape(shape).mean(axis=3)
        self._kept = np.isfinite(by_board).all(axis=2)
        self._values = np.where(self._kept[..., None], by_board, 1)
        self._logarithms = np.log(self._values) if (self._values > 0).all() else None
        self.boards, self.left_out = int(self._kept.sum()), int((~self._kept).sum())
        self.fewest_in_a_cell = int(self._kept.sum(axis=1).min())
        self.levels: dict[str, list[str]] = {
            factor: list(dict.fromkeys(column))
            for factor, column in (*self.cells.items(), *self.treatments.items())
        }

    def varied(self, factors: pd.DataFrame) -> list[str]:
        """Those factors of the `cells`, or of the `treatments`, that have more than one level."""
        return [factor for factor in factors if len(self.levels[factor]) > 1]

    @property
    def shared(self) -> str:
        """The settings that have one level, in words."""
        fixed = {factor: levels[0] for factor, levels in self.levels.items() if len(levels) == 1}
        players = fixed.pop("players", None)
        who = [f"{players} player{'s' * (players != '1')}"] if players else []
        return ", ".join([*(f"{factor} {level}" for factor, level in fixed.items()), *who])

    def weights(self, chosen: Weights) -> Floats:
        """The weight of each cell's mean under each treatment."""
        return np.outer(self._along(self.cells, chosen), self._along(self.treatments, chosen))

    def _along(self, factors: pd.DataFrame, chosen: Weights) -> Floats:
        weights = np.ones(len(factors))
        for factor, column in factors.items():
            if factor in chosen:
                weights *= [chosen[factor].get(level, 0) for level in column]
            else:
                weights /= len(self.levels[factor])
        return weights

    def estimate(self, weights: Floats) -> Estimate:
        return self._welch(self._values, weights)

    def ratio(self, weights: Floats) -> Estimate:
        """The same for geometric means, as a factor. It needs every response to be above 0."""
        if self._logarithms is None:
            return Estimate(math.nan, math.nan, math.nan, 0, of="boards")
        found = self._welch(self._logarithms, weights)
        with np.errstate(over="ignore"):
            value, low, high = np.exp([found.value, found.low, found.high]).tolist()
        return Estimate(value, low, high, found.games, of="boards")

    def _welch(self, values: Floats, weights: Floats) -> Estimate:
        """Welch's interval, as cells with more or longer snakes also vary far more."""
        used = weights.any(axis=1)
        kept, scores = self._kept[used], np.einsum("cbt,ct->cb", values[used], weights[used])
        sizes, boards = kept.sum(axis=1), int(kept.sum())
        if not sizes.all():
            return Estimate(math.nan, math.nan, math.nan, boards, of="boards")
        means, margin = scores.mean(axis=1, where=kept), math.inf
        if (sizes > 1).all():
            variances = scores.var(axis=1, ddof=1, where=kept) / sizes
            margin = math.sqrt(total := variances.sum())
            if margin:
                freedom = 1 / ((variances / total) ** 2 / (sizes - 1)).sum()
                margin *= float(stdtrit(freedom, (1 + LEVEL) / 2))
        value = float(means.sum())
        return Estimate(value, value - margin, value + margin, boards, of="boards")


def _treatments(work: Work) -> pd.DataFrame:
    """The level of each rule, and the players, in the order of a board's rows."""
    rules = pd.DataFrame([{rule: _in_words(v) for rule, v in some.items()} for some in work.grid])
    if rules.nunique().prod() != len(rules):  # some combinations were the same rules
        rules = pd.DataFrame({"rules": (rules.columns + " " + rules).agg(", ".join, axis=1)})
    rule_sets = rules.to_dict("records") or [{}]
    return pd.DataFrame(
        [some | {"players": str(n)} for some, n in product(rule_sets, work.players)]
    )


def _in_words(value: Any) -> str:
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
