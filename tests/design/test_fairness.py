"""Briefs with tracks, cards, limits on setbacks, and head starts."""

from dataclasses import replace
from itertools import combinations_with_replacement, permutations

import numpy as np
import pytest
from reference_player import follow_every_race

from ladderlab import analyse, analyse_race, design_board, read_brief
from ladderlab.boards.layout import Layout
from ladderlab.design.brief import Brief
from ladderlab.design.tables import boards_in, candidates_table
from ladderlab.formats.locations import PIPELINE

QUICK = {"chains": 1, "iterations": 2000}


@pytest.mark.slow
def test_the_childrens_brief_is_met():
    brief = read_brief(PIPELINE / "config/briefs/children.yaml").changed(
        chains=1, iterations=100_000
    )
    best = design_board(brief.changed(tolerances={"minutes": 0.24}))
    board, race = best.board, analyse_race(best.board, 3)
    assert not best.misses and board.track == "winding" and len(board.special) == 5
    assert race.minutes() == pytest.approx(12, rel=0.02) and np.ptp(race.seat_wins) <= 0.01
    assert all(4 <= start - end <= 12 for start, end in board.snakes.items())
    assert all(4 <= end - start <= 25 for start, end in board.ladders.items())
    assert not set(board.rules.starts) & {*board.jumps, *board.special}

    points = Layout.of(board).points
    lines = {jump: np.linspace(*points[list(jump)], 999) for jump in board.jumps.items()}
    for jump, other in permutations(lines, 2):
        beside = [jump[0] - 1, jump[0] + 1, jump[1] - 1, jump[1] + 1]
        assert abs(lines[jump][:, None] - points[[*other, *beside]]).min() > 0.495

    offered = [best, replace(best, board=board.with_rules(starts=())), *best.runners_up]
    stored = boards_in(candidates_table(offered, {c.board: 0 for c in offered}), brief.frame)
    assert stored == [candidate.board for candidate in offered]


@pytest.mark.parametrize("meeting", ["share", "capture"])
def test_a_finished_board_gets_its_fairest_starts(meeting):
    frame = {"squares": 16, "pinned": {2: 9, 14: 6}, "jumps": 2, "players": 3}
    brief = Brief(**frame, rules={"die": 3, "meeting": meeting}, minimise="seat_gap", **QUICK)
    best, others = design_board(brief), combinations_with_replacement([0, 1, 3, 4, 5, 6], 2)
    gaps = [analyse_race(brief.frame, starts=[0, *starts]).seat_gap for starts in others]
    assert best.figures["seat_gap"] == pytest.approx(min(gaps)) and min(gaps) < gaps[0]
    wins = follow_every_race(best.board, best.board.rules.starts, 120)[0][1:]
    assert np.ptp(np.reshape(wins, (-1, 3)).sum(axis=0)) == pytest.approx(min(gaps), abs=1e-3)


def test_head_starts_are_given_only_where_needed_and_never_overrule_the_brief():
    frame = {"squares": 30, "jumps": 0, **QUICK}
    assert design_board(Brief(**frame, at_most={"seat_gap": "30%"})).board.rules.starts == ()
    fixed = design_board(Brief(**frame, at_most={"seat_gap": 0.01}, rules={"starts": 0}))
    assert fixed.board.rules.starts == (0,) and "seat_gap is 0." in fixed.misses[0]


def test_a_bound_on_setbacks_holds_against_a_wish_for_length():
    limits = {"setbacks": 2, "worst_setback": 9}
    best = design_board(Brief(squares=36, jumps=4, maximise="mean", at_most=limits, **QUICK))
    uses = analyse(best.board).jump_uses
    assert 1.8 < sum(uses[start] for start in best.board.snakes) <= 2
    assert max(start - end for start, end in best.board.snakes.items()) <= 9
