"""A board's moves, with all that is needed to add or remove any one jump without compiling again.

A move *arrives* on each square whose jump it would take: where the roll ends, and wherever effects
or a chain send it on. Its *context* is the rest of the token's state then: the phase of its turn,
and the effects that it has collected. A jump changes only where its start's arrivals lead.

The states are the move table's, but for two things. None remembers where its turn began, so a move
that goes back there is marked `undone` instead. And a chain of effects that a jump's end would set
off has a state of its own, in the middle of a turn, whose moves are the chain's outcomes.
"""

from typing import Any, NamedTuple

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.paths import token_rule
from ladderlab.game.compiler import Turns, table_of_turns
from ladderlab.game.landings import Carried, Outcome, Place, Places, outcomes
from ladderlab.game.rows import Flags, Floats, Indices, Rows
from ladderlab.game.single_rolls import (
    add_events,
    add_restrained_places,
    columns_of,
    find_events,
    order_of,
    plain_rolls,
    resting,
)

UNKNOWN = -1


class Arrivals(NamedTuple):
    start: int
    goal: int
    starts_turn: Flags
    stands_on: Indices

    source: Indices
    """By move, in order; so are the next three."""
    next: Indices
    chance: Floats
    undone: Flags

    move: Indices
    """By arrival; so are the next two."""
    square: Indices
    context: Indices

    rests: Indices
    """`[context, square]`: the state of a token that stays there."""
    sent: Indices
    """That of one sent there by a jump; UNKNOWN if it also depends on the length of the move."""


def find_arrivals(board: Board, starts: Indices) -> Arrivals:
    """The board's moves, and their arrivals on these squares."""
    if rule := token_rule(board):
        raise InputError(f"the sweep follows one token, and the board has {rule}; remove that")
    places, rules = Places(board), board.rules
    rolls = plain_rolls(board, columns_of(rules, rules.die))
    acting = {*board.special, *board.jumps} if rules.chain_jumps else set()
    events = find_events(board, rolls, places, acting)

    # A route now lists arrivals and not jumps, each as its square plus a multiple of the width.
    width, wanted, carried = board.squares + 1, set(starts.tolist()), {Carried(): 0}

    def arriving(way: Outcome) -> Outcome:
        kept = [(at, held) for at, held in way.arrivals if at in wanted]
        stops = (at + width * carried.setdefault(held, len(carried)) for at, held in kept)
        return way._replace(jumps=tuple(stops))

    rolls.route = rolls.landing.copy()
    events = {cell: list(map(arriving, ways)) for cell, ways in events.items()}
    add_events(board, rolls, events, places)
    stays = [_staying(places, held, width) for held in carried]
    unknown = _depend_on_steps(board, acting)
    ends = sorted(acting - unknown - {board.winning_square})
    chains = [outcomes(board, end, 0, held) for held in carried for end in ends]
    ways = [way for chain in chains for way in chain]
    ending = np.array([(places.number(resting(way)), order_of(way)) for way in ways], int)
    add_restrained_places(rolls, places)

    turns = Turns(board, rolls, origins=False)
    phases, states = np.arange(turns.phases)[:, None], len(turns.rows)
    rests = np.array([turns.state_after(place, phases, order) for place, order in stays])
    sent, size = rests.copy(), states + turns.phases * len(chains)
    chain_states = np.arange(states, size).reshape(turns.phases, len(carried), len(ends))
    sent[:, :, ends], sent[:, :, list(unknown)] = chain_states.swapaxes(0, 1), UNKNOWN
    lengths = np.array([len(chain) for chain in chains] * turns.phases, int)
    luck = [float(way.chance) for way in ways] * turns.phases

    routes = [*([square] for square in range(width)), *rolls.detours]
    by_route, route = Rows.of_lengths(np.array(list(map(len, routes)))), turns.if_moved(rolls.route)
    move = by_route.subset(route).owners()
    held, square = np.divmod(by_route.take(route, np.array([s for r in routes for s in r])), width)
    context, kept = held * turns.phases + turns.plain_phases()[move], np.isin(square, starts)
    table = table_of_turns(board, rolls, turns)
    after_chains = turns.state_after(ending.reshape(-1, 2)[:, 0], phases, ending.ravel()[1::2])
    return Arrivals(
        start=table.start,
        goal=table.goal,
        starts_turn=np.arange(size) < table.turn_states,
        stands_on=np.append(table.square, ends * len(carried) * turns.phases),
        source=np.append(table.rows.owners(), np.arange(states, size).repeat(lengths)),
        next=np.append(table.moves.next, after_chains),
        chance=np.append(table.move_chances(), luck),
        undone=np.append(turns.undone(), np.zeros(len(luck), bool)),
        move=move[kept],
        square=square[kept],
        context=context[kept],
        rests=rests.reshape(-1, width),
        sent=sent.reshape(-1, width),
    )


def _staying(places: Places, held: Carried, width: int) -> tuple[Any, int]:
    """The place of a token that stays on each square with these effects, and its `order`."""
    order = order_of(Outcome(0, 0, 0, **held._asdict()))
    if held.hold is None and not held.miss_turns:
        return np.arange(width), order
    kept = [Place(square, held.miss_turns, held.hold) for square in range(width)]
    return np.array(list(map(places.number, kept))), order


def _depend_on_steps(board: Board, acting: set[int]) -> set[int]:
    """Those of these squares that might send a token on to where it repeats its move."""
    if not any(effects.repeat_move for _, effects in board.possible_effects()):
        return set()
    return acting & {*board.jumps, *board.moving_squares} - {board.winning_square}
