"""Where jumps lie on the board, which of them cross, and what `tidy: true` asks of them.

Kernels compile the tests of one jump. Centres are short binary fractions, so the tests are exact.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations, permutations

from ladderlab.boards.model import Board
from ladderlab.boards.track import Track

Cell = tuple[float, float]


def cell(square: int, columns: int) -> Cell:
    """A square's column and row: 1 is at the bottom left, and each row runs back along the last."""
    row, place = divmod(square - 1, columns)
    return (columns - 1 - place if row % 2 else place), row


def centres(board: Board) -> list[Cell]:
    """Where each square from 0 is drawn, in squares."""
    return _centres(board.squares, board.columns, board.track)


@lru_cache(4)
def _centres(squares: int, columns: int, track: Track) -> list[Cell]:
    if track == "rows":
        return [cell(square, columns) for square in range(squares + 1)]
    from ladderlab.boards.layout import Layout  # reading a brief seldom needs NumPy

    drawn = Layout.of(Board(squares, columns=columns, track=track)).centres
    return [(x, y) for x, y in ((256 * drawn).round() / 256).tolist()]


def _lines(board: Board) -> dict[int, tuple[Cell, Cell]]:
    return {
        start: (centres(board)[start], centres(board)[end]) for start, end in board.jumps.items()
    }


def lines_meet(a: Cell, b: Cell, c: Cell, d: Cell) -> bool:
    """Whether the line from a to b crosses, touches or runs along the line from c to d."""
    for axis in range(2):
        if max(a[axis], b[axis]) < min(c[axis], d[axis]):
            return False
        if max(c[axis], d[axis]) < min(a[axis], b[axis]):
            return False
    ab_x, ab_y, cd_x, cd_y = b[0] - a[0], b[1] - a[1], d[0] - c[0], d[1] - c[1]
    side_c = ab_x * (c[1] - a[1]) - ab_y * (c[0] - a[0])
    side_d = ab_x * (d[1] - a[1]) - ab_y * (d[0] - a[0])
    side_a = cd_x * (a[1] - c[1]) - cd_y * (a[0] - c[0])
    side_b = cd_x * (b[1] - c[1]) - cd_y * (b[0] - c[0])
    return side_c * side_d <= 0 and side_a * side_b <= 0


def count_crossings(board: Board) -> int:
    """The pairs of jumps that meet, each drawn straight from centre to centre."""
    lines = _lines(board).values()
    return sum(lines_meet(*one, *other) for one, other in combinations(lines, 2))


THIRDS = 3
BETWEEN = THIRDS
"""As a third: the square lies partly in one and partly in the next."""


def is_steep(start: Cell, end: Cell) -> bool:
    """Whether a jump rises or falls by at least one row in two columns."""
    return 2 * abs(end[1] - start[1]) >= abs(end[0] - start[0])


def passes_near(start: Cell, end: Cell, point: Cell) -> bool:
    """Whether a jump's line comes within half a square of a square's centre."""
    x, y = end[0] - start[0], end[1] - start[1]
    to_x, to_y = point[0] - start[0], point[1] - start[1]
    along, across, length = x * to_x + y * to_y, x * to_y - y * to_x, x * x + y * y
    # Beyond either end, the nearest point is that end, and other centres are a square from it.
    return 0 <= along <= length and 4 * across * across <= length


def third_of(square: int, squares: int) -> int:
    first, last = THIRDS * (square - 1) // squares, (THIRDS * square - 1) // squares
    return first if first == last else BETWEEN


def untidy_jumps(board: Board) -> Iterator[tuple[int, str]]:
    """The start of each jump that is badly drawn, and why."""
    lines, jumps = _lines(board), board.jumps
    for start, end in jumps.items():
        beside = {start - 1, start + 1, end - 1, end + 1} - {-1, board.squares + 1}
        if board.track == "rows":
            if not is_steep(*lines[start]):
                yield start, "is flatter than one row in two columns"
        elif any(passes_near(*lines[start], centres(board)[square]) for square in beside):
            yield start, "lies along the track"
    for start, other in permutations(lines, 2):
        if any(passes_near(*lines[start], point) for point in lines[other]):
            yield start, f"passes within half a square of an end of {other} -> {jumps[other]}"


def empty_thirds(starts: Mapping[int, int], squares: int) -> int:
    """How many thirds of the squares hold none of these starts."""
    return len(set(range(THIRDS)) - {third_of(start, squares) for start in starts})
