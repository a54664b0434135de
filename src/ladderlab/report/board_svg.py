"""A board as SVG, for pages that colour its squares or move things over it."""

from collections.abc import Iterable
from dataclasses import replace

from ladderlab.boards.layout import Layout, Points
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import shapes_of_jumps, shapes_of_way
from ladderlab.plot.artwork.inscriptions import inscribe
from ladderlab.plot.artwork.jump_shapes import Shape
from ladderlab.plot.artwork.themes import CLASSIC

UNIT = 100
"""SVG units to a square, so that coordinates can be whole."""


def place(layout: Layout, point: Iterable[float]) -> tuple[int, int]:
    """A point of the board in SVG's coordinates, which run downwards."""
    x, y = point
    return round(UNIT * x), round(UNIT * (layout.bounds.top - y))


def corners_of(layout: Layout, outline: Points) -> list[tuple[int, int]]:
    return [place(layout, (z.real, z.imag)) for z in outline.tolist()]


def view_of(layout: Layout, with_start: bool = False) -> str:
    """A `viewBox`, which may take in square 0 though that is not drawn."""
    shown = replace(layout, with_start=True) if with_start else layout
    left, top = place(layout, (shown.bounds.left, shown.bounds.top))
    return f"{left - 2} {top - 2} {UNIT * shown.width + 4:.0f} {UNIT * shown.height + 4:.0f}"


def board_svg(board: Board) -> str:
    """Groups of squares from 1, jumps, numbers and signs. None of the user's text is in it."""
    layout, texts = Layout.of(board), {True: "", False: ""}

    def polygon(outline: Points, look: str = "") -> str:
        corners = (f"{x},{y}" for x, y in corners_of(layout, outline))
        return f'<polygon points="{" ".join(corners)}"{look}/>'

    def coloured(shapes: Iterable[Shape]) -> str:
        return "".join(polygon(at, f' fill="{fill}" stroke="{edge}"') for at, fill, edge in shapes)

    for kind, _, box, (line,), _ in inscribe(board).written:
        x, y = place(layout, ((box.left + box.right) / 2, line.y))
        size = round(UNIT * line.size)
        texts[kind == "number"] += f'<text x="{x}" y="{y}" font-size="{size}">{line.text}</text>'
    start = [(layout.outlines[0], CLASSIC.card, CLASSIC.lines)] * layout.with_start
    return (
        f'<svg viewBox="{view_of(layout)}" aria-hidden="true">{coloured(start)}'
        f'<g class="squares">{"".join(map(polygon, layout.outlines[1:]))}</g>'
        f'<g class="jumps">{coloured(shapes_of_way(board) + shapes_of_jumps(board))}</g>'
        f'<g class="numbers">{texts[True]}</g><g class="numbers signs">{texts[False]}</g></svg>'
    )
