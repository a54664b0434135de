"""A model as sparse rows of (state, option), and the move table that picking options makes of them.

The model's own states come first, then the goal. A move that costs two turns or more leads through
states that wait, and one that costs none leads to a copy of its target in the middle of a turn.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ladderlab.moves.rows import Rows
from ladderlab.moves.table import Integers, Moves, MoveTable, Weights

WON = -1
"""The first won state; the second is one less, and so on. In a table they are all the goal."""


class Listing(NamedTuple):
    """Flat lists of whole numbers, each in the order of the one before."""

    options: Any
    """By state: how many options it has."""
    outcomes: Any
    """By option: how many outcomes it has."""
    odds: Any
    """By option: the number of its chances."""
    targets: Any
    """By outcome: the next state, or a won one."""
    costs: Any


class _Added(NamedTuple):
    """The states after the goal."""

    waits_on: Integers
    waits_for: Integers
    """The state that follows each one that waits."""
    copies: Integers
    """The model's state behind each one in the middle of a turn."""


class OptionRows:
    """A row of outcomes for each (state, option). The goal and each state that waits have one."""

    def __init__(self, listing: Listing, odds: Sequence[Weights]) -> None:
        listing = Listing(*(np.asarray(values, np.int32) for values in listing))
        self._goal = goal = len(listing.options)
        following, added = _with_costs(listing, goal)
        waits_for = np.append(goal, added.waits_for)
        # A state that waits rolls as the start does, and goes the same way whatever comes.
        waits, width = np.ones(len(waits_for), np.int32), len(odds[0])
        self._odds, self._odds_of = odds, np.append(listing.odds, 0 * waits)
        self._rows = Rows.of_lengths(np.append(listing.outcomes, width * waits))
        self._next = np.append(following, waits_for.repeat(width)).astype(np.int32)
        self._won = None
        if listing.targets.min() < WON:
            self._won = np.append(WON - listing.targets, -waits.repeat(width))

        options = Rows.of_lengths(np.append(listing.options, waits))
        self._turn_states, self.most_options = len(options), int(listing.options.max())
        plays_as: Any = np.append(np.arange(len(options)), added.copies)
        self._first_option, self._options = options.first[plays_as], options.lengths[plays_as]
        squares: list[Any] = [np.arange(goal + 1), added.waits_on, added.copies]
        self._square = np.concatenate(squares).astype(np.int32)

    def table(self, picked: Any) -> MoveTable:
        """With this option picked, in all states or in each. A state with fewer takes its last."""
        option = self._first_option + np.minimum(picked, self._options - 1)
        rows, misses_turn = self._rows.subset(option), np.zeros(len(option), bool)
        misses_turn[self._goal + 1 : self._turn_states] = True
        no_jumps, never = (np.broadcast_to(none, rows.size) for none in (np.int32(0), False))
        return MoveTable(
            start=0,
            goal=self._goal,
            squares=self._goal,
            turn_states=self._turn_states,
            square=self._square,
            rows=rows,
            moves=Moves(self._rows.take(option, self._next), no_jumps, no_jumps, never),
            rolls=tuple(range(1, self._rows.lengths.max() + 1)),
            odds=self._odds,
            odds_of=self._odds_of[option],
            misses_turn=misses_turn,
            variants={} if self._won is None else {"won": self._rows.take(option, self._won)},
        )


def _with_costs(listing: Listing, goal: int) -> tuple[Integers, _Added]:
    """The table's state after each outcome, and the states that had to be added."""
    targets = np.where(listing.targets <= WON, goal, listing.targets)
    longest_wait = np.zeros(goal + 1, np.int32)
    slow = np.flatnonzero(listing.costs > 1)
    np.maximum.at(longest_wait, targets[slow], listing.costs[slow] - 1)
    # A target's waiting states lie together: one turn left to wait, then two, and so on.
    first_wait = goal + 1 + np.cumsum(longest_wait) - longest_wait
    waits_on = np.repeat(np.arange(goal + 1, dtype=np.int32), longest_wait)
    waits = goal + 1 + np.arange(len(waits_on))
    waits_for = np.where(waits == first_wait[waits_on], waits_on, waits - 1)

    free = (listing.costs == 0) & (targets != goal)  # the winning turn always counts
    copies, copy = np.unique(targets[free], return_inverse=True)
    following = targets.copy()
    following[slow] = first_wait[targets[slow]] + listing.costs[slow] - 2
    following[free] = goal + 1 + len(waits) + copy
    return following, _Added(waits_on, waits_for, copies)
