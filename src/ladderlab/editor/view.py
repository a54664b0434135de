"""A board as the page shows it. The page knows no rule of play and lays out no square."""

from dataclasses import replace
from typing import Any

from matplotlib.colors import to_hex

from ladderlab.boards.layout import Layout
from ladderlab.boards.model import Board
from ladderlab.boards.rules import Rules
from ladderlab.editor.boxes import in_box
from ladderlab.editor.edits import Snapshot
from ladderlab.plot.artwork.board import TOO_LARGE, can_draw, square_colours
from ladderlab.plot.artwork.inscriptions import Inscription, inscribe, whole_key
from ladderlab.plot.printing.rules_card import instructions
from ladderlab.report.board_svg import UNIT, place

_SMALLEST_WRITING = 0.12  # of a square


def board_view(snapshot: Snapshot) -> dict[str, Any]:
    board = snapshot.board
    rules = Rules().model_dump(mode="json") | board.rules.model_dump(mode="json")
    rules |= {"meeting": board.rules.meeting, "die": None if board.rules.dice else rules["die"]}
    return {
        "settings": dict(snapshot.settings),
        "squares": board.squares,
        "columns": board.columns,
        "goal": in_box(board.goal),
        "rules": {name: in_box(value) for name, value in rules.items()},
        "jumps": [
            {"start": start, "end": end, "pinned": start in snapshot.pinned}
            for start, end in board.jumps.items()
        ],
        "labels": board.labels,
        "effects": {
            square: {name: in_box(value) for name, value in effects.as_dict().items()}
            for square, effects in board.special.items()
        },
        "orders": {square: effects.describe() for square, effects in board.special.items()},
        "instructions": instructions(board),
        "layout": _layout(board) if can_draw(board) else None,
        "no_layout": TOO_LARGE,
    }


def summary(board: Board) -> str:
    """Enough to tell one board with no title from another."""
    counts = {"square": board.squares, "ladder": len(board.ladders), "snake": len(board.snakes)}
    return ", ".join(f"{n:,} {kind}{'s' * (n != 1)}" for kind, n in counts.items())


def _layout(board: Board) -> dict[str, Any]:
    """Centres are by square from 0, and fills from 1."""
    board = replace(board, track="rows")  # the page draws only those
    layout = Layout.of(board)
    inscribed = inscribe(board, _SMALLEST_WRITING)
    written = inscribed.written
    return {
        "width": UNIT * layout.columns,
        "height": round(UNIT * layout.bounds.top),
        "centres": [place(layout, layout.centre(square)) for square in range(board.squares + 1)],
        "fills": [to_hex(colour) for colour in square_colours(board)],
        "writing": [line for each in written if each.square for line in _lines(layout, each)],
        # Even a label that fits on its square is too small to read on a phone.
        "key": [
            (entry.letter * (entry in inscribed.key), entry.squares, entry.label)
            for entry in whole_key(board)
        ],
    }


def _lines(layout: Layout, inscription: Inscription) -> list[tuple[str, str, int, int, float]]:
    """Each line by its middle, because the browser's font is not the one that was measured."""
    middle = (inscription.box.left + inscription.box.right) / 2
    return [
        (inscription.kind, line.text, *place(layout, (middle, line.y)), round(UNIT * line.size, 1))
        for line in inscription.lines
    ]
