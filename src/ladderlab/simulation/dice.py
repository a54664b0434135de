"""Fair rolls, from eight SFC64 generators side by side.

Where every state has the same die, a roll is a value below the die's total weight, and each face
owns as many values as it weighs. Random bits that would favour some values are thrown away, so
the roll is exactly fair.

Where chances depend on the state, as under `ladder_chance`, `go_to` and many models, a roll is 63
random bits, and each move owns a run of values in proportion to its chance, as a double gives it.
Cut at the ends of all those runs, the values are the faces of one die that every state can roll.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, inlined, kernel
from ladderlab.boards.die import Die, parse_die
from ladderlab.game.rows import Rows
from ladderlab.game.table import Moves, MoveTable
from ladderlab.simulation.instructions import LANES
from ladderlab.simulation.vectors import (
    TABLE,
    Vector,
    aligned_copy,
    aligned_zeros,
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
_WORDS_AT_ONCE = 1024
_MAX_SPARE = 1024  # of 65,536; with more, most vectors of two rolls a pair would be thrown away
_VALUES = 2**63
_GUIDE_CELLS, _FEWEST_BITS, _MOST_BITS = 2**14, 5, 12
"""The guide is as fine as it can be and stay in the cache."""
_LAST_PLACE = np.iinfo(np.int16).max
_ROUNDING = 2**13
"""Bounds this close, which is 1e-15 in chance, are one bound that was summed in two ways."""
_MOST_CUT_MOVES = 2**16  # beyond this the table leaves the cache


class CoarseDie(NamedTuple):
    """A die whose total weight is at most 128, so that 16 random bits give a roll or two."""

    total: int
    twice: bool
    """Whether they give two."""
    spare: int
    """How many of the 65,536 values must be thrown away."""
    code_at: NDArray[np.uint8]
    """What to write for each value; empty if that is the value itself."""


NO_DIE = CoarseDie(0, False, 0, np.zeros(0, np.uint8))


class FineDice(NamedTuple):
    """Any other dice, in rows. A roll takes 63 random bits, and is found by a guide table."""

    bounds: Words
    """Each place in a row owns the values from the bound before it up to its own."""
    guide: NDArray[np.int16]
    """For each row, a cell for each value of a word's top bits, with the place that owns all such
    words. Where several share them, it has the complement of a place from which to search."""
    low_bits: np.uint64


NO_DICE = FineDice(np.zeros(0, np.uint64), np.zeros(0, np.int16), np.uint64(0))


class Roller(NamedTuple):
    """Random state, and a die in the form that suits it. The other form is a blank."""

    words: Words
    coarse: CoarseDie
    fine: FineDice
    """One row, whose last place is for the spare values."""
    fresh: Words
    """Room for the words of a fine die."""

    def new_rolls(self, size: int) -> Rolls:
        """An array that `roll_dice` can fill with so many rolls."""
        return np.zeros(size + LANES, np.uint8 if len(self.fine.bounds) <= 257 else np.uint16)


def make_roller(die: Die, seeds: np.random.SeedSequence) -> Roller:
    """A roller of faces, each as its index."""
    words, fresh = seeded_words(seeds), room_for_words(_WORDS_AT_ONCE)
    if is_coarse(die):
        return Roller(words, coarse_die(die, range(len(die.faces))), NO_DICE, fresh)
    share = _VALUES // sum(die.weights)
    bounds = np.array([*accumulate(share * weight for weight in die.weights), _VALUES], np.uint64)
    return Roller(words, NO_DIE, _fine_dice(Rows.even(1, len(bounds)), bounds), fresh)


def reseeded(roller: Roller, seeds: np.random.SeedSequence) -> Roller:
    """The same die, with nothing that the first roller writes to."""
    return roller._replace(words=seeded_words(seeds), fresh=room_for_words(_WORDS_AT_ONCE))


def seeded_words(seeds: np.random.SeedSequence) -> Words:
    """Four rows of state, with a word for each generator."""
    words = np.zeros((4, GENERATORS), np.uint64)
    for generator, seed in enumerate(seeds.spawn(GENERATORS)):
        words[:, generator] = np.random.SFC64(seed).state["state"]["state"]
    return words


def room_for_words(count: int) -> Words:
    return aligned_zeros(8 * count).view(np.uint64)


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


def _fine_dice(rows: Rows, bounds: Words) -> FineDice:
    bits = int(np.clip((_GUIDE_CELLS // len(rows)).bit_length(), _FEWEST_BITS, _MOST_BITS))
    whole_cells, part = np.divmod(bounds, np.uint64(_VALUES >> bits))
    ends = (rows.owners().astype(int) << bits) + whole_cells.astype(int) + (part > 0)
    guide = rows.places().clip(max=_LAST_PLACE).astype(np.int16).repeat(np.diff(ends, prepend=0))
    is_shared = guide == _LAST_PLACE
    is_shared[ends[part > 0] - 1] = True
    return FineDice(bounds, np.where(is_shared, ~guide, guide), np.uint64(64 - bits))


@borrowing
@kernel
def roll_dice(roller: Roller, rolls: Rolls, wanted: int) -> None:
    """Write at least `wanted` fresh rolls at the front of an array from `new_rolls`."""
    words, coarse, fine, _ = roller
    state, rolled = load_state(words), 0
    while coarse.total and rolled < wanted:
        faces, fair, state = roll_lanes(coarse, state)
        store(rolls, rolled, faces)
        rolled += LANES * fair
    save_state(words, state)
    while rolled < wanted:
        fresh = roller.fresh[: wanted - rolled + (rolled - wanted) % GENERATORS]
        roll_words(roller, fresh, len(fresh))
        rolled += _find_faces(fine, fresh, rolls[rolled:])


@borrowing
@kernel
def roll_words(roller: Roller, values: Words, wanted: int) -> None:
    """Put at least `wanted` fresh words at the front of `values`, eight at a time."""
    state = load_state(roller.words)
    for first in range(0, wanted, GENERATORS):
        random, state = random_bytes(state)
        store(values, first // GENERATORS * LANES, random)
    save_state(roller.words, state)


@borrowing
@kernel
def _find_faces(die: FineDice, words: Words, rolls: Rolls) -> int:
    """Write a roll for each word that is not spare, and return how many."""
    spare, highest = len(die.bounds) - 1, rolls[0]
    for index in range(len(words)):
        rolls[index] = _owner(die, 0, 0, words[index])
    for index in range(len(words)):  # a loop of its own is vectorised, and seldom finds any
        highest = max(highest, rolls[index])
    if highest < spare:
        return len(words)
    kept = 0
    for face in rolls[: len(words)]:
        rolls[kept] = face
        kept += face < spare
    return kept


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
def _owner(dice: FineDice, first_cell: int, first_bound: int, word: np.uint64) -> np.uintp:
    """The place that a random word picks, in the row that begins at this cell and this bound."""
    guided = dice.guide[np.uintp(first_cell) + (word >> dice.low_bits)]
    if guided >= 0:
        return np.uintp(guided)
    place = np.uintp(~guided)
    while word >> np.uint64(1) >= dice.bounds[np.uintp(first_bound) + place]:
        place += np.uintp(1)
    return place


# Chances that depend on the state


def with_one_die(table: MoveTable) -> MoveTable:
    """The same game, from the same random words, with one die for all states if that is small."""
    if table.die or table.rows.size > _MOST_CUT_MOVES:
        return table
    bounds = _bounds(table)
    cuts = np.union1d(bounds, np.uint64(0))
    cuts = cuts[np.append(np.diff(cuts) > _ROUNDING, True)] // 2  # a die's weights have 62 bits
    cuts[0] = 0
    if len(cuts) > TABLE or table.states * len(cuts) > _MOST_CUT_MOVES:
        return table
    passed = bounds[:, None] <= cuts[:-1] + cuts[1:]
    places = np.add.reduceat(passed, table.odds_rows.first[:-1], dtype=np.int32)
    moves = table.rows.first[:-1, None] + places[table.odds_of]
    widest = moves[table.rows.lengths.argmax()]
    return replace(
        table,
        rows=Rows.even(*moves.shape),
        moves=Moves._make([*(by_move[moves.ravel()] for by_move in table.moves[:-1]), None]),
        rolls=tuple(table.rolls[column] for column in table.column[widest]),
        odds=[tuple(np.diff(cuts).tolist())],
        odds_of=np.zeros(table.states, np.int32),
        relinking=None,
        variants={},
    )


class Odds(NamedTuple):
    """The table's `odds`, as dice."""

    dice: FineDice
    first_cell: NDArray[np.uint32]
    first_bound: NDArray[np.uint32]
    """By state."""
    values: Words
    """Fresh random words; none if every state has the same chances."""


def odds_roller(table: MoveTable, seeds: np.random.SeedSequence, size: int) -> tuple[Roller, Odds]:
    """What rolls for a table, so many rolls at a time."""
    dice, entry = _fine_dice(table.odds_rows, _bounds(table)), table.odds_of.astype(np.uint32)
    cell, bound = (
        entry * np.uint32(len(dice.guide) // len(table.odds)),
        table.odds_rows.first[entry],
    )
    values = room_for_words(0 if table.die else size)
    return make_roller(table.die or parse_die(1), seeds), Odds(
        dice, cell, bound.astype(np.uint32), values
    )


def _bounds(table: MoveTable) -> Words:
    return (table.odds_as_bounds * _VALUES).astype(np.uint64)


@borrowing
@inlined
def place_for(odds: Odds, state: int, word: np.uint64) -> np.uintp:
    """The place in this state's row of the move that a random word picks."""
    return _owner(odds.dice, odds.first_cell[state], odds.first_bound[state], word)
