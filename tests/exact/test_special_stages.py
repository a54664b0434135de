"""Special squares and the rules that came with them, in the designer and in campaigns."""

import pytest
from pytest import approx

from ladderlab import Board, InputError, analyse, design_board, solve_choices
from ladderlab.design.brief import Brief
from ladderlab.studies.campaigns.rows import board_rows
from ladderlab.studies.campaigns.spec import Campaign
from ladderlab.studies.campaigns.work import Work

SPECIAL = {7: {"miss_turns": 2}, 11: {"go_to": [2, 20]}, 14: {"repeat_move": True}, 22: {"hold": 3}}
FRAME = {"squares": 36, "goal": 34, "pinned": {36: 25}, "special": SPECIAL, "labels": {7: "Mud"}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "iterations"), [({"extra_roll_on": [1, 6]}, 20_000), ({"ladder_chance": 0.5}, 200)]
)
def test_a_design_keeps_its_special_squares(rules, iterations):
    goals = {"targets": {"mean": 25}, "tolerances": {"mean": 0.5}, "at_most": {"p90": 70}}
    design = design_board(Brief(**FRAME, **goals, rules=rules, iterations=iterations, chains=1))
    board = design.board
    assert (board.goal, board.labels, list(board.special)) == (34, {7: "Mud"}, list(SPECIAL))
    assert not {*board.jumps, *board.jumps.values()} & {34, *SPECIAL}
    assert (analyse(board).mean, design.misses) == (approx(25, abs=0.5), ())
    assert design.traces[0][-1].best_loss == approx(design.loss, abs=1e-6)


def test_the_designer_says_what_it_cannot_do():
    with pytest.raises(InputError, match="never rescued"):
        Brief(special={7: {"hold": "rescue"}}, targets={"mean": 30})


def test_a_campaign_sweeps_the_new_rules():
    board = Board(24, {3: 9, 12: 2, 13: 4}, {"die": "2d3", "finish": "bounce"}, special=SPECIAL)
    rules = {
        "meeting": ["share", "swap"],
        "extra_roll_on": ["doubles", [2, 6]],
        "optional_ladders": [False, True],
    }
    grid = Campaign(boards={"folder": "any"}, rules=rules).rule_grid()
    rows = list(board_rows("key", board, Work(grid, [1, 2], 2000, False, 1, 10_000)))
    assert [row["status"] for row in rows] == ["ok", "ok", "ok", "not solved"] * 4
    assert {row["extra_rolls"] for row in rows} == {"doubles", "2 or 6"}
    for row, changes in zip(rows[::2], grid, strict=True):
        assert row["mean"] == approx(solve_choices(board.with_rules(**changes)).mean)
