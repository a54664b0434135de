"""The compiled scores against the exact solver, which shares none of their algebra."""

import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import rules

from ladderlab import InputError, analyse
from ladderlab.analysis.measures import MEASURES
from ladderlab.design.brief import Brief
from ladderlab.design.judging import judge
from ladderlab.design.kernels import Heat
from ladderlab.design.placement import new_placement
from ladderlab.design.random_boards import first_board
from ladderlab.design.searchers import CompiledSearcher
from ladderlab.exact.durations import Race

AIMS = [
    {"targets": {"mean": 12}},
    {"targets": {"std": 9}},
    {"targets": {"mean": 12, "std": 3}, "weights": {"std": 0.3}},
    {"targets": {"median": 11.3}, "at_least": {"p90": 40}},
    {"targets": {"minutes": 4}, "players": 3},
    {"minimise": "minutes_p90", "players": 2, "at_least": {"mean": 15}},
    {"targets": {"minutes": 4}, "at_least": {"minutes_p50": 3}, "players": [2, 4]},
    {"targets": {"setbacks": 2}, "minimise": "worst_setback"},
    {"targets": {"seat_gap": 0.1, "minutes_p50": 3}, "players": [2, 3]},
]
CLIMBS = st.sampled_from([1, 1, "1/3"])
CARDS = {"cards": {"luck": [{"move": -2}, {"miss_turns": 1}, {"go_to": [1, 9]}]}}
CARDS["special"] = {6: {"draw": "luck"}}


def searcher_at_random(brief, seed):
    stream = np.array([seed], np.uint64)
    searcher = CompiledSearcher(brief, stream)
    searcher.go_to(first_board(brief, new_placement(brief), stream))
    return searcher


def exact_loss(brief, board):
    """The kernels time turns. Steering scales those to rolls, as `test_races.py` checks."""
    with patch.object(Race, "rolls", property(lambda race: race.turns)):
        return judge(brief, board).loss


@pytest.mark.parametrize("aim", AIMS)
@given(st.data(), st.integers(12, 24), st.integers(0, 2**32), st.booleans())
def test_scores_match_the_exact_solver_under_any_rules(aim, data, squares, seed, loose):
    house = data.draw(rules(squares)) | {"capture": False, "ladder_chance": data.draw(CLIMBS)}
    assume(house["three_in_a_row"] != "cancel" or house["extra_roll_on"] is None)
    limits = {"jumps": [1, 4], "span_rows": False, "shared_ends": loose, "first_and_last": loose}
    pinned = data.draw(st.sampled_from([{}, {3: 7}, {3: 9, 9: 5}]))
    house["starts"] = data.draw(st.sampled_from([[house["start"]], [0, 2, 4], [5, 1]]))
    cards = {} if house["chain_jumps"] else data.draw(st.sampled_from([{}, CARDS]))
    brief = Brief(squares=squares, rules=house, pinned=pinned, **limits, **aim, **cards)
    assume(analyse(brief.frame).mean < 1000)
    try:
        searcher = searcher_at_random(brief, seed)
    except InputError:
        assume(False)
    for stretch in (searcher.anneal(60, Heat(1, 1, 1, 5)), searcher.polish(200)):
        assert stretch.best_loss == pytest.approx(exact_loss(brief, stretch.best), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", MEASURES)
@settings(max_examples=12)
@given(st.data(), st.integers(12, 24), st.integers(0, 2**32))
def test_excitement_matches_the_exact_solver_under_any_rules(name, data, squares, seed):
    house = data.draw(rules(squares)) | {"capture": False, "ladder_chance": data.draw(CLIMBS)}
    assume(house["three_in_a_row"] != "cancel" or house["extra_roll_on"] is None)
    # The kernel takes the turns that are lost from the board without its jumps.
    assume(name != "waiting_share" or house["finish"] != "bounce" or not house["extra_roll_on"])
    aim = {"targets": {name: 0.3, "minutes": 3}, "weights": {"minutes": 0.1}}
    brief = Brief(squares=squares, rules=house, jumps=[1, 4], span_rows=False, **aim)
    assume(analyse(brief.frame).mean < 1000)
    stretch = searcher_at_random(brief, seed).anneal(30, Heat(1, 1, 1, 5))
    assert stretch.best_loss == pytest.approx(exact_loss(brief, stretch.best), abs=2e-4)


def test_rounding_does_not_build_up_over_thousands_of_updates():
    brief = Brief(targets={"mean": 45, "std": 50})
    searcher = searcher_at_random(brief, 1)
    assert searcher.anneal(50_000, Heat(5, 1, 5, 0)).climbed > 3000
    stretch = searcher.anneal(0, Heat(5, 1, 5, 0))
    assert stretch.best_loss == pytest.approx(exact_loss(brief, stretch.best), abs=1e-8)


def test_a_move_into_a_trap_is_never_taken_even_if_long_games_are_wanted():
    # With a die of two, any two snakes side by side are a wall.
    brief = Brief(squares=16, rules={"die": 2}, ladders=0, snakes=[2, 4], maximise="mean")
    stretch = searcher_at_random(brief, 1).anneal(20_000, Heat(1, 1, 1, 0))
    assert math.isfinite(exact_loss(brief, stretch.best))
    assert stretch.best_loss == pytest.approx(exact_loss(brief, stretch.best))


def test_uphill_moves_are_taken_more_often_when_hot_and_never_when_frozen():
    brief = Brief(targets={"mean": 45})
    stretches = [searcher_at_random(brief, 1).anneal(5000, Heat(t, 1, 10, 0)) for t in (10, 0.3, 0)]
    hot, mild, frozen = (stretch.climbed / stretch.uphill for stretch in stretches)
    assert hot > mild > frozen == 0


def test_the_polish_finds_the_best_single_jump():
    brief = Brief(squares=20, jumps=1, span_rows=False, targets={"mean": 12.345})
    pairs = [(a, b) for a in range(2, 20) for b in range(2, 20) if a != b]
    least = min(abs(analyse(brief.frame.with_jumps({a: b})).mean - 12.345) for a, b in pairs)
    assert searcher_at_random(brief, 1).polish(1600).best_loss == pytest.approx(least)
