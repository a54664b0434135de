"""The card: how to play, how long it takes, and a key to any labels that no square has room for."""

from collections.abc import Iterator, Sequence
from itertools import count, zip_longest
from typing import Any, NamedTuple

from matplotlib.patches import FancyBboxPatch

from ladderlab.base.estimate import Estimate, note_on
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.inscriptions import KeyEntry
from ladderlab.plot.artwork.themes import CLASSIC, Theme
from ladderlab.plot.printing.forms import Size
from ladderlab.plot.printing.instructions import INDENT, instructions
from ladderlab.plot.printing.page import MARGIN, Page
from ladderlab.plot.styling.tables import Tables, ending_note, only_row, policy_note
from ladderlab.plot.styling.typesetting import is_right_to_left, lines_of, width
from ladderlab.plot.styling.wording import draws_in, duration, marked, whole

USUAL_PLAYERS = (2, 3, 4, 6)
# Lengths are in points, before any enlargement.
WIDTH, PADDING = 530, 12
_TIMES_AT, _NUMBER_WIDTH = 345, 18
_HEADING, _TEXT, _SMALL, _LINE = 12, 9.5, 8, 12.5


class _Cell(NamedTuple):
    x: float
    text: str
    size: float = _TEXT
    align: str = "left"


Row = list[_Cell]


def card_rows(
    board: Board, tables: Tables | None, key: Sequence[KeyEntry] = (), theme: Theme = CLASSIC
) -> list[Row]:
    """The card's lines. Without tables it gives no playing time."""
    times = _time_rows(tables) if tables else []
    rules = _side_by_side(_rule_rows(instructions(board, theme), len(times)), times)
    return [*rules, [], *key_rows(board, key)] if key else rules


def card_height(rows: Sequence[Row]) -> float:
    return 2 * PADDING + _LINE * len(rows) + 2


def draw_card(page: Page, rows: Sequence[Row], bottom: float, zoom: float = 1) -> None:
    """Centred, and enlarged by `zoom`."""
    left, height = (page.width - zoom * WIDTH) / 2, zoom * card_height(rows)
    outline = FancyBboxPatch((left, bottom), zoom * WIDTH, height, "round,pad=0,rounding_size=8")
    outline.set(facecolor=page.theme.card, edgecolor=page.theme.ink, linewidth=0.8)
    page.paper.add_patch(outline)
    for index, row in enumerate(rows):
        for x, text, size, align in row:
            baseline = _LINE * (index + 0.95) - 1.2 * max(size - _TEXT, 0)
            y = bottom + height - zoom * (PADDING + baseline)
            page.write(left + zoom * x, y, text, zoom * size, ha=align)


def card_pages(board: Board, rows: Sequence[Row], size: Size, theme: Theme) -> list[Page]:
    """The card on pages of its own, as many as it needs."""
    pages, zoom = [], zoom_for(size)
    while rows:
        pages.append(page := Page(size, theme))
        top = page.height - MARGIN - page.write_title(board, page.height - MARGIN, 16, WIDTH)
        fitting = int(((top - MARGIN) / zoom - card_height([])) / _LINE)
        some, rows = rows[:fitting], rows[fitting:]
        draw_card(page, some, top - zoom * card_height(some), zoom)
    return pages


def zoom_for(size: Size) -> float:
    """The enlargement with which a card fills the width of a page."""
    return max((size[0] - 2 * MARGIN) / WIDTH, 1) if size[0] > 1.2 * WIDTH else 1


def _rule_rows(rules: list[str], narrow_rows: int) -> list[Row]:
    """The rules run beside the playing times, and then across the whole card."""
    rows, numbers = [[_Cell(PADDING, "How to play", _HEADING)]], count(1)
    left = PADDING + _NUMBER_WIDTH
    for rule in rules:
        indent = 10 * rule.startswith(INDENT)
        right = _TIMES_AT - PADDING if len(rows) < narrow_rows else WIDTH - PADDING
        first, *rest = lines_of(rule, (right - left - indent) / _TEXT)
        number = [] if indent else [_Cell(left - 4, f"{next(numbers)}.", align="right")]
        rows += [[*number, _Cell(left, first)], *([_Cell(left + indent, line)] for line in rest)]
    return rows


def _time_rows(tables: Tables) -> list[Row]:
    room, times = WIDTH - _TIMES_AT - PADDING, playing_times(tables)
    table = [("Players", "Average", "9 in 10 within"), *times] if times else []
    rows = [[_Cell(_TIMES_AT, "Playing time", _HEADING)]]
    players = _SMALL * width("Players") + 7
    time = (room - players) / 2
    for index, cells in enumerate(table):
        columns = []
        for x, text in zip((0, players, players + time + 4), cells, strict=True):
            size = _TEXT if index and _TEXT * width(text) <= time else _SMALL
            columns.append(_wrapped(_TIMES_AT + x, text, size, time))
        rows += _side_by_side(*columns)
    return rows + _wrapped(_TIMES_AT, time_note(tables), _SMALL, room)


def playing_times(tables: Tables) -> list[tuple[str, ...]]:
    """For a few usual numbers of players: the mean time, and that within which 90% of games end."""
    return [
        (str(race["players"]), *(marked(race, n, duration) for n in ("minutes", "minutes_p90")))
        for race in _timed_races(tables)
    ]


def _timed_races(tables: Tables) -> list[dict[Any, Any]]:
    races = tables["players"][tables["players"].minutes.notna()]
    usual = races[races.players.isin(USUAL_PLAYERS)]
    return (usual if len(usual) else races).to_dict("records")


def time_note(tables: Tables) -> str:
    """What the playing times rest on, or what is known in their place."""
    races = _timed_races(tables)
    pace = f"At {tables['players'].attrs['seconds_per_turn']:g} seconds a roll." * bool(races)
    simulated = filter(None, (Estimate.from_row(race, "minutes") for race in races))
    draws = draws_in(races)
    if draws:
        draws += " Averages are of games that are won."
    why = tables["players"].attrs.get("untimed", "")
    return " ".join(filter(None, [pace, why, draws or _length_note(tables), note_on(simulated)]))


def _length_note(tables: Tables) -> str:
    if "exact" not in tables:
        return policy_note(tables["players"])
    exact = only_row(tables["exact"])
    if exact["ending"] == "always":
        return f"One player needs {whole(exact['mean_if_finished'])} turns on average."
    return ending_note(tables)


def _wrapped(x: float, text: str, size: float, room: float) -> list[Row]:
    return [[_Cell(x, line, size)] for line in lines_of(text, room / size)]


def key_rows(board: Board, key: Sequence[KeyEntry]) -> Iterator[Row]:
    """Two entries abreast, in reading order."""
    if key:
        yield [_Cell(PADDING, "Key", _HEADING)]
    lefts = (PADDING, WIDTH / 2 + PADDING / 2)
    for first in range(0, len(key), 2):
        pair = zip(key[first : first + 2], lefts, strict=False)
        yield from _side_by_side(*(_entry_rows(board, entry, left) for entry, left in pair))


def _entry_rows(board: Board, entry: KeyEntry, left: float) -> list[Row]:
    indent, right = 68, left + WIDTH / 2 - 1.5 * PADDING
    x, align = (right, "right") if is_right_to_left(entry.label) else (left + indent, "left")
    lines = lines_of(entry.label, (right - left - indent) / _TEXT)
    rows = [[_Cell(x, line, align=align)] for line in lines]
    rows[0][:0] = [_Cell(left, entry.letter), _Cell(left + 18, _place(board, entry), _SMALL)]
    return rows


def _place(board: Board, entry: KeyEntry) -> str:
    square, *others = entry.squares
    if others:
        return f"{len(entry.squares)} squares"
    return f"{square}→{board.jumps[square]}" if square in board.jumps else str(square or "Start")


def _side_by_side(*columns: list[Row]) -> list[Row]:
    abreast = zip_longest(*columns, fillvalue=Row())
    return [[cell for part in parts for cell in part] for parts in abreast]
