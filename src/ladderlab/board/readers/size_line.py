"""The shape `size`: a line such as `36` or `6 6`, then pairs."""

from collections.abc import Iterator

from ladderlab.board.draft import Draft
from ladderlab.board.listed import Stated, highest_square
from ladderlab.board.readers.board_file import BoardFile
from ladderlab.board.readers.lines import without_notes
from ladderlab.errors import InputError


def fits(file: BoardFile) -> bool:
    lines = without_notes(file.lines)
    if len(lines) < 2 or not lines[0].is_size:
        return False
    if not lines[0].is_numbers:
        return True
    if not all(line.is_jump for line in lines[1:]):
        return False
    # A small bare number may be a count, even a wrong one, unless jumps reach the top two rows.
    number, highest = lines[0].numbers[0], highest_square([line.jump() for line in lines[1:]])
    if not lines[0].is_lone_number:  # a width and a height
        return highest <= number**2
    return number >= highest or number * (number - 2) < highest <= number**2


def read(file: BoardFile) -> Iterator[Draft]:
    lines = without_notes(file.lines)
    draft = file.draft_below_titles()
    if lines and lines[0].is_size:
        line = lines.pop(0)
        (number, *again), place = line.numbers, line.place
        draft.notes.append("the first line gives the size")
        draft.state(
            "squares" if again else "size", Stated.at(place, number**2 if again else number)
        )
        if again:
            draft.state("columns", Stated.at(place, number))
    elif not draft.settings.keys() & {"squares", "size"}:  # as from `6x6` or `scale 8`
        fix = "write one such as 100 or 10x10, or choose another shape"
        raise InputError(f"{file.source}: the first line is not a size; {fix}")
    draft.jumps = [line.jump() for line in lines]
    yield draft
