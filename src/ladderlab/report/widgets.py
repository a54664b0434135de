"""What the report's interactive pictures need: the cloud, the replay of a race, the sweep map."""

import base64
import gzip
import io
import json
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import Colormap, to_hex, to_rgba
from PIL import Image

from ladderlab.analysis.ranking import shortest
from ladderlab.boards.layout import Layout
from ladderlab.boards.model import Board
from ladderlab.plot.artwork.board import can_draw
from ladderlab.plot.figures.animation import MAX_ROLLS, TOKEN_COLOURS, race_moments
from ladderlab.plot.figures.jumps import effect_colours, effect_column
from ladderlab.plot.figures.occupancy import CLOUD, FAINTEST
from ladderlab.plot.styling.style import GROUND
from ladderlab.plot.styling.tables import Tables, only_row
from ladderlab.plot.styling.wording import change, named_jump, number
from ladderlab.report.board_svg import board_svg, place, view_of

MAX_HOVERED_CANDIDATES = 160_000
"""A board of 400 squares has fewer. Each takes about 5 bytes of the page."""
Widget = dict[str, Any] | None


def data_address(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def packed(data: Any) -> str:
    """JSON, gzipped and in base64. The page unpacks it when a reader first needs it."""
    written = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(written.encode(), 6, mtime=0)).decode()


def drawing(board: Board) -> str | None:
    """The picture of the board that the cloud and the replay share."""
    return packed(board_svg(board)) if can_draw(board) else None


def cloud(board: Board, occupancy: pd.DataFrame) -> Widget:
    """The chance of each square after each turn."""
    if not can_draw(board):
        return None
    chances = np.zeros((occupancy.turn.max() + 1, board.squares + 1))
    chances[occupancy.turn, occupancy.square] = occupancy.probability
    finished = [float(f"{chance:.4g}") for chance in chances[:, board.winning_square]]
    rounded = [[float(f"{chance:.2g}") or 0 for chance in turn] for turn in chances.tolist()]
    colours = colour_steps(CLOUD.get_cmap(), CLOUD.get_cmap().N)
    data = {"chances": rounded, "finished": finished, "colours": colours, "faintest": FAINTEST}
    return {"last_turn": len(chances) - 1, "colours": colours, "data": packed(data)}


def replay(board: Board, rolls: pd.DataFrame) -> Widget:
    """Where both tokens are at each moment of the kept race."""
    if rolls.empty or not can_draw(board):
        return None
    layout = Layout.of(board)
    moments = [
        {"places": [place(layout, point) for point in points], "status": status, "pause": pause}
        for points, status, pause in race_moments(board, layout, rolls)
    ]
    cut = f" These are the last {MAX_ROLLS} of {len(rolls):,} rolls." * (len(rolls) > MAX_ROLLS)
    return {
        "last_moment": len(moments) - 1,
        "note": f"One simulated game, from seed {rolls.attrs['seed']}.{cut}",
        "data": packed(
            {"moments": moments, "colours": TOKEN_COLOURS, "view": view_of(layout, True)}
        ),
    }


def sweep_map(board: Board, tables: Tables) -> Widget:
    """A picture with a pixel for each addition, and the values behind the pixels."""
    added = tables["sweep"][tables["sweep"].change == "add"]
    finite, (column, label) = added[~added.unfinishable], effect_column(tables)
    if finite.empty or len(added) > MAX_HOVERED_CANDIDATES:
        return None
    colours, norm = effect_colours(finite[column])
    pixels = np.full((board.squares, board.squares, 4), to_rgba(GROUND))
    pixels[board.squares - added.end, added.start - 1] = to_rgba("black")
    pixels[board.squares - finite.end, finite.start - 1] = colours(norm(finite[column].to_numpy()))
    file = io.BytesIO()
    picture = Image.fromarray((255 * pixels[..., :3]).round().astype(np.uint8))
    picture.save(file, "webp", lossless=True)
    show = change if column == "delta_mean" else number
    helpful = finite[finite.snake_shortens]
    first = (finite if helpful.empty else shortest(helpful)).iloc[0]
    own_mean = only_row(tables["exact"])["mean"]
    data = {
        "squares": board.squares,
        "own_mean": own_mean if np.isfinite(own_mean) else None,
        "ends": added.groupby("start").end.agg(list).to_dict(),
        **{name: _thousandths(added, name) for name in ("mean", "std")},
        **_refusals(board),
    }
    return {
        "picture": data_address(file.getvalue(), "image/webp"),
        "label": label,
        "colours": colour_steps(colours, 9),
        "ticks": [
            show(tick) if tick else "0" for tick in np.asarray(norm.inverse([0, 0.5, 1])).round(6)
        ],
        "first": (first.start, first.end),
        "squares": board.squares,
        "data": packed(data),
    }


def _thousandths(added: pd.DataFrame, column: str) -> dict[int, list[int | None]]:
    """A column's values for each start. JSON has no infinity, so that is null."""
    return {
        start: [round(1000 * value) if np.isfinite(value) else None for value in values]
        for start, values in added.groupby("start")[column]
    }


def _refusals(board: Board) -> dict[str, dict[int, str]]:
    """Why the sweep has no jump that starts, or that ends, on some squares."""
    no_start, no_end = {}, {}
    for square, effects in board.special.items():
        no_start[square] = f"Square {square} is special ({effects.describe()})."
        if effects.moves_token and board.rules.chain_jumps:
            no_end[square] = f"Square {square} would move the token on ({effects.describe()})."
    jumps = [(start, end, named_jump(start, end)) for start, end in board.jumps.items()]
    for _, end, name in jumps:
        no_start[end] = f"The {name} ends on {end}, and a jump from there would make a chain."
    for start, _, name in jumps:
        no_start[start] = f"The {name} already starts on {start}, and a square starts only one."
        no_end[start] = f"The {name} starts on {start}, and a jump to there would make a chain."
    return {"no_start": no_start, "no_end": no_end}


def colour_steps(colours: Colormap, count: int) -> list[str]:
    return [to_hex(colour) for colour in colours(np.linspace(0, 1, count))]
