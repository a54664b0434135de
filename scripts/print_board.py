"""Lay out one board for a printer."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.page import save_pdf
from ladderlab.plot.printing.printouts import pages_of
from ladderlab.plot.styling.saving import save
from ladderlab.plot.styling.style import use_style
from ladderlab.plot.styling.tables import board_of
from ladderlab.workflow.tables import read_tables


def print_board(
    tables: list[Path],
    track: Any,
    font: str,
    look: dict[str, Any],
    a4: Path,
    letter: Path,
    svg: Path,
    card: Path,
) -> None:
    use_style(font=font)
    loaded = read_tables(tables, track)
    board, theme = board_of(loaded), Theme.parse(look)
    on_a4 = pages_of(board, loaded, "a4", theme)
    save_pdf(on_a4, a4)
    save(on_a4[0], [svg])
    save_pdf(pages_of(board, loaded, "letter", theme), letter)
    save_pdf(pages_of(board, loaded, "rules_card", theme), card)


if __name__ == "__main__":
    run_script(print_board, globals()["snakemake"])
