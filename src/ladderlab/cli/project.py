"""The commands that act on a project's folder: `init`, `run`, `edit`, `prune` and `verify`.

Each imports what it needs when it runs, so that the others start at once.
"""

import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby
from posixpath import dirname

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
_MAX_TOLD_A_TABLE = 3


def init(asked: Namespace) -> None:
    folder, minimal = asked.folder, asked.minimal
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
    os.execve(sys.executable, snakemake_command(snakemake_options), snakemake_environment())


def edit(asked: Namespace) -> None:
    from ladderlab.editor.server import serve

    serve(asked.board, asked.port, asked.browser)


def prune(asked: Namespace) -> None:
    from ladderlab.workflow import pruning

    print(pruning.prune(asked.configfile or [], asked.delete))


def verify(asked: Namespace) -> int:
    """The exit status is 0 only if the runs agree."""
    from ladderlab.workflow import verifying

    other, tolerance = asked.other, asked.tolerance
    if not 0 <= tolerance < 1:
        raise InputError(f"--tolerance: {tolerance} is not a share; give 0 or more, below 1")
    found = verifying.verify(asked.results, other, tolerance)
    lines = [f"Other packages: {', '.join(found.other_versions)}."] * bool(found.other_versions)
    lines += _missing(found.only_there)
    for table, differences in found.differences.items():
        told, more = differences[:_MAX_TOLD_A_TABLE], len(differences[_MAX_TOLD_A_TABLE:])
        lines.append(f"{table}: {'; '.join(told)}" + f"; and {more} more" * bool(more))
    if found.only_here:
        lines.append(
            f"{len(found.only_here):,} tables are only here, such as {found.only_here[0]}."
        )
    differ = len(found.differences) + len(found.only_there)
    verdict = (
        f"{differ:,} of its tables are not reproduced"
        if differ
        else "All its tables are reproduced"
    )
    lines.append(
        f"{other}: {verdict}. {found.compared:,} were compared: counts and text exactly, and other "
        f"figures to {tolerance:g} of their size, or of 1 if that is larger."
    )
    print(*lines, sep="\n")
    return 1 if differ else 0


def _missing(tables: list[str]) -> Iterator[str]:
    """A line for each folder, so that a board which was not run does not hide what differs."""
    for _, group in groupby(tables, dirname):
        first, *others = group
        yield f"{first}{f' and {len(others)} more beside it' * bool(others)}: not made here"
