"""Pictures of one solved maze: itself, its winning regions, a sure win played out, and its odds."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ladderlab.plot.styling.panels import keyed_figure
from ladderlab.plot.styling.style import GREY, INK, new_figure, notice, small
from ladderlab.pyrat.figures.drawing import (
    COLOURS,
    TINTS,
    MazeDrawing,
    counted,
    key,
    maze_aspect,
    maze_caption,
)
from ladderlab.pyrat.maze import Maze

MAX_PANELS = 6
_LANES = {"rat": -0.13, "python": 0.13}  # so that two paths through one cell both show


def _maze_of(table: pd.DataFrame) -> Maze:
    return Maze(**table.attrs["maze"])


def maze_figure(summary: pd.DataFrame) -> Figure:
    maze, start = _maze_of(summary), summary.iloc[0]
    outcome = (
        "Neither player has a sure win from this start."
        if start.winner == "neither"
        else f"The {start.winner} surely wins within {counted(int(start.turns), 'turn')}."
    )
    scores = (
        f"The rat can guarantee {start.rat_guaranteed:g}, the python {start.python_guaranteed:g}."
    )
    footer = maze_caption(maze, outcome, scores)
    figure, axes = keyed_figure("The maze", footer, maze_aspect(maze), key(maze, COLOURS), 5)
    drawing = MazeDrawing(axes, maze)
    drawing.cheese(maze.cheese)
    for cell, centre in zip(maze.adjacency, drawing.centres(maze.adjacency), strict=True):
        drawing.label(centre - (0.35, 0.35), cell, 0.21, color=GREY, ha="left", va="top")
    for first, second, turns in drawing.muddy():
        drawing.label(drawing.centres([first, second]).mean(axis=0), turns, 0.26)
    for player, centre in zip(COLOURS, drawing.centres([maze.rat, maze.python]), strict=True):
        shift = _LANES[player] * (maze.rat == maze.python)
        drawing.player(player, centre + np.array([shift, 0.1]), size=0.42)
    return figure


def regions_figure(starts: pd.DataFrame) -> Figure:
    """Who surely wins from each cell that the rat might start on, with the python on its own."""
    maze = _maze_of(starts)
    shown = starts[starts.python == maze.python]
    title = f"Who surely wins from each of the rat's cells, with the python on {maze.python}"
    footer = maze_caption(
        maze, "All the cheese is present. Numbers are the turns that the win needs."
    )
    regions = [Patch(facecolor=tint, label=f"{who} wins") for who, tint in TINTS.items()]
    figure, axes = keyed_figure(
        title, footer, maze_aspect(maze), regions + key(maze, ["python"]), 4
    )
    drawing = MazeDrawing(axes, maze, dict(zip(shown.rat, shown.winner.map(TINTS), strict=True)))
    drawing.cheese(maze.cheese)
    drawing.player("python", drawing.centres([maze.python])[0])
    won = shown.dropna(subset="turns")
    for centre, turns in zip(drawing.centres(won.rat), won.turns.astype(int), strict=True):
        drawing.label(centre, turns, 0.32)
    return figure


def forced_win_figure(forced_win: pd.DataFrame) -> Figure:
    """The game in panels, each of which ends as a cheese is eaten."""
    maze, game = _maze_of(forced_win), forced_win
    start, end = game.iloc[0], game.iloc[-1]
    if start.winner == "neither":
        return notice(
            "A sure win", maze_caption(maze), "No pair of starting cells has a sure winner."
        )
    eaten = game.index[game.cheese.map(len).diff() < 0].tolist()
    legs = list(pairwise([0, *eaten[::-1][:: -(-len(eaten) // MAX_PANELS)][::-1]]))
    columns = min(len(legs), 2 if maze.width >= maze.height else 3)
    rows = -(-len(legs) // columns)
    title = f"The {start.winner} wins in {counted(end.turn, 'turn')}, whatever the other does"
    footer = maze_caption(
        maze,
        f"The rat (circle) starts on {start.rat} and the python (diamond) on {start.python}.",
        "The loser holds out as long as it can. Markers show where each panel ends.",
        "Scores are rat–python.",
    )
    aspect = rows * (maze_aspect(maze) / columns + 0.05)
    figure, grid = new_figure(title, footer, aspect, rows, columns, squeeze=False)
    for axes in grid.flat[len(legs) :]:
        axes.set_axis_off()
    for axes, (first, last) in zip(grid.flat, legs, strict=False):
        _draw_leg(MazeDrawing(axes, maze, share=1 / columns), game.loc[first:last])
    return figure


def _draw_leg(drawing: MazeDrawing, leg: pd.DataFrame) -> None:
    start, end = leg.iloc[0], leg.iloc[-1]
    turns = f"Turn {end.turn}" if len(leg) == 2 else f"Turns {start.turn + 1}–{end.turn}"
    drawing.axes.set_title(f"{turns}: {end.rat_score:g}–{end.python_score:g}", size=small())
    drawing.cheese(start.cheese)
    for player, colour in COLOURS.items():
        path = drawing.centres(leg[player]) + _LANES[player]
        width = min(max(0.14 * drawing.points, 0.8), 2.5)
        if end[f"{player}_wait"]:  # still in the mud, short of the cell that the table names
            behind = path[(path != path[-1]).any(axis=1)]
            path = np.vstack([behind, (behind[-1] + path[-1]) / 2]) if len(behind) else path
        drawing.axes.plot(*path.T, color=colour, linewidth=width, solid_capstyle="round")
        drawing.player(player, path[-1], size=0.55 if drawing.points < 20 else 0.35)


_ODDS_TITLE = "Sure wins, and the odds when both players may move at random"
_SHADES = LinearSegmentedColormap.from_list(
    "odds", [TINTS["python"], TINTS["neither"], TINTS["rat"]]
)
_DIRECTIONS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
_VISIBLE = 0.01  # the least chance that gets an arrow


def odds_figure(odds: pd.DataFrame) -> Figure:
    """The odds with mixed strategies, beside the sure regions."""
    maze, scene = _maze_of(odds), odds.iloc[0]
    if scene.note:
        return notice(_ODDS_TITLE, maze_caption(maze), f"There are no odds: {scene.note}.")
    footer = maze_caption(
        maze,
        f"The python (diamond) is on {scene.python}, the score is",
        f"{scene.rat_score:g}–{scene.python_score:g}, and each cell is a place for the rat.",
        "Left: who surely wins, and within how many turns.",
        "Right: where neither is sure, the rat's chance of winning in per cent, a draw or endless",
        "play counting half. Arrows show the moves that it should mix.",
    )
    aspect = maze_aspect(maze) / 2 + 0.1
    figure, (left, right) = new_figure(_ODDS_TITLE, footer, aspect, columns=2)
    left.set_title("Against a rival who guesses every move", size=small())
    key = [Patch(facecolor=TINTS[who], label=f"{who} wins") for who in ("rat", "python")]
    left.legend(handles=key, ncols=2, loc="upper left", bbox_to_anchor=(0, 0), borderaxespad=0)
    right.set_title("Against one who cannot", size=small())
    sure = MazeDrawing(left, maze, dict(zip(odds.rat, odds.winner.map(TINTS), strict=True)), 0.5)
    mixed = MazeDrawing(right, maze, dict(zip(odds.rat, _SHADES(odds.value), strict=True)), 0.5)
    for drawing in sure, mixed:
        drawing.cheese(scene.cheese)
        drawing.player("python", drawing.centres([scene.python])[0] - 0.3, size=0.3)
    for row, centre in zip(odds.itertuples(), sure.centres(odds.rat), strict=True):
        if row.winner != "neither":
            sure.label(centre, int(row.turns), 0.36)
            continue
        mixed.label(centre, f"{100 * row.value:.0f}", 0.4)
        chances = {move: getattr(row, f"rat_{move}") for move in _DIRECTIONS}
        if max(row.rat_stay, *chances.values()) < 1 - _VISIBLE:
            _draw_arrows(mixed, centre, [move for move in chances if chances[move] >= _VISIBLE])
    return figure


def _draw_arrows(drawing: MazeDrawing, centre: np.ndarray, moves: list[str]) -> None:
    for move in moves:
        way = np.array(_DIRECTIONS[move])
        shape = {"head_width": 0.2, "head_length": 0.14, "length_includes_head": True}
        drawing.axes.arrow(
            *(centre + 0.32 * way), *(0.22 * way), **shape, width=0.04, color=INK, lw=0, zorder=7
        )
