"""Compressed sparse rows: rows of any lengths, laid end to end in flat arrays.

Row i owns the items from `first[i]` up to `first[i + 1]`, and none is empty. Any array with a value
for each item can be read through the same `Rows`. Where all rows are as long, as on most boards,
such an array is a matrix already, and no index is made.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Integers = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.integer]
_NARROW, _TALL = 7, 1000
"""Such a matrix is summed twice as fast by columns as by rows, to the same bits."""


@dataclass(frozen=True, eq=False)
class Rows:
    first: Integers
    width: int
    """The length of every row, or 0 if they differ."""

    @staticmethod
    def even(count: int, width: int) -> "Rows":
        return Rows(np.arange(0, count * width + 1, width, dtype=np.int32), width)

    @staticmethod
    def of_lengths(lengths: Indices) -> "Rows":
        first = np.zeros(len(lengths) + 1, np.int32)
        np.cumsum(lengths, out=first[1:])
        return Rows(first, int(lengths[0]) if len(lengths) and not np.ptp(lengths) else 0)

    def __len__(self) -> int:
        return len(self.first) - 1

    @property
    def size(self) -> int:
        """The number of items."""
        return int(self.first[-1])

    @cached_property
    def lengths(self) -> Integers:
        return (
            np.broadcast_to(np.int32(self.width), len(self)) if self.width else np.diff(self.first)
        )

    def of(self, row: int) -> slice:
        """The items of one row."""
        return slice(self.first[row], self.first[row + 1])

    # From rows to items

    def each(self, by_row: NDArray[Any]) -> NDArray[Any]:
        """For each item, the value of its row."""
        return by_row.repeat(self.width or self.lengths)

    def owners(self) -> Integers:
        """For each item, the number of its row."""
        return self.each(np.arange(len(self), dtype=np.int32))

    def places(self) -> Integers:
        """For each item, its place in its row, from 0."""
        return np.arange(self.size, dtype=np.int32) - self.each(self.first[:-1])

    def sorted_places(self, values: Floats) -> NDArray[np.intp]:
        """In each row, the places of its items from the least value up; ties keep their order."""
        if self.width:
            return values.reshape(-1, self.width).argsort(kind="stable").ravel()
        return np.lexsort((values, self.owners())) - self.each(self.first[:-1])

    def running_sums(self, values: Floats) -> Floats:
        """Each row is summed alone, so that none takes on the rounding of those before it."""
        sums = np.empty(self.size)
        for length in np.unique(self.lengths):
            items = self.first[:-1][self.lengths == length, None] + np.arange(length)
            sums[items] = np.cumsum(values[items], axis=1)
        return sums

    # From items to rows

    def sums(self, values: Floats) -> Floats:
        if 0 < self.width <= _NARROW and len(self) >= _TALL:
            columns = values.reshape(-1, self.width).T
            sums = columns[0].copy()
            for column in columns[1:]:
                sums += column
            return sums
        if self.width:
            return values.reshape(-1, self.width).sum(axis=1)
        return np.add.reduceat(values, self.first[:-1])

    def any(self, flags: Flags) -> Flags:
        return np.logical_or.reduceat(flags, self.first[:-1])

    def matrix(self, columns: Indices, values: Floats, width: int) -> csr_array:
        """The matrix with each item's value added in at its row and column."""
        matrix = csr_array((values, columns, self.first), shape=(len(self), width), copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def dense_matrix(self, columns: Indices, values: Floats, width: int) -> Floats:
        """As `matrix`, in an array."""
        cells = self.each(np.arange(0, len(self) * width, width)) + columns
        sums = np.bincount(cells, values, len(self) * width)
        return sums.astype(np.float64, copy=False).reshape(-1, width)

    # Some of the rows, in any order and with repeats

    def subset(self, rows: Indices) -> "Rows":
        if self.width:
            return Rows.even(len(rows), self.width)
        return Rows.of_lengths(self.lengths[rows])

    def take(self, rows: Indices, values: NDArray[Any]) -> NDArray[Any]:
        """The values of the items of that `subset`."""
        if self.width:
            return values.reshape(-1, self.width).take(rows, axis=0).ravel()
        return values[self.items(rows)]

    def items(self, rows: Indices) -> Indices:
        """The numbers of those items."""
        subset = self.subset(rows)
        return np.arange(subset.size) + subset.each(self.first[rows] - subset.first[:-1])
