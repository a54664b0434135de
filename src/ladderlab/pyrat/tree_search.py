"""Monte Carlo tree search over which cheese each player goes for next.

Each player has its own statistics for a position, and does not see the other's choice. So the moves
are simultaneous, and the rival is taken to choose well. Both choose again whenever a cheese is
eaten. Positions are kept in a hash table, which carries over from turn to turn.

Only integers, the four operations and square roots are used, so a seed replays on any machine.
"""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numba import boolean, int64, uint64
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.pyrat.arrays import Numbers, count_bits, lowest_bit
from ladderlab.pyrat.budget import Budget
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import Position, opening
from ladderlab.pyrat.routes import FAR, Ways, passage_matrix, ways_to

# Rollouts: from one cheese to the next, for players who each walk straight to a target

MAX_FIELD = 48
NEARBY = 10  # turns
_SHORT_WALK = 3  # turns added to every walk, so that the very nearest cheese does not always win
_STEADINESS = 8  # a cost is multiplied by this plus a random 0 to 15
_HOPELESS = 100  # the factor for a cheese that the rival is heading for, and will reach first

Walker = Any
WALKER = np.dtype([("cell", np.int64), ("time", np.int64), ("target", np.int64)])
"""A player that is on `cell` at `time`, and is heading for a cheese, or for -1."""


class Field(NamedTuple):
    """The cheeses that a search looks at. A set of them has a bit for each."""

    cheese: Numbers
    """`[cheese]`: its cell."""
    turns: NDArray[np.int32]
    """`[cell, cheese]`: the length of a shortest way."""
    step: NDArray[np.int32]
    """`[cell, cheese]`: the next cell on that way."""
    nearby: Numbers
    """`[cheese]`: the set within NEARBY turns of it."""


@internal
def undecided(left: int, lead: int) -> bool:
    return left != 0 and abs(lead) <= 2 * count_bits(left)


@borrowing
@internal
def play_out(
    field: Field, walkers: NDArray[Any], random: NDArray[np.uint64], left: int, lead: int
) -> int:
    """The first walker's lead at the end, if both go on by `_likely_target`."""
    while undecided(left, lead):
        for side in range(2):
            if not _has_target(walkers[side], left):
                random[0] = random[0] * uint64(6364136223846793005) + uint64(1442695040888963407)
                noise = int64(random[0] >> uint64(33)) | 1
                target = _likely_target(field, walkers[side], walkers[1 - side], left, noise)
                walkers[side].target = target
        left, lead, now = eat_next(field, walkers, left, lead)
        for side in range(2):
            if not _has_target(walkers[side], left):
                walk(field, walkers[side], now)
    return lead


@borrowing
@internal
def eat_next(field: Field, walkers: NDArray[Any], left: int, lead: int) -> tuple[int, int, int]:
    """The cheese left, the lead and the time, once someone has reached its target."""
    arrivals = _arrival(field, walkers[0]), _arrival(field, walkers[1])
    now = min(arrivals)
    if now >= FAR:
        return 0, lead, 0
    for side in range(2):
        own = walkers[side]
        if arrivals[side] == now:
            left, lead = left & ~(1 << own.target), lead + (-2 if side else 2)
            own.cell, own.time = field.cheese[own.target], now
    return left, lead, now


@borrowing
@internal
def walk(field: Field, own: Walker, now: int) -> None:
    """Bring a walker up to `now`, or to the end of the mud that it is then in."""
    while own.time < now and own.target >= 0:
        cell = field.step[own.cell, own.target]
        own.time += field.turns[own.cell, own.target] - field.turns[cell, own.target]
        own.cell = cell


@borrowing
@internal
def _likely_target(field: Field, own: Walker, rival: Walker, left: int, noise: int) -> int:
    """A cheese that is near and has others round it, give or take some noise."""
    best, least, others = -1, np.inf, left
    while others:
        cheese, others = lowest_bit(others), others & others - 1
        turns, noise = field.turns[own.cell, cheese], noise * 0x2C9277B5 & 0xFFFFFFFF
        cluster = 1 + count_bits(field.nearby[cheese] & left)
        cost = (turns + _SHORT_WALK) * (_STEADINESS + (noise >> 28)) / cluster
        if cheese == rival.target and _arrival(field, rival) < own.time + turns:
            cost *= _HOPELESS
        if turns < FAR and cost < least:
            best, least = cheese, cost
    return best


@borrowing
@internal
def _has_target(own: Walker, left: int) -> bool:
    return own.target >= 0 and left >> own.target & 1 == 1


@borrowing
@internal
def _arrival(field: Field, own: Walker) -> int:
    return FAR if own.target < 0 else own.time + field.turns[own.cell, own.target]


# The tree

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


_SLICE = 500  # rollouts: under a millisecond
_NEW_EACH_TURN = 4  # cheeses taken into the field, at a millisecond each in the largest maze
_TURNING_BACK = 2 / 3  # of its weight, so that two equal plans do not make the bot dither


class Planner:
    """The search, turn after turn, over the MAX_FIELD cheeses nearest to the rat."""

    def __init__(self, maze: Maze, seed: int) -> None:
        self.maze, self.seed = maze, seed
        self._passages = passage_matrix(maze)
        self._ways: dict[int, Ways] = {}
        self._focus(opening(maze), MAX_FIELD)

    def ranked_moves(self, position: Position, came_from: int, budget: Budget) -> list[str]:
        """The moves that begin a way to some cheese, best first."""
        if position.cheese - self._ways.keys():
            self._focus(position, _NEW_EACH_TURN)
        in_view = position.cheese <= self._ways.keys()
        left = sum(1 << bit for bit, cell in enumerate(self._ways) if cell in position.cheese)
        lead = round(2 * (position.rat_score - position.python_score)) if in_view else 0
        start = (*position.rat, *position.python, left, lead)

        root = self._tree.nodes[grow(self._field, self._tree, start, 0)]
        steps = self._field.step[position.rat.cell, root["target"][: root["options"]]].tolist()
        if len(set(steps)) > 1:
            for rollouts in budget.slices(_SLICE):
                grow(self._field, self._tree, start, rollouts)
                budget.pay(rollouts)
        weights: Counter[int] = Counter()
        for step, tries in zip(steps, root["tries"].tolist(), strict=False):
            weights[step] = max(weights[step], tries * (_TURNING_BACK if step == came_from else 1))
        return [self.maze.move_between(position.rat.cell, to) for to, _ in weights.most_common()]

    def _focus(self, position: Position, most_new: int) -> None:
        turns = ways_to(self._passages, [position.rat.cell]).turns[0].tolist()
        nearest = sorted(position.cheese, key=lambda cell: (turns[cell], cell))[:MAX_FIELD]
        new = [cell for cell in nearest if cell not in self._ways][:most_new]
        if not new:
            return
        kept = {cell: self._ways[cell] for cell in nearest if cell in self._ways}
        self._ways = kept | {cell: ways_to(self._passages, [cell]) for cell in new}
        cheese = np.array(list(self._ways))
        lengths, steps = (
            np.vstack(rows).T.copy() for rows in zip(*self._ways.values(), strict=True)
        )
        nearby = (lengths[cheese] <= NEARBY) @ (1 << np.arange(len(cheese)))
        self._field, self._tree = Field(cheese, lengths, steps, nearby), blank_tree(self.seed)
