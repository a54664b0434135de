"""Draw the figures of one board's exact analysis and sweep."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures import jumps, lengths, matrix, occupancy, sensitivity
from ladderlab.figures.style import save_each, use_style
from ladderlab.figures.tables import board_of
from ladderlab.workflow.tables import read_tables

DRAWINGS = {
    "board": occupancy.board_picture,
    "cumulative": lengths.cumulative,
    "occupancy": occupancy.occupancy,
    "matrix": matrix.matrix,
    "matrix_excerpts": matrix.matrix_excerpts,
    "rule_comparison": lengths.rule_comparison,
    "sweep_map": jumps.sweep_map,
    "removals": jumps.removals,
    "moved_ends": sensitivity.moved_ends,
    "loaded_die": sensitivity.loaded_die,
}


def plot_board(
    tables: list[Path], changes: list[Path], style: dict[str, Any], figures: list[Path]
) -> None:
    use_style(**style)
    loaded = read_tables([*tables, *changes])
    save_each(DRAWINGS, figures, board_of(loaded), loaded)


if __name__ == "__main__":
    run_script(plot_board, globals()["snakemake"])
