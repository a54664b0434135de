"""One layer of ranked positions, as `exact/layers.py` solves and proves it.

A position's value is the mover's chance of winning less the other's. Sweeps are Gauss-Seidel, by
the outer side's progress and then by the inner's, with the furthest on first. So only snakes and
the inner side's captures lead to values that are a sweep old.

It is modified policy iteration. A sweep that weighs every option notes where each roll's best one
leads. Those notes are a flat stream, which is replayed several times, each at a tenth of the cost.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ladderlab.base.compiled import borrowing, internal, kernel, prefetch
from ladderlab.boards.paths import LayerName
from ladderlab.exact.race_chain import TooSlow
from ladderlab.game.ranks import ABSENT, Ranks, leads_to
from ladderlab.game.rows import Floats

_FEWEST_FOR_THREADS = 1_000_000
"""A smaller layer has one thread, and so the same last digits in every run."""
_MOST_REPLAYS = 1000
_RUN, _AHEAD = 256, 48
"""How many sides a mover meets at once, and how many positions ahead a replay fetches values."""
_BARRED = -np.inf


class Values(NamedTuple):
    """What a sweep reads. It writes to `own`."""

    finished: Floats
    own: Floats
    """For the layer in hand, which begins at `first`, where the mover rolls again."""
    rival: Floats
    """And where the turn passes. A bound from above needs the rival's from below."""
    first: np.uint64


class Run(NamedTuple):
    """One mover against several others. Its ways are the same for all, so loops go over those."""

    others: Any
    numbers: Any
    best_note: Any
    notes: Any
    """`[way, other]`: what `leads_to` gives."""
    best: Floats
    total: Floats


class RankedLayer:
    """A `Layer` whose estimate is its `span` of `values`. `each` is a `map` in so many threads."""

    def __init__(
        self,
        ranks: Ranks,
        values: Floats,
        name: LayerName,
        span: slice,
        threads: int,
        each: Callable[..., Any],
    ) -> None:
        self._ranks, self._values, self._span, self._each = ranks, values, span, each
        self._estimate, self._sweeps, self._change = values[span], 0, 0.0
        size, columns = len(self._estimate), len(ranks.chance)
        self._ways = int(np.diff(ranks.first_way[::columns]).max())
        self.rounding, self.work = (self._ways + 4) * 2.0**-51, size * self._ways
        self._stages = _stages(ranks, name, span, threads if size >= _FEWEST_FOR_THREADS else 1)
        self._replays = bool((ranks.ways["chance"] == 1).all())  # luck leads to no one position
        self._stream = np.empty((size, columns), np.uint32)

    def _in_stages(self, task: Callable[[Any], float]) -> float:
        return max(max(self._each(task, shares)) for shares in self._stages)

    def _weigh(self, own: Floats, rival: Floats, bonus: float) -> float:
        values = Values(self._values, own, rival, np.uint64(self._span.start))

        def weigh(tiles: Any) -> float:
            notes = np.empty((self._ways, _RUN), np.uint32)
            run = Run._make([*np.empty((3, _RUN), np.uint32), notes, *np.empty((2, _RUN))])
            return _weigh(self._ranks, tiles, values, bonus, self._stream, run)

        return self._in_stages(weigh)

    def _replay(self, values: Floats, passing: float, bonus: float, enough: float) -> None:
        """Until none moves by over `enough`. `passing` is the sign of a rival's values."""
        weights = np.outer(self._ranks.chance, [1, passing])

        def replay(tiles: Any) -> float:
            first, end = tiles[0, 4], tiles[-1, 5]
            notes = self._stream[first - self._span.start :]
            return _replay(notes, weights, bonus, values, values[first:end])

        for _ in range(_MOST_REPLAYS * self._replays):
            if self._in_stages(replay) <= enough:
                break

    def sweep(self) -> float:
        if self._sweeps:  # go about as far as the next picks will move the values again
            enough = self._change * min(0.05, self._change**0.5)
            self._replay(self._values, -1, 0.0, max(enough, min(1e-12, self._change / 10)))
        self._sweeps += 1
        self._change = self._weigh(self._estimate, self._estimate, 0.0)
        return self._change

    def deflate(self) -> float:
        return 0.0

    def open_bounds(self) -> None:
        self._widened = 0

    def widen(self, bonus: float) -> float:
        if not self._widened:  # begin where they end if no pick changes: a bonus for each roll left
            paid = np.zeros(len(self._values))  # only this layer's pages take memory
            self._replay(paid, 1, bonus, bonus / 5)
            self._lower = self._estimate - paid[self._span]
            self._upper = np.add(self._estimate, paid[self._span], out=paid[self._span])
        self._widened += 1
        if self._widened > 10 * self._sweeps + 500:
            raise TooSlow("some of its games may never end")
        lower, upper = self._lower, self._upper
        return max(self._weigh(upper, lower, bonus), self._weigh(lower, upper, -bonus))

    def close_bounds(self) -> float:
        self._upper -= self._estimate
        self._lower -= self._estimate
        error = max(self._upper.max(), -self._lower.min())
        del self._lower, self._upper
        return float(error)


def _stages(ranks: Ranks, name: LayerName, span: slice, threads: int) -> list[list[Any]]:
    """For each stage of a sweep and each thread, some tiles.

    A tile is three ranges: outer sides of one progress, inner sides, and their pairs' positions.
    Such outer sides hardly depend on one another, so threads share them.
    """
    outers = np.flatnonzero(ranks.home == name[0])
    traits = np.column_stack([ranks.seat, ranks.steps.sum(axis=1)])[outers]
    edges = [0, *np.flatnonzero(np.diff(traits, axis=0).any(axis=1)) + 1, len(outers)]
    numbers = np.append(2 * ranks.row[name[1], outers].astype(np.int64), span.stop)
    inners = np.searchsorted(ranks.home, [name[1], name[1] + 1])

    def tile(first: int, end: int) -> tuple[int, ...]:
        outer = outers[0] + first, outers[0] + end
        return *outer, inners[0], min(inners[1], outer[1]), numbers[first], numbers[end]

    if threads == 1:
        return [[np.array([tile(*stage) for stage in pairwise(edges)])]]
    shares = (pairwise(np.linspace(*stage, threads + 1, dtype=int)) for stage in pairwise(edges))
    return [[np.array([tile(*share)]) for share in stage] for stage in shares]


@borrowing
@kernel
def _weigh(ranks: Ranks, tiles: Any, values: Values, bonus: float, stream: Any, run: Run) -> float:
    """Update these tiles by the best options, note those, and give the largest change."""
    change = 0.0
    for tile in tiles:
        for inner in range(tile[2], tile[3], _RUN):
            sides = (tile[0], tile[1]), (inner, min(inner + _RUN, tile[3]))
            for role in range(2):  # the outer sides move, and then the inner
                for mover in range(*sides[role]):
                    first, end = sides[1 - role]
                    for some in range(first, end, _RUN):
                        count = _meet(ranks, mover, role, some, min(some + _RUN, end), run)
                        _best_means(ranks, values, mover, count, stream, run)
                        for n in range(count):
                            number, total = run.numbers[n] - values.first, run.total[n] + bonus
                            change = max(change, abs(total - values.own[number]))
                            values.own[number] = total
    return change


@borrowing
@internal
def _meet(ranks: Ranks, mover: int, role: int, first: int, end: int, run: Run) -> Any:
    """Make a run of those of some sides that can be the other, and count them."""
    count = np.uint64(0)
    for other in range(np.uint64(first), np.uint64(end)):
        outer, inner = (other, np.uint64(mover)) if role else (np.uint64(mover), other)
        place = ranks.within[ranks.kind[outer], inner]
        pair = ranks.row[ranks.home[inner], outer] + place
        run.others[count], run.numbers[count] = other, pair + pair + np.uint64(role)
        count += np.uint64((place != ABSENT) & (inner <= outer))
    return count


@borrowing
@internal
def _best_means(
    ranks: Ranks, values: Values, mover: int, count: Any, stream: Any, run: Run
) -> None:
    """Fill in the run's `total`: the mean over the rolls of the best option's value."""
    columns = len(ranks.chance) if count else 0
    cells = ranks.first_way[mover * columns :]
    for n in range(count):
        prefetch(values.own, run.numbers[n] - values.first)
        prefetch(stream, (run.numbers[n] - values.first) * np.uint64(columns))
    for column in range(columns):  # all ways first, so that their values are cached when read
        for index in range(cells[column] + 1, cells[column + 1]):
            way, notes = ranks.ways[index], run.notes[index - cells[0]]
            seen = _seen_by(ranks, values, ranks.ways[cells[0]], way)
            read = seen.own if way.again else seen.rival
            for n in range(count):
                notes[n] = leads_to(ranks, way, run.others[n])
                prefetch(read, (notes[n] >> np.uint64(1)) - seen.first)
    for n in range(count):
        run.total[n], run.best[n] = 0, _BARRED
    for column in range(columns):
        stay, chance = ranks.ways[cells[column]], ranks.chance[column]
        begins = cells[column] + 1
        for end in range(begins + 1, cells[column + 1] + 1):
            if ranks.ways[end - 1].ends_option:
                ways, notes = ranks.ways[begins:end], run.notes[begins - cells[0] :]
                _try_option(ranks, values, stay, ways, notes, count, run)
                begins = end
        for n in range(count):
            best, note = run.best[n], run.best_note[n]
            if best == _BARRED:
                note = np.uint32(leads_to(ranks, stay, run.others[n]))
                best = _read(values, note)
            stream[run.numbers[n] - values.first, column] = note
            run.total[n], run.best[n] = run.total[n] + chance * best, _BARRED


@borrowing
@internal
def _try_option(
    ranks: Ranks, values: Values, stay: Any, ways: Any, notes: Any, count: Any, run: Run
) -> None:
    """Raise the run's `best` to the value of the option with these ways, where it is allowed."""
    if len(ways) == 1:
        reading = _seen_by(ranks, values, stay, ways[0])
        for n in range(count):
            note, best, best_note = notes[0, n], run.best[n], run.best_note[n]
            value = _BARRED if note == ABSENT else _read(reading, note)
            better = np.uint32(-np.int32(value > best))  # a branch would often be mispredicted
            run.best[n], run.best_note[n] = (
                max(best, value),
                best_note ^ (best_note ^ note) & better,
            )
        return
    for n in range(count):
        mean, allowed = 0.0, False
        for index in range(len(ways)):
            way = stay if notes[index, n] == ABSENT else ways[index]
            allowed |= notes[index, n] != ABSENT
            note = np.uint32(leads_to(ranks, way, run.others[n]))
            mean += ways[index].chance * _read(_seen_by(ranks, values, stay, way), note)
        run.best[n] = max(run.best[n], mean if allowed else _BARRED)


@borrowing
@internal
def _seen_by(ranks: Ranks, values: Values, stay: Any, way: Any) -> Values:
    """A way that takes a token home reads a finished layer."""
    if ranks.home[way.after] == ranks.home[stay.after]:
        return values
    return Values(values.finished, values.finished, values.finished, np.uint64(0))


@borrowing
@internal
def _read(values: Values, note: Any) -> float:
    number = (note >> np.uint64(1)) - values.first
    return -values.rival[number] if note & 1 else values.own[number]


@borrowing
@kernel
def _replay(stream: Any, weights: Floats, bonus: float, values: Floats, own: Floats) -> float:
    """As `_weigh`, with the picks that it noted, for the part of `values` that is `own`."""
    change, one, last = 0.0, np.uint32(1), np.uint64(len(own) - 1)
    for number in range(np.uint64(len(own))):
        total, ahead = bonus, min(number + np.uint64(_AHEAD), last)
        for column in range(np.uint64(len(weights))):
            prefetch(values, stream[ahead, column] >> one)
            note = stream[number, column]
            total += weights[column, note & one] * values[note >> one]
        change = max(change, abs(total - own[number]))
        own[number] = total
    return change
