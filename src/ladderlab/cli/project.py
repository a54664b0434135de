"""The commands that act on a project's folder: `init`, `run` and `prune`."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from ladderlab.base.atomic import write_text
from ladderlab.base.errors import InputError
from ladderlab.formats.locations import PIPELINE
from ladderlab.workflow.launch import snakemake_command, snakemake_environment

_SNAKEFILE = '''\
# Your workflow: all of ladderlab's rules, and any of your own. Run it with `snakemake --cores all`.

import ladderlab


module lab:
    snakefile:
        ladderlab.SNAKEFILE
    config:
        {}  # settings to lay over config/config.yaml, such as {"games": 1e5}


use rule * from lab


rule everything:
    """What a plain run makes. Add the outputs of your own rules here."""
    default_target: True
    input:
        rules.all.input,


# rule count_boards:
#     input:
#         "results/summary.parquet",
#     output:
#         "results/count.txt",
#     run:
#         import pandas
#
#         Path(output[0]).write_text(f"{len(pandas.read_parquet(input[0]))} boards\\n")
'''


_MINIMAL_CONFIG = """\
# What `snakemake --cores all` makes. ladderlab's docs/config.md describes every setting.

boards: [my-board] # in config/boards/
games: 1e6 # simulated, as a check on the exact answers
max_players: 4
"""
_MINIMAL_BOARD = """\
title: My board
squares: 36
ladders: {3: 16, 8: 20, 21: 32}
snakes: {17: 4, 26: 11, 34: 22}
rules: {finish: stay} # the last square needs an exact roll
"""


def init(folder: Path, minimal: bool = False) -> None:
    """Write a Snakefile and a config, with example boards, to start from."""
    if (config := folder / "config").exists():
        raise InputError(f"{config}: already exists, and was left as it is; name another folder")
    snakefile = folder / "Snakefile"
    # File by file, since the installed folders may be read-only.
    examples = [] if minimal else [*PIPELINE.glob("config/**/*.*")]
    for file in [*examples, *PIPELINE.glob("profiles/**/*.yaml")]:
        copy = folder / file.relative_to(PIPELINE)
        if "__pycache__" not in file.parts and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    if minimal:
        write_text(config / "config.yaml", _MINIMAL_CONFIG)
        write_text(config / "boards/my-board.yaml", _MINIMAL_BOARD)
    if snakefile.exists():
        print(f"Wrote {config}. {snakefile} was there already; docs/workflow.md says what to add.")
        return
    write_text(snakefile, _SNAKEFILE)
    print(f"Wrote {snakefile} and {config}. In {folder.resolve()}, run: snakemake --cores all")


def run(snakemake_options: Sequence[str]) -> None:
    """Run the pipeline in the current folder. It takes Snakemake's options."""
    os.execve(sys.executable, snakemake_command(snakemake_options), snakemake_environment())


def prune(delete: bool, configfiles: list[Path]) -> None:
    """List the results and stored games that no config uses any more."""
    from ladderlab.workflow import pruning

    print(pruning.prune(configfiles, delete))
