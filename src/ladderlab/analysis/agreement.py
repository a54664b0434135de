"""Whether simulated games agree with the exact answer."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from ladderlab.exact.analysis import Analysis
from ladderlab.simulation.tally import Run

# Far enough out that a correct program trips them about once in a billion checks, or for a small
# and skewed sample once in a million.
GROSS_Z = 7.0
GROSS_P = 1e-9
FEWEST_TO_JUDGE = 1000
FEWEST_IN_A_BIN = 50
MAX_JUMPS_CHECKED = 1000


@dataclass(frozen=True)
class Agreement:
    """A statistic is NaN where the games cannot test it."""

    z: float
    chi_squared: float
    degrees_of_freedom: int
    p_value: float
    jump_z: dict[int, float]
    disagrees: bool
    """Some statistic is beyond what chance explains."""
    games: int

    @property
    def agrees(self) -> bool:
        """With no games there is nothing to agree."""
        return self.games > 0 and not self.disagrees


def compare(exact: Analysis, run: Run, turn_cap: int | None) -> Agreement:
    """Test the mean, the distribution of length and the uses of each jump."""
    finished = run.games - run.capped
    z = z_score(run.mean, *moments_within_cap(exact, turn_cap), finished)
    chi_squared, freedom = _chi_squared(exact, run, turn_cap or len(exact.pmf))
    p_value = float(chdtrc(freedom, chi_squared)) if freedom else math.nan

    jump_z = dict.fromkeys(run.jump_uses, math.nan)
    gross = is_gross(z, finished) or p_value < GROSS_P
    # The cap cuts some uses off, and the exact counts do not allow for that.
    if run.games and not run.cut and len(jump_z) <= MAX_JUMPS_CHECKED:
        for start, uses in run.jump_uses.items():
            mean, variance = exact.jump_uses[start], exact.jump_use_variances[start]
            jump_z[start] = z_score(uses / run.games, mean, variance, run.games)
            gross = gross or is_gross(jump_z[start], telling_samples(run.games, mean, variance))
    return Agreement(z, chi_squared, freedom, p_value, jump_z, bool(gross), run.games)


def z_score(observed: float, mean: float, variance: float, samples: int) -> float:
    """How many standard errors an observed average is from the exact mean."""
    if not samples or not math.isfinite(mean):
        return math.nan
    rounding = 1e-12 * max(abs(mean), 1)  # keeps a quantity that never varies from dividing by 0
    return (observed - mean) / max(math.sqrt(max(variance, 0) / samples), rounding)


def is_gross(z: float, samples: float) -> bool:
    """Whether a z score is beyond what chance explains."""
    return samples >= FEWEST_TO_JUDGE and abs(z) > GROSS_Z


def telling_samples(samples: int, mean: float, variance: float) -> float:
    """What a sample is worth as evidence: an event that few games meet counts as a small one."""
    return samples * min(1, mean**2 / variance) if variance else samples


def moments_within_cap(exact: Analysis, turn_cap: int | None) -> tuple[float, float]:
    """The mean and variance of the games that finish, before the cap if there is one."""
    if not turn_cap or exact.pmf[turn_cap + 1 :].sum() + exact.tail < 1e-14 * exact.win_probability:
        return exact.mean_if_finished, exact.variance_if_finished
    pmf = exact.pmf[: turn_cap + 1]
    if len(pmf) <= turn_cap or not pmf.any():
        return math.nan, math.nan
    lengths = np.arange(len(pmf))
    mean = float(np.average(lengths, weights=pmf))
    return mean, float(np.average((lengths - mean) ** 2, weights=pmf))


def _chi_squared(exact: Analysis, run: Run, turn_cap: int) -> tuple[float, int]:
    """Pearson's statistic and its degrees of freedom. Longer and capped games share a last bin."""
    pmf = exact.pmf[: turn_cap + 1]
    # It is added up, since the rounding of 1 less the rest is whole games in a quadrillion.
    unfinished = exact.pmf[turn_cap + 1 :].sum() + exact.tail + exact.trap_probability
    observed = np.zeros(len(pmf) + 1)
    observed[: len(run.counts)][: len(pmf)] = run.counts[: len(pmf)]
    observed[-1] = run.games - observed.sum()
    expected = run.games * np.append(pmf, unfinished)

    starts, filling = [0], 0.0
    for length, count in enumerate(expected.tolist()):
        filling += count
        if filling >= FEWEST_IN_A_BIN:
            starts.append(length + 1)
            filling = 0
    starts.pop()  # what is left over joins the last full bin
    if len(starts) < 2:
        return math.nan, 0
    observed, expected = np.add.reduceat(observed, starts), np.add.reduceat(expected, starts)
    return float(((observed - expected) ** 2 / expected).sum()), len(starts) - 1
