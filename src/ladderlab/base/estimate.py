"""A simulated number: its value, its interval, the games behind it, and how it is printed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

LEVEL = 0.95
NORMAL_MARGIN = 1.959963984540054
"""The standard errors on each side of a normal 95% interval."""
MARK = "≈"
"""It stands before every simulated number, and before no other."""
MAX_DECIMALS = 12
"""As many as an exact figure is shown with."""
_COUNTED = ("races", "mazes", "matches", "games", "boards")


@dataclass(frozen=True)
class Estimate:
    """A number from `games` games, with the ends of its 95% interval.

    An end that the games cannot bound is infinite. With no games, all three numbers are NaN.
    """

    value: float
    low: float
    high: float
    games: int
    method: str = "rolls"
    of: str = "games"
    """What was counted, in the plural: games, races, matches, or random boards or mazes."""
    cut: bool = False
    """Whether a turn cap stopped some of them, so that this is no figure of whole games."""

    @classmethod
    def of_mean(cls, mean: float, std: float, games: int, **how: Any) -> "Estimate":
        """A mean, from the sample's standard deviation."""
        margin = student_margin(std, games)
        return cls(float(mean), float(mean - margin), float(mean + margin), int(games), **how)

    @classmethod
    def of_values(cls, values: ArrayLike, **how: Any) -> "Estimate":
        """The mean of one value for each game."""
        sample = np.asarray(values, float)
        mean = sample.mean() if len(sample) else math.nan
        std = sample.std(ddof=1) if len(sample) > 1 else math.nan
        return cls.of_mean(mean, std, len(sample), **how)

    @classmethod
    def of_histogram(cls, counts: ArrayLike, **how: Any) -> "Estimate":
        """The mean of a whole number that took the value n in `counts[n]` games."""
        games, mean, variance, _ = _moments(counts)
        return cls.of_mean(mean, math.sqrt(variance), games, **how)

    @classmethod
    def of_spread(cls, counts: ArrayLike, **how: Any) -> "Estimate":
        """The standard deviation of the same. Its interval allows for a long tail."""
        games, _, variance, fourth = _moments(counts)
        std = math.sqrt(variance)
        if not variance > 0:
            return cls.of_mean(std, 0, games, **how)
        # The delta method, for the logarithm of the deviation.
        excess = max(fourth / variance**2 - (games - 3) / (games - 1), 0)
        stretch = math.exp(student_margin(math.sqrt(excess) / 2, games))
        return cls(std, std / stretch, std * stretch, games, **how)

    @classmethod
    def of_quantile(cls, counts: ArrayLike, games: int, share: float, **how: Any) -> "Estimate":
        """The least n that this share of the games do not pass; those not counted never ended."""
        over_by = np.cumsum(counts)
        spread = NORMAL_MARGIN * math.sqrt(games * share * (1 - share))
        ranks = games * share + np.array([0, -spread, spread + 1])
        found = np.searchsorted(over_by, ranks)
        value, low, high = (float(n) if n < len(over_by) else math.inf for n in found)
        return cls(value if value < math.inf else math.nan, low, high, int(games), **how)

    @classmethod
    def of_share(cls, hits: float, games: int, **how: Any) -> "Estimate":
        """Wilson's interval, which keeps its width when no game or every game is a hit."""
        if not games:
            return cls(math.nan, math.nan, math.nan, 0, **how)
        low, high = share_bounds(hits, games)
        return cls(float(hits / games), float(low), float(high), int(games), **how)

    @classmethod
    def of_range(cls, shares: ArrayLike, games: int, **how: Any) -> "Estimate":
        """The largest share less the smallest. Bonferroni's margin holds for every pair at once."""
        ranked = np.sort(shares)
        z = NormalDist().inv_cdf(1 - 0.025 / max(math.comb(len(ranked), 2), 1))
        gap, margin = (
            float(np.ptp(ranked)),
            z * math.sqrt(max(ranked[-2:].sum(), 1 / games) / games),
        )
        return cls(gap, max(gap - margin, 0.0), min(gap + margin, 1.0), int(games), **how)

    @classmethod
    def from_row(cls, row: Mapping[Any, Any], name: str) -> "Estimate | None":
        """What `columns` wrote, or None if the number is exact.

        The count is the row's `races` or `games`, unless the number has its own: `<name>_races`.
        Beside the count, `cut` says how many of them a turn cap stopped.
        """
        low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
        if not (_is_number(low) and _is_number(high)):
            return None
        counts = [prefix + noun for prefix in (f"{name}_", "") for noun in _COUNTED]
        count = next(column for column in counts if _is_number(row.get(column)))
        method = row.get("simulation_method") if count == "games" else None
        counted = count.rpartition("_")[2]
        cut = row.get(count.removesuffix(counted) + "cut", 0)
        return cls(
            float(row[name]),
            float(row[f"{name}_low"]),
            float(row[f"{name}_high"]),
            int(row[count]),
            method if isinstance(method, str) else "rolls",
            counted,
            _is_number(cut) and bool(cut),
        )

    def columns(self, name: str) -> dict[str, float]:
        """The plain number under its own name, and its interval beside it."""
        return {name: self.value} | self.bounds(name)

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2

    @property
    def standard_error(self) -> float:
        """That of a mean: the sample's deviation over the root of its size."""
        if self.games < 2:
            return math.nan
        return self.margin / student_margin(math.sqrt(self.games), self.games)

    def bounds(self, name: str) -> dict[str, float]:
        """The interval's columns alone."""
        return {f"{name}_low": self.low, f"{name}_high": self.high}

    def covers(self, exact: float) -> bool:
        return self.low <= exact <= self.high

    def scaled(self, factor: float) -> "Estimate":
        """The same in other units, by a factor above 0."""
        return replace(
            self, value=self.value * factor, low=self.low * factor, high=self.high * factor
        )

    @property
    def decimals(self) -> int:
        """The place of the margin's first digit, or of its second if the first is 1 or 2."""
        margin = self.margin
        if margin == math.inf:  # an interval that is open at one end is known by its other
            margin = min(self.value - self.low, self.high - self.value)
        if not 0 < margin < math.inf:  # games that never varied, or too few to tell
            return next((n for n in range(3) if round(self.value, n) == self.value), 3)
        return min(-math.floor(math.log10(margin / 3)), MAX_DECIMALS)

    def digits(
        self, percent: bool = False, signed: bool = False, most_decimals: int = MAX_DECIMALS
    ) -> tuple[str, str, str, str]:
        """The value, the ends and the margin, each to the last digit that the games support."""
        shown = self.scaled(100) if percent else self
        decimals, unit = min(shown.decimals, most_decimals), "%" * percent
        value, low, high = (
            _rounded(number, decimals, signed) + unit
            for number in (shown.value, shown.low, shown.high)
        )
        margin = max(shown.margin, 10**-decimals) if shown.margin else 0
        return value, low, high, _rounded(margin, decimals, False) + unit

    def text(
        self, percent: bool = False, signed: bool = False, most_decimals: int = MAX_DECIMALS
    ) -> str:
        """Marked, with its interval: `≈25.4% ± 0.4%`, or `≈0.0% (0.0% to 0.8%)` if lopsided."""
        if math.isnan(self.value):
            return "–"
        return self._marked(*self.digits(percent, signed, most_decimals)) + " (cut)" * self.cut

    def _marked(self, value: str, low: str, high: str, margin: str) -> str:
        if not math.isfinite(self.margin):
            if math.isnan(self.margin) or math.isinf(self.low) == math.isinf(self.high):
                return f"{MARK}{value} (no interval)"
            ends = f"{low} or more" if math.isinf(self.high) else f"{high} or less"
            return f"{MARK}{value} ({ends})"
        lopsided = abs(self.high + self.low - 2 * self.value) > self.margin / 5
        return f"{MARK}{value} ({low} to {high})" if lopsided else f"{MARK}{value} ± {margin}"

    @property
    def source(self) -> str:
        """`50,000 simulated races`, with the method if it is not to play every roll."""
        method = "" if self.method == "rolls" else f" by the {self.method} method"
        counted = self.of if self.games != 1 else self.of[:-1].replace("matche", "match")
        kind = "random" if self.of in ("boards", "mazes") else "simulated"
        return f"{self.games:,} {kind} {counted}{method}{' cut at a turn cap' * self.cut}"

    @property
    def note(self) -> str:
        """The sentence that says what the mark means, for a footer or a caption."""
        return f"{MARK} marks a figure from {self.source}, with its 95% interval."

    def __str__(self) -> str:
        return f"{self.text()} (95% interval, {self.source})"


UNPLAYED = Estimate(math.nan, math.nan, math.nan, 0)


def student_margin(std: float, samples: int, level: float = LEVEL) -> float:
    """Half the width of Student's interval for the mean of so many samples."""
    from scipy.special import stdtrit  # merging shards should not pay for SciPy

    if samples < 2 or not math.isfinite(std):
        return math.inf
    return -float(stdtrit(samples - 1, (1 - level) / 2)) * std / math.sqrt(samples)


def share_bounds(hits: ArrayLike, games: int) -> tuple[Any, Any]:
    """The ends of Wilson's interval for each count of hits among the same games."""
    hits, size = np.asarray(hits, float), games or math.nan
    share, pull = hits / size, NORMAL_MARGIN**2 / size
    middle = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.where(share == 0, 0, middle - margin), np.where(share == 1, 1, middle + margin)


def with_bounds(name: str, value: Any, estimate: Estimate | None) -> dict[str, Any]:
    """The columns of a number that may be simulated. An exact one has NaN for its ends."""
    return {name: value} | (estimate or UNPLAYED).bounds(name)


def note_on(estimates: Iterable[Estimate]) -> str:
    """What the mark means for some numbers of one kind, or nothing if there are none."""
    found = sorted(estimates, key=lambda estimate: estimate.games)
    fewest = (
        f"from {found[0].games:,} to " if found and found[0].games < found[-1].games else "from "
    )
    return found[-1].note.replace("from ", fewest, 1) if found else ""


def exceeds(first: Estimate | float, second: Estimate | float) -> bool:
    """Whether the first is the greater beyond doubt: its interval lies wholly above the other."""
    low = first.low if isinstance(first, Estimate) else first
    return bool(low > (second.high if isinstance(second, Estimate) else second))


def _moments(counts: ArrayLike) -> tuple[int, float, float, float]:
    """A histogram's size, mean, sample variance and fourth central moment."""
    values = np.flatnonzero(counts)
    weights = np.asarray(counts, float)[values]
    if (games := round(weights.sum())) < 2:
        return games, float(values[0]) if games else math.nan, math.nan, math.nan
    mean = float(weights @ values / games)
    squares = (values - mean) ** 2
    return games, mean, float(weights @ squares / (games - 1)), float(weights @ squares**2 / games)


def _rounded(number: float, decimals: int, signed: bool) -> str:
    text = f"{round(number, decimals):{'+' * signed}z,.{max(decimals, 0)}f}"
    return text.replace("inf", "∞").replace("-", "−")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not math.isnan(value)
