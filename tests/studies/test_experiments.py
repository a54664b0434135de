"""Designed experiments: their rows, their seeds, and the statistics of their effects."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from project import Project
from scipy import stats

from ladderlab import Board, simulate
from ladderlab.plot.figures import campaigns
from ladderlab.report import campaign_listings
from ladderlab.studies.campaigns.experiment import Experiment, cells_table, effects_table
from ladderlab.studies.campaigns.rows import board_rows
from ladderlab.studies.campaigns.work import Work

CAMPAIGN = """
boards:
  generate: {count: 3, squares: 30, ladders: 0}
  vary: {snakes: [0, 3], snake_length: [[2, 4], 9]}
rules: {finish: [stay, overshoot]}
games: 500
game_seeds: [7, 8]
batch_boards: 5
"""
DATASET = "results/campaigns/mine/dataset.parquet"
TWO_RULES = Work([{"finish": "stay"}, {"finish": "bounce"}], [1], 0, False, 1, 100)
ONE_RULE = Work([{}], [1], 0, False, 1, None)
CELLS = {"snakes": ["2", "2", "8", "8"], "snake_length": ["5", "30", "5", "30"]}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("experiment"))
    project.write("config/config.yaml", "campaigns: [mine]")
    project.write("config/campaigns/mine.yaml", CAMPAIGN)
    project.run(*(DATASET.replace("dataset", name) for name in ("effects", "overview")))
    return project


@pytest.mark.slow
def test_every_cell_has_its_boards_and_every_row_a_seed_that_replays_it(finished):
    rows = finished.table("campaigns/mine/dataset")
    sizes = rows.groupby(["snakes", "snake_length", "finish", "game_seed"]).size()
    assert sizes.tolist() == [3] * 16
    assert rows.seed.is_unique  # though the six boards with no snakes are all alike
    for row in rows.itertuples():
        board = Board(30, {j["start"]: j["end"] for j in row.jumps}, {"finish": row.finish})
        lengths = {start - end for start, end in board.jumps.items()}
        assert lengths <= {"2 to 4": {2, 3, 4}, "9": {9}}[row.snake_length]
        run = simulate(board, 500, seed=row.seed)
        assert row.simulated_mean == run.mean
        assert row.standard_error == pytest.approx(run.std / 500**0.5)
        assert (row.simulated_mean_low, row.simulated_mean_high) == pytest.approx(run.interval())
    assert finished.table("campaigns/mine/overview").boards.tolist() == [12, 12]


@pytest.mark.slow
def test_an_effect_is_the_difference_of_the_datasets_means(finished):
    rows, effects = (finished.table(f"campaigns/mine/{name}") for name in ("dataset", "effects"))
    found = effects[effects.kind == "effect"].set_index(["under", "factor"]).effect
    for factor, first, last in ("snakes", 0, 3), ("finish", "stay", "overshoot"):
        means = rows.groupby(factor).mean_rounds.mean()
        assert found["", factor] == pytest.approx(means[last] - means[first])
    means = rows[rows.finish == "overshoot"].groupby("snake_length").mean_rounds.mean()
    assert found["finish overshoot", "snake_length"] == pytest.approx(means["9"] - means["2 to 4"])


@pytest.mark.slow
def test_a_new_level_runs_only_its_own_cells(finished, tmp_path):
    project, before = finished.copy_to(tmp_path / "grown"), finished.table("campaigns/mine/dataset")
    project.edit("config/campaigns/mine.yaml", "[0, 3]", "[1, 0, 3]")
    batches = set(project.folder.glob("results/store/*/*"))
    jobs = project.run(DATASET)
    new = set(project.folder.glob("results/store/*/*")) - batches
    assert [rule for rule, _ in jobs].count("analyse_batch") == len(new)
    assert pd.concat(map(pd.read_parquet, new)).snakes.tolist() == [1] * 24
    after = project.table("campaigns/mine/dataset")
    pd.testing.assert_frame_equal(after[after.snakes != 1].reset_index(drop=True), before)


def test_a_row_names_the_multinomial_method_and_races_are_still_rolled():
    work = Work([{}], [1, 2], 1000, False, 5, 1000, method="multinomial", stream=2)
    alone, together = board_rows("key", board := Board(12, {3: 9}), work)
    assert (alone["simulation_method"], together["simulation_method"]) == ("multinomial", "rolls")
    assert alone["simulated_mean"] == simulate(board, 1000, 5, method="multinomial", stream=2).mean


def test_with_no_skew_the_intervals_are_welchs_between_cells_and_paired_between_rules():
    noise = np.random.default_rng(1).normal(0, [[[2]], [[9]]], (2, 4, 2))
    values = np.concatenate([noise, -noise], axis=1)  # about 0, so there are no logarithms
    effects = effects_table(Experiment(values, {"snakes": ["2", "8"]}, TWO_RULES))
    few, many = values.mean(axis=2)
    welch = stats.ttest_ind(many, few, equal_var=False).confidence_interval()
    assert effects.loc[0, ["effect_low", "effect_high"]].tolist() == pytest.approx(list(welch))

    effects = effects_table(Experiment(np.exp(values[0]), {"snakes": ["2"]}, TWO_RULES))
    paired = stats.ttest_rel(*values[0].T[::-1]).confidence_interval()
    unseen = stats.binomtest(0, 8).proportion_ci().high * values[0].mean(axis=1).std(ddof=1)
    assert np.log(effects.ratio_high[0]) == pytest.approx(np.hypot(paired.high, unseen))


def test_boards_that_all_finish_do_not_prove_that_every_board_does():
    experiment = Experiment(np.ones((2, 30)), {"snakes": ["4", "16"]}, ONE_RULE, "win_probability")
    cell, effect = cells_table(experiment).iloc[0], effects_table(experiment).iloc[0]
    exact = stats.binomtest(30, 30).proportion_ci()
    assert (cell.response_low, cell.response_high) == pytest.approx(tuple(exact))
    assert effect.effect_low < -0.1


def table_of(*cells):
    table = effects_table(Experiment(np.array(cells), {"snakes": ["4", "16"]}, ONE_RULE))
    table.attrs = {"boards": 2 * len(cells[0]), "left_out": 0, "shared": "", "words": "turns"}
    return table


@pytest.mark.parametrize(
    ("boards", "spread", "measure", "words"),
    [
        (30, 0.1, "effect", "changes it by ≈+"),
        (30, 0.8, "ratio", "multiplies it by ≈"),
        (4, 0.1, "effect", "under five boards gives no interval"),
    ],
)
def test_the_answer_the_table_and_the_figure_lead_with_a_measure_that_is_bounded(
    boards, spread, measure, words
):
    table = table_of(*np.random.default_rng(1).lognormal([[3], [5]], spread, (2, boards)))
    results = SimpleNamespace(names=lambda *_: ["mine"], table=lambda _: table)
    assert words in campaign_listings.experiments(results).rows[0]["answer"]
    shown = [column.name for column in campaign_listings.effects(results, "mine").shown_columns]
    assert shown[2] == measure
    (axes,) = campaigns.effects("", table).axes
    assert axes.lines[0].get_xdata() == table[measure][0]


def test_a_comparison_of_ratios_takes_each_step_in_the_direction_of_its_own_ratio():
    """More snakes raise the mean, by one long board, and lower the geometric mean."""
    few, many = np.full(5, 16.0), np.array([1, 1, 1, 1, 1024.0])
    values = np.array([few, 2 * few, many, 2 * many])
    compared = effects_table(Experiment(values, CELLS, ONE_RULE)).iloc[-1]
    assert (compared.kind, compared.ratio) == ("comparison", pytest.approx((16 / 4) / 2))


def test_planted_effects_are_found_and_boards_with_no_mean_are_left_out():
    many, long, bounce = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), np.array([0, 1])
    means = (30 + 4 * many - 10 * long + 2 * many * long)[:, None] + 3 * bounce
    values = np.repeat(means[:, None], 5, axis=1).astype(float)
    values[2, 0, 1] = np.inf
    experiment = Experiment(values, CELLS, TWO_RULES)
    overall = effects_table(experiment).query("under == ''")
    assert overall.effect.tolist() == pytest.approx([5, -9, 3, 2, 0, 0, 5 - 9])
    assert cells_table(experiment).boards.tolist() == [5, 5, 5, 5, 4, 4, 5, 5]
    assert experiment.left_out == 1
