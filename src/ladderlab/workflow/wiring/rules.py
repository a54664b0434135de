"""The paths and resources that several rules share."""

import math
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from snakemake.io import expand, report

from ladderlab.errors import InputError
from ladderlab.pyrat.arena_size import total_memory
from ladderlab.workflow.config import FIGURE_FORMATS
from ladderlab.workflow.study import Study
from ladderlab.workflow.wiring.dates import tickets
from ladderlab.workflow.wiring.plan import Plan, plain_errors

BOARD = "results/boards/{board}/board.json"
LAST = -1
"""The priority of a short job that only the report waits for, which can fill an idle core."""


def one_of(names: Iterable[str]) -> str:
    """The wildcard constraint that allows just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


def tables(folder: str, *names: str) -> list[str]:
    """The paths of some tables in a folder of `results/`."""
    return [f"results/{folder}/{name}.parquet" for name in names]


def board_tables(*names: str) -> list[str]:
    return tables("boards/{board}", *names)


def for_every_board(study: Study, *paths: str) -> list[str]:
    return expand(paths, board=study.names)


def for_drawn_boards(study: Study, *paths: str) -> list[str]:
    return expand(paths, board=study.figures.boards)


def stored_games(plan: Plan, files_of: Callable[[str], list[str]]) -> Callable[[Any], list[str]]:
    """An input that follows a board's content, which for a designed board its search decides."""

    def files(wildcards: Any) -> list[str]:
        if brief := plan.study.designed.get(wildcards.board):
            plan.checkpoints.choose_design.get(brief=brief)
        with plain_errors():
            return tickets(files_of(wildcards.board))

    return files


def published(*results: Iterable[str]) -> list[str]:
    """Other rules' results, as plain paths without the marks of an output."""
    return [f"{path}" for some in results for path in some]


def figure_files(study: Study, folder: str, *names: str, category: str = "") -> list[str]:
    """The paths of the chosen figures: each in every format, and small for the HTML report.

    `folder` is under `results/figures/`. The rule that draws them gives a `category`, which
    places them in `snakemake --report`.
    """
    settings = study.config.figures
    formats = [kind for kind in FIGURE_FORMATS if kind in settings.formats]
    wildcard = next(iter(re.findall(r"\{\w+\}", folder)), None)
    paths = []
    for stem in (Path(folder, name) for name in study.figures.chosen(*names)):
        shown, *others = (f"results/figures/{stem}.{kind}" for kind in formats)
        paths += [report(shown, category=category, subcategory=wildcard) if category else shown]
        paths += others
        paths += [f"results/previews/{stem}.webp"]
        paths += [] if settings.titles and settings.footers else [f"results/captions/{stem}.json"]
    return paths


def figure_style(study: Study) -> Callable[[Any], dict[str, Any]]:
    """A function, since Snakemake would look for wildcards in the text of a style file."""
    return lambda wildcards: study.figures.style


def needs(
    mem_mb: int, runtime: int, fixed_mb: Callable[[Any], int] | None = None
) -> dict[str, Any]:
    """A cluster job's megabytes and minutes, which double with each retry.

    `fixed_mb` gives, from the wildcards, further memory that is known and so does not double.
    """
    return {
        "mem_mb": lambda w, attempt: mem_mb * 2 ** (attempt - 1) + (fixed_mb(w) if fixed_mb else 0),
        "mem_mb_per_cpu": 0,  # or Slurm's plugin would pass over `mem_mb` for a default of this
        "runtime": lambda w, attempt: runtime * 2 ** (attempt - 1),
    }


def check_memory(plan: Plan, maze: str) -> None:
    """Refuse a maze that this machine is to solve and cannot hold."""
    try:
        plan.study.mazes[maze].check_fits(total_memory() if plan.invocation.is_local else math.inf)
    except InputError as error:
        if not plan.invocation.is_dry:
            raise
        print(f"warning: on this machine, {error}", file=sys.stderr)  # the real run may not be
