"""The small copy of a figure that the report embeds. It carries the figure's words inside it."""

from pathlib import Path

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

WIDTH = 740
"""In pixels. The report's size goes almost as this does, and under 700 footers are hard to read."""
_MAX_FILLS, _EDGE_COLOURS = 20, 16
_LEAST_AREA = 30  # pixels
_ALIKE = 12  # of 255
_SHADED_QUALITY = 40
Colours = NDArray[np.int_]


def save_preview(pixels: Image.Image, figure: Figure, path: Path) -> None:
    """Write a WebP. A short palette suits lines and text, but would put bands in a colour scale."""
    height = round(pixels.height * WIDTH / pixels.width)
    small = pixels.resize((WIDTH, height), Image.Resampling.HAMMING)
    options = {"format": "webp", "xmp": words_of(figure).encode()}
    if len(fills := _fills(small)) > _MAX_FILLS:
        small.save(path, quality=_SHADED_QUALITY, method=4, **options)  # type: ignore[arg-type]
    else:
        flat = small.quantize(
            palette=_palette(small, np.vstack([fills, *_line_colours(figure)])),
            dither=Image.Dither.NONE,
        )
        flat.save(path, lossless=True, quality=50, method=2, **options)  # type: ignore[arg-type]


def words_in_preview(preview: Image.Image) -> str:
    """What `save_preview` put there, or nothing."""
    return preview.info.get("xmp", b"").decode(errors="replace")


def words_of(figure: Figure) -> str:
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
