"""The true figures of a board, by the solvers and with none of the search's shortcuts.

Only races of three or more players who meet are simulated, as their joint chain is too large
to solve for board after board.
"""

import math
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from ladderlab.analysis.excitement import two_player_race
from ladderlab.analysis.races import analyse_race
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import NORMAL_MARGIN, Estimate
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import in_minutes
from ladderlab.boards.special import Effects
from ladderlab.design.brief import Brief
from ladderlab.design.goals import Goal, Quantity, penalty
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.durations import UNKNOWN, Duration, Race, Wait
from ladderlab.exact.excitement import TwoPlayerRace
from ladderlab.exact.independent_race import race_apart
from ladderlab.exact.race_chain import NotSolved

MAX_EXACT_STATES = 250_000
_FEWEST_RACES = 200
_TURNS_UNTIL_RESCUE = 3


class Effort(NamedTuple):
    """For a race that has to be simulated: about how many turns to play, and with what seed."""

    turns: float
    seed: int


GLANCE, RANKING, REPORT = Effort(2e6, 0), Effort(2e7, 1), Effort(1e8, 2)
"""What is reported comes from fresh races, as those that chose a board would flatter it."""


class Measurement(NamedTuple):
    """A quantity's value for so many players; infinite where the game is too long to tell."""

    value: float
    players: int
    estimate: Estimate | None = None
    """Its interval, if it is simulated."""

    def terms(self, goal: Goal, rounding: float) -> tuple[float, float]:
        """As `penalty`. A simulated value counts as the worse end of its interval."""
        ends = (self.estimate.low, self.estimate.high) if self.estimate else (self.value,)
        if not all(map(math.isfinite, ends)):
            return math.inf, math.inf
        return max(penalty(goal, end, rounding) for end in ends)


def played_alone(board: Board) -> Board:
    """The board with missed turns in place of any rescue, which a lone token never gets."""
    if not board.has_rescue:
        return board

    def alone(effects: Effects) -> Any:
        missed = {"hold": None, "miss_turns": _TURNS_UNTIL_RESCUE}
        return effects.model_copy(update=missed) if effects.hold == "rescue" else effects

    special = {square: alone(effects) for square, effects in board.special.items()}
    cards = {name: tuple(map(alone, deck)) for name, deck in board.cards.items()}
    return replace(board, special=special, cards=cards)


class Quantities:
    """One board's figures, each worked out when it is first asked for."""

    def __init__(self, brief: Brief, board: Board, effort: Effort = RANKING) -> None:
        self._brief, self._effort, self.exact = brief, effort, analyse(board)
        self.race = cache(self._race)

    @cached_property
    def alone(self) -> Analysis:
        board = self.exact.board
        return analyse(played_alone(board)) if board.has_rescue else self.exact

    def worst(self, goal: Goal) -> Measurement:
        """The measurement for the number of players that suits a goal least."""
        each = [self.of(goal.quantity, n) for n in self._brief.players_for(goal.quantity)]
        return max(each, key=lambda one: (one.terms(goal, 0.0), goal.pressure(one.value)))

    def of(self, what: Quantity, players: int) -> Measurement:
        if what.is_excitement:
            return Measurement(self._of_two(what.name), players)
        if what.in_minutes:
            rolls, pace = self._rolls(what.share, players), self._brief.seconds_per_turn
            estimate = rolls.estimate and rolls.estimate.scaled(in_minutes(1, pace))
            return Measurement(in_minutes(rolls.value, pace), players, estimate)
        if what.share:
            return Measurement(self.exact.quick_quantile(what.share) or math.inf, players)
        if what.name != "seat_gap":
            return Measurement(float(getattr(self.exact, what.name)), players)
        if (race := self.race(players)) is None or math.isnan(race.seat_gap):
            return Measurement(math.inf, players)
        return Measurement(race.seat_gap, players, race.estimates.get("seat_gap"))

    @cached_property
    def _race_of_two(self) -> TwoPlayerRace:
        return two_player_race(self.exact)

    @property
    def _two_always_finish(self) -> bool:
        try:
            return bool(self._race_of_two.chain.can_be_won.all())
        except NotSolved:
            return False

    def _of_two(self, name: str) -> float:
        try:
            value = getattr(self._race_of_two, name)
        except NotSolved:
            return math.inf
        return math.inf if math.isnan(value) else value

    def _rolls(self, share: float, players: int) -> Measurement:
        """All players' rolls until one wins: their mean, or the quantile for a `share`."""
        if players == 2 and not share and self.exact.board.tokens_meet and self._two_always_finish:
            return Measurement(self._of_two("mean_rolls"), players)  # quicker than the whole race
        rolls = race.rolls if (race := self.race(players)) else UNKNOWN
        value = rolls.quantile(share) if share else rolls.mean
        if not (value and 0 < value < math.inf):
            return Measurement(math.inf, players)
        return Measurement(value, players, _estimate(rolls, share))

    def _race(self, players: int) -> Race | None:
        """None if races do not end."""
        if players == 1 or not self.exact.board.tokens_meet:
            return race_apart(self.exact, self.exact.board.rules.starts_for(players))
        races = max(round(self._effort.turns / players / self.alone.mean, -2), _FEWEST_RACES)
        return _race_in_company(self.exact.board, players, int(races), self._effort.seed)


@lru_cache(maxsize=32)
def _race_in_company(board: Board, players: int, games: int, seed: int) -> Race | None:
    exact_states = MAX_EXACT_STATES if players == 2 else MAX_EXACT_STATES // 10
    try:
        return analyse_race(board, players, exact_states=exact_states, games=games, seed=seed)
    except InputError:
        return None


def _estimate(rolls: Wait, share: float) -> Estimate | None:
    if not (isinstance(rolls, Duration) and (races := rolls.games)):
        return None
    if not share:
        return Estimate.of_mean(rolls.mean, rolls.std, races, of="races")
    spread = NORMAL_MARGIN * math.sqrt(share * (1 - share) / races)
    value, low, high = (rolls.quantile(share + side * spread) or math.inf for side in (0, -1, 1))
    return Estimate(value, low, high, races, of="races")
