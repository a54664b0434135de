"""A page to draw on, in points from its bottom left, and pages as one PDF."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgb

from ladderlab.base.atomic import atomic
from ladderlab.boards.layout import Box
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.themes import Theme
from ladderlab.plot.printing.forms import Size
from ladderlab.plot.styling.colours import lightness
from ladderlab.plot.styling.fonts import FALLBACK, check_font
from ladderlab.plot.styling.saving import Picture
from ladderlab.plot.styling.typesetting import TRUETYPE, PlacedText, lines_of, width, words_of

MARGIN = 32
_MAX_TITLE_LINES, _MAX_TITLE_LETTERS = 3, 1000
_PICTURE_DPI = 300
_GENERIC_FONTS: Any = ("font.serif", "font.sans-serif", "font.monospace")
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}


class Page(Picture):
    """A figure in a theme's colours. `paper` covers it, under whatever is added later."""

    def __init__(self, size: Size, theme: Theme) -> None:
        self.width, self.height = size
        super().__init__((self.width / 72, self.height / 72), facecolor=theme.paper)
        self.theme, self.bleed = theme, 0.0
        self.paper = self.layer()
        fonts = {key: mpl.rcParams[key] for key in _GENERIC_FONTS}
        self._settings: Any = fonts | {"savefig.bbox": "standard", "text.hinting": "no_hinting"}

    def savefig(self, fname: Any, **options: Any) -> None:
        """As it was laid out. A user's settings could crop the page, or widen its lines."""
        with mpl.rc_context(self._settings):
            super().savefig(fname, **options)

    def layer(self) -> Axes:
        """New axes over all that is there."""
        axes = self.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(0, self.height))
        axes.set_axis_off()
        return axes

    def write(self, x: float, y: float, text: str, size: float, **look: Any) -> None:
        """One line, on a baseline. It may be given `ha`, `color` and a `rotation`."""
        look.update(size=size, color=look.get("color", self.theme.ink))
        if "rotation" in look:
            self.paper.text(x, y, text, rotation_mode="anchor", **look)
        else:
            x -= _ALIGNMENTS[look.pop("ha", "left")] * size * width(text)
            self.paper.add_artist(PlacedText(x, y, text, **look))

    def write_within(self, box: Box, text: str, largest: float, colour: str = "") -> None:
        """In the middle of a box, as large as fits. Words are cut only at half that size."""
        room, longest = box.right - box.left, max(map(width, words_of(text)), default=1)
        size = min(largest, max(room / longest, largest / 2))
        while 1.2 * size * len(lines := lines_of(text, 1.001 * room / size)) > box.top - box.bottom:
            size *= 0.94
        x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        for row, line in enumerate(lines):
            drop = size * (1.2 * (row - (len(lines) - 1) / 2) + 0.35)
            self.write(x, y - drop, line, size, ha="center", color=colour or self.theme.ink)

    def write_title(
        self, board: Board, top: float, size: float, room: float, middle: float | None = None
    ) -> float:
        """Centre the title, smaller if it is long, and give the height that it takes."""
        title = board.title[:_MAX_TITLE_LETTERS] or "Snakes and Ladders"
        if len(lines := lines_of(title, room / size)) > 1:
            lines = lines_of(title, room / (size := 0.6 * size))
        if len(lines) > _MAX_TITLE_LINES:
            lines[_MAX_TITLE_LINES - 1 :] = [f"{lines[_MAX_TITLE_LINES - 1][:-1]}…"]
        x = self.width / 2 if middle is None else middle
        for row, line in enumerate(lines):
            self.write(x, top - (0.95 + 1.3 * row) * size, line, size, ha="center")
        return 1.3 * size * len(lines) + 8


def on_white(theme: Theme) -> Theme:
    """For a sheet that is cut up."""
    return theme.model_copy(update={"paper": "white", "ink": "black"})


def ink_on(colour: str) -> str:
    return "white" if lightness(to_rgb(colour)) < 0.5 else "black"


@contextmanager
def font_of(theme: Theme) -> Iterator[None]:
    """Use the theme's font, if it names one."""
    if theme.font:
        check_font(theme.font, "the theme's font")
    families = list(dict.fromkeys([theme.font, FALLBACK]))
    with mpl.rc_context({"font.family": families} if theme.font else {}):
        yield


def as_pdf(pages: Sequence[Page]) -> bytes:
    file = io.BytesIO()
    with mpl.rc_context(TRUETYPE), PdfPages(file, metadata={"CreationDate": None}) as document:
        for page in pages:
            document.savefig(page, dpi=_PICTURE_DPI)
    return _with_trim_boxes(file, pages) if any(page.bleed for page in pages) else file.getvalue()


def save_pdf(pages: Sequence[Page], path: Path) -> None:
    with atomic(path) as partial:
        partial.write_bytes(as_pdf(pages))


def _with_trim_boxes(file: io.BytesIO, pages: Sequence[Page]) -> bytes:
    """Tell a print shop's software where to cut, which Matplotlib cannot."""
    import pypdf  # here, as only one form needs it

    document, marked = pypdf.PdfWriter(clone_from=file), io.BytesIO()
    for written, page in zip(document.pages, pages, strict=True):
        trimmed = (page.bleed, page.bleed, page.width - page.bleed, page.height - page.bleed)
        written.trimbox = pypdf.generic.RectangleObject(trimmed)
        written.bleedbox = written.mediabox
    document.write(marked)
    return marked.getvalue()
