"""Choose the best few distinct boards that a brief's chains found, by the exact solver."""

from ladderlab.workflow.script import run_script

import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from ladderlab.base.atomic import write_text
from ladderlab.boards.model import Board
from ladderlab.design.brief import Brief
from ladderlab.design.judging import judge, on_offer
from ladderlab.design.tables import boards_in, candidates_table, goals_table, lengths_table
from ladderlab.formats.writing import as_yaml
from ladderlab.workflow.tables import read_table, write_tables


def choose_design(
    brief: str,
    asked: dict[str, Any],
    seed: int,
    finds: list[Path],
    traces: list[Path],
    board: Path,
    tables: list[Path],
) -> dict[Path, bytes]:
    parsed = Brief.parse(asked)
    chain_of: dict[Board, int] = {}
    for chain, path in enumerate(finds):
        for found in boards_in(read_table(path), parsed.frame):
            chain_of.setdefault(found, chain)
    judged = (judge(parsed, found) for found in chain_of)
    ranked = on_offer(parsed, judged, seed)

    made = {
        "candidates": candidates_table(ranked, chain_of),
        "goals": goals_table(parsed, ranked),
        "lengths": lengths_table(ranked),
        "traces": pd.concat(map(read_table, traces)),
    }
    write_tables(tables, made, ranked[0].board, brief=asked, seed=seed)
    write_text(board, json.dumps(ranked[0].board.as_dict()))
    for miss in ranked[0].misses:
        print(f"warning: brief '{brief}': {miss}", file=sys.stderr)
    return {
        board.parent / f"boards/{brief}-{rank}.yaml": as_yaml(candidate.board).encode()
        for rank, candidate in enumerate(ranked, 1)
    }


if __name__ == "__main__":
    run_script(choose_design, globals()["snakemake"])
