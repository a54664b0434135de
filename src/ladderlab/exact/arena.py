"""Any finite two-player game, seen by one player: where it surely wins, and what it can guarantee.

An arena maps each vertex to the player's moves, and each move to the vertices that the opponent's
replies can lead to. The player commits first, so what holds here holds whether the opponent moves
at the same time, moves afterwards, or is a die. A vertex with no moves ends the game.
"""

import math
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


@dataclass(frozen=True)
class Maximin(Generic[Vertex]):
    """The payoff that can be guaranteed from each vertex, and a move that secures it."""

    value: dict[Vertex, float]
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


def turn_based(
    starts: Iterable[Vertex],
    moves: Callable[[Vertex], Mapping[Any, Vertex]],
    is_mine: Callable[[Vertex], bool],
) -> Arena[Vertex]:
    """The arena of a game played in turns. On the opponent's turn the only move is `None`."""

    def options(vertex: Vertex) -> Mapping[Any, Collection[Vertex]]:
        following = moves(vertex)
        if is_mine(vertex) or not following:
            return {move: [after] for move, after in following.items()}
        return {None: list(following.values())}

    return explore(starts, options)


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


def maximin(
    arena: Arena[Vertex], payoffs: Mapping[Vertex, float], endless: float = -math.inf
) -> Maximin[Vertex]:
    """The best payoff that can be had against every reply.

    Reaching a vertex secures its payoff. Every end of the game needs one, and play that goes on
    for ever is worth `endless`.
    """
    value: dict[Vertex, float] = {}
    strategy: dict[Vertex, Any] = {}
    ends = [vertex for vertex, moves in arena.items() if not moves]
    for level in sorted({endless, *payoffs.values()}):
        if level > endless:
            region = attractor(arena, (v for v, payoff in payoffs.items() if payoff >= level))
            value |= dict.fromkeys(region.turns, level)
            strategy |= region.strategy
        else:
            safe = safe_region(arena, (end for end in ends if payoffs[end] < level))
            value |= dict.fromkeys(safe, level)
            strategy |= {vertex: moves[0] for vertex, moves in safe.items() if moves}
    return Maximin(value, strategy)


def _sources(arena: Arena[Vertex]) -> Mapping[Vertex, list[tuple[Vertex, Any]]]:
    """For each vertex, the moves that can lead to it."""
    sources = defaultdict(list)
    for vertex, moves in arena.items():
        for move, outcomes in moves.items():
            for after in outcomes:
                sources[after].append((vertex, move))
    return sources
