"""Whole searches, judged by the exact solver and by plain counting."""

import math
from itertools import combinations

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ladderlab import Board, InputError, analyse, analyse_race, design_board, read_brief
from ladderlab.base.errors import CheckFailed
from ladderlab.design.brief import Brief
from ladderlab.design.geometry import count_crossings
from ladderlab.design.judging import judge
from ladderlab.formats.locations import PIPELINE

QUICK = {"chains": 1, "iterations": 20_000}


def shipped_brief(name):
    return read_brief(PIPELINE / "config" / "briefs" / f"{name}.yaml")


def keeps_the_published_constraints(board):
    squares = [*board.jumps, *board.jumps.values()]
    return (
        5 <= len(board.ladders) <= 10
        and 5 <= len(board.snakes) <= 10
        and len(set(squares) - {1, 100}) == len(squares)
        and all((start - 1) // 10 != (end - 1) // 10 for start, end in board.jumps.items())
    )


@pytest.mark.slow
def test_the_chaotic_board_hits_both_targets():
    best = design_board(shipped_brief("chaotic").changed(chains=1, iterations=1_000_000))
    exact = analyse(best.board)
    assert (exact.mean, exact.std) == pytest.approx((45, 50), abs=0.01)
    assert best.loss == pytest.approx(abs(exact.mean - 45) + abs(exact.std - 50))
    assert keeps_the_published_constraints(best.board) and not best.misses


@pytest.mark.parametrize(("mean", "most_std"), [(45, 9.7), (29.77, 6.1)])
def test_the_boring_board_beats_the_published_one(mean, most_std):
    brief = shipped_brief("boring").changed(targets={"mean": mean}, iterations=1_500_000)
    board = design_board(brief).board
    assert analyse(board).mean == pytest.approx(mean, abs=0.05)
    assert analyse(board).std <= most_std
    assert keeps_the_published_constraints(board)


def test_the_family_board_lasts_a_quarter_of_an_hour():
    board = design_board(shipped_brief("family").changed(chains=1, iterations=30_000)).board
    turns = analyse_race(board, 4).turns
    assert turns.mean * 10 / 60 == pytest.approx(15, abs=0.075)
    assert turns.quantile(0.9) * 10 / 60 <= 20
    assert count_crossings(board) <= 1
    assert all(11 <= abs(end - start) <= 45 for start, end in board.jumps.items())


def test_a_seed_fixes_the_board_and_more_chains_keep_the_old_ones():
    brief = Brief(targets={"mean": 40}, **QUICK)
    first = design_board(brief, seed=5)
    assert design_board(brief, seed=5) == first
    assert design_board(brief, seed=6).board != first.board
    wider = design_board(brief.changed(chains=2), seed=5)
    assert wider.traces[0] == first.traces[0] != wider.traces[1]


def test_a_chain_cools_and_accepts_fewer_uphill_moves():
    (trace,) = design_board(
        Brief(targets={"mean": 45, "std": 30}, chains=1, iterations=400_000)
    ).traces
    stages = [point for point in trace if point.phase == "anneal"]
    assert all(a.temperature > b.temperature for a, b in combinations(stages, 2))
    assert 0.1 < stages[0].acceptance < 0.5 and stages[-1].acceptance < 0.02


def test_the_boards_on_offer_differ_and_come_best_first():
    best = design_board(Brief(targets={"mean": 40}, keep=4, **QUICK))
    offered = [best, *best.runners_up]
    assert len(offered) == 4
    for one, other in combinations(offered, 2):
        assert one.loss <= other.loss
        assert len(one.board.jumps.items() ^ other.board.jumps.items()) >= 4


def test_limits_on_jumps_are_kept():
    limits = {"pinned": {1: 38, 98: 78}, "forbidden": list(range(40, 60)), "crossings": 0}
    best = design_board(Brief(targets={"median": 30}, jumps=9, lengths=[15, 40], **limits, **QUICK))
    assert analyse(best.board).median == 30
    for jumps in (found.board.jumps for found in (best, *best.runners_up)):
        assert len(jumps) == 9 and (jumps[1], jumps[98]) == (38, 78)
        assert not {*jumps, *jumps.values()} & set(range(40, 60))
        assert count_crossings(Board(100, jumps)) == 0


@pytest.mark.parametrize(
    "rules",
    [
        {"finish": "bounce", "start": 1},
        {"die": "2d6"},  # the last square but one is a trap until a snake starts there
        {"enter_on": 6, "extra_roll_on": 6, "three_in_a_row": "restart"},
        {"extra_roll_on": 6, "three_in_a_row": "cancel", "chain_jumps": True},
    ],
)
def test_house_rules(rules):
    brief = Brief(squares=36, rules=rules, jumps=[3, 6], targets={"mean": 24}, chains=1)
    board = design_board(brief.changed(iterations=1500)).board
    assert board.rules == brief.rules
    assert analyse(board).mean == pytest.approx(24, abs=0.12)


def test_two_targets_are_met_where_turns_are_often_cancelled():
    rules = {"die": 3, "extra_roll_on": 3, "three_in_a_row": "cancel"}
    brief = Brief(squares=50, rules=rules, targets={"mean": 40, "std": 20}, chains=1)
    exact = analyse(design_board(brief).board)
    assert (exact.mean, exact.std) == pytest.approx((40, 20), rel=0.005)


def test_a_board_too_large_to_compile_is_still_designed():
    brief = Brief(squares=2700, jumps=6, targets={"mean": 900}, chains=1, iterations=100)
    assert analyse(design_board(brief).board).mean == pytest.approx(900, rel=0.02)


def test_maximise_holds_the_other_quantities():
    exact = analyse(design_board(Brief(targets={"mean": 30}, maximise="std", **QUICK)).board)
    assert exact.mean == pytest.approx(30, abs=0.15) and 60 < exact.std < math.inf


def test_a_miss_is_reported_with_its_size(caplog):
    best = design_board(Brief(targets={"mean": 45, "std": 0}, tolerances={"mean": 2}, **QUICK))
    (miss,) = best.misses
    assert miss.startswith("std is") and miss.endswith(f"by {analyse(best.board).std:.3g}")
    assert miss in caplog.text


def test_a_loss_function_of_ones_own():
    brief = Brief(squares=25, jumps=3, chains=1, iterations=300)
    best = design_board(brief, loss=lambda exact: abs(sum(exact.jump_uses.values()) - 2))
    assert best.loss == abs(sum(analyse(best.board).jump_uses.values()) - 2) < 0.05


def test_a_search_keeps_blas_to_one_thread_and_then_restores_it():
    def most_threads(_=None):
        blas = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
        return max((pool["num_threads"] for pool in blas), default=1)

    with threadpool_limits(2, "blas"):
        before = most_threads()
        best = design_board(Brief(squares=12, jumps=1, chains=1, iterations=10), loss=most_threads)
        assert (best.loss, most_threads()) == (1, before)


def test_a_brief_with_only_pinned_jumps_gives_that_board():
    best = design_board(Brief(jumps=1, pinned={4: 14}, targets={"mean": 30}, **QUICK))
    assert best.board == Board(100, {4: 14}) and not best.runners_up


@pytest.mark.parametrize(
    ("values", "loss", "message"),
    [
        ({}, None, "asks for nothing"),
        ({}, lambda exact: "small", "return a number"),
        ({}, lambda exact: math.nan, "no board had a finite loss"),
        ({"lengths": 22, "minimise": "mean"}, None, "no room"),
        ({"rules": {"die": [0]}, "minimise": "mean"}, None, "sure to end"),
    ],
)
def test_a_search_that_cannot_work_says_why(values, loss, message):
    with pytest.raises(InputError, match=message):
        design_board(Brief(squares=25, jumps=3, chains=1, iterations=10, **values), loss=loss)


@pytest.mark.parametrize(
    ("jumps", "fault"),
    [
        ({4: 14}, "number"),
        ({5: 14, 30: 50}, "pinned"),
        ({4: 14, 31: 35}, "within a row"),
        ({4: 14, 30: 100}, "length"),
        ({4: 14, 30: 1}, "closed"),
        ({4: 14, 30: 14}, "one square"),
    ],
)
def test_the_final_check_catches_a_board_that_disobeys(jumps, fault):
    brief = Brief(jumps=2, pinned={4: 14}, lengths=[1, 40])
    with pytest.raises(CheckFailed, match=fault):
        judge(brief, Board(100, jumps))
