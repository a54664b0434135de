"""The transition matrix: whole, in annotated excerpts, and as a sketch of one roll."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import TOO_LARGE, can_draw
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import (
    blank_figure,
    caption,
    new_figure,
    notice,
    percent,
    square_map,
)
from ladderlab.plot.styling.tables import Tables, only_row
from ladderlab.plot.styling.wording import named_jump, spelt_out

_MAX_COLUMNS, _LABEL_COLUMNS, _ROW_LINES = 12, 1.7, 1.35
_SMALL_SQUARES = 40


@dataclass(frozen=True)
class Excerpt:
    """A few labelled rows, each the chance of some squares, under a sentence about them."""

    heading: str
    rows: Mapping[str, Mapping[int, float]]
    empty_columns: Sequence[int] = ()

    @property
    def columns(self) -> list[int]:
        held = (square for row in self.rows.values() for square in row)
        return sorted({*held, *self.empty_columns})


def matrix(board: Board, tables: Tables) -> Figure:
    """Every entry of the matrix for one turn; of a small one, as numbers."""
    if board.squares <= _SMALL_SQUARES:
        from ladderlab.plot.figures import chain  # which needs SciPy

        with suppress(InputError):  # a turn that never ends has no row
            if len((small := chain.analyse(board)).matrix()) <= chain.MAX_NUMBERED:
                return chain.numbered_matrix(small, "P")
    title, exact, moves = "The transition matrix", only_row(tables["exact"]), tables["transitions"]
    if not can_draw(board):
        return notice(title, caption(board), TOO_LARGE)
    states = f"{exact['states']} states, or {exact['reduced_states']} without the empty rows."
    figure, axes = new_figure(
        title, caption(board, states, f"{style.ground().title()} is zero."), 0.85
    )
    cells = moves.end, moves.start, moves.probability
    scale = square_map(
        axes, board, cells, "Chance in one turn", cmap=style.HEAT, norm=PowerNorm(0.4, 0, 1)
    )
    percent(scale)
    axes.set(xlabel="To square", ylabel="From square", facecolor="#f1f2f4")
    axes.invert_yaxis()
    return figure


def matrix_excerpts(board: Board, tables: Tables) -> Figure:
    """The first step, a row in which two rolls meet, and the last rows."""
    moves, held = tables["transitions"], tables["occupancy"]
    steps = {f"turn {turn}": _chances(held[held.turn == turn], "square") for turn in (0, 1)}
    excerpts = [Excerpt("The start vector, and its product with the matrix.", steps)]
    for start, jump in islice(_meetings(board, moves), 1):
        heading = f"Two rolls lead to {board.jumps[jump]}, one by the {_named(board, [jump])}."
        excerpts.append(Excerpt(heading, _rows(moves, [start]), [jump]))
    last = range(max(board.squares - 3, 0), board.squares + 1)
    empty = [square for square in last if square in board.jumps and square not in set(moves.start)]
    heading = "The last rows." + (f" No token rests on the {_named(board, empty)}." * bool(empty))
    excerpts.append(Excerpt(heading, _rows(moves, last), last))
    footer = caption(board, "Columns are squares; those left out hold only zeros.")
    return _excerpt_figure("Excerpts of the transition matrix", footer, excerpts, board)


def matrix_rows(examples: pd.DataFrame) -> Figure:
    """Rows of the matrices of small invented boards."""
    excerpts = []
    for name, moves in examples.groupby("example", sort=False):
        board = Board.from_dict(examples.attrs["board"][name])
        heading = f"With the {_named(board, board.jumps)}." if board.jumps else "With no jumps."
        excerpts.append(Excerpt(heading, _rows(moves, moves.start.unique()), list(board.jumps)))
    footer = f"Invented boards; {spelt_out(board.rules.describe())}. Columns are squares."
    return _excerpt_figure("How jumps change a row of the matrix", footer, excerpts, board)


def one_roll(examples: pd.DataFrame) -> Figure:
    """The equally likely moves from one square of a board with no jumps."""
    board = Board.from_dict(examples.attrs["board"]["plain"])
    moves = examples[examples.example == "plain"]
    start = moves.start.min()
    moves = moves[moves.start == start]
    footer = f"A stretch with no jumps; {spelt_out(board.rules.describe())}."
    figure, (_, bottom, _, height) = blank_figure("One roll from square G", footer, 0.36)
    axes = figure.add_axes((0.02, bottom, 0.96, height))
    axes.set(xlim=(-0.5, len(moves) + 0.5), ylim=(-0.85, 1.8))
    axes.set_axis_off()
    for step in range(len(moves) + 1):
        fill = "#dcecf7" if step else "#fde6a8"
        axes.add_patch(Rectangle((step - 0.45, -0.35), 0.9, 0.7, fc=fill, ec=style.GREY, lw=0.6))
        axes.text(step, 0, f"G + {step}" if step else "G", ha="center", va="center")
    for step, chance in zip(moves.end - start, moves.probability, strict=True):
        arc = {"connectionstyle": "arc3,rad=-0.42", "arrowstyle": "-|>", "mutation_scale": 7}
        axes.add_patch(FancyArrowPatch((0, 0.38), (step, 0.38), color=style.BLUE, lw=0.8, **arc))  # type: ignore[arg-type]
        axes.text(step, -0.58, _fraction(chance, board), ha="center", va="center")
    axes.text(0, -0.58, "chance:", ha="center", va="center", color=style.GREY)
    return figure


def _chances(rows: pd.DataFrame, column: str) -> dict[int, float]:
    return dict(zip(rows[column], rows.probability, strict=True))


def _rows(moves: pd.DataFrame, starts: Iterable[int]) -> dict[str, dict[int, float]]:
    return {f"from {start}": _chances(moves[moves.start == start], "end") for start in starts}


def _meetings(board: Board, moves: pd.DataFrame) -> Iterable[tuple[int, int]]:
    """Each square from which one roll lands on a jump and another on its end, with that jump."""
    if board.rules.extra_roll_on is not None:
        return []
    faces, resting = set(board.rules.die.faces), set(moves.start) - {board.rules.start}
    return (
        (jump - face, jump)
        for jump, end in board.jumps.items()
        for face in sorted(faces, reverse=True)
        if jump - face in resting and end - jump + face in faces and end not in board.jumps
    )


def _named(board: Board, starts: Iterable[int]) -> str:
    return " and the ".join(named_jump(start, board.jumps[start]) for start in starts)


def _fraction(chance: float, board: Board) -> str:
    """A chance in ways of rolling the die, if it is a whole number of them."""
    total = sum(board.rules.die.weights)
    ways = round(chance * total)
    if total < 100 and abs(chance * total - ways) < 1e-9:
        return f"{ways}/{total}" if 0 < ways < total else str(ways // total)
    return f"{chance:.3f}".removeprefix("0")


def _excerpt_figure(title: str, footer: str, excerpts: Sequence[Excerpt], board: Board) -> Figure:
    """Excerpts one under another, on axes whose units are columns across and lines down."""
    inches, size = 0.96 * mpl.rcParams["figure.figsize"][0], mpl.rcParams["font.size"]
    headings = [style.wrap(excerpt.heading, size, inches) for excerpt in excerpts]
    heights = [
        1.1 * len(heading) + _ROW_LINES * (len(excerpt.rows) + 1) + 1
        for heading, excerpt in zip(headings, excerpts, strict=True)
    ]
    aspect = style.aspect_for_lines(sum(heights))
    figure, (_, bottom, _, height) = blank_figure(title, footer, aspect)
    axes = style.main_panel(figure.add_axes((0.014, bottom, 0.972, height)))
    columns = min(max(8, *(len(excerpt.columns) for excerpt in excerpts)), _MAX_COLUMNS)
    label_columns = _LABEL_COLUMNS * (1.25 if board.squares > 999 else 1)
    axes.set(xlim=(-label_columns, columns), ylim=(sum(heights), 0))
    axes.set_axis_off()
    top = 0.5
    for excerpt, heading, lines in zip(excerpts, headings, heights, strict=True):
        axes.text(-label_columns, top, "\n".join(heading), va="top")
        _draw_rows(axes, excerpt, top + 1.1 * len(heading), board)
        top += lines
    return figure


def _draw_rows(axes: Axes, excerpt: Excerpt, top: float, board: Board) -> None:
    def write(x: float, row: int, text: str, colour: str = style.INK, ha: str = "center") -> None:
        y = top + (row + 0.55) * _ROW_LINES
        axes.text(x, y, text, ha=ha, va="center", size=style.small(), color=colour)

    columns, cells = excerpt.columns, []
    if len(columns) > _MAX_COLUMNS:
        columns = columns[: _MAX_COLUMNS - 1]
        write(len(columns) + 0.5, 1, "…")
    for place, square in enumerate(columns):
        write(place + 0.5, 0, str(square), style.GREY)
    for row, (label, chances) in enumerate(excerpt.rows.items(), 1):
        write(-0.15, row, label, style.GREY, "right")
        for place, square in enumerate(columns):
            chance = chances.get(square, 0)
            write(place + 0.5, row, _fraction(chance, board), style.INK if chance else style.GREY)
            fill = style.HEAT(0.5 * chance**0.5) if chance else "#f1f2f4"
            cells.append(Rectangle((place, top + row * _ROW_LINES), 1, _ROW_LINES, facecolor=fill))
    axes.add_collection(
        PatchCollection(cells, facecolors=[cell.get_facecolor() for cell in cells], ec="white")
    )
