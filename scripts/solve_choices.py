"""Find the best die for one player and for two, and play the policies as a check."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.analysis.choice_tables import choice_tables
from ladderlab.base.errors import CheckFailed
from ladderlab.boards.model import Board
from ladderlab.exact.choices import solution
from ladderlab.workflow.tables import write_tables


def solve_choices(
    choice: str, board: dict[str, Any], games: int, races: int, seed: int, tables: list[Path]
) -> None:
    loaded = Board.from_dict(board)
    made, note = choice_tables(solution.solve_choices(loaded), games, races, seed)
    checks = made["checks"]
    if not checks.agrees[checks.games > 0].all():
        raise CheckFailed(f"the simulated games disagree with the exact answer:\n{checks}")
    made["summary"].insert(0, "board", choice)
    write_tables(tables, made, loaded, seed=seed, note=note)


if __name__ == "__main__":
    run_script(solve_choices, globals()["snakemake"])
