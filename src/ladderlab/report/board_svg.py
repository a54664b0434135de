"""A board as SVG, for pages that colour its squares or move things over it."""

from collections.abc import Iterable

from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import Grid, shapes_of_jumps
from ladderlab.plot.artwork.jump_shapes import Shape
from ladderlab.plot.artwork.special_squares import signs_of

UNIT = 100
"""SVG units to a square, so that coordinates can be whole."""


def place(grid: Grid, point: Iterable[float]) -> tuple[int, int]:
    """A point of the grid in SVG's coordinates, which run downwards."""
    x, y = point
    return round(UNIT * x), round(UNIT * (grid.rows - y))


def view_with_start(grid: Grid) -> str:
    """A `viewBox` that also takes in square 0, which lies outside the grid."""
    x, y = place(grid, grid.centre(0))
    left, bottom = min(x - UNIT // 2, 0), max(y + UNIT // 2, UNIT * grid.rows)
    return f"{left} 0 {UNIT * grid.columns - left} {bottom}"


def polygons(grid: Grid, shapes: Iterable[Shape]) -> str:
    def corners(outline: Iterable[complex]) -> str:
        return " ".join(f"{UNIT * z.real:.0f},{UNIT * (grid.rows - z.imag):.0f}" for z in outline)

    return "".join(
        f'<polygon points="{corners(outline.tolist())}" fill="{fill}" stroke="{edge}"/>'
        for outline, fill, edge in shapes
    )


def board_svg(board: Board) -> str:
    """Groups of squares, jumps, numbers and signs. None of the user's text is in it."""
    grid = Grid.of(board)
    size = round(UNIT * grid.number_size)
    corners = [place(grid, (x - 0.5, y + 0.5)) for x, y in grid.centres()]
    squares = "".join(f'<rect x="{x}" y="{y}" width="{UNIT}" height="{UNIT}"/>' for x, y in corners)
    numbers = "".join(
        f'<text x="{x + 7}" y="{y + size}">{square}</text>'
        for square, (x, y) in enumerate(corners, 1)
    )
    signs = "".join(
        f'<text x="{corners[at - 1][0] + UNIT // 2}" y="{corners[at - 1][1] + UNIT - 12}">'
        f"{' '.join(sign.symbol for sign in signs_of(effects))}</text>"
        for at, effects in board.special.items()
    )
    own_view = f"0 0 {UNIT * grid.columns} {UNIT * grid.rows}"
    view = view_with_start(grid) if 0 in board.jumps.values() else own_view
    return (
        f'<svg viewBox="{view}" aria-hidden="true">'
        f'<g class="squares">{squares}</g>'
        f'<g class="jumps">{polygons(grid, shapes_of_jumps(board))}</g>'
        f'<g class="numbers" font-size="{size}">{numbers}</g>'
        f'<g class="numbers signs" font-size="{UNIT // 3}">{signs}</g></svg>'
    )
