"""Animations. The board is rendered once, and each frame is composed over it in one palette."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageColor, ImageDraw, ImageFont

from ladderlab.base.atomic import atomic
from ladderlab.boards.layout import Layout
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import (
    TOO_LARGE,
    can_draw,
    draw_board,
    draw_shapes,
    draw_squares,
    draw_writing,
    shapes_of_jumps,
    shapes_of_way,
    square_colours,
)
from ladderlab.plot.artwork.inscriptions import inscribe
from ladderlab.plot.figures.occupancy import add_cloud_scale, cloud_colours
from ladderlab.plot.styling import style
from ladderlab.plot.styling.saving import render
from ladderlab.plot.styling.style import blank_figure, caption, notice
from ladderlab.plot.styling.tables import Tables
from ladderlab.plot.styling.wording import kind_of_jump
from ladderlab.simulation.limits import MISSED

Indices = NDArray[np.uint8]
Point = tuple[float, float]

_UNCHANGED, _LEAVE_IN_PLACE = 255, 1  # the transparent index, and GIF's code for keeping a frame
_LAST_PAUSE = 3000
MAX_ROLLS = 150
_PIXELS, _STEPS = 600, 16
TOKEN_COLOURS = ("#5b2a86", "#00795a")


class Frame(NamedTuple):
    indices: Indices
    pause: int = _LAST_PAUSE
    """For how many milliseconds it is shown."""


class Film(NamedTuple):
    palette: NDArray[np.uint8]
    frames: Sequence[Frame]

    def save(self, path: Path) -> None:
        """Write a looping GIF of only what changes. Pillow's `save_all` is slower and larger."""
        first = Image.fromarray(self.frames[0].indices)
        first.putpalette(self.palette.tobytes().ljust(3 * 256, b"\0"))
        pieces, _ = GifImagePlugin.getheader(first, info={"loop": 0, "optimize": False})
        shown = np.full_like(self.frames[0].indices, _UNCHANGED)
        for number, (indices, pause) in enumerate(self.frames, 1):
            changed = indices != shown
            down, across = (_span(changed.any(axis=axis)) for axis in (1, 0))
            patch = np.where(changed[down, across], indices[down, across], np.uint8(_UNCHANGED))
            pieces += GifImagePlugin.getdata(
                Image.fromarray(patch),
                (across.start, down.start),
                duration=pause if number < len(self.frames) else _LAST_PAUSE,
                transparency=_UNCHANGED,
                disposal=_LEAVE_IN_PLACE,
            )
            shown = indices
        with atomic(path) as partial:
            partial.write_bytes(b"".join([*pieces, b";"]))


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


def _span(marked: Any) -> slice:
    """From the first that is marked to the last; a frame needs a pixel even if none is."""
    places = np.flatnonzero(marked).tolist() or [0]
    return slice(places[0], places[-1] + 1)


def _ramp(colour: str) -> NDArray[np.uint8]:
    """From white to a colour, for smooth edges."""
    return np.linspace((255,) * 3, ImageColor.getrgb(colour), _STEPS).round().astype(np.uint8)


_INKS = _ramp(style.INK)


class _Stage:
    """A figure with room for a board, for a status line above it, and for a scale below."""

    def __init__(self, layout: Layout, title: str, footer: str, scale: bool) -> None:
        self.layout = layout
        above, below = style.aspect_for_lines(2), style.aspect_for_lines(4.6 if scale else 0.5)
        aspect = above + self.layout.aspect * 0.9 + below
        self.figure, (_, bottom, _, height) = blank_figure(title, footer, aspect)
        self.figure.set_dpi(_PIXELS / self.figure.get_figwidth())
        unit = height / aspect
        place = (0.02, bottom + below * unit, 0.96, self.layout.aspect * 0.9 * unit)
        self.axes = self.figure.add_axes(place)
        if scale:
            add_cloud_scale(self.figure, (0.15, bottom + 0.72 * below * unit, 0.7, 0.015))
        size = mpl.rcParams["font.size"] * self.figure.dpi / 72
        file = font_manager.findfont(font_manager.FontProperties())
        self.font = ImageFont.truetype(str(file), size)
        self._status_top = (1 - bottom - height) * self.figure.bbox.height + 0.5 * size
        self._line = round(1.25 * size)

    def pixel(self, point: Sequence[float]) -> Point:
        x, y = self.axes.transData.transform(point)
        return x, self.figure.bbox.height - y

    def write(self, picture: Indices, status: str) -> Indices:
        """The status line, on a frame whose palette begins with `_INKS`."""
        top, strip = round(self._status_top), Image.new("L", (picture.shape[1], self._line))
        ImageDraw.Draw(strip).text((8, 0), status, 255, self.font)
        picture[top : top + self._line] = np.asarray(strip) // (256 // _STEPS)
        return picture


def cloud(board: Board, tables: Tables) -> Film:
    """The chance of each square, turn by turn."""
    title, held = "Where a token may be", tables["occupancy"]
    if not can_draw(board):
        return _still(title, board, TOO_LARGE)
    stage = _Stage(Layout.of(board), title, caption(board, "Exact."), scale=True)
    draw_squares(stage.axes, stage.layout, "none")
    draw_shapes(stage.axes, shapes_of_way(board) + shapes_of_jumps(board), 0.45)
    draw_writing(stage.axes, inscribe(board), square_colours(board, {}))
    stage.figure.set_facecolor("none")
    overlay = np.array(render(stage.figure, "RGBA"))
    overlay[overlay[..., 3] == 0] = 0

    # A pixel's colour follows from its tint in the overlay, and the shade of the square under it.
    tints, tint_at = indexed(overlay, [(0, 0, 0, 0)])
    shades, shade_of = _shades(board, held)
    opacity = tints[:, None, 3:] / 255
    blends = (opacity * tints[:, None, :3] + (1 - opacity) * shades).round().astype(np.uint8)
    palette, blend_of = indexed(blends, [*_INKS, *shades])
    kind_at = tint_at.astype(np.intp) * (board.squares + 1) + _square_at(stage, tint_at.shape)

    finished = held[held.square == board.winning_square].set_index("turn").probability.to_dict()
    frames = []
    for turn in range(held.turn.max() + 1):
        picture = blend_of[:, shade_of[turn]].ravel().take(kind_at)
        status = f"After turn {turn}: {100 * finished.get(turn, 0):.2f}% have finished"
        frames.append(Frame(stage.write(picture, status), 700 if turn <= 10 else 140))
    return Film(palette, frames)


def _shades(board: Board, occupancy: pd.DataFrame) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """The colours that squares take, and which each has as `[turn, square]`. Square 0 is white."""
    colours = np.pad(cloud_colours(board, occupancy), ((0, 0), (1, 0), (0, 0)), constant_values=1)
    packed = (255 * colours).round().astype(np.uint8).view(np.uint32)[..., 0]
    shades, which = np.unique(packed, return_inverse=True)
    return shades[:, None].view(np.uint8)[:, :3], which.reshape(packed.shape)


def _square_at(stage: _Stage, shape: tuple[int, ...]) -> NDArray[np.intp]:
    """The square that each pixel lies on, or 0."""
    pen = ImageDraw.Draw(squares := Image.new("I", (shape[1], shape[0])))
    for square, outline in enumerate(stage.layout.outlines[1:], 1):
        pen.polygon([stage.pixel((z.real, z.imag)) for z in outline], square)
    return np.asarray(squares, np.intp)


def race(board: Board, tables: Tables) -> Film:
    """The kept race of two players, roll by roll; of a long one, only the end."""
    title, rolls = "One race of two players", tables["kept_race"]
    if rolls.empty or not can_draw(board):
        why = rolls.attrs["note"] or "No race was played." if can_draw(board) else TOO_LARGE
        return _still(title, board, why)
    cut = f"The last {MAX_ROLLS} of {len(rolls):,} rolls." if len(rolls) > MAX_ROLLS else ""
    footer = caption(board, f"Seed {rolls.attrs['seed']}.", cut)
    stage = _Stage(replace(Layout.of(board), with_start=True), title, footer, scale=False)
    draw_board(stage.axes, board)
    left, bottom, right, top = stage.layout.bounds  # with square 0
    stage.axes.set(xlim=(left - 0.04, right + 0.04), ylim=(bottom - 0.04, top + 0.04))
    ramps = [_ramp(colour) for colour in TOKEN_COLOURS]
    palette, background = indexed(np.asarray(render(stage.figure)), np.vstack([_INKS, *ramps]))
    size = round(max(0.56 * (stage.pixel((1, 0))[0] - stage.pixel((0, 0))[0]), 15))
    tokens = [_token(seat, size, stage.font) for seat in (0, 1)]
    frames = []
    for places, status, pause in race_moments(board, stage.layout, rolls):
        picture = Image.fromarray(stage.write(background.copy(), status))
        for (token, disc), (x, y), shift in zip(tokens, places, (-0.17, 0.17), strict=True):
            left, top = stage.pixel((x + shift, y - 0.14))
            picture.paste(token, (int(left) - size // 2, int(top) - size // 2), disc)
        frames.append(Frame(np.asarray(picture), pause))
    return Film(palette, frames)


def race_moments(
    board: Board, layout: Layout, rolls: pd.DataFrame
) -> Iterator[tuple[list, str, int]]:
    """Both tokens' places, what is happening, and for how long."""
    squares, swaps = board.rules.starts_for(2), board.rules.meeting == "swap"
    for index, roll in enumerate(rolls.itertuples()):
        places = [np.array(layout.centre(square)) for square in squares]
        squares[roll.seat] = roll.after
        if roll.captured:
            squares[1 - roll.seat] = roll.before if swaps else board.rules.start
        if index < len(rolls) - MAX_ROLLS:
            continue
        deed = "misses a turn" if roll.roll == MISSED else f"rolls {roll.roll}"
        status = f"Round {roll.turn}: player {roll.seat + 1} {deed}"
        if roll.jump:
            status += f", {kind_of_jump(roll.landed, roll.after)} to {roll.after}"
            ends = layout.centre(roll.landed), layout.centre(roll.after)
            for step, place in enumerate(np.linspace(*ends, 4, endpoint=False)):
                places[roll.seat] = place
                yield list(places), status, 90 if step else 450
        meeting = ", and swaps" if swaps else ", and captures"
        status += ", and wins" if roll.won else meeting if roll.captured else ""
        yield [layout.centre(square) for square in squares], status, 550


def _token(seat: int, pixels: int, font: ImageFont.FreeTypeFont) -> tuple[Image.Image, Image.Image]:
    """A numbered counter in its seat's ramp of the palette, and its mask."""
    size = 4 * pixels  # drawn large and shrunk, so that its edges are smooth
    colour, disc = Image.new("L", (size, size)), Image.new("L", (size, size))
    ImageDraw.Draw(disc).ellipse((0, 0, size - 1, size - 1), 255)
    pen = ImageDraw.Draw(colour)
    pen.ellipse((0, 0, size - 1, size - 1), 255, 0, size // 14)
    pen.text((size / 2, size / 2), str(seat + 1), 0, font.font_variant(size=0.62 * size), "mm")
    steps = colour.reduce(4).point(lambda level: (seat + 1) * _STEPS + level * _STEPS // 256)
    return steps, disc.reduce(4).point(lambda level: 255 * (level > 127))


def _still(title: str, board: Board, why: str) -> Film:
    palette, indices = indexed(np.asarray(render(notice(title, caption(board), why))), _INKS)
    return Film(palette, [Frame(indices)])
