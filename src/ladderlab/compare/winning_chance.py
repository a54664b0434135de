"""Each seat's exact chance of winning, turn by turn through a race of two that was kept."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.compare.excitement import two_player_race
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.positions import Positions
from ladderlab.exact.race_chain import NotSolved

MAX_TURNS = 2000
COLUMNS = ["turn", "first_square", "second_square", "first_wins", "second_wins"]


def winning_chance(exact: Analysis, rolls: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """A row for the start and one after each turn; or no rows, and the reason."""
    try:
        if not len(rolls):
            raise NotSolved("no race was kept")
        race = two_player_race(exact)
        chances = race.chances
    except NotSolved as reason:
        return pd.DataFrame(columns=COLUMNS, dtype=float), f"Not worked out, as {reason}."
    table, positions, rows = exact._table, race.chain.positions, list[tuple[Any, ...]]()
    for turn, position in zip(
        range(MAX_TURNS + 1), _positions_after_turns(positions, rolls), strict=False
    ):
        if position < positions.size:
            states, wins = (
                positions.states[list(divmod(position, positions.base))],
                chances[:2, position],
            )
        else:
            states = np.array([positions.states[position - positions.first_won], table.goal])
            wins = np.array([0.0, 1.0])
        by_seat = slice(None, None, -1 if turn % 2 else 1)  # the next to move comes first
        rows.append((turn, *table.square[states][by_seat], *wins[by_seat]))
    note = f"Only the first {MAX_TURNS:,} turns are shown." * (len(rows) > MAX_TURNS)
    return pd.DataFrame(rows, columns=COLUMNS), note


def _positions_after_turns(positions: Positions, rolls: pd.DataFrame) -> Iterator[int]:
    """Replay the race, for a kept roll has a token's square but not what holds it there.

    Nor does it say which throw made its total, so every position that fits the record is followed.
    """
    table = positions.table
    fitting = [positions.number_of([table.start] * 2)]
    yield fitting[0]
    ends_turn = rolls.seat != rolls.seat.shift(-1)
    for roll, after, over in zip(rolls.roll, rolls.after, ends_turn, strict=True):
        movers, others = np.divmod(np.array(fitting)[:, None], positions.other_ways)
        reached = positions.roll(*np.broadcast_arrays(movers, others, np.arange(len(table.rolls))))
        shown = np.equal(table.rolls, roll) | (roll < 0)  # a missed turn shows no roll
        possible = reached[shown & (table.chances(positions.states[movers[:, 0]]) > 0)].tolist()
        fitting = [
            position
            for position in sorted(set(possible))
            if _mover(positions, position) == (after, over)
        ]
        if not fitting:  # the record stops in a turn that never ends
            return
        if over:
            yield fitting[0]


def _mover(positions: Positions, position: int) -> tuple[int, bool]:
    """The square of the token that has just rolled, and whether its turn is over."""
    if position >= positions.first_won:
        return positions.table.goal, True
    over = position < positions.size
    digit = position % positions.base if over else position // positions.other_ways
    return positions.table.square[positions.states[digit]], over
