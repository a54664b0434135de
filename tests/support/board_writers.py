"""A board of plain jumps, written in each shape as people write it."""

import json
import math
from itertools import zip_longest


def _lines(pairs, form="{} {}"):
    return "".join(form.format(*pair) + "\n" for pair in pairs.items())


def _side(board):
    return math.isqrt(board.squares)


def _destinations(board, first, plain=None):
    squares = range(first, board.squares + 1)
    return [board.jumps.get(square, square if plain is None else plain) for square in squares]


def _matrix(board):
    side, cells = _side(board), _destinations(board, 1, -1)
    return [cells[up * side :][:side][:: -1 if up % 2 else 1] for up in reversed(range(side))]


def _typed(board, form):
    return "".join(
        form.format(kind="ladder" if b > a else "snake", a=a, b=b, low=min(a, b), high=max(a, b))
        for a, b in board.jumps.items()
    )


def _offsets(board):
    for square in range(1, board.squares + 1):
        step = board.jumps.get(square, square) - square
        yield f"{'Ladder' if step > 0 else 'Snake' if step else 'Normal'},{abs(step)}\n"


def _tiles(board):
    return [
        {"id": square} | ({"action": {"destination": end}} if end != square else {})
        for square, end in enumerate(_destinations(board, 1), 1)
    ]


def _side_by_side(board):
    rows = zip_longest(board.ladders.items(), board.snakes.items(), fillvalue=("", ""))
    return "Bottom,Top,Head,Tail\n" + "".join("{},{},{},{}\n".format(*a, *b) for a, b in rows)


def _counted(pairs):
    return f"{len(pairs)}\n{_lines(pairs)}"


def _die_line(board):
    pairs = (
        " ".join(f"{a},{b}" for a, b in part.items()) for part in (board.ladders, board.snakes)
    )
    return f"1\n0.5,0.5\n{len(board.ladders)},{len(board.snakes)}\n" + "\n".join(pairs)


WRITERS = {  # file name: the shape that forces it, and the writer. Boards are square.
    "pairs.txt": ("pairs", lambda b: _lines(b.jumps)),
    "arrows.dat": ("pairs", lambda b: _lines(b.jumps, "{} -> {}")),
    "table.csv": ("table", lambda b: "Source;Destination\n" + _lines(b.jumps, "{};{}")),
    "side-by-side.csv": ("table", _side_by_side),
    "settings.csv": (
        "table",
        lambda b: f"Squares,{b.squares}\nFrom,To\n" + _lines(b.jumps, "{},{}"),
    ),
    "lengths.tsv": (
        "table",
        lambda b: (
            "from\tto\tlength\n" + "".join(f"{a}\t{z}\t{z - a}\n" for a, z in b.jumps.items())
        ),
    ),
    "low-high.csv": ("table", lambda b: "type,bottom,top\n" + _typed(b, "{kind},{low},{high}\n")),
    "counts.in": (
        "counts",
        lambda b: f"{len(b.ladders)} {len(b.snakes)}\n{_lines(b.ladders)}{_lines(b.snakes)}",
    ),
    "size-counts.txt": (
        "counts",
        lambda b: f"{b.squares}\n{len(b.snakes)} {len(b.ladders)}\n{_lines(b.snakes | b.ladders)}",
    ),
    "size-count.csv": (
        "size-count",
        lambda b: f"{b.squares},{len(b.jumps)}\n" + _lines(b.jumps, "{},{}"),
    ),
    "size.txt": ("size", lambda b: f"{b.squares}\n{_lines(b.jumps)}"),
    "side.txt": ("size", lambda b: f"{_side(b)}\n{_lines(b.jumps)}"),
    "compact.txt": ("size", lambda b: f"scale {_side(b)}\n" + _typed(b, "{a}{kind:.1}{b}\n")),
    "blocks": ("blocks", lambda b: _counted(b.snakes) + _counted(b.ladders) + "2\nAda\nPlayer 2"),
    "cases.txt": ("blocks", lambda b: "1\n" + _counted(b.ladders) + _counted(b.snakes)),
    "die-line.txt": ("die-line", _die_line),
    "listing.txt": (
        "listing",
        lambda b: f"{_side(b)} {_side(b)} {len(b.jumps)}\n" + _typed(b, "{kind} {low} {high}\n"),
    ),
    "matrix.json": ("matrix", lambda b: json.dumps(_matrix(b))),
    "matrix.py": ("matrix", lambda b: f"board = {_matrix(b)}"),
    "matrix.csv": ("matrix", lambda b: "\n".join(",".join(map(str, row)) for row in _matrix(b))),
    "destinations.csv": ("destinations", lambda b: "\n".join(map(str, _destinations(b, 0)))),
    "minus-one.json": ("destinations", lambda b: json.dumps(_destinations(b, 0, -1))),
    "from-one.yaml": ("destinations-from-1", lambda b: f"board: {_destinations(b, 1)}"),
    "offsets.csv": ("offsets", lambda b: "".join(_offsets(b))),
    "tiles.json": ("tiles", lambda b: json.dumps({"tiles": _tiles(b)})),
    "tiles.csv": (
        "tiles",
        lambda b: (
            "square,destination\n" + _lines(dict(enumerate(_destinations(b, 1, ""), 1)), "{},{}")
        ),
    ),
    "size.yaml": ("keys", lambda b: f"totalCells: {b.squares}\nlinks: {b.jumps}"),
    "side.yml": (
        "keys",
        lambda b: f"boardSize: {_side(b)}\nsnakes: {b.snakes}\nladders: {b.ladders}",
    ),
    "wrapped.json": (
        "keys",
        lambda b: json.dumps({"ours": {"rows": _side(b), "cols": _side(b), "moves": b.jumps}}),
    ),
    "pasted.txt": (
        "keys",
        lambda b: (
            f"SQUARES = {b.squares}\nsnakes = {b.snakes}\nladders = {list(b.ladders.items())}"
        ),
    ),
    "keywords.conf": ("keys", lambda b: f"CELLS={b.squares}\n" + _typed(b, "{kind}={a},{b}\n")),
    "sections.ini": (
        "keys",
        lambda b: f"[board]\nside = {_side(b)}\n[jumps]\n" + _lines(b.jumps, "{} = {}"),
    ),
    "board.toml": (
        "keys",
        lambda b: f"squares = {b.squares}\n[jumps]\n" + _lines(b.jumps, "{} = {}"),
    ),
    "elements.xml": (
        "keys",
        lambda b: (
            f'<board cells="{b.squares}">'
            + _typed(b, "<{kind}><start>{a}</start><end>{b}</end></{kind}>")
            + "</board>"
        ),
    ),
}
