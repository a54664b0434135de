"""The shapes of programming contests, in which bare numbers size the board or count its jumps.

`size`: a line such as `36` or `6 6`, then pairs.
`counts`, `size-count`: a header that counts the pairs after it.
`blocks`: a count and that many pairs, for each kind. Before them may stand the number of boards, or
the size; after them, a count of players and their names.
`die-line`: the chance of each face, the two counts, the ladders, then the snakes. It is read from
the text, as `6,100` here is two numbers.
`listing`: a line `width height jumps`, then `L low high` or `C low high` lines.
"""

import io
import math
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown
from ladderlab.formats.draft import Draft, ListedJump, Stated, highest_square, oriented
from ladderlab.formats.readers.board_file import BoardFile
from ladderlab.formats.readers.lines import Line, without_notes
from ladderlab.formats.syntax import meaningful_lines
from ladderlab.formats.words import has_number, kind_of, states_rule

MAX_HEADER_LINES = 3
_CHANCE = re.compile(r"[01]?\.\d{1,30}|[01]")


def fits_size(file: BoardFile) -> bool:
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


def read_size(file: BoardFile) -> Iterator[Draft]:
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
    draft = _draft_below_header(file, split, f"{first} {second} counts the ladders and snakes")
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
    draft = _draft_below_header(
        file, split, f"{' '.join(map(str, split.header))} is the size and the count"
    )
    size, place = _sized(split), file.lines[0].place
    draft.state("squares" if size[1:] else "size", Stated.at(place, math.prod(size)))
    if size[1:]:
        draft.state("columns", Stated.at(place, size[0]))
    yield draft


def _draft_below_header(file: BoardFile, split: _Headed, meaning: str) -> Draft:
    other = "pairs" if split.last is file.lines[0] else "size"
    draft = file.draft_below_titles(
        f"the header {meaning}" + f" (shape {other} reads it as a jump)" * split.last.is_jump
    )
    draft.jumps = [line.jump() for line in split.pairs]
    return draft


def _no_header(file: BoardFile, meaning: str) -> InputError:
    problem = f"the first line does not give {meaning} that follow it"
    return InputError(f"{file.source}: {problem}; correct it, or choose another shape")


class _Block(NamedTuple):
    number: int
    place: str
    kind: str | None
    lines: list[Line]


def fits_blocks(file: BoardFile) -> bool:
    """A wrong count in a file of several blocks is reported; a lone number may be a size."""
    blocks = _blocks(file.lines)
    if not any(line.is_jump for block in blocks for line in block.lines):
        return False
    return len(blocks) > 1 or blocks[0].number == len(blocks[0].lines)


def read_blocks(file: BoardFile) -> Iterator[Draft]:
    if not (blocks := _blocks(file.lines)):
        fix = "put the number of pairs above them, or choose another shape"
        raise InputError(f"{file.source}: the first line is not a count; {fix}")
    lead = blocks.pop(0) if blocks[1:] and blocks[0].number and not blocks[0].lines else None
    players = blocks.pop() if blocks[1:] and _is_players(blocks[-1]) else None
    counts_boards = lead is not None and (lead.number == 1 or 2 * lead.number == len(blocks))
    if len(blocks) > 2 and not (lead and 2 * lead.number == len(blocks)):
        fix = "keep one for ladders and one for snakes"
        raise InputError(f"{blocks[2].place}: a third list, whose meaning is not known; {fix}")
    for first in range(0, len(blocks), 2):
        draft = file.draft_below_titles("each lone number counts the lines after it")
        if lead and counts_boards:
            draft.notes.append(f"{lead.number} is the number of boards (such puzzles start on 1)")
        elif lead:
            draft.state("size", Stated.at(lead.place, lead.number))
            draft.notes.append(f"{lead.number} is the size")
        draft.ignored += ["the players"] * bool(players)
        _add_blocks(draft, blocks[first : first + 2])
        yield draft


def _blocks(lines: list[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    for line in lines:
        if line.is_count:
            blocks.append(
                _Block(line.numbers[0], line.place, next(filter(kind_of, line.tokens), None), [])
            )
        elif blocks:
            blocks[-1].lines.extend(line.in_pairs(blocks[-1].number))
        else:
            break
    return blocks


def _is_players(block: _Block) -> bool:
    named = all(_is_name(" ".join(line.tokens)) for line in block.lines)
    return named and block.number == len(block.lines) > 0


def _is_name(text: str) -> bool:
    return (
        text[0].isalpha() and not has_number(re.sub(r"\B\d+$", "", text)) and not states_rule(text)
    )


def _add_blocks(draft: Draft, blocks: list[_Block]) -> None:
    directions: list[bool] = []
    for block in blocks:
        if block.number != len(block.lines):
            counts = f"this promises {block.number} jumps but lists {len(block.lines)}"
            raise InputError(f"{block.place}: {counts}; correct the count or the list")
        jumps = (line.jump() for line in block.lines)
        draft.jumps += [jump._replace(kind=jump.kind or block.kind) for jump in jumps]
        directions += {line.numbers[1] > line.numbers[0] for line in block.lines if line.is_jump}
    draft.has_both_kinds = len(blocks) == 2
    if draft.has_both_kinds and len(set(directions)) < len(directions):
        problem = "the two lists are not one of ladders and one of snakes"
        raise InputError(f"{blocks[1].place}: {problem}; write each jump's start before its end")


def _split_lines(file: BoardFile) -> Iterator[Stated]:
    for number, line in meaningful_lines(file.plain_text):
        if tokens := re.findall(r'[^\s,;"]+', line):
            yield Stated.at(f"{file.source}, line {number}", tokens)


def _is_die(line: Stated) -> bool:
    are_chances = len(line.value) > 1 and all(map(_CHANCE.fullmatch, line.value))
    return (
        are_chances
        and math.isclose(sum(map(float, line.value)), 1, abs_tol=0.02)
        and ("." in "".join(line.value) or len(line.value) > 2)
    )


def fits_die_line(file: BoardFile) -> bool:
    return any(map(_is_die, islice(_split_lines(file), 2)))


def read_die_line(file: BoardFile) -> Iterator[Draft]:
    lines = list(_split_lines(file))
    dice = [index for index, line in enumerate(lines) if _is_die(line)]
    if not dice or [line.value for line in lines[: dice[0]]] not in ([], [[str(len(dice))]]):
        fix = "give the number of boards, then for each a line of chances that sum to 1"
        raise InputError(f"{file.source}: the boards are not as many as the first line says; {fix}")
    for first, last in pairwise([*dice, len(lines)]):
        yield _draft_below_die(file.source, lines[first], lines[first + 1 : last])


def _draft_below_die(source: str, die: Stated, lines: list[Stated]) -> Draft:
    meaning = "the lines give a die's chances, two counts, ladders and snakes"
    draft = Draft(source, notes=[f"{meaning} (such puzzles start on 1)"], has_both_kinds=True)
    draft.state("die", die._replace(value=dict(enumerate(die.value, 1))))
    numbers = [line._replace(value=token) for line in lines for token in line.value]
    counts, ends = [number.whole() for number in numbers[:2]], numbers[2:]
    if len(counts) < 2 or min(counts) < 0 or 2 * sum(counts) != len(ends):
        raise die.refusal("the counts below this die do not match the pairs; correct them")
    for index, (start, end) in enumerate(zip(ends[::2], ends[1::2], strict=True)):
        kind = "ladder" if index < counts[0] else "snake"
        draft.jumps.append(ListedJump(start.value, end.value, kind, start.place))
    return draft


def fits_listing(file: BoardFile) -> bool:
    """Whether the first line that starts with a digit is three numbers, above a typed jump."""
    first = re.search(r"(?m)^[^\S\n]*\d", file.plain_text)
    lines = filter(None, map(_cells, io.StringIO(file.text[first.start() :] if first else "")))
    numbers, following = [as_whole(cell) for cell in next(lines, [])], next(lines, [""])
    if len(numbers) != 3 or None in numbers:
        return False
    is_empty_board = numbers[2] == 0 and all(numbers[:2]) and len(following) != 2
    return bool(kind_of(following[0])) or (is_empty_board and file.suffix == ".txt")


def _cells(line: str) -> list[str]:
    return line.split("#")[0].split()


def read_listing(file: BoardFile) -> Iterator[Draft]:
    """Each board in turn, so that a long file is never held as boards all at once."""
    draft, promised, titles = None, 0, Draft(file.source)
    for number, line in enumerate(io.StringIO(file.text), 1):
        if not (cells := _cells(line)):
            continue
        place = f"{file.source}, line {number}"
        numbers = [value for value in map(as_whole, cells) if value is not None]
        kind = kind_of(cells[0])
        if len(cells) == len(numbers) == 3:
            if draft:
                yield _complete(draft, promised)
            width, height, promised = numbers
            if min(width, height) < 1:
                raise InputError(f"{place}: a {width} by {height} board; make both 1 or more")
            size = {"squares": Stated.at(place, width * height), "columns": Stated.at(place, width)}
            draft = Draft(place, size, unread=titles.unread, has_both_kinds=True)
        elif draft and kind and len(cells) == 3 and len(numbers) == 2:
            low, high = numbers
            if low > high:
                raise InputError(f"{place}: {low} is above {high}; list the low square first")
            draft.jumps.append(oriented(low, high, kind, place))
        elif draft or (kind and len(numbers) == 2):  # above the first board, the rest is a title
            forms = "write `width height jumps`, then lines `L low high` or `C low high`"
            raise InputError(f"{place}: cannot read {shown(line.strip())}; {forms}")
        else:
            titles.skip(" ".join(cells).strip(",;"), place)
    if draft:
        yield _complete(draft, promised)


def _complete(draft: Draft, promised: int) -> Draft:
    if len(draft.jumps) != promised:
        counts = f"this board promises {promised} jumps but lists {len(draft.jumps)}"
        raise InputError(f"{draft.source}: {counts}; correct the count or the list")
    # Listings are written by programs, whose random jumps are now and then of no length.
    idle = [jump for jump in draft.jumps if jump.start == jump.end]
    draft.notes += [f"no jump {jump.start} -> {jump.end}" for jump in idle]
    draft.jumps = [jump for jump in draft.jumps if jump.start != jump.end]
    return draft
