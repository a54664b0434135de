"""Rolls whose chances depend on the state, as under `ladder_chance`, `go_to` and many models.

A roll is 63 random bits, and each move owns a run of values in proportion to its chance, as a
double gives it. Games in which every state has the same chances use the exact `roller.py`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.board.die import parse_die
from ladderlab.compiled import borrowing, inlined, kernel
from ladderlab.moves.rows import Rows
from ladderlab.moves.table import MoveTable
from ladderlab.simulation.llvm import LANES
from ladderlab.simulation.roller import (
    GENERATORS,
    Roller,
    Words,
    load_state,
    make_roller,
    random_bytes,
    save_state,
)
from ladderlab.simulation.vectors import store

_VALUES = 2**63
_MOST_AT_A_GLANCE = 16


class Odds(NamedTuple):
    """The table's `odds`, as bounds."""

    bounds: Words
    """A move owns the values from the bound before it up to its own."""
    first_bound: NDArray[np.uint32]
    """By state."""
    glance: int
    """So many bounds are compared with no branch, and shorter rows are padded to allow that."""
    values: Words
    """Fresh random words; none if every state has the same chances."""


def odds_roller(table: MoveTable, seeds: np.random.SeedSequence, size: int) -> tuple[Roller, Odds]:
    """What rolls for a table, so many rolls at a time."""
    rows = table.odds_rows
    glance = min(int(rows.lengths.max()), _MOST_AT_A_GLANCE) - 1
    padded = Rows.of_lengths(np.maximum(rows.lengths, glance))
    bounds = np.full(padded.size, _VALUES, np.uint64)
    bounds[rows.each(padded.first[:-1]) + rows.places()] = table.odds_as_bounds * _VALUES
    values = np.zeros(0 if table.die else size + GENERATORS, np.uint64)
    odds = Odds(bounds, padded.first[table.odds_of].astype(np.uint32), glance, values)
    return make_roller(table.die or parse_die(1), seeds), odds


@borrowing
@kernel
def roll_odds(roller: Roller, odds: Odds, wanted: int) -> None:
    """Put at least `wanted` fresh words at the front of `odds.values`."""
    state = load_state(roller.words)
    for first in range(0, wanted, GENERATORS):
        random, state = random_bytes(state)
        store(odds.values, first // GENERATORS * LANES, random)
    save_state(roller.words, state)


@borrowing
@inlined
def place_for(odds: Odds, state: int, word: np.uint64) -> np.uintp:
    """The place in this state's row of the move that a random word picks."""
    value, first, place = word >> np.uint64(1), np.uintp(odds.first_bound[state]), np.uintp(0)
    for bound in range(odds.glance):
        place += np.uintp(value >= odds.bounds[first + np.uintp(bound)])
    while value >= odds.bounds[first + place]:
        place += np.uintp(1)
    return place
