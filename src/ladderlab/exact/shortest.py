"""The shortest game: the fewest turns and, among those games, the fewest rolls."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ladderlab.moves.graph import move_graph, reached_from
from ladderlab.moves.table import Flags, Floats, MoveTable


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
    backwards = move_graph(table.next).T.tocsr()
    backwards.data = cost[backwards.indices]
    left = dijkstra(backwards, indices=table.goal)
    del backwards
    if np.isinf(left[table.start]):
        return None
    on_route = (left[table.next] + cost[:, None] == left[:, None]) & (table.chances() > 0)

    first_column = on_route.argmax(axis=1)
    following = table.next[np.arange(table.states), first_column]
    route = [table.start]
    while (state := following.item(route[-1])) != table.goal:
        route.append(state)
    rolled = np.array(route)[~table.misses_turn[route]]
    rolls = np.array(table.rolls)[first_column[rolled]].tolist()
    squares = table.square[following[rolled]].tolist()
    turns = int(left[table.start] // turn_cost)
    return ShortestGame(turns, rolls, squares, _count_ways(table, on_route, left))


def _count_ways(table: MoveTable, on_route: Flags, left: Floats) -> int:
    """Columns with the same roll and next state are one way, and so is a missed turn."""
    onward = np.where(on_route, table.next, table.start)
    states = np.flatnonzero(reached_from(move_graph(onward), table.start))
    states = states[np.argsort(-left[states])]  # each comes after all that lead to it
    rolls = np.outer(~table.misses_turn[states], table.rolls).astype(np.int64)
    moves = np.sort(np.where(on_route[states], rolls * table.states + onward[states], -1))
    distinct = np.diff(moves, prepend=-1) > 0
    targets = iter((moves[distinct] % table.states).tolist())
    ways = {table.start: 1}
    for state, count in zip(states.tolist(), distinct.sum(axis=1).tolist(), strict=True):
        so_far = ways.pop(state)  # the counts can be huge, so only those in use are kept
        for target in islice(targets, count):
            ways[target] = ways.get(target, 0) + so_far
    return so_far
