"""What one roll does from each place, with no regard to the rest of the turn.

A die's faces are split into columns wherever the rules tell one throw of a total from another.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ladderlab.boards.die import Die
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import named_rolls
from ladderlab.boards.rules import Rules
from ladderlab.game.landings import (
    Outcome,
    Place,
    Places,
    eventful_squares,
    heading,
    outcomes,
    walk,
)
from ladderlab.game.rows import Rows
from ladderlab.game.table import Flags, Integers, Weights, check_size


class Column(NamedTuple):
    roll: int
    weight: int
    dice: tuple[int, ...]
    """What each die shows, if a rule names this throw."""
    gives_extra_roll: bool


def columns_of(rules: Rules, die: Die) -> list[Column]:
    """A column for each throw that a rule names, and one for the rest of each face."""
    doubles = die.doubles if rules.doubles_roll_again else []
    named = sorted({*doubles, *(throw.dice for throw in rules.throws)})
    columns = []
    for roll, weight in zip(die.faces, die.weights, strict=True):
        extra = roll in named_rolls(rules.extra_roll_on)
        for dice in named:
            if sum(dice) == roll and (part := die.weight_of(dice)):
                columns.append(Column(roll, part, dice, extra or dice in doubles))
                weight -= part
        if weight:
            columns.append(Column(roll, weight, (), extra))
    return columns


ROLL_AGAIN, END_TURN = 1, -1
Events = dict[tuple[int, int], list[Outcome]]
"""The outcomes of each `(square, column)` whose roll ends on an eventful square."""


@dataclass
class SingleRolls:
    """Arrays are by move, and from `square` on by place. Each step below fills in some more."""

    columns: list[Column]
    rows: Rows
    column: Integers | None
    """As in `Moves`."""
    after: Integers
    """The place where the token comes to rest."""
    landing: Integers
    route: Integers
    overshoots: Flags
    order: Any
    """ROLL_AGAIN or END_TURN where an effect overrules the die, and otherwise 0."""
    declined: Any
    """`after` for a player who declines the ladder; None unless that is allowed."""
    square: Integers
    staying: Integers
    """Where a token that does not move ends up."""
    rescued: Integers
    misses_turn: Flags
    odds: list[Weights]
    odds_of: Integers
    detours: list[tuple[int, ...]]

    def by_move(self, by_column: Any) -> Any:
        return by_column[self.rows.places() if self.column is None else self.column]


def plain_rolls(board: Board, columns: list[Column]) -> SingleRolls:
    """The rolls of a free token, as if no square had effects and every ladder were certain."""
    last, squares = board.squares, np.arange(board.squares + 1, dtype=np.int32)
    target, moves, overshoots = targets(board, columns)
    destination = np.append(squares, np.int32(board.winning_square))  # passing the last wins
    resting = board.destinations() if board.rules.chain_jumps else board.jumps
    destination[list(resting)] = list(resting.values())
    after = np.where(moves, destination[np.minimum(target, last + 1)], squares[:, None])
    after, landing = after.ravel(), (target * (moves & (target <= last))).ravel()

    route_from = np.zeros(last + 1, np.int32)
    route_from[list(board.jumps)] = list(board.jumps)
    declined = None
    if board.rules.optional_ladders:
        declined = np.where(np.isin(landing, list(board.ladders)), landing, after)
    return SingleRolls(
        columns=columns,
        rows=Rows.even(last + 1, len(columns)),
        column=None,
        after=after,
        landing=landing,
        route=route_from[landing],
        overshoots=overshoots.ravel(),
        order=np.zeros(after.shape, np.int8),
        declined=declined,
        square=squares,
        staying=squares,
        rescued=squares,
        misses_turn=np.zeros(last + 1, bool),
        odds=[tuple(column.weight for column in columns)],
        odds_of=np.zeros(last + 1, np.int32),
        detours=[],
    )


def targets(board: Board, columns: list[Column]) -> tuple[Integers, Flags, Flags]:
    """For each square and column: where the move ends, if it is made, and if it overshoots."""
    rules, here = board.rules, np.arange(board.squares + 1, dtype=np.int32)[:, None]
    rolls = np.array([column.roll for column in columns], np.int32)
    target, allowed = walk(board, here, rolls)
    moves = (rolls > 0) & (here != board.winning_square) & allowed
    overshoots = (rolls > board.squares - here) & (rules.finish != "overshoot")
    if rules.entry == "first_square":
        target[rules.start], moves[rules.start] = rules.start + 1, rolls > 0
    for start, dice, end in rules.throws:
        thrown = [column.dice == dice for column in columns]
        target[start, thrown], moves[start, thrown], overshoots[start, thrown] = end, True, False
    if rules.enter_on is not None:
        for flags in (moves, overshoots):
            flags[rules.start] &= _among(columns, rules.enter_on)
    return target, moves, overshoots


def _among(columns: list[Column], rolls: Any) -> Flags:
    return np.array([column.roll in named_rolls(rolls) for column in columns])


def find_events(
    board: Board, rolls: SingleRolls, places: Places, also: Iterable[int] = ()
) -> Events:
    """Play out each landing on an eventful square, and number the places that it leads to."""
    if not (eventful := [*eventful_squares(board), *also]):
        return {}

    @cache
    def outcomes_of(square: int, steps: int) -> list[Outcome]:
        for outcome in (ways := outcomes(board, square, steps)):
            places.number(resting(outcome))
            places.number(_declining(board, outcome))
        return ways

    events, thrown = {}, {(start, dice) for start, dice, _ in board.rules.throws}
    repeats = any(effects.repeat_move for _, effects in board.possible_effects())
    landing = rolls.landing.reshape(-1, len(rolls.columns))
    for square, index in np.argwhere(np.isin(landing, eventful)).tolist():
        roll, _, dice, _ = rolls.columns[index]
        steps = roll if (square, dice) in thrown else heading(board, square, roll)
        events[square, index] = outcomes_of(int(landing[square, index]), steps * repeats)
    return events


def resting(outcome: Outcome) -> Place:
    return Place(outcome.square, outcome.miss_turns, outcome.hold)


def order_of(outcome: Outcome) -> int:
    return END_TURN if resting(outcome).misses_turn else outcome.roll_again


def _declining(board: Board, outcome: Outcome) -> Place:
    """Where the token rests if the player may decline a ladder, and does."""
    foot = outcome.jumps[-1] if outcome.jumps else 0
    may_decline = board.rules.optional_ladders and board.jumps.get(foot, 0) > foot
    return resting(outcome._replace(square=foot) if may_decline else outcome)


def add_events(board: Board, rolls: SingleRolls, events: Events, places: Places) -> None:
    """Split each eventful move into its outcomes, and write them in."""
    if not events:
        return
    check_size(rolls.rows.size + sum(len(ways) - 1 for ways in events.values()))
    counts = np.ones((len(rolls.rows), len(rolls.columns)), np.int32)
    for cell, ways in events.items():
        counts[cell] = len(ways)
    _weigh_outcomes(rolls, events)
    first_outcome = _split(rolls, counts)
    routes: dict[tuple[int, ...], int] = {(): 0}
    for cell, ways in events.items():
        for move, way in enumerate(ways, first_outcome[cell]):
            rolls.after[move], rolls.landing[move] = places.number(resting(way)), way.landing
            rolls.route[move] = routes.setdefault(way.jumps, board.squares + len(routes))
            rolls.order[move] = order_of(way)
            if rolls.declined is not None:
                rolls.declined[move] = places.number(_declining(board, way))
    rolls.detours = list(routes)[1:]


def _weigh_outcomes(rolls: SingleRolls, events: Events) -> None:
    """Share each column's weight among its outcomes, on the squares where luck has a part."""

    def odds_on(square: int) -> Weights:
        weights: list[int | Fraction] = []
        for index, column in enumerate(rolls.columns):
            ways = events.get((square, index), [])
            shares = [way.chance for way in ways] if len(ways) > 1 else [1]
            weights += shares if column.weight == 1 else [column.weight * one for one in shares]
        return tuple(weights)

    numbers = {rolls.odds[0]: 0}  # as on any square without luck
    for square in sorted({square for (square, _), ways in events.items() if len(ways) > 1}):
        rolls.odds_of[square] = numbers.setdefault(odds_on(square), len(numbers))
    rolls.odds = list(numbers)


def _split(rolls: SingleRolls, counts: Integers) -> Integers:
    """Make so many moves of each `[square, column]`, and give the first of each."""
    widths, cells = counts.max(axis=0), Rows.of_lengths(counts.ravel())
    if cells.size > counts.size:
        for name in ("after", "landing", "route", "overshoots", "order", "declined"):
            if (values := getattr(rolls, name)) is not None:
                setattr(rolls, name, cells.each(values))
        first_column = Rows.of_lengths(widths).first[:-1]
        rolls.column = cells.each(np.tile(first_column, len(counts))) + cells.places()
        rolls.columns = [rolls.columns[index] for index in np.repeat(range(len(widths)), widths)]
        rolls.rows = Rows.of_lengths(counts.sum(axis=1))
    return cells.first[:-1].reshape(counts.shape)


def add_restrained_places(rolls: SingleRolls, places: Places) -> None:
    """A token that is held or waiting plays as a free one does, on the rolls that let it go."""
    if not (kept := list(places.restrained)):
        return
    squares = np.array([place.square for place in kept], np.int32)
    staying = np.array([places.number(place.staying) for place in kept], np.int32)
    missing = np.array([place.misses_turn for place in kept])
    rescued = [places.restrained.get(p._replace(rescued=True), places.number(p)) for p in kept]
    check_size(rolls.rows.size + int(rolls.rows.lengths[squares].sum()))
    each, if_free = rolls.rows.subset(squares).each, partial(rolls.rows.take, squares)
    holds = {hold: number for number, hold in enumerate({place.hold for place in kept})}
    lets_go = np.array([_among(rolls.columns, hold) for hold in holds])
    column = if_free(rolls.by_move(np.arange(len(rolls.columns))))
    leaves = lets_go[each(np.array([holds[place.hold] for place in kept])), column]
    leaves = (leaves | each(np.array([place.rescued for place in kept]))) & ~each(missing)
    stays_put = (if_free(rolls.after) == each(squares)) & (if_free(rolls.landing) == 0)
    moves = leaves & ~stays_put

    def extend(name: str, more: Any) -> None:
        if (values := getattr(rolls, name)) is not None:
            setattr(rolls, name, np.concatenate([values, np.asarray(more, values.dtype)]))

    for name in ("after", "declined") if rolls.declined is not None else ("after",):
        extend(name, np.where(moves, if_free(getattr(rolls, name)), each(staying)))
    extend("column", column)
    extend("landing", if_free(rolls.landing) * moves)
    extend("route", if_free(rolls.route) * moves)
    extend("overshoots", if_free(rolls.overshoots) & leaves)
    extend("order", np.where(each(missing), END_TURN, if_free(rolls.order) * moves))
    extend("odds_of", rolls.odds_of[squares])
    extend("square", squares)
    extend("staying", staying)
    extend("rescued", rescued)
    extend("misses_turn", missing)
    rolls.rows = rolls.rows.subset(rolls.square)
