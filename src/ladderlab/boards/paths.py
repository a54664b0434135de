"""Boards of several tokens: each seat's path, and the rules that such a board cannot have."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, product
from math import comb
from typing import TYPE_CHECKING, Any, NamedTuple

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import shown, whole

if TYPE_CHECKING:
    from ladderlab.boards.model import Board

MAX_SEATS = 16
MAX_MOVES = 200_000
MAX_POSITIONS = 2 * 10**9
"""The solver keeps a position's number in 31 bits."""
Paths = tuple[tuple[int, ...], ...]
LayerName = tuple[int, int]
"""How many tokens two seats have home, the greater first."""


def checked_paths(given: object, squares: int) -> Paths:
    """The squares that each seat's tokens pass, from the first on the board to home."""
    paths: Any = () if given is None else given
    if not isinstance(paths, list | tuple) or not all(isinstance(p, list | tuple) for p in paths):
        fix = "give a list of squares for each seat, such as [[1, 3, 4], [2, 3, 4]]"
        raise InputError(f"{shown(given)} is not a list of paths; {fix}", ("paths",))
    if len(paths) > MAX_SEATS:
        raise InputError(f"{len(paths)} paths; a board has at most {MAX_SEATS}", ("paths",))
    return tuple(_checked_path(path, seat, squares) for seat, path in enumerate(paths))


def _checked_path(path: Any, seat: int, squares: int) -> tuple[int, ...]:
    passed: dict[int, None] = {}
    for index, written in enumerate(path):
        key = ("paths", seat, index)
        if not 1 <= (square := whole(written, key)) <= squares:
            fix = f"use squares 1 to {squares}" + " (every path begins from 0)" * (square == 0)
            raise InputError(f"path {seat + 1} has square {square}; {fix}", key)
        if square in passed:
            raise InputError(f"path {seat + 1} passes square {square} twice; keep one", key)
        passed[square] = None
    if list(passed)[-1:] != [squares]:
        fix = f"end it on {squares}, the last square"
        raise InputError(f"path {seat + 1} does not lead home; {fix}", ("paths", seat))
    return tuple(passed)


def token_rule(board: "Board") -> str:
    """The first thing on the board that only the code for several tokens plays; "" if none."""
    rules = board.rules
    named = {
        f"'tokens: {rules.tokens}'": rules.tokens > 1,
        "'paths'": board.paths,
        "a 'safe' square": any(effects.safe for effects in board.special.values()),
        f"'entry: {rules.entry}'": rules.entry != "moved",
        "'capture' in 'extra_roll_on'": rules.capture_rolls_again,
    }
    return next((name for name, given in named.items() if given), "")


def most_players(board: "Board", wanted: int) -> int:
    """So many, or as many as a board of several tokens has seats for."""
    return min(wanted, len(board.paths) or MAX_SEATS) if board.several_tokens else wanted


def check_token_board(board: "Board") -> None:
    """Refuse what has no plain meaning for several tokens, and jumps that leave a path."""
    for name, fix, key in _without_meaning(board):
        raise InputError(f"{name} has no plain meaning with {token_rule(board)}; {fix}", key)
    if board.squares * len(board.rules.die.faces) > MAX_MOVES:
        limit = f"over the limit of {MAX_MOVES:,} with {token_rule(board)}"
        raise InputError(f"squares times die faces is {limit}; use fewer", ("squares",))
    for seat, path in enumerate(board.paths):
        step_of = {square: step for step, square in enumerate((0, *path))}
        for start, end, key in _links(board):
            if start in step_of and end not in step_of:
                cause = f"{start} -> {end} leaves path {seat + 1}, which passes {start}"
                raise InputError(f"{cause}; end it on a square of that path", key)
        for square, effects in board.possible_effects():
            if square in step_of and not 0 <= step_of[square] + effects.move <= len(path):
                cause = f"square {square} sends a token off path {seat + 1}"
                raise InputError(f"{cause}; shorten its 'move'", ("special", square))


def _links(board: "Board") -> Iterator[tuple[int, int, Key]]:
    """All that sends a token to a square by its number."""
    yield from ((start, end, ("jumps", start)) for start, end in board.jumps.items())
    yield from ((start, end, ("rules", "throws", start)) for start, _, end in board.rules.throws)
    for square, effects in board.possible_effects():
        yield from ((square, end, ("special", square)) for end in effects.go_to)


def _without_meaning(board: "Board") -> Iterator[tuple[str, str, Key]]:
    rules = board.rules
    if rules.meeting == "swap":
        yield "'meeting: swap'", "use share, capture or block", ("rules", "meeting")
    if rules.three_in_a_row in ("cancel", "restart"):
        name = f"'three_in_a_row: {rules.three_in_a_row}'"
        yield name, "use play or end_turn", ("rules", "three_in_a_row")
    if rules.dice:
        yield "a choice of 'dice'", "give one 'die'", ("rules", "dice")
    if rules.optional_ladders:
        yield "'optional_ladders'", "remove it", ("rules", "optional_ladders")
    if rules.starts:
        yield "'starts'", "give each seat its own path instead", ("rules", "starts")
    if board.paths and rules.start:
        yield "'start'", "every path begins from 0, so remove it", ("rules", "start")
    if board.paths and board.goal:
        yield "'goal'", "every path ends on the last square, so remove it", ("goal",)
    for square, effects in board.possible_effects():
        if effects.hold == "rescue":
            yield "'hold: rescue'", "name the rolls that let a token go", ("special", square)


# The positions of two seats, counted without listing them


def seats_are_alike(board: "Board") -> bool:
    """Whether the first two seats have the same game, so that only the mover's view matters."""
    if not board.paths:
        return True
    first, second = ({square: step for step, square in enumerate(board.path(s))} for s in (0, 1))
    meetings = {(first[square], second[square]) for square in first.keys() & second.keys()}
    is_mirrored = meetings == {steps[::-1] for steps in meetings}
    return is_mirrored and board.along_path(0) == board.along_path(1)


def layer_names(tokens: int) -> list[LayerName]:
    """Each comes after those that it leads to."""
    names = combinations_with_replacement(reversed(range(tokens)), 2)
    return sorted(names, key=sum, reverse=True)


def layers_after(name: LayerName, tokens: int) -> list[LayerName]:
    """Those that one more token home leads to, in which the game goes on."""
    most, least = name
    after = [(most + 1, least), (max(most, least + 1), min(most, least + 1))]
    return [layer for layer in dict.fromkeys(after) if layer[0] < tokens]


class SolveSize(NamedTuple):
    """What best play for two takes, or a little more, as some positions may never come about."""

    positions: dict[LayerName, int]
    table_bytes: int
    work_bytes: int
    """For each position of the layer that is being solved."""

    @property
    def total(self) -> int:
        return sum(self.positions.values())

    @property
    def bytes(self) -> int:
        return self.table_bytes + self.work_bytes * max(self.positions.values()) + 8 * self.total

    def bytes_for(self, name: LayerName) -> int:
        """To solve one layer, with those that it leads to read from files."""
        after = sum(
            self.positions[later] for later in layers_after(name, max(self.positions)[0] + 1)
        )
        return self.table_bytes + (self.work_bytes + 8) * self.positions[name] + 8 * after


def solve_size(board: "Board") -> SolveSize:
    rules, tokens, seats = board.rules, board.rules.tokens, 2 - seats_are_alike(board)
    ends = {end for _, end, _ in _links(board)} | {
        path[path.index(square) + each.move]
        for path in map(board.path, (0, 1))
        for square, each in board.possible_effects()
        if each.move and square in path
    }
    skipped = board.jumps.keys() - ends if rules.ladder_chance == 1 else set()
    first, second = (
        {*board.path(s)} - {rules.start, 0, board.winning_square} - skipped for s in (0, 1)
    )
    shelters = {square for square, each in board.special.items() if each.safe and rules.stack}
    clashing = {"block": first & second, "capture": first & second - shelters}
    shared = len(clashing.get(rules.meeting, ()))
    piles = int(rules.start > 0 and 0 in ends)  # beside the start's

    def ways(squares: set[int], left: int, on_shared: int) -> int:
        """To place the tokens that are not home, so that they cover some given shared squares."""
        own, rest = len(squares) - shared, left - on_shared
        if rules.stack:
            return comb(left + own + piles, rest)
        return sum(comb(own, n) * comb(rest - n + piles, piles) for n in range(rest + 1))

    def pairs(home: LayerName) -> int:
        lefts = tokens - home[0], tokens - home[1]
        return sum(
            comb(shared, one) * comb(shared - one, two)
            * ways(first, lefts[0], one) * ways(second, lefts[1], two)
            for one, two in product(*(range(min(left, shared) + 1) for left in lefts))
        )  # fmt: skip

    rolling = 2 * (rules.three_in_a_row == "end_turn")
    phases = 1 + rolling + max((each.miss_turns for _, each in board.possible_effects()), default=0)
    positions = {
        name: sum(map(pairs, {name, name[::-1]})) * seats * (phases**2 - rolling**2)
        for name in layer_names(tokens)
    }
    kinds = seats * sum(comb(shared, count) for count in range(tokens + 1))
    sides = seats * phases * sum(
        comb(shared, count) * ways(first, left, count)
        for left in range(tokens + 1)
        for count in range(left + 1)
    )  # fmt: skip
    faces = len(rules.die.faces)
    tables = sides * (4 * kinds + 24 * len(first) + 32 * faces * (tokens + 1))
    return SolveSize(positions, tables, 16 + 4 * faces)
