"""The best option, such as a die, in each state, by policy iteration (Howard, 1960).

The values solve v(s) = max over options a of r(s, a) + sum over t of P(t | s, a) v(t). Each step
solves the linear system of one policy, and then switches every state to an option that beats it.

Every policy tried can reach its target from every square that it covers. That is decided from the
moves alone, so no linear system is singular, however many other policies go round for ever.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import dijkstra

from ladderlab.exact.arena import safe_region
from ladderlab.exact.chain import Chain
from ladderlab.exact.turns import turn_matrix
from ladderlab.game.rows import Rows
from ladderlab.game.table import Flags, Floats, MoveTable

Policy = NDArray[np.intp]
"""The number of the die to pick, counted from 0."""
TIE = 1e-13
"""Dice whose values differ by less than this share are equally good."""


@dataclass(frozen=True, eq=False)
class Options:
    """What each option can do in one step. Arrays with two axes are `[option, state]`."""

    table: MoveTable
    """Any of the options' tables, for its states."""
    turns: csr_array
    """The options' matrices, one above the other. A step that never ends has no entries."""

    @classmethod
    def each_turn(cls, tables: Sequence[MoveTable]) -> "Options":
        """An option is kept for a whole turn, as a die is."""
        return cls(tables[0], vstack([turn_matrix(table) for table in tables], format="csr"))

    @classmethod
    def each_roll(cls, tables: Iterator[MoveTable]) -> "Options":
        """There is a choice before every roll."""
        first = next(tables)
        return cls(first, vstack([first.matrix(), *map(MoveTable.matrix, tables)], format="csr"))

    @property
    def shape(self) -> tuple[int, int]:
        steps, states = self.turns.shape
        return steps // states, states

    def expected(self, values: Floats | Flags) -> Floats:
        """The mean of `values` on the square where a turn ends."""
        return (self.turns @ values).reshape(self.shape)

    def under(self, policy: Policy) -> csr_array:
        """The turn matrix of a policy."""
        return self.turns[policy * len(policy) + np.arange(len(policy))]

    def approach(self, targets: Flags, allowed: Flags) -> tuple[Flags, Policy]:
        """The squares from which allowed dice can reach `targets`, and a die that leads nearer."""
        moves = self.turns.tocoo()
        kept = allowed.ravel()[moves.row]
        (die, square), end = np.divmod(moves.row[kept], len(targets)), moves.col[kept]
        distance = _distances(
            csr_array((moves.data[kept], (square, end)), (len(targets),) * 2), targets
        )
        promise = np.zeros(self.shape)
        np.add.at(promise, (die, square), moves.data[kept] * (distance[end] < distance[square]))
        return np.isfinite(distance), promise.argmax(axis=0)

    def certain(self, targets: Flags) -> Flags:
        """Which dice keep the chance of reaching `targets` at exactly 1, on each square."""
        allowed = self.expected(np.ones(len(targets))) > 0
        while True:
            hopeful, _ = self.approach(targets, allowed)
            if not (allowed & (self.expected(~hopeful) > 0))[:, hopeful].any():
                return allowed & hopeful
            allowed = self._avoiding(~hopeful, allowed)

    def _avoiding(self, dangers: Flags, allowed: Flags) -> Flags:
        ends, squares = np.split(self.turns.indices, self.turns.indptr[1:-1]), len(dangers)
        arena = {
            square: {die: ends[die * squares + square].tolist() for die in np.flatnonzero(dice)}
            for square, dice in enumerate(allowed.T)
        }
        safe = np.zeros_like(allowed)
        for square, dice in safe_region(arena, np.flatnonzero(dangers).tolist()).items():
            safe[dice, square] = True
        return safe

    def chain(self, policy: Policy, live: Flags) -> Chain:
        """The chain of a policy on the `live` squares, one step to a turn."""
        squares = np.flatnonzero(live)
        index = np.full(len(live), len(squares), np.int32)
        index[squares] = np.arange(len(squares))
        moves = self.under(policy)[squares]
        rows = Rows.of_lengths(np.diff(moves.indptr))
        return Chain(self.table, squares, index, rows, index[moves.indices], moves.data)


class BestPlay(NamedTuple):
    """By state. Where no policy is certain to finish, the policy is the likeliest to."""

    policy: Policy
    turns_left: Floats
    win_chances: Floats
    turns_by_option: Floats
    """`[option, state]`: the expected turns left after picking it once, and then the best."""


def best_play(options: Options) -> BestPlay:
    states = options.shape[1]
    goal, costs = np.arange(states) == options.table.goal, 1.0 * options.table.starts_turn[:states]
    safe = options.certain(goal)
    certain = np.asarray(safe.any(axis=0))
    quickest, turns = best_policy(options, goal, safe, np.broadcast_to(-costs, options.shape))
    any_option = np.ones(options.shape, bool)
    likeliest, chances = best_policy(options, certain, any_option, options.expected(certain))
    by_option = costs * ~goal + options.expected(np.where(certain, -turns, 0))
    return BestPlay(
        np.where(certain, quickest, likeliest),
        np.where(certain, 0 - turns, np.inf),
        np.where(certain, 1, chances.clip(0, math.nextafter(1, 0))),
        np.where(safe, by_option, np.inf),
    )


def best_policy(
    options: Options, targets: Flags, allowed: Flags, rewards: Floats
) -> tuple[Policy, Floats]:
    """The policy that collects most `rewards` on its way to `targets`, and how much it collects.

    Both are 0 on the targets, and where the allowed dice cannot reach one.
    """
    hopeful, policy = options.approach(targets, allowed)
    live, squares = hopeful & ~targets, np.arange(len(targets))
    values, tried = np.zeros(len(targets)), set()
    while live.any() and policy.tobytes() not in tried:
        tried.add(policy.tobytes())
        values[live] = options.chain(policy, live).solver.solve(rewards[policy, squares][live])
        worth = np.where(allowed, rewards + options.expected(values), -np.inf)
        good = worth >= worth.max(axis=0) - TIE * np.abs(values)
        better = np.where(live & ~good[policy, squares], good.argmax(axis=0), policy)
        # Rounding might make a die that goes round for ever look better.
        policy = np.where(np.isfinite(_distances(options.under(better), targets)), better, policy)
    return policy, values


def _distances(moves: csr_array, targets: Flags) -> Floats:
    """The fewest moves from each square to a target."""
    return dijkstra(moves.T, indices=np.flatnonzero(targets), min_only=True, unweighted=True)
