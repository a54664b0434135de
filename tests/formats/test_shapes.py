"""Boards in the shapes that people keep them: read rightly, or refused for a stated reason."""

import json
from pathlib import Path

import openpyxl
import pytest

from ladderlab import Board, InputError, Rules, analyse, read_board, read_boards

CASES = Path(__file__).parent / "cases"
JUMPS = {4: 17, 13: 26, 21: 7, 33: 15}
PAIRS = "4 17\n13 26\n21 7\n33 15\n"
KEYS = "snakes: {21: 7, 33: 15}\nladders: {4: 17, 13: 26}\n"
EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["files"][0])
def test_each_example_gives_its_board_and_its_mean(case):
    board = read_board([CASES / name for name in case["files"]])
    special = {square: {"miss_turns": n} for square, n in case.get("miss_turns", {}).items()}
    assert board == Board(case["squares"], dict(case["jumps"]), case.get("rules"), special=special)
    assert analyse(board).mean == pytest.approx(case["mean"], abs=1e-9)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("input", "36\n2\n21 7\n33 15\n2\n4 17\n13 26\n3\nA\nB\nC"),
        ("a.txt", "36 2 2\n" + PAIRS),
        ("a.txt", "6 6\n" + PAIRS),
        ("a.txt", "36\nSnakes: 2\n21 7\n33 15\n2 ladders\n4 17\n13 26"),
        ("a.json", json.dumps([{"id": n, "to": JUMPS.get(n, 0)} for n in range(1, 37)])),
        ("a.txt", "6 6 4\n" + PAIRS),
        ("a.in", "36\n4\n4 17 13 26 21 7 33 15"),
        ("a.txt", "Size: 36\nSnakes: (21,7), (33,15)\nLadder 1: 4 to 17\nLadder 2: 13 to 26"),
        ("a.yaml", "size: 6\ncellSize: 60\nlayout: {" + KEYS.replace("\n", ",") + "}"),
        (
            "a.yaml",
            "MAX_VAL: 36\nsnakes: [{snakeHead: 21, snakeTail: 7}, [33, 15]]\n"
            "ladders: {4: 17, 13: 26}\ncolours: {snakes: red, start: green}",
        ),
        ("a.ts", f"export const JUMPS: Record<number, number> = {JUMPS};\nconst size = 6;"),
        ("a.js", f"export default {{size: 36, jumps: {JUMPS}}};"),
        ("a.txt", "4 36\n" + PAIRS),
        ("a.dat", "Our little board\n6 x 6\nLadders:\n(4, 17)\n13-26\nSnakes:\n21 → 7\n33: 15"),
        ("a.txt", "size: 6\nLadder from 4 to 17\nL 13 26\nS21-7\nsnake: 33 -> 15"),
        ("a.txt", "BOARD_SIZE=36\nSNAKES=21:7, 33:15\nLADDERS=4:17, 13:26"),
        ("a.txt", "total_cells: 36\nsnakes:\n  21: 7\n  33: 15\nladders:\n  - 4: 17\n  - 13: 26"),
        ("a.txt", '{"length": 36, "links": [[4, 17], [13, 26], [21, 7], [33, 15]]} // ours'),
        (
            "a.js",
            "const size = 6; // side\nlet jumps = [{from: 4, to: 17}, [13, 26], {21: 7, 33: 15}];",
        ),
        ("a.py", '"""Ours."""\nimport random\nN: int = 36\nself.jumps = ' + str(JUMPS)),
        ("a.yaml", "board: {dimensions: [6, 6]}\ndice: {count: 1, sides: 6}\n" + KEYS),
        ("a.yaml", "winningPosition: 36\nplayerColours: [red]\n" + KEYS),
        (
            "a.yaml",
            "size: 6x6\nsnakes: {a: {upper: 21, lower: 7}, b: {top: 33, bottom: 15}}\n"
            "ladders: [{lower: 4, upper: 17}, {startSquare: 13, endSquare: 26, color: red}]",
        ),
        (
            "a.yaml",
            "size: 36\ncells: {4: {ladder: 17}, 13: {to: 26}, 21: {snake: 7}, 33: {to: 15}}",
        ),
        (
            "a.json",
            '/* a */ {"source": "http://a/*", "squares": 36, // b\n "jumps": '
            + json.dumps(JUMPS)
            + ",}",
        ),
    ],
)
def test_other_spellings_of_the_same_kinds(saved, name, content):
    assert read_board(saved(name, content)) == Board(36, JUMPS)


@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("counts-header.txt", "the header 3 4 counts the ladders and snakes (shape pairs reads"),
        ("size-count-header.txt", "the header 100 7 is the size and the count"),
        ("first-jump-like-counts.txt", "2 5 is a jump"),
        ("side-and-players.yml", "size 6 is the side, so 36 squares"),
        ("side-and-players.yml", "play does not depend on 'players'"),
        ("workbook-with-layout.xlsx", "the sheet 'Sheet1'"),
        ("ladders-half-board.txt", "only ladders, which may be half a board"),
        ("snakes-half-board.txt", "only snakes, which may be half a board"),
        ("matrix-minus-one.json", "from 1 at the bottom left"),
    ],
)
def test_what_was_inferred_is_said(name, remark):
    assert remark in "; ".join(read_board(CASES / name).assumed)


@pytest.mark.parametrize(
    ("content", "jumps", "remark"),
    [
        ("Roll and climb\n4,17\n21,7", {4: 17, 21: 7}, "the line 'Roll and climb' is not read"),
        ("from,to,source\n4,17,a\n21,7,b", {4: 17, 21: 7}, "the column 'source'"),
        ("from,to,skipTurn\n4,17,\n21,7,0", {4: 17, 21: 7}, "'skipTurn' is not read"),
        ("from,to,story\n4,17,good\n21,7,bad", {4: 17, 21: 7}, "the column 'story' is not read"),
        ("100 6\n4 17\n21 7", {100: 6, 4: 17, 21: 7}, "does not give the size"),
        ("6 5\n4 17\n29 7", {6: 5, 4: 17, 29: 7}, "does not give the size"),
        ("1 3\n4 17\n21 7\n9 8\n8 2\n7 3", {1: 3, 4: 17, 21: 7, 9: 8, 8: 2, 7: 3}, "not count"),
    ],
)
def test_plain_rows_stay_plain_rows_and_say_what_they_skip(saved, content, jumps, remark):
    board = read_board(saved("a.csv", content))
    assert board == Board(100, jumps)
    assert remark in "; ".join(board.assumed)


def test_each_kind_may_have_its_own_words(saved):
    content = "snake_head,snake_tail,ladder_bottom,ladder_top\n21,7,4,17\n33,15,13,26"
    assert read_board(saved("a.csv", content)) == Board(100, JUMPS)


def test_other_words_for_a_rule(saved):
    board = read_board(saved("a.yaml", KEYS + "startSquare: 1\ndie: {count: 2, sides: 4}"))
    assert board == Board(100, JUMPS, {"start": 1, "die": "2d4"})


def test_among_zeros_minus_one_is_a_distance(saved):
    assert read_board(saved("a.txt", "0 0 4 0 0 0 0 -1 0")) == Board(9, {3: 7, 8: 7})


def test_shape_forces_the_other_reading(saved):
    skipping = saved("a.csv", "from,to,skipTurn\n4,17,1")
    assert read_board(skipping, shape="table").jumps == {4: 17}
    assert read_board(CASES / "counts-header.txt", shape="pairs").jumps[3] == 4
    assert read_board(CASES / "size-count-header.txt", shape=" Pairs").jumps[100] == 7
    assert 2 not in read_board(CASES / "first-jump-like-counts.txt", shape="counts").jumps
    with pytest.raises(InputError, match="'pears' is not a shape; did you mean 'pairs'"):
        read_board(CASES / "counts-header.txt", shape="pears")
    with pytest.raises(InputError, match="this is not a matrix"):
        read_board(CASES / "size-key.yaml", shape="matrix")


@pytest.mark.parametrize(
    ("content", "readings"),
    [
        ("4\n2 9\n3 16\n12 5\n14 6", {"size": 16, "blocks": 100}),
        ("-1 -1 5 -1 -1 -1 -1 3 -1 -1", {"destinations": 9, "destinations-from-1": 10}),
        (
            "Normal,0\nLadder,3\nNormal,0\nNormal,0\nNormal,0\nNormal,0",
            {"offsets": 6, "destinations-from-1": 6},
        ),
    ],
)
def test_a_file_that_could_be_two_boards_is_refused_with_both(saved, content, readings):
    path = saved("a.txt", content)
    with pytest.raises(InputError, match=r"this could be .*; choose with --shape") as caught:
        read_board(path)
    for shape, squares in readings.items():
        assert f"shape {shape}: {squares} squares" in str(caught.value)
        assert read_board(path, shape=shape).squares == squares


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", KEYS + "powerUps: [9]", "line 3, powerUps: unknown key 'powerUps', which may"),
        ("a.yaml", KEYS + "playerSkipsOn: 6", "'playerSkipsOn', which may change play"),
        ("a.yaml", KEYS + "skipTurn: true", "'skipTurn' may be a square or a rule"),
        ("a.csv", "from,to,skipTurn\n4,17,\n,,10", "line 3: the column 'skipTurn' may change"),
        ("a.csv", "snake from,snake to,ladder a,ladder b\n21,7,4,17", "column 'ladder a' may"),
        ("a.yaml", KEYS + "players: {startPosition: 1}", "'startPosition', which may change"),
        ("a.yaml", KEYS + "players: {starts: [0, 1]}", "'starts', which may change"),
        ("a.yaml", KEYS + "safe: [3, 4]", "mark each square"),
        ("a.yaml", KEYS + "rules: {track: ring}", "'track' is not a rule; give it in the file"),
        ("a.yaml", KEYS + "starts: 0, 1, 2", "list one for each seat"),
        ("a.yaml", KEYS + "start: [0, 1, 2]", "list one for each seat"),
        ("a.yaml", KEYS + "layout: {skipTurn: [5]}", "'skipTurn', which may change"),
        ("a.txt", '{"snakes": {"21": 7}, "ladders": {"4": 17}', "did not find expected"),
        ("a.yaml", KEYS + "dice: 2", "could count the dice or their sides; write die: 2d6"),
        ("a.yaml", KEYS + "numberOfSnakes: 5", "promises 5 snakes but the file lists 2"),
        ("a.yaml", KEYS + "width: 800\nheight: 600", "800 by 600 may not be in squares"),
        ("a.yaml", KEYS + "size: 30", "33 is off the board"),
        ("a.yaml", KEYS + "squares: 36\nrows: 7\ncols: 7", "'squares' is 49 here, and 36 at"),
        ("a.yaml", "jumps: [{from: 4, to: 17, chance: 0.5}]", "'chance', which may change play"),
        ("a.yaml", "jumps: [{lower: 4, upper: 17}]", "could be a ladder or a snake"),
        ("a.yaml", "tiles: [{id: 1}, {id: 2, action: {type: Swap}}]", "'Swap' may change play"),
        ("a.yaml", "tiles: [{id: 1, nextTile: 3}, {id: 2}, {id: 3}]", "'nextTile' is not 2"),
        ("a.conf", "SNAKE=21,7\nSNAKE=", "line 2, snake.1: an empty value is not a jump"),
        ("a.txt", "BONUS=9\n21 -> 7", "line 1: 'BONUS' is not a whole number"),
        ("a.csv", "Normal,0\n" * 4 + "Bonus,3", "line 5: .* is not like the other lines"),
        pytest.param("a.yaml", "1" * 10**5 + "x", "holds no board", id="a long word"),
        ("a.yaml", KEYS + "dice: [6, 6]", "could count the dice or their sides"),
        ("a.yaml", "snakes: {count: 0, length: 40}", "unknown key 'length'"),
        ("a.yaml", "tiles: [{id: 1}, {id: 2, tile: skip}]", "'skip' may change play"),
        ("a.txt", "snakes 21 7 33 15\nladders 4 17", "line 1: .* is not one jump"),
        ("a.txt", "scale 8\n4L17\nskip 9", "line 3: 'skip' is not a whole number"),
        ("a.conf", "SNAKE=21,7\nTRAP=9", "line 2, trap: unknown key 'trap'"),
        ("a.txt", "Skip turn\n10 -> 28\n21 -> 7", "line 1: cannot tell what"),
        ("a.txt", "3\n21 7\n33 15\n2\n4 17\n13 26", "line 1: this promises 3 jumps but lists 2"),
        (
            "a.txt",
            "2\n7 21\n15 33\n2\n4 17\n13 26",
            "line 4: .*not one of ladders and one of snakes",
        ),
        ("a.txt", "snakes = {21: 7,\n 21: 8}", "line 2: 21 is given twice"),
        ("a.txt", "snakes = {21: 7}\nsnakes[33] = 15", "line 2: this is code, which is never run"),
        ("a.xml", "<board><snake from='21'></board>", "line 1: mismatched tag"),
    ],
)
def test_what_may_change_play_is_never_dropped(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        read_board(saved(name, content))


def test_pasted_python_is_never_run(saved, tmp_path):
    with pytest.raises(InputError, match="never run"):
        read_board(saved("a.py", f"snakes = {{21: open({str(tmp_path / 'ran')!r}, 'w')}}"))
    assert not (tmp_path / "ran").exists()


def test_xml_expands_no_entity(saved):
    content = '<!DOCTYPE b [<!ENTITY e "21">]><board><snake from="&e;" to="7"/></board>'
    with pytest.raises(InputError, match="entities, which are never expanded"):
        read_board(saved("a.xml", content))


def test_json_with_a_comment():
    assert read_board(CASES / "comment.json") == Board(
        36, {3: 16, 8: 20, 27: 11}, {"finish": "bounce"}
    )


def test_a_sheet_that_is_not_about_drawing_is_not_left_out(tmp_path):
    book = openpyxl.Workbook()
    for rows in ([["from", "to"], [4, 17]], [["tile", "turns missed"], [10, 1]]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="all have numbers"):
        read_board(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "2\n1\n4 17\n1\n21 7\n1\n13 26\n1\n33 15"),
        ("a.yaml", "easy: {jumps: {4: 17, 21: 7}}\nhard: {jumps: {13: 26, 33: 15}}"),
        ("a.json", '[{"jumps": {"4": 17, "21": 7}}, {"jumps": {"13": 26, "33": 15}}]'),
    ],
)
def test_files_of_several_boards(saved, name, content):
    boards = read_boards(saved(name, content))
    assert [board.jumps for board in boards] == [{4: 17, 21: 7}, {13: 26, 33: 15}]


def test_joined_files_share_one_size_and_are_checked_together(saved):
    up, down = saved("up.txt", "2\n4 17\n13 26"), saved("down.csv", "21,7\n33,15")
    size = saved("size.yaml", "size: 6")
    board = read_board([up, down, size])
    assert board == Board(36, JUMPS)
    assert board.assumed == (
        "size 6 is the side, so 36 squares",
        "in up.txt, each lone number counts the lines after it",
    )
    with pytest.raises(InputError, match=r"down.csv, line 1: two jumps start on square 21"):
        read_board([down, down])
    with pytest.raises(InputError, match=r"other.yaml.*'size' is 7 here, and 6 at .*size.yaml"):
        read_board([size, saved("other.yaml", "size: 7")])
    with pytest.raises(InputError, match="list of board files is empty"):
        read_board([])


def test_shipped_names(shipped):
    assert read_board("milton-bradley") == shipped("milton-bradley")
    with pytest.raises(InputError, match="did you mean 'milton-bradley'"):
        read_board("milton-bradly")


def test_whole_rules_replace_the_files():
    rules = Rules(die=4, finish="bounce")
    assert read_board("goose", rules=rules).rules == rules
    with pytest.raises(InputError, match="rules is 'bounce'; give some such as"):
        read_board("store", rules="bounce")


@pytest.mark.parametrize("line", ["tokens: 4", "token: 2", "tokens: two", "tokens: [red, blue]"])
def test_the_pieces_in_the_box_are_no_rule_and_the_reader_says_so(tmp_path, line):
    (path := tmp_path / "a.yaml").write_text(KEYS + line)
    board = read_board(path)
    assert board.rules.tokens == 1 and "`rules: {tokens: 2}`" in " ".join(board.assumed)


@pytest.mark.parametrize("lines", ["rules: {tokens: 4}", "tokens: 4\nstack: true"])
def test_tokens_are_a_rule_among_others(tmp_path, lines):
    (path := tmp_path / "a.yaml").write_text(KEYS + lines)
    assert read_board(path).rules.tokens == 4
