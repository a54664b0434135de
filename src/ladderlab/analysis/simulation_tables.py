"""Exact and simulated results side by side, as tables. `results/README.md` has the columns."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.analysis.agreement import MAX_JUMPS_CHECKED, compare, moments_within_cap
from ladderlab.base.estimate import Estimate, share_bounds, with_bounds
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.lengths import MAX_TURNS
from ladderlab.simulation.tally import Run


def simulation_tables(exact: Analysis, run: Run, turn_cap: int | None, note: str) -> dict[str, Any]:
    """`note` says why fewer games were played than were asked for, if they were."""
    agreement, share = compare(exact, run, turn_cap), 1 / (run.games or math.nan)
    lengths = np.union1d(np.arange(min(len(run.counts), MAX_TURNS)), np.flatnonzero(run.counts))
    counts, spread = run.counts[lengths], Estimate.of_spread(run.counts)
    variance = counts @ (lengths - run.mean) ** 2 / (run.games - run.capped or math.nan)
    rolls = _per_game(run, run.rolls, math.nan if run.capped else exact.variance_rolls)
    overview = {
        "games": run.games,
        "simulation_method": run.method,
        "capped": run.capped,
        "trapped": run.trapped,
        "cut": run.cut,
        "exact_cut_mean": moments_within_cap(exact, turn_cap)[0] if run.cut else math.nan,
        "longest": len(run.counts) - 1,
        **run.estimate.columns("simulated_mean"),
        "simulated_variance": variance,
        "simulated_variance_low": spread.low**2,
        "simulated_variance_high": spread.high**2,
        **with_bounds("simulated_mean_rolls", run.rolls * share, rolls),
        "z": agreement.z,
        "chi_squared": agreement.chi_squared,
        "degrees_of_freedom": agreement.degrees_of_freedom,
        "p_value": agreement.p_value,
        "agrees": agreement.agrees,
        "note": " ".join(_remarks(run, turn_cap, note)),
    }
    beyond = math.nan if exact.tail > 1e-12 else 0
    exact_chances = np.append(exact.pmf, beyond)[np.minimum(lengths, len(exact.pmf))]
    by_length = {"turns": lengths, "games": counts, "share": counts * share}
    by_length["share_low"], by_length["share_high"] = share_bounds(counts, run.games)
    jumps = exact.table("jumps").rename(columns={"uses": "exact_uses"})
    uses = [run.jump_uses[start] for start in jumps.start]
    total_uses = np.array(uses, np.int64 if max(uses, default=0) < 2**63 else float)
    # The cap cuts some uses off, and the exact variances do not allow for that.
    known = run.games and not run.cut and len(jumps) <= MAX_JUMPS_CHECKED
    variances = exact.jump_use_variances if known else {}
    each = [_per_game(run, run.jump_uses[at], variances.get(at, math.nan)) for at in jumps.start]
    return {
        "simulation": pd.DataFrame([overview]),
        "simulated_lengths": by_length | {"exact_probability": exact_chances},
        "simulated_jumps": jumps.assign(
            total_uses=total_uses,
            simulated_uses=total_uses * share,
            simulated_uses_low=np.array([uses.low for uses in each], float),
            simulated_uses_high=np.array([uses.high for uses in each], float),
            games=run.games,
            cut=run.cut,
            simulation_method=run.method,
            z=np.array([agreement.jump_z[start] for start in jumps.start], float),
        ),
    }


def _per_game(run: Run, total: int, variance: float) -> Estimate:
    """Games keep only a total of rolls and of uses, so the interval takes the exact variance."""
    mean = total / (run.games or math.nan)
    return Estimate.of_mean(mean, math.sqrt(max(variance, 0)), run.games)


def _remarks(run: Run, turn_cap: int | None, note: str) -> Iterator[str]:
    if note or not run.games:
        yield note or "No games were asked for."
    if run.cut:
        cap = f"cap of {turn_cap:,} turns" if turn_cap else "turn cap"
        yield f"The simulated figures are cut: {run.cut:,} games were stopped at the {cap}."
    if run.trapped:
        yield f"{run.trapped:,} games fell into a trap."
    if run.capped:
        yield "The simulated mean is that of the games that finished."
