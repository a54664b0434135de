"""Seeded random boards. Each depends on its number alone, so a larger count keeps the old ones."""

from random import Random

from ladderlab.board.model import Board
from ladderlab.board.rules import Rules
from ladderlab.campaigns.spec import Generator
from ladderlab.errors import InputError

_RULES = Rules()
_FRESH_STARTS = 200
_TRIES_A_JUMP = 200


def random_board(generator: Generator, seed: int, number: int) -> Board:
    """A board on which no two jumps share a square, and none touches the first or the last."""
    random = Random(f"{seed}/{number}")
    squares, ladders, snakes = (
        _between(random, *span) for span in (generator.squares, generator.ladders, generator.snakes)
    )
    for _ in range(_FRESH_STARTS):
        spans = _free_spans(random, squares, ladders + snakes, *generator.length)
        if spans is not None:
            jumps = dict(spans[:ladders]) | {high: low for low, high in spans[ladders:]}
            return Board(squares, jumps, _RULES)
    fix = "use fewer jumps, or a wider range of lengths"
    raise InputError(f"found no room for {ladders + snakes} jumps on {squares} squares; {fix}")


def _between(random: Random, low: int, high: int) -> int:
    # Python promises the same sequence in every version for `random()` alone.
    return low + int(random.random() * (high - low + 1))


def _free_spans(
    random: Random, squares: int, count: int, shortest: int, longest: int
) -> list[tuple[int, int]] | None:
    spans: list[tuple[int, int]] = []
    used: set[int] = set()
    for _ in range(_TRIES_A_JUMP * count):
        length = _between(random, shortest, min(longest, squares - 3))
        low = _between(random, 2, squares - 1 - length)
        if used.isdisjoint(span := (low, low + length)):
            used.update(span)
            spans.append(span)
            if len(spans) == count:
                break
    return spans if len(spans) == count else None
