"""Set some boards beside the first of them."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.analysis.side_by_side import RaceSettings, facts_about, side_by_side
from ladderlab.boards.model import Board
from ladderlab.workflow.tables import load_board, write_tables


def compare_boards(
    given: dict[str, Any], designed: list[Path], race: dict[str, Any], tables: list[Path]
) -> None:
    found = {path.parent.name: load_board(path) for path in designed}
    boards = {name: found.get(name) or Board.from_dict(board) for name, board in given.items()}
    settings = RaceSettings(**race)
    write_tables(tables, side_by_side(boards, settings), **facts_about(boards, settings))


if __name__ == "__main__":
    run_script(compare_boards, globals()["snakemake"])
