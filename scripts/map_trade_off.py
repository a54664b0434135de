"""Search for the fewest and the most lead changes at each length of race."""

from ladderlab.workflow.script import run_script

from pathlib import Path

from ladderlab.design.brief import Brief
from ladderlab.design.maps import find_trade_off
from ladderlab.workflow.tables import load_board, write_table


def map_trade_off(seed: int, designed: list[Path], trade_off: Path) -> None:
    edges = find_trade_off(seed, known=[load_board(path) for path in designed])
    write_table(trade_off, edges, Brief().frame, seed=seed)


if __name__ == "__main__":
    run_script(map_trade_off, globals()["snakemake"])
