"""The one place that chooses how a file is read."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion, word
from ladderlab.boards.model import Board
from ladderlab.formats.draft import Draft
from ladderlab.formats.readers import counted, every_square, jump_lists, table, tiles
from ladderlab.formats.readers.board_file import BoardFile


class Shape(NamedTuple):
    """`fits` says whether a file looks so. `read` does not ask, and explains what is wrong."""

    meaning: str
    fits: Callable[[BoardFile], bool]
    read: Callable[[BoardFile], Iterator[Draft]]


def _destinations(first: int) -> Shape:
    return Shape(
        f"a destination for each square from {first}",
        partial(every_square.fits_destinations, first=first),
        partial(every_square.read_destinations, first=first),
    )


SHAPES = {
    "keys": Shape("keys that list jumps", lambda file: bool(file.document), jump_lists.read),
    "table": Shape("jumps under a header", table.fits_table, table.read_table),
    "pairs": Shape("a jump on each line", table.fits_pairs, table.read_pairs),
    "listing": Shape(
        "width, height and count, then typed jumps", counted.fits_listing, counted.read_listing
    ),
    "counts": Shape("two counts, then pairs", counted.fits_counts, counted.read_counts),
    "size-count": Shape(
        "size and count, then pairs", counted.fits_size_count, counted.read_size_count
    ),
    "size": Shape("the size, then pairs", counted.fits_size, counted.read_size),
    "blocks": Shape("a count above each list of pairs", counted.fits_blocks, counted.read_blocks),
    "die-line": Shape(
        "a die, two counts, then pairs", counted.fits_die_line, counted.read_die_line
    ),
    "tiles": Shape("a record for each square", tiles.fits, tiles.read),
    "matrix": Shape("a matrix of destinations", every_square.fits_matrix, every_square.read_matrix),
    "destinations": _destinations(0),
    "destinations-from-1": _destinations(1),
    "offsets": Shape(
        "a distance for each square", every_square.fits_offsets, every_square.read_offsets
    ),
}

# The first rank with a shape that fits is taken, and the shapes of one rank must agree.
# A header whose counts match outranks the jump that it also looks like.
_RANKS = (
    ("listing",),
    ("table",),
    ("counts", "size-count"),
    ("pairs",),
    (
        "tiles",
        "size",
        "blocks",
        "die-line",
        "matrix",
        "destinations",
        "destinations-from-1",
        "offsets",
    ),
    ("keys",),
)


def checked_shape(shape: object) -> str:
    """The name of a shape, however it was typed."""
    name = str(word(shape)).replace("_", "-")
    if name not in SHAPES:
        raise InputError(f"{shown(shape)} is not a shape; {suggestion(name, SHAPES)}", ("shape",))
    return name


def drafts_in(path: Path, shape: str | None, squares: int | None) -> Iterator[Draft]:
    """Each board in a file, read in the given shape or else in the one that fits."""
    file = BoardFile(path)
    name = _choose(file, squares) if shape is None else checked_shape(shape)
    drafts = (draft.account(bool(shape) and name == "table") for draft in SHAPES[name].read(file))
    if (first := next(drafts, None)) is None:
        raise InputError(f"{path}: this is not {SHAPES[name].meaning}; choose another shape")
    yield first
    yield from drafts


def _choose(file: BoardFile, squares: int | None) -> str:
    for rank in _RANKS:
        if fitting := [name for name in rank if SHAPES[name].fits(file)]:
            return _only_reading(file, fitting, squares) if fitting[1:] else fitting[0]
    every_square.refuse_odd_line(file)
    return "pairs"  # it takes the loosest rows, and names the first that is not a jump


def _only_reading(file: BoardFile, fitting: list[str], squares: int | None) -> str:
    readings: dict[Board, str] = {}
    for name in fitting:
        try:
            readings.setdefault(
                next(SHAPES[name].read(file)).account().finish(squares, {}, ""), name
            )
        except InputError:
            continue  # read so, it is no board
    if len(readings) > 1:
        either = ", or ".join(_described(board, name) for board, name in readings.items())
        fix = "choose with --shape, or with shape in the config or in read_board"
        raise InputError(f"{file.source}: this could be {either}; {fix}")
    return next(iter(readings.values()), fitting[0])


def _described(board: Board, name: str) -> str:
    example = "".join(f", with {start} -> {end}" for start, end in list(board.jumps.items())[:1])
    return f"{SHAPES[name].meaning} (shape {name}: {board.squares} squares{example})"
