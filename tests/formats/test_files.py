import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from strategies import boards

from ladderlab import Board, InputError, Rules, read_board, read_boards
from ladderlab.formats.writing import write_board

BOARD = Board(100, {4: 14, 16: 6, 10: 31})
CLEAN_CSV = "from,to\n4,14\n16,6\n10,31\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", "squares: 100\nladders: {4: 14, 010: 31}\nsnakes: {16: 6}"),
        ("a.yml", "Squares: '100'\nLadders:\n\t- [4, 14.0]\n\t- 10: 31\nCHUTES: ['16 -> 6']"),
        ("a.yaml", "jumps: {4:14, 16:6, 10:31}"),
        ("a.yaml", "4: 14\n16: 6\n10: 31"),
        ("a.json", '{"squares": 100, "jumps": {"4": 14, "16": "6", "10": 31.0}}'),
        ("a.json", '[[4, 14], {"Head": 16, "tail": 6, "type": "Chute"}, {"from": 10, "to": 31}]'),
        ("a.csv", CLEAN_CSV),
        ("a.txt", "# end start\n14 4\n6 16\n31 10"),
        ("a.txt", "# our board\n2 1 // counts\n4 14\n#old 5 9\n10 31 # long\n16 6"),
        ("a.md", "| from | to |\n|---|--:|\n| 4 | 14 |\n| 16 | 6 |\n| 10 | 31 |"),
        ("a.csv", "4,14\n16,6\n10,31"),
        ("a.csv", "ladder,4,14\nsnake,16,6\nL,10,31"),
        (
            "a.CSV",
            '\ufeffZoë\'s board;;\r\n\r\n TYPE ; To ;From\r\nLadder;"14";4,0\r\n'
            ";;\r\nsnake;6;16.0\r\n;31;10",
        ),
        ("a.csv", "sep=;\nstart;end;note\n4;14;up, 10\n16;6;\n10;31;"),
        ("a.csv", "Ladder start,Ladder end,Snake head,Snake tail\n4,14,16,6\n10,31,,"),
        ("a.csv", "Ladders\nfrom,to\n4,14\n10,31\nSnakes\nfrom,to\n16,6"),
        ("a.csv", ("Café 2024\n" + CLEAN_CSV).encode("cp1252")),
        ("a.tsv", "head\ttail\n4\t14\n16\t6\n10\t31".encode("utf-16")),
        ("a.txt", CLEAN_CSV.encode("utf-16-le")),
        ("a.txt", "10 10 3\r\nL 4 14\r\nc 6 16\r\n L  10 31 \r\n"),
        ("a.txt", "10 10 4\nL 4 14\nC 6 16\nL 37 37\nL 10 31"),
    ],
)
def test_every_way_of_typing_a_board_reads_the_same(saved, name, content):
    assert read_board(saved(name, content)) == BOARD


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(tmp_path):
    rows = [
        ["Our board"],
        [],
        [None, "From", "To"],
        [None, 4, 14.0],
        [None, "16", 6],
        [None, 10, 31],
    ]
    assert read_board(workbook(tmp_path / "a.xlsx", Board=rows)) == BOARD
    split = workbook(tmp_path / "b.xlsx", Ladders=[[4, 14], [10, 31]], Snakes=[[16, 6]])
    assert read_board(split) == BOARD
    with pytest.raises(InputError, match="'One', 'Two' all have numbers"):
        read_board(workbook(tmp_path / "c.xlsx", One=[[4, 14]], Two=[[16, 6]]))
    with pytest.raises(InputError, match=r"One row 2: '=2\+2' is not a whole number"):
        read_board(workbook(tmp_path / "d.xlsx", One=[["from", "to"], ["=2+2", "=7*2"]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "snakes:\n  16: 6\n  16: 7", r"line 3: 16 is given twice .* line 2\); keep one"),
        ("a.json", '{"snakes": {"16": 6,\n"16": 7}}', "line 2: '16' is given twice"),
        ("a.yaml", "snakes: {16: 6}\nladders: {16: 20}", "line 2, ladders.16: two jumps start on"),
        ("a.csv", "16,6\n\n16,20", r"line 3: two jumps start on square 16 \(.* line 1\); keep"),
        ("a.yaml", "\nsnakes: {40: 55}", "line 2, snakes.40: snake 40 -> 55 goes up; swap"),
        ("a.csv", "type,from,to\nladder,9,2", "line 2: ladder 9 -> 2 goes down; swap"),
        (
            "a.yaml",
            "squares: 30\nladders: {4: 31}",
            "line 2.* 31 is off the board; use squares 1 to 30",
        ),
        ("a.csv", "5,5", "line 1: jump 5 -> 5 goes nowhere"),
        (
            "a.yaml",
            "jumps: {3: 9, 9: 3}\nrules: {chain_jumps: yes}",
            "line 1.*3 -> 9 -> 3 chain in a",
        ),
        (
            "a.yaml",
            "squares: 9\nsnaks: {}",
            "line 2, snaks: unknown key 'snaks', which may change play; did you mean 'snakes'",
        ),
        ("a.yaml", "rules:\n  finnish: stay", "line 2, rules.finnish: .* did you mean 'finish'"),
        ("a.yaml", "rules:\n  finish: exact", "line 2.*'exact' is not allowed; .*'stay'"),
        ("a.yaml", "rules:\n  die:\n    1: 2\n    2: -1", "line 4, rules.die.2: .*negative weight"),
        ("a.yaml", "rules: {die: [0.5, 0.5]}", "not all whole numbers; .*weights such as"),
        ("a.yaml", "squares: 9\nrules: {start: 9}", "line 2, rules.start: .*use 0 to 8"),
        ("a.csv", "from,to\n4,14\n16.5,6", "line 3: '16.5' is not a whole number"),
        ("a.csv", "4,l4\n16,6", "line 1: 'l4' is not a whole number"),
        ("a.csv", "from,to\n4,14\n16-6", "line 3: '16-6' is not a whole number"),
        ("a.csv", "ziel,anfang\n14,4", "line 1: cannot tell .* name the columns from and to"),
        ("a.csv", "# mine, 2024\n4,14\n#REF!,6", "line 3: '#REF!' is not a whole number"),
        ("a.csv", "1,4,14", "line 1: .* is not one jump"),
        ("a.txt", "10 10 2\nL 4 14", "line 1: this board promises 2 jumps but lists 1"),
        ("a.txt", "3 3 0\n\n4 4 0", "several boards; .*campaign"),
        ("a.yaml", "", "holds no board"),
        ("a.yaml", "squares: [9", "line 2: .*check the indents"),
        ("a.xlsx", "from,to", "not a readable workbook"),
        ("a.pdf", "%PDF", "save it as .yaml"),
        ("a.yaml", "title: !!python/object/apply:os.getcwd []", "line 1: tags .* are not read"),
        ("a.yaml", "squares: 1e12", "a board has 1 to 2,000,000"),
        ("a.yaml", "rules: {die: 1000000}", "over the limit of 1,000"),
        ("a.yaml", "rules: {die: 999999d6}", "use 1 to 20 dice"),
        pytest.param("a.json", "[" * 100_000, "nested over the limit", id="deep"),
        pytest.param("a.csv", " " * (2**25 + 1), "over the limit of 32 MB", id="large"),
        pytest.param(
            "a.yaml",
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)),
            "use fewer aliases",
            id="aliases",
        ),
    ],
)
def test_a_wrong_file_gets_one_message_with_its_place_cause_and_fix(saved, name, content, message):
    path = saved(name, content)
    with pytest.raises(InputError, match=message) as caught:
        read_board(path)
    assert str(caught.value).startswith(str(path))


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(2**26 + 1))
    with pytest.raises(InputError, match="over the limit of 64 MB"):
        read_board(tmp_path / "a.xlsx")


def test_bare_jumps_take_their_size_and_rules_from_outside_and_say_so(saved):
    path = saved("Zoë.csv", CLEAN_CSV)
    assert read_board(path).assumed == ("100 squares", "start 0, finish stay, die 1–6")
    board = read_board(path, squares=36, rules={"finish": "bounce"})
    assert (board.title, board.squares, board.rules.finish) == ("Zoë", 36, "bounce")
    assert board.assumed == ("36 squares", "start 0, finish bounce, die 1–6")


def test_many_boards_and_their_repair(saved):
    path = saved("many.txt", "3 3 1\nL 2 8\n\n4 4 3\nC 1 9\nC 2 9\nL 5 17\n")
    with pytest.raises(InputError, match="line 6: two jumps"):
        list(read_boards(path))
    first, second = read_boards(path, repair=True)
    assert (first, second) == (Board(9, {2: 8}), Board(16, {9: 2}))
    assert second.assumed == ("no jump 9 -> 1", "no jump 5 -> 17")


def test_dice_that_roll_alike_are_equal():
    assert Rules(die="2d2") == Rules(die=[2, 3, 3, 4]) == Rules(die={2: "25%", 3: 0.5, "4": "1/4"})
    assert Rules(die={1: 0.1, 2: 0.2, 3: 0}).die.weights == (1, 2)


@given(board=boards())
def test_a_written_board_reads_back(tmp_path_factory, board):
    path = tmp_path_factory.getbasetemp() / "written.yaml"
    write_board(board, path)
    assert read_board(path) == board == Board.from_dict(json.loads(json.dumps(board.as_dict())))
