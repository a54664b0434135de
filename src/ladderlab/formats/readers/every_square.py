"""The shapes that give a number for every square: `matrix`, `destinations` and `offsets`."""

import math
from collections import Counter
from collections.abc import Iterator

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.formats.draft import Draft, ListedJump, Stated
from ladderlab.formats.readers.board_file import PLAIN, BoardFile, Cell
from ladderlab.formats.readers.lines import is_typed_square
from ladderlab.formats.words import kind_of

MIN_SQUARES = 3  # two numbers are a pair


def _list(file: BoardFile) -> list[Cell]:
    """The file's one row or one column of numbers."""
    grid = file.grid
    cells = [cell for row in grid for cell in row]
    return cells if len(cells) >= MIN_SQUARES and len(grid) in (1, len(cells)) else []


def _wound(file: BoardFile) -> list[Cell]:
    """A matrix's cells in order of play: from the bottom left, turning at each row's end."""
    grid = file.grid
    if len(grid) < 2 or len(set(map(len, grid))) != 1 or len(grid[0]) < 2:
        return []
    return [cell for up, row in enumerate(reversed(grid)) for cell in row[:: -1 if up % 2 else 1]]


def _marker(cells: list[Cell]) -> int | None:
    """The number that stands for a plain square, unless each gives its own."""
    numbers = [cell.number for cell in cells]
    return 0 if 2 * numbers.count(0) > len(numbers) else PLAIN if PLAIN in numbers else None


def _is_mostly_plain(cells: list[Cell], first: int) -> bool:
    marker = _marker(cells)
    plain = sum(cell.number in (square, marker) for square, cell in enumerate(cells, first))
    return 2 * plain > len(cells) or marker == PLAIN


def fits_matrix(file: BoardFile) -> bool:
    cells = _wound(file)
    if cells and len(file.grid[0]) == 2:  # likelier to be pairs, with a mistake among them
        return 2 * sum(cell.number == PLAIN for cell in cells) > len(cells)
    return bool(cells) and _is_mostly_plain(cells, 1)


def read_matrix(file: BoardFile) -> Iterator[Draft]:
    meaning = "a matrix of destinations that winds up from 1 at the bottom left"
    draft = _destinations(file, _wound(file), 1, meaning)
    draft.state("columns", Stated.at(file.source, len(file.grid[0])))
    yield draft


def fits_destinations(file: BoardFile, first: int) -> bool:
    cells = _list(file)
    return bool(cells) and (first == 1 if cells[0].word else _is_mostly_plain(cells, first))


def read_destinations(file: BoardFile, first: int) -> Iterator[Draft]:
    yield _destinations(file, _list(file), first, f"a destination for each square from {first}")


def _destinations(file: BoardFile, cells: list[Cell], first: int, meaning: str) -> Draft:
    draft, marker = _draft(file, cells, first, meaning), _marker(cells)
    draft.jumps = [
        ListedJump(square, cell.typed, kind_of(cell.word), cell.place)
        for square, cell in enumerate(cells, first)
        if cell.number not in (square, marker) or kind_of(cell.word)
    ]
    return draft


def fits_offsets(file: BoardFile) -> bool:
    cells = _list(file)
    return bool(cells) and (bool(cells[0].word) or _marker(cells) == 0)


def read_offsets(file: BoardFile) -> Iterator[Draft]:
    cells = _list(file)
    first = 0 if cells and math.isqrt(len(cells) - 1) ** 2 == len(cells) - 1 else 1  # as with 101
    draft = _draft(file, cells, first, f"a distance for each square from {first}")
    for square, (_, distance, place, word) in enumerate(cells, first):
        if word and distance and not kind_of(word):
            raise InputError(f"{place}: a plain square that moves {distance}; give it a type, or 0")
        if distance or kind_of(word):
            end = square + (-abs(distance) if kind_of(word) == "snake" else distance)
            draft.jumps.append(ListedJump(square, end, kind_of(word), place))
    yield draft


def refuse_odd_line(file: BoardFile) -> None:
    """Name the line that spoils a file which otherwise gives a number for every square."""
    forms = [
        "typed" if is_typed_square(line) else line.is_numbers and len(line.tokens)
        for line in file.lines
    ]
    for usual, count in Counter(forms).most_common(1):
        if usual not in (False, 2) and MIN_SQUARES < count < len(forms) < 2 * count:
            odd = next(line for line, form in zip(file.lines, forms, strict=True) if form != usual)
            like = (
                "Normal, Ladder or Snake and a number"
                if usual == "typed"
                else f"{usual} whole number(s)"
            )
            raise InputError(
                f"{odd.place}: {shown(odd.tokens)} is not like the other lines; write {like}"
            )


def _draft(file: BoardFile, cells: list[Cell], first: int, meaning: str) -> Draft:
    if not cells:
        raise InputError(f"{file.source}: this is not {meaning}; choose another shape")
    if gap := next((line for line in file.lines if line.has_gap and line.is_numbers), None):
        raise InputError(f"{gap.place}: an empty cell may be a square; give it -1, or delete it")
    draft = file.draft_below_titles()
    last = len(cells) - 1 + first
    draft.state("squares", Stated.at(file.source, last))
    draft.notes.append(f"the file is {meaning}, ending on {last}")
    draft.has_both_kinds = True
    return draft
