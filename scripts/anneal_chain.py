"""Run one chain of a brief's search."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

import pandas as pd

from ladderlab.base.errors import InputError
from ladderlab.base.progress import Progress
from ladderlab.design.brief import Brief
from ladderlab.design.search import STAGES, run_chain
from ladderlab.design.tables import jump_columns
from ladderlab.workflow.tables import write_table


def anneal_chain(
    brief: str, chain: str, asked: dict[str, Any], seed: int, trace: Path, finds: Path
) -> None:
    parsed, index = Brief.parse(asked), int(chain)
    with Progress(f"{brief}, chain {index}", STAGES) as bar:
        try:
            result = run_chain(parsed, seed, index, stage_done=bar.update)
        except InputError as error:
            raise InputError(f"brief '{brief}': {error}") from None
    boards = [candidate.board for candidate in result.candidates]
    about = {"brief": asked, "seed": seed}
    write_table(trace, pd.DataFrame(result.trace).assign(chain=index), parsed.frame, **about)
    write_table(finds, pd.DataFrame(jump_columns(boards)), parsed.frame, **about)


if __name__ == "__main__":
    run_script(anneal_chain, globals()["snakemake"])
