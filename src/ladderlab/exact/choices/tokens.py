"""Best play for two seats with several tokens, layer by layer, with a proved error."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.base.memory import free_memory
from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.boards.paths import MAX_POSITIONS, LayerName, SolveSize, layers_after, solve_size
from ladderlab.exact.choices.games import ERROR, solve_game
from ladderlab.exact.choices.ranked import RankedLayer
from ladderlab.exact.layers import solve_layer
from ladderlab.exact.race_chain import TooSlow
from ladderlab.game.board_games import game_of
from ladderlab.game.policies import NoBestPlay
from ladderlab.game.ranks import ABSENT, IN_A_ROW, number_of, rank_positions, side_of
from ladderlab.game.token_games import Position, TokenGame
from ladderlab.game.tokens import NONE, compile_tokens

FIRST_LAYER = 0, 0
_LARGE_BYTES = 500_000_000


class Unproved(NoBestPlay):
    """Players can stall, or be stuck, for ever. Only the solver of explored games allows for it."""


class Layers:
    """The `values` of all positions by their `ranks`: the mover's chance less the other's.

    `errors` has a bound for each finished layer. The others take no memory yet. `positions` counts
    those in which the game goes on, and `ended` those in which it has just been won.
    """

    def __init__(self, board: Board, error: float = ERROR) -> None:
        self.board, self._tokens = board, board.rules.tokens
        self.ranks, self.spans = rank_positions(board)
        self.values = np.zeros(max(span.stop for span in self.spans.values()))
        self.errors: dict[LayerName, float] = {}
        # A chance has half a value's error, and a game passes through 2 * tokens - 1 layers.
        self._allowed = 2 * error / (2 * self._tokens - 1)
        ended = [self.spans.pop((self._tokens, home)) for home in range(self._tokens + 1)]
        for span in ended:
            self.values[span] = -1  # the other has just won
        playing = np.flatnonzero(self.ranks.home < self._tokens)
        twice = np.count_nonzero(self.ranks.within[self.ranks.kind[playing], playing] != ABSENT)
        self.positions = sum(span.stop - span.start for span in self.spans.values()) - int(twice)
        self.ended = sum(span.stop - span.start for span in ended[:-1]) // 2

    def solve(self, name: LayerName = FIRST_LAYER, threads: int = 1) -> "Layers":
        """Finish this layer, and first those that it needs."""
        needed = [each for each in self.spans if each in self._unfinished([name])]
        sizes = {each: self.spans[each].stop - self.spans[each].start for each in needed}
        with ThreadPoolExecutor(threads) as pool, Progress("Solving", sum(sizes.values())) as bar:

            def each(task: Any, shares: Sequence[Any]) -> Iterable[float]:
                return pool.map(task, shares) if shares[1:] else map(task, shares)

            for layer, size in sizes.items():
                self.errors[layer] = self._solved(layer, threads, each) if size else 0.0
                after = layers_after(layer, self._tokens)
                self.errors[layer] += max((self.errors[later] for later in after), default=0)
                bar.update(size)
        return self

    def _unfinished(self, names: Iterable[LayerName]) -> set[LayerName]:
        names = set(names) - self.errors.keys()
        after = [later for name in names for later in layers_after(name, self._tokens)]
        return names | self._unfinished(after) if names else names

    def _solved(self, name: LayerName, threads: int, each: Any) -> float:
        layer = RankedLayer(self.ranks, self.values, name, self.spans[name], threads, each)
        try:
            return solve_layer(layer, self._allowed)
        except TooSlow as reason:
            raise Unproved(str(reason)) from None


latest: dict[Board, Layers | NoBestPlay] = {}
"""The last board's solve or its refusal, which its race, its excitement and its skill share."""


def solved_layers(board: Board, error: float = ERROR, threads: int = 1) -> Layers:
    """All of a board's layers. It raises `NoBestPlay` if they cannot fit, or cannot be proved."""
    known = latest.get(board)
    if isinstance(known, NoBestPlay):
        raise type(known)(known.why)
    if known and known.errors[FIRST_LAYER] <= 2 * error:
        return known
    known = None
    latest.clear()
    size = checked_size(board)
    check_memory(size.bytes, f"{size.total:,} positions")
    try:
        latest[board] = layers = Layers(board, error).solve(threads=threads)
    except Unproved as refusal:
        latest[board] = Unproved(refusal.why)
        raise
    return layers


def checked_size(board: Board) -> SolveSize:
    compile_tokens(board, 2)  # which checks that it has two seats
    if (size := solve_size(board)).total > MAX_POSITIONS:
        raise NoBestPlay(f"it has {size.total:.2g} positions, and the limit is {MAX_POSITIONS:.0e}")
    return size


def check_memory(needed: int, positions: str) -> None:
    """Refuse what cannot fit, and say what a large solve will take."""
    need = f"its {positions} need {needed / 1e9:.1f} GB of memory"
    if needed > (free := free_memory()):
        raise NoBestPlay(f"{need}, and {free / 1e9:.1f} GB are free")
    if needed > _LARGE_BYTES:
        logging.getLogger(__name__).warning("Solving the board: %s.", need)


def check_position(board: Board, tokens: Any, seat: Any, roll: Any = None) -> Position:
    """The state with tokens on these squares, after the mover's roll if it is given."""
    game, count = cast(TokenGame, game_of(board, 2)), board.rules.tokens
    if (seat := whole(seat)) not in (0, 1):
        raise InputError(f"there is no seat {seat}; give 0 or 1")
    if np.array(tokens, object).shape != (2, count):
        fix = f"give {count} squares for each of two seats, with {board.winning_square} for home"
        raise InputError(f"{shown(tokens)} is not a position; {fix}")
    sides = []
    for owner, written in enumerate(tokens):
        path, squares = board.path(owner), list(map(whole, written))
        if off := [square for square in squares if square not in path]:
            raise InputError(f"square {off[0]} is not on the path of seat {owner}; use one that is")
        if set(squares) == {board.winning_square}:
            raise InputError(f"seat {owner} has already won; take a token back from home")
        sides.append(tuple(sorted(map(path.index, squares))))
    columns = {each.roll: index for index, each in enumerate(game.columns)}  # no special throw
    if roll is not None and (roll := whole(roll)) not in columns:
        raise InputError(f"the die cannot roll {roll}; give one of {shown(list(columns))}")
    return Position(tuple(sides), (0, 0), seat, column=columns.get(roll))


class TokenChoices:
    """Best play for two seats. Each chance is proved to be within `error` of the truth.

    A position is each seat's `tokens` by their squares, and the `seat` that is to move.
    """

    def __init__(self, board: Board, error: float = ERROR, threads: int = 1) -> None:
        self.board, self._game = board, cast(TokenGame, game_of(board, 2))
        try:
            self._layers: Layers | None = solved_layers(board, error, threads)
            self.error = self._layers.errors[FIRST_LAYER] / 2
        except Unproved:
            if not self._game.max_states:
                raise
            self._layers, self._explored = None, solve_game(self._game, error)
            self.error = self._explored.error
        self.seat_wins = self.chances(cast(Position, self._game.start))
        self.nobody_wins = 0.0 if self._layers else self._explored.nobody_wins

    def __repr__(self) -> str:
        chances = ", ".join(f"{chance:.9f}" for chance in self.seat_wins)
        return f"<Best play: seats win {chances}, each within {self.error:.1e}>"

    @property
    def positions(self) -> int:
        """Those in which the game goes on; from the mover's side, if both have the same game."""
        return self._layers.positions if self._layers else len(self._explored.policy)

    def chance(self, tokens: Any, seat: int = 0) -> float:
        """The mover's chance before it rolls."""
        now = check_position(self.board, tokens, seat)
        return float(self.chances(now)[now.seat])

    def options(self, tokens: Any, seat: int = 0, *, roll: int) -> dict[int, float]:
        """The mover's chance after a move from each square that it can leave with this roll."""
        now = check_position(self.board, tokens, seat, whole(roll))
        self.chances(now._replace(column=None))  # which refuses what no game comes to
        return {
            square: float(sum(chance * self.chances(after)[now.seat] for chance, after, _ in ways))
            for square, ways in cast(Any, self._game.moves(now)).items()
        }

    def chances(self, now: Position) -> Any:
        """By seat."""
        if (winner := self._game.winner(now)) is not None:
            return np.eye(2)[winner]
        if not self._layers and now in self._explored.policy:
            return self._explored.chances(now)
        if self._layers and (number := self._number(self._layers, now)) != NONE:
            margin = self._layers.values[number] * (1 - 2 * now.seat)
            return np.clip([(1 + margin) / 2, (1 - margin) / 2], 0, 1)
        squares = list(map(list, self._game.seen(now).tokens))
        fix = "check that each token may rest on its square, and share it if it does"
        raise InputError(f"no game comes to {squares}; {fix}")

    def _number(self, layers: Layers, now: Position) -> int:
        phases = [IN_A_ROW + missed if missed else 0 for missed in now.misses]
        phases[now.seat] += now.in_a_row
        sides = [side_of(layers.ranks, now.steps[s], s, phases[s]) for s in (0, 1)]
        if (
            NONE in sides
            or layers.ranks.within[layers.ranks.kind[max(sides)], min(sides)] == ABSENT
        ):
            return NONE
        return int(cast(Any, number_of).py_func(layers.ranks, sides[now.seat], sides[1 - now.seat]))
