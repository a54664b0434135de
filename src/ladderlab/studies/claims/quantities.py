"""The quantities that a claim can name. `spec.QUANTITIES` lists them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import entr

from ladderlab.analysis.races import analyse_race
from ladderlab.analysis.ranking import RANKED_DECIMALS
from ladderlab.analysis.sweep import sweep_jumps
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.game.board_games import is_game
from ladderlab.game.compiler import compile_moves
from ladderlab.game.exploring import explored
from ladderlab.game.games import Game
from ladderlab.game.table import Floats
from ladderlab.studies.campaigns.pairs import crowding
from ladderlab.studies.claims.spec import MODEL_QUANTITIES

_PEAKS_LISTED = 3


@dataclass(frozen=True)
class Computed:
    """`spread` is the deviation of one game; `distribution` that of a value which is random."""

    value: float | Fraction | None
    evidence: str = ""
    spread: float = math.nan
    distribution: Floats | None = None
    estimate: Estimate | None = None
    """The value with its interval, if it had to be simulated."""


class Quantities:
    """One method for each quantity; any other is the attribute of the exact analysis."""

    def __init__(self, game: Board | Game) -> None:
        self._game = game

    @cached_property
    def exact(self) -> Any:
        """One player's games, under best play if there are choices."""
        if isinstance(self._game, Game) and self._game.seats > 1:
            raise InputError("a game of several seats has only the quantities of races")
        return analyse(solve_choices(self._game, 1).game if is_game(self._game) else self._game)

    def find(self, name: str, arguments: list[float]) -> Computed:
        if is_game(self._game) and name not in (*MODEL_QUANTITIES, "positions"):
            raise InputError(f"a board with choices has no one {name}")
        found = (
            getattr(self, name)(*arguments) if hasattr(self, name) else getattr(self.exact, name)
        )
        return found if isinstance(found, Computed) else Computed(found)

    # Length

    def mean(self) -> Computed:
        return Computed(self.exact.mean, spread=self.exact.std)

    def mean_fraction(self) -> Fraction | None:
        return self.exact.fractions[0] if self.exact.fractions else None

    def median(self) -> Computed:
        return self.quantile(50)

    def mode(self) -> Computed:
        pmf = self.exact.pmf
        peaks = np.flatnonzero((pmf > np.append(0, pmf[:-1])) & (pmf >= np.append(pmf[1:], 0)))
        highest = sorted(peaks.tolist(), key=lambda turns: -pmf[turns])[:_PEAKS_LISTED]
        listed = ", ".join(f"{turns} turns ({pmf[turns]:.3%})" for turns in highest)
        return Computed(self.exact.mode, f"The highest peaks: {listed}." * (len(highest) > 1))

    def quantile(self, percent: float) -> Computed:
        if (length := self.exact.quantile(percent / 100)) is None:
            return Computed(None)
        before, by = (self.chance_of_length(0, turns) for turns in (length - 1, length))
        evidence = f"{before:.3%} of games are over by turn {length - 1}, and {by:.3%} by {length}."
        return Computed(length, evidence if length < len(self.exact.pmf) else "")

    def chance_of_length(self, shortest: int, longest: int) -> float:
        return float(self._pmf_to(longest)[shortest:].sum())

    def chance_of_at_least(self, length: int) -> float:
        later = self.exact.tail + self.exact.trap_probability  # added, so that its digits last
        self._pmf_to(length - 1)
        return float(self.exact.pmf[length:].sum()) + later

    def truncated_sum(self, longest: int) -> float:
        pmf = self._pmf_to(longest)
        return float(pmf @ np.arange(len(pmf)))

    def mean_within(self, longest: int) -> float:
        return self.truncated_sum(longest) / (self.chance_of_length(0, longest) or math.nan)

    def longest_game(self, games: int) -> Computed:
        pmf = self._pmf_to(10**18)
        longer = np.append(np.cumsum(pmf[::-1])[::-1][1:], 0) + self.exact.tail
        longer += 1 - self.exact.win_probability
        with np.errstate(divide="ignore"):
            none_longer = np.exp(games * np.log1p(-np.minimum(longer, 1)))
        typical = int(np.searchsorted(none_longer, 0.5))
        return Computed(typical if typical < len(pmf) else None, distribution=none_longer)

    def shortest_games(self) -> int:
        return self.exact.shortest.ways if self.exact.shortest else 0

    def _pmf_to(self, longest: int) -> Floats:
        if longest >= len(self.exact.pmf) and self.exact.tail > 1e-12:
            raise InputError("games on this board are too long to follow to their end")
        return self.exact.pmf[: longest + 1]

    # Races

    def race_rounds(self, players: int) -> Computed:
        race = self._race(players)
        return _of_race(race.rounds.mean, race.rounds.std, race.estimates.get("mean_rounds"))

    def race_turns(self, players: int) -> Computed:
        race = self._race(players)
        return _of_race(race.turns.mean, race.turns.std, race.estimates.get("mean_turns"))

    def race_turns_quantile(self, players: int, percent: float) -> Computed:
        race = self._race(players)
        share = percent / 100
        estimate = race.turns.estimate(share) if race.games else None
        return _of_race(race.turns.quantile(share), math.nan, estimate)

    def first_seat_wins(self, players: int) -> Computed:
        if players == 2 and self._has_tokens():
            best = solve_choices(self._game, players)
            return Computed(
                best.seat_wins[0], f"Under best play, proved to within {best.error:.1e}."
            )
        race = self._race(players)
        found = _chance_in(race, float(race.seat_wins[0]), "first_seat_wins")
        if not race.nobody_wins:
            return found
        played = race.estimates.get("nobody_wins")
        draws = played.text(percent=True) if played else f"{100 * race.nobody_wins:.4g}%"
        return replace(found, evidence=f"Nobody wins {draws} of races. {found.evidence}".strip())

    def nobody_wins(self, players: int) -> Computed:
        race = self._race(players)
        return _chance_in(race, race.nobody_wins, "nobody_wins")

    def positions(self) -> Computed:
        if not (isinstance(self._game, Board) and self._has_tokens()):
            raise InputError("only a board of several tokens has its positions counted")
        from ladderlab.exact.choices.tokens import Layers, checked_size  # Numba is slow to import

        checked_size(self._game)
        layers = Layers(self._game)
        return Computed(layers.positions + layers.ended, f"The game is over in {layers.ended:,}.")

    def _has_tokens(self) -> bool:
        return isinstance(self._game, Board) and self._game.several_tokens

    def _race(self, players: int) -> Race:
        game = self._game
        if not isinstance(game, Game) or game.seats > 1 or players == 1:
            return analyse_race(game, players)
        if explored(game).has_choices:
            raise InputError("best play alone is not best play in a race")
        return analyse_race(self.exact.model, players)


def _chance_in(race: Race, chance: float, name: str) -> Computed:
    return _of_race(chance, math.sqrt(max(chance * (1 - chance), 0)), race.estimates.get(name))


def _of_race(value: float | None, spread: float, estimate: Estimate | None) -> Computed:
    if not estimate or value is None:
        return Computed(value, spread=spread)
    if math.isinf(value):
        return Computed(value, "Some simulated races had no winner.")
    return Computed(value, estimate.note, spread, estimate=estimate)


# The quantities that only a board has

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
        most = found.loc[found.delta_mean.abs().round(RANKED_DECIMALS).idxmax()]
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
