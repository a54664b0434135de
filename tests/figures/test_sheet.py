import pytest

from ladderlab import Board
from ladderlab.figures.rules_card import instructions
from ladderlab.figures.sheet import A4, LETTER, rules_card, sheet


@pytest.mark.parametrize(("page", "millimetres"), [(A4, (210, 297)), (LETTER, (215.9, 279.4))])
@pytest.mark.parametrize("board", [Board(9), Board(400, {5: 300, 390: 2})])
def test_a_sheet_fits_its_page_with_every_number_legible(board, page, millimetres, tables_of):
    figure = sheet(board, tables_of(board), page)
    assert figure.get_size_inches() * 25.4 == pytest.approx(millimetres, abs=0.1)
    numbers = [text for text in figure.axes[1].texts if text.get_text().isdigit()]
    assert [int(text.get_text()) for text in numbers] == list(range(1, board.squares + 1))
    assert min(text.get_size() for text in numbers) > 10
    place = figure.axes[1].get_position()
    assert place.x0 > 0.04 and place.x1 < 0.96 and place.y1 < 0.96


def test_the_card_gives_the_playing_time(shipped, tables_of, words_in):
    board = shipped("milton-bradley")  # two players take 47.76 turns, and four take 69.06
    words = words_in(rules_card(board, tables_of(board)))
    assert " 2 8 min " in words and " 4 12 min " in words and "At 10 seconds a turn" in words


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
    ],
)
def test_a_rule_is_on_the_card_just_when_it_is_in_force(rules, words):
    board = Board(30, {2: 9, 9: 20})
    assert words in " ".join(instructions(board.with_rules(**rules)))
    assert words not in " ".join(instructions(board))
