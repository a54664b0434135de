"""Print one board in one further form and theme."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.forms import Form, Measures
from ladderlab.plot.printing.page import save_pdf
from ladderlab.plot.printing.printouts import pages_of
from ladderlab.plot.styling.style import use_style
from ladderlab.plot.styling.tables import board_of
from ladderlab.workflow.tables import read_tables


def print_form(
    tables: list[Path],
    form: Form,
    track: Any,
    font: str,
    look: dict[str, Any],
    measures: dict[str, Any],
    pdf: Path,
) -> None:
    use_style(font=font)
    loaded = read_tables(tables, track)
    save_pdf(
        pages_of(board_of(loaded), loaded, form, Theme.parse(look), Measures.parse(measures)), pdf
    )


if __name__ == "__main__":
    run_script(print_form, globals()["snakemake"])
