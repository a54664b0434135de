"""Sure wins in Snakes and Ladders: the attractor, with the die as the opponent."""

from collections.abc import Hashable
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.errors import InputError
from ladderlab.exact.arena import attractor
from ladderlab.game.meetings import NOWHERE, meetings_by_move
from ladderlab.game.table import MoveTable

_WON, _SPOILT = "won", "spoilt"
_NOBODY = -1
Pair = tuple[int, int]


class SureWins(NamedTuple):
    """The most turns of its own that the player needs (0: no sure win), and the die to pick."""

    turns: NDArray[np.intp]
    die: NDArray[np.intp]


class _Turns:
    """Where turns with one die can end, without regard to chance."""

    def __init__(self, table: MoveTable) -> None:
        if table.board and table.board.rules.optional_ladders:
            raise InputError("sure wins are not solved with optional ladders; make them compulsory")
        rescued, *met = meetings_by_move(table)
        moves = np.column_stack([table.moves.next, *met]).tolist()
        self.moves = [moves[table.rows.of(state)] for state in range(table.states)]
        self.rescued, self.square = rescued.tolist(), table.square.tolist()
        self.turn_states = table.turn_states

    def ends(self, state: int, opponent: int = _NOBODY) -> set[Pair] | None:
        """Both states after the turn; `None` if the die could keep it going for ever."""
        ends, mid_turn, rolling = set(), {}, [(state, opponent)]
        while rolling:
            if (pair := rolling.pop()) not in mid_turn:
                after = self._roll(*pair)
                mid_turn[pair] = again = {each for each in after if each[0] >= self.turn_states}
                ends |= after - again
                rolling += again
        return None if len(mid_turn) > 1 and _has_loop(mid_turn) else ends

    def _roll(self, state: int, other: int) -> set[Pair]:
        """The steps of `game/meetings.py`, for every move."""
        if other == _NOBODY:
            return {(after, other) for after, *_ in self.moves[state]}
        there = self.square[other]
        row = self.rescued[state] if self.square[state] == there else state
        return {
            (after, other) if contested != there else (mover, other if sent == NOWHERE else sent)
            for after, contested, mover, sent in self.moves[row]
        }


def _has_loop(graph: dict[Pair, set[Pair]]) -> bool:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False


def sure_finishes(tables: list[MoveTable]) -> SureWins:
    """One player, by the state that starts its turn."""
    dice, goal, states = [_Turns(table) for table in tables], tables[0].goal, tables[0].turn_states
    arena = {
        state: {
            number: [end for end, _ in ends]
            for number, die in enumerate(dice)
            if (ends := die.ends(state))
        }
        for state in range(states)
        if state != goal
    }
    region, sure = attractor(arena, [goal]), _none_sure((states,))
    for state, die in region.strategy.items():
        sure.turns[state], sure.die[state] = region.turns[state], die
    return sure


def sure_race_wins(tables: list[MoveTable]) -> SureWins:
    """The player to move, by `[own state, opponent's state]`, whatever the opponent picks."""
    dice, goal, states = [_Turns(table) for table in tables], tables[0].goal, tables[0].turn_states
    pairs = [pair for pair in np.ndindex(states, states) if goal not in pair]
    arena: dict[Hashable, dict[Any, list[Any]]] = {}
    for mover, waiter in pairs:
        turns = [die.ends(mover, waiter) for die in dice]
        arena["ours", mover, waiter] = {
            number: [_WON if end == goal else ("theirs", other, end) for end, other in ends]
            for number, ends in enumerate(turns)
            if ends
        }
        replies = {end for ends in turns for end in ends or [(goal, goal)]}  # endless: no win
        arena["theirs", mover, waiter] = {
            None: [_SPOILT if end == goal else ("ours", other, end) for end, other in replies]
        }
    region, sure = attractor(arena, [_WON]), _none_sure((states, states))
    for pair in pairs:
        if (vertex := ("ours", *pair)) in region.turns:
            sure.turns[pair] = (region.turns[vertex] + 1) // 2
            sure.die[pair] = region.strategy[vertex]
    return sure


def _none_sure(shape: tuple[int, ...]) -> SureWins:
    return SureWins(np.zeros(shape, np.intp), np.full(shape, -1, np.intp))
