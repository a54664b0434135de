"""The registry of figures: its entries, the code that receipts follow, and the leaves."""

import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from ladderlab.base import sources
from ladderlab.base.sources import PACKAGE
from ladderlab.plot.figures.registry import entries, entry_at, groups
from ladderlab.workflow.receipts import SCRIPTS


def test_each_drawing_asks_only_for_what_it_is_given():
    for entry in entries():
        module, name = entry.drawing.split(":")
        drawing = getattr(import_module(f"ladderlab.{module}"), name)
        given = {"tables", "board", "title", *entry.tables, *entry.of_every_board}
        assert inspect.signature(drawing).parameters.keys() <= given, entry.name
        assert Path(inspect.getfile(drawing)) == PACKAGE / entry.source


def test_the_report_has_a_place_for_every_figure_of_a_board():
    pages = "".join(path.read_text() for path in PACKAGE.glob("report/*/sections/*.html"))
    galleries = set(re.findall(r'gallery\([^()]*, "(\w+/\w+)"\)', pages))
    placed = [group for group in groups().values() if group.folder in ("", "{board}")]
    assert galleries == {e.place for g in placed for e in g.figures.values() if not e.animated}


def test_a_figure_is_known_by_its_path_even_on_a_board_named_as_a_stage():
    assert entry_at(Path("campaigns/lengths")).drawing.endswith(".lengths:lengths")
    assert entry_at(Path("campaigns/few/lengths")).drawing.endswith(".campaigns:lengths")


def test_planning_imports_nothing_that_draws():
    program = "import sys, ladderlab.workflow.study as s; s.Study(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "ladderlab.plot.figures.registry" in loaded and "matplotlib" not in loaded


def test_no_table_and_no_figure_follows_the_captions_or_another_drawing():
    drawings = {PACKAGE / entry.source for entry in entries()}
    for script in set(SCRIPTS.glob("*.py")) - {SCRIPTS / "publish.py"}:
        followed = sources._needed_by(script)
        assert not followed & {*drawings, *PACKAGE.rglob("registry.yaml")}, script.name


def test_only_the_exports_and_one_line_name_the_leaf():
    naming = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if "pyrat" not in path.relative_to(PACKAGE).parts and "pyrat" in path.read_text()
    }
    assert naming == {"__init__.py", "plot/figures/registry.py"}
