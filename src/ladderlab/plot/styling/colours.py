"""The colours of the figures, and a finished figure in others: greys, or a user's colour cycle."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colors import (
    Colormap,
    LinearSegmentedColormap,
    ListedColormap,
    to_rgba,
    to_rgba_array,
)
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from numpy.typing import NDArray

from ladderlab.plot.styling.typesetting import drawn_artists

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PURPLE, SKY, YELLOW = "#cc79a7", "#56b4e9", "#f0e442"
INK, GREY, FAINT, GROUND = "#1f2328", "#60666d", "#dfe2e5", "#cfd2d6"
PALETTE = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, INK)
HEAT = LinearSegmentedColormap.from_list(
    "heat", ["#ffffff", "#fde6a8", "#f5a340", "#c94a16", "#5c1408"]
)
DIVERGING = LinearSegmentedColormap.from_list(
    "diverging", ["#053061", "#3f8fc5", "#f7f7f7", "#e0702f", "#67200a"]
)


def lightness(colours: Any) -> NDArray[np.float64]:
    """From 0 for black to 1 for white, for colours given as RGB or RGBA in the last axis."""
    return np.asarray(colours)[..., :3] @ (0.299, 0.587, 0.114)


Colours = NDArray[np.float64]
Change = Callable[[Colours], Colours]

_GREYS = {BLUE: 0.2, PURPLE: 0.36, RED: 0.5, GREEN: 0.62, SKY: 0.72, ORANGE: 0.82, YELLOW: 0.92}
"""By lightness alone, blue would be like green and red, and orange like purple and sky."""
_DASHES: Sequence[Any] = ("-", "--", ":", "-.", (0, (6, 1.5)), (0, (4, 1, 1, 1, 1, 1)), (0, (1, 3)))
_MAX_CATEGORIES = 20  # a colour map with more is a scale
_DARKEST_OF_A_SCALE = 0.18  # black is kept for marks


def in_greys(figure: Figure) -> None:
    """What only colour told apart gets dashes, hatching or a scale from dark to light."""
    artists = list(drawn_artists(figure))
    _dash_lines_alike([artist for artist in artists if isinstance(artist, Line2D)])
    for artist in artists:
        if isinstance(artist, AxesImage | Collection) and artist.get_array() is not None:
            with artist.colorizer.callbacks.blocked():  # or its bar would forget its labels
                artist.set_cmap(_grey_map(artist.get_cmap()))
        if isinstance(artist, AxesImage):
            _grey_image(artist)
    _change_colours(list(drawn_artists(figure)), _greyed)


def in_cycle(figure: Figure, colours: Sequence[Any]) -> None:
    """Put a style's colours in the place of ours, first for first. Text keeps its ink."""
    swaps = dict(zip(PALETTE[:-1], colours, strict=False))
    _change_colours(list(drawn_artists(figure)), lambda some: _swapped(some, some, swaps))


def _greyed(colours: Colours) -> Colours:
    greys = colours.copy()
    greys[:, :3] = lightness(colours).round(4)[:, None]
    return _swapped(colours, greys, {ours: (grey,) * 3 for ours, grey in _GREYS.items()})


def _swapped(colours: Colours, otherwise: Colours, swaps: dict[str, Any]) -> Colours:
    swapped = otherwise.copy()
    for ours, theirs in swaps.items():
        swapped[(colours[:, :3] == to_rgba(ours)[:3]).all(axis=1), :3] = to_rgba(theirs)[:3]
    return swapped


def _change_colours(artists: list[Artist], change: Change) -> None:
    for artist in artists:
        for name in _colour_properties(artist):
            if len(colours := to_rgba_array(getattr(artist, f"get_{name}")())):
                changed = change(colours)
                value = changed if isinstance(artist, Collection) else tuple(changed[0])
                if (changed != colours).any():
                    getattr(artist, f"set_{name}")(value)


def _colour_properties(artist: Artist) -> tuple[str, ...]:
    match artist:
        case Line2D():  # a marker that follows its line must be read before the line changes
            return "markerfacecolor", "markeredgecolor", "color"
        case Collection() if artist.get_array() is not None:
            return ()
        case Collection() | Patch():
            return "facecolor", "edgecolor"
        case Text():
            return ("color",)
    return ()


def _grey_map(colours: Colormap) -> Colormap:
    steps = colours(np.arange(colours.N))
    rises = np.diff(lightness(steps))
    if colours.N > _MAX_CATEGORIES and rises.min() < -1e-3 and rises.max() > 1e-3:
        steps[:, :3] = np.linspace(_DARKEST_OF_A_SCALE, 1, colours.N)[:, None]
    return ListedColormap(_greyed(steps))


def _grey_image(image: AxesImage) -> None:
    values: Any = image.get_array()
    if values.ndim == 3:
        pixels = image.to_rgba(values)
        image.set_data(_greyed(pixels.reshape(-1, 4)).reshape(pixels.shape))
    elif np.ma.is_masked(values) and isinstance(image.axes, Axes):  # or no value would be a value
        image.axes.patch.set(
            facecolor="white", hatch="/////", hatchcolor=(lightness(to_rgba(GREY)),) * 3
        )
        image.axes.patch.set(hatch_linewidth=0.3)


def _dash_lines_alike(lines: list[Line2D]) -> None:
    """Give each colour a dash of its own, if solid lines with one marker differ only in colour."""
    alike: dict[str, dict[Any, list[Line2D]]] = {}
    ours = set(map(to_rgba, PALETTE))
    for line in lines:
        if line.get_linestyle() == "-" and (colour := to_rgba(line.get_color(), 1)) in ours:
            alike.setdefault(str(line.get_marker()), {}).setdefault(colour, []).append(line)
    for by_colour in alike.values():
        for dash, same in zip(cycle(_DASHES), by_colour.values()):
            for line in same:
                line.set_linestyle(dash)
