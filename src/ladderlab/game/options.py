"""A game as sparse rows of (state, option), each with its outcomes.

States are numbered from 0. After them come the ends: a win for each seat, and then nobody's. With
one option left in each state, the game is a Markov chain.
"""

import io
import pickle
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ladderlab.game.games import Game
from ladderlab.game.rows import Flags, Floats, Indices, Integers, Rows
from ladderlab.game.table import Weights

WON = -1
"""The first state in which a game is over; the second is one less, and so on."""
_PACKET = 10_000
Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Graph:
    seats: int
    mover: NDArray[np.int8]
    options: Rows
    """By state."""
    outcomes: Rows
    """By option."""
    target: Integers
    chance: Floats
    cost: NDArray[np.uint8]
    """By outcome, as are the two before it: the turns that it takes."""

    @property
    def size(self) -> int:
        """The states in which the game goes on. It is also the number of the first end."""
        return len(self.options)

    @property
    def nobody(self) -> int:
        return self.size + self.seats

    @property
    def has_choices(self) -> bool:
        return self.options.size > self.size

    @cached_property
    def matrix(self) -> csr_array:
        """The chance that each option leads to each state and end. Entries may repeat."""
        entries = self.chance, self.target, self.outcomes.first
        return csr_array(entries, shape=(len(self.outcomes), self.nobody + 1))

    def first_of(self, flags: Flags) -> Integers:
        """Each state's first option with the flag, or else its first of all."""
        places = np.where(flags, np.arange(len(flags), dtype=np.int32), len(flags))
        first = np.minimum.reduceat(places, self.options.first[:-1])
        return np.where(first < len(flags), first, self.options.first[:-1])

    def most(self, by_option: Floats) -> Floats:
        """The greatest of each state's options."""
        return np.maximum.reduceat(by_option, self.options.first[:-1])

    def weights_of(self, picked: Indices) -> Floats:
        """The chance of each option, if these are picked."""
        return np.bincount(picked, minlength=self.options.size).astype(float)

    def under(self, weights: Floats, free: Flags | None = None) -> "Graph":
        """With each state's options mixed into one by these chances. `free` states keep theirs."""
        free = np.zeros(self.size, bool) if free is None else free
        stays, owner = self.options.each(free), self.options.owners()
        weights = np.where(stays, 1.0, weights)
        used = np.flatnonzero(weights)
        rows = self.outcomes.subset(used)
        begins = stays[used] | (np.diff(owner[used], prepend=-1) > 0)
        kept = self.outcomes.each(weights > 0)
        return replace(
            self,
            options=Rows.of_lengths(np.where(free, self.options.lengths, 1)),
            outcomes=Rows.of_lengths(np.diff(rows.first[:-1][begins], append=rows.size)),
            target=self.target[kept],
            chance=self.chance[kept] * rows.each(weights[used]),
            cost=self.cost[kept],
        )


@dataclass(frozen=True, eq=False)
class Explored:
    """A game's graph, and what the game calls its states and options. The start is the first."""

    game: Game
    graph: Graph
    states: Sequence[Any]
    names: Sequence[tuple[Hashable, ...]]
    """By state: its options, or none if `moves` gave plain outcomes."""
    ended: Mapping[Any, int]
    """The states in which the game is over, each with its number from 0."""
    winners: Integers
    """By those."""
    endings: Integers
    """For each outcome that ends the game, in order: the number of its ended state."""
    odds: Sequence[Weights]
    odds_of: Integers
    """By option: its exact chances, as an entry of `odds`."""

    @cached_property
    def numbers(self) -> Mapping[Any, int]:
        return dict(zip(self.states, range(len(self.states)), strict=True))

    @property
    def reached(self) -> Integers:
        """By outcome: the number of the next state, or WON less that of an ended one."""
        reached = self.graph.target.copy()
        reached[reached >= self.graph.size] = WON - self.endings
        return reached

    @property
    def has_choices(self) -> bool:
        return self.graph.has_choices

    def picking(self, picked: Indices) -> "Explored":
        """The game in which each state has only its picked option."""
        return replace(
            self,
            graph=self.graph.under(self.graph.weights_of(picked)),
            names=[()] * len(self.states),
            endings=endings_in(self.graph.outcomes.take(picked, self.reached)),
            odds_of=self.odds_of[picked],
        )

    @cached_property
    def progress(self) -> Floats:
        """`[state, seat]`. The ended states come last and backwards, so `reached` indexes it."""
        return self.progress_in(np.arange(len(self.states) + len(self.ended)))

    def progress_in(self, states: Indices) -> Floats:
        named = map(self._with_ended().__getitem__, states.tolist())
        row = np.dtype((float, (self.game.seats,)))
        return np.fromiter(map(self.game._progress_of, named), row, len(states))

    def rolls(self) -> Flags:
        """By outcome: whether it takes the time of a roll."""
        states, graph = self._with_ended(), self.graph
        sources = graph.outcomes.each(graph.options.owners()).tolist()
        moves = zip(sources, self.reached.tolist(), strict=True)
        return np.array([self.game.is_roll(states[now], states[after]) for now, after in moves])

    def _with_ended(self) -> list[Any]:
        return [*self.states, *reversed(list(self.ended))]


def endings_in(reached: Integers) -> Integers:
    return WON - reached[reached <= WON]


class LazyStates(Sequence[Any]):
    """States that are made when one is asked for. As objects they outweigh their whole chain."""

    def __init__(self, start: Any, size: int, make: Callable[[], list[Any]]) -> None:
        self._start, self._size, self._states = start, size, cache(make)

    def __getitem__(self, index: Any) -> Any:
        return self._start if index == 0 else self._states()[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._states())

    def __len__(self) -> int:
        return self._size


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:  # any but built-in types might not come back
        raise pickle.PicklingError


def packed(states: list[Any]) -> LazyStates:
    """It raises `PicklingError` unless they are made of numbers, strings, tuples and so on."""
    file, packets = io.BytesIO(), range(0, len(states), _PACKET)
    for first in packets:  # a pickler remembers all that it writes
        _PlainPickler(file).dump(states[first : first + _PACKET])

    def unpacked() -> list[Any]:
        file.seek(0)
        return [state for _ in packets for state in pickle.load(file)]

    return LazyStates(states[0], len(states), unpacked)


class ByState(Mapping[Any, Value]):
    """A value for each state that goes on. `at_end` has those of the others, by their winner."""

    def __init__(self, explored: Explored, values: Any, at_end: Sequence[Value] = ()) -> None:
        """`values` is a sequence, or a function of the state's number."""
        self._explored, self._at_end = explored, at_end
        self._value = values if callable(values) else values.__getitem__

    def __getitem__(self, state: Any) -> Value:
        explored = self._explored
        if self._at_end and state in explored.ended:
            return self._at_end[explored.winners[explored.ended[state]]]
        return self._value(explored.numbers[state])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._explored.states)

    def __len__(self) -> int:
        return len(self._explored.states)

    def __repr__(self) -> str:
        first = ", ".join(f"{state!r}: {self[state]!r}" for state in self._explored.states[:5])
        return f"{{{first}{', ...' * (len(self) > 5)}}}"
