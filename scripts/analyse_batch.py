"""Work out a batch of rows that the store lacks."""

from pathlib import Path

from ladderlab.workflow.dataset import write_batch


def analyse_batch(planned: Path, rows: Path) -> None:
    write_batch(planned, rows)
