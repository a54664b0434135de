from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from strategies import boards

from ladderlab import analyse, simulate
from ladderlab.analysis.agreement import compare
from ladderlab.analysis.simulation_tables import simulation_tables
from ladderlab.workflow.tables import write_table
from ladderlab.workflow.verifying import verify


@given(boards())
@settings(max_examples=150)
def test_the_kernels_agree_with_the_chain_under_any_rules(board):
    assert compare(analyse(board), simulate(board, 50_000, seed=3, turn_cap=300), 300).agrees


@pytest.fixture(scope="module")
def berry(shipped):
    board = shipped("milton-bradley")
    return analyse(board), simulate(board, 10**6, seed=1)


def test_a_fair_run_has_ordinary_statistics(berry):
    agreement = compare(*berry, 10_000)
    assert agreement.agrees
    assert max(map(abs, [agreement.z, *agreement.jump_z.values()])) < 5
    assert 150 < agreement.degrees_of_freedom < 300


def test_two_machines_tests_of_a_quadrillion_games_are_verified(shipped, tmp_path):
    board = shipped("store")
    run = simulate(board, 10**15, method="multinomial")
    for machine, rounding in (("here", 1), ("there", 1 - 4e-15), ("wrong", 1 - 1e-9)):
        exact = analyse(board)
        exact.pmf[:] *= rounding
        exact._chain.turns_left[:] *= rounding
        table = simulation_tables(exact, run, None, "")["simulation"]
        write_table(tmp_path / machine / "simulation.parquet", table)
    assert not verify(tmp_path / "here", tmp_path / "there", 1e-9).differences
    assert verify(tmp_path / "here", tmp_path / "wrong", 1e-9).differences


def test_a_turn_counter_one_too_high_is_caught(berry):
    exact, run = berry
    assert not compare(exact, replace(run, counts=np.append(0, run.counts)), 10_000).agrees


def test_a_wrong_shape_with_the_right_mean_is_caught(berry):
    exact, run = berry
    counts = run.counts.copy()
    counts[19:22] += [2000, -4000, 2000]
    agreement = compare(exact, replace(run, counts=counts), 10_000)
    assert abs(agreement.z) < 5
    assert not agreement.agrees


def test_a_miscounted_jump_is_caught(berry):
    exact, run = berry
    uses = run.jump_uses | {87: int(run.jump_uses[87] * 1.02)}
    assert not compare(exact, replace(run, jump_uses=uses), 10_000).agrees


def test_capped_games_are_compared_with_the_capped_distribution(berry):
    exact, _ = berry
    run = simulate(exact.board, 10**6, seed=1, turn_cap=30)
    assert run.capped / run.games == pytest.approx(1 - 0.51849, abs=0.003)
    assert abs(compare(exact, run, 30).z) < 5
