"""Any finite two-player game, seen by one player: where it surely wins, and where it is safe.

An arena maps each vertex to the player's moves, and each move to the vertices that the opponent's
replies can lead to. The player commits first, so what holds here holds whether the opponent moves
at the same time, moves afterwards, or is a die. A vertex with no moves ends the game.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)
Arena = Mapping[Vertex, Mapping[Any, Collection[Vertex]]]


@dataclass(frozen=True)
class Attractor(Generic[Vertex]):
    """The winning region: the most turns that each vertex needs, and the move to make there."""

    turns: dict[Vertex, int]
    strategy: dict[Vertex, Any]


def explore(
    starts: Iterable[Vertex], options: Callable[[Vertex], Mapping[Any, Collection[Vertex]]]
) -> Arena[Vertex]:
    """The arena of all that can follow `starts`, given `{move: outcomes}` for any vertex."""
    arena: dict[Vertex, Mapping[Any, Collection[Vertex]]] = {}
    waiting = list(starts)
    while waiting:
        if (vertex := waiting.pop()) not in arena:
            arena[vertex] = moves = options(vertex)
            waiting += (after for outcomes in moves.values() for after in outcomes)
    return arena


def attractor(arena: Arena[Vertex], targets: Iterable[Vertex]) -> Attractor[Vertex]:
    """The vertices from which some move wins against every reply, soonest first."""
    sources = _sources(arena)
    unproved = {(v, move): len(after) for v in arena for move, after in arena[v].items()}
    turns, strategy = dict.fromkeys(targets, 0), {}
    proved = deque(turns)
    while proved:
        after = proved.popleft()
        for vertex, move in sources[after]:
            unproved[vertex, move] -= 1
            if not unproved[vertex, move] and vertex not in turns:
                turns[vertex], strategy[vertex] = turns[after] + 1, move
                proved.append(vertex)
    return Attractor(turns, strategy)


def safe_region(arena: Arena[Vertex], dangers: Iterable[Vertex]) -> dict[Vertex, list[Any]]:
    """The vertices from which `dangers` can be avoided for ever, with the moves that do so.

    With simultaneous moves this can be smaller than the outside of the opponent's attractor.
    """
    sources, lost = _sources(arena), list(dict.fromkeys(dangers))
    safe = {vertex: list(moves) for vertex, moves in arena.items()}
    for vertex in lost:
        safe.pop(vertex, None)
    while lost:
        for vertex, move in sources[lost.pop()]:
            if move in safe.get(vertex, ()):
                safe[vertex].remove(move)
                if not safe[vertex]:
                    del safe[vertex]
                    lost.append(vertex)
    return safe


def _sources(arena: Arena[Vertex]) -> Mapping[Vertex, list[tuple[Vertex, Any]]]:
    """For each vertex, the moves that can lead to it."""
    sources = defaultdict(list)
    for vertex, moves in arena.items():
        for move, outcomes in moves.items():
            for after in outcomes:
                sources[after].append((vertex, move))
    return sources
