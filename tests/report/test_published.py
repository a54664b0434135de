"""One run of the real workflow, on boards with awkward titles in a folder with a space."""

import csv
import hashlib
import html
import json
import re
import subprocess
import zipfile

import pytest
from project import rules_of
from published import FORMULA, SALE, TITLE

from ladderlab import analyse, analyse_excitement

pytestmark = pytest.mark.slow


def text_of(pdf):
    printed = subprocess.run(["pdftotext", pdf, "-"], check=True, capture_output=True).stdout
    return " ".join(printed.decode().split())


def test_a_run_ends_with_the_headlines_and_the_report(project, results):
    closing = " ".join(project.printed.split("jobs done")[-1].split())
    assert TITLE in closing and f"needs {analyse(SALE).mean:.2f} turns" in closing
    assert f"Report: {results / 'report.html'}" in closing


def test_the_report_needs_no_other_file_and_holds_only_what_was_asked(results):
    page = (results / "report.html").read_text("utf-8")
    links = re.findall(r'(?:src|href)="(.*?)"', page)
    assert all(link.startswith(("data:", "#")) for link in links)
    sections = re.findall(r'<section id="(\w+)"', page)
    assert sections == ["findings", "boards", "sweep", "players", "excitement", "method", "words"]
    assert "<b>off" not in page and page.count("<script") == page.count("</script")
    assert TITLE in html.unescape(page) and "This board can never be finished by a" in page


def test_macros_and_spreadsheets_hold_the_results(results):
    numbers, mean = (results / "paper/numbers.tex").read_text("utf-8"), analyse(SALE).mean
    assert rf"\newcommand{{\SaleMean}}{{{mean:.2f}}}" in numbers
    changes = analyse_excitement(SALE).lead_changes
    assert rf"\newcommand{{\SaleLeadChanges}}{{{changes:.2f}}}" in numbers
    assert r"\newcommand{\StuckMean}{\ensuremath{\infty}}" in numbers
    with (results / "paper/tables/boards.csv").open(encoding="utf-8-sig", newline="") as file:
        sale, stuck = csv.DictReader(file)
    assert (sale["title"], float(sale["mean"]), stuck["title"]) == (TITLE, mean, f"'{FORMULA}")


def test_a_move_that_lets_a_game_end_is_its_quickest_and_not_its_slowest(results):
    with (results / "paper/tables/sensitivity.csv").open(encoding="utf-8-sig", newline="") as file:
        _, stuck = csv.DictReader(file)
    assert stuck["quickest_move"] and not stuck["slowest_move"]


def test_the_manifest_matches_the_files(results):
    manifest = json.loads((results / "paper/manifest.json").read_text("utf-8"))
    files = manifest["files"]
    for name, facts in files.items():
        assert hashlib.sha256((results / name).read_bytes()).hexdigest() == facts["sha256"]
    assert files["boards/sale/simulation.parquet"]["seed"] == manifest["config"]["seed"] == 1
    assert "paper/figures/sale/board.pdf" in files and not [f for f in files if "earlier" in f]
    assert (results / "store" / manifest["store"]["sale"]).is_dir()
    assert manifest["versions"]["numba"] and manifest["code"]["analyse_board"]


def test_new_figure_settings_recompute_nothing(project, tmp_path):
    copy = project.copy_to(tmp_path / "copy")
    copy.edit("config/config.yaml", "89mm, formats: [pdf]", "6in, formats: [svg], font: serif")
    drawing = {"plot_board", "plot_comparison"}
    others = {"print_board", "publish"}
    assert rules_of(copy.run("--dry-run")) == drawing | others


def test_snakemake_makes_its_own_report(project, tmp_path):
    project.ladderlab("run", "--report", tmp_path / "workflow.html")
    assert "sweep_map.pdf" in (tmp_path / "workflow.html").read_text("utf-8")


@pytest.mark.system
@pytest.mark.parametrize("pdf", ["figures/sale/lengths", "print/sale/a4", "print/sale/rules_card"])
def test_a_title_is_drawn_as_it_was_typed(results, pdf):
    assert TITLE in text_of(results / f"{pdf}.pdf")


@pytest.mark.system
def test_the_example_compiles_from_the_archive_alone(results, tmp_path):
    with zipfile.ZipFile(results / "paper.zip") as archive:
        archive.extractall(tmp_path)
    # Tables that the example leaves out must compile too.
    tables = "".join(
        rf"\input{{tables/{p.parent.name}/{p.name}}}" for p in tmp_path.glob("tables/*/*.tex")
    )
    example = (tmp_path / "example.tex").read_text("utf-8")
    (tmp_path / "all.tex").write_text(
        example.replace(r"\end{document}", tables + r"\end{document}"), "utf-8"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    subprocess.run(command, cwd=tmp_path, check=True)
    paper = text_of(tmp_path / "all.pdf")
    assert f"The board {TITLE} has 12 squares" in paper and r"=1+1 </script> [U+86C7] \end" in paper
