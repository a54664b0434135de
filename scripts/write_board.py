"""Write a board in the one form in which every stage reads it."""

from ladderlab.workflow.script import run_script

import json
from pathlib import Path
from typing import Any

from ladderlab.base.atomic import write_text


def write_board(given: dict[str, Any] | None, designed: list[Path], board: Path) -> None:
    write_text(board, json.dumps(given) if given else designed[0].read_text("utf-8"))


if __name__ == "__main__":
    run_script(write_board, globals()["snakemake"])
