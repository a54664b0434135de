"""No race of a board with choices forgets a rule: meetings, rolls, or who leads."""

import pytest

from ladderlab import Board, InputError, analyse, analyse_excitement, analyse_race, solve_choices
from ladderlab.editor import answers
from ladderlab.editor.edits import RaceSettings
from ladderlab.exact.joint_race import pair_wins
from ladderlab.simulation.races import simulate_race

PLAIN = Board(12, {2: 7, 10: 3})
CHOICES = [{"optional_ladders": True}, {"dice": [2, 4]}]
MEETING = {f"meeting: {rule}": PLAIN.with_rules(meeting=rule) for rule in ("capture", "swap")}
MEETING["meeting: block"] = PLAIN.with_rules(meeting="block")
MEETING["hold: rescue"] = Board(12, PLAIN.jumps, special={5: {"hold": "rescue"}})


@pytest.mark.parametrize("choice", CHOICES, ids=str)
@pytest.mark.parametrize("rule", MEETING)
def test_a_race_of_lone_best_play_is_refused_by_the_rule_that_it_would_drop(rule, choice):
    best = solve_choices(MEETING[rule].with_rules(**choice))
    for race in (
        lambda game: analyse_race(game, 2),
        lambda game: analyse_race(solve_choices(game).game, 3),
        lambda game: analyse_excitement(game, 2),
        lambda game: analyse_excitement(game, 3, games=10),
        lambda game: simulate_race(game, 2, 10, seed=0),
        lambda game: pair_wins(analyse(game)),
    ):
        with pytest.raises(InputError, match=rule):
            race(best.game)
    assert analyse_race(best.game, 1).seat_wins[0] == pytest.approx(best.win_probability)


@pytest.mark.parametrize("choice", CHOICES, ids=str)
@pytest.mark.parametrize("card", [answers.race, answers.excitement, answers.crowd])
def test_the_editor_keeps_the_rule(card, choice):
    sharing, capturing = (
        card(PLAIN.with_rules(meeting=rule, **choice), RaceSettings())
        for rule in ("share", "capture")
    )
    figure = "minutes" if card is answers.race else "lead_changes"
    assert sharing[figure] != capturing[figure]


def test_the_race_of_two_with_a_choice_of_dice_keeps_the_rule():
    """Both dice always show 1, so the second seat lands on the first at once."""
    board = Board(3, rules={"dice": [[1], [1, 1]]})
    wins = {
        rule: solve_choices(board.with_rules(meeting=rule)).race.win_probability
        for rule in ("share", "capture")
    }
    assert wins == {"share": 1, "capture": 0}  # under capture, each sends the other back for ever


@pytest.mark.parametrize("choice", [{"optional_ladders": True}, {"dice": [6, [*range(1, 7)] * 2]}])
@pytest.mark.parametrize("rules", [{}, {"extra_roll_on": 6}], ids=str)
def test_a_choice_that_changes_nothing_changes_no_figure_of_a_race(rules, choice):
    """The two dice are alike, and the ladder is always worth climbing."""
    board = Board(20, {2: 16, 17: 3}, rules, special={5: {"miss_turns": 2}, 9: {"hold": [1, 2]}})
    best = solve_choices(board.with_rules(**choice))
    assert not best.declined
    for players in (1, 3):
        minutes = analyse_race(board, players).minutes()
        assert analyse_race(best.game, players).minutes() == pytest.approx(minutes)
    plain, chosen = analyse_excitement(board), analyse_excitement(best.game)
    for name in ("lead_changes", "comeback", "suspense"):
        assert getattr(chosen, name) == pytest.approx(getattr(plain, name))
