"""How even and how uneven a game of each mean length can be made, under psrikanthm's limits."""

from collections.abc import Sequence

import pandas as pd

from ladderlab.design.annealing import STAGES, run_chain
from ladderlab.design.brief import Brief
from ladderlab.design.progress import progress_bar
from ladderlab.design.tables import jump_columns

MEANS = (15, 25, 35, 45, 55, 65, 75, 85)
ITERATIONS = 1_500_000
SIDES = {"lowest": "minimise", "highest": "maximise"}


def find_frontier(
    seed: int, means: Sequence[float] = MEANS, iterations: int = ITERATIONS
) -> pd.DataFrame:
    """The lowest and the highest standard deviation that one chain finds at each mean."""
    rows, boards = [], []
    with progress_bar("Frontier", len(SIDES) * len(means) * STAGES) as bar:
        for side, aim in SIDES.items():
            for mean in means:
                brief = Brief(targets={"mean": mean}, iterations=iterations, **{aim: "std"})
                best = run_chain(brief, seed, 0, stage_done=bar.update).candidates[0]
                found = best.figures | {"missed": bool(best.misses)}
                rows.append({"side": side, "wanted_mean": float(mean)} | found)
                boards.append(best.board)
    return pd.DataFrame(rows).assign(**jump_columns(boards))
