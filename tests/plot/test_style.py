import os
import re
import subprocess
import sys

import pytest
from PIL import Image

from ladderlab import Board, InputError
from ladderlab.plot.styling import wording
from ladderlab.plot.styling.saving import render, save
from ladderlab.plot.styling.style import caption, new_figure, notice, use_style

FORMATS = ("png", "pdf", "svg", "webp")
DRAW = f"""
import sys
from pathlib import Path
from ladderlab import Board
from ladderlab.plot.artwork import board
from ladderlab.plot.styling import saving, style

style.use_style()
figure, axes = style.new_figure("Title", "Footer é")
board.draw_board(axes, Board(9, {{2: 7, 8: 3}}))
saving.save(figure, [Path(sys.argv[1], f"a.{{kind}}") for kind in {FORMATS}])
"""


def test_another_day_and_process_give_the_same_bytes(tmp_path):
    for run in ("1", "2"):
        elsewhere = {"PYTHONHASHSEED": run, "SOURCE_DATE_EPOCH": run + "000000000"}
        command = [sys.executable, "-c", DRAW, tmp_path / run]
        subprocess.run(command, env=os.environ | elsewhere, check=True)
    for kind in FORMATS:
        assert (tmp_path / f"1/a.{kind}").read_bytes() == (tmp_path / f"2/a.{kind}").read_bytes()


def test_a_pdf_has_the_width_and_embeds_the_font_that_were_set(tmp_path):
    use_style(width=4, font="DejaVu Serif")
    save(notice("Title", "Footer", "Message"), [tmp_path / "a.pdf", tmp_path / "a.png"])
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert re.search(rb"/MediaBox \[ 0 0 288 ", pdf)
    assert b"/FontFile2" in pdf and b"DejaVuSerif" in pdf and b"/Type3" not in pdf
    with Image.open(tmp_path / "a.png") as png:
        assert png.width / png.info["dpi"][0] == pytest.approx(4, abs=0.01)


def test_a_font_that_is_not_installed_is_refused():
    with pytest.raises(InputError, match=r"figures\.font.*DejaVu Serif"):
        use_style(font="DejaVu Serf")


def test_a_title_is_never_read_as_mathematics(words_in):
    figure = notice("Title", caption(Board(9, title=r"$\nonsense{$")), "Message")
    render(figure)
    assert r"$\nonsense{$: 9 squares; start off the board," in words_in(figure)


def test_logarithmic_axes_have_plain_labels():
    figure, axes = new_figure("Title", "Footer")
    axes.semilogy([1, 1000])
    render(figure)
    assert {"1", "10", "1,000"} <= {label.get_text() for label in axes.get_yticklabels()}


@pytest.mark.parametrize(
    ("show", "value", "words"),
    [
        (wording.number, 1234.567, "1,234.57"),
        (wording.number, float("inf"), "∞"),
        (wording.number, None, "–"),
        (wording.number, 5.44e16, "5.44e16"),
        (wording.whole, 10**9, "1,000,000,000"),
        (wording.change, -2.847, "−2.85"),
        (wording.share, 0.508654, "50.87%"),
        (wording.share, 0.9999996, "99.999960%"),
        (wording.share, 3e-7, "3e−05%"),
        (wording.duration, 0.5, "30 s"),
        (wording.duration, 600, "10 h"),
    ],
)
def test_wording(show, value, words):
    assert show(value) == words
