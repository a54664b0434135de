import numpy as np
import pytest

from ladderlab import Board, analyse_race
from ladderlab.boards.layout import Layout
from ladderlab.boards.special import Effects
from ladderlab.plot.artwork.special_squares import signs_of
from ladderlab.plot.figures.occupancy import board_picture
from ladderlab.plot.printing.card import card_rows
from ladderlab.plot.printing.instructions import instructions
from ladderlab.plot.printing.printouts import pages_of

EFFECTS = {
    "draw": ("luck", "?", "draw a card from luck"),
    "miss_turns": (2, "⊘2", "miss your next 2 turns"),
    "roll_again": (True, "⚄", "roll again"),
    "move": (-3, "−3", "go back 3 squares"),
    "repeat_move": (True, "×2", "move as far again"),
    "hold": ([1, 6], "⚓1, 6", "stay until you roll 1 or 6"),
    "go_to": ([1, 20, 25], "→?", "go to square 1, 20 or 25, drawn by lot"),
    "safe": (True, "⌂", "nobody can be captured here"),
}


def rules_card(board, tables):
    return pages_of(board, tables, "rules_card")[0]


def written_on(page, place):
    """The texts that begin within the square at this column and row."""
    return [
        t.get_text() for t in page.axes[1].texts if tuple(n // 1 for n in t.get_position()) == place
    ]


@pytest.mark.parametrize(
    ("form", "millimetres"), [("a4", (210, 297)), ("letter", (215.9, 279.4)), ("a3", (297, 420))]
)
@pytest.mark.parametrize("board", [Board(9), Board(400, {5: 300, 390: 2})])
def test_a_sheet_fits_its_page_with_every_number_legible(board, form, millimetres, tables_of):
    (figure,) = pages_of(board, tables_of(board), form)
    assert figure.get_size_inches() * 25.4 == pytest.approx(millimetres, abs=0.1)
    numbers = [text for text in figure.axes[1].texts if text.get_text().isdigit()]
    assert [int(text.get_text()) for text in numbers] == list(range(1, board.squares + 1))
    assert min(text.get_size() for text in numbers) > 10
    place = figure.axes[1].get_position()
    assert place.x0 > 0.03 and place.x1 < 0.97 and place.y1 < 0.96


@pytest.mark.parametrize("effect", Effects.model_fields)
def test_every_effect_has_a_sign_on_its_square_and_a_meaning_on_the_card(effect, words_in):
    value, symbol, meaning = EFFECTS[effect]
    board = Board(36, special={8: {effect: value}}, cards={"luck": [{"move": 1}]})
    page, *cards = pages_of(board, None, "a4")
    assert len(cards) == (effect == "draw")
    assert [sign.symbol for sign in signs_of(board.special[8])] == [symbol]
    assert symbol in written_on(page, (4, 1))
    assert board.special[8].describe() in " ".join(written_on(page, (4, 1)))
    assert f"{symbol} on 8: {meaning}" in words_in(page)
    assert f"{symbol} on 8: {meaning}" in words_in(board_picture(board))


def test_the_goal_and_the_start_pad_are_shown(words_in):
    (page,) = pages_of(Board(36, {20: 0}, goal=33, labels={0: "Home"}), None, "a4")
    assert written_on(page, (3, 5)) == ["33", "★", "Finish"]
    assert written_on(page, (0, -1)) == ["Start", "Home"]
    assert "first to land on 33" in words_in(page) and "takes you off the board" in words_in(page)


def test_a_label_is_on_its_square_or_else_in_the_key(words_in):
    long = "Left the food uncovered in the sun all afternoon, and the flies got to it"
    board = Board(100, {16: 6, 47: 26}, labels={16: "Forgot to wash", 47: long})
    (page,) = pages_of(board, None, "a4")
    assert " ".join(written_on(page, (4, 1))) == "16 Forgot to wash ↓6"
    assert written_on(page, (6, 4)) == ["47", "↓26 B"]
    assert f"Key B 47→26 {long}" in words_in(page)
    assert min(text.get_size() for text in page.axes[1].texts) >= 6
    assert "A 16→6 Forgot to wash" in words_in(rules_card(board, None))


def test_a_label_on_many_squares_is_in_the_key_once(words_in):
    board = Board(30, labels={5: "Goose", 6: "Bridge", 9: "Goose"})
    assert words_in(rules_card(board, None)).count("Goose") == 1
    assert "A 2 squares Goose B 6 Bridge" in words_in(rules_card(board, None))


def test_a_long_key_goes_on_further_pages(words_in):
    labels = {square: f"{'lesson ' * 20}end{square}" for square in range(1, 60)}
    first, *others = pages_of(Board(64, labels=labels), None, "a4")
    assert "on a page of their own" in words_in(first) and len(others) > 1
    assert {f"end{square}" for square in labels} <= set(" ".join(map(words_in, others)).split())
    assert min(text.get_position()[1] for page in others for text in page.paper.texts) > 32


def test_the_card_gives_the_playing_time(shipped, tables_of, words_in):
    board = shipped("milton-bradley")  # two players take 47.76 turns, and four take 69.06
    words = words_in(rules_card(board, tables_of(board)))
    assert " 2 8 min " in words and " 4 12 min " in words and "At 10 seconds a roll" in words


def test_a_simulated_time_wraps_rather_than_shrinks(monkeypatch, tables_of):
    times = [("4", "≈9.3 ± 0.1 min", "≈17.7 (17.5 to 18.0) min")]
    monkeypatch.setattr("ladderlab.plot.printing.card.playing_times", lambda _: times)
    cells = [cell for row in card_rows(Board(9), tables_of(Board(9))) for cell in row]
    assert min(cell.size for cell in cells) >= 8 and "18.0) min" in [cell.text for cell in cells]


def test_the_card_warns_of_a_board_that_cannot_be_finished(tables_of, words_in):
    board = Board(30, dict.fromkeys(range(20, 26), 12))
    assert "can never be finished" in words_in(rules_card(board, tables_of(board)))


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"start": 1}, "Start on square 1"),
        ({"finish": "bounce"}, "count back"),
        ({"die": "2d4"}, "2 dice of 4 sides"),
        ({"die": {1: 0.32, 2: 0.68}}, "1: 32%, 2: 68%"),
        ({"chain_jumps": True}, "take that one too"),
        ({"enter_on": 5}, "roll 5 to leave the start"),
        ({"extra_roll_on": 6, "three_in_a_row": "restart", "restart_square": 1}, "to square 1"),
        ({"capture": True}, "they go back to the start"),
        ({"meeting": "swap"}, "they go to where you came from"),
        ({"meeting": "block"}, "would end on another player, even at the start, stay"),
        ({"enter_on": [1, 6]}, "roll 1 or 6 to leave the start"),
        ({"die": "2d6", "extra_roll_on": "doubles"}, "Roll doubles, and you roll again"),
        ({"die": "2d6", "throws": {0: {"4,5": 23}}}, "start, roll 4 and 5 to go straight to 23"),
        ({"ladder_chance": 0.5}, "toss a coin"),
        ({"ladder_chance": "1/3"}, "above 2, you stay"),
        ({"ladder_chance": 0.3}, "is 3 in 10"),
        ({"optional_ladders": True}, "you may climb"),
        ({"dice": [4, 6]}, "pick a die (die 1–4; die 1–6)"),
    ],
)
def test_a_rule_is_on_the_card_just_when_it_is_in_force(rules, words):
    board = Board(30, {2: 9, 9: 20})
    assert words in " ".join(instructions(board.with_rules(**rules)))
    assert words not in " ".join(instructions(board))


MUD, AGAIN, WELL = {"miss_turns": 1}, {"roll_again": True}, {"hold": "rescue"}


@pytest.mark.parametrize("stop", [MUD, WELL])
def test_a_square_that_ends_the_turn_offers_no_roll_again(stop, words_in):
    both, plain = (Board(36, special={8: effects}) for effects in (stop | AGAIN, stop))
    assert analyse_race(both, 2).seat_wins == pytest.approx(analyse_race(plain, 2).seat_wins)
    assert words_in(pages_of(both, None, "a4")[0]) == words_in(pages_of(plain, None, "a4")[0])


@pytest.mark.parametrize(
    ("rules", "special", "words"),
    [
        ({"extra_roll_on": 6}, {8: MUD}, "ends your turn at once, with no roll again"),
        ({"extra_roll_on": 6}, {8: AGAIN}, "you roll only once more"),
        ({"extra_roll_on": 6}, {}, "even if you could not move"),
        ({"extra_roll_on": 6, "three_in_a_row": "cancel"}, {}, "turn began, and ends it"),
        ({"extra_roll_on": 6, "three_in_a_row": "restart", "restart_square": 2}, {}, "Ignore what"),
        ({}, {8: MUD | {"move": 3}}, "move first, and wait where you end"),
        ({}, {2: MUD}, "move first, and wait where you end"),
        ({}, {8: {"repeat_move": True}}, "If it would pass the end, stay on the sign"),
        ({"capture": True}, {8: WELL | {"move": 3}}, "This does not hold on 11."),
        ({"capture": True}, {8: MUD}, "any wait is over"),
        ({"meeting": "swap"}, {}, "This does not hold on the start"),
        ({"start": 1}, {8: {"go_to": [0]}}, "go back off the board"),
    ],
)
def test_the_card_says_how_rules_combine(rules, special, words):
    assert words in " ".join(instructions(Board(30, {2: 9}, rules, special=special)))


def test_the_card_promises_no_move_that_is_not_played():
    rules = {"die": "2d6", "enter_on": 7, "throws": {0: {"4,5": 23, "3,4": 20}}}
    words = " ".join(instructions(Board(30, {}, rules)))
    assert "straight to 20" in words and "straight to 23" not in words
    assert "first to pass 30" in instructions(Board(30, {30: 2}, {"finish": "overshoot"}))[-1]


def test_head_starts_are_on_the_board_and_in_its_rules(words_in):
    (page,) = pages_of(Board(36, rules={"starts": [0, 1, 2], "capture": True}), None, "a4")
    marks = [written_on(page, place) for place in ((0, -1), (0, 0), (1, 0))]
    assert marks == [["Start", "Player 1"], ["1", "Player 2"], ["2", "Player 3+"]]
    assert "player 2 on square 1, and everyone after on square 2" in words_in(page)
    assert "“the start” is on Start" in words_in(page)


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("ur", {}, "has 7 counters. Start off the board. Take turns to toss 4 coins"),
        ("ur", {}, "On a safe square, you may not end a move on them"),
        ("ur", {"stack": True}, "all their counters there go back to the start"),
        ("ur-blitz", {}, "Capture a counter, and you roll again"),
        ("ludo", {}, "roll 6 to leave the start, and then you put the counter on its first square"),
        ("ludo", {}, "You may not end a move on a counter of your own"),
        ("ludo", {}, "The first with every counter home, on 73, wins"),
    ],
)
def test_the_rules_for_several_tokens(name, changes, words, shipped):
    text = " ".join(instructions(shipped(name).with_rules(**changes)))
    assert words in text and "Roll capture" not in text


@pytest.mark.parametrize("name", ["ur", "ur-blitz", "ur-masters", "aseb", "ludo"])
def test_a_shipped_path_goes_from_each_square_to_one_beside_it(name, shipped):
    board = shipped(name)
    for path in board.paths:
        assert abs(np.diff(Layout.of(board).points[list(path[:-1])])).max() < 1.5
