"""Solve one part of the pairs of changes, and keep the strongest."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ladderlab.campaigns import pairs as pairing
from ladderlab.workflow.job import run
from ladderlab.workflow.tables import load_board, write_table


def sweep_pairs(board: Path, part: str, plan: dict[str, int], pairs: Path) -> None:
    loaded, totals = load_board(board), Counter[str]()

    def counted_blocks() -> Iterator[pd.DataFrame]:
        singles = pairing.single_changes(loaded)
        for block in pairing.sweep_pairs(loaded, singles, int(part), plan["parts"]):
            totals.update(pairs=len(block), unfinishable=int(np.isinf(block["mean"]).sum()))
            yield block

    best = pairing.strongest(counted_blocks(), plan["keep"])
    write_table(pairs, best, loaded, **totals)


if __name__ == "__main__":
    run(sweep_pairs)
