"""Sure wins on a board with a choice of dice: the attractor, with the die as the opponent."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import diags_array

from ladderlab.base.errors import InputError
from ladderlab.exact.arena import attractor
from ladderlab.exact.positions import Positions
from ladderlab.exact.turns import squares_in_play
from ladderlab.game.table import MoveTable


class SureWins(NamedTuple):
    """The most turns of its own that the player needs (0: no sure win), and the die to pick."""

    turns: NDArray[np.intp]
    die: NDArray[np.intp]


def sure_wins(tables: Sequence[MoveTable], players: int) -> SureWins:
    """For the mover, by its square and then any opponent's, whatever that one picks."""
    table = tables[0]
    if table.board and table.board.rules.optional_ladders:
        raise InputError("sure wins are not solved with optional ladders; make them compulsory")
    dice = [Positions(each, np.ones(each.states, bool), players) for each in tables]
    # A vertex is a position with the player to move, or its complement with the opponent.
    home = dice[0].size
    arena: dict[int, dict[Any, list[int]]] = {}
    for position, by_die in enumerate(zip(*map(_turn_ends, dice), strict=True)):
        turns = ((die, ends) for die, ends in enumerate(by_die) if ends)
        arena[position] = {
            die: [~end if players > 1 else end for end in ends] for die, ends in turns
        }
        if players > 1:  # an endless turn spoils the win, as the opponent's coming home does
            arena[~position] = {None: list({end for ends in by_die for end in ends or [home]})}
    region = attractor(arena, [~home if players > 1 else home])
    found = np.zeros((2, home), np.intp)
    for position, die in region.strategy.items():
        if position >= 0:
            found[:, position] = -(-region.turns[position] // players), die + 1
    found = found.reshape(2, *[dice[0].base] * players)
    for axis in range(1, found.ndim):
        found = np.insert(found, table.goal, 0, axis)
    needed, die = found[:, *[squares_in_play(table)] * players]
    return SureWins(needed, die - 1)


def _turn_ends(positions: Positions) -> list[list[int]]:
    """By position: where its turn can end, with `size` for home; none if it may go on for ever."""
    size, mid_turn = positions.size, np.arange(positions.size, positions.first_won)
    rolls = positions.matrix(np.arange(positions.first_won)) > 0
    again, last = rolls[:, mid_turn], rolls[:, np.delete(np.arange(positions.endless), mid_turn)]
    endless = np.ones(positions.first_won, bool)
    while not np.array_equal(endless, endless := again @ endless[size:]):
        pass
    bounded = diags_array(~endless[:size], dtype=bool, format="csr")
    ends, rolling = bounded @ last[:size], bounded @ again[:size]
    while rolling.nnz:
        ends, rolling = ends + rolling @ last[size:], rolling @ again[size:]
    listed = ends.indices.clip(max=size).tolist()
    return [listed[first:stop] for first, stop in pairwise(ends.indptr.tolist())]
