"""A board of several tokens as arrays, and the one statement of a position's options.

A token's place is its step along its seat's path. A position is held as `steps[seat, token]`, with
each seat's in rising order, and as `occupants[square]`, a word with four bits for each seat that
count its tokens there. So every rule about meeting is a mask: the seats that bar a move, and those
that it captures. One roll is played like this:

1. `options` lists the tokens that can move. None may, if `is_void`.
2. For the token picked, `move_of` is its move, or by chance one of those `following` it.
3. `play` makes that move, and `after_roll` says whether the seat rolls again.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ladderlab.base.compiled import inlined
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.paths import MAX_SEATS, token_rule
from ladderlab.boards.rolls import named_rolls
from ladderlab.game.landings import Outcome, heading, outcomes
from ladderlab.game.single_rolls import Column, columns_of, targets

NONE = -1
SEAT_BITS = 4
MOVE = np.dtype(
    [
        ("barred_by", np.int64),  # the bits of `occupants[square]` that forbid it
        ("takes", np.int64),  # and those that it captures
        ("chance", np.float64),
        ("square", np.int32),
        ("step", np.int32),  # where the token comes to rest; NONE if the roll cannot move it
        ("following", np.int32),  # the next way that the same roll can turn out, or NONE
        ("miss_turns", np.int16),
        ("roll_again", np.bool_),
    ],
    align=True,
)


class TokenRules(NamedTuple):
    """A column is a roll, or a throw that some rule tells from the others of its total."""

    moves: Any
    """Records of `MOVE`, found by `move_of`."""
    square: Any
    """`[seat, step]`. Steps past the end of a shorter path are on the last square."""
    start: Any
    home: Any
    """The steps where each seat's tokens begin and end."""
    chance: Any
    extra: Any
    """By column: its chance, and whether it gives another roll."""
    tokens: int
    capture_rolls_again: bool
    third_ends_turn: bool


@lru_cache(8)
def compile_tokens(board: Board, players: int) -> TokenRules:
    """The rules for so many seats. Callers share the arrays, and must not write to them."""
    if not 1 <= players <= (most := len(board.paths) or MAX_SEATS):
        room = f"has paths for {most}" if board.paths else f"takes 1 to {most}"
        raise InputError(f"{players} players, but this board {room}; use no more")
    rules, columns = board.rules, columns_of(board.rules, board.rules.die)
    paths = [board.path(seat) for seat in range(players)]
    square = np.full((players, max(map(len, paths))), board.squares, np.int32)
    moves = np.zeros((*square.shape, len(columns)), MOVE)
    moves["step"] = moves["following"] = NONE
    others: list[tuple[Any, ...]] = []
    for seat, path in enumerate(paths):
        square[seat, : len(path)] = path
        for step, column, ways in _landings(board, seat, columns):
            following = NONE
            for way in reversed(ways):
                masks = _masks(board, seat, path[step], path[way.square])
                rest = path[way.square], way.square, following, way.miss_turns, way.roll_again
                others.append((*masks, way.chance, *rest))
                following = moves.size + len(others) - 1
            moves[seat, step, column] = others.pop()
    weights = np.array([column.weight for column in columns], float)
    extra = np.array([column.gives_extra_roll for column in columns])
    return TokenRules(
        moves=np.append(moves, np.array(others, MOVE)),
        square=square,
        start=np.full(players, rules.start, np.int32),
        home=np.array([path.index(board.winning_square) for path in paths], np.int32),
        chance=weights / weights.sum(),
        extra=extra,
        tokens=rules.tokens,
        capture_rolls_again=rules.capture_rolls_again,
        third_ends_turn=rules.three_in_a_row == "end_turn" and bool(extra.any()),
    )


def _landings(
    board: Board, seat: int, columns: list[Column]
) -> Iterator[tuple[int, int, list[Outcome]]]:
    """Each step and column that moves a token, and the steps where it may come to rest."""
    lane, path = board.along_path(seat), board.path(seat)
    target, moves, _ = targets(lane, columns)
    thrown = {(start, dice) for start, dice, _ in lane.rules.throws}
    holds = {step: each.hold for step, each in lane.special.items() if each.hold is not None}
    outcomes_of = cache(partial(outcomes, lane))
    for step, index in np.argwhere(moves).tolist():
        (roll, _, dice, _), end = columns[index], int(target[step, index])
        if step in holds and roll not in named_rolls(holds[step]):
            continue
        enters = step == lane.rules.start and lane.rules.entry == "first_square"
        is_walked = not enters and (step, dice) not in thrown
        ways = [Outcome(lane.winning_square, 0, roll)]
        if end <= lane.squares:
            ways = outcomes_of(end, heading(lane, step, roll) if is_walked else roll)
        for way in ways:
            if way.square != lane.winning_square and way.hold != holds.get(way.square):
                cause = f"'hold' would bind only some of the tokens on square {path[way.square]}"
                fix = "keep it clear of jumps and moves"
                raise InputError(f"{cause}, which has no meaning with {token_rule(board)}; {fix}")
        yield step, index, ways


def _masks(board: Board, seat: int, left: int, reached: int) -> tuple[int, int]:
    """The seats whose tokens bar a move to this square, and those that it captures."""
    rules, own = board.rules, int(np.int64(2**SEAT_BITS - 1) << SEAT_BITS * seat)
    if reached in (0, rules.start, board.winning_square):
        return 0, 0
    is_safe = reached in board.special and board.special[reached].safe
    by_own = not rules.stack and reached != left
    by_others = rules.meeting == "block" or (rules.capture and is_safe and not rules.stack)
    return own * by_own | ~own * by_others, ~own * (rules.capture and not is_safe)


def position(rules: TokenRules, steps: Sequence[Sequence[int]] | None = None) -> tuple[Any, Any]:
    """`steps` and `occupants` for tokens on these steps; by default, as a game begins."""
    placed = np.repeat(rules.start[:, None], rules.tokens, 1) if steps is None else steps
    rising = np.sort(np.array(placed, np.int32))
    occupants = np.zeros(rules.square.max() + 1, np.int64)
    for seat, row in enumerate(rising):
        np.add.at(occupants, rules.square[seat, row], 1 << SEAT_BITS * seat)
    return rising, occupants


@inlined
def move_of(rules: TokenRules, seat: int, step: int, column: int) -> Any:
    return rules.moves[(seat * rules.square.shape[1] + step) * len(rules.chance) + column]


@inlined
def can_rest(move: Any, occupants: Any) -> bool:
    return (move.step != NONE) & (occupants[move.square] & move.barred_by == 0)


@inlined
def captures(move: Any, occupants: Any) -> bool:
    return occupants[move.square] & move.takes != 0


@inlined
def is_void(rules: TokenRules, column: int, in_a_row: int) -> bool:
    """Whether it is the third extra roll in a row, which moves nothing and ends the turn."""
    return in_a_row == 2 and rules.extra[column]


@inlined
def options(
    rules: TokenRules, steps: Any, occupants: Any, seat: int, column: int, found: Any
) -> int:
    """Write into `found` one token from each square that can be left, hindmost first; count them.

    A move that luck decides is an option if any way that it can turn out is allowed.
    """
    count, behind = 0, NONE
    for token in range(rules.tokens):
        step = steps[seat, token]
        move = move_of(rules, seat, step, column)
        while move.following != NONE and not can_rest(move, occupants):
            move = rules.moves[move.following]
        found[count] = token
        count += can_rest(move, occupants) & (step != behind)
        behind = step
    return count


@inlined
def play(rules: TokenRules, steps: Any, occupants: Any, seat: int, token: int, move: Any) -> bool:
    """Make a move that `can_rest`, and say whether it captured. Any other leaves all as it is."""
    captured = captures(move, occupants)
    if captured:
        for other in range(len(steps)):
            for theirs in range(rules.tokens):  # those sent back go where the loop has been
                while other != seat and rules.square[other, steps[other, theirs]] == move.square:
                    _place(rules, steps, occupants, other, theirs, rules.start[other])
    _place(rules, steps, occupants, seat, token, move.step)
    return captured


@inlined
def _place(rules: TokenRules, steps: Any, occupants: Any, seat: int, token: int, step: int) -> None:
    occupants[rules.square[seat, steps[seat, token]]] -= 1 << SEAT_BITS * seat
    occupants[rules.square[seat, step]] += 1 << SEAT_BITS * seat
    while token + 1 < rules.tokens and steps[seat, token + 1] < step:
        steps[seat, token] = steps[seat, token + 1]
        token += 1
    while token > 0 and steps[seat, token - 1] > step:
        steps[seat, token] = steps[seat, token - 1]
        token -= 1
    steps[seat, token] = step


@inlined
def after_roll(
    rules: TokenRules, column: int, in_a_row: int, move: Any, moved: bool, captured: bool
) -> int:
    """NONE if the turn is over, and otherwise the extra rolls in a row that count towards three.

    `move` is read only if it was `moved`. The seat then misses its next `move.miss_turns` turns.
    """
    if is_void(rules, column, in_a_row) or (moved and move.miss_turns > 0):
        return NONE
    if rules.extra[column]:
        return in_a_row + rules.third_ends_turn
    return 0 if (moved and move.roll_again) or (captured and rules.capture_rolls_again) else NONE
