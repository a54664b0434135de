"""Work out a batch of rows that the store lacks."""

from ladderlab.workflow.script import run_script

from pathlib import Path

from ladderlab.workflow.dataset import write_batch


def analyse_batch(planned: Path, rows: Path) -> None:
    write_batch(planned, rows)


if __name__ == "__main__":
    run_script(analyse_batch, globals()["snakemake"])
