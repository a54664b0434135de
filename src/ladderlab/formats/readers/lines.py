"""Rows as words and numbers, whatever punctuation stood between: `4 -> 17`, `(4, 17)`, `4L17`."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown
from ladderlab.formats.draft import ListedJump
from ladderlab.formats.readers.sheets import HEADER_FIX
from ladderlab.formats.rows import ERROR_VALUE, Row
from ladderlab.formats.words import (
    PLAIN_WORDS,
    Kind,
    has_number,
    hints_at_play,
    kind_of,
    states_rule,
)

_PUNCTUATION = re.compile(r"[-=]{1,3}>|(?<=\d)[-–](?=\d)|(?<!\S)[-–](?!\S)|[\s,;:=|()\[\]{}→>]")
_COMPACT = re.compile(r"(\d+)([LSC])(\d+)|([LSC])(\d+)[-:, ](\d+)", re.IGNORECASE)
_COMMENT = re.compile(r"//|#(?!\d+$)")


class Line(NamedTuple):
    """`heading` is the kind that a line such as `Snakes:` named above it.

    `has_gap` means that an empty cell stood between two others.
    """

    tokens: list[str]
    numbers: list[int]
    place: str
    heading: Kind | None = None
    has_gap: bool = False

    @property
    def is_numbers(self) -> bool:
        return len(self.numbers) == len(self.tokens)

    @property
    def is_lone_number(self) -> bool:
        return self.is_numbers and len(self.numbers) == 1

    @property
    def is_count(self) -> bool:
        """Whether it is like `4`, `Snakes: 4` or `4 snakes`."""
        kinds = [token for token in self.tokens if len(token) > 1 and kind_of(token)]
        return len(self.numbers) == 1 and len(self.tokens) == 1 + len(kinds[:1])

    @property
    def is_jump(self) -> bool:
        words = [token for token in self.tokens if as_whole(token) is None]
        return len(self.numbers) == 2 and len(words) <= 1 and all(map(kind_of, words))

    @property
    def is_note(self) -> bool:
        text = " ".join(self.tokens)
        return not (has_number(text) or hints_at_play(text) or states_rule(text))

    def jump(self) -> ListedJump:
        kinds = [token for token in self.tokens if kind_of(token)]
        ends = [token for token in self.tokens if not kind_of(token)]
        if len(self.numbers) > 3:
            cause = (
                f"{shown(' '.join(self.tokens))} is not one jump, but {len(self.numbers)} numbers"
            )
            fix = "put each jump on a line of its own, with no count or other number beside it"
            raise InputError(f"{self.place}: {cause}; {fix}")
        if len(ends) != 2 or len(kinds) > 1:
            fix = f"give two squares and at most a type, or {HEADER_FIX}"
            raise InputError(f"{self.place}: {shown(self.tokens)} is not one jump; {fix}")
        return ListedJump(ends[0], ends[1], kinds[0] if kinds else self.heading, self.place)

    def in_pairs(self, count: int) -> list["Line"]:
        """So many pairs may all stand on one line."""
        if not self.is_numbers or len(self.numbers) != 2 * count:
            return [self]
        return [
            self._replace(tokens=self.tokens[n : n + 2], numbers=self.numbers[n : n + 2])
            for n in range(0, 2 * count, 2)
        ]

    @property
    def is_size(self) -> bool:
        """Whether it is like `36`, `board 36` or `6 6`."""
        words = self.tokens[: -len(self.numbers)]
        is_named = len(words) == 1 and words[0].lower() in ("board", "grid")
        return len(set(self.numbers)) == 1 and len(self.tokens) <= 2 and (is_named or not words)


def tokens_in(cells: Sequence[str]) -> list[str]:
    if compact := _COMPACT.fullmatch(" ".join(cells)):
        return [part for part in compact.groups() if part]
    pieces = ([cell] if as_whole(cell) is not None else _PUNCTUATION.split(cell) for cell in cells)
    return [token for piece in pieces for token in piece if token.lower() not in ("", "from", "to")]


def split_titles(rows: list[Row]) -> tuple[list[Row], list[Line]]:
    """The titles at the top, and the lines below them."""
    titles: list[Row] = []
    lines: list[Line] = []
    heading = None
    for row in rows:
        tokens = tokens_in(list(takewhile(_is_no_comment, row.filled)))
        numbers = [number for number in map(as_whole, tokens) if number is not None]
        has_gap = "" in row.cells[row.cells.index(row.filled[0]) :]
        line = Line(tokens, numbers, row.place, heading, has_gap)
        if not tokens or row.filled[0].startswith("```"):
            continue
        if len(tokens) == 1 and len(tokens[0]) > 1 and kind_of(tokens[0]):
            heading = kind_of(tokens[0])
        elif not lines and _is_title(row, line, width=len(rows[-1].filled)):
            titles.append(row)
        else:
            lines.append(line)
    return titles, lines


def _is_no_comment(cell: str) -> bool:
    return not _COMMENT.match(cell) or bool(ERROR_VALUE.match(cell))


def _is_title(row: Row, line: Line, width: int) -> bool:
    """Words that stand one above each column may name them, in an order that we cannot tell."""
    text = " ".join(row.filled)
    names_columns = 1 < len(row.filled) == width
    lists_jumps = any(map(kind_of, line.tokens[:1])) and len(line.numbers) > 1
    is_data = (
        line.is_numbers or line.is_jump or lists_jumps or line.is_size or is_typed_square(line)
    )
    is_setting = hints_at_play(text) or (bool(line.numbers) and "=" in text)
    return bool(re.match(r"\D{3}", text)) and not (names_columns or is_data or is_setting)


def is_typed_square(line: Line) -> bool:
    """Whether it is like `Ladder 13` or `Normal 0`."""
    is_typed = kind_of(line.tokens[0]) or line.tokens[0].lower() in PLAIN_WORDS
    return bool(is_typed) and len(line.tokens) == len(line.numbers) + 1 <= 2


def without_notes(lines: list[Line]) -> list[Line]:
    """Leave out the notes below the first line."""
    return lines[:1] + [line for line in lines[1:] if not line.is_note]
