"""Where jumps lie on the printed board. Plain integers, so that kernels can compile it too."""

from collections.abc import Mapping
from itertools import combinations

Cell = tuple[int, int]


def cell(square: int, columns: int) -> Cell:
    """A square's column and row: 1 is at the bottom left, and each row runs back along the last."""
    row, place = divmod(square - 1, columns)
    return (columns - 1 - place if row % 2 else place), row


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


def count_crossings(jumps: Mapping[int, int], columns: int) -> int:
    """The pairs of jumps that meet, each drawn straight from centre to centre."""
    lines = [(cell(start, columns), cell(end, columns)) for start, end in jumps.items()]
    return sum(lines_meet(*one, *other) for one, other in combinations(lines, 2))
