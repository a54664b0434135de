"""Frames as arrays of indices into one palette, and as a GIF that stores only what changes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from ladderlab.base.atomic import atomic

Indices = NDArray[np.uint8]

_UNCHANGED, _LEAVE_IN_PLACE = 255, 1  # the transparent index, and GIF's code for keeping a frame
_LAST_PAUSE = 3000


class Frame(NamedTuple):
    indices: Indices
    pause: int = _LAST_PAUSE
    """For how many milliseconds it is shown."""


class Film(NamedTuple):
    palette: NDArray[np.uint8]
    frames: Sequence[Frame]


def indexed(colours: NDArray[np.uint8], exact: Any) -> tuple[NDArray[np.uint8], Indices]:
    """A palette that begins with the `exact` colours, and the index of each RGB or RGBA pixel."""
    exact = np.asarray(exact, np.uint8)
    picture, channels = Image.fromarray(colours), colours.shape[-1]
    near = picture.quantize(_UNCHANGED - len(exact), Image.Quantize.FASTOCTREE)
    found = np.array(near.getpalette(picture.mode), np.uint8).reshape(-1, channels)
    indices = np.asarray(near) + np.uint8(len(exact))
    packed = np.asarray(picture.convert("RGBA")).view(np.uint32)[..., 0]
    opaque = np.pad(exact, ((0, 0), (0, 4 - channels)), constant_values=255)
    for index, colour in enumerate(opaque.view(np.uint32)[:, 0]):
        indices[packed == colour] = index
    return np.vstack([exact, found[: _UNCHANGED - len(exact)]]), indices


def save_gif(film: Film, path: Path) -> None:
    """Write a looping GIF. Pillow's `save_all` is slower, and gives larger files."""
    first = Image.fromarray(film.frames[0].indices)
    first.putpalette(film.palette.tobytes().ljust(3 * 256, b"\0"))
    pieces, _ = GifImagePlugin.getheader(first, info={"loop": 0, "optimize": False})
    shown = np.full_like(film.frames[0].indices, _UNCHANGED)
    for number, (indices, pause) in enumerate(film.frames, 1):
        changed = indices != shown
        down, across = (_span(changed.any(axis=axis)) for axis in (1, 0))
        patch = np.where(changed[down, across], indices[down, across], np.uint8(_UNCHANGED))
        pieces += GifImagePlugin.getdata(
            Image.fromarray(patch),
            (across.start, down.start),
            duration=pause if number < len(film.frames) else _LAST_PAUSE,
            transparency=_UNCHANGED,
            disposal=_LEAVE_IN_PLACE,
        )
        shown = indices
    with atomic(path) as partial:
        partial.write_bytes(b"".join([*pieces, b";"]))


def _span(marked: Any) -> slice:
    """From the first that is marked to the last; a frame needs a pixel even if none is."""
    places = np.flatnonzero(marked).tolist() or [0]
    return slice(places[0], places[-1] + 1)
