"""A file that holds nothing but rows of numbers, as those rows. Any other file gives none."""

from typing import Any, NamedTuple

from ladderlab.board.readers.keys import Outline
from ladderlab.board.readers.lines import Line, is_typed_square
from ladderlab.reading.fields import as_whole

PLAIN = -1
"""The usual mark of a square with no jump. A document's null counts as this."""


class Cell(NamedTuple):
    """`word` is the type that its row gives, such as `Ladder` or `Normal`."""

    typed: Any
    number: int
    place: str
    word: str = ""


Grid = list[list[Cell]]


def grid_of_lines(lines: list[Line]) -> Grid:
    below_header = (
        lines[1:] if lines and not lines[0].numbers and not is_typed_square(lines[0]) else lines
    )
    if all(map(is_typed_square, below_header)):
        return [
            [
                Cell(
                    line.tokens[-1] if line.numbers else 0,
                    sum(line.numbers),
                    line.place,
                    line.tokens[0],
                )
            ]
            for line in below_header
        ]
    if all(line.is_numbers for line in lines):
        return [
            [Cell(*cell, line.place) for cell in zip(line.tokens, line.numbers, strict=True)]
            for line in lines
        ]
    return []


def grid_of_document(outlines: list[Outline]) -> Grid:
    lists = [listing for outline in outlines for listing in outline.lists]
    if len(lists) != 1 or lists[0].kind or not isinstance(lists[0].stated.value, list):
        return []
    stated, grid = lists[0].stated, []
    for index, row in enumerate(stated.value):
        values, place = row if isinstance(row, list) else [row], stated.part(index).place
        numbers = [PLAIN if value is None else as_whole(value) for value in values]
        if None in numbers or not numbers:
            return []
        grid.append([Cell(v, n or 0, place) for v, n in zip(values, numbers, strict=True)])
    return grid
