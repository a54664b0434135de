"""Briefs about races: excitement, ranges of players, tokens that meet, and special squares."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from reference_player import count_rolls

from ladderlab import InputError, analyse, analyse_excitement, analyse_race, design_board
from ladderlab.analysis.measures import MEASURES
from ladderlab.design.brief import Brief
from ladderlab.design.tables import boards_in, candidates_table, goals_table

pytestmark = pytest.mark.slow  # these searches compile kernels of their own

SMALL = {"squares": 36, "jumps": [3, 7], "chains": 1, "iterations": 3000}


def minutes(board, players, **effort):
    return analyse_race(board, players, **effort).rolls.mean * 10 / 60


@pytest.mark.parametrize("name", MEASURES)
def test_each_measure_can_be_raised_and_lowered(name):
    held = SMALL | {"targets": {"mean": 16}, "tolerances": {"mean": 1}, "keep": 1}
    low, high = (design_board(Brief(**held, **{way: name})) for way in ("minimise", "maximise"))
    assert high.figures[name] == pytest.approx(getattr(analyse_excitement(high.board), name))
    assert high.figures[name] > 1.2 * low.figures[name] and not (low.misses or high.misses)


def test_bounds_in_minutes_hold_for_each_number_of_players():
    bounds = {"at_least": {"minutes": 3}, "at_most": {"minutes": 5}}
    best = design_board(Brief(**SMALL, **bounds, players=[2, 4]))
    assert all(3 <= minutes(best.board, players) <= 5 for players in (2, 3, 4))
    assert list(goals_table(Brief(**bounds), [best]).players) == [2, 4]


def test_a_target_for_a_range_of_players_minimises_the_worst_miss():
    best = design_board(Brief(**SMALL, targets={"minutes": 5}, players=[2, 4]))
    two, four = minutes(best.board, 2), minutes(best.board, 4)
    assert best.loss == pytest.approx(max(5 - two, four - 5))
    assert 5 - two == pytest.approx(four - 5, abs=0.1) and "players, which" in best.misses[0]


@pytest.mark.parametrize("meeting", ["capture", "block"])
def test_two_players_who_meet_are_designed_for_exactly(meeting):
    aim = {"targets": {"minutes": 5}, "at_least": {"lead_changes": 3}, "keep": 1}
    best = design_board(Brief(**SMALL | {"iterations": 60_000}, **aim, rules={"meeting": meeting}))
    assert best.figures["minutes"] == pytest.approx(minutes(best.board, 2))
    assert best.figures["minutes"] == pytest.approx(5, rel=0.005) and not best.intervals
    assert analyse_excitement(best.board).lead_changes >= 3


@pytest.mark.parametrize(
    "uneven",
    [
        {"rules": {"extra_roll_on": 6}},
        {"rules": {"extra_roll_on": 6, "capture": True}},
        {"place": {"count": 4, "miss_turns": 2}},
    ],
)
def test_a_design_is_timed_by_its_rolls(uneven):
    best = design_board(Brief(**SMALL, **uneven, targets={"minutes": 5}, keep=1))
    random, races = Random(1), 2000
    rolls = [count_rolls(best.board, 2, random) for _ in range(races)]
    assert best.figures["minutes"] == pytest.approx(analyse_race(best.board, 2).minutes(), rel=1e-9)
    assert not best.misses and np.mean(rolls) == pytest.approx(
        30, abs=4 * np.std(rolls) / races**0.5
    )


def test_extra_rolls_let_minutes_pass_what_the_turns_would_allow():
    aim = {"targets": {"mean": 10, "minutes": 3}, "players": 1}
    assert Brief(**aim, rules={"extra_roll_on": [4, 5, 6]}).goals
    with pytest.raises(InputError, match="cannot reach"):
        Brief(**aim)


def test_three_who_capture_are_simulated_and_marked():
    aim = {"targets": {"minutes": 9}, "tolerances": {"minutes": 0.2}, "keep": 1}
    brief = Brief(**SMALL | {"iterations": 50_000}, **aim, rules={"capture": True}, players=3)
    brief = brief.changed(squares=42)
    best = design_board(brief)
    (low, high), exact = best.intervals["minutes"], minutes(best.board, 3)
    assert abs(exact - best.figures["minutes"]) < high - low and exact == pytest.approx(9, abs=0.2)
    assert "minutes ≈" in repr(best) and goals_table(brief, [best]).value_low[0] == low


def test_special_squares_are_placed_and_labels_stay():
    place = [{"count": 2, "miss_turns": 1, "label": "Mud"}, {"move": -3}, {"roll_again": True}]
    fixed = {"pinned": {16: 6}, "labels": {16: "Forgot to wash", 9: "Hello"}}
    brief = Brief(**SMALL, **fixed, place=place, special={20: {"hold": 6}}, targets={"mean": 20})
    best = design_board(brief)
    offered = [best, *best.runners_up]
    for board in (found.board for found in offered):
        orders = Counter((e.describe(), board.labels.get(at)) for at, e in board.special.items())
        assert orders == {
            ("miss a turn", "Mud"): 2,
            ("go back 3", None): 1,
            ("roll again", None): 1,
            ("roll 6 to leave", None): 1,
        }
        assert board.special[20].hold == 6 and fixed["labels"].items() <= board.labels.items()
        assert not {*board.jumps, *board.jumps.values()} & {9, *board.special}
    assert analyse(best.board).mean == pytest.approx(20, abs=0.1)
    stored = boards_in(candidates_table(offered, {c.board: 0 for c in offered}), brief.frame)
    assert [(b, b.labels) for b in stored] == [(c.board, c.board.labels) for c in offered]


def test_with_no_jumps_the_special_squares_are_searched():
    brief = Brief(squares=14, jumps=0, place={"count": 2, "move": -4}, maximise="mean", chains=1)
    back = {"move": -4}
    pairs = [(a, b) for a in range(4, 14) for b in range(a + 1, 14)]
    boards = [brief.changed(place=[], special=dict.fromkeys(at, back)) for at in pairs]
    most = max(analyse(each.frame).mean for each in boards)
    assert design_board(brief.changed(iterations=300_000)).figures["mean"] == pytest.approx(most)


def test_a_square_that_needs_a_rescue():
    aim = {"targets": {"minutes": 4}, "tolerances": {"minutes": 0.1}, "keep": 1}
    best = design_board(Brief(**SMALL, **aim, special={19: {"hold": "rescue"}}))
    assert best.board.has_rescue and minutes(best.board, 2) == pytest.approx(4, abs=0.1)
