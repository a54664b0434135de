"""Draw the policy on the board, and what a race does to it."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.board.model import Board
from ladderlab.figures.choices import chances_figure, changes_figure, checks_figure, policy_figure
from ladderlab.figures.style import named, save, use_style
from ladderlab.workflow.tables import read_table


def plot_choices(style: dict[str, Any], tables: list[Path], figures: list[Path]) -> None:
    use_style(**style)
    policy, race, checks = map(read_table, tables)
    board = Board.from_dict(policy.attrs["board"])
    save(policy_figure(board, policy), named(figures, "policy"))
    save(chances_figure(board, race), named(figures, "race_chances"))
    save(changes_figure(board, race), named(figures, "race_changes"))
    save(checks_figure(board, checks), named(figures, "checks"))


if __name__ == "__main__":
    run_script(plot_choices, globals()["snakemake"])
