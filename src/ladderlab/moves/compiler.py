"""From a board to its move table."""

import numpy as np

from ladderlab.board.model import Board
from ladderlab.errors import InputError
from ladderlab.moves.columns import columns_of
from ladderlab.moves.places import Places
from ladderlab.moves.single_rolls import (
    SingleRolls,
    add_events,
    add_restrained_places,
    find_events,
    plain_rolls,
)
from ladderlab.moves.table import Moves, MoveTable, Relinking
from ladderlab.moves.whole_turns import Turns


def compile_moves(board: Board) -> MoveTable:
    """Work out every move of a board on which the player has nothing to decide."""
    if board.rules.dice:
        raise InputError("this board offers a choice of dice; use solve_choices, or pick one 'die'")
    if board.rules.optional_ladders:
        fix = "use solve_choices, or set optional_ladders: false"
        raise InputError(f"this board lets the player decline ladders; {fix}")
    return compile_each_die(board)[0]


def compile_each_die(board: Board) -> list[MoveTable]:
    """A table for each die on offer. They number the states that start a turn alike."""
    places, rules = Places(board), board.rules
    dice = [plain_rolls(board, columns_of(rules, die)) for die in rules.dice_on_offer]
    events = [find_events(board, rolls, places) for rolls in dice]
    for rolls, its_events in zip(dice, events, strict=True):
        add_events(board, rolls, its_events, places)
        add_restrained_places(rolls, places)
    return [_table(board, rolls, Turns(board, rolls)) for rolls in dice]


def _table(board: Board, rolls: SingleRolls, turns: Turns) -> MoveTable:
    moves = dict(turns.moves())
    return MoveTable(
        start=board.rules.start,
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
        for effects in board.special.values()
    )
    if turns.cancels or carries_effects or board.rules.ladder_chance != 1:
        return None
    phases = np.arange(turns.phases, dtype=np.int32)[:, None]
    state_on = np.add(phases * turns.places, np.arange(board.squares + 1), dtype=np.int32)
    state_on[:, board.winning_square] = board.winning_square
    return Relinking(turns.plain_phases(), state_on)
