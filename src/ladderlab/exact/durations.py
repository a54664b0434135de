"""How long a race takes, and how it ends.

A length's distribution is stored as far as it was followed. Once each round ends the same share h
of the races left, the rest is geometric, and only its chance, mean and variance are kept.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from ladderlab.base.display import Drawn
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.boards.rolls import checked_seconds, in_minutes
from ladderlab.exact import lengths
from ladderlab.game.table import Floats

COMPLETE = 1e-12
"""A distribution whose tail is smaller than this is good for moments."""
MAX_STORED_ROUNDS = 20_000
"""A longer distribution is cut where it has become geometric, and the rest is summed."""
SETTLED = 1e-10
"""A chance of ending that changes by less than this share of itself counts as constant."""
_SUMMED_STEPS = 50_000
"""Terms of a tail added one by one. Past these it is smooth enough to integrate, to 1e-11."""
_NODES_PER_DOUBLING = 24


class Tail(NamedTuple):
    """The part of a distribution that is summed and not stored."""

    chance: float
    mean: float
    variance: float
    over_by: Callable[[int], float] | None = None
    """The whole distribution's chance of at most n, for an n in the tail."""

    @classmethod
    def of(
        cls, values: Floats, chances: Floats, over_by: Callable[[int], float] | None = None
    ) -> "Tail":
        if not (chance := float(chances.sum())):
            return cls(0.0, 0.0, 0.0)
        mean = float((values * chances).sum() / chance)
        return cls(chance, mean, float(((values - mean) ** 2 * chances).sum() / chance), over_by)


def tail_steps(slowest_rate: float) -> tuple[Floats, Floats]:
    """Steps from 0 and their weights, for summing anything that decays at least at this rate."""
    doublings = max(math.ceil(math.log2(64 / slowest_rate / _SUMMED_STEPS)), 0)  # to exp(-64)
    edges = (_SUMMED_STEPS - 0.5) * 2.0 ** np.arange(doublings)[:, None]
    nodes, weights = np.polynomial.legendre.leggauss(_NODES_PER_DOUBLING)
    steps = np.append(np.arange(_SUMMED_STEPS, dtype=float), edges * (3 + nodes) / 2)
    return steps, np.append(np.ones(_SUMMED_STEPS), edges * weights / 2)


@dataclass(frozen=True, eq=False, repr=False)
class Duration:
    """How long something takes: `pmf[n]` is the chance of n, and `tail` sums any longer.

    `certain` says that it always happens, and `complete` that the two hold all of it that does.
    """

    pmf: Floats
    certain: bool = True
    complete: bool = True
    tail: Tail | None = None
    games: int = 0
    """How many races were played, if the chances are their shares."""
    cut: bool = False
    """Whether a turn cap stopped some of them."""

    def __repr__(self) -> str:
        if not (self.complete and self.chance):
            return f"<Duration: {self.why_no_mean}>"
        mean = f"{self.mean_if_finished:.6g}"
        if self.games:
            mean = str(self.estimate())
        return f"<Duration: mean {mean}{'' if self.certain else ' if it ends'}>"

    @property
    def why_no_mean(self) -> str:
        """Why `mean_if_finished` is NaN, if it is."""
        if not self.complete:
            return "could not be followed to its end"
        return "" if self.chance else "ended in no race" if self.games else "never ends"

    @property
    def chance(self) -> float:
        """The chance that it happens at all."""
        return float(self.pmf.sum()) + (self.tail.chance if self.tail else 0)

    @property
    def mean(self) -> float:
        return self.mean_if_finished if self.certain else math.inf

    @property
    def std(self) -> float:
        return self.std_if_finished if self.certain else math.inf

    @property
    def mean_if_finished(self) -> float:
        later = self.tail.mean if self.tail else 0
        return self._average(np.arange(len(self.pmf), dtype=float), later)

    @property
    def std_if_finished(self) -> float:
        mean = self.mean_if_finished
        later = self.tail.variance + (self.tail.mean - mean) ** 2 if self.tail else 0
        return math.sqrt(self._average((np.arange(len(self.pmf)) - mean) ** 2, later))

    def quantile(self, share: float) -> int | None:
        """The least n that this share of all races do not pass."""
        found = lengths.quantile(self.pmf, share)
        if found is None and self.tail and self.tail.over_by and share < self.chance:
            return bisect_left(range(2**62), share, len(self.pmf), key=self.tail.over_by)
        return found

    def estimate(self, share: float | None = None) -> Estimate:
        """Of races that were played: `mean_if_finished` or a quantile, with its interval."""
        counts = np.rint(self.pmf * self.games)
        if share is None:
            return replace(Estimate.of_histogram(counts, of="races"), cut=self.cut)
        return replace(Estimate.of_quantile(counts, self.games, share, of="races"), cut=self.cut)

    def _average(self, values: Floats, in_tail: float) -> float:
        if not (self.complete and self.chance):
            return math.nan
        return float(
            (self.pmf @ values + in_tail * (self.tail.chance if self.tail else 0)) / self.chance
        )


@dataclass(frozen=True, eq=False)
class Timing:
    """When something happens in a race: `stored[round, seat]` is its chance on each turn.

    With a `hazard`, the rounds after those fade at least that fast. `later(steps)` gives them, from
    step 0, and `over_by(n)` is the whole chance of at most n turns.
    """

    stored: Floats
    certain: bool
    complete: bool = True
    hazard: float = 0.0
    later: Callable[[Floats], Floats] | None = None
    over_by: Callable[[int], float] | None = None

    @cached_property
    def _tail(self) -> tuple[Floats, Floats]:
        """The rounds, from 0, that sum the tail, and each seat's weighted chance in them."""
        if not (self.hazard and self.later):
            return np.zeros(0), self.stored[:0]
        steps, weights = tail_steps(self.hazard)
        return len(self.stored) + steps, self.later(steps) * weights[:, None]

    @property
    def by_seat(self) -> Floats:
        return np.minimum(self.stored.sum(axis=0) + self._tail[1].sum(axis=0), 1)

    @property
    def turns(self) -> Duration:
        (rounds, chances), players = self._tail, self.stored.shape[1]
        turns = rounds[:, None] * players + np.arange(1, players + 1)
        tail = Tail.of(turns, chances, self.over_by) if self.hazard else None
        return Duration(np.append(0, self.stored), self.certain, self.complete, tail)

    @property
    def rounds(self) -> Duration:
        rounds, chances = self._tail
        over_by = partial(_over_by_round, self.over_by, self.stored.shape[1])
        tail = Tail.of(rounds + 1, chances.sum(axis=1), over_by) if self.hazard else None
        return Duration(np.append(0, self.stored.sum(axis=1)), self.certain, self.complete, tail)


def _over_by_round(by_turn: Any, players: int, rounds: int) -> float:
    return by_turn(rounds * players)


class Wait(Protocol):
    """The part of a `Duration` that needs no stored distribution."""

    @property
    def mean(self) -> float: ...

    @property
    def mean_if_finished(self) -> float: ...

    def quantile(self, share: float) -> int | None: ...


DURATIONS = ("rounds", "turns", "rounds_to_end", "turns_to_end")
NEVER = Duration(np.zeros(1), certain=False)
UNKNOWN = Duration(np.zeros(1), complete=False)
NOT_COUNTED = Duration(np.zeros(1), complete=False)
"""What has no meaning in a game, such as its rounds."""


@dataclass(frozen=True, eq=False, repr=False)
class Race(Drawn):
    """A race of several players, who take turns by seat.

    `rounds` and `turns` run until someone wins, and `rounds_to_end` and `turns_to_end` until
    everyone has finished. Turns are those of all players together, and so are `rolls` and
    `rolls_to_end`, which are worked out when they are first asked for.

    A `Game`, or a board with choices, stops at its first win. A draw that `winner` declares ends
    its `turns` too, and only a board has rounds.
    """

    method: Literal["exact", "simulated"]
    seat_wins: Floats
    rounds: Duration
    turns: Duration
    rounds_to_end: Duration
    turns_to_end: Duration
    nobody_wins: float = 0.0
    """The chance of a draw. A race that was `capped` is not one."""
    turns_to_draw: Duration = NEVER
    """The turns until nobody can win any more."""
    games: int | None = None
    """How many races were played; None if the answer is exact."""
    capped: int = 0
    """How many of those were stopped at a turn cap with no winner yet, which cuts every figure."""
    unsolved: str = ""
    """Why it was simulated."""
    storage: str = ""
    """How its chain was held, if it was solved: "product", "sparse" or "dense"."""
    policies: tuple[str, ...] = ()
    """By seat, if the players had choices."""
    _count_rolls: Callable[[], tuple[Wait, Wait]] | None = None
    """None if every turn is one roll."""

    def __repr__(self) -> str:
        chances, nobody = [f"{chance:.2%}" for chance in self.seat_wins], f"{self.nobody_wins:.2%}"
        how, turns = str(self.method), f"{self.turns.mean_if_finished:.6g}"
        if found := self.estimates:
            how = f"simulated, {self.games:,} races, 95% intervals"
            chances = [seat.text(percent=True) for seat in self.seat_estimates]
            nobody, turns = found["nobody_wins"].text(percent=True), found["mean_turns"].text()
        seats = ", ".join(chances[:6]) + ", ..." * (len(chances) > 6)
        draws = f", nobody {nobody}" if self.nobody_wins else ""
        to_win = (
            f"; {turns} turns{' to a win' * (not self._ends_drawn)}" if self.turns.chance else ""
        )
        return f"<Race of {len(chances)} ({how}): seats win {seats}{draws}{to_win}>"

    @property
    def _ends_drawn(self) -> bool:
        """Whether `turns` counts games that end with no winner."""
        return self.turns.chance > self.seat_wins.sum() + COMPLETE

    @property
    def note(self) -> str:
        """Why the race was simulated, if it was, and why any mean is NaN."""
        waits = {"a win": self.turns, "everyone to finish": self.rounds_to_end}
        if self.turns_to_end.why_no_mean:
            waits["everyone to finish"] = self.turns_to_end
        if not (self.turns_to_draw.complete or self.games):
            waits["a draw"] = self.turns_to_draw
        whys = ((what, wait.why_no_mean) for what, wait in waits.items() if wait is not NOT_COUNTED)
        notes = [f"The wait for {what} {why}." for what, why in whys if why]
        return " ".join([f"Not solved, as {self.unsolved}."] * bool(self.unsolved) + notes)

    @cached_property
    def _rolls(self) -> tuple[Wait, Wait]:
        return self._count_rolls() if self._count_rolls else (self.turns, self.turns_to_end)

    @property
    def rolls(self) -> Wait:
        return self._rolls[0]

    @property
    def rolls_to_end(self) -> Wait:
        return self._rolls[1]

    def minutes(
        self,
        seconds_per_turn: float = 10,
        share: float | None = None,
        to_end: bool = False,
    ) -> float:
        """The mean time of the races that are won, at so many seconds for each roll.

        With a `share`, the time within which that share of all races are won. With `to_end`, the
        time until everyone has finished. NaN if there is none.
        """
        if not (share is None or 0 < share < 1):
            raise InputError(f"cannot take the quantile {share}; give a share between 0 and 1")
        wait = self._rolls[to_end]
        rolls = wait.mean_if_finished if share is None else wait.quantile(share)
        return in_minutes(math.nan if rolls is None else rolls, checked_seconds(seconds_per_turn))

    def minutes_estimate(
        self,
        seconds_per_turn: float = 10,
        share: float | None = None,
        to_end: bool = False,
    ) -> Estimate | None:
        """`minutes` with its interval; None if the race is exact."""
        wait = self._rolls[to_end]
        if not (isinstance(wait, Duration) and wait.games):
            return None
        return wait.estimate(share).scaled(in_minutes(1, checked_seconds(seconds_per_turn)))

    @property
    def seat_estimates(self) -> list[Estimate]:
        """`seat_wins` with intervals. It is empty if the race is exact."""
        return [self._share(chance) for chance in self.seat_wins] if self.games else []

    @property
    def estimates(self) -> dict[str, Estimate]:
        """The other figures with intervals, such as `mean_turns`. It is empty if the race is exact.

        A mean or deviation is over the races in which that duration came to an end.
        """
        if not self.games:
            return {}
        found = {
            "first_seat_wins": self._share(self.seat_wins[0]),
            "win_probability": self._share(self.seat_wins.sum()),
            "nobody_wins": self._share(self.nobody_wins),
            "seat_gap": Estimate.of_range(self.seat_wins, self.games, of="races"),
        }
        for name in DURATIONS:
            counts = np.rint(getattr(self, name).pmf * self.games)
            found[f"mean_{name}"] = Estimate.of_histogram(counts, of="races")
            found[f"std_{name}"] = Estimate.of_spread(counts, of="races")
        found["p90_turns"] = self.turns.estimate(0.9)
        return {name: replace(each, cut=self.capped > 0) for name, each in found.items()}

    def _share(self, chance: float) -> Estimate:
        games = self.games or 0
        return Estimate.of_share(round(chance * games), games, of="races", cut=self.capped > 0)

    @property
    def seat_gap(self) -> float:
        """The likeliest seat's chance less the unlikeliest's."""
        return float(np.ptp(self.seat_wins))

    @property
    def mean_rounds(self) -> float:
        return self.rounds.mean

    @property
    def mean_turns(self) -> float:
        return self.turns.mean

    @property
    def mean_turns_played(self) -> float:
        """The mean turns until someone wins or nobody can. Unlike `mean_turns`, it allows draws."""
        if self.turns.certain or not self.nobody_wins:
            return self.turns.mean_if_finished
        drawn = self.turns_to_draw.chance * self.turns_to_draw.mean_if_finished
        return drawn + (self.turns.chance * self.turns.mean_if_finished if self.turns.chance else 0)
