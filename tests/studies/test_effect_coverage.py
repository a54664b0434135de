"""How often an experiment's intervals hold the truth.

Many boards of each cell are solved once. Studies are drawn from them with replacement, so the
truth is known: it is that population's. Run this file for the larger table in the manual.
"""

import numpy as np
import pandas as pd
import pytest

from ladderlab import analyse
from ladderlab.plot.figures.experiments import leading
from ladderlab.studies.campaigns.effects import effects_table
from ladderlab.studies.campaigns.experiment import Experiment
from ladderlab.studies.campaigns.generator import random_board
from ladderlab.studies.campaigns.spec import Campaign

LARGE = {"squares": 100, "ladders": 8, "ladder_length": [5, 40], "snake_length": [20, 60]}
SMALL = {"squares": 40, "ladders": 2, "length": [3, 15]}
LENGTHS = {"snake_length": [[5, 15], [20, 60]]}
STUDIES = {
    "4 and 16 snakes": (LARGE | {"count": 30}, {"snakes": [4, 16]}, {}),
    "40 squares": (SMALL | {"count": 30}, {"snakes": [1, 4]}, {}),
    "4 and 24 snakes": (LARGE | {"count": 10}, {"snakes": [4, 24]}, {}),
    "the manual's": (
        LARGE | {"count": 10},
        {"snakes": [2, 4, 8]} | LENGTHS,
        {"finish": ["stay", "overshoot"]},
    ),
}


def population(cell, work, size):
    """The means of boards under each rule set, of those boards whose means are all finite."""
    boards = (random_board(cell.generator, 1, cell.place(n)) for n in range(2 * size))
    means = ([analyse(board.with_rules(**rules)).mean for rules in work.grid] for board in boards)
    finite = (row for row in means if np.isfinite(row).all())
    return [next(finite) for _ in range(size)]


def coverage(name, size, studies):
    """For each row of the effects, the share of studies whose interval covered, by measure."""
    generate, vary, rules = STUDIES[name]
    campaign = Campaign(boards={"generate": generate, "vary": vary}, rules=rules)
    cells, work = campaign.boards.cells(), campaign.work()
    levels = pd.DataFrame([cell.levels for cell in cells]).to_dict("list")
    boards = np.array([population(cell, work, size) for cell in cells])
    truth, random, found = (
        effects_table(Experiment(boards, levels, work)),
        np.random.default_rng(1),
        [],
    )
    for _ in range(studies):
        drawn = [random.choice(of_cell, generate["count"]) for of_cell in boards]
        table = effects_table(Experiment(drawn, levels, work))
        held = {
            m: truth[m].between(table[f"{m}_low"], table[f"{m}_high"]) for m in ("effect", "ratio")
        }
        lead = leading(table)
        found.append(pd.DataFrame(held | {"leading": held[lead], "ratio leads": lead == "ratio"}))
    return pd.concat(found).groupby(level=0).mean()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "size"), [("4 and 16 snakes", 4000), ("40 squares", 1000)])
def test_intervals_cover_as_often_as_they_say(name, size):
    covered, studies = coverage(name, size, 400).iloc[0], 400
    luck = 3 * np.sqrt(0.95 * 0.05 / studies)
    assert covered.effect > 0.95 - luck
    assert covered.leading == pytest.approx(0.95, abs=luck)


if __name__ == "__main__":
    for study in STUDIES:
        shares = 100 * coverage(study, 20_000, 1000)
        print(study, shares.agg(["min", "mean", "max"]).round(1), sep="\n")
