"""A board as the page shows it. The page knows no rule of play and lays out no square."""

from functools import partial
from typing import Any

from matplotlib.colors import to_hex

from ladderlab.boards.layout import Layout
from ladderlab.boards.model import Board
from ladderlab.boards.rules import Rules
from ladderlab.boards.special import Card, Effects
from ladderlab.editor.boxes import in_box
from ladderlab.editor.edits import Snapshot
from ladderlab.plot.artwork.board import TOO_LARGE, can_draw, rounded, shapes_of_way, square_colours
from ladderlab.plot.artwork.inscriptions import Inscription, inscribe, seats_by_square, whole_key
from ladderlab.plot.artwork.themes import CLASSIC
from ladderlab.plot.printing.instructions import instructions
from ladderlab.report.board_svg import UNIT, corners_of, place, view_of

_SMALLEST_WRITING = 0.12  # of a square


def board_view(snapshot: Snapshot) -> dict[str, Any]:
    board = snapshot.board
    rules = Rules().model_dump(mode="json") | board.rules.model_dump(mode="json")
    rules |= {"meeting": board.rules.meeting, "die": None if board.rules.dice else rules["die"]}
    track = "own" if isinstance(board.track, tuple) else board.track
    return {
        "settings": dict(snapshot.settings),
        "squares": board.squares,
        "columns": board.columns,
        "track": track,
        "has_own_track": track == "own" or bool(snapshot.own_track),
        "several_tokens": board.several_tokens,
        "goal": in_box(board.goal),
        "rules": {name: in_box(value) for name, value in rules.items()},
        "jumps": [
            {"start": start, "end": end, "pinned": start in snapshot.pinned}
            for start, end in board.jumps.items()
        ],
        "labels": board.labels,
        "effects": {square: _in_boxes(effects) for square, effects in board.special.items()},
        "decks": [(name, list(map(_card, deck))) for name, deck in board.cards.items()],
        "seats": {square: players for square, (_, players) in seats_by_square(board).items()},
        "orders": {square: effects.describe() for square, effects in board.special.items()},
        "instructions": instructions(board),
        "layout": _layout(board) if can_draw(board) else None,
        "no_layout": TOO_LARGE,
    }


def _in_boxes(effects: Effects) -> dict[str, str | bool]:
    return {name: in_box(value) for name, value in effects.as_dict().items()}


def _card(card: Card) -> dict[str, Any]:
    return _in_boxes(card) | {"count": card.count, "label": card.label, "orders": card.describe()}


def summary(board: Board) -> str:
    """Enough to tell one board with no title from another."""
    counts = {"square": board.squares, "ladder": len(board.ladders), "snake": len(board.snakes)}
    return ", ".join(f"{n:,} {kind}{'s' * (n != 1)}" for kind, n in counts.items())


def _layout(board: Board) -> dict[str, Any]:
    """Lists are by square from 0. Where each seat has a path, the start has no outline."""
    layout, inscribed = Layout.of(board), inscribe(board, _SMALLEST_WRITING)
    written, has_start = inscribed.written, layout.with_start or not board.paths
    badges = [(w.box, to_hex(CLASSIC.counter(w.seat))) for w in written if w.seat is not None]
    shapes = shapes_of_way(board, inscribed)
    shapes += [(rounded(box, 0.06), f"{colour}66", colour) for box, colour in badges]
    writing = [line for each in written for line in _lines(layout, each)]
    if has_start and not layout.with_start:
        writing.append(("number", "Start", *place(layout, layout.centre(0)), 24))

    corners = partial(corners_of, layout)

    return {
        "box": view_of(layout, has_start),
        "centres": corners(layout.points),
        "outlines": [corners(layout.outlines[0]) * has_start, *map(corners, layout.outlines[1:])],
        "fills": [CLASSIC.card, *map(to_hex, square_colours(board))],
        "shapes": [(corners(outline), fill, edge) for outline, fill, edge in shapes],
        "writing": writing,
        # Even a label that fits on its square is too small to read on a phone.
        "key": [
            (entry.letter * (entry in inscribed.key), entry.squares, entry.label)
            for entry in whole_key(board)
        ],
    }


def _lines(layout: Layout, inscription: Inscription) -> list[tuple[str, str, int, int, float]]:
    """Each line by its middle, because the browser's font is not the one that was measured."""
    middle = (inscription.box.left + inscription.box.right) / 2
    kind = inscription.kind if inscription.seat is None else "tinted"
    return [
        (kind, line.text, *place(layout, (middle, line.y)), round(UNIT * line.size, 1))
        for line in inscription.lines
    ]
