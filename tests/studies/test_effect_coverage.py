"""How often an experiment's intervals hold the truth.

Many boards of each cell are solved once. Studies are drawn from them with replacement, so the
truth is known: it is that population's. Run this file for the larger table in the manual.
"""

import numpy as np
import pandas as pd
import pytest

from ladderlab import analyse, analyse_race
from ladderlab.plot.figures.campaigns import leading
from ladderlab.studies.campaigns.experiment import Experiment, effects_table, measure
from ladderlab.studies.campaigns.generator import Generator, random_board
from ladderlab.studies.campaigns.spec import Campaign
from ladderlab.studies.campaigns.work import Work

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


def test_a_seats_chance_covers_what_its_words_name_though_boards_with_traps_are_rare(tmp_path):
    generator = Generator(count=1, squares=30, ladders=2, snakes=4, length=[2, 12])
    boards = (random_board(generator, 1, number).with_rules(die=3) for number in range(300))
    races = pd.DataFrame(
        {"first_seat_wins": race.seat_wins[0], "nobody_wins": race.nobody_wins, "status": "ok"}
        for race in (analyse_race(board, 2) for board in boards)
    )
    ending = races[races.nobody_wins == 0]
    named = {"first seat's chance": races, "first seat's chance (boards with no trap)": ending}
    work, random, studies = Work([{}], [2], 0, False, 1, None), np.random.default_rng(1), 150
    held = {words: [] for words in named}
    for _ in range(studies):
        races.sample(20, replace=True, random_state=random).to_parquet(tmp_path / "rows")
        tables, facts = measure(tmp_path / "rows", work, {"snakes": ["4"]}, "first_seat_wins")
        cell, truth = tables["cells"].iloc[0], named[facts["words"]].first_seat_wins.mean()
        held[facts["words"]].append(cell.response_low <= truth <= cell.response_high)
    for covered in held.values():
        assert np.mean(covered) > 0.95 - 3 * np.sqrt(0.95 * 0.05 / len(covered))


if __name__ == "__main__":
    for study in STUDIES:
        shares = 100 * coverage(study, 20_000, 1000)
        print(study, shares.agg(["min", "mean", "max"]).round(1), sep="\n")
