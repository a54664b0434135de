"""The tables of an experiment: each cell's mean, and the factors' effects and interactions."""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ladderlab.game.table import Floats
from ladderlab.studies.campaigns.experiment import Experiment, Weights
from ladderlab.studies.campaigns.spec import RESPONSES
from ladderlab.studies.campaigns.work import Work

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
    only = (
        " of games that were not cut" * cut
        + " on boards that always end" * experiment.ignores_traps
    )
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
