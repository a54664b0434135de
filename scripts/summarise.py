"""Give each board a row, and stop the run if a simulation disagrees with its chain."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

import pandas as pd

from ladderlab.base.errors import CheckFailed
from ladderlab.boards.model import Board
from ladderlab.workflow.tables import read_table, write_table

PROMISED = ["board", "exact_mean", "exact_variance", "games", "simulated_mean", "z"]


def summarise(exact: list[Path], simulated: list[Path], choices: list[Path], summary: Path) -> None:
    rows: list[pd.DataFrame] = []
    facts: dict[str, dict[str, Any]] = {"board": {}, "rules": {}, "seed": {}}
    for paths in [*zip(exact, simulated, strict=True), *zip(choices)]:
        name, tables = paths[0].parent.name, [read_table(path) for path in paths]
        row = pd.concat(tables, axis=1)
        if (~row.agrees & (row.games > 0)).any():
            raise CheckFailed(f"{paths[-1]}: the simulated games disagree with the exact answer")
        board = Board.from_dict(tables[-1].attrs["board"])
        row = row.rename(columns={key: f"exact_{key}" for key in ("mean", "variance", "std")})
        labels = {"title": board.title, "rules": board.rules.describe(), "squares": board.squares}
        rows.append(row.assign(board=name, **labels, assumed="; ".join(board.assumed)))
        for fact, by_board in facts.items():
            by_board[name] = tables[-1].attrs.get(fact)
    table = pd.concat(rows) if rows else pd.DataFrame(columns=PROMISED)
    write_table(summary, table[PROMISED + [c for c in table if c not in PROMISED]], **facts)


if __name__ == "__main__":
    run_script(summarise, globals()["snakemake"])
