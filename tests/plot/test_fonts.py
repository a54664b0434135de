"""Text in other scripts, and PDFs as three readers show them."""

import io
import re
import shutil
import subprocess

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image, ImageFilter
from project import Project
from pypdf import PdfReader

from ladderlab import Board, plot
from ladderlab.plot.artwork.themes import CLASSIC
from ladderlab.plot.printing.page import Page, as_pdf
from ladderlab.plot.styling import embedding, fonts
from ladderlab.plot.styling.saving import render
from ladderlab.plot.styling.style import use_style
from ladderlab.plot.styling.typesetting import lines_of, width

READERS = {
    "Poppler": "pdftoppm -r 144 -gray -",
    "MuPDF": "mutool draw -q -r 144 -c gray -F pgm -o - {}",
    "Ghostscript": "gs -q -r144 -dTextAlphaBits=4 -sDEVICE=pgmraw -o - -",
}
SCRIPTS = "100 हाथ धोना क्षत्रिय · لا تشرب الماء · 饭前洗手"


@pytest.fixture
def forget_fonts():
    def forget():
        for remembered in (fonts._add_new_fonts, fonts._family_with, fonts._with_fallbacks):
            remembered.cache_clear()

    forget()
    yield
    forget()


def test_a_font_installed_after_the_cache_was_made_is_found(monkeypatch, forget_fonts):
    listed = font_manager.fontManager.ttflist
    new = {font.fname for font in listed if font.name == "STIXGeneral"}
    older = [font for font in listed if font.fname not in new]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", older)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(new))
    assert "STIXGeneral" not in font_manager.get_font_names()
    use_style(font="STIXGeneral")
    assert mpl.rcParams["font.family"][0] == "STIXGeneral"


@pytest.mark.parametrize(("label", "font"), [("हाथ", "Noto Sans Devanagari"), ("手", "CJK SC")])
def test_a_missing_font_is_named(label, font, monkeypatch, forget_fonts):
    shipped = [f for f in font_manager.fontManager.ttflist if f.name.startswith("DejaVu")]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", shipped)
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(fonts.MissingFont, match=f"install .*{font}"):
        plot.printout(Board(9, labels={2: label}), seconds_per_turn=None)


def test_saving_leaves_the_fonts_as_they_were_and_repeats_its_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(embedding, "scratch_folder", lambda: tmp_path)
    embedding._place_of_copy.cache_clear()
    use_style(font="cmss10")  # which has no Greek, so a second font is needed
    page = Page((200, 54), CLASSIC)
    page.write(10, 20, "Snake λ", 24)
    listed, pixels = list(font_manager.fontManager.ttflist), render(page).tobytes()
    pdf = as_pdf([page])
    assert len(list(tmp_path.glob("fonts/*.ttf"))) == 2 and as_pdf([page]) == pdf
    assert PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split() == ["Snake", "λ"]
    assert font_manager.fontManager.ttflist == listed and render(page).tobytes() == pixels
    embedding._place_of_copy.cache_clear()


def test_lines_break_between_words_or_ideographs_and_never_before_a_mark():
    assert lines_of("wash your hands", width("wash your h")) == ["wash your", "hands"]
    assert lines_of("饭前洗手。", 0.1) == ["饭", "前", "洗", "手。"]
    assert lines_of("क्षत्रिय", 0.1) == ["क्ष", "त्रि", "य"]


@pytest.mark.system
def test_letters_are_shaped():
    assert width("क्ष") < 0.75 * (width("क") + width("ष"))  # one conjunct
    assert width("ببب") < 0.75 * 3 * width("ب")  # joined


@pytest.mark.system
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("font", ["DejaVu Sans", "Noto Sans CJK SC"])
def test_every_reader_shows_what_the_png_shows(font, reader, tmp_path):
    assert shutil.which(READERS[reader].split()[0])
    use_style(font=font)
    page = Page((540, 54), CLASSIC)
    page.write(10, 20, SCRIPTS, 24)
    (path := tmp_path / "a.pdf").write_bytes(pdf := as_pdf([page]))
    command = READERS[reader].format(path).split()
    shown = Image.open(io.BytesIO(subprocess.check_output(command, input=pdf)))
    page.set_dpi(144)
    ours, theirs = (
        255.0 - np.asarray(picture.filter(ImageFilter.GaussianBlur(2)))
        for picture in (render(page, "L"), shown)
    )
    assert b"/Type3" not in pdf
    for part, other in zip(np.hsplit(ours, 6), np.hsplit(theirs, 6), strict=True):
        assert abs(part - other).sum() <= 0.3 * part.sum()


@pytest.mark.slow
def test_a_page_that_lacked_a_letter_is_drawn_again_once_the_fonts_change(tmp_path):
    project = Project(tmp_path)
    project.write("config/config.yaml", "{boards: [odd, plain], races: 100, max_players: 2}")
    project.write("config/boards/odd.yaml", "{squares: 9, labels: {2: \U000f0123}}")
    project.write("config/boards/plain.yaml", "squares: 9")
    assert "no installed font has" in project.ladderlab("run", "printouts", "--cores", 1)
    assert not project.run("printouts")
    project.environment["XDG_DATA_HOME"] = str(tmp_path)
    (tmp_path / "fonts").mkdir()
    shutil.copy(font_manager.findfont("DejaVu Sans"), tmp_path / "fonts")
    planned = project.ladderlab("run", "printouts", "--dry-run")
    assert re.findall(r"(\S+): it lacked some letters", planned) == ["results/print/odd/a4.pdf"]
