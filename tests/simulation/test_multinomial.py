"""The multinomial method: its sampler, and its games against theory and the plain player."""

import math

import numpy as np
import pytest
from scipy.stats import binom, chisquare, kstest, norm, poisson

from ladderlab import Board, InputError, analyse, explore, simulate
from ladderlab.analysis.agreement import compare
from ladderlab.game.rows import Rows
from ladderlab.simulation.multinomial import split
from ladderlab.workflow.digests import digest
from ladderlab.workflow.old_results import folders_by_key
from ladderlab.workflow.shards import merge_shards, play_shards, write_shards
from ladderlab.workflow.store import STORE, ShardFile, store_key
from ladderlab.workflow.tables import read_arrow, read_facts, write_table

QUADRILLION = 10**15
UNLIKELY = 1e-4
COIN = Board(3, rules={"die": {0: 1, 1: 1}})
"""Three heads win, so the length is negative binomial with mean 6 and variance 6."""


def multinomial(board, games=QUADRILLION, seed=0, **options):
    return simulate(board, games, seed, method="multinomial", **options)


def assert_standard_normal(z):
    assert abs(np.mean(z)) < 4 / math.sqrt(len(z))
    assert abs(np.std(z) - 1) < 4 / math.sqrt(2 * len(z))
    assert kstest(z, norm.cdf).pvalue > UNLIKELY


def assert_follows(values, law):
    """Whole numbers, each spread over its step of the law's distribution, should be uniform."""
    spread = np.random.default_rng(0).random(len(values))
    uniform = law(values - 1) + spread * (law(values) - law(values - 1))
    assert kstest(uniform, "uniform").pvalue > UNLIKELY


def draws(count, chances, size=100_000):
    rows, chances = Rows.even(size, len(chances)), np.tile(np.array(chances, float), size)
    made = split(np.random.default_rng(1), np.full(size, count), rows, chances).reshape(size, -1)
    assert (made.sum(axis=1) == count).all()
    return made.T


@pytest.mark.parametrize("count", [10**9, 10**12, QUADRILLION])
def test_huge_counts_split_with_the_right_spread(count):
    chances = [1 / 2, 1 / 3, 1 / 6]
    for made, chance in zip(draws(count, chances), chances, strict=True):
        assert_standard_normal((made - count * chance) / math.sqrt(count * chance * (1 - chance)))


@pytest.mark.parametrize("count", [1, 7, 100, 5000])
def test_small_counts_split_as_binomials(count):
    for made, chance in zip(draws(count, [0.7, 0.2, 0.1]), [0.7, 0.2, 0.1], strict=True):
        assert_follows(made, binom(count, chance).cdf)


@pytest.mark.parametrize(("count", "chance"), [(39, 0.5), (41, 0.5), (300, 0.2), (10**12, 3e-11)])
def test_each_value_has_its_binomial_chance(count, chance):
    size, law = 10**6, binom(count, chance)
    low, high = law.ppf([1e-4, 1 - 1e-4]).astype(int)
    seen = np.bincount(draws(count, [chance, 1 - chance], size)[0].clip(low, high))[low:]
    expected = size * np.diff([0, *law.cdf(range(low, high)), 1])
    assert chisquare(seen, expected).pvalue > UNLIKELY


def test_the_draws_need_nothing_of_numpy_but_its_bits(shipped, monkeypatch):
    """Stored games rest on these counts, which NumPy 2.4 and 2.5 both give."""

    class Changed(np.random.Generator):
        multinomial = binomial = None

    multinomial(COIN, 1)  # Numba must meet the real class first
    monkeypatch.setattr(np.random, "Generator", Changed)
    run = multinomial(shipped("milton-bradley"), 10**9, seed=1)
    assert (run.rolls, len(run.counts)) == (36_193_501_580, 503)


@pytest.mark.parametrize("chance", [3e-17, 1.5e-16, 2e-15, 1e-13])
def test_a_tiny_chance_is_neither_lost_nor_rounded(chance):
    _, never, rare = draws(QUADRILLION, [1 - chance, 0, chance])
    assert not never.any()
    assert_follows(rare, poisson(QUADRILLION * chance).cdf)


def test_over_many_seeds_z_chi_squared_and_the_longest_game_are_as_theory_says():
    runs, exact = [multinomial(COIN, seed=seed) for seed in range(200)], analyse(COIN)
    assert {(run.games, run.capped) for run in runs} == {(QUADRILLION, 0)}
    assert all(run.rolls == run.counts.astype(object) @ range(len(run.counts)) for run in runs)
    assert_standard_normal([(run.mean - 6) / math.sqrt(6 / QUADRILLION) for run in runs])
    p_values = [compare(exact, run, 10_000).p_value for run in runs]
    assert kstest(p_values, "uniform").pvalue > UNLIKELY
    longest = np.array([len(run.counts) - 1 for run in runs])
    assert_follows(longest, lambda n: np.exp(QUADRILLION * np.log1p(-binom.cdf(2, n, 0.5))))


@pytest.mark.parametrize("rules", [{}, {"extra_roll_on": 6, "three_in_a_row": "cancel"}])
def test_a_quadrillion_games_agree_with_the_chain(shipped, rules):
    board = shipped("milton-bradley").with_rules(**rules)
    run = multinomial(board)
    agreement = compare(analyse(board), run, 10_000)
    assert (run.games, run.capped, run.method) == (QUADRILLION, 0, "multinomial")
    assert max(map(abs, [agreement.z, *agreement.jump_z.values()])) < 4.5
    assert agreement.p_value > UNLIKELY


def test_a_model_is_played():
    game = explore(start=0, moves=lambda n: [(0.25, n + 1), (0.75, n)], won=lambda n: n == 2)
    assert multinomial(game).mean == pytest.approx(8, abs=1e-6)


def test_it_is_one_shard_and_never_mixed_with_rolls():
    run = multinomial(COIN, 1000)
    assert run == multinomial(COIN, 1000, shard_games=7, threads=2) != multinomial(COIN, 1000, 1)
    assert "multinomial" in repr(run)
    with pytest.raises(ValueError, match="by multinomial and by rolls"):
        run + simulate(COIN, 1000)


def test_totals_past_64_bits_are_kept_and_stored(tmp_path):
    board = Board(3, {1: 0}, {"die": {1: 10**5, 2: 1}, "finish": "overshoot"})
    uses = multinomial(board, turn_cap=11_000).jump_uses[1]
    assert uses == pytest.approx(QUADRILLION * 10**5 * -math.expm1(-0.11), rel=1e-3)
    assert uses > 2**63

    plan = {"seed": 1, "shard_games": QUADRILLION, "turn_cap": 100, "method": "multinomial"}
    file = ShardFile(0, QUADRILLION)
    run, _ = play_shards(COIN, file, plan)
    run = type(run)(run.counts, 0, 0, {}, uses, run.method)
    write_shards(tmp_path / file.name, run, COIN, plan, "")
    assert merge_shards([tmp_path / file.name], COIN, plan)[0].rolls == uses
    with pytest.raises(InputError, match="method multinomial, not rolls"):
        merge_shards([tmp_path / file.name], COIN, {"seed": 1})


def test_games_from_numpys_draws_stay_in_use_under_their_own_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = {"seed": 1, "shard_games": QUADRILLION, "turn_cap": 10_000, "method": "multinomial"}
    old_key, others = digest([COIN.game(), plan], 20), multinomial(COIN, 1000, seed=2)
    path = STORE / old_key / ShardFile(0, 1000).name
    write_shards(path, others, COIN, plan, "")
    facts = {name: fact for name, fact in read_facts(path).items() if name != "draws"}
    write_table(path, read_arrow(path), **facts | {"probe": "of other draws"})
    assert store_key(COIN, plan) != old_key
    assert folders_by_key([])[store_key(COIN, plan)] == [path.parent]
    run, note, _ = merge_shards([path], COIN, plan)
    assert (run, "NumPy's draws" in note) == (others, True)


@pytest.mark.parametrize(("name", "value"), [("method", "fast"), ("method", None), ("stream", 3)])
def test_bad_arguments_are_named(name, value):
    with pytest.raises(InputError, match=f"{name} is .*; use"):
        simulate(COIN, 10, **{name: value})
