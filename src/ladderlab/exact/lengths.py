"""The length of a game: its distribution, and the shortest that it can be."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ladderlab.game.graph import graph_of, reached_from
from ladderlab.game.table import Flags, Floats, MoveTable

TAIL = 1e-15
"""The distribution is followed until less than this share of the winnable games is left."""
MAX_TURNS = 200_000
QUICK_WORK, MAX_WORK = 3e9, 2e10
"""Multiplications to spend on a very large board's distribution: for itself, and for a race."""
MAX_DENSE_SQUARES = 400
MAX_QUICKLY_SQUARED, MAX_SQUARED_SQUARES = 1000, 2000
_SLIGHT_WORK = 3e8
"""Multiplications that take a moment, and so are never worth saving."""
_OUTLYING = 1e-25
"""After that work, the share of the winnable games below which outlying states are let go."""
_SUBNORMAL = 1e-290  # smaller numbers soon become very slow
_SPAN_STEP = 512  # spans are rounded to this, so that the matrix is seldom cut anew
_BLOCK = 32
_ROUNDING = 1e-13
_MAX_FOLLOWED_TURNS = 10**7
_LEAST_COST = 10_000  # the multiplications that Python's own part in a turn is worth


class _Block(NamedTuple):
    """Some turns' chances of a win, the chance of a later one, and the work of each turn."""

    wins: Floats
    tail: float
    cost: int


@dataclass(frozen=True, eq=False)
class Walk:
    """Turns among the states from which a game can still be won."""

    moves: csr_array
    wins_next: Floats
    wins_ever: Floats
    start: Floats

    @classmethod
    def on(
        cls, matrix: csr_array, live: Flags, wins_ever: Floats, start: int, ends: Flags
    ) -> "Walk":
        """Cut a turn matrix down to the `live` states. To win is to reach one of the `ends`."""
        states = np.flatnonzero(live)
        moves, wins_next = matrix[states][:, states], (matrix @ ends)[states]
        return cls(moves, wins_next, wins_ever[states], (states == start).astype(float))

    def distribution(
        self,
        middle: float = 0,
        at_least: int = 0,
        at_most: int | None = None,
        most_work: float = MAX_WORK,
    ) -> tuple[Floats, float]:
        """The chance of each length from 0, and the chance of a win later than those.

        It stops early if the limits would not let it get to turn `middle`, where games end.
        It goes on to turn `at_least` however few games are left, if any are.
        """
        enough = TAIL * (self.start @ self.wins_ever)
        blocks, tail, work = [np.zeros(1)], 0.0, 0
        follow = self._dense_blocks if len(self.start) <= MAX_DENSE_SQUARES else self._sparse_blocks
        for block, tail, cost in follow():
            blocks.append(block)
            turns, work = (len(blocks) - 1) * _BLOCK, work + cost * _BLOCK
            out_of_reach = middle > MAX_TURNS or work + cost * (middle - turns) > most_work
            if tail <= enough * (turns >= at_least) or turns >= MAX_TURNS or work >= most_work:
                break
            is_narrowed = work - cost * _BLOCK > _SLIGHT_WORK  # so `cost` is what it will be
            if (out_of_reach and is_narrowed) or turns >= (at_most or MAX_TURNS):
                break
        pmf = np.concatenate(blocks)
        return (np.trim_zeros(pmf, "b") if tail == 0 and pmf.any() else pmf), tail

    def _dense_blocks(self) -> Iterator[_Block]:
        where, leap, wins_at = self.start, self.moves.toarray(), self.wins_next[:, None]
        while wins_at.shape[1] < _BLOCK:
            wins_at, leap = np.hstack([wins_at, leap @ wins_at]), leap @ leap
        while True:
            block, where = where @ wins_at, where @ leap
            yield _Block(block, float(where @ self.wins_ever), 0)

    def _sparse_blocks(self) -> Iterator[_Block]:
        """Only the span of states that games are in is moved, which on a long board is a sliver."""
        forwards, where, span_of = self.moves.T.tocsr(), self.start.copy(), self._span_finder()
        span, work, negligible = slice(0, len(where)), 0, 0.0
        while True:
            matters = np.flatnonzero(where[span] * self.wins_ever[span] > negligible) + span.start
            wanted = span_of(matters[0], matters[-1]) if len(matters) else span
            if not work or wanted != span:
                where[span.start : wanted.start] = where[wanted.stop : span.stop] = 0
                span, part = wanted, forwards[wanted, wanted]
                last = np.flatnonzero(self.wins_next[span])
            before, here = np.empty((_BLOCK, len(last))), where[span]
            for turn in range(_BLOCK):
                before[turn], here = here[last], part @ here
            where[span] = np.where(here < _SUBNORMAL, 0, here)
            # Not `@`, whose threads would cost more than so short a sum.
            tail = float(np.einsum("i,i", where[span], self.wins_ever[span]))
            yield _Block(before @ self.wins_next[span][last], tail, part.nnz)
            work += _BLOCK * max(part.nnz, 1)
            if work > _SLIGHT_WORK and not negligible:
                negligible = _OUTLYING * float(self.start @ self.wins_ever)

    def _span_finder(self) -> Callable[[int, int], slice]:
        """From the first and last state in use, a span that a block of turns cannot leave."""
        states, edges = len(self.start), self.moves.tocoo()
        lowest, highest = np.arange(states), np.arange(states)
        np.minimum.at(lowest, edges.row, edges.col.astype(int))
        np.maximum.at(highest, edges.row, edges.col.astype(int))
        lowest, highest = np.minimum.accumulate(lowest[::-1])[::-1], np.maximum.accumulate(highest)

        def span_of(first: int, last: int) -> slice:
            for _ in range(_BLOCK):
                first, last = lowest[first], highest[last]
            return slice(first // _SPAN_STEP * _SPAN_STEP, (last // _SPAN_STEP + 1) * _SPAN_STEP)

        return span_of

    def far_quantile(self, share: float, most_squares: int = MAX_SQUARED_SQUARES) -> int | None:
        """A quantile beyond the distribution's end, by repeated squaring.

        None if the board is too large, or the answer so far out that rounding would decide it.
        """
        if len(self.start) > most_squares:
            return None
        left_over, leaps = self.start @ self.wins_ever - share, self._leaps
        while self.start @ leaps[-1] @ self.wins_ever > left_over:
            if len(leaps) > 36:
                return None
            leaps.append(leaps[-1] @ leaps[-1])
        turns, where = 0, self.start
        for power, leap in reversed(list(enumerate(leaps))):
            if (later := where @ leap) @ self.wins_ever > left_over:
                turns, where = turns + 2**power, later
        return turns + 1

    @cached_property
    def _leaps(self) -> list[Floats]:
        """The matrices of 1, 2, 4, ... turns, as far as any quantile has needed them."""
        return [self.moves.toarray()]


class FarLengths:
    """Figures past the end of a distribution, which is followed further only as they need."""

    def __init__(self, walk: Walk, pmf: Floats, tail: float, mean: float) -> None:
        self._pmf, self._tail, self._mean = pmf, tail, mean
        self._hazard = _settled_hazard(pmf, tail, mean)
        self._blocks, self._followed, self._work = walk._sparse_blocks(), [np.zeros(1)], 0

    def quantile(self, share: float, most_work: float) -> int | None:
        """None if it takes more work in all than that."""
        while (found := quantile(self._pmf, share)) is None:
            if self._hazard:
                left = min(1 - (share - self._pmf.sum()) / self._tail, 1)
                turns = math.log(max(left, _ROUNDING)) / math.log1p(-self._hazard)
                return len(self._pmf) - 1 + math.ceil(turns)
            if not self._follow(most_work):
                return None
        return found

    def mode(self, most_work: float) -> int | None:
        """None if it takes more work in all than that."""
        while not self._hazard:
            found = mode_so_far(self._pmf, self._tail, self._mean)
            if found is not None or not self._follow(most_work):
                return found
        return mode(self._pmf)

    def _follow(self, most_work: float) -> bool:
        """Go a quarter as far again, unless that is past the limits."""
        if self._work >= most_work or len(self._pmf) > _MAX_FOLLOWED_TURNS:
            return False
        while len(self._followed) * _BLOCK < 1.25 * len(self._pmf) + 2 * _BLOCK:
            wins, self._tail, cost = next(self._blocks)
            self._followed.append(wins)
            self._work += max(cost, _LEAST_COST) * _BLOCK
        self._pmf = np.concatenate(self._followed)
        self._hazard = _settled_hazard(self._pmf, self._tail, self._mean)
        return True


def _settled_hazard(pmf: Floats, tail: float, mean: float) -> float | None:
    """The chance that a game still going ends on any one turn past `pmf`, if that is constant.

    It must have been so for the last quarter of `pmf`, and must give the exact mean, which it would
    not if some games were still on their way or were slower than the rest.
    """
    last = pmf[-max(len(pmf) // 4, 2) :]
    if not (tail and last.all()):
        return None
    hazards = last / (tail + np.cumsum(last[::-1])[::-1])
    hazard = float(hazards[-1])
    total = pmf @ np.arange(len(pmf)) + tail * (len(pmf) - 1 + 1 / hazard)
    fits = math.isclose(total / (pmf.sum() + tail), mean, rel_tol=1e-9)
    return hazard if fits and np.ptp(hazards) < 1e-10 * hazard else None


def quantile(pmf: Floats, share: float) -> int | None:
    """The least length by which `share` of the games are over, if `pmf` gets that far."""
    length = int(np.searchsorted(np.cumsum(pmf), share * (1 - _ROUNDING)))
    return length if length < len(pmf) else None


def mode(pmf: Floats) -> int | None:
    """The likeliest length; the shortest of those that tie."""
    return int(np.argmax(pmf >= pmf.max() * (1 - _ROUNDING))) if pmf.any() else None


def mode_so_far(pmf: Floats, tail: float, mean: float) -> int | None:
    """None if the chances still rise, or if `pmf` ends before the mean with more to come."""
    found, is_early = mode(pmf), tail > pmf.max() and len(pmf) < mean
    return None if is_early or (found == len(pmf) - 1 and tail) else found


# The shortest game: the fewest turns and, among those games, the fewest rolls


@dataclass(frozen=True)
class ShortestGame:
    """One route, as its rolls and the square after each, and how many roll sequences tie.

    In a model, a roll is an outcome's place from 1 among those with a chance, and a square a state.
    """

    turns: int
    rolls: list[int]
    squares: list[Any]
    ways: int


def shortest_game(table: MoveTable) -> ShortestGame | None:
    """None if the board cannot be won."""
    turn_cost = table.states  # dearer than any number of extra rolls
    cost = 1.0 + turn_cost * table.starts_turn
    backwards = graph_of(table).T.tocsr()
    backwards.data = cost[backwards.indices]
    left = dijkstra(backwards, indices=table.goal)
    del backwards
    if np.isinf(left[table.start]):
        return None
    on_route = left[table.moves.next] == table.rows.each(left - cost)

    # States with no move on a shortest route, such as the goal, are given any other.
    candidates = np.flatnonzero(on_route)
    first_move = candidates.take(np.searchsorted(candidates, table.rows.first[:-1]), mode="clip")
    following = table.moves.next[first_move]
    route = [table.start]
    while (state := following.item(route[-1])) != table.goal:
        route.append(state)
    rolled = np.array(route)[~table.misses_turn[route]]
    rolls = np.array(table.rolls)[table.column[first_move[rolled]]].tolist()
    squares = table.square[following[rolled]].tolist()
    turns = int(left[table.start] // turn_cost)
    return ShortestGame(turns, rolls, squares, _count_ways(table, on_route, left))


def _count_ways(table: MoveTable, on_route: Flags, left: Floats) -> int:
    """Moves with the same roll and next state are one way, and so is a missed turn."""
    onward = np.where(on_route, table.moves.next, table.start)
    states = np.flatnonzero(reached_from(graph_of(table, onward), table.start))
    states = states[np.argsort(-left[states])]  # each comes after all that lead to it
    taken = table.rows.take(states, on_route)
    rank = table.rows.subset(states).owners()[taken]
    column, target = (table.rows.take(states, part)[taken] for part in (table.column, onward))
    roll = np.array(table.rolls, np.int64)[column] * ~table.misses_turn[states[rank]]
    way = roll * table.states + target
    order = np.lexsort((way, rank))
    distinct = order[(np.diff(way[order], prepend=-1) != 0) | (np.diff(rank, prepend=-1) != 0)]
    targets, counts = iter(target[distinct].tolist()), np.bincount(rank[distinct])
    ways = {table.start: 1}
    for state, count in zip(states.tolist(), counts.tolist(), strict=False):  # all but the goal
        so_far = ways.pop(state)  # the counts can be huge, so only those in use are kept
        for end in islice(targets, count):
            ways[end] = ways.get(end, 0) + so_far
    return ways[table.goal]
