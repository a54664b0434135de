"""Readying a figure's text to be drawn: the fonts that it needs, and how a PDF is to hold them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from ladderlab.plot.styling.embedding import embedded_fonts
from ladderlab.plot.styling.fonts import families_for, warn_of_missing_letters
from ladderlab.plot.styling.wording import writable

TRUETYPE: Any = {"pdf.fonttype": 42, "ps.fonttype": 42}
"""Journals frown on Type 3. A PDF follows both, the second in how many pieces it cuts a font."""


class PlacedText(Text):
    """One level line from the left of its baseline, drawn without being measured first."""

    def draw(self, renderer: Any) -> None:
        if not (self.get_visible() and self.get_text()):
            return
        x, y = self.get_transform().transform(self.get_position())
        y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        renderer.draw_text(pen, x, y, self.get_text(), self.get_fontproperties(), 0, mtext=self)
        pen.restore()


def drawn_artists(artist: Artist) -> Iterator[Artist]:
    """As `findobj`, but without making ticks for axes that are hidden."""
    yield artist
    has_no_ticks = isinstance(artist, Axes) and not artist.axison
    for child in artist.get_children():
        if not (has_no_ticks and isinstance(child, Axis)):
            yield from drawn_artists(child)


@contextmanager
def typeset(figure: Figure, embed: bool = False) -> Iterator[None]:
    """Draw or save a figure inside this. A format that holds its fonts needs `embed`."""
    texts = [artist for artist in drawn_artists(figure) if isinstance(artist, Text)]
    for text in texts:
        words, families = writable(text.get_text()), tuple(text.get_fontfamily())
        text.set_text(words)
        if not words.isascii():
            text.set_fontfamily(families := families_for(words, families))
            warn_of_missing_letters(words, families)
        text.set_fontfeatures(["-liga"])  # a ligature would embed the font twice
    with (
        mpl.rc_context(TRUETYPE),
        embedded_fonts(texts if embed else []),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield
