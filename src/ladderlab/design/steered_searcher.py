"""A compiled search for what the kernels do not know, such as capture or the time of extra rolls.

The kernels score a simpler game. Every so often the board in hand is solved under its true rules,
and each of their figures is scaled to agree with that.
"""

import math
from dataclasses import replace

from ladderlab.board.model import Board
from ladderlab.design.brief import Brief
from ladderlab.design.compiled_searcher import CompiledSearcher
from ladderlab.design.judging import losses
from ladderlab.design.kernels import Heat
from ladderlab.design.readings import GLANCE, Readings
from ladderlab.design.stretches import Stretch

_STAGES_BETWEEN_SOLVES = 8
_USUAL_TRIALS = 32
"""The boards that a usual polish solves under the true rules."""


class SteeredSearcher:
    def __init__(self, brief: Brief, inner: CompiledSearcher) -> None:
        self._brief, self._inner, self._stages = brief, inner, 0
        self.usual_iterations, self.polish_share = inner.usual_iterations, inner.polish_share

    @property
    def board(self) -> Board:
        return self._inner.board

    def go_to(self, board: Board) -> None:
        self._inner.go_to(board)

    def score(self, board: Board, rounding: float) -> tuple[float, float]:
        return self._inner.score(board, rounding)

    def anneal(self, steps: int, heat: Heat) -> Stretch:
        if self._stages % _STAGES_BETWEEN_SOLVES == 0:
            self._inner.agree_with(Readings(self._brief, self.board, GLANCE))
        self._stages += 1
        return self._inner.anneal(steps, heat)

    def polish(self, steps: int) -> Stretch:
        """The kernels suggest a change at a time, which is kept if it is truly better."""
        trials = math.ceil(_USUAL_TRIALS * steps / (self.polish_share * self.usual_iterations))
        best = Readings(self._brief, self.board)
        stretch = self._true_stretch(best)
        for _ in range(trials):
            self._inner.agree_with(best)
            suggested = self._inner.replace_a_jump(steps // trials)
            stretch = replace(stretch, scored=stretch.scored + suggested.scored)
            if self.board != best.exact.board:
                trial = Readings(self._brief, self.board)
                stretch = stretch.then(self._true_stretch(trial))
                best = trial if stretch.best == self.board else best
                self.go_to(stretch.best)
        return replace(stretch, loss=stretch.best_loss)

    def _true_stretch(self, readings: Readings) -> Stretch:
        loss = losses(self._brief, readings, None, 0.0)[0]
        return Stretch(loss, readings.exact.board, loss, 1, 0, 0)
