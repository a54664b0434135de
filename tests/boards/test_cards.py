"""Cards, starts and setbacks on boards that can be solved by hand."""

from dataclasses import replace
from fractions import Fraction

import pytest

from ladderlab import (
    Board,
    InputError,
    analyse,
    analyse_race,
    read_board,
    solve_choices,
    write_board,
)
from ladderlab.simulation.record import record_games

DRAW = "squares: 12\nspecial: {5: {draw: luck}}\ncards:\n  luck:\n"


def test_a_deck_by_hand():
    # From 1: a card wins at once, or twice as often sends back to 0. So E = 1 + 2E/3.
    deck = [{"move": 2, "label": "Home"}, {"count": 2, "move": -1}, {"count": 0, "move": -9}]
    board = Board(3, rules={"die": [1]}, special={1: {"draw": "luck"}}, cards={"luck": deck})
    exact = analyse(board)
    assert exact.fractions[0] == Fraction(3)
    assert (exact.setbacks, exact.worst_setback) == pytest.approx((2, 1))


def test_a_chain_is_one_setback_and_a_bounce_is_none():
    board = Board(5, {4: 3, 3: 0}, {"die": [4, 5], "chain_jumps": True, "finish": "bounce"})
    assert (analyse(board).setbacks, analyse(board).worst_setback) == pytest.approx((1, 4))
    assert analyse(board.with_jumps({})).worst_setback == 0


def test_the_first_seat_plays_alone_and_a_captured_token_loses_its_head_start():
    board = Board(4, rules={"die": [1], "starts": [1, 2], "capture": True})
    assert analyse(board).mean == 3
    assert analyse_race(board.with_rules(capture=False), 3).seat_wins.tolist() == [0, 1, 0]
    assert record_games(board, 2, 1, 0)["before"].tolist() == [1, 0, 2, 1, 3]


def test_best_play_begins_on_the_starts():
    board = Board(4, rules={"dice": [[1], [0, 1]], "starts": [1, 2]})
    best = solve_choices(board)
    assert (best.mean, best.race.win_probability) == pytest.approx((3, 0))


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_cards_and_starts_are_written_whole(tmp_path, suffix):
    cards = {"luck": [{"count": 2, "hold": [1, 6], "label": "1e3"}, {}], "7": [{"go_to": 3}]}
    board = Board(9, {}, {"starts": [0, 2]}, "Cards", special={4: {"draw": "luck"}}, cards=cards)
    write_board(board, path := tmp_path / f"cards{suffix}")
    assert read_board(path).as_dict() == board.as_dict()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DRAW + "  - {move: 2}\n  - {mvoe: 1}", "line 6.*did you mean 'move'"),
        (DRAW + "  - {move: -6}", "card drawn on square 5 sends a token to -1"),
        (DRAW + "  - {draw: luck}", "line 5.*cannot draw another"),
        (DRAW + "  - {safe: true}", "line 5.*cannot be 'safe'"),
        (DRAW + "  - {count: 0, move: 1}", "has 0 cards"),
        (DRAW + "  - {go_to: 5}\nrules: {chain_jumps: true}", "5 -> 5 chain in a cycle"),
        (DRAW + "  - {move: 1}\nladders: {5: 9}", "starts a jump"),
        (DRAW.replace(" luck:", " lick:") + "  - {move: 1}", "line 2.*did you mean 'lick'"),
        ("squares: 12\ncards: [{move: 1}]", "line 2.*each deck's name"),
        ("squares: 12\nrules: {starts: [0, 12]}", "line 2.*starts 12 is not before the end"),
    ],
)
def test_a_wrong_deck_or_start_is_explained(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        read_board(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    ("text", "remark", "use"),
    [
        (
            "cards: {luck: [{move: 1}]}",
            "the deck 'luck' does nothing without a square that draws from it",
            {"special": {5: {"draw": "luck"}}},
        ),
        (
            "rules: {extra_roll_on: [6, capture], meeting: block}",
            "an extra roll on capture does nothing without 'meeting: capture'",
            {"rules": {"extra_roll_on": [6, "capture"], "meeting": "capture"}},
        ),
    ],
)
def test_a_part_that_does_nothing_is_remarked_on_until_it_has_a_use(tmp_path, text, remark, use):
    (tmp_path / "idle.yaml").write_text(f"squares: 12\nladders: {{2: 9}}\n{text}")
    board = read_board(tmp_path / "idle.yaml")
    assert board.assumed == ("only ladders, which may be half a board", remark)
    assert Board.from_dict(board.as_dict()).assumed == board.assumed
    assert replace(board, **use).assumed == board.assumed[:1]
