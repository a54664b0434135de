"""The shape `blocks`: a count and that many pairs, for each kind.

Before them may stand the number of boards, or the size. After them may stand a count of players
and their names.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ladderlab.board.draft import Draft
from ladderlab.board.listed import Stated
from ladderlab.board.readers.board_file import BoardFile
from ladderlab.board.readers.lines import Line
from ladderlab.board.words import has_number, kind_of, states_rule
from ladderlab.errors import InputError


class _Block(NamedTuple):
    number: int
    place: str
    kind: str | None
    lines: list[Line]


def fits(file: BoardFile) -> bool:
    """A wrong count in a file of several blocks is reported; a lone number may be a size."""
    blocks = _blocks(file.lines)
    if not any(line.is_jump for block in blocks for line in block.lines):
        return False
    return len(blocks) > 1 or blocks[0].number == len(blocks[0].lines)


def read(file: BoardFile) -> Iterator[Draft]:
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
        _add_jumps(draft, blocks[first : first + 2])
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


def _add_jumps(draft: Draft, blocks: list[_Block]) -> None:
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
