"""What the tests of several kernels share: a model of their dice, and checks of their counts."""

import numpy as np
import pytest

from ladderlab import Board

# The first roll wins, or falls into a trap on 5 that no roll leaves.
ONE_TRAP = Board(10, {1: 10, 2: 5, 6: 5, 7: 5}, {"die": 2})


def assert_mean(histogram, expected):
    values = np.repeat(np.arange(len(histogram)), histogram)
    assert abs(values.mean() - expected) < 4.5 * values.std() / np.sqrt(len(values))


def assert_shares(counts, games, expected):
    assert np.divide(counts, games) == pytest.approx(expected, abs=4.5 * 0.5 / np.sqrt(games))


def fair_vectors(die, seeds):
    """Lists of 64 faces, for a die that takes two rolls from 16 bits or else one."""
    generators = [np.random.SFC64(seed) for seed in seeds.spawn(8)]
    faces = np.repeat(die.faces, die.weights)
    total = len(faces)
    twice = 2**16 % total**2 <= 1024
    outcomes = total**2 if twice else total
    while True:
        words = np.array([each.random_raw(1 if twice else 2) for each in generators])
        pairs = np.ascontiguousarray(words.T).view(np.uint16).astype(int)
        values, rest = np.divmod(pairs * outcomes, 2**16)
        if rest.min() >= 2**16 % outcomes:
            yield faces[np.column_stack(divmod(values[0], total) if twice else values)].ravel()
