"""Themes, printouts and a journal's settings, through the real workflow."""

import shutil
import subprocess
import zipfile

import pytest
from PIL import Image
from project import Project, rules_of
from pypdf import PdfReader

pytestmark = pytest.mark.slow

CONFIG = """
boards:
  - {board: échelle.yaml, printouts: [{forms: [square, counters], themes: mine, side: 20cm}]}
  - {board: échelle.yaml, name: other}
games: 100
races: 50
max_players: 2
largest_spinner: 3
figures:
  {style: journal, greyscale: true, titles: false, footers: false, only: [lengths], boards: échelle}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("journal"))
    project.write("config/config.yaml", CONFIG)
    project.write("échelle.yaml", 'title: "50% & $1 \\U00100000"\nsquares: 9\nladders: {2: 7}')
    project.write("config/themes/mine.yaml", "paper: teal\npictures: {goal: flag.png}")
    project.write("config/styles/journal.mplstyle", "figure.figsize: 3, 2 # {column}")
    Image.new("RGB", (4, 4), "red").save(project.folder / "config/themes/flag.png")
    project.output = project.ladderlab("run", "--cores", 1)
    return project


def test_only_the_chosen_figures_and_printouts_are_made(project):
    def made(folder):
        home = project.folder / "results" / folder
        return {path.relative_to(home).as_posix() for path in home.rglob("*.*")}

    assert made("figures") == {"échelle/lengths.png", "échelle/lengths.pdf"}
    usual = {"a4.pdf", "letter.pdf", "board.svg", "rules_card.pdf"}
    assert made("print/other") == usual
    assert made("print/échelle") == usual | {"mine/square.pdf", "mine/counters.pdf"}
    (page,) = PdfReader(project.folder / "results/print/échelle/mine/square.pdf").pages
    assert page.trimbox.width / 72 * 25.4 == pytest.approx(200) and len(page.images) == 1


def test_a_missing_font_is_named_on_the_terminal(project):
    assert "warning: no installed font has" in project.output and "U+100000" in project.output


def test_the_archive_has_ascii_names_and_the_captions_as_macros(project):
    with zipfile.ZipFile(project.folder / "results/paper.zip") as archive:
        assert all(name.isascii() for name in archive.namelist())
        (figure,) = (name for name in archive.namelist() if name.startswith("figures/echelle-"))
        example, numbers = (archive.read(f"{n}.tex").decode() for n in ("example", "numbers"))
        (page,) = PdfReader(archive.open(figure)).pages
    assert figure in example and r"\caption{\FigureEchelleLengthsCaption}" in example
    assert r"{\FigureEchelleLengthsFooter}{50\% \& \$1 " in numbers
    assert page.mediabox.width == 216 and "9 squares" not in page.extract_text()


@pytest.mark.system
def test_the_archive_compiles(project, tmp_path):
    shutil.unpack_archive(project.folder / "results/paper.zip", tmp_path)
    subprocess.run(["pdflatex", "-halt-on-error", "example"], cwd=tmp_path, check=True, input=b"")


def test_an_edit_to_a_picture_or_a_style_runs_only_what_uses_it(project):
    Image.new("RGB", (4, 4), "blue").save(project.folder / "config/themes/flag.png")
    project.edit("config/styles/journal.mplstyle", "3, 2", "4, 2")
    assert rules_of(project.run("printouts", "figures", "-n")) == {"print_form", "plot_board"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("figures: {only: lenghts}", "line 1, figures.only: no figure 'lenghts'; did you mean"),
        ("printouts: {boards: othr}", "analyses no board 'othr'; did you mean 'other'"),
        ("printouts: [poster, {forms: poster, across: 3}]", "two sets of measures"),
        (
            "theme: inc",
            "line 1, theme: no file 'inc', here or in config/themes; did you mean 'ink'",
        ),
    ],
)
def test_a_mistake_stops_the_run_at_once(project, setting, message):
    project.write("wrong.yaml", setting)
    assert message in project.fails("--configfile", "wrong.yaml")
