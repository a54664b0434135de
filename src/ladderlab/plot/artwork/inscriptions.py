"""What is written on each square, and where: its number, its signs, and a plaque of words.

Lengths are in squares. A label that would be too small to read goes into a key.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ladderlab.boards.layout import Box, Layout
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.special_squares import has_rosette, signs_on
from ladderlab.plot.styling.typesetting import lines_of, width, words_of

Kind = Literal["number", "sign", "tag", "plaque"]

SMALLEST_PRINT = 6.0  # points
_KEY_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # beside a number, I and O would read as digits
_EDGE, _PADDING = 0.035, 0.025
_CAPITALS, _LEADING = 0.74, 1.15  # of the font size
_DIGIT_WIDTH, _WIDEST_NUMBER = 0.636, 0.76  # what is left of a square lets a snake through
_PLAQUE_HEIGHT = 0.42
_PLAQUE_SIZES = (0.16, 0.145, 0.13, 0.12, 0.11, 0.1, 0.09, 0.08)
_TAG_SIZE, _SIGN_SIZE, _SNAKE_HEAD = 0.15, 0.3, 0.36


class Line(NamedTuple):
    """Text, from the left end of its baseline."""

    text: str
    x: float
    y: float
    size: float


class Inscription(NamedTuple):
    kind: Kind
    square: int
    box: Box
    lines: list[Line]
    seat: int | None = None
    """If it has the colour of a seat's counter."""


class KeyEntry(NamedTuple):
    letter: str
    squares: list[int]
    label: str


@dataclass
class Inscriptions:
    written: list[Inscription] = field(default_factory=list)
    key: list[KeyEntry] = field(default_factory=list)


def number_size(layout: Layout) -> float:
    """The font size, in squares: the smaller a square, the more of it its number fills."""
    widest = _WIDEST_NUMBER / (_DIGIT_WIDTH * len(str(layout.squares)))
    least = 0.25 if layout.is_ribbon else 0.2
    return min(max(0.026 * max(layout.width, layout.height), least), 0.43, widest)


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
    layout, made, seats = Layout.of(board), Inscriptions(), seats_by_square(board)
    entries = {entry.label: entry for entry in whole_key(board)}
    keyed_labels = set[str]()
    jump_squares = {*board.jumps, *board.jumps.values()}
    for square in layout.drawn:
        writer = _SquareWriter(layout, square, made.written, square in jump_squares)
        signs = _signs(board, square)
        writer.number(centred=layout.is_ribbon and not (signs or square in board.jumps))
        deck = board.special[square].draw if square in board.special else ""
        is_signed = signs and (deck or square not in jump_squares)
        is_signed = is_signed and writer.sign(signs, deck_seat(board, deck) if deck else None)
        marks = [signs] if signs and not is_signed else []
        end = board.jumps.get(square, square)
        if tags and (end > square or (end < square and writer.has_room_for_a_head)):
            marks.append(_jump_tag(board, square))
        if square in seats:
            writer.seats(*seats[square], smallest or 0)
        elif square and square == board.rules.start and (board.track != "rows" or seats):
            marks.append("Start")
        if smallest is not None:
            label, orders = board.labels.get(square, ""), _orders(board, square)
            heading = f"{label}:" if orders and label[-1:].isalnum() else label
            to_key = keyed or square in wordless
            wordings = [(heading, orders), (label,)]
            if label and (to_key or not any(writer.plaque(smallest, w, marks) for w in wordings)):
                marks.append(entries[label].letter)
                keyed_labels.add(label)
                label = ""
            if orders and not label and square not in wordless:
                writer.plaque(smallest, (orders,), marks)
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


def seats_by_square(board: Board) -> dict[int, tuple[int, str]]:
    """Where seats have a start or a path of their own: the first seat there, and all in words."""
    firsts = [path[0] for path in board.paths] or board.rules.starts
    players: dict[int, list[str]] = {}
    for seat, square in enumerate(firsts):
        is_the_rest = seat == len(firsts) - 1 and not board.paths
        players.setdefault(square, []).append(f"{seat + 1}{'+' * is_the_rest}")
    return {square: (firsts.index(square), ", ".join(names)) for square, names in players.items()}


def deck_seat(board: Board, deck: str) -> int:
    """The seat whose colour a deck has."""
    return -1 - list(board.cards).index(deck)


def _jump_tag(board: Board, start: int) -> str:
    """Only on rows is a ladder's end above its start."""
    end = board.jumps[start]
    if board.track != "rows":
        return f"to {end or 'Start'}"
    return f"{'↑' if end > start else '↓'}{end}"


def _key_letter(index: int) -> str:
    """A to Z, then AA and on."""
    before, last = divmod(index, len(_KEY_LETTERS))
    return (_key_letter(before - 1) if before else "") + _KEY_LETTERS[last]


def _signs(board: Board, square: int) -> str:
    if square in board.special:
        return " ".join(sign.symbol for sign in signs_on(board, square))
    return "★" if _is_marked_goal(board, square) else ""


def _is_marked_goal(board: Board, square: int) -> bool:
    """On plain rows, the end of the last one needs no mark."""
    is_plain = board.track == "rows" and not (board.goal or board.paths)
    return square == board.winning_square and not is_plain


def _orders(board: Board, square: int) -> str:
    if square in board.special:
        return "" if has_rosette(board, square) else board.special[square].describe()
    return ("Home" if board.several_tokens else "Finish") * _is_marked_goal(board, square)


class _SquareWriter:
    """Fills one square: the number and sign along its top, the plaque and tag up from its foot."""

    def __init__(
        self, layout: Layout, square: int, written: list[Inscription], has_jump: bool
    ) -> None:
        left, bottom, right, top = layout.room(square)
        edge = _EDGE if top - bottom > 0.9 else 0.01  # on a bend, only its corners near the edges
        self._free = Box(left + edge, bottom + edge, right - edge, top - edge)
        self._width, self._middle = right - left - 2 * (edge + _PADDING), (left + right) / 2
        self._square, self._written, self._number_size = square, written, number_size(layout)
        self._has_jump, self._is_tile = has_jump, not layout.is_ribbon
        self._plaque_height = _PLAQUE_HEIGHT * layout.depth
        self.has_room_for_a_head = (right - left) * (top - bottom) > 0.6
        """Beside a tag, which a square on a tight bend has not."""

    def number(self, centred: bool) -> None:
        text = str(self._square or "Start")
        size = self._number_size if self._square else 0.22 if self._is_tile else 0.3 * self._width
        size = min(size, self._width / width(text))
        left = self._middle - size * width(text) / 2 - _PADDING if centred else self._free.left
        top = self._free.top - _PADDING
        self._number = self._line("number", text, left, top - _CAPITALS * size, size)

    def sign(self, text: str, seat: int | None) -> bool:
        """Large, beside the number, if there is room. In a seat's colour, it is a little card.

        That may also stand under the number.
        """
        rim = 0 if seat is None else _PADDING
        room = self._free.right - self._number.right - 3 * _PADDING - 2 * rim
        size = min(_SIGN_SIZE, room / width(text))
        left = self._free.right - size * width(text) - 2 * _PADDING - rim
        top = self._free.top - _PADDING - rim
        if size < 1.2 * _TAG_SIZE:
            top = self._number.bottom - _PADDING - rim
            size = min(_SIGN_SIZE, (top - self._free.bottom - _PADDING - rim) / _CAPITALS)
            if seat is None or size < 1.2 * _TAG_SIZE:
                return False
            left = self._middle - size * width(text) / 2 - _PADDING
        box = self._line("sign", text, left, top - _CAPITALS * size, size, seat, rim)
        if seat is not None:
            self._number = self._number._replace(bottom=min(self._number.bottom, box.bottom))
        return True

    def seats(self, seat: int, players: str, smallest: float) -> None:
        """Who starts here."""
        size, text = max(_TAG_SIZE, smallest), f"Player {players}"
        text = text if size * width(text) <= self._width else f"P{players}"
        size = min(size, self._width / width(text))
        left = self._middle - size * width(text) / 2 - _PADDING
        box = self._line("tag", text, left, self._free.bottom + 1.5 * _PADDING, size, seat)
        self._free = self._free._replace(bottom=box.top + _PADDING)

    def tag(self, text: str, smallest: float) -> None:
        size = min(max(_TAG_SIZE, 0.85 * smallest), 0.3, self._width / width(text))
        self._line("tag", text, self._free.left, self._free.bottom + _PADDING, size)

    def plaque(self, smallest: float, paragraphs: tuple[str, ...], marks: list[str]) -> bool:
        """Write the paragraphs as large as will fit with no word cut, if any size will."""
        gap = _CAPITALS * max(_TAG_SIZE, 0.85 * smallest) + 4 * _PADDING  # for a tag
        gap = gap if marks or self._has_jump else 2 * _PADDING
        if self._has_jump and self._free.right - self._number.right < _SNAKE_HEAD:
            gap = max(gap, _SNAKE_HEAD)
        room = min(self._plaque_height, self._number.bottom - self._free.bottom - gap)
        words = [word.strip() for text in paragraphs for word in words_of(text)]
        longest = max(map(width, words))
        for size in (*(size for size in _PLAQUE_SIZES if size > smallest), smallest):
            lines = [line for text in paragraphs for line in lines_of(text, self._width / size)]
            if longest * size <= self._width and len(lines) * _LEADING * size <= room:
                self._write_plaque(lines, size)
                return True
        return False

    def _write_plaque(self, texts: list[str], size: float) -> None:
        left, bottom, right, top = self._free
        middle, half = self._middle, size * max(map(width, texts)) / 2 + _PADDING
        box = Box(
            middle - half, bottom, middle + half, bottom + len(texts) * _LEADING * size + _PADDING
        )
        lines = []
        for row, text in enumerate(texts):
            baseline = box.top - (row * _LEADING + 0.95) * size
            lines.append(Line(text, middle - size * width(text) / 2, baseline, size))
        self._written.append(Inscription("plaque", self._square, box, lines))
        self._free = Box(left, box.top + _PADDING, right, top)

    def _line(
        self,
        kind: Kind,
        text: str,
        x: float,
        y: float,
        size: float,
        seat: int | None = None,
        rim: float = 0,
    ) -> Box:
        right = x + size * width(text) + 2 * _PADDING
        box = Box(x - rim, y - _PADDING - rim, right + rim, y + _CAPITALS * size + _PADDING + rim)
        self._written.append(
            Inscription(kind, self._square, box, [Line(text, x + _PADDING, y, size)], seat)
        )
        return box
