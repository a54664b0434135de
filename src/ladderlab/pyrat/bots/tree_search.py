"""Monte Carlo tree search over which cheese each player goes for next.

Each player has its own statistics for a position, and does not see the other's choice. So the moves
are simultaneous, and the rival is taken to choose well. Both choose again whenever a cheese is
eaten. Positions are kept in a hash table, which carries over from turn to turn.

Only integers, the four operations and square roots are used, so a seed replays on any machine.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import boolean, int64, uint64
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.pyrat.arrays import Numbers, lowest_bit
from ladderlab.pyrat.bots.rollouts import (
    MAX_FIELD,
    WALKER,
    Field,
    Walker,
    eat_next,
    play_out,
    undecided,
    walk,
)
from ladderlab.pyrat.routes import FAR

# These were tuned on the engine's default mazes, with seeds below 200.
_OPTIONS = 5
_CURIOSITY = (1.0, 2.0)  # ours and the rival's, which keeps its options open and so is less sharp
_FIRST_HOPE = 0.3  # the reward that an option is given before it has been tried
_PRIOR_TURNS = 4  # an option's prior goes as 1 / (turns + this)
_HALF_LEAD = 2  # the lead in half points that is worth half of what a rout is
_WORTH_KEEPING = 8  # visits
_SLOTS = 2**16
_GOLDEN = 0x9E3779B97F4A7C15

Node = Any
_NODE = np.dtype(
    [
        ("key", np.uint64),
        ("options", np.int32),
        ("visits", np.int32),
        ("prior", np.float32, _OPTIONS),
        ("tries", np.float32, _OPTIONS),
        ("reward", np.float32, _OPTIONS),
        ("target", np.int8, _OPTIONS),
    ],
    align=True,
)
Start = tuple[int, int, int, int, int, int]
"""Our cell and wait, the rival's, the cheese left, and our lead in half points."""


class Tree(NamedTuple):
    nodes: NDArray[Any]
    """Ours are in the even slots, and the rival's in the odd."""
    walkers: NDArray[Any]
    trail: Numbers
    """The slot and option of each choice on the way down."""
    random: NDArray[np.uint64]


def blank_tree(seed: int) -> Tree:
    trail, random = np.zeros((2 * MAX_FIELD, 2), np.int64), np.array([seed % 2**64], np.uint64)
    return Tree(np.zeros(_SLOTS, _NODE), np.zeros(2, WALKER), trail, random)


@borrowing
@kernel
def grow(field: Field, tree: Tree, start: Start, rollouts: int) -> int:
    """Add so many rollouts, and give the slot of our node at the start."""
    ours, rival = tree.walkers[0], tree.walkers[1]
    for done in range(rollouts + 1):
        ours.cell, ours.time, rival.cell, rival.time, left, lead = start
        if done < rollouts:
            _roll_out(field, tree, left, lead)
    # Plain constants would have Numba compile a second copy.
    return _find(field, tree, int64(0), start[4], start[5], boolean(True))  # type: ignore[arg-type]


@borrowing
@internal
def _roll_out(field: Field, tree: Tree, left: int, lead: int) -> None:
    """Choose by the statistics as far as they go, play on, and add the result to them."""
    depth, inside, everything = 0, True, left
    while inside and undecided(left, lead):
        for side in range(2):
            slot = _find(field, tree, side, left, lead, left == everything)
            tree.walkers[side].target = -1
            inside = inside and slot >= 0 and tree.nodes[slot].visits > 0
            if slot >= 0 and tree.nodes[slot].options:
                option = _select(tree.nodes[slot], _CURIOSITY[side])
                tree.walkers[side].target = tree.nodes[slot].target[option]
                tree.trail[depth, 0], tree.trail[depth, 1] = slot, option
                depth += 1
        if inside:
            left, lead, now = eat_next(field, tree.walkers, left, lead)
            for side in range(2):
                walk(field, tree.walkers[side], now)
    lead = play_out(field, tree.walkers, tree.random, left, lead)
    reward = 0.5 + 0.5 * lead / (abs(lead) + _HALF_LEAD)
    for step in range(depth):
        slot, option = tree.trail[step, 0], tree.trail[step, 1]
        node = tree.nodes[slot]
        node.visits += 1
        node.tries[option] += 1
        node.reward[option] += 1 - reward if slot & 1 else reward


@borrowing
@internal
def _find(field: Field, tree: Tree, side: int, left: int, lead: int, insist: bool) -> int:
    """The slot of a player's node, which is made if need be; or -1 if a better one is in it."""
    own, other, key = tree.walkers[side], tree.walkers[1 - side], uint64(left)
    for part in (own.cell, other.cell, own.time - other.time, lead):
        key = (key ^ key >> uint64(29)) * uint64(_GOLDEN) + uint64(part)
    key = (key ^ key >> uint64(29)) * uint64(_GOLDEN)
    slot: Any = int64(key >> uint64(32)) & _SLOTS - 2 | side
    node = tree.nodes[slot]
    if node.key != key:
        if node.visits >= _WORTH_KEEPING and not insist:
            return -1
        node.key = key
        _list_options(field, node, own, left)
    return slot


@borrowing
@internal
def _list_options(field: Field, node: Node, own: Walker, left: int) -> None:
    """The nearest cheeses that have no other on the way to them."""
    node.options = node.visits = 0
    total = 0.0
    while node.options < _OPTIONS:
        nearest, least, others = -1, FAR, left
        while others:
            cheese, others = lowest_bit(others), others & others - 1
            if field.turns[own.cell, cheese] < least:
                nearest, least = cheese, field.turns[own.cell, cheese]
        if nearest < 0:
            break
        others = left
        while others:
            cheese, others = lowest_bit(others), others & others - 1
            if least + field.turns[field.cheese[nearest], cheese] == field.turns[own.cell, cheese]:
                left ^= 1 << cheese
        option, prior = node.options, 1 / (least + _PRIOR_TURNS)
        node.target[option], node.prior[option] = nearest, prior
        node.tries[option] = node.reward[option] = 0
        node.options, total = option + 1, total + prior
    for option in range(node.options):
        node.prior[option] /= total


@borrowing
@internal
def _select(node: Node, curiosity: float) -> int:
    """The option with the highest upper bound, by the rule known as PUCT."""
    best, highest, scale = 0, -1.0, curiosity * math.sqrt(node.visits + 1)
    for option in range(node.options):
        hope = node.reward[option] + _FIRST_HOPE + scale * node.prior[option]
        if hope / (node.tries[option] + 1) > highest:
            best, highest = option, hope / (node.tries[option] + 1)
    return best
