"""What is written on each square, and where: its number, its signs, and a plaque of words.

Lengths are in squares. A label that would be too small to read goes into a key.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ladderlab.boards.model import Board
from ladderlab.plot.artwork.grid import Grid
from ladderlab.plot.artwork.special_squares import signs_of
from ladderlab.plot.styling.lettering import lines_of, width, words_of

SMALLEST_PRINT = 6.0  # points
_KEY_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # beside a number, I and O would read as digits
_EDGE, _PADDING = 0.035, 0.025
_CAPITALS, _LEADING = 0.74, 1.15  # of the font size
_PLAQUE_WIDTH, _PLAQUE_HEIGHT = 0.88, 0.42
_PLAQUE_SIZES = (0.16, 0.145, 0.13, 0.12, 0.11, 0.1, 0.09, 0.08)
_TAG_SIZE, _SIGN_SIZE, _SNAKE_HEAD = 0.15, 0.3, 0.36


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Line(NamedTuple):
    """Text, from the left end of its baseline."""

    text: str
    x: float
    y: float
    size: float


class Inscription(NamedTuple):
    kind: Literal["number", "sign", "tag", "plaque"]
    square: int
    box: Box
    lines: list[Line]


class KeyEntry(NamedTuple):
    letter: str
    squares: list[int]
    label: str


@dataclass
class Inscriptions:
    written: list[Inscription] = field(default_factory=list)
    key: list[KeyEntry] = field(default_factory=list)


def inscribe(
    board: Board,
    smallest: float | None = None,
    *,
    tags: bool = False,
    keyed: bool = False,
    wordless: Container[int] = (),
) -> Inscriptions:
    """Lay out every square. `smallest` is the least legible size; without it no words are written.

    `tags` say where each jump leads. `keyed` puts every label in the key. The
    `wordless` squares keep their room for a picture.
    """
    grid, made = Grid.of(board), Inscriptions()
    entries = {entry.label: entry for entry in whole_key(board)}
    keyed_labels = set[str]()
    jump_squares = {*board.jumps, *board.jumps.values()}
    for square in range(1 + grid.bottom, board.squares + 1):
        writer = _SquareWriter(grid, square, made.written, square in jump_squares)
        writer.number()
        marks = [_jump_tag(square, board.jumps[square])] if tags and square in board.jumps else []
        if smallest is not None:
            label, orders = board.labels.get(square, ""), _orders(board, square)
            heading = f"{label}:" if orders and label[-1:].isalnum() else label
            to_key = keyed or square in wordless
            if label and (to_key or not writer.plaque(smallest, heading, orders, or_else=label)):
                marks.append(entries[label].letter)
                keyed_labels.add(label)
                label = ""
            if orders and not label and square not in wordless:
                writer.plaque(smallest, orders)
        signs = _signs(board, square)
        if signs and (square in jump_squares or not writer.sign(signs)):
            marks.insert(0, signs)
        if marks:
            writer.tag(" ".join(marks), smallest or 0)
    made.key = [entry for label, entry in entries.items() if label in keyed_labels]
    return made


def whole_key(board: Board) -> list[KeyEntry]:
    """Every label, once. Its letter is the same in each form, so that one card serves them all."""
    squares: dict[str, list[int]] = {}
    for square, label in board.labels.items():
        squares.setdefault(label, []).append(square)
    return [KeyEntry(_key_letter(n), squares[label], label) for n, label in enumerate(squares)]


def _jump_tag(start: int, end: int) -> str:
    return f"{'↑' if end > start else '↓'}{end}"


def _key_letter(index: int) -> str:
    """A to Z, then AA and on."""
    before, last = divmod(index, len(_KEY_LETTERS))
    return (_key_letter(before - 1) if before else "") + _KEY_LETTERS[last]


def _signs(board: Board, square: int) -> str:
    if square in board.special:
        return " ".join(sign.symbol for sign in signs_of(board.special[square]))
    return "★" if square == board.goal else ""


def _orders(board: Board, square: int) -> str:
    if square in board.special:
        return board.special[square].describe()
    return "Finish" if square == board.goal else ""


class _SquareWriter:
    """Fills one square: the number and sign along its top, the plaque and tag up from its foot."""

    def __init__(self, grid: Grid, square: int, written: list[Inscription], has_jump: bool) -> None:
        x, y = grid.centre(square)
        self._free = Box(x - 0.5 + _EDGE, y - 0.5 + _EDGE, x + 0.5 - _EDGE, y + 0.5 - _EDGE)
        self._square, self._written, self._number_size = square, written, grid.number_size
        self._has_jump = has_jump

    def number(self) -> None:
        text = str(self._square or "Start")
        size = self._number_size if self._square else min(self._number_size, 0.22)
        top = self._free.top - _PADDING
        self._number = self._line("number", text, self._free.left, top - _CAPITALS * size, size)

    def sign(self, text: str) -> bool:
        """Large, beside the number, if there is room."""
        room = self._free.right - self._number.right - 3 * _PADDING
        size = min(_SIGN_SIZE, room / width(text))
        if size < 1.2 * _TAG_SIZE:
            return False
        left = self._free.right - size * width(text) - 2 * _PADDING
        self._line("sign", text, left, self._free.top - _PADDING - _CAPITALS * size, size)
        return True

    def tag(self, text: str, smallest: float) -> None:
        size = min(max(_TAG_SIZE, 0.85 * smallest), 0.3, _PLAQUE_WIDTH / width(text))
        self._line("tag", text, self._free.left, self._free.bottom + _PADDING, size)

    def plaque(self, smallest: float, *paragraphs: str, or_else: str = "") -> bool:
        """Write the paragraphs as large as will fit with no word cut, if any size will."""
        gap = _CAPITALS * max(_TAG_SIZE, 0.85 * smallest) + 4 * _PADDING  # for a tag
        if self._has_jump and self._free.right - self._number.right < _SNAKE_HEAD:
            gap = max(gap, _SNAKE_HEAD)
        room = min(_PLAQUE_HEIGHT, self._number.bottom - self._free.bottom - gap)
        words = [word.strip() for text in paragraphs for word in words_of(text)]
        longest = max(map(width, words))
        for size in (*(size for size in _PLAQUE_SIZES if size > smallest), smallest):
            lines = [line for text in paragraphs for line in lines_of(text, _PLAQUE_WIDTH / size)]
            if longest * size <= _PLAQUE_WIDTH and len(lines) * _LEADING * size <= room:
                self._write_plaque(lines, size)
                return True
        return bool(or_else) and self.plaque(smallest, or_else)

    def _write_plaque(self, texts: list[str], size: float) -> None:
        left, bottom, right, top = self._free
        middle, half = (left + right) / 2, size * max(map(width, texts)) / 2 + _PADDING
        box = Box(
            middle - half, bottom, middle + half, bottom + len(texts) * _LEADING * size + _PADDING
        )
        lines = [
            Line(
                text,
                middle - size * width(text) / 2,
                box.top - (row * _LEADING + 0.95) * size,
                size,
            )
            for row, text in enumerate(texts)
        ]
        self._written.append(Inscription("plaque", self._square, box, lines))
        self._free = Box(left, box.top + _PADDING, right, top)

    def _line(
        self, kind: Literal["number", "sign", "tag"], text: str, x: float, y: float, size: float
    ) -> Box:
        right = x + size * width(text) + 2 * _PADDING
        box = Box(x, y - _PADDING, right, y + _CAPITALS * size + _PADDING)
        self._written.append(
            Inscription(kind, self._square, box, [Line(text, x + _PADDING, y, size)])
        )
        return box
