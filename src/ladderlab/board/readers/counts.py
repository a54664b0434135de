"""The shapes `counts` and `size-count`: a header that counts the pairs after it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ladderlab.board.draft import Draft
from ladderlab.board.listed import Stated
from ladderlab.board.readers.board_file import BoardFile
from ladderlab.board.readers.lines import Line, without_notes
from ladderlab.errors import InputError

MAX_HEADER_LINES = 3


class _Headed(NamedTuple):
    header: list[int]
    pairs: list[Line]
    last: Line

    @property
    def highest(self) -> int:
        return max(number for line in self.pairs for number in line.numbers)


def _splits(file: BoardFile) -> Iterator[_Headed]:
    """Each way to see the file as a header of numbers, and then only pairs."""
    lines = without_notes(file.lines)
    for length in range(1, min(MAX_HEADER_LINES + 1, len(lines))):
        if not lines[length - 1].is_numbers:
            return
        header = [number for line in lines[:length] for number in line.numbers]
        header = header[1:] if length > 1 and header[:1] == [1] and header[3:] else header
        below = lines[length:]
        if len(below) == 2 and len(header) > 1:  # a line of ladders and a line of snakes
            below = below[0].in_pairs(header[-2]) + below[1].in_pairs(header[-1])
        if len(header) in (2, 3) and all(line.is_jump for line in below):
            yield _Headed(header, below, lines[length - 1])
        if not lines[length - 1].is_lone_number:
            return


def _adds_up(split: _Headed) -> bool:
    return min(split.header) >= 0 and sum(split.header[-2:]) == len(split.pairs)


def _counts_each_kind(split: _Headed) -> bool:
    """Whether so many of one kind come first, and then so many of the other."""
    rising = [line.numbers[1] > line.numbers[0] for line in split.pairs]
    first, second = set(rising[: split.header[-2]]), set(rising[split.header[-2] :])
    return _adds_up(split) and len(first) <= 1 and len(second) <= 1 and first != second


def fits_counts(file: BoardFile) -> bool:
    return any(map(_counts_each_kind, _splits(file)))


def read_counts(file: BoardFile) -> Iterator[Draft]:
    """Before the two counts may stand the size, or 1 for the number of boards."""
    split = next(filter(_adds_up, _splits(file)), None)
    if not split:
        raise _no_header(file, "the numbers of ladders and of snakes")
    *before, first, second = split.header
    draft = _draft(file, split, f"{first} {second} counts the ladders and snakes")
    if before not in ([], [1]):
        draft.state("size", Stated.at(file.lines[0].place, before[0]))
        draft.notes.append(f"{before[0]} is the size")
    draft.has_both_kinds = True
    yield draft


def _sized(split: _Headed) -> list[int]:
    """What is left of a header that counts the pairs: the size, or the width and the height."""
    if split.header[-1] == len(split.pairs):
        return split.header[:-1]
    return split.header[1:] if split.header[0] == len(split.pairs) else []


def _is_size_and_count(split: _Headed) -> bool:
    if not (size := math.prod(_sized(split) or [0])) > 0:
        return False
    if split.header[-1] != len(split.pairs):  # a low square first is more often a ladder
        return len(split.pairs) > 2 and size >= split.highest and math.isqrt(size) ** 2 == size
    reaches_top_row = size * (size - 1) < split.highest <= size**2
    return size >= split.highest or (reaches_top_row and len(split.header) == 2)


def fits_size_count(file: BoardFile) -> bool:
    return any(map(_is_size_and_count, _splits(file)))


def read_size_count(file: BoardFile) -> Iterator[Draft]:
    split = next(filter(_sized, _splits(file)), None)
    if not split:
        raise _no_header(file, "the size and the number of jumps")
    draft = _draft(file, split, f"{' '.join(map(str, split.header))} is the size and the count")
    size, place = _sized(split), file.lines[0].place
    draft.state("squares" if size[1:] else "size", Stated.at(place, math.prod(size)))
    if size[1:]:
        draft.state("columns", Stated.at(place, size[0]))
    yield draft


def _draft(file: BoardFile, split: _Headed, meaning: str) -> Draft:
    other = "pairs" if split.last is file.lines[0] else "size"
    draft = file.draft_below_titles(
        f"the header {meaning}" + f" (shape {other} reads it as a jump)" * split.last.is_jump
    )
    draft.jumps = [line.jump() for line in split.pairs]
    return draft


def _no_header(file: BoardFile, meaning: str) -> InputError:
    problem = f"the first line does not give {meaning} that follow it"
    return InputError(f"{file.source}: {problem}; correct it, or choose another shape")
