"""Rolls are exactly fair, and come from the generator that the docs name."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numba
import numpy as np
import pytest
from scipy.stats import chisquare

from ladderlab.boards.die import parse_die
from ladderlab.simulation.dice import coarse_die, load_state, make_roller, roll_dice, roll_lanes
from ladderlab.simulation.vectors import store

EVERY_PAIR = np.arange(2**16, dtype=np.uint64) * np.uint64(0x0001_0001_0001_0001)
SEEDS = 5


@numba.njit
def roll_from(die, first, second):
    """The two rolls that each choice of a generator's next two outputs gives, if it is fair."""
    words, rolls, kept = np.zeros((4, 8), np.uint64), np.zeros(64, np.uint8), []
    for choice in range(len(first)):
        # With the other words zero, SFC64 gives its first word and then 9 * its third + 1.
        words[0] = first[choice]
        words[2] = (second[choice] - np.uint64(1)) * np.uint64(0x8E38E38E38E38E39)
        faces, fair, _ = roll_lanes(die, load_state(words))
        store(rolls, 0, faces)
        if fair:
            kept.append((rolls[0], rolls[1]))
    return kept


def shares(values):
    return {value: Fraction(count, len(values)) for value, count in Counter(values).items()}


@pytest.mark.parametrize(
    "written", [1, 2, 6, 7, 20, "2d6", [0, 0, 4, 4, 4, 4], {1: 0.32, 2: 0.41, 3: 0.27}, 127, 128]
)
def test_every_16_bit_value_together_gives_each_face_exactly_its_share(written):
    die = parse_die(written)
    coarse = coarse_die(die, range(len(die.faces)))
    chance = dict(enumerate(Fraction(weight, sum(die.weights)) for weight in die.weights))
    highest = np.full(2**16, EVERY_PAIR[-1])
    rolls = roll_from(coarse, EVERY_PAIR, highest)
    if coarse.twice:
        assert shares(rolls) == {(a, b): chance[a] * chance[b] for a, b in product(chance, chance)}
    else:
        assert shares([first for first, _ in rolls]) == chance
        assert shares([second for _, second in roll_from(coarse, highest, EVERY_PAIR)]) == chance


def dealt(die, count):
    roller = make_roller(die, np.random.SeedSequence(SEEDS))
    rolls = roller.new_rolls(count)
    roll_dice(roller, rolls, count)
    return rolls[:count]


FINE_DICE = ["3d6", 256, 257, 1000, {1: 2**61 + 1, 2: 2**60, 3: 2**59}, {1: 2**62 - 1, 2: 1}]


@pytest.mark.parametrize("written", FINE_DICE)
def test_fine_dice_follow_numpy_sfc64_in_exact_arithmetic(written):
    die = parse_die(written)
    generators = map(np.random.SFC64, np.random.SeedSequence(SEEDS).spawn(8))
    words = np.column_stack([generator.random_raw(1000) for generator in generators]).ravel()
    values = (words >> 1) // (2**63 // sum(die.weights))
    fair = values[values < sum(die.weights)].astype(np.int64)
    expected = np.searchsorted(np.cumsum(die.weights), fair, "right")
    assert dealt(die, 5000).tolist() == expected[:5000].tolist()


@pytest.mark.parametrize("written", [6, "2d6", 100, "3d6", 1000])
def test_dealt_faces_pass_a_chi_squared_test(written):
    die, count = parse_die(written), 2_000_000
    seen = np.bincount(dealt(die, count), minlength=len(die.faces))
    assert chisquare(seen, count * np.array(die.chances)).pvalue > 1e-4
