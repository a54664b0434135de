"""The compiled PyRat solver: one max-min recurrence, a layer at a time.

Cheese only disappears, so the arena is a stack of layers, each a set of cheeses `left` (a bit each)
with the rat's `score` in half points. A layer is a matrix `[rat's place, python's place]` of

    value = max over the rat's moves, of min over the python's, of the value reached, less `decay`.

A place with a cheese on it is an exit, whose value comes from a layer with less cheese. The other
values start at the payoff of the present score, which is what endless play is worth, and are
revised until none changes.

Play enters a layer only with a player on a cheese that it has just eaten. So only those rows and
columns, the *entrances*, are kept; from them any layer can be settled again in a moment.
"""

from typing import NamedTuple

import numpy as np
from numba import uint16, uint64

from ladderlab.base.compiled import inlined, kernel
from ladderlab.base.errors import InputError
from ladderlab.pyrat.arrays import TOP, MazeArrays, Values, count_bits


class Aim(NamedTuple):
    """What the rat plays for, and the values that it can guarantee."""

    payoff: Values
    """`[rat's score, python's score]`: the value of stopping there."""
    decay: int
    """What each turn takes from a value that is not yet 0."""
    entrances: Values
    """`[entrance, player on the cheese, the other's place]`."""


class Workspace(NamedTuple):
    """Room to settle one layer."""

    padded: Values
    """The memory of `values`, with a margin so that a step off either end can be read."""
    values: Values
    worst: Values
    """`[rat's new place, python's old place]`: the value after the python's best reply."""
    fixed: Values
    """TOP at the exits, and in the padding of each row."""


def new_workspace(layout: MazeArrays) -> Workspace:
    shape = layout.places, layout.barred.shape[1]
    padded = np.zeros(shape[0] * shape[1] + 2 * layout.width, np.uint16)
    values = padded[layout.width : -layout.width].reshape(shape)
    return Workspace(padded, values, np.zeros(shape, np.uint16), np.zeros(shape[1], np.uint16))


def solve_layers(layout: MazeArrays, payoff: Values, decay: int) -> Aim:
    """Find the value of every vertex, and keep the entrances."""
    entrances = np.empty((layout.first_entrance[-1], 2, layout.places), np.uint16)
    aim = Aim(payoff, decay, entrances)
    if not _solve_all(layout, aim, new_workspace(layout)):
        raise InputError(f"a win here takes over {TOP - 2:,} turns; use shorter mud")
    return aim


@kernel
def open_layer(layout: MazeArrays, aim: Aim, left: int, score: int, work: Workspace) -> None:
    """Fill in a layer's exits, and start every other value at the present payoff."""
    cheese, places, values = layout.cheese, len(layout.following), work.values
    rival = 2 * (len(cheese) - count_bits(left)) - score
    values.fill(aim.payoff[score, rival])
    for place in range(len(work.fixed)):
        work.fixed[place] = TOP if place >= places else 0
    for index, cell in enumerate(cheese):
        if left >> index & 1:
            work.fixed[cell] = TOP
            rest = left ^ 1 << index
            by_rat = _entrance(layout, rest, score + 2, index)
            by_python = _entrance(layout, rest, score, index)
            won, lost = aim.payoff[score + 2, rival], aim.payoff[score, rival + 2]
            for place in range(places):
                values[cell, place] = won if by_rat < 0 else aim.entrances[by_rat, 0, place]
            for place in range(places):
                values[place, cell] = lost if by_python < 0 else aim.entrances[by_python, 1, place]
    for mine in range(len(cheese)):
        for theirs in range(len(cheese)):
            if left >> mine & left >> theirs & 1:
                gain = 1 if mine == theirs else 2
                both = _entrance(layout, left & ~(1 << mine | 1 << theirs), score + gain, mine)
                ended = aim.payoff[score + gain, rival + gain]
                value = ended if both < 0 else aim.entrances[both, 0, cheese[theirs]]
                values[cheese[mine], cheese[theirs]] = value


@kernel
def settle_layer(layout: MazeArrays, decay: int, work: Workspace) -> None:
    """Revise rows until none changes, sweeping to and fro over those whose inputs have changed."""
    places = len(layout.following)
    stale = np.ones(places, np.bool_)
    for rat in range(places):
        _find_worst(layout, rat, work)
    forwards, changed = True, True
    while changed:
        forwards, changed = not forwards, False
        for step in range(places):
            rat = step if forwards else places - 1 - step
            if stale[rat] and not work.fixed[rat]:
                stale[rat] = False
                if _revise(layout, rat, decay, work):
                    changed = True
                    _find_worst(layout, rat, work)
                    for edge in range(layout.first_preceding[rat], layout.first_preceding[rat + 1]):
                        stale[layout.preceding[edge]] = True


@kernel
def _solve_all(layout: MazeArrays, aim: Aim, work: Workspace) -> bool:
    """Settle every layer. False if a value has decayed so far that the next might be lost."""
    cheeses = len(layout.cheese)
    for left in range(1, 1 << cheeses):  # every subset of a set comes before it
        eaten = cheeses - count_bits(left)
        for score in range(max(0, 2 * eaten - cheeses), min(2 * eaten, cheeses) + 1):
            open_layer(layout, aim, left, score, work)
            settle_layer(layout, aim.decay, work)
            if aim.decay and _holds_a_one(work.padded):
                return False
            for index, cell in enumerate(layout.cheese):
                if not left >> index & 1:
                    entrance = _entrance(layout, left, score, index)
                    for place in range(len(layout.following)):
                        aim.entrances[entrance, 0, place] = work.values[cell, place]
                        aim.entrances[entrance, 1, place] = work.values[place, cell]
    return True


@inlined
def _holds_a_one(values: Values) -> bool:
    found = False
    for index in range(len(values)):
        found |= values[index] == 1
    return found


@inlined
def _revise(layout: MazeArrays, rat: int, decay: int, work: Workspace) -> bool:
    """Give a row the values of the rat's best moves, and say whether any changed."""
    values, worst, fixed = work.values, work.worst, work.fixed
    to, cost, change = layout.following, uint16(decay), uint16(0)
    a, b, c, d, e = to[rat, 0], to[rat, 1], to[rat, 2], to[rat, 3], to[rat, 4]
    for place in range(len(fixed)):
        best = max(worst[a, place], worst[b, place], worst[c, place], worst[d, place])
        best = uint16(max(best, worst[e, place], cost) - cost)
        old = values[rat, place]
        new = uint16(old & fixed[place] | best & ~fixed[place])
        values[rat, place] = new
        change = uint16(change | new ^ old)
    return change != 0


@inlined
def _find_worst(layout: MazeArrays, rat: int, work: Workspace) -> None:
    """For each place of the python, its most harmful move once the rat has gone to `rat`."""
    flat, barred, worst = work.padded, layout.barred, work.worst
    # Unsigned indices spare the check for negative ones, which would keep the loop scalar.
    north, one, width = uint64(rat * worst.shape[1]), uint64(1), uint64(layout.width)
    for place in range(worst.shape[1]):
        here = north + width + uint64(place)
        worst[rat, place] = min(
            uint16(flat[here] | barred[0, place]),
            uint16(flat[here - one] | barred[1, place]),
            uint16(flat[here + one] | barred[2, place]),
            uint16(flat[here - width] | barred[3, place]),
            uint16(flat[here + width] | barred[4, place]),
        )
    for leap in range(len(layout.leaps)):
        source, target = layout.leaps[leap, 0], layout.leaps[leap, 1]
        worst[rat, source] = min(worst[rat, source], flat[north + width + target])


@inlined
def _entrance(layout: MazeArrays, left: int, score: int, cheese: int) -> int:
    """The number of a layer's entrance at a cheese that is gone, or -1 if the game is over."""
    cheeses = len(layout.cheese)
    eaten = cheeses - count_bits(left)
    if not left or max(score, 2 * eaten - score) > cheeses:
        return -1
    rank = count_bits(~left & (1 << cheese) - 1)
    return layout.first_entrance[left] + (score - max(0, 2 * eaten - cheeses)) * eaten + rank
