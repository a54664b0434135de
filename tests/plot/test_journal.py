"""A user's style file, greyscale, and figures without their words."""

import io
import json
import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image
from pypdf import PdfReader

from ladderlab import InputError
from ladderlab.plot.figures.occupancy import CLOUD, add_cloud_scale
from ladderlab.plot.styling import style
from ladderlab.plot.styling.saving import render, save
from ladderlab.plot.styling.style import new_figure, use_style
from ladderlab.plot.styling.style_files import read_style
from ladderlab.report.paper import ascii_path


def chart():
    figure, (lines, cells) = new_figure("The title", "The footer.", columns=2)
    for colour in (style.BLUE, style.RED, style.GREEN):
        lines.plot([0, 1], color=colour, label=colour)
    lines.legend()
    image = cells.imshow([[0, 0.5], [1, np.nan]], cmap=style.DIVERGING)
    style.percent(figure.colorbar(image).ax.yaxis)
    return figure


def style_from(text, tmp_path):
    (tmp_path / "mine.mplstyle").write_text(text)
    return read_style(tmp_path / "mine.mplstyle")


def test_greyscale_has_no_colour_and_loses_nothing_that_colour_told(tmp_path):
    use_style(greyscale=True)
    figure = chart()
    add_cloud_scale(figure, (0.1, 0.1, 0.3, 0.02))
    save(figure, [tmp_path / "a.svg", tmp_path / "a.png"])
    colours = set(re.findall(r": #(\w\w)(\w\w)(\w\w)", (tmp_path / "a.svg").read_text()))
    assert len(colours) > 4 and all(red == green == blue for red, green, blue in colours)
    assert np.ptp(np.asarray(render(figure)), axis=2).max() == 0
    lines, cells, bar, _ = figure.axes
    dashes = [line.get_linestyle() for line in lines.lines]
    assert len(set(dashes)) == 3
    assert [line.get_linestyle() for line in lines.get_legend().get_lines()] == dashes
    low, middle, high = cells.images[0].get_cmap()([0.0, 0.5, 1.0])[:, 0]
    assert low + 0.3 < middle < high - 0.3 and cells.patch.get_hatch()
    assert bar.get_yticklabels()[-1].get_text() == "100%"
    assert np.ptp(CLOUD.to_rgba(0.1)[:3]) > 0.3  # the next job's figures are in colour


@pytest.mark.parametrize(("titles", "footers"), [(False, True), (True, False)])
def test_a_strip_is_cut_from_every_format_and_kept_as_words(titles, footers, tmp_path):
    use_style(titles=titles, footers=footers)
    save(figure := chart(), [tmp_path / f"a.{kind}" for kind in ("pdf", "png", "json")])
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert [words in page.extract_text() for words in ("title", "footer")] == [titles, footers]
    assert page.mediabox.height < 72 * figure.get_figheight() - 10
    with Image.open(io.BytesIO((tmp_path / "a.png").read_bytes())) as png:
        assert png.height / figure.dpi == pytest.approx(page.mediabox.height / 72, abs=0.01)
    words = json.loads((tmp_path / "a.json").read_text())
    assert words == {"title": "The title", "footer": "The footer."}


def test_a_style_has_the_last_word_and_the_next_job_forgets_it(tmp_path):
    text = """
    figure.figsize: 3.3, 2  # a column
    font.family: serif
    font.serif: No Such Times, DejaVu Serif
    legend.fontsize: small
    axes.facecolor: "#eeeeff"
    axes.prop_cycle: cycler(color=['111111', 'aa0000'])
    backend: svg
    savefig.bbox: tight
    savefig.dpi: 100
    """
    use_style(style=style_from(text, tmp_path))
    save(figure := chart(), [tmp_path / "a.pdf", tmp_path / "a.png"])
    lines = figure.axes[0]
    assert [to_hex(line.get_color()) for line in lines.lines[:2]] == ["#111111", "#aa0000"]
    assert to_hex(lines.get_facecolor()) == "#eeeeff"
    assert b"DejaVuSerif" in (tmp_path / "a.pdf").read_bytes()
    assert PdfReader(tmp_path / "a.pdf").pages[0].mediabox.width == pytest.approx(3.3 * 72)
    with Image.open(tmp_path / "a.png") as png:
        assert png.width == 330
    use_style()
    save(figure := chart(), [tmp_path / "a.png"])
    assert figure.axes[0].lines[0].get_color() == style.BLUE


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("font.sise: 8", "did you mean 'font.size'"),
        ("font.size = 8", "is not a setting"),
        ("font.size: big", "cannot be 'big'"),
        ("font.size: 0", "give 3 to 48"),
        ("axes.facecolor: #eeeeff", "without #"),
        ("text.usetex: True", "set font.family"),
        ("lines.linewidth: 2", "given twice"),
    ],
)
def test_a_mistake_in_a_style_is_placed(line, message, tmp_path):
    with pytest.raises(InputError, match=f"mine.mplstyle, line 2: .*{message}"):
        style_from(f"lines.linewidth: 1\n{line}", tmp_path)


def test_ascii_names_keep_boards_apart():
    names = ["echelle", "échelle", "échellé", "蛇", "梯", "साँप"]
    paths = [ascii_path(f"tables/{name}/jumps.tex") for name in names]
    assert paths[0] == "tables/echelle/jumps.tex" and len(set(paths)) == len(names)
    assert all(re.fullmatch(r"tables/[a-z0-9-]+/jumps\.tex", path) for path in paths)
