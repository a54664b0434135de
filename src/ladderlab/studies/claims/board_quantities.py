"""The quantities that only a board has."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import entr

from ladderlab.analysis.sweep import sweep_jumps
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.game.compiler import compile_moves
from ladderlab.studies.campaigns.pairs import crowding
from ladderlab.studies.claims.quantities import Computed, Quantities

_MAX_LISTED = 20


def _listed(what: str, jumps: Mapping[int, int]) -> str:
    pairs = ", ".join(f"{start} → {end}" for start, end in sorted(jumps.items()))
    return f"{what} are {pairs}." if 0 < len(jumps) <= _MAX_LISTED else ""


class BoardQuantities(Quantities):
    exact: Analysis

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.board = board

    def edge(self, square: int, opponent: int) -> float:
        """P(the first square finishes sooner) less P(the second does)."""
        own, other = (
            BoardQuantities(self.board.with_rules(start=s, starts=())) for s in (square, opponent)
        )
        return own._chance_sooner(other) - other._chance_sooner(own)

    def _chance_sooner(self, other: Quantities) -> float:
        pmf = self._pmf_to(10**18)
        others = np.pad(other._pmf_to(10**18), (0, len(pmf)))[: len(pmf)]
        return float(pmf @ (1 - np.cumsum(others)))

    # The board and its matrix

    def states(self) -> int:
        return self.board.squares + 1

    def reduced_states(self) -> int:
        return len(self.exact.resting_squares)

    def ladders(self) -> Computed:
        return Computed(len(self.board.ladders), _listed("The ladders", self.board.ladders))

    def snakes(self) -> Computed:
        return Computed(len(self.board.snakes), _listed("The snakes", self.board.snakes))

    def longest_snake(self) -> Computed:
        longest = max((start - end for start, end in self.board.snakes.items()), default=0)
        return Computed(longest, _listed("The snakes", self.board.snakes))

    def jump_starts_between(self, low: int, high: int) -> Computed:
        count = sum(low <= start <= high for start in self.board.jumps)
        return Computed(count, _listed("The jumps", self.board.jumps))

    def jump_uses(self, start: int) -> float | None:
        return self.exact.jump_uses.get(start)

    def least_used_ladder(self, rank: int) -> Computed:
        ladders = sorted(self.board.ladders, key=self.exact.jump_uses.__getitem__)
        if not 1 <= rank <= len(ladders):
            return Computed(None)
        start = ladders[rank - 1]
        return Computed(start, f"It is used {self.exact.jump_uses[start]:.4f} times a game.")

    def transition(self, start: int, end: int) -> float | None:
        on_board = max(start, end) <= self.board.squares
        return float(self.exact.transition_matrix[start, end]) if on_board else None

    def occupied_squares(self, turn: int) -> int:
        if turn > 1000:
            raise InputError("occupancy is followed for at most 1,000 turns")
        return int(np.count_nonzero(self.exact.occupancy(turn)[-1]))

    def most_uncertain_turn(self) -> int:
        return int(entr(self.exact.occupancy(200)).sum(axis=1).argmax())

    def square_after(self, *rolls: int) -> Computed:
        table = compile_moves(self.board)
        states = [table.start]
        for roll in rolls:
            while table.misses_turn[states[-1]] and table.next[states[-1], 0] != states[-1]:
                states[-1] = table.next[states[-1], 0]
            after = set(table.next[states[-1], np.equal(table.rolls, roll)].tolist())
            if len(after) != 1:
                raise InputError(
                    f"a roll of {roll} {'can end in several ways' if after else 'cannot be thrown'}"
                )
            states += after
        squares = table.square[states].tolist()
        return Computed(squares[-1], f"The token goes {', '.join(map(str, squares))}.")

    # Changes to the board

    def best_spinner(self, largest: int) -> int:
        sizes = range(1, max(largest, 1) + 1)
        return min(sizes, key=lambda size: analyse(self.board.with_rules(die=size)).mean)

    def best_spinner_mean(self, largest: int) -> float:
        return analyse(self.board.with_rules(die=self.best_spinner(largest))).mean

    def snakes_that_shorten(self) -> Computed:
        return self._paradoxes("snake", "snake_shortens")

    def ladders_that_lengthen(self) -> Computed:
        return self._paradoxes("ladder", "ladder_lengthens")

    def _paradoxes(self, kind: str, flag: str) -> Computed:
        added = self._sweep[(self._sweep.change == "add") & (self._sweep.kind == kind)]
        found = added[added[flag]]
        if found.empty:
            return Computed(0)
        most = found.loc[found.delta_mean.abs().idxmax()]
        strongest = f"{most.start} to {most.end} changes the mean by {most.delta_mean:+.3f}"
        return Computed(len(found), f"{len(found)} of {len(added):,} do; {strongest}.")

    @cached_property
    def _sweep(self) -> pd.DataFrame:
        return sweep_jumps(self.board)

    def crowding_effect(self) -> Computed:
        effect = crowding(self.board).set_index("in_run_up").mean_effect
        if not {0, 2} <= set(effect.index):
            return Computed(None)
        elsewhere = f"two elsewhere by {effect[0]:.2f}"
        crowded = f"Two short jumps in the longest ladder's run-up move the mean by {effect[2]:.2f}"
        share = "The computed value is the first, as a share of the mean."
        evidence = f"{crowded} turns on average, and {elsewhere}. {share}"
        return Computed(effect[2] / self.exact.mean, evidence)
