"""What a number of simulated games or races came to."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate, student_margin
from ladderlab.base.fields import shown

Counts = NDArray[np.int64]


@dataclass(frozen=True, eq=False, repr=False)
class Run(Drawn):
    """Totals over one-player games. Runs on the same board merge with `+`."""

    counts: Counts
    """`counts[n]` is the number of games that finished in n turns; it ends at the longest."""
    capped: int
    """Games that did not finish: the `trapped` ones, and those `cut` at a turn cap."""
    trapped: int
    """Games stopped on entering a state from which the board cannot be finished."""
    jump_uses: dict[int, int]
    """Uses of each jump, by its start, in all games whether or not they finished."""
    rolls: int
    """Rolls in all games, whether or not they finished."""
    method: str = "rolls"
    """How the games were played: "rolls" or "multinomial"."""

    @property
    def games(self) -> int:
        return int(self.counts.sum()) + self.capped

    @property
    def cut(self) -> int:
        """Games that a turn cap stopped. With any, every figure is that of games cut short."""
        return self.capped - self.trapped

    @property
    def mean(self) -> float:
        """The mean length of the games that finished, or nan if none did."""
        lengths = np.flatnonzero(self.counts)
        games = self.counts[lengths].astype(object)  # Python's integers cannot overflow
        return int(games @ lengths.astype(object)) / int(games.sum()) if len(games) else math.nan

    @property
    def std(self) -> float:
        """The sample standard deviation of the games that finished, or nan if under two did."""
        lengths, finished = np.flatnonzero(self.counts), self.games - self.capped
        squares = self.counts[lengths] @ (lengths - self.mean) ** 2
        return math.sqrt(squares / (finished - 1)) if finished > 1 else math.nan

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Student's confidence interval for `mean`, as (low, high)."""
        if not isinstance(level, int | float) or not 0 < level < 1:
            raise InputError(f"the level is {shown(level)}; give one between 0 and 1, such as 0.95")
        if (finished := self.games - self.capped) < 2:
            return math.nan, math.nan
        margin = student_margin(self.std, finished, level)
        return self.mean - margin, self.mean + margin

    @property
    def estimate(self) -> Estimate:
        """`mean` with its 95% interval."""
        mean = Estimate.of_mean(self.mean, self.std, self.games - self.capped, method=self.method)
        return replace(mean, cut=self.cut > 0)

    def __repr__(self) -> str:
        mean = f"mean {self.estimate.text()} turns (95%)"
        unfinished = f", {self.trapped:,} trapped" * bool(self.trapped)
        unfinished += f", {self.cut:,} cut at the turn cap" * bool(self.cut)
        method = " (multinomial method)" * (self.method == "multinomial")
        return f"<Run of {self.games:,} simulated games{method}: {mean}{unfinished}>"

    def __add__(self, other: "Run") -> "Run":
        if self.jump_uses.keys() != other.jump_uses.keys():
            raise ValueError("runs on boards with different jumps cannot be merged")
        if self.method != other.method:
            raise ValueError(f"runs by {self.method} and by {other.method} cannot be merged")
        return Run(
            merged(self.counts, other.counts),
            self.capped + other.capped,
            self.trapped + other.trapped,
            {start: uses + other.jump_uses[start] for start, uses in self.jump_uses.items()},
            self.rolls + other.rolls,
            self.method,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and all(
            np.array_equal(value, getattr(other, name)) for name, value in vars(self).items()
        )


HISTOGRAMS = ("first_rounds", "first_turns", "last_rounds", "last_turns", "seat_wins")


@dataclass(frozen=True, eq=False)
class RaceRun:
    """Totals over races. The first four fields are histograms, indexed by the value counted."""

    first_rounds: Counts
    """Rounds until someone wins."""
    first_turns: Counts
    """Turns by all players until someone wins."""
    last_rounds: Counts
    """Rounds until everyone has finished."""
    last_turns: Counts
    """Turns until everyone has finished; a player who has finished takes no more."""
    seat_wins: Counts
    games: int
    """The races played, which are fewer than were asked for if they used up their rolls."""
    capped: int
    """Races that were stopped with no winner yet. With any, every figure is cut."""
    unfollowed: int
    """Races that were stopped, won or not. With any, the wait for the last player is unknown."""
    first_rolls: Counts = field(default_factory=lambda: np.zeros(0, np.int64))
    """As `first_turns`. The vector kernel counts none, and the store keeps only several tokens'."""
    last_rolls: Counts = field(default_factory=lambda: np.zeros(0, np.int64))

    @property
    def no_winner(self) -> int:
        """Races that were `drawn` or `capped`."""
        return self.games - int(self.seat_wins.sum())

    @property
    def drawn(self) -> int:
        """Races that nobody could win any more."""
        return self.no_winner - self.capped

    @property
    def not_all_finished(self) -> int:
        """Races in which someone did not finish, including those with no winner."""
        return self.games - int(self.last_rounds.sum())

    def __add__(self, other: "RaceRun") -> "RaceRun":
        names = (*HISTOGRAMS, "first_rolls", "last_rolls")
        return RaceRun(
            **{name: merged(getattr(self, name), getattr(other, name)) for name in names},
            games=self.games + other.games,
            capped=self.capped + other.capped,
            unfollowed=self.unfollowed + other.unfollowed,
        )


def no_races(players: int) -> RaceRun:
    empty = np.zeros(0, np.int64)
    return RaceRun(empty, empty, empty, empty, np.zeros(players, np.int64), 0, 0, 0)


def merged(*histograms: Counts) -> Counts:
    """The sum of histograms that may differ in length."""
    total = np.zeros(max(map(len, histograms)), np.int64)
    for histogram in histograms:
        seen = np.flatnonzero(histogram)  # the long gaps between very long games stay untouched
        total[seen] += histogram[seen]
    return total


class Sums(NamedTuple):
    """Enough for the mean of the finished games. They are Python's integers, so never overflow."""

    games: int = 0
    finished: int = 0
    turns: int = 0
    squares: int = 0

    @classmethod
    def of(cls, run: Run) -> "Sums":
        lengths = run.counts.nonzero()[0]
        counts = list(zip(lengths.tolist(), run.counts[lengths].tolist(), strict=True))
        return cls(
            run.games, *(sum(n * length**power for length, n in counts) for power in range(3))
        )

    def plus(self, other: "Sums") -> "Sums":
        return Sums(*(own + more for own, more in zip(self, other, strict=True)))

    @property
    def estimate(self) -> Estimate:
        _, finished, turns, squares = self
        variance = (finished * squares - turns**2) / (finished * (finished - 1) or math.nan)
        return Estimate.of_mean(turns / (finished or math.nan), math.sqrt(variance), finished)


def milestones() -> Iterator[int]:
    """1, 2, 3, 5, 7, 10, 20, ...: about evenly spaced on a logarithmic axis."""
    return (step * 10**power for power in count() for step in (1, 2, 3, 5, 7))


def is_milestone(number: int) -> bool:
    return next(milestone for milestone in milestones() if milestone >= number) == number
