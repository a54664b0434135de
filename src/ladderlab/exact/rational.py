"""A linear system of whole numbers, solved exactly by FLINT.

FLINT cannot be interrupted, so a large system is given to this file run as a program, which reads
and writes pickles. It imports nothing of ladderlab's, so that it starts at once.
"""

import pickle
import sys
from fractions import Fraction

from flint import fmpq, fmpq_mat, fmpz_mat


def solve(size: int, entries: list[tuple[int, int, int]], right: list[Fraction]) -> list[Fraction]:
    """The matrix is the sum of `(row, column, value)`. `right` and the answer go row by row."""
    matrix = fmpz_mat(size, size)
    for row, column, value in entries:
        matrix[row, column] += value
    sides = fmpq_mat(size, len(right) // size, [fmpq(*x.as_integer_ratio()) for x in right])
    # FLINT would clear the denominators row by row, which makes the matrix itself huge.
    numerators, denominator = sides.numer_denom()
    solution = fmpq_mat(matrix).solve(fmpq_mat(numerators)) / denominator
    return [Fraction(int(x.p), int(x.q)) for x in solution.entries()]


if __name__ == "__main__":
    pickle.dump(solve(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
