"""From the outcomes that a model listed to its move tables.

The model's own states come first, then the goal. A move that costs two turns or more leads through
states that wait, and one that costs none leads to a copy of its target in the middle of a turn.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ladderlab.moves.table import Integers, MoveTable, Weights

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


def tabulate(listing: Listing, odds: Sequence[Weights]) -> list[MoveTable]:
    """A table for each state's first option, for its second, and so on."""
    listing = Listing(*(np.asarray(values, np.int32) for values in listing))
    goal, columns = len(listing.options), np.arange(listing.outcomes.max())
    following, added = _with_costs(listing, goal)
    first_option = np.cumsum(listing.options) - listing.options
    first_outcome = np.cumsum(listing.outcomes) - listing.outcomes
    waiting = np.repeat(np.append(goal, added.waits_for)[:, None], len(columns), axis=1)
    square = np.concatenate([np.arange(goal + 1), added.waits_on, added.copies]).astype(np.int32)
    misses_turn = np.zeros(len(square), bool)
    misses_turn[goal + 1 : goal + len(waiting)] = True
    no_jumps = np.broadcast_to(np.int32(0), (len(square), len(columns)))

    def table(pick: int) -> MoveTable:
        option = first_option + np.minimum(pick, listing.options - 1)
        outcome = np.minimum(columns, listing.outcomes[option, None] - 1)
        outcome = outcome + first_outcome[option, None]
        rows, odds_of = following[outcome], listing.odds[option]
        won = WON - listing.targets[outcome] if listing.targets.min() < WON else None
        return MoveTable(
            start=0,
            goal=goal,
            squares=goal,
            turn_states=goal + len(waiting),
            square=square,
            next=np.concatenate([rows, waiting, rows[added.copies]], dtype=np.int32),
            rolls=tuple(range(1, len(columns) + 1)),
            odds=odds,
            odds_of=np.concatenate(
                [odds_of, np.zeros(len(waiting), np.int32), odds_of[added.copies]]
            ),
            misses_turn=misses_turn,
            landing=no_jumps,
            route=no_jumps,
            overshoots=np.broadcast_to(False, no_jumps.shape),
            variants={} if won is None else {"won": won},
        )

    return [table(pick) for pick in range(listing.options.max())]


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
