"""Best play for two seats with several tokens, layer by layer, with a proved error."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ladderlab.base.memory import free_memory
from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.boards.paths import MAX_POSITIONS, LayerName, layers_after, solve_size
from ladderlab.exact.choices.games import ERROR
from ladderlab.exact.choices.ranked import RankedLayer
from ladderlab.exact.layers import solve_layer
from ladderlab.exact.race_chain import TooSlow
from ladderlab.game.policies import NoBestPlay
from ladderlab.game.ranks import rank_positions
from ladderlab.game.tokens import compile_tokens

FIRST_LAYER = 0, 0
_LARGE_BYTES = 500_000_000


class Unproved(NoBestPlay):
    """Players can stall, or be stuck, for ever. Only the solver of explored games allows for it."""


class Layers:
    """The `values` of all positions by their `ranks`: the mover's chance less the other's.

    `errors` has a bound for each finished layer. The others take no memory yet.
    """

    def __init__(self, board: Board, error: float = ERROR) -> None:
        self.board, self._tokens = board, board.rules.tokens
        self.ranks, self.spans = rank_positions(board)
        self.values = np.zeros(max(span.stop for span in self.spans.values()))
        self.errors: dict[LayerName, float] = {}
        # A chance has half a value's error, and a game passes through 2 * tokens - 1 layers.
        self._allowed = 2 * error / (2 * self._tokens - 1)
        for home in range(self._tokens + 1):
            self.values[self.spans.pop((self._tokens, home))] = -1  # the other has just won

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
    compile_tokens(board, 2)  # which checks that it has two seats
    if (size := solve_size(board)).total > MAX_POSITIONS:
        raise NoBestPlay(f"it has {size.total:.2g} positions, and the limit is {MAX_POSITIONS:.0e}")
    check_memory(size.bytes, f"{size.total:,} positions")
    try:
        latest[board] = layers = Layers(board, error).solve(threads=threads)
    except Unproved as refusal:
        latest[board] = Unproved(refusal.why)
        raise
    return layers


def check_memory(needed: int, positions: str) -> None:
    """Refuse what cannot fit, and say what a large solve will take."""
    need = f"its {positions} need {needed / 1e9:.1f} GB of memory"
    if needed > (free := free_memory()):
        raise NoBestPlay(f"{need}, and {free / 1e9:.1f} GB are free")
    if needed > _LARGE_BYTES:
        logging.getLogger(__name__).warning("Solving the board: %s.", need)
