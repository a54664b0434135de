"""No number in a file is dropped or guessed: it is read, known not to touch play, or refused."""

import json
import random
import re
from pathlib import Path

import openpyxl
import pytest
from board_writers import WRITERS

from ladderlab import Board, InputError, Rules, read_board
from ladderlab.formats.documents import parse_document
from ladderlab.formats.text import read_text

SHEETS = Path(__file__).parent / "sheets"
EXPECTED = json.loads((SHEETS / "expected.json").read_text())
CAUSES = {
    "plus-distances.csv": r"line 1: the end \+13 could be a square or a distance",
    "thousands-dot.csv": r"line 2: '1.000' could be 1 or 1000",
    "harmless-keys.json": "'difficulty'.*'soundEnabled', 'animationSpeed'",
    "xy-ends.json": "entities.0: this jump's ends are coordinates",
    "counted-brackets.txt": "line 4: .* but 7 numbers; put each jump on a line of its own",
    "uncomputed-formulas.xlsx": r"row 3: '=A3\+22' .* never computed",
}
JUMPS = {5: 18, 12: 27, 23: 8, 34: 16}
ROWS = "5,18\n12,27\n23,8\n34,16\n"
TABLE = "from,to\n" + ROWS
KEYS = "ladders: {5: 18, 12: 27}\nsnakes: {23: 8, 34: 16}\n"
BOTH = "5,18,23,8\n12,27,34,16"
JUMP_ROWS = [["From", "To"], *map(list, JUMPS.items())]


def workbook(path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def tiles(**changed):
    return [{"id": n, "to": JUMPS.get(n)} | changed.get(f"at_{n}", {}) for n in range(1, 37)]


@pytest.mark.parametrize("name", EXPECTED)
def test_files_as_programs_save_them(name):
    case = EXPECTED[name]
    if name in CAUSES:
        assert case.get("refuse") or case["may_refuse"]
        with pytest.raises(InputError, match=CAUSES[name]):
            read_board(SHEETS / name)
    else:
        expected = Board(case["squares"], case["jumps"], {"start": case["start"]})
        assert read_board(SHEETS / name) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "start\tend\n1\t5\t18\n2\t12\t27\n3\t23\t8\n4\t34\t16"),
        ("a.txt", "   from  to\n0     5  18\n1    12  27\n2    23   8\n3    34  16"),
        ("a.csv", '"";"V1";"V2"\n"1";5;18\n"2";12;27\n"3";23;8\n"4";34;16'),
        ("a.txt", '"X1" "X2"\n"1" 5 18\n"2" 12 27\n"3" 23 8\n"4" 34 16'),
        ("a.csv", "0,1\n" + ROWS),
        ("a.csv", ",from,to\n0,5,18\n1,12,27\n0,23,8\n1,34,16"),
        ("a.csv", "#,from,to,length\n1,5,18,13\n2,12,27,15\n3,23,8,-15\n4,34,16,18"),
        ("a.csv", "Mouth;Tail;;Foot;Top\n23;8;;5;18\n34;16;;12;27"),
        ("a.csv", "Start,Finish,Head,Tail\n" + BOTH),
        ("a.csv", "Ladder from,Ladder to,Top,Bottom\n" + BOTH),
        ("a.csv", "Ladders (up),,Snakes (down),,Notes\nBottom,Top,Top,Bottom\n" + BOTH),
        ("a.txt", "LADDERS CHUTES\nstart end start end\n5 18 23 8\n12 27 NA NA\nNA NA 34 16"),
        ("a.csv", "Ladders\nbottom,top\n5,18\n12,27\nSnakes\nhead,tail\n23,8\n34,16"),
        ("a.csv", "Ladders\nfrom (1-100),to\n5,18\n12,27\nhead,tail\n23,8\n34,16"),
        ("a.csv", "boardId,from,to\n7,5,18\n7,12,27\n7,23,8\n7,34,16"),
        ("a.tsv", "5,00\t18,00\n12,00\t27,00\n23,00\t8,00\n34,00\t16,00"),
        ("a.csv", "from;to\n5;+13\n12;+15\n23;−15\n34;-18"),
        ("a.txt", "5 -> +13\n12 -> +15\n23 -> -15\n34 -> -18"),
        ("a.yaml", "jumps: {5: +13, 12: +15, 23: -15, 34: -18}"),
        ("a.py", "jumps = {5: +13, 12: +15, 23: -15, 34: -18}\n\ndef go(n):\n    return jumps[n]"),
        ("a.js", f"function go(n) {{\n  return jumps[n];\n}}\nconst jumps = {JUMPS};"),
        ("a.ts", f"const jumps: {{ readonly [n: string]: number }} = {JUMPS} as const;"),
        ("a.csv", f"Milton Bradley 1943\nPlayers,4\nPrinted 2024-05-01 10:30\n{TABLE}Page 1 of 1"),
    ],
)
def test_the_same_kinds_with_other_words_and_separators(saved, name, content):
    assert read_board(saved(name, content)) == Board(100, JUMPS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Board size: 36\nStarting square = 1\n" + TABLE),
        ("a.csv", ("Rows,6\nColumns,6\nStart,1\nSnakes,2\n" + TABLE).replace(",", ";")),
        ("a.csv", TABLE + "\nNumber of squares,36,with the last\nStart,1"),
        ("a.csv", "Size 36\nStart 1\n" + ROWS),
        ("a.csv", "36 squares\nstart: 1\n" + TABLE),
        ("a.txt", "6 x 6\nstart 1\n2 2\n" + ROWS),
        ("a.csv", "Start,1\nsquare,destination\n" + ROWS + "Squares: 36"),
        ("a.json", json.dumps({"start": 1, "tiles": [*tiles()[4:5], {"id": 36, "type": "goal"}]})),
    ],
)
def test_settings_among_rows_are_read(saved, name, content):
    jumps = {5: 18} if name == "a.json" else JUMPS
    assert read_board(saved(name, content)) == Board(36, jumps, {"start": 1})


def test_rules_among_rows_are_read(saved):
    board = read_board(
        saved("a.csv", "Title,Ours\nFinish,bounce\nDie,2d6\nSkip turn,9,11\n" + ROWS)
    )
    special = {9: {"miss_turns": 1}, 11: {"miss_turns": 1}}
    assert board == Board(100, JUMPS, {"finish": "bounce", "die": "2d6"}, special=special)
    assert board.title == "Ours"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Felder,36\n" + TABLE, "line 1: the line 'Felder 36' may change play"),
        ("a.csv", "Play up to 36\n" + ROWS, "line 1: the line 'Play up to 36'"),
        ("a.txt", "Bonus on 9\n6 6 1\nL 5 18", "line 1: the line 'Bonus on 9'"),
        ("a.csv", "Miss a turn\n10,28\n" + ROWS, "line 1: the line 'Miss a turn'"),
        ("a.csv", "Exact roll to win\n" + TABLE, "line 1: the line 'Exact roll to win'"),
        ("a.csv", "Snakes,3\n" + TABLE, "promises 3 snakes but the file lists 2"),
        ("a.csv", "Snakes\n8,23\nLadders\n5,18", "line 2: snake 8 -> 23 goes up"),
        ("a.csv", "Snakes\nfrom,to\n8,23", "line 3: snake 8 -> 23 goes up"),
        ("a.csv", "from to\n3 5 18\n7 12 27", "a column with no heading"),
        ("a.csv", "from,to,,,\n5,18,,Squares,36", "line 2: a column with no heading"),
        ("a.csv", "from,to,,Squares,36\n5,18", "line 1: the heading '36'"),
        ("a.csv", "square,to,,Size,36\n5,18", "line 1: the heading '36'"),
        ("a.csv", "Fuss,Spitze,Head,Tail\n" + BOTH, r"'Fuss' .*also not understood: .*'Spitze'"),
        ("a.csv", "From,To,From,To\n" + BOTH, "two columns give the start"),
        ("a.csv", "from,to,chance\n5,18,0.5", "the column 'chance' may change play"),
        ("a.csv", "from,to,length\n5,18,13\n9,2,8", "line 3: the column 'length' may change play"),
        ("a.csv", "from,to,active\n5,18,yes\n12,27,no", "the column 'active' may change play"),
        ("a.csv", "from,to,effect\n5,18,roll again", "the column 'effect' may change play"),
        ("a.csv", "board,from,to\neasy,5,18\nhard,23,8", "'board' .*keep one board a file"),
        ("a.csv", "from (0-based),to\n5,18", "the heading .*count the squares from 1"),
        ("a.csv", "from,to\n5,+13\n23,8", r"line 2: the end \+13 could be a square or a distance"),
        ("a.csv", "5,13\n23,-15", "line 2: the end -15 is not a square"),
        ("a.yaml", "ladders: {5: +13}", r"the end \+13 could be"),
        ("a.conf", "[jumps]\n5 = +13", r"the end \+13 could be"),
        ("a.csv", "0,0,+4\n0,0,0\n+5,0,0", r"the end \+5 could be"),
        ("a.yaml", "snakes: {60: 1.000}", "'1.000' could be 1 or 1000"),
        ("a.yaml", "squares: 100.000\n" + KEYS, "'100.000' could be 100 or 100000"),
        ("a.txt", "#REF! 18\n#N/A\n23,8", "line 1: .*#REF!"),
        ("a.csv", "5,18\n#REF!,#REF!", "line 2: '#REF!' is not a whole number"),
        ("a.csv", "type,from,to\nLimit 61\nladder,5,18", "line 2: the column 'type' may"),
        ("a.csv", "1,2,7,4,5,6,7,8,,10", "an empty cell may be a square"),
        ("a.csv", "square,special\n5,1\n9,1", "unknown key 'special'"),
        ("a.csv", "square,position\n5,18\n23,8", "unknown key 'position'"),
        ("a.csv", "square,destination\n5,18,,9", "unknown key 'column 4'"),
        ("a.csv", "square,destination\n5,18\nTrap on 9", "line 3: the line 'Trap on 9'"),
        ("a.json", json.dumps(tiles(at_9={"id": 8})), "square 9 is missing"),
        ("a.txt", "2\n5 18\n12 27\n1\n23 8\n1\nskip 9", "line 6: a third list"),
        ("a.yaml", "width: 6\n" + KEYS, "'width' may give the size"),
        ("a.yaml", "rows: 6\n" + KEYS, "'rows' may give the size"),
        ("a.yaml", "size: 10\nrows: 8\n" + KEYS, "'rows' may give the size"),
        ("a.yaml", "layout: {rows: 6, columns: 6}\n" + KEYS, "'rows' may give the size"),
        ("a.yaml", "meta: {squares: 36}\n" + KEYS, "'squares' may give the size"),
        ("a.yaml", "size: 36\nlayout: [[5, 18], [23, 8]]", "'layout' may list the jumps"),
        ("a.yaml", "player: {numberOfDice: 2}\n" + KEYS, "unknown key 'numberOfDice'"),
        ("a.py", f"36\njumps = {JUMPS}", "line 1: this is code"),
        ("a.js", f"let jumps = {JUMPS};\nlet go = (n) =>\n  n == 9 ? 1 : n;", "line 3: .*function"),
    ],
)
def test_what_is_not_understood_is_refused(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        read_board(saved(name, content))


def test_a_square_is_numbered_by_its_number_before_its_index(saved):
    records = [{"index": n - 1, "number": n, "to": JUMPS.get(n)} for n in range(1, 37)]
    assert read_board(saved("a.json", json.dumps(records))) == Board(36, JUMPS)


def test_other_sheets(tmp_path):
    path, settings = tmp_path / "a.xlsx", [["Setting", "Value"], ["Size", "6x6"], ["Players", 4]]
    notes, old = [["Drawn for class 4"]], [[9, 31]]
    workbook(path, ["Settings", "Old"], Settings=settings, Jumps=JUMP_ROWS, Notes=notes, Old=old)
    board = read_board(path)
    assert board == Board(36, JUMPS)
    assert "the sheet 'Old' is not read" in board.assumed
    workbook(path, ["Snakes"], Ladders=JUMP_ROWS[:3], Snakes=[["23 -> 8"], ["34 -> 16"]])
    assert read_board(path) == Board(100, JUMPS)
    with pytest.raises(InputError, match="Traps row 1: the sheet 'Traps' may change play"):
        read_board(workbook(path, Jumps=JUMP_ROWS, Traps=[[9], [11]]))
    with pytest.raises(InputError, match="'Layout', 'More' all have numbers"):
        read_board(workbook(path, Layout=JUMP_ROWS, More=[[9, 31]]))


def test_all_unknown_keys_are_named_at_once(saved):
    content = "speed: 2\ndice: {weight: 1}\njumps: [{from: 5, to: 18, cost: 1}]\nbonus: 9"
    with pytest.raises(InputError, match=r"'speed'.*'bonus', 'weight', 'cost'\)"):
        read_board(saved("a.yaml", content))
    with pytest.raises(InputError, match=r"'finnish'; did you mean 'finish'\? \(also unknown: 'x'"):
        Rules(finnish="stay", x=1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'From,To,Label\n5,18,"Won 1,000"\n23,8,'),
        ("a.csv", 'square,destination,label\n5,18,"Won 1,000"\n23,8,23'),
        ("a.json", '[{"from": 5, "to": 18, "label": "Won 1,000"}, [23, 8]]'),
        ("a.yaml", "jumps: [{from: 5, label: Won 1,000, to: 18}, [23, 8]]"),
        ("a.yaml", "jumps: {5: 18, 23: 8}\nlabels: {5: Won 1,000}"),
    ],
)
def test_labels_are_kept_whole(saved, name, content):
    assert read_board(saved(name, content)).labels == {5: "Won 1,000"}


@pytest.mark.parametrize(
    ("typed", "data"),
    [
        ("{title: Up, up, and away, seed: 1}", {"title": "Up, up, and away", "seed": 1}),
        ("é🐍: {games: 1,000,000}", {"é🐍": {"games": "1,000,000"}}),
        ("labels: {4: 7, 8, 5: , 6: No}", {"labels": {4: "7, 8", 5: None, 6: "No"}}),
        ("title: Board #2  # ours\nseed: 1 #2", {"title": "Board #2", "seed": 1}),
        ("[[80,100], [4, 100], [1,2, 3,100]]", [[80, 100], [4, 100], [1, 2, 3, 100]]),
    ],
)
def test_yaml_cuts_no_value_short(typed, data):
    assert parse_document(typed, "a.yaml").data == data


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("labels: {1,000: Home}", "'1' has no value"),
        ("labels: {4: 'Won', 5}", "'5' has no value"),
        ("go_to: [1,000]", "1,000 could be one number or two items"),
        ("squares: [500, 1,500]", "1,500 could be one number or two items"),
        ("chances: [0,5, 0,25]", "0,5 could be one number or two items"),
    ],
)
def test_a_comma_that_may_be_inside_a_number_is_refused(typed, message):
    with pytest.raises(InputError, match=f"a.yaml, line 1: {message}"):
        parse_document(typed, "a.yaml")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_tiny_files_in_each_encoding(saved, encoding):
    texts = ["4,14", "é", "Zoë’s €5", "6×6\n4\xa017", "Größe;36", ";;;\n;;;", "4 → 17", "蛇: 🐍"]
    for text in texts[: -2 if encoding == "cp1252" else None]:
        assert read_text(saved("a.txt", text.encode(encoding))) == text


# Each of these lines, columns and keys is either understood or refused, so its number matters.
WORDS = ["Squares", "Start", "Goal", "Rows", "Snakes", "Die", "Bonus", "Felder", "Last", "Limit"]
NUMBER = re.compile(r"\d+")


def cluttered(text, rng):
    """The file with one more number, under a word that the readers may or may not know."""
    word, number, lines = rng.choice(WORDS), rng.randint(2, 150), text.splitlines()
    separator = rng.choice([",", ";", " ", ": ", "=", "\t"])
    if text.startswith(("{", "[")):
        return text.replace("{", f'{{"{word}": {number}, ', 1)
    if rng.random() < 0.3 and lines[0][0].isalpha():
        between = rng.choice(re.findall("[,; ]", lines[0]) or [","])
        cells = [rng.choice([word, ""]), *[number] * (len(lines) - 1)]
        return "\n".join(f"{line}{between}{cell}" for line, cell in zip(lines, cells, strict=True))
    lines.insert(rng.choice([0, 0, 1, len(lines)]), f"{word}{separator}{number}")
    return "\n".join(lines)


def read_or_none(path):
    try:
        return read_board(path)
    except InputError:
        return None


def is_known_not_to_touch_play(before):
    """A player's name; or a number of rows, which beside the size says only how it is drawn."""
    return before.endswith("Player ") or re.search(r"Rows\W+$", before)


@pytest.mark.parametrize("name", WRITERS)
def test_changing_any_number_changes_the_board_or_is_refused(saved, name):
    rng, (_, write), tried = random.Random(name), WRITERS[name], 0
    for trial in range(24):
        squares = rng.choice([16, 25, 36])
        ends = rng.sample(range(2, squares), 8)
        text = write(Board(squares, dict(zip(ends[::2], ends[1::2], strict=True))))
        text = cluttered(text, rng) if trial > 1 else text
        if not (board := read_or_none(saved(name, text))):
            continue
        numbers = list(NUMBER.finditer(text))
        for number in numbers if trial < 2 else numbers[:3] + numbers[-2:]:
            other = int(number[0]) + rng.choice([1, 2, 3, 40])
            changed = f"{text[: number.start()]}{other}{text[number.end() :]}"
            if not is_known_not_to_touch_play(text[: number.start()]):
                assert read_or_none(saved(name, changed)) != board, (text, changed)
                tried += 1
    assert tried or name == "minus-one.json"  # which is always in doubt
