"""Excitement as tables: by players, by change of jump, and turn by turn through one race.

`docs/excitement.md` describes the columns.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.analysis.excitement import (
    Excitement,
    excitement_of,
    solve_excitement,
    two_player_race,
)
from ladderlab.analysis.games import Pairing
from ladderlab.analysis.sweep import candidates, changed_board
from ladderlab.base.errors import InputError
from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.positions import Positions
from ladderlab.exact.race_chain import NotSolved
from ladderlab.game.board_games import game_of

MAX_SWEPT_SQUARES = 200
"""Each change is solved afresh, so the work grows with the fifth power of this."""


def excitement_table(
    exact: Analysis | Board,
    players: Iterable[int],
    races: int,
    seed: int,
    turn_cap: int | None,
    policies: Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each number of players. One that is not exact has a `note` that says why."""

    def row(count: int) -> dict[str, Any]:
        try:
            raced = (
                Pairing(game_of(exact, count), policies[:count])
                if isinstance(exact, Board)
                else exact
            )
            found = excitement_of(raced, count, races, seed, turn_cap)
            return found.row() | {"note": found.note}
        except InputError as reason:
            blank = Excitement(count, "exact").row()
            return blank | {"method": "none", "note": f"Not measured, as {reason}."}

    return pd.DataFrame(map(row, players))


def sweep_excitement(board: Board, measures: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """These measures of two players after each change of one jump, and why not if there is none."""
    too_large = board.squares > MAX_SWEPT_SQUARES
    start, end = candidates(Board(1) if too_large else board)
    names = tuple(dict.fromkeys(("mean_turns", *measures)))
    values = np.zeros((len(start), len(names)))
    with Progress("Sweeping", len(start)) as progress:
        for row, jump in zip(values, zip(start.tolist(), end.tolist(), strict=True), strict=True):
            row[:] = _figures(board, jump, names)
            progress.update()
    changes = values - _figures(board, None, names) if len(start) else values
    table = pd.DataFrame(
        {
            "change": np.where(np.isin(start, list(board.jumps)), "remove", "add"),
            "start": start,
            "end": end,
            "kind": np.where(end > start, "ladder", "snake"),
            **dict(zip(names, values.T, strict=True)),
            **{f"delta_{name}": delta for name, delta in zip(names, changes.T, strict=True)},
        }
    )
    return table, f"Excitement is swept on up to {MAX_SWEPT_SQUARES} squares." * too_large


def _figures(board: Board, jump: tuple[int, int] | None, names: tuple[str, ...]) -> list[float]:
    try:
        found = solve_excitement(analyse(changed_board(board, *jump) if jump else board), names)
    except InputError:  # the jump closes a chain into a loop, or the race is too long
        return [math.nan] * len(names)
    return [getattr(found, name) for name in names]


# Each seat's exact chance of winning, through a race of two that was played and kept

MAX_SHOWN_TURNS = 2000
_CHANCE_COLUMNS = ["turn", "first_square", "second_square", "first_wins", "second_wins"]


def winning_chance(exact: Analysis, rolls: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """A row for the start and one after each turn; or no rows, and the reason."""
    try:
        if not len(rolls):
            raise NotSolved("no race was kept")
        race = two_player_race(exact)
        chances = race.chances
    except NotSolved as reason:
        return pd.DataFrame(columns=_CHANCE_COLUMNS, dtype=float), f"Not worked out, as {reason}."
    table, positions, rows = exact._table, race.chain.positions, list[tuple[Any, ...]]()
    for turn, position in zip(
        range(MAX_SHOWN_TURNS + 1), _positions_after_turns(positions, rolls), strict=False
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
    note = f"Only the first {MAX_SHOWN_TURNS:,} turns are shown." * (len(rows) > MAX_SHOWN_TURNS)
    return pd.DataFrame(rows, columns=_CHANCE_COLUMNS), note


def _positions_after_turns(positions: Positions, rolls: pd.DataFrame) -> Iterator[int]:
    """Replay the race, for a kept roll has a token's square but not what holds it there.

    Nor does it say which throw made its total, so every position that fits the record is followed.
    """
    table = positions.table
    fitting = [positions.number_of(table.starts_for(2))]
    yield fitting[0]
    ends_turn = rolls.seat != rolls.seat.shift(-1)
    for roll, after, over in zip(rolls.roll, rolls.after, ends_turn, strict=True):
        rows, move = positions.moves(np.array(fitting))
        reached = positions.roll(move, rows.each(np.array(fitting) % positions.other_ways))
        shown = np.equal(table.rolls, roll) | (roll < 0)  # a missed turn shows no roll
        possible = reached[shown[table.column[move]]].tolist()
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
