import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladderlab import Board, InputError, read_board, write_board
from ladderlab.cli import main

AWKWARD = st.sampled_from(["1e3", "010", "null", "no", "a: b # c", "a\xa0b", "a\n\tb", "// साँप"])


@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
@given(text=AWKWARD | st.text(st.characters(codec="ascii"), min_size=1).map("<{}>".format))
def test_a_written_board_keeps_everything(tmp_path_factory, name, text):
    rules = {"die": "2d6", "extra_roll_on": "doubles", "throws": {0: {"4,5": 9}}}
    special = {3: {"miss_turns": 2, "roll_again": False}, 5: {"go_to": [1, 7]}, 6: {"hold": [2, 6]}}
    label = " ".join(text.split())
    board = Board(20, {2: 8}, rules, text, text, 4, goal=18, special=special, labels={2: label})
    write_board(board, path := tmp_path_factory.getbasetemp() / name)
    assert read_board(str(path)).as_dict() == board.as_dict()


def test_only_a_file_that_holds_a_whole_board_is_written(tmp_path):
    with pytest.raises(InputError, match=r"end it in \.yaml or \.json"):
        write_board(Board(9), tmp_path / "a.csv")


def test_convert_joins_files_and_replaces_none_unasked(saved, tmp_path, capsys):
    files = [str(saved("up.txt", "1 1\n4 17\n9 2")), str(saved("down.txt", "21 7"))]
    command = [
        "convert",
        *files,
        "--squares",
        "36",
        "--finish",
        "bounce",
        "-o",
        f"{tmp_path}/a.yaml",
    ]
    assert main(command) == 0
    assert "Assumed: in up.txt, the header 1 1 counts" in capsys.readouterr().out
    board = read_board(tmp_path / "a.yaml")
    assert (board, board.assumed) == (Board(36, {4: 17, 9: 2, 21: 7}, {"finish": "bounce"}), ())
    assert main(command) == 1
    assert "already exists" in capsys.readouterr().err
    assert main([*command, "--force", "--shape", "pairs"]) == 1
    assert "jump 1 -> 1 goes nowhere" in capsys.readouterr().err
    assert read_board(tmp_path / "a.yaml") == board
