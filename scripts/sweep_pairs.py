"""Solve one part of the pairs of changes, and keep the strongest."""

from ladderlab.workflow.script import run_script

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.boards.model import Board
from ladderlab.studies.campaigns import pairs as pairing
from ladderlab.workflow.tables import write_table


def sweep_pairs(board: dict[str, Any], part: str, part_count: int, keep: int, pairs: Path) -> None:
    loaded, totals = Board.from_dict(board), Counter[str]()

    def counted_blocks() -> Iterator[pd.DataFrame]:
        singles = pairing.single_changes(loaded)
        for block in pairing.sweep_pairs(loaded, singles, int(part), part_count):
            totals.update(pairs=len(block), unfinishable=int(np.isinf(block["mean"]).sum()))
            yield block

    best = pairing.strongest(counted_blocks(), keep)
    write_table(pairs, best, loaded, **totals)


if __name__ == "__main__":
    run_script(sweep_pairs, globals()["snakemake"])
