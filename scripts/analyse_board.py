"""Solve one board's chain, and again under each finish rule and spinner size."""

from ladderlab.workflow.script import run_script

from pathlib import Path

from ladderlab.analysis.sweep import rule_comparison
from ladderlab.exact.analysis import analyse
from ladderlab.exact.tables import (
    detail_tables,
    fraction_statistics,
    left_out,
    statistics,
    statistics_table,
)
from ladderlab.workflow.tables import load_board, write_table, write_tables


def analyse_board(
    board: Path,
    fractions: bool,
    largest_spinner: int,
    summary: Path,
    details: list[Path],
    comparison: Path,
) -> None:
    exact = analyse(load_board(board))
    record = statistics(exact) | (fraction_statistics(exact) if fractions else {})
    if missing := left_out(record):
        title = exact.board.title or "this board"
        print(
            f"warning: games of {title} are too long to follow, so left out: {', '.join(missing)}"
        )
    write_table(summary, statistics_table(record), exact.board)
    write_tables(details, detail_tables(exact), exact.board, tail=exact.tail)
    write_table(comparison, rule_comparison(exact.board, largest_spinner), exact.board)


if __name__ == "__main__":
    run_script(analyse_board, globals()["snakemake"])
