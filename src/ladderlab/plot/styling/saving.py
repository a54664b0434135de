"""A figure as files. It is laid out and rasterised once, for the PNG and the preview alike."""

import io
import json
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams, ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from ladderlab.base.atomic import atomic, write_text
from ladderlab.plot.styling.colours import in_cycle, in_greys
from ladderlab.plot.styling.previews import save_preview
from ladderlab.plot.styling.typesetting import typeset

_SCREEN_DPI = 120
_UNDATED: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


class Finish(NamedTuple):
    """What is done to a figure as it is saved."""

    greyscale: bool = False
    titles: bool = True
    footers: bool = True
    cycle: tuple[Any, ...] = ()


class Strip(NamedTuple):
    """A title or a footer, across the top or the foot of a figure."""

    words: str = ""
    inches: float = 0
    lines: Sequence[Text] = ()


class Picture(Figure):
    """A figure that pyplot does not know of, and that Jupyter shows all the same."""

    finish, title, footer = Finish(), Strip(), Strip()

    def __init__(self, *size: Any, **options: Any) -> None:
        super().__init__(*size, **options)
        FigureCanvasAgg(self)

    def savefig(self, fname: Any, **options: Any) -> None:
        suffix = Path(fname).suffix[1:] if isinstance(fname, str | PathLike) else ""
        kind = options.get("format") or suffix or rcParams["savefig.format"]
        with typeset(self, embed=kind.lower() in ("pdf", "ps", "eps")):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=_SCREEN_DPI)
        return png.getvalue()


def render(figure: Figure, mode: str = "RGB") -> Image.Image:
    """The figure's pixels. Its layout is worked out once, and then stays."""
    for axes in figure.axes:
        label_logarithms_plainly(axes)
    canvas = figure.canvas
    assert isinstance(canvas, FigureCanvasAgg)
    with typeset(figure):
        canvas.draw()
    figure.set_layout_engine("none")
    figure.set_layout_engine(None)  # or `savefig` would rehearse for the placeholder engine
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert(mode)


def _pin_labels(axes: Axes) -> None:
    """Keep the axes' labels where they are, so that no later format measures the ticks again."""
    for axis in (axes.xaxis, axes.yaxis):
        pixel = axis.label.get_transform().transform(axis.label.get_position())
        axis.set_label_coords(*axes.transAxes.inverted().transform(pixel))


def save(figure: Figure, paths: Iterable[Path]) -> None:
    """Write a figure to each path, in the format of its suffix. Equal figures give equal bytes.

    A `.json` gets the title and the footer. The preview keeps them, for the report.
    """
    assert isinstance(figure, Picture)
    by_kind = {path.suffix[1:]: path for path in paths}
    if not by_kind:
        return
    _recolour(figure)
    needs_pixels = by_kind.keys() & {"png", "webp"} or figure.get_layout_engine()
    pixels = render(figure) if needs_pixels else Image.Image()
    if preview := by_kind.pop("webp", None):
        with atomic(preview) as partial:
            save_preview(pixels, figure, partial)
    if captions := by_kind.pop("json", None):
        write_text(
            captions, json.dumps({"title": figure.title.words, "footer": figure.footer.words})
        )
    for axes in figure.axes if needs_pixels else ():
        _pin_labels(axes)
    kept = _without_unwanted_strips(figure)
    for kind, path in by_kind.items():
        with atomic(path) as partial:
            if kind == "png":
                _save_png(figure, pixels, kept, partial)
            else:
                figure.savefig(partial, format=kind, metadata=_UNDATED[kind], bbox_inches=kept)


def _recolour(figure: Picture) -> None:
    if figure.finish.greyscale:
        for axes in figure.axes:
            label_logarithms_plainly(axes)
        figure.draw_without_rendering()  # which makes the ticks
        in_greys(figure)
    elif figure.finish.cycle:
        in_cycle(figure, figure.finish.cycle)


def _without_unwanted_strips(figure: Picture) -> Bbox | None:
    """Hide them, and give what is left of the figure, in inches; None if that is all of it."""
    if figure.finish.titles and figure.finish.footers:
        return None
    title = Strip() if figure.finish.titles else figure.title
    footer = Strip() if figure.finish.footers else figure.footer
    for line in (*title.lines, *footer.lines):
        line.set_visible(False)
    width, height = figure.get_size_inches()
    return Bbox.from_extents(0, footer.inches, width, height - title.inches)


def _save_png(figure: Picture, pixels: Image.Image, kept: Bbox | None, path: Path) -> None:
    if kept:
        top, bottom = (round(pixels.height - figure.dpi * y) for y in (kept.y1, kept.y0))
        pixels = pixels.crop((0, top, pixels.width, bottom))
    pixels = pixels.convert("L") if figure.finish.greyscale else pixels
    pixels.save(path, "png", dpi=(figure.dpi, figure.dpi), compress_level=2)


class _PlainLogarithms(ticker.LogFormatter):
    def __call__(self, value: float, position: int | None = None) -> str:
        return super().__call__(value, position) and f"{value:,g}".replace("-", "−")


def label_logarithms_plainly(axes: Axes) -> None:
    """Matplotlib labels them in mathtext, which is off."""
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_formatter(), ticker.LogFormatter):
            axis.set_major_formatter(_PlainLogarithms(labelOnlyBase=False))
        if isinstance(axis.get_minor_formatter(), ticker.LogFormatter):
            axis.set_minor_formatter(_PlainLogarithms(labelOnlyBase=False))
