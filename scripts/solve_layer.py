"""Solve one layer of best play with several tokens, and any small ones that it needs."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.boards.model import Board
from ladderlab.workflow.layers import store_layer


def solve_layer(game: dict[str, Any], finished: list[Path], layer: Path) -> None:
    store_layer(layer, Board.from_dict(game), finished, globals()["snakemake"].threads)


if __name__ == "__main__":
    run_script(solve_layer, globals()["snakemake"])
