"""Edits, and the figures that follow them."""

import contextlib
import json
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladderlab import (
    Board,
    analyse,
    analyse_excitement,
    analyse_race,
    read_board,
    solve_choices,
)
from ladderlab.base.errors import InputError
from ladderlab.boards.rules import RULE_NAMES
from ladderlab.boards.special import Effects
from ladderlab.editor import answers
from ladderlab.editor.answers import shading
from ladderlab.editor.boxes import BOXES
from ladderlab.editor.designing import DesignGoal, brief_for
from ladderlab.editor.edits import _EDITS, RaceSettings, Snapshot, described, edited
from ladderlab.editor.view import board_view

SMALL = Board(20, {3: 11, 11: 15, 18: 6}, labels={3: "Helped"})
ODD = Board(
    30,
    rules={"die": {1: 1, 2: 40, 6: 3}, "ladder_chance": "1/3", "enter_on": [1, 6]},
    special={4: {"go_to": [1, 9]}, 7: {"hold": [1, 6], "miss_turns": 2}, 9: {"move": -3}},
)


def test_a_moved_jump_takes_its_pin_and_label_along():
    moved = edited(
        Snapshot(SMALL, frozenset({3})), {"kind": "jump", "start": 4, "end": 11, "replacing": 3}
    )
    assert moved.board.jumps == {4: 11, 11: 15, 18: 6}
    assert (moved.pinned, moved.board.labels) == ({4}, {4: "Helped"})
    assert edited(moved, {"kind": "clear"}).board.jumps == {4: 11}
    assert not edited(moved, {"kind": "remove", "start": 4}).pinned


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"kind": "jump", "start": 18, "end": 2}, "18 already starts a snake to 6"),
        ({"kind": "jump", "start": 5, "end": 5}, "goes nowhere"),
        ({"kind": "jump", "start": 5, "end": 21}, "21 is off the board"),
        ({"kind": "squares", "value": "16"}, "18 is off the board"),
        ({"kind": "effect", "square": 3, "name": "move", "value": "2"}, "starts a jump"),
        ({"kind": "effect", "square": 20, "name": "roll_again", "value": True}, "is the goal"),
        ({"kind": "rule", "name": "extra_roll_on", "value": "doubles"}, "cannot throw doubles"),
    ],
)
def test_an_illegal_edit_is_refused_with_its_reason(edit, reason):
    with pytest.raises(InputError, match=reason):
        edited(Snapshot(SMALL), edit)


@pytest.mark.parametrize(
    "board", [ODD, *map(read_board, ["goose", "efron", "ur", "ludo"])], ids=repr
)
def test_what_a_box_shows_can_be_typed_back(board):
    view = board_view(Snapshot(board))
    boxes = [
        {"kind": "rule", "name": name, "value": value} for name, value in view["rules"].items()
    ]
    boxes += [
        {"kind": "effect", "square": square, "name": name, "value": value}
        for square, effects in view["effects"].items()
        for name, value in effects.items()
    ]
    for box in boxes:
        if box["value"] != "":
            assert edited(Snapshot(board), box).board == board, box


_TYPED = st.sampled_from(
    ["", "2d6", "1, 6", "[1", "{a: 1}", "-3", "1e999", "rescue", "ring", "own", "\ud800"]
)
_ANY = st.one_of(st.integers(-2, 22), _TYPED, st.sampled_from([None, True, 2.5, math.nan, [], {}]))
_NAMES = st.sampled_from(
    [*RULE_NAMES, "move", "go_to", "hold", "miss_turns", "draw", "safe", "players", "self"]
)
_FIELDS = dict.fromkeys(("start", "end", "square", "value", "deck"), _ANY)
_CARD = st.dictionaries(_NAMES | st.sampled_from(["count", "label"]), _ANY, max_size=2)


@settings(max_examples=300)
@given(
    st.fixed_dictionaries(
        {"kind": st.sampled_from(sorted(_EDITS)), "name": _NAMES, **_FIELDS},
        optional={"replacing": _ANY, "index": _ANY, "values": _CARD | _ANY},
    )
)
def test_any_edit_is_refused_or_gives_a_board_that_can_be_kept_and_shown(edit):
    snapshot = Snapshot(SMALL)
    with contextlib.suppress(InputError):
        snapshot = edited(snapshot, edit)
        assert described(Snapshot(SMALL), edit)
    assert Snapshot.from_json(snapshot.as_json()) == snapshot
    json.dumps(board_view(snapshot), ensure_ascii=False).encode()


@pytest.mark.parametrize(
    "board",
    [SMALL, SMALL.with_rules(chain_jumps=True, extra_roll_on=6), SMALL.with_rules(die=[2])],
    ids=repr,
)
@pytest.mark.parametrize(
    ("fixed", "moving_start", "replacing"), [(3, False, 3), (6, True, 18), (15, False, None)]
)
def test_each_shade_is_the_mean_of_the_board_after_that_drop(board, fixed, moving_start, replacing):
    outcomes = shading(board, fixed, moving_start, replacing)["outcomes"]
    assert len(outcomes) == 21
    for square, outcome in enumerate(outcomes):
        start, end = (square, fixed) if moving_start else (fixed, square)
        drop = {"kind": "jump", "start": start, "end": end, "replacing": replacing}
        try:
            mean = analyse(edited(Snapshot(board), drop).board).mean
        except InputError as error:
            assert outcome == str(error)
        else:
            assert outcome == (pytest.approx(mean) if math.isfinite(mean) else None)


WALL = {square: square - 30 for square in range(54, 60)}


@pytest.mark.parametrize(
    ("board", "causes", "words"),
    [
        (Board(100, WALL), [*WALL], "never be finished. The snakes on 54 to 59 block the way"),
        (Board(100, WALL, {"dice": [4, 6]}), [*WALL], "The snakes on 54 to 59 block"),
        (Board(100, WALL, {"extra_roll_on": 6}), [*WALL], "The snakes on 54 to 59 block"),
        (Board(100, WALL | {2: 70}), [*WALL], "of games end. The snakes on 54 to 59 block"),
        (Board(6, {3: 1, 4: 2}, {"die": 2}), [3, 4], "The snakes on 3 and 4 block"),
        (Board(9, {9: 2}), [9], "The snake on 9 blocks"),
        (Board(30, rules={"die": "2d6"}), [29], "No roll can move a player from square 29."),
        (Board(30, rules={"enter_on": 9}), [0], "No roll can move a player from the start."),
        (read_board("goose"), [31, 52], "alone. A player waits for rescue on 31 and 52."),
    ],
    ids=repr,
)
def test_a_board_that_may_not_end_has_its_cause_named_and_marked(board, causes, words):
    found = answers.length(board, RaceSettings())
    assert found["causes"] == causes and words in found["warning"]


@pytest.mark.parametrize("board", [Board(100, WALL | {2: 70}), read_board("goose")], ids=repr)
def test_no_figure_of_a_board_that_may_not_end_is_a_dash(board):
    two = RaceSettings(players=2)
    length, race = answers.length(board, two), answers.race(board, two)
    assert not re.search("[–∞]|nan", json.dumps([length, race], ensure_ascii=False))
    assert length["mean"] == f"{analyse(board).mean_if_finished:.2f}" and length["p90"] == "never"
    assert race["most"].endswith("in the games that end.")


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("setting", "players", "13"), "“Players” cannot be 13; give a whole number from 1 to 12,"),
        (("setting", "seconds_per_turn", ""), "“Seconds a roll” cannot be empty; give a time"),
        (("effect", "miss_turns", "-1"), "“misses turns” cannot be -1; give a whole number"),
        (("rule", "die", "[1"), "“Die” cannot be [1; give its sides, such as 6"),
        (("rule", "dice", "6"), "“Dice to choose from” cannot be 6; give two dice or more"),
        (("rule", "extra_roll_on", "doubles"), "set “Die” to several, such as 2d6"),
        (("rule", "restart_square", "40"), "“Sent back to square” 40 is not before the end"),
        (("effect", "go_to", "3"), "“moves on, or back” and “goes to square” both move"),
        (("rule", "starts", "0, x"), "“Head starts” cannot be 0, x; give a square for each"),
        (("rule", "tokens", "16"), "“Tokens each” cannot be 16; give a whole number from 1 to 15"),
        (("columns", "", "50"), "“Columns”: 50 columns; use 1 to 30. It takes a whole number,"),
    ],
)
def test_a_refusal_names_the_box_and_gives_an_example(edit, words):
    with pytest.raises(InputError, match=re.escape(words)):
        edited(Snapshot(ODD), dict(zip(("kind", "name", "value"), edit, strict=True), square=9))


def test_the_designers_refusals_name_its_boxes():
    with pytest.raises(InputError, match="“Snakes in all” cannot be -1; give a whole number"):
        DesignGoal.typed({"target": "15", "snakes": "-1"})
    with pytest.raises(InputError, match=r"^“Aim for”: no game is shorter"):
        brief_for(Snapshot(), DesignGoal(target=0.1))
    with pytest.raises(InputError, match="“Snakes' length” cannot be 9 to 3; give the least"):
        DesignGoal.typed({"target": "15", "snake_length": "9 to 3"})
    with pytest.raises(InputError, match="back 22, and “Squares lost at once” is at most 9"):
        brief_for(Snapshot(Board(100, {30: 8}), {30}), DesignGoal(target=9, worst_setback=9))
    with pytest.raises(InputError, match="the designer cannot take a board with 'paths'"):
        brief_for(Snapshot(Board(3, paths=[[1, 3], [2, 3]])), DesignGoal(target=9))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("squares", "", "30"), "the paths end on 21; change both in the board's file"),
        (("rule", "meeting", "swap"), "to swap has no plain meaning with “Tokens each” set to 7"),
        (("rule", "starts", "0, 1"), "“Head starts” has no plain meaning"),
    ],
)
def test_what_has_no_meaning_on_ur_is_refused_plainly(edit, words):
    with pytest.raises(InputError, match=words):
        edited(Snapshot(read_board("ur")), dict(zip(("kind", "name", "value"), edit, strict=True)))


def test_a_decks_squares_follow_it_and_keep_their_other_effects():
    decks = {"a": [{"move": 1}], "b": [{"move": 2}]}
    start = Snapshot(Board(20, cards=decks, special={4: {"draw": "a", "miss_turns": 1}}))
    renamed = edited(start, {"kind": "deck", "deck": "a", "value": "c"}).board
    assert (list(renamed.cards), renamed.special[4].draw) == (["b", "c"], "c")
    emptied = edited(start, {"kind": "card", "deck": "a", "index": 0, "values": None}).board
    assert (list(emptied.cards), emptied.special[4].as_dict()) == (["b"], {"miss_turns": 1})
    with pytest.raises(InputError, match="already a deck 'b'"):
        edited(start, {"kind": "deck", "deck": "a", "value": "b"})
    with pytest.raises(InputError, match="sends a token to -1, which is off the board"):
        edited(start, {"kind": "card", "deck": "a", "values": {"move": "-5"}})


def test_every_rule_and_effect_has_a_box():
    assert {*RULE_NAMES, *Effects.model_fields} - BOXES.keys() == {"capture"}  # a kind of meeting
    assert BOXES["start"][0] == "Start on square" and BOXES["from"][0] == "From"


def test_the_shortest_game_is_marked_in_the_shading():
    found = shading(SMALL, 6, True, 18)
    means = {n: mean for n, mean in enumerate(found["outcomes"]) if isinstance(mean, float)}
    assert found["shortest"] == [min(means, key=means.get)]


def test_a_board_with_choices_is_played_as_well_as_can_be():
    board = SMALL.with_rules(dice=[2, 6])
    assert answers.length(board, RaceSettings())["mean"] == f"{solve_choices(board).mean:.2f}"


@pytest.mark.parametrize(
    ("meeting", "players", "policy", "words"),
    [("capture", 2, "best", "best chance of winning"), ("swap", 3, "greedy", "is greedy")],
)
def test_a_race_with_choices_names_its_policy(meeting, players, policy, words):
    board = Board(8, {2: 5}, {"dice": [2, 4], "meeting": meeting})
    shown, race = (
        answers.race(board, RaceSettings(players=players)),
        analyse_race(board, players, policies=policy),
    )
    assert shown["chances"] == pytest.approx(race.seat_wins) and words in shown["note"]


def test_a_simulated_race_says_so_and_its_interval_holds_the_exact_answer(monkeypatch):
    board, settings = (
        SMALL.with_rules(meeting="capture"),
        RaceSettings(players=3, seconds_per_turn=60),
    )
    turns = analyse_race(board, 3).mean_turns
    assert answers.race(board, settings)["minutes"] == f"{turns:.1f}"
    monkeypatch.setattr(answers, "MAX_EXACT_STATES", 0)
    played = answers.race(board, settings)
    assert played["method"] == "simulated" and "50,000 simulated races" in played["note"]
    figures = [played["interval"], played["most"].partition("within ")[2], *played["seats"]]
    assert all(figure.startswith("≈") and ("±" in figure or " to " in figure) for figure in figures)
    value, margin = map(float, played["interval"][1:].split("±"))
    assert abs(value - turns) < 2 * margin


def test_the_brief_keeps_any_pin_and_the_special_squares():
    board = Board(100, {2: 5, 30: 8, 40: 70}, special={9: {"miss_turns": 1}})
    brief = brief_for(
        Snapshot(board, frozenset({2, 30}), RaceSettings(players=3)), DesignGoal(target=12)
    )
    assert brief.frame == board.with_jumps({2: 5, 30: 8})
    assert (brief.players, brief.targets) == (3, {"minutes": 12})


def test_the_designer_is_asked_for_a_tidy_board_unless_the_pins_rule_one_out():
    def brief(pin, **goal):
        snapshot = Snapshot(Board(100, pin), frozenset(pin))
        return brief_for(snapshot, DesignGoal(target=12, **goal))

    assert (brief({30: 8}).tidy, brief({30: 8}).lengths) == (True, (6, 60))
    assert (brief({98: 4}).tidy, brief({98: 4}).lengths) == (True, (6, 94))
    assert (brief({2: 12}).tidy, brief({2: 12}).crossings) == (False, 2)
    assert brief({30: 8}, tidy=False).most_crossings is None
    assert brief({30: 8}, exciting=True).maximise == "lead_changes"


def test_a_jump_that_goes_takes_its_label():
    snapshot = Snapshot(Board(20, {3: 11, 18: 6}, labels={3: "Up", 7: "Rest", 18: "Down"}), {18})
    assert edited(snapshot, {"kind": "remove", "start": 18}).board.labels == {3: "Up", 7: "Rest"}
    assert edited(snapshot, {"kind": "clear"}).board.labels == {7: "Rest", 18: "Down"}
    assert brief_for(snapshot, DesignGoal(target=3)).labels == {
        7: "Rest",
        18: "Down",
    }


def test_the_excitement_of_a_crowd_is_played_and_marked():
    shown = answers.crowd(SMALL, RaceSettings(players=5))
    assert shown["method"] == "simulated" and "10,000 simulated races" in shown["note"]
    value, margin = map(float, shown["lead_changes"].removeprefix("≈").split("±"))
    assert abs(value - analyse_excitement(SMALL, 5, seed=1).lead_changes) < 2 * margin


def test_printing_says_each_time_that_a_font_is_missing():
    board = Board(4, title="\U0010fffc")  # a private letter, which no font has
    for _ in range(2):
        pdf, warning = answers.printout(board, RaceSettings(), {"form": "counters", "theme": "ink"})
        assert pdf.startswith(b"%PDF") and "no installed font has" in warning


def test_a_time_whose_interval_is_one_roll_does_not_pass_for_exact(monkeypatch):
    monkeypatch.setattr(answers, "MAX_EXACT_STATES", 0)
    three_rolls = Board(4, rules={"die": [1], "meeting": "capture", "starts": [2, 0]})
    played = answers.race(three_rolls, RaceSettings(players=2, seconds_per_turn=60))
    assert played["interval"] == "≈3.0 ± 0.1" and "within ≈3.0 ± 0.1 minutes" in played["most"]
