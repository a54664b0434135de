"""An experiment: each cell's mean, and the factors' effects and interactions, with intervals.

Each is a weighted sum of means, and the board is the unit of chance. Cells have boards of their
own, and every board is played under every treatment (a rule set and a number of players), so
treatments are compared board by board.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy.special import stdtrit

from ladderlab.analysis.measures import SHARES
from ladderlab.base.estimate import LEVEL, Estimate
from ladderlab.game.table import Floats
from ladderlab.studies.campaigns.spec import RESPONSES
from ladderlab.studies.campaigns.work import Work

Weights = Mapping[str, Mapping[str, float]]
"""For some factors, a weight for some of their levels. Other factors are averaged over evenly."""
_FEWEST_IN_A_CELL = 5
"""Fewer boards show nothing of their skewness, and get no interval."""
_SKEWNESS_FACTOR = 2
"""The samples whose intervals would miss are those that understate their skewness and spread."""
_MAX_SKEWNESS = 0.3
"""Of an estimate. Past this, widened intervals were found to cover too seldom."""
_ROUNDING = 1e-14
_WHOLE = ("minimum", "median", "p90")


class Experiment:
    """`values` is the dataset's column `response`; `levels` has each factor's level by cell.

    `has_traps` says that some board was seen on which nobody may win.
    """

    def __init__(
        self,
        values: Any,
        levels: Mapping[str, Sequence[str]],
        work: Work,
        response: str = "mean_rounds",
        has_traps: bool = False,
    ) -> None:
        of_a_seat = response == "first_seat_wins"
        self.ignores_traps = of_a_seat and not (has_traps or 1 in work.players)
        """Whether it is only of boards that always end. A sample with no other is one of those."""
        self._is_chance = response == "win_probability" or (of_a_seat and not self.ignores_traps)
        """A chance to win is much the same on most boards, and anything on the few with traps."""
        self._is_share = self._is_chance or response in ("first_seat_wins", *SHARES)
        self._step = float(self._is_chance or response in _WHOLE)
        """How far off a rare board may be, though all those of a sample agree."""
        self.cells, self.treatments = pd.DataFrame(levels), _treatments(work)
        shape = len(self.cells), -1, len(self.treatments), max(len(work.game_seeds), 1)
        by_board = np.asarray(values, float).reshape(shape).mean(axis=3)
        self._kept = np.isfinite(by_board).all(axis=2)
        self._values = np.where(self._kept[..., None], by_board, 1)
        positive = (self._values > 0).all() and not self._is_chance
        self._logarithms = np.log(self._values) if positive else None
        self.boards, self.left_out = int(self._kept.sum()), int((~self._kept).sum())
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
        """A weighted sum of means. An end is infinite if the tail on that side is too long."""
        found = self._interval(self._values, weights, self._step, tailed=not self._is_share)
        if not self._is_chance:
            return found
        least, most = weights[weights < 0].sum(), weights[weights > 0].sum()
        low, high = np.clip([found.low, found.high], least, most).tolist()
        return replace(found, low=low, high=high)

    def ratio(self, weights: Floats) -> Estimate:
        """The same for geometric means, as a factor. It needs every response to be above 0."""
        if self._logarithms is None:
            return Estimate(math.nan, math.nan, math.nan, 0, of="boards")
        step = math.log1p(self._step / self._values[self._kept].min(initial=math.inf))
        found = self._interval(self._logarithms, weights, step, tailed=False)
        with np.errstate(over="ignore"):
            value, low, high = np.exp([found.value, found.low, found.high]).tolist()
        return Estimate(value, low, high, found.games, of="boards")

    def _interval(self, values: Floats, weights: Floats, step: float, tailed: bool) -> Estimate:
        used = weights.any(axis=1)
        kept, weights = self._kept[used], weights[used]
        sizes, boards = kept.sum(axis=1), int(kept.sum())
        if not sizes.all():
            return Estimate(math.nan, math.nan, math.nan, boards, of="boards")
        scores = np.einsum("cbt,ct->cb", values[used], weights)
        value = float(scores.mean(axis=1, where=kept).sum())
        if sizes.min() < _FEWEST_IN_A_CELL:
            return Estimate(value, -math.inf, math.inf, boards, of="boards")

        def spread(of: Floats) -> Floats:
            """Each cell's deviation from board to board, over the treatments that have weight."""
            shares = np.abs(weights) / np.abs(weights).sum(axis=1, keepdims=True)
            return np.asarray(np.einsum("cbt,ct->cb", of[used], shares).std(1, ddof=1, where=kept))

        tails = np.zeros(len(sizes))
        if tailed and self._logarithms is not None:
            # A sample that lacks the rare long games hides its skewness, but hardly this spread.
            tails = _lognormal_skewness(spread(self._logarithms))
        # A rule may change most boards alike, and a few by as much as boards differ.
        added, taken = weights.clip(0).sum(axis=1), (-weights).clip(0).sum(axis=1)
        steps = np.maximum(step, spread(values) * (added * taken > 0)) * np.maximum(added, taken)
        unseen = 1 - ((1 - LEVEL) / 2) ** (1 / sizes)  # a share of boards that a sample can miss
        below, above = np.hypot(_margins(scores, kept, tails), np.linalg.norm(steps * unseen))
        return Estimate(value, value - float(below), value + float(above), boards, of="boards")


def _margins(scores: Floats, kept: Any, tails: Floats) -> Floats:
    """Welch's margins below and above a sum of means, each widened for cells skewed its way.

    A skewness g of the estimate moves Student's t by g (2 t² + 1) / 6, by the Cornish-Fisher
    expansion. Each cell's skewness is its sample's, or that in `tails` if that is larger.
    """
    sizes, means = kept.sum(axis=1), scores.mean(axis=1, where=kept)
    variances = scores.var(axis=1, ddof=1, where=kept) / sizes
    if (error := math.sqrt(variances.sum())) <= _ROUNDING * np.abs(means).max():
        return np.zeros(2)
    shares, sides = variances / error**2, np.array([[-1], [1]])
    t = float(stdtrit(1 / (shares**2 / (sizes - 1)).sum(), (1 + LEVEL) / 2))
    cubes = (((scores - means[:, None]) / error) ** 3).sum(axis=1, where=kept)
    seen = sides * cubes / (sizes * (sizes - 1) * np.maximum(sizes - 2, 1))
    feared = (sides * means > 0) * tails * shares**1.5 / np.sqrt(sizes)
    skewness = _SKEWNESS_FACTOR * np.maximum(seen, feared).sum(axis=1)
    margins = error * (t + skewness * (2 * t**2 + 1) / 6)
    return np.where(feared.sum(axis=1) > _MAX_SKEWNESS, math.inf, margins)


def _lognormal_skewness(deviations: Floats) -> Floats:
    variations = np.expm1(np.minimum(deviations, 10) ** 2)
    return np.asarray((variations + 3) * np.sqrt(variations))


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


# The tables

MAX_TREATMENTS_APART = 12
"""With more than these, effects are given only over all of them."""
_COLUMNS = (
    "under kind factor level baseline other_factor other_level other_baseline "
    "effect effect_low effect_high ratio ratio_low ratio_high boards"
)


class _Step(NamedTuple):
    """A factor's move from its first level to another."""

    factor: str
    level: str
    baseline: str

    @property
    def weights(self) -> Weights:
        return {self.factor: {self.level: 1, self.baseline: -1}}

    def columns(self, prefix: str = "") -> dict[str, str]:
        return {prefix + name: value for name, value in self._asdict().items()}


def measure(
    dataset: Path, work: Work, levels: dict[str, list[str]], response: str
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    """The tables `effects` and `cells` of a campaign's dataset, and the facts that go with them."""
    rows = pq.read_table(dataset, columns=[response, "status", "nobody_wins"])
    has_traps = bool((rows["nobody_wins"].to_numpy() > 0).any())
    experiment = Experiment(rows[response].to_numpy(), levels, work, response, has_traps)
    cut = response == "simulated_mean" and "capped" in rows["status"].unique().to_pylist()
    only = " of games that were not cut" * cut + " (boards with no trap)" * experiment.ignores_traps
    if left_out := experiment.left_out:
        problem = f"{left_out:,} boards have no finite {response} in some row"
        print(f"warning: campaign {dataset.parent.name}: {problem}, so its effects leave them out")
    facts = {
        "response": response,
        "words": RESPONSES[response] + only,
        "boards": experiment.boards,
        "left_out": left_out,
        "shared": experiment.shared,
        "seed": work.seed,
        "rules": work.grid,
    }
    return {"effects": effects_table(experiment), "cells": cells_table(experiment)}, facts


def cells_table(experiment: Experiment) -> pd.DataFrame:
    """The mean response of each cell's boards under each treatment."""
    rows = []
    for levels in experiment.cells.merge(experiment.treatments, "cross").to_dict("records"):
        weights = experiment.weights(_only(levels))
        mean, geometric = experiment.estimate(weights), experiment.ratio(weights)
        figures = mean.columns("response") | geometric.columns("geometric_mean")
        rows.append(levels | figures | {"boards": mean.games})
    return pd.DataFrame(rows)


def effects_table(experiment: Experiment) -> pd.DataFrame:
    """Effects over all treatments, with the rules as factors too; then under each treatment."""
    of_boards, of_play = (experiment.varied(f) for f in (experiment.cells, experiment.treatments))
    rows = [{"under": ""} | row for row in _effects(experiment, of_boards + of_play, {})]
    if of_play and len(experiment.treatments) <= MAX_TREATMENTS_APART:
        for levels in experiment.treatments[of_play].to_dict("records"):
            under = {"under": ", ".join(f"{factor} {level}" for factor, level in levels.items())}
            rows += [under | row for row in _effects(experiment, of_boards, _only(levels))]
    others = dict.fromkeys(("other_factor", "other_level", "other_baseline"), "")
    return pd.DataFrame([others | row for row in rows], columns=_COLUMNS.split())


def _only(levels: dict[Any, str]) -> Weights:
    return {factor: {level: 1} for factor, level in levels.items()}


def _effects(experiment: Experiment, factors: list[str], held: Weights) -> Iterator[dict[str, Any]]:
    def weights(*steps: _Step) -> Floats:
        return experiment.weights({**held, **{k: v for s in steps for k, v in s.weights.items()}})

    def figures(of_means: Floats, of_ratios: Floats | None = None) -> dict[str, Any]:
        effect = experiment.estimate(of_means)
        ratio = experiment.ratio(of_means if of_ratios is None else of_ratios)
        return effect.columns("effect") | ratio.columns("ratio") | {"boards": effect.games}

    def size(step: _Step) -> Floats:
        """The step taken in the direction that raises the mean, and the geometric mean."""
        chosen = weights(step)
        rises = experiment.estimate(chosen).value >= 0, experiment.ratio(chosen).value >= 1
        return np.array([chosen if up else -chosen for up in rises])

    steps = {
        factor: [_Step(factor, level, levels[0]) for level in levels[1:]]
        for factor, levels in experiment.levels.items()
    }
    for step in (step for factor in factors for step in steps[factor]):
        yield {"kind": "effect"} | step.columns() | figures(weights(step))
    for first, second in combinations(factors, 2):
        for one, other in product(steps[first], steps[second]):
            both = one.columns() | other.columns("other_")
            yield {"kind": "interaction"} | both | figures(weights(one, other))
    for first, second in combinations([name for name in factors if name in experiment.cells], 2):
        one, other = steps[first][-1], steps[second][-1]
        both = one.columns() | other.columns("other_")
        yield {"kind": "comparison"} | both | figures(*size(one) - size(other))
