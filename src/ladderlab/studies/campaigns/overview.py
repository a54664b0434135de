"""A campaign's dataset made small enough to read: totals, and an even sample."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ladderlab.studies.campaigns.work import Work

GROUP = ["rules", "players"]
COLUMNS = ["board", *GROUP, "ending", "status", "mean", "std", "mean_rounds", "jumps"]
COLUMNS += ["mean_rounds_low", "mean_rounds_high", "games", "game_seed"]
_ROUNDS = ["mean_rounds", "mean_rounds_low", "mean_rounds_high"]
SAMPLE_ROWS = 20_000


def summarise_dataset(
    dataset: Path, work: Work
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """The overview, with a row for each rule set and number of players; the sample; its facts."""
    with pq.ParquetFile(dataset) as file:
        rows_a_board = len(work.cases)
        batches = file.iter_batches(max(20_000 // rows_a_board, 1) * rows_a_board, columns=COLUMNS)
        parts = (_told_apart(batch.to_pandas(), work) for batch in batches)
        if seeds := work.game_seeds:  # the others repeat the same cases
            parts = (part[part.game_seed == seeds[0]] for part in parts)
        rows = file.metadata.num_rows // max(len(seeds), 1)
        return *summarise_parts(parts, rows), {"rows": rows}


def _told_apart(part: pd.DataFrame, work: Work) -> pd.DataFrame:
    """Whole boards' rows, with a number on rule sets that read alike, lest a board count twice."""
    board, case = np.divmod(np.arange(len(part)), rows_a_board := len(work.cases))
    rule_set = pd.Series(case // (rows_a_board // len(work.grid)) + 1)
    alike = rule_set.groupby([board, part.rules]).transform("nunique") > 1
    numbered = "rule set " + rule_set.astype(str) + ", " + part.rules
    return part.assign(rules=numbered.where(alike, part.rules))


def summarise_parts(parts: Iterable[pd.DataFrame], rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    totals, samples = [], []
    random = np.random.default_rng(0)  # a stride could fall in step with the grid
    for part in parts:
        finite = np.isfinite(part.mean_rounds)
        counts = {
            "boards": 1,
            **{ending: part.ending == ending for ending in ("always", "sometimes", "never")},
            "not_ok": part.status != "ok",
            "averaged": finite,
            "races": part.games.where(part.mean_rounds_low.notna(), 0),
            **{name: part[name].fillna(part.mean_rounds).where(finite, 0) for name in _ROUNDS},
        }
        totals.append(part[GROUP].assign(**counts).groupby(GROUP, sort=False).sum())
        sample = part[random.random(len(part)) < SAMPLE_ROWS / rows]
        climb = [sum(jump["end"] - jump["start"] for jump in jumps) for jumps in sample.jumps]
        samples.append(
            sample.drop(columns=["jumps", "game_seed"]).assign(climb=np.array(climb, np.int64))
        )
    overview = pd.concat(totals).groupby(GROUP, sort=False).sum().reset_index()
    # Rows may share a seed, so their errors cannot be counted on to cancel: the ends are averaged.
    overview[_ROUNDS] = overview[_ROUNDS].div(overview.averaged, axis=0)
    overview.loc[overview.races == 0, _ROUNDS[1:]] = np.nan
    return overview, pd.concat(samples)
