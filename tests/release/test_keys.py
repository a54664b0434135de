"""Stored games are found by their keys, so no key may ever change."""

from pathlib import Path

import pytest

from ladderlab import Board, InputError, Rules
from ladderlab.boards.rules import RULE_NAMES
from ladderlab.boards.special import Effects
from ladderlab.pyrat.tournaments.spec import MAZE_IN_KEY, MazeKind
from ladderlab.workflow.race_shards import store_races
from ladderlab.workflow.store import ShardFile, store_key
from ladderlab.workflow.study import Study

EFFECTS = {
    2: {"miss_turns": 2, "roll_again": True, "hold": [1, 2]},
    3: {"move": -1, "hold": "rescue"},
    4: {"repeat_move": True},
    5: {"go_to": [1, 9]},
}
DRAWS = {6: {"draw": "luck"}}
CARDS = {"luck": [{"count": 2, "move": 3, "label": "A tail wind"}, {}], "unused": [{"move": 1}]}
HOUSE = {"start": 1, "finish": "bounce", "die": "2d3", "chain_jumps": True, "enter_on": [3, 4]}
HOUSE |= {"extra_roll_on": "doubles", "three_in_a_row": "restart", "restart_square": 2}
TOKENS = {"tokens": 2, "stack": True, "entry": "first_square", "extra_roll_on": [6, "capture"]}
SAFE = {6: {"safe": True}}
BOARDS = {
    "5588635b7f2b5b127271": Board(12, {2: 7, 10: 4}),
    "6cfb5392507295f91dd9": Board(12, rules={"meeting": "capture"}),
    "919b831f99a7ea63bbdb": Board(12, rules=HOUSE | {"meeting": "swap", "throws": {1: {"1+2": 8}}}),
    "8b8033f9fbd94b1156e2": Board(12, rules={"dice": [2, {1: 1, 4: 2}], "optional_ladders": True}),
    "0c0f9e858b27738ed8fb": Board(12, rules={"ladder_chance": "1/3"}, goal=11, special=EFFECTS),
    "1a626ceaf9ea66864655": Board(12, rules={"starts": [0, 1]}, special=DRAWS, cards=CARDS),
    "3f0bfab9af5cffe5ee27": Board(12, rules=TOKENS, special=SAFE, paths=[[1, 6, 12], [2, 6, 12]]),
}
CONFIGS = {
    "stream: 1": ("2465caf35b3303d8d3dc", "09fd6bb982f3cd0072ab"),
    "stream: 2": ("2465caf35b3303d8d3dc", "0f0bd197caa5f2bc2197"),
    "": ("2465caf35b3303d8d3dc", "0f0bd197caa5f2bc2197"),
    "method: multinomial\nturn_cap: 99\nshard_races: 7\nmax_players: 3\nstream: 2": (
        "dfaacef3c3a3e6b7d839",
        "497e151093063883f67c",
    ),
}


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config").mkdir()
    Path("config/small.yaml").write_text("squares: 12\nladders: {2: 7}\nsnakes: {10: 4}")

    def read(settings):
        Path("config/config.yaml").write_text(f"boards: [small.yaml]\n{settings}")
        return Study()

    return read


def test_the_key_of_each_rule_and_effect_is_pinned():
    assert [store_key(board, {}) for board in BOARDS.values()] == list(BOARDS)


def test_only_the_cards_in_play_are_in_the_key():
    cards = {"luck": [{"count": 2, "move": 3}, {"label": "Nothing happens"}]}
    board = Board(12, rules={"starts": [0, 1]}, special=DRAWS, cards=cards)
    assert BOARDS[store_key(board, {})] == board


def test_every_rule_effect_and_maze_setting_is_in_a_pinned_key():
    assert set(MAZE_IN_KEY) == set(MazeKind.model_fields)  # pinned in test_second_folder.py
    assert set(RULE_NAMES) == {*Rules.model_fields, "capture"}
    assert {name for board in BOARDS.values() for name in board.game()["rules"]} == set(RULE_NAMES)
    pinned = {
        name for effects in (*EFFECTS.values(), *DRAWS.values(), *SAFE.values()) for name in effects
    }
    assert pinned == set(Effects.model_fields)


@pytest.mark.parametrize("settings", CONFIGS)
def test_the_keys_of_games_and_races_are_pinned(study, settings):
    planned = study(settings)
    assert (planned.store_key("small"), planned.race_key("small")) == CONFIGS[settings]


def test_the_races_of_several_tokens_are_keyed_by_their_policies(study):
    def key(policies, most=4):
        Path("config/config.yaml").write_text(
            f"boards: [{{board: ludo, policies: {policies}}}]\nmax_players: {most}"
        )
        return Study().race_key("ludo")

    assert key([]) == key(["greedy", "greedy"], 11) == "f51ac757996e597a1d4f"
    assert len({key([]), key(["random"]), key(["greedy", "random"]), key([], 3)}) == 4


def test_capture_is_one_rule_with_two_spellings():
    assert Rules(capture=True) == Rules(meeting="capture") == Rules(capture=True, meeting="Capture")
    assert Rules(meeting="swap").changed(capture=False) == Rules(meeting="swap")
    assert Rules(meeting="swap").changed(capture=True).changed(capture=False) == Rules()
    with pytest.raises(InputError, match="disagree"):
        Rules(capture=False, meeting="capture")


@pytest.mark.parametrize("cap", ["", "turn_cap: 500"])
def test_races_of_stream_1_stay_in_use_until_a_stream_is_named(study, cap):
    few = "max_players: 2\nraces: 20\n"
    before = study(f"{few}stream: 1\n{cap}")
    (path,) = map(Path, before.race_files("small"))
    store_races(path, before.board("small"), ShardFile(0, 20), before.race_settings)
    assert path in study(few).stored_files()
    assert str(path) not in study(few).race_files("small")
    assert path not in study(f"{few}stream: 2").stored_files()
    assert study(f"{few}stream: 1").race_files("small") == [str(path)]
