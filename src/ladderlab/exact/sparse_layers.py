"""The layers of a game held as sparse rows, and best play in each of them, in compiled code.

The layers are its strongly connected components, with small ones side by side. One side wants
values high and the other low, and a game that never ends is worth 0.

Stalling needs care, since v = T v then has many solutions. Whatever the chances, an option is worth
no more than its cap: the best state that it can lead to, or 0. So the least b with
b = T min(mean of v, cap of b) is above the truth if v is, and v comes down from 1 to the truth
(compare Kelmendi and others, CAV 2018). An upper bound, too, need never pass its cap.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ladderlab.base.compiled import borrowing, kernel
from ladderlab.base.progress import Progress
from ladderlab.exact import slow_layers
from ladderlab.exact.layers import solve_layer
from ladderlab.exact.race_chain import TooSlow
from ladderlab.game.options import Graph
from ladderlab.game.rows import Floats, Integers, Rows

_OUTCOMES_A_LAYER = 2**15
"""Small components are joined up to this: enough to hide Python's time, and within the cache."""
_COARSEST = 2e-11
"""No layer is allowed a larger error, so that close options are told apart."""
_TIE = 0.16
"""Options that differ by less than this share of a layer's allowed error are equally good."""
_FIRST_PATIENCE = 0.01
_FOUND, _LOW, _DEPTH, _CURSOR = range(4)
_FINISHED = -1
_MEAN, _HIGH, _LOWEST, _NEAREST, _LEAVING = range(5)


class Solved(NamedTuple):
    values: Floats
    """By state, and then by end."""
    error: float
    """The true values are proved to be this near."""
    picked: Integers
    """By state: of the best options, the first that brings an end nearer."""
    ends: bool
    """Whether a game under those is sure to end, from any state."""


def solve_layers(graph: Graph, payoffs: Any, sides: Any, error: float) -> Solved:
    """`payoffs` has each end's worth, from -1 to 1. `sides` is by state: 1 for high, -1 for low."""
    size, first = graph.size, graph.outcomes.first[graph.options.first]
    order, begins = _components_in_order(first, graph.target)
    outcomes_before = np.append(0, np.diff(first)[order].cumsum())[begins[:-1]]
    opening = np.unique(outcomes_before // _OUTCOMES_A_LAYER, return_index=True)[1]
    place = np.arange(graph.nobody + 1, dtype=np.int32)
    place[order] = np.arange(size)
    known = np.zeros((graph.nobody + 1, 2))  # by place: the value, and the moves to an end
    known[size:, 0] = payoffs
    sides, picked = np.broadcast_to(sides, size), np.empty(size, np.int32)

    def solve(low: int, high: int, allowed: float) -> float:
        """The components from `low` up to `high`, as one layer unless that is slow."""
        places = slice(begins[low], begins[high])
        layer = _SparseLayer(graph, order[places], first, sides[order[places]], place, known)
        try:
            proved = solve_layer(layer, allowed, _FIRST_PATIENCE)
        except TooSlow:
            if high - low > 1:
                return sum(solve(n, n + 1, allowed / (high - low)) for n in range(low, high))
            proved = layer.solve_slowly() or solve_layer(layer, allowed)
        known[places, 0] = layer.values
        picked[order[places]], known[places, 1] = layer.picks(allowed)
        progress.update(len(layer.values))
        return proved

    with Progress("Solving", size) as progress:
        layers = pairwise([*opening.tolist(), len(begins) - 1])
        allowed = min(error / len(opening), _COARSEST)
        proved = sum(solve(low, high, allowed) for low, high in layers)
    ends = bool(np.isfinite(known[:, 1]).all())
    return Solved(known[place, 0], proved, picked + graph.options.first[:-1], ends)


def _components_in_order(first: Integers, target: Integers) -> tuple[Integers, Integers]:
    """The states, each after most of those that it leads to; and where each component begins."""
    size = len(first) - 1
    marks = np.zeros((size, 4), np.int32)
    order, path, waiting, begins = np.zeros((4, size + 1), np.int32)
    count = _components(first, target, marks, order, path, waiting, begins)
    components = Rows(begins[: count + 1], 0)
    by_depth = np.argsort(marks[order[begins[:count]], _DEPTH], kind="stable")
    return components.take(by_depth, order), components.subset(by_depth).first


@borrowing
@kernel
def _components(
    first: Any, target: Any, marks: Any, order: Any, path: Any, waiting: Any, begins: Any
) -> int:
    """Tarjan's search. A component's states are listed in the order in which they are left."""
    size, clock, left, count = len(marks), 0, 0, 0
    for root in range(size):
        if marks[root, _FOUND]:
            continue
        top, path[0] = 0, root
        while top >= 0:
            state = path[top]
            own = marks[state]
            if not own[_FOUND]:
                clock += 1
                own[_FOUND], own[_LOW], own[_CURSOR] = clock, clock, first[state]
            for outcome in range(own[_CURSOR], first[state + 1]):
                after = target[outcome]
                if after >= size:
                    continue
                if not marks[after, _FOUND]:
                    top += 1
                    path[top], own[_CURSOR] = after, outcome
                    break
                finished = marks[after, _LOW] == _FINISHED
                own[_DEPTH] = max(own[_DEPTH], marks[after, _DEPTH] + finished)
                own[_LOW] = own[_LOW] if finished else min(own[_LOW], marks[after, _LOW])
            if path[top] != state:
                continue
            waiting[left], top, left = state, top - 1, left + 1
            if own[_LOW] == own[_FOUND]:
                stop, placed = left, begins[count]
                while left and marks[waiting[left - 1], _FOUND] >= own[_FOUND]:
                    left -= 1
                for index in range(left, stop):
                    member = waiting[index]
                    order[placed + index - left] = member
                    marks[member, _LOW], marks[member, _DEPTH] = _FINISHED, own[_DEPTH]
                count += 1
                begins[count] = placed + stop - left
    return count


class _SparseLayer:
    """Its rows hold only the outcomes inside it. `outside` sums up each option's others."""

    def __init__(
        self, graph: Graph, states: Integers, first: Integers, sides: Any, place: Any, known: Floats
    ) -> None:
        options, outcomes = graph.options.subset(states), (first[states + 1] - first[states]).sum()
        starts, inside = np.zeros(options.size + 1, np.uint32), np.empty(outcomes, np.uint32)
        chance, self._outside = np.empty(outcomes), np.empty((5, options.size))
        self._rows = options.first.view(np.uint32), starts, inside, chance
        whole = graph.options.first, graph.outcomes.first, graph.target, graph.chance
        widest = _gather(*whole, states, place, known, starts, inside, chance, self._outside)
        self.rounding, self.work = (widest + 8) * 2.0**-52, options.size + int(starts[-1])
        self._sides, self.values = sides.astype(float), np.ones(len(states))
        self._is_best: list[bool] = []

    def sweep(self) -> float:
        return _sweep(*self._rows, self._outside, self._sides, self.values)

    def deflate(self) -> float:
        least = np.minimum(self.values, 0)
        while _raise(*self._rows, self._outside, self._sides, self.values, least, 0.0):
            pass
        change = float((self.values - least).max())
        np.minimum(self.values, least, out=self.values)
        return change

    def open_bounds(self) -> None:
        """The lower bound is the upper one of the same game with every sign changed."""
        mirrored = -self._outside[[_MEAN, _LOWEST, _HIGH]]
        upper = self._outside, self._sides, self.values.copy()
        self._bounds = self._rising = [upper, (mirrored, -self._sides, -self.values)]

    def widen(self, bonus: float) -> float:
        """Only a bound that fails is moved. So any change counts, and none leaves it proved."""
        self._rising = [b for b in self._rising if _raise(*self._rows, *b, b[-1], bonus)]
        return bonus if self._rising else 0.0

    def close_bounds(self) -> float:
        (*_, upper), (*_, less_lower) = self._bounds
        return float(np.maximum(upper - self.values, self.values + less_lower).max())

    def solve_slowly(self) -> float | None:
        """The error, or None if the layer is too large for this.

        A chance of leaving by some way is a ratio of two sums of products, with a factor from each
        state (the Markov chain tree theorem). So the rounding of our rows matters little.
        """
        if (size := len(self.values)) > slow_layers.MAX_STATES:
            return None
        options, starts, inside, chance = (each.tolist() for each in self._rows)
        moves = list(zip(inside, chance, strict=True))
        rows = (moves[first:stop] for first, stop in pairwise(starts))
        listed = list(map(slow_layers.Option, rows, self._outside[_LEAVING], self._outside[_MEAN]))
        states, sides = [listed[a:b] for a, b in pairwise(options)], self._sides.tolist()
        try:
            self.values[:], self._is_best = slow_layers.solve_slow_layer(states, sides)
        except TooSlow:
            return None
        return slow_layers.ERROR + 4 * size * self.rounding

    def picks(self, allowed: float) -> tuple[Integers, Floats]:
        """By state: its option, counted from its first; and the moves to an end."""
        options, starts, inside, chance = self._rows
        size, tie = len(self.values), max(_TIE * allowed, 32 * self.rounding)
        by_state = Rows(options.view(np.int32), 0)
        entries = chance, inside.view(np.int32), starts.view(np.int32)
        moves = csr_array(entries, (by_state.size, size))
        worth = by_state.each(self._sides) * (moves @ self.values + self._outside[_MEAN])
        best, nearest = np.maximum.reduceat(worth, by_state.first[:-1]), self._outside[_NEAREST]
        is_best = np.array(self._is_best) if self._is_best else worth >= by_state.each(best - tie)
        picked, distance = np.zeros(size, np.int32), np.full(size, np.inf)
        _pick(options, starts, inside, nearest, is_best, best < -tie, picked, distance)
        return picked, distance


@borrowing
@kernel
def _gather(
    options: Any,
    outcomes: Any,
    target: Any,
    chances: Any,
    states: Any,
    place: Any,
    known: Any,
    starts: Any,
    inside: Any,
    chance: Any,
    outside: Any,
) -> int:
    """Fill in the last four, and give the most outcomes of an option.

    An option that may change nothing is as good as repeating it until it does. One that never does
    is worth 0.
    """
    begin, row, count, widest = place[states[0]], 0, 0, 0
    for state in states:
        for option in range(options[state], options[state + 1]):
            moving, leaving, mean, high, low, nearest = 0.0, 0.0, 0.0, 0.0, 0.0, np.inf
            for outcome in range(outcomes[option], outcomes[option + 1]):
                if target[outcome] == state:
                    continue
                after, share = place[target[outcome]], chances[outcome]
                moving += share
                if begin <= after < begin + len(states):
                    inside[count], chance[count], count = after - begin, share, count + 1
                else:
                    value, nearest = known[after, 0], min(nearest, known[after, 1])
                    leaving, mean = leaving + share, mean + share * value
                    high, low = max(high, value), min(low, value)
            if not moving:
                moving, leaving = 1.0, 1.0
            for outcome in range(starts[row], count):
                chance[outcome] /= moving
            outside[_MEAN, row], outside[_LEAVING, row] = mean / moving, leaving / moving
            outside[_HIGH, row], outside[_LOWEST, row], outside[_NEAREST, row] = high, low, nearest
            row, widest = row + 1, max(widest, outcomes[option + 1] - outcomes[option])
            starts[row] = count
    return widest


@borrowing
@kernel
def _sweep(
    options: Any, starts: Any, inside: Any, chance: Any, outside: Any, sides: Any, values: Any
) -> float:
    change = 0.0
    for state in range(len(values)):
        best = -np.inf
        for option in range(options[state], options[state + 1]):
            mean = outside[_MEAN, option]
            for outcome in range(starts[option], starts[option + 1]):
                mean += chance[outcome] * values[inside[outcome]]
            best = max(best, sides[state] * mean)
        change = max(change, abs(sides[state] * best - values[state]))
        values[state] = sides[state] * best
    return change


@borrowing
@kernel
def _raise(
    options: Any,
    starts: Any,
    inside: Any,
    chance: Any,
    outside: Any,
    sides: Any,
    values: Any,
    bound: Any,
    bonus: float,
) -> bool:
    """Lift `bound` to T min(mean of `values` + bonus, its own cap). Says whether any of it rose.

    A bound that holds with a quarter of the bonus stays as it is.
    """
    rose = False
    for state in range(len(values)):
        needed, ample, side = -np.inf, -np.inf, sides[state]
        for option in range(options[state], options[state + 1]):
            mean, cap = outside[_MEAN, option], outside[_HIGH, option]
            for outcome in range(starts[option], starts[option + 1]):
                mean += chance[outcome] * values[inside[outcome]]
                cap = max(cap, bound[inside[outcome]])
            needed = max(needed, side * min(mean + bonus / 4, cap))
            ample = max(ample, side * min(mean + bonus, cap))
        if side * needed > bound[state]:
            bound[state], rose = side * ample, True
    return rose


@borrowing
@kernel
def _pick(
    options: Any,
    starts: Any,
    inside: Any,
    nearest: Any,
    is_best: Any,
    is_behind: Any,
    picked: Any,
    distance: Any,
) -> None:
    """Distances run over the best options. A side that is behind may take the slowest of them."""
    nearer = True
    while nearer:
        nearer = False
        for state in range(len(distance)):
            quickest, slowest = np.inf, -1.0
            for option in range(options[state], options[state + 1]):
                if is_best[option]:
                    moves = nearest[option]
                    for outcome in range(starts[option], starts[option + 1]):
                        moves = min(moves, distance[inside[outcome]])
                    if moves < quickest or slowest < 0:
                        quickest, picked[state] = moves, option - options[state]
                    slowest = max(slowest, moves)
            moves = 1 + (slowest if is_behind[state] else quickest)
            if moves < distance[state]:
                distance[state], nearer = moves, True
