"""The shortest game: the fewest turns and, among those games, the fewest rolls."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ladderlab.game.graph import graph_of, reached_from
from ladderlab.game.table import Flags, Floats, MoveTable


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
