"""The registry of figures, which the rules, `ladderlab.plot`, the report and the paper all read.

A figure is an entry in `registry.yaml` and a function that draws it. The function is named by a
string, so that planning imports neither Matplotlib nor pandas, and each job only what it draws.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import yaml

from ladderlab.base.sources import PACKAGE

LEAVES = ("pyrat",)
"""Packages that nothing imports. Each brings a `registry.yaml` of its figures, a `planning.Plan`
for the study, a `report.chapter` for the report and the paper, and its `benchmarks.AREAS`."""

_OWN = Path(__file__).with_name("registry.yaml")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Entry(NamedTuple):
    """One figure."""

    name: str
    drawing: str
    """`module:function`, under `ladderlab`. `draw` in `styling/tables.py` says what it is given."""
    tables: list[str]
    of_every_board: tuple[str, ...] = ()
    """Further tables, each of which it reads for all the boards of the run."""
    caption: str = ""
    """The line under it in the report, for a newcomer."""
    place: str = ""
    """The report's `section/gallery`. A figure of a later stage is shown with its folder."""
    order: int = 9
    """Within that gallery. Equals come in the order in which they are listed."""
    paper: str = ""
    """Its caption in that section of the example paper, if it is to be there."""
    animated: bool = False
    on_request: bool = False
    """It suits few boards, so a run draws it only if `figures.only` names it."""

    @property
    def chosen_as(self) -> str:
        """Its name in the config's `figures.only`."""
        return "animations" if self.animated else self.name

    @property
    def source(self) -> str:
        """The file of its drawing, under the package."""
        return self.drawing.partition(":")[0].replace(".", "/") + ".py"


class Group(NamedTuple):
    """The figures that one job draws, since starting a job takes longer than drawing a figure."""

    rule: str
    folder: str
    """Under `results/figures/`, with at most one wildcard."""
    tables_in: str
    """Under `results/`. It is `folder` unless it is given."""
    category: str
    """In `snakemake --report`."""
    figures: dict[str, Entry]

    @property
    def wildcard(self) -> str:
        """With its braces; empty if there is none."""
        return "".join(re.findall(r"\{\w+\}", self.folder))


@cache
def groups() -> dict[str, Group]:
    """By the name of the rule."""
    files = [_OWN, *(PACKAGE / leaf / _OWN.name for leaf in LEAVES)]
    listed = (item for file in files for item in yaml.load(file.read_bytes(), _LOADER).items())
    return {rule: _group(rule, **given) for rule, given in listed}


def _group(rule: str, folder: str, figures: dict[str, Any], **more: str) -> Group:
    entries = {name: Entry(name, **given) for name, given in figures.items()}
    return Group(rule, folder, figures=entries, **{"tables_in": folder} | more)


def entries() -> Iterator[Entry]:
    return (entry for group in groups().values() for entry in group.figures.values())


@cache
def entry_at(path: PurePath) -> Entry:
    """The figure that has this path under `results/figures/`, such as `store/lengths`."""
    for group in groups().values():
        pattern = PurePath(re.sub(r"\{\w+\}", "*", group.folder), path.name)
        is_here = len(path.parts) == len(pattern.parts) and path.match(str(pattern))
        if is_here and path.name in group.figures:
            return group.figures[path.name]
    raise KeyError(path)


def entries_in(place: str) -> list[Entry]:
    """Those of one gallery of the report, or of a whole section, in order."""
    found = (entry for entry in entries() if f"{entry.place}/".startswith(f"{place}/"))
    return sorted(found, key=lambda entry: entry.order)


def leaf_sources() -> list[str]:
    """The files under the package through which the leaves enter the report."""
    return [f"{leaf}/{file}" for leaf in LEAVES for file in (_OWN.name, "report.py")]
