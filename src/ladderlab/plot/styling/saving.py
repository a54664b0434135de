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
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray
from PIL import Image

from ladderlab.base.atomic import atomic, write_text
from ladderlab.plot.styling.colours import in_cycle, in_greys
from ladderlab.plot.styling.typesetting import typeset

_SCREEN_DPI = 120
_UNDATED: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_PREVIEW_WIDTH = 740
"""In pixels. The report's size goes almost as this does, and under 700 footers are hard to read."""
_MAX_FILLS, _EDGE_COLOURS = 20, 16
_LEAST_AREA = 30  # pixels
_ALIKE = 12  # of 255
_SHADED_QUALITY = 40
Colours = NDArray[np.int_]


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
            _save_preview(pixels, figure, partial)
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


# The preview: a small copy for the report, which carries the figure's words inside it


def _save_preview(pixels: Image.Image, figure: Figure, path: Path) -> None:
    """Write a WebP. A short palette suits lines and text, but would put bands in a colour scale."""
    height = round(pixels.height * _PREVIEW_WIDTH / pixels.width)
    small = pixels.resize((_PREVIEW_WIDTH, height), Image.Resampling.HAMMING)
    options = {"format": "webp", "xmp": _words_of(figure).encode()}
    if len(fills := _fills(small)) > _MAX_FILLS:
        small.save(path, quality=_SHADED_QUALITY, method=4, **options)  # type: ignore[arg-type]
    else:
        flat = small.quantize(
            palette=_palette(small, np.vstack([fills, *_line_colours(figure)])),
            dither=Image.Dither.NONE,
        )
        flat.save(path, lossless=True, quality=50, method=2, **options)  # type: ignore[arg-type]


def words_in_preview(preview: Image.Image) -> str:
    """What `_save_preview` put there, or nothing."""
    return preview.info.get("xmp", b"").decode(errors="replace")


def _words_of(figure: Figure) -> str:
    """A figure's title and footer, and then what its axes and keys say."""
    parts = [" ".join(text.get_text() for text in figure.texts)]
    for axes in figure.axes:
        key = axes.get_legend()
        parts += [axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel()]
        parts += [text.get_text() for text in key.get_texts()] if key else []
    said = (" ".join(part.split()).rstrip(".") for part in parts)
    return "; ".join(dict.fromkeys(filter(None, said))) + "."


def _fills(picture: Image.Image) -> Colours:
    """The colours that cover an area, as against those that only smooth an edge."""
    colours = np.asarray(picture.convert("RGBX")).view(np.uint32)[..., 0]
    corner = colours[:-2, :-2]
    inside = (corner == colours[1:-1, 1:-1]) & (corner == colours[2:, 2:])
    inside &= (corner == colours[2:, :-2]) & (corner == colours[:-2, 2:])
    found, areas = np.unique(corner[inside], return_counts=True)
    return found[areas > _LEAST_AREA].view(np.uint8).reshape(-1, 4)[:, :3].astype(int)


def _line_colours(figure: Figure) -> Colours:
    """A thin line covers no area, and would otherwise take the colour of another."""
    lines = (line for axes in figure.axes for line in axes.lines)
    colours = dict.fromkeys(to_rgb(line.get_color()) for line in lines)
    return np.rint(255 * np.reshape(list(colours)[:_MAX_FILLS], (-1, 3))).astype(int)


def _palette(picture: Image.Image, fills: Colours) -> Image.Image:
    """The fills exactly, or pale ones would merge with the paper, and a few colours for edges."""
    common = picture.quantize(_EDGE_COLOURS, Image.Quantize.FASTOCTREE).getpalette() or []
    edges = [c for c in np.reshape(common, (-1, 3)) if (abs(fills - c).max(axis=1) > _ALIKE).all()]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([fills, *edges]).ravel().tolist())
    return palette
