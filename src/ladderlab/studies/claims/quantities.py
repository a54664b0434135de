"""The quantities that a claim can name of any game. `spec.QUANTITIES` lists them all."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ladderlab.analysis.races import analyse_race
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.game.board_games import is_game
from ladderlab.game.exploring import explored
from ladderlab.game.games import Game
from ladderlab.game.table import Floats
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
