"""Exactly fair rolls in bulk."""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.board.die import Die
from ladderlab.compiled import inlined, kernel

Words = NDArray[np.uint64]
Rolls = NDArray[np.unsignedinteger[Any]]

GENERATORS = 8
SLACK = 64
_GUIDE_SHIFT = np.uint64(53)


class Dealer(NamedTuple):
    """A die, and the random state that rolls it."""

    state: Words
    codes: Rolls
    bounds: Words
    guide: NDArray[np.uint16]


def make_dealer(die: Die, seeds: np.random.SeedSequence) -> Dealer:
    states = [np.random.SFC64(seed).state["state"]["state"] for seed in seeds.spawn(GENERATORS)]
    share = 2**63 // sum(die.weights)
    bounds = np.array([*accumulate(share * weight for weight in die.weights), 2**63], np.uint64)
    guide = np.searchsorted(bounds, np.arange(1024, dtype=np.uint64) << _GUIDE_SHIFT, "right")
    codes = np.arange(len(die.faces), dtype=np.uint8 if len(die.faces) < 256 else np.uint16)
    return Dealer(np.array(states).T.ravel(), codes, bounds, guide.astype(np.uint16))


@kernel
def deal(dealer: Dealer, rolls: Rolls, wanted: int) -> None:
    state, codes, bounds, guide = dealer
    a, b, c, counter = state[0], state[8], state[16], state[24]
    dealt = 0
    while dealt < wanted:
        word, a, b, c, counter = _sfc64(a, b, c, counter)
        number = word >> np.uint64(1)
        face = np.intp(guide[number >> _GUIDE_SHIFT])
        while number >= bounds[face]:
            face += 1
        if face < len(codes):
            rolls[dealt] = codes[face]
            dealt += 1
    state[0], state[8], state[16], state[24] = a, b, c, counter


@inlined
def _sfc64(a: Any, b: Any, c: Any, counter: Any) -> tuple[Any, Any, Any, Any, Any]:
    word = a + b + counter
    turned = (c << np.uint64(24)) | (c >> np.uint64(40))
    return (
        word,
        b ^ (b >> np.uint64(11)),
        c + (c << np.uint64(3)),
        turned + word,
        counter + np.uint64(1),
    )
