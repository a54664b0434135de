"""The paths and resources that several rules share."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from snakemake.io import expand, report

from ladderlab.base.errors import InputError
from ladderlab.plot.figures.registry import Group, groups
from ladderlab.workflow.config import FIGURE_FORMATS
from ladderlab.workflow.receipts import SOURCES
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
    return [str(Path("results", folder, f"{name}.parquet")) for name in names]


def board_tables(*names: str) -> list[str]:
    return tables("boards/{board}", *names)


def for_every_board(study: Study, *paths: str) -> list[str]:
    return expand(paths, board=study.names)


def for_drawn_boards(study: Study, *paths: str) -> list[str]:
    return expand(paths, board=[n for n in study.figures.boards if n in study.names])


def printed_tables(study: Study) -> Callable[[Any], list[str]]:
    """The input of a rule that prints. A board of several tokens has only races."""
    return lambda w: tables(f"boards/{w.board}", *["exact"] * (w.board in study.names), "players")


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


def check_own_files(plan: Plan) -> None:
    """Once a report exists, Snakemake would pass over an input that it cannot get, in silence."""
    for file, place in plan.study.own_files.items():
        if not (Path(file).is_file() or plan.invocation.has_rule_for(file)):
            fix = "check the path, or add a rule that has it as an output"
            raise InputError(f"{place}: there is no file {file}; {fix}")


def figure_files(study: Study, rule: str, *names: str, is_output: bool = False) -> list[str]:
    """The paths of a rule's chosen figures, or of some: in every format, and small for the report.

    As the rule's output, they are also given their place in `snakemake --report`.
    """
    settings, group = study.config.figures, groups()[rule]
    formats = [kind for kind in FIGURE_FORMATS if kind in settings.formats]
    place = {"category": group.category, "subcategory": group.wildcard or None}
    paths = []
    for entry in study.figures.chosen(group):
        if names and entry.name not in names:
            continue
        stem, kinds = Path(group.folder, entry.name), ["gif"] if entry.animated else formats
        shown, *others = (f"results/figures/{stem}.{kind}" for kind in kinds)
        paths += [report(shown, **place) if is_output else shown, *others]
        if not entry.animated:
            paths.append(f"results/previews/{stem}.webp")
            if not (settings.titles and settings.footers):
                paths.append(f"results/captions/{stem}.json")
    return paths


def figure_tables(study: Study, group: Group) -> dict[str, list[str]]:
    """The inputs of a rule that draws: the tables of its chosen figures."""
    chosen = study.figures.chosen(group)
    own = sorted({name for entry in chosen for name in entry.tables})
    shared = sorted({name for entry in chosen for name in entry.of_every_board})
    return {
        "tables": tables(group.tables_in, *own),
        "of_every_board": for_every_board(study, *board_tables(*shared)),
    }


def figure_settings(study: Study, group: Group) -> dict[str, Any]:
    """The params of a rule that draws. Captions are left out, so a new one redraws nothing."""
    chosen, titles = study.figures.chosen(group), {n: c.title for n, c in study.campaigns.items()}
    used = ("name", "drawing", "tables", "of_every_board", "animated")
    return {
        "entries": lambda w: [{key: getattr(entry, key) for key in used} for entry in chosen],
        SOURCES: sorted({entry.source for entry in chosen}),
        "style": lambda w: study.figures.style,
        "track": lambda w: study.tracks.get(
            w.get("board") or w.get("choice") or w.get("token_board")
        ),
        "title": lambda w: titles.get(w.get("campaign") or w.get("experiment")),
    }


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
