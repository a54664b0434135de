"""One seat's best play, by policy iteration (Howard, 1960): the likeliest win, then fewest turns.

The values solve v(s) = max over options a of r(s, a) + sum over t of P(t | s, a) v(t). Each step
solves the linear system of one policy, and then switches every state to an option that beats it.

Every policy tried can reach its target from every state that it covers. That is decided from the
moves alone, so no linear system is singular, however many other policies go round for ever.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ladderlab.exact.arena import safe_region
from ladderlab.exact.linear import Solver
from ladderlab.game.options import Graph
from ladderlab.game.rows import Flags, Floats, Indices, Integers, Rows

TIE = 1e-13
"""Options whose values differ by less than this share are equally good."""


class BestPlay(NamedTuple):
    picked: Integers
    """By state: the number of its option among those of all states."""
    turns_left: Floats
    """Infinite where the game may not end."""
    win_chances: Floats
    """By state, and then by end."""
    turns_by_option: Floats
    """The expected turns left after picking it once, and then the best."""


def best_play(graph: Graph, track: Indices | None = None) -> BestPlay:
    """`track` lists a board's states from square to square, which keeps its matrices banded."""
    numbers, matrix, each = np.arange(graph.nobody + 1), graph.matrix, graph.options.each
    ends, costs = numbers >= graph.size, graph.outcomes.sums(graph.chance * graph.cost)
    any_option = np.ones(len(costs), bool)
    allowed, certain = _certain(graph, numbers == graph.size, any_option)
    picked, chances = _best_policy(graph, certain, any_option, matrix @ certain, track)
    chances = np.where(certain, 1, chances.clip(0, math.nextafter(1, 0)))
    ending = certain
    if (graph.target == graph.nobody).any():
        # Some games end with no win, so length tells the likeliest options apart there too.
        worth = matrix @ chances
        likeliest = (worth >= each(graph.most(worth)) * (1 - TIE)) | (graph.weights_of(picked) > 0)
        allowed, ending = _certain(graph, ends, np.where(each(certain[:-2]), allowed, likeliest))
    quickest, turns = _best_policy(graph, ends, allowed, -costs, track)
    picked = np.where(ending[:-2], quickest, picked)
    by_option = np.where(matrix @ ~ending, np.inf, costs - matrix @ turns)
    return BestPlay(picked, np.where(ending, 0 - turns, np.inf), chances, by_option)


def _solver_among(graph: Graph, picked: Indices, states: Indices, layered: bool) -> Solver:
    """For the chain of these states under a policy."""
    index = np.full(graph.nobody + 1, len(states), np.int32)
    index[states] = np.arange(len(states))
    rows, options = graph.outcomes, picked[states]
    following, chances = index[rows.take(options, graph.target)], rows.take(options, graph.chance)
    return Solver(rows.subset(options), following, chances, layered)


def moves_by(graph: Graph, options: Indices) -> csr_array:
    """The moves that these options make, as a graph of the states and the ends."""
    rows, size = graph.outcomes.subset(options), graph.nobody + 1
    counts = np.bincount(graph.options.owners()[options], rows.lengths, size).astype(np.int32)
    heads = graph.outcomes.take(options, graph.target)
    return csr_array((np.ones(len(heads)), heads, Rows.of_lengths(counts).first), (size, size))


def _distances(graph: Graph, options: Indices, targets: Flags) -> Floats:
    """The fewest moves from each state to a target, by these options."""
    backwards = moves_by(graph, options).T
    return dijkstra(backwards, indices=np.flatnonzero(targets), min_only=True, unweighted=True)


def _certain(graph: Graph, targets: Flags, allowed: Flags) -> tuple[Flags, Flags]:
    """The options that keep the chance of reaching `targets` at exactly 1, and their states."""
    while True:
        hopeful = np.isfinite(_distances(graph, np.flatnonzero(allowed), targets))
        allowed = allowed & graph.options.each(hopeful[: graph.size])
        if not (allowed & (graph.matrix @ ~hopeful > 0)).any():
            return allowed, hopeful
        arena: dict[int, dict[int, list[int]]] = {state: {} for state in range(graph.size)}
        owners = graph.options.owners().tolist()
        for option in np.flatnonzero(allowed).tolist():
            arena[owners[option]][option] = graph.target[graph.outcomes.of(option)].tolist()
        safe = safe_region(arena, np.flatnonzero(~hopeful).tolist())
        allowed[:] = False
        allowed[[option for options in safe.values() for option in options]] = True


def _best_policy(
    graph: Graph, targets: Flags, allowed: Flags, rewards: Floats, track: Indices | None
) -> tuple[Integers, Floats]:
    """The policy that collects most `rewards` on its way to `targets`, and how much it collects.

    That is 0 on the targets, and where the allowed options cannot reach one.
    """
    distance, each = _distances(graph, np.flatnonzero(allowed), targets), graph.options.each
    nearer = distance[graph.target] < graph.outcomes.each(each(distance[: graph.size]))
    promise = allowed * graph.outcomes.sums(graph.chance * nearer)
    policy = graph.first_of(promise == each(graph.most(promise)))
    is_live = (np.isfinite(distance) & ~targets)[: graph.size]
    live = np.flatnonzero(is_live) if track is None else track[is_live[track]]
    values, tried = np.zeros(len(targets)), set()

    def switched(states: Flags, options: Integers) -> Integers:
        """A tie, or rounding, might favour an option that goes round for ever."""
        better = np.where(states, options, policy)
        return np.where(np.isfinite(_distances(graph, better, targets))[:-2], better, policy)

    if not len(live):
        return policy, values
    while policy.tobytes() not in tried:
        tried.add(policy.tobytes())
        solver = _solver_among(graph, policy, live, layered=track is None)
        values[live] = solver.solve(rewards[policy[live]])
        worth = np.where(allowed, rewards + graph.matrix @ values, -np.inf)
        good = worth >= each(graph.most(worth) - TIE * np.abs(values[: graph.size]))
        policy = switched(is_live & ~good[policy], graph.first_of(good))
    return switched(is_live, graph.first_of(good)), values
