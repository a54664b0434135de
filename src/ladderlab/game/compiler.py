"""From a board to its move table: single rolls, joined into turns.

A state is (place, phase, origin). The phase counts the extra rolls made in a row, and the origin is
where the turn began, if a third in a row can undo it. Without extra rolls a state is its place.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ladderlab.boards.model import Board
from ladderlab.boards.stages import MOVE_TABLES, ONE_TOKEN, require
from ladderlab.game.landings import Places
from ladderlab.game.single_rolls import (
    END_TURN,
    ROLL_AGAIN,
    SingleRolls,
    add_events,
    add_restrained_places,
    columns_of,
    find_events,
    plain_rolls,
)
from ladderlab.game.table import Flags, Integers, Moves, MoveTable, Relinking, check_size

NEW_TURN, ONE_EXTRA, TWO_EXTRA, NONE_IN_A_ROW = range(4)
"""Phases of a turn. Where a third in a row is like any other, ONE_EXTRA is all but NEW_TURN."""


class Tokens(NamedTuple):
    """States spelt out, as arrays."""

    place: Any
    phase: Any
    origin: Any
    """The place where the turn began, in the middle of a turn that can be undone; otherwise 0."""


class Turns:
    """The states of a board, and the moves among them."""

    def __init__(self, board: Board, rolls: SingleRolls, origins: bool = True) -> None:
        """Without `origins` the table is far smaller, but wrong where a move is `undone`."""
        self._board, self._rolls, self.places = board, rolls, len(rolls.square)
        self._extra = np.array([column.gives_extra_roll for column in rolls.columns])
        self._counts = self._extra.any() and board.rules.three_in_a_row != "play"
        self._undoes = self._counts and board.rules.three_in_a_row == "cancel"
        self.cancels = self._undoes and origins
        again = any(effects.roll_again for _, effects in board.possible_effects())
        self.phases = 3 + again if self._counts else 1 + bool(again or self._extra.any())
        check_size(rolls.rows.size * self.phases)
        if self.phases > 1:
            self._extra = rolls.by_move(self._extra)
        self._keys = self._keys_that_occur() if self.cancels else None
        self.tokens = self._spelt_out(self._keys)
        self.rows = rolls.rows if self.phases == 1 else rolls.rows.subset(self.tokens.place)

    def by_state(self, by_place: Any) -> Any:
        return by_place if self.phases == 1 else by_place[self.tokens.place]

    def by_move(self, single: Any) -> Any:
        """For each move of each state, the value of the single roll that it makes."""
        if self.phases == 1 or single is None:
            return single
        return self._rolls.rows.take(self.tokens.place, single)

    def if_moved(self, single: Any) -> Any:
        """As `by_move`, with 0 for the third in a row, which is not moved."""
        values = self.by_move(single)
        return values * ~self._third(self.tokens) if self._counts else values

    def moves(self) -> Iterator[tuple[str, Integers]]:
        """`next`, and those of `MoveTable.variants` that the rules call for."""
        goal = self._board.winning_square
        for name, after in self._successors(self.tokens):
            states = self._numbers(after)
            yield name, states if self.phases == 1 else np.where(after.place == goal, goal, states)

    def plain_phases(self) -> Integers:
        """The phase to which each roll leads, if no effect overrules the die."""
        if self.phases == 1:
            return np.zeros(self._rolls.after.shape, np.int32)
        return self._after(self.tokens, self._rolls.after, np.zeros_like(self._rolls.order)).phase

    def undone(self) -> Flags:
        """The moves that go back to where the turn began."""
        return self._third(self.tokens) if self._undoes else np.zeros(self.rows.size, bool)

    def state_after(self, place: Any, plain_phase: Any, order: Any) -> Any:
        """Where there are no origins: the state after a roll that leads to this place."""
        again = (order == ROLL_AGAIN) & (plain_phase == NEW_TURN)
        phase = np.where(again, NONE_IN_A_ROW if self._counts else ONE_EXTRA, plain_phase)
        goes_on = (order != END_TURN) & (place != self._board.winning_square)
        return place + self.places * phase * goes_on

    # One roll

    def _successors(self, tokens: Tokens) -> Iterator[tuple[str, Tokens]]:
        rolls = self._rolls
        yield "next", self._after(tokens, rolls.after, rolls.order)
        if self._board.rules.meeting == "block":
            staying, order = map(rolls.rows.each, (rolls.staying, END_TURN * rolls.misses_turn))
            yield "void", self._after(tokens, staying, order, blocked=True)
        if rolls.declined is not None:
            yield "declined", self._after(tokens, rolls.declined, rolls.order)
        if self._board.has_rescue:
            yield "rescued", tokens._replace(place=rolls.rescued[tokens.place])

    def _after(self, tokens: Tokens, places: Integers, order: Any, blocked: bool = False) -> Tokens:
        """The tokens after each move, given what single rolls do from each place."""
        if self.phases == 1:
            return Tokens(places, 0, 0)
        rows = self._rolls.rows
        place, order, extra = (rows.take(tokens.place, a) for a in (places, order, self._extra))
        again = (extra | (order == ROLL_AGAIN)) & (order != END_TURN)
        if not self._counts:
            return Tokens(place, again.astype(np.int32), 0)

        each = rows.subset(tokens.place).each
        now, staying = each(tokens.phase), each(self._rolls.staying[tokens.place])
        has_extra = (now == ONE_EXTRA) | (now == TWO_EXTRA)
        in_a_row = np.where(has_extra, np.int32(TWO_EXTRA), np.int32(ONE_EXTRA))
        third = self._third(tokens)
        phase = np.where(extra, in_a_row, NONE_IN_A_ROW) * (again & ~third)
        origin = np.where(now == NEW_TURN, staying, each(tokens.origin))
        restart = np.int32(self._board.rules.restart_on)
        penalties: dict[str, Any] = {"cancel": origin, "restart": restart}
        sent = penalties.get(self._board.rules.three_in_a_row, staying)
        place = np.where(third, staying if blocked else sent, place)
        return Tokens(place, phase, origin * (phase != NEW_TURN) if self.cancels else 0)

    def _third(self, tokens: Tokens) -> Flags:
        rows = self._rolls.rows
        playing = (tokens.place != self._board.winning_square) & (tokens.phase == TWO_EXTRA)
        rolling = playing & ~self._rolls.misses_turn[tokens.place]
        return rows.subset(tokens.place).each(rolling) & rows.take(tokens.place, self._extra)

    # Numbering: by phase, then origin, then place

    def _key(self, tokens: Tokens) -> Any:
        if not self.cancels:
            return tokens.place if self.phases == 1 else tokens.phase * self.places + tokens.place
        phase_and_origin = tokens.phase.astype(np.int64) * self.places + tokens.origin
        return phase_and_origin * self.places + tokens.place

    def _spelt_out(self, keys: Any) -> Tokens:
        if keys is None:
            states = np.arange(self.places * self.phases, dtype=np.int32)
            phase, place = (0, states) if self.phases == 1 else np.divmod(states, self.places)
            return Tokens(place, phase, np.zeros_like(place))
        phase, origin, place = np.unravel_index(keys, (self.phases, self.places, self.places))
        return Tokens(*(part.astype(np.int32) for part in (place, phase, origin)))

    def _numbers(self, tokens: Tokens) -> Integers:
        keys = self._key(tokens)
        return keys if self._keys is None else np.searchsorted(self._keys, keys).astype(np.int32)

    def _keys_that_occur(self) -> Any:
        """Most pairs of origin and place cannot occur, so follow the turns to find the rest."""
        known = fresh = np.arange(self.places)
        while len(fresh):
            found = [self._key(after) for _, after in self._successors(self._spelt_out(fresh))]
            mid_turn = np.concatenate([keys[keys >= self.places] for keys in found])
            fresh = np.setdiff1d(mid_turn, known)
            known = np.concatenate([known, fresh])
            check_size(int(self._rolls.rows.lengths[known % self.places].sum()))
        return np.sort(known)


def compile_moves(board: Board) -> MoveTable:
    """Work out every move of a board on which the player has nothing to decide."""
    require(ONE_TOKEN, board)
    return compile_each_die(board)[0]


def compile_each_die(board: Board) -> list[MoveTable]:
    """A table for each die on offer. They number the states that start a turn alike."""
    require(MOVE_TABLES, board)
    places, rules = Places(board), board.rules
    dice = [plain_rolls(board, columns_of(rules, die)) for die in rules.dice_on_offer]
    events = [find_events(board, rolls, places) for rolls in dice]
    for rolls, its_events in zip(dice, events, strict=True):
        add_events(board, rolls, its_events, places)
        add_restrained_places(rolls, places)
    return [table_of_turns(board, rolls, Turns(board, rolls)) for rolls in dice]


def table_of_turns(board: Board, rolls: SingleRolls, turns: Turns) -> MoveTable:
    moves = dict(turns.moves())
    return MoveTable(
        start=board.rules.start_of(0),
        goal=board.winning_square,
        squares=board.squares,
        turn_states=turns.places,
        square=turns.by_state(rolls.square),
        rows=turns.rows,
        moves=Moves(
            next=moves.pop("next"),
            landing=turns.if_moved(rolls.landing),
            route=turns.if_moved(rolls.route),
            overshoots=turns.if_moved(rolls.overshoots),
            column=turns.by_move(rolls.column),
        ),
        rolls=tuple(column.roll for column in rolls.columns),
        odds=rolls.odds,
        odds_of=turns.by_state(rolls.odds_of),
        misses_turn=turns.by_state(rolls.misses_turn),
        board=board,
        detours=rolls.detours,
        relinking=_relinking(board, turns),
        variants=moves,
    )


def _relinking(board: Board, turns: Turns) -> Relinking | None:
    carries_effects = any(
        board.rules.chain_jumps or (effects.repeat_move and len(effects.as_dict()) > 1)
        for _, effects in board.possible_effects()
    )
    if turns.cancels or carries_effects:
        return None
    phases = np.arange(turns.phases, dtype=np.int32)[:, None]
    state_on = np.add(phases * turns.places, np.arange(board.squares + 1), dtype=np.int32)
    state_on[:, board.winning_square] = board.winning_square
    return Relinking(turns.plain_phases(), state_on, float(board.rules.ladder_chance))
