"""Fair rolls, from eight SFC64 generators side by side.

Where every state has the same die, a roll is a value below the die's total weight, and each face
owns as many values as it weighs. Random bits that would favour some values are thrown away, so
the roll is exactly fair.

Where chances depend on the state, as under `ladder_chance`, `go_to` and many models, a roll is 63
random bits, and each move owns a run of values in proportion to its chance, as a double gives it.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, inlined, kernel
from ladderlab.boards.die import Die, parse_die
from ladderlab.game.table import MoveTable
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.vectors import (
    TABLE,
    Vector,
    aligned_copy,
    high_product,
    join_bytes,
    load,
    look_up,
    low_product,
    no_pair_below,
    sfc64,
    store,
)

Words = NDArray[np.uint64]
Rolls = NDArray[Any]
"""Bytes, unless the die has too many faces for that."""
State = tuple[Vector, Vector, Vector, Vector]

GENERATORS = 8
_MAX_SPARE = 1024  # of 65,536; with more, most vectors of two rolls a pair would be thrown away
_GUIDE_BITS = 10
_GUIDE_SHIFT = np.uint64(63 - _GUIDE_BITS)


class CoarseDie(NamedTuple):
    """A die whose total weight is at most 128, so that 16 random bits give a roll or two."""

    total: int
    twice: bool
    """Whether they give two."""
    spare: int
    """How many of the 65,536 values must be thrown away."""
    code_at: NDArray[np.uint8]
    """What to write for each value; empty if that is the value itself."""


class FineDie(NamedTuple):
    """Any other die, which takes 63 random bits a roll."""

    bounds: Words
    """Each face owns the values from the bound before it up to its own; the last part is spare."""
    guide: NDArray[np.uint16]
    """The first face that could own a value, by the value's top bits."""


class Roller(NamedTuple):
    """Random state, and a die in the form that suits it. The other form is a blank."""

    words: Words
    coarse: CoarseDie
    fine: FineDie

    def new_rolls(self, size: int) -> Rolls:
        """An array that `roll_dice` can fill with so many rolls."""
        return np.zeros(size + LANES, np.uint8 if len(self.fine.bounds) <= 257 else np.uint16)


def make_roller(die: Die, seeds: np.random.SeedSequence) -> Roller:
    """A roller of faces, each as its index."""
    if is_coarse(die):
        blank = FineDie(np.zeros(0, np.uint64), np.zeros(0, np.uint16))
        return Roller(seeded_words(seeds), coarse_die(die, range(len(die.faces))), blank)
    return Roller(
        seeded_words(seeds), CoarseDie(0, False, 0, np.zeros(0, np.uint8)), _fine_die(die)
    )


def seeded_words(seeds: np.random.SeedSequence) -> Words:
    """Four rows of state, with a word for each generator, and then a row to hold their output."""
    words = np.zeros((5, GENERATORS), np.uint64)
    for generator, seed in enumerate(seeds.spawn(GENERATORS)):
        words[:4, generator] = np.random.SFC64(seed).state["state"]["state"]
    return words


def is_coarse(die: Die) -> bool:
    return sum(die.weights) <= TABLE


def coarse_die(die: Die, codes: Sequence[int]) -> CoarseDie:
    """A coarse die that shows each face as its entry in `codes`."""
    total = sum(die.weights)
    twice = 2**16 % total**2 <= _MAX_SPARE
    code_at = np.repeat(codes, die.weights).astype(np.uint8)
    plain = np.array_equal(code_at, range(total))
    spare = 2**16 % (total**2 if twice else total)
    return CoarseDie(total, twice, spare, aligned_copy(np.resize(code_at, 0 if plain else TABLE)))


def _fine_die(die: Die) -> FineDie:
    share = 2**63 // sum(die.weights)
    bounds = np.array([*accumulate(share * weight for weight in die.weights), 2**63], np.uint64)
    lowest = np.arange(2**_GUIDE_BITS, dtype=np.uint64) << _GUIDE_SHIFT
    return FineDie(bounds, np.searchsorted(bounds, lowest, "right").astype(np.uint16))


@borrowing
@kernel
def roll_dice(roller: Roller, rolls: Rolls, wanted: int) -> None:
    """Write at least `wanted` fresh rolls at the front of an array from `new_rolls`."""
    words, coarse, fine = roller
    state, rolled = load_state(words), 0
    while coarse.total and rolled < wanted:
        faces, fair, state = roll_lanes(coarse, state)
        store(rolls, rolled, faces)
        rolled += LANES * fair
    while rolled < wanted:
        random, state = random_bytes(state)
        store(words, 4 * LANES, random)
        for generator in range(GENERATORS):
            face = _owner(fine, words[4, generator] >> np.uint64(1))
            rolls[np.uintp(rolled)] = face
            rolled += face < len(fine.bounds) - 1
    save_state(words, state)


@borrowing
@inlined
def roll_lanes(die: CoarseDie, state: State) -> tuple[Vector, bool, State]:
    """64 rolls, whether they may be used, and the new state.

    This is Lemire's method: multiply 16 random bits by the total, take the high half as a roll,
    and reject if the low half is below `spare`. For two rolls, multiply the low half again first.
    """
    first, state = random_bytes(state)
    second, fair = low_product(first, die.total), True
    if not die.twice:
        fair = no_pair_below(second, die.spare)
        second, state = random_bytes(state)
    fair &= no_pair_below(low_product(second, die.total), die.spare)
    values = join_bytes(high_product(first, die.total), high_product(second, die.total * 256))
    return look_up(die.code_at, values) if len(die.code_at) else values, fair, state


@borrowing
@inlined
def load_state(words: Words) -> State:
    return load(words, 0), load(words, LANES), load(words, 2 * LANES), load(words, 3 * LANES)


@borrowing
@inlined
def save_state(words: Words, state: State) -> None:
    for row in range(4):
        store(words, row * LANES, state[row])


@inlined
def random_bytes(state: State) -> tuple[Vector, State]:
    stepped = sfc64(*state)
    return stepped[0], stepped[1:]


@borrowing
@inlined
def _owner(die: FineDie, value: np.uint64) -> int:
    face = np.intp(die.guide[value >> _GUIDE_SHIFT])
    while value >= die.bounds[np.uintp(face)]:
        face += 1
    return int(face)


_VALUES = 2**63
_GUIDE_BYTES, _FEWEST_BITS = 2**15, 5
"""The guide is as fine as it can be and stay in the cache."""


class Odds(NamedTuple):
    """The table's `odds`, as bounds."""

    bounds: Words
    """A move owns the values from the bound before it up to its own."""
    first_bound: NDArray[np.uint32]
    """By entry of the odds."""
    entry: NDArray[np.uint32]
    """By state."""
    guide: NDArray[np.uint8]
    """By entry, and then by a value's top `bits`: the first place that could own the value."""
    bits: int
    values: Words
    """Fresh random words; none if every state has the same chances."""


def odds_roller(table: MoveTable, seeds: np.random.SeedSequence, size: int) -> tuple[Roller, Odds]:
    """What rolls for a table, so many rolls at a time."""
    rows, bounds = table.odds_rows, (table.odds_as_bounds * _VALUES).astype(np.uint64)
    bits = int(np.clip((_GUIDE_BYTES // len(rows)).bit_length(), _FEWEST_BITS, _GUIDE_BITS))
    cells = (rows.owners().astype(int) << bits) + np.ceil(bounds / 2.0 ** (63 - bits)).astype(int)
    guide = rows.places().clip(max=255).astype(np.uint8).repeat(np.diff(cells, prepend=0))
    values = np.zeros(0 if table.die else size + GENERATORS, np.uint64)
    first, entry = rows.first.astype(np.uint32), table.odds_of.astype(np.uint32)
    odds = Odds(bounds, first, entry, guide, bits, values)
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
    value, entry, bits = word >> np.uint64(1), np.uintp(odds.entry[state]), np.uintp(odds.bits)
    place = np.uintp(odds.guide[(entry << bits) + (word >> (np.uintp(64) - bits))])
    first = np.uintp(odds.first_bound[entry])
    while value >= odds.bounds[first + place]:
        place += np.uintp(1)
    return place
