"""Every position of two seats with several tokens, numbered with no search.

A side is all that one seat has: its tokens' steps, and any extra rolls in a row or turns to miss.
Sides are few, so their moves are listed. A position is a pair of sides that do not clash on a
square, and which of them moves. Pairs are numbered by the later side in the list, the outer, and
then by the inner. Where both seats have the same game they share one list, which halves the pairs.

Tokens that are home never come back, so the positions with so many home on each side are a layer.
Each layer is one range of numbers.
"""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product
from math import comb
from typing import Any, NamedTuple

import numpy as np

from ladderlab.base.compiled import borrowing, inlined, internal, kernel
from ladderlab.boards.model import Board
from ladderlab.boards.paths import LayerName, layer_names, seats_are_alike
from ladderlab.game.tokens import (
    MOVE,
    NONE,
    SEAT_BITS,
    TokenRules,
    after_roll,
    can_rest,
    compile_tokens,
    is_void,
    move_of,
    options,
    play,
    position,
)

ABSENT = np.uint32(2**32 - 1)
IN_A_ROW = 2
"""A side's phase counts extra rolls in a row up to this, and beyond it the turns to miss."""
WAY = np.dtype(
    [
        ("after", np.uint64),  # the mover's side
        ("chance", np.float64),
        ("left", np.int32),  # the step that the token leaves; NONE if none does
        ("step", np.uint32),  # the row of `Ranks.met`
        ("again", np.bool_),  # whether the mover rolls again, with no capture
        ("again_on_capture", np.bool_),
        ("ends_option", np.bool_),
    ],
    align=True,
)


class Ranks(NamedTuple):
    """Arrays are by side, unless they say otherwise."""

    steps: Any
    seat: Any
    phase: Any
    home: Any
    """How many tokens are home."""
    chance: Any
    """By column."""
    ways: Any
    first_way: Any
    """`[side * columns + column]`: its first `WAY`, which is to stay. The options' ways follow."""
    met: Any
    """`[step, side]`: the side once a rival rests on that step; ABSENT if it bars the rival.
    The last row bars all."""
    keys: Any
    side_of_key: Any
    terms: Any
    """These three find a side from its steps."""
    kind: Any = None
    """Sides of one kind clash with the same rivals."""
    row: Any = None
    """`[inner's home, outer]`: the number of the first such pair."""
    within: Any = None
    """`[outer's kind, inner]`: a pair's place in its row; ABSENT if the two clash."""


@inlined
def number_of(ranks: Ranks, mover: Any, other: Any) -> Any:
    """A position's number is twice its pair's, plus 1 if the inner side moves."""
    inner, outer = min(mover, other), max(mover, other)
    pair = ranks.row[ranks.home[inner], outer] + ranks.within[ranks.kind[outer], inner]
    return pair + pair + np.uint64(mover < other)


@inlined
def leads_to(ranks: Ranks, way: Any, other: Any) -> Any:
    """Twice the next position's number, plus 1 if the turn passes; ABSENT if the way is barred."""
    met = np.uint64(ranks.met[way.step, other])
    if met == ABSENT:
        return met
    again = way.again or (way.again_on_capture and met != ranks.met[0, other])
    passes = np.uint64(not again)
    return (number_of(ranks, way.after, met) ^ passes) << np.uint64(1) | passes


@internal
def _key(terms: Any, steps: Any, seat: int, phase: int) -> int:
    """The rank of a seat's steps in the combinatorial number system, with its seat and phase."""
    key = 2 * phase + seat
    for token in range(len(terms)):
        key += terms[token, steps[seat, token]]
    return key


def side_of(ranks: Ranks, steps: Any, seat: int, phase: int = 0) -> int:
    """The side with these steps, in rising order; NONE if no game comes to it."""
    seat = min(seat, int(ranks.seat.max()))
    key = 2 * phase + seat + ranks.terms[np.arange(len(steps)), steps].sum()
    place = min(np.searchsorted(ranks.keys, key), len(ranks.keys) - 1)
    return int(ranks.side_of_key[place]) if ranks.keys[place] == key else NONE


def rank_positions(board: Board) -> tuple[Ranks, dict[LayerName, slice]]:
    """The tables, and each layer's numbers. The layers of games that are over are among them."""
    ranks = _sides(board)
    kind, within, widths = _rows(ranks)
    row, layers, count = np.zeros(widths.shape, np.uint64), {}, 0
    for outer, inner in layer_names(board.rules.tokens + 1):
        lengths = widths[inner, ranks.home == outer]
        row[inner, ranks.home == outer] = count + lengths.cumsum() - lengths
        layers[outer, inner] = slice(2 * count, 2 * (count := count + int(lengths.sum())))
    return ranks._replace(kind=kind, row=row, within=within), layers


def _sides(board: Board) -> Ranks:
    """All but the numbers. Sides go by tokens home, then by seat, and the furthest on first."""
    rules = compile_tokens(board, 2)
    arrivals, width = _arrivals(rules), rules.square.shape[1]
    waits = range(IN_A_ROW + 1, IN_A_ROW + 1 + rules.moves["miss_turns"].max())
    phases = [*reversed(range(1 + IN_A_ROW * rules.third_ends_turn)), *waits]
    listed = [
        (seat, phase, steps.count(rules.home[seat]), *steps)
        for seat in range(1 if seats_are_alike(board) else 2)
        for steps, phase in product(_placements(board, rules, seat, arrivals[seat]["step"]), phases)
    ]
    listed.sort(key=lambda side: (side[2], side[0], -sum(side[3:])))
    seat, phase, home, *by_token = np.array(listed, np.int32).T.copy()

    terms = np.array([[comb(s + t, t + 1) for s in range(width)] for t in range(rules.tokens)])
    terms *= 2 * (max(phases) + 1)
    steps, cells = np.column_stack(by_token), len(listed) * len(rules.chance)
    keys = 2 * phase + seat + terms[np.arange(rules.tokens), steps].sum(axis=1)
    ways, first_way = np.empty(cells * (1 + rules.tokens), WAY), np.zeros(cells + 1, np.int64)
    met = np.full((width + 1, len(listed)), NONE, np.int64)
    by_side = steps, seat, phase, home.astype(np.uint8)
    ranks = Ranks(
        *by_side, rules.chance, ways, first_way, met, np.sort(keys), np.argsort(keys), terms
    )
    work = *position(rules), np.zeros(rules.tokens, np.int32)
    while (count := _list_ways(rules, ranks, arrivals, *work)) > len(ranks.ways):
        ranks = ranks._replace(ways=np.empty(count, WAY))

    def sides(keys: Any) -> Any:
        return np.where(keys == NONE, ABSENT, ranks.side_of_key[np.searchsorted(ranks.keys, keys)])

    ways = ranks.ways[:count]
    ways["after"] = sides(ways["after"].astype(np.int64))
    return ranks._replace(ways=ways, met=sides(met).astype(np.uint32))


def _arrivals(rules: TokenRules) -> Any:
    """`[seat, step]`: a move there, if a token can get there."""
    arrivals = np.zeros(rules.square.shape, MOVE)
    arrivals["step"] = NONE
    cells = np.arange(rules.square.size * len(rules.chance)).reshape(*rules.square.shape, -1)
    for seat, by_step in enumerate(arrivals):
        moves = rules.moves[cells[seat, rules.start[seat]]]
        while len(moves := moves[moves["step"] != NONE]):
            new = np.unique(moves["step"][by_step["step"][moves["step"]] == NONE])
            by_step[moves["step"]] = moves
            following = moves["following"][moves["following"] != NONE]
            moves = rules.moves[np.union1d(following, cells[seat, new])]
    return arrivals


def _placements(board: Board, rules: TokenRules, seat: int, reached: Any) -> Iterator[list[int]]:
    """Each way to put a seat's tokens on the steps that one can come to."""
    steps = set(reached[reached != NONE].tolist())
    shared = {int(rules.start[seat]), int(rules.home[seat])}
    shared |= steps if board.rules.stack else steps & {0}
    for alone in range(rules.tokens + 1):
        stacked = combinations_with_replacement(sorted(shared), rules.tokens - alone)
        for some, others in product(combinations(sorted(steps - shared), alone), stacked):
            yield sorted(some + others)


def _rows(ranks: Ranks) -> tuple[Any, Any, Any]:
    """`Ranks.kind` and `Ranks.within`, and the length of each `Ranks.row`."""
    steps, seat, phase, home = ranks[:4]
    clashes = (ranks.met[:-1] != ranks.met[0]).T  # nobody is met on step 0
    is_rolling = (phase > 0) & (phase <= IN_A_ROW)
    traits = np.column_stack([np.packbits(clashes, axis=1), seat, is_rolling])
    _, examples, kind = np.unique(traits, axis=0, return_index=True, return_inverse=True)
    edges = np.searchsorted(home, np.arange(int(home[-1]) + 2))
    within = np.empty((len(examples), len(steps)), np.uint32)
    widths, by_token = (
        np.zeros((len(edges) - 1, len(steps)), np.int64),
        steps.T.astype(np.intp, "C"),
    )
    for number, side in enumerate(examples):
        fits = ~clashes[side][by_token].any(axis=0) & (seat + seat[side] == seat[-1])
        fits &= ~(is_rolling & is_rolling[side])
        before, outers = np.append(0, fits.cumsum()), np.flatnonzero(kind == number)
        within[number] = np.where(fits, before[:-1] - before[edges[home]], ABSENT)
        widths[:, outers] = np.diff(before[np.minimum.outer(edges, outers + 1)], axis=0)
    return kind.ravel().astype(np.uint32), within, widths


@borrowing
@kernel
def _list_ways(
    rules: TokenRules, ranks: Ranks, arrivals: Any, steps: Any, occupants: Any, found: Any
) -> int:
    """Fill in `ways`, `first_way` and `met`, with keys for sides, and count the ways.

    It only counts those that do not fit. The last three arguments are to work in.
    """
    count, barred = 0, len(ranks.met) - 1
    for side in range(len(ranks.steps)):
        seat, phase = ranks.seat[side], ranks.phase[side]
        for step in range(barred):
            _set_up(rules, ranks, side, steps, occupants)
            arrival = arrivals[1 - seat, step]
            if can_rest(arrival, occupants):
                play(rules, steps, occupants, 1 - seat, 0, arrival)
            elif arrival.step != NONE:
                continue
            ranks.met[step, side] = _key(ranks.terms, steps, seat, phase * (phase > IN_A_ROW))
        for column in range(len(rules.chance)):
            _set_up(rules, ranks, side, steps, occupants)
            choices = 0
            if phase <= IN_A_ROW and not is_void(rules, column, phase):
                choices = options(rules, steps, occupants, seat, column, found)
            for option in range(NONE, choices):
                stays, token = option == NONE, found[max(option, 0)]
                move = move_of(rules, seat, ranks.steps[side, token], column)
                while True:
                    way = ranks.ways[min(count, len(ranks.ways) - 1)]
                    count += 1
                    _set_up(rules, ranks, side, steps, occupants)
                    way.left = NONE if stays else steps[seat, token]
                    way.step, way.chance = 0 if stays else barred, 1 if stays else move.chance
                    way.ends_option = stays or move.following == NONE
                    if moved := not stays and can_rest(move, occupants):
                        play(rules, steps, occupants, seat, token, move)
                        way.step = move.step
                    _write_way(rules, ranks, side, column, steps, move, moved, way)
                    if way.ends_option:
                        break
                    move = rules.moves[move.following]
            ranks.first_way[side * len(rules.chance) + column + 1] = count
    return count


@borrowing
@internal
def _set_up(rules: TokenRules, ranks: Ranks, side: int, steps: Any, occupants: Any) -> None:
    """The position with this side, and all of its rival's tokens at the start."""
    for seat in range(2):
        for token in range(rules.tokens):
            step = ranks.steps[side, token] if seat == ranks.seat[side] else rules.start[seat]
            occupants[rules.square[seat, steps[seat, token]]] -= 1 << SEAT_BITS * seat
            occupants[rules.square[seat, step]] += 1 << SEAT_BITS * seat
            steps[seat, token] = step


@borrowing
@internal
def _write_way(
    rules: TokenRules,
    ranks: Ranks,
    side: int,
    column: int,
    steps: Any,
    move: Any,
    moved: bool,
    way: Any,
) -> None:
    """Who rolls next, and the side that the mover is left with."""
    seat, phase = ranks.seat[side], ranks.phase[side]
    has_won = steps[seat, 0] == rules.home[seat] == steps[seat, rules.tokens - 1]
    if has_won or phase > IN_A_ROW:
        way.again = way.again_on_capture = False
        phase = phase - 1 if phase > IN_A_ROW + 1 else 0
    else:
        in_a_row = after_roll(rules, column, phase, move, moved, False)
        way.again = in_a_row != NONE
        way.again_on_capture = after_roll(rules, column, phase, move, moved, moved) != NONE
        phase = IN_A_ROW + move.miss_turns if moved and move.miss_turns else max(in_a_row, 0)
    way.after = _key(ranks.terms, steps, seat, phase)
