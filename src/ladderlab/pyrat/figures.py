"""PyRat's figures, which `registry.yaml` lists. A maze is drawn in cells, with row 0 on top."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, MaxNLocator
from numpy.typing import NDArray

from ladderlab.base.estimate import MARK
from ladderlab.plot.styling.style import (
    BLUE,
    GREY,
    INK,
    RED,
    YELLOW,
    aspect_for_lines,
    keyed_figure,
    legend_above,
    new_figure,
    notice,
    percent,
    small,
)
from ladderlab.pyrat.maze import Maze

COLOURS = {"rat": BLUE, "python": RED}
TINTS = {"rat": "#6fb3e0", "python": "#f9c9a6", "neither": "#f6f6f6"}
"""They differ in lightness too, for print in grey."""
_MARKERS = {"rat": "o", "python": "D"}
_FLOOR, _MUD = "#fffdf6", "#b48a55"
_CELL = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_WEDGE = np.array([(-0.3, 0.22), (0.3, 0.22), (0.3, -0.24)])
_SIDES = {"north": (0, 1), "east": (1, 2), "south": (2, 3), "west": (3, 0)}
_SMALLEST_TEXT = 4.0
TALLEST = 1.2


class MazeDrawing:
    """Draws the floor and walls at once. `share` is how much of the figure's width it may have."""

    def __init__(
        self, axes: Axes, maze: Maze, shading: Mapping[int, Any] | None = None, share: float = 1
    ) -> None:
        self.axes, self.maze = axes, maze
        inches = 0.94 * share * mpl.rcParams["figure.figsize"][0]
        self.points = 72 * inches * min(1 / maze.width, TALLEST / maze.height)
        """The size of a cell on paper."""
        axes.set(xlim=(-0.56, maze.width - 0.44), ylim=(maze.height - 0.44, -0.56), aspect="equal")
        axes.set_axis_off()
        fills = dict.fromkeys(maze.adjacency, _FLOOR) | dict(shading or {})
        self._shapes(_CELL, range(maze.cells), [fills.get(c, GREY) for c in range(maze.cells)])
        self._mud()
        self._walls()

    def centres(self, cells: Iterable[int]) -> NDArray[np.float64]:
        rows, columns = np.divmod(np.array(list(cells), int), self.maze.width)
        return np.column_stack([columns, rows]).astype(float)

    def cheese(self, cells: Sequence[int]) -> None:
        self._shapes(_WEDGE, cells, YELLOW, edge=INK)

    def player(self, player: str, at: Sequence[float], size: float = 0.5) -> None:
        style = _marker(player) | {
            "markersize": size * self.points * (1 if player == "rat" else 0.8)
        }
        self.axes.plot(*at, **style, zorder=5)

    def label(self, at: Sequence[float], text: object, size: float = 0.4, **style: Any) -> None:
        """Text of a share of a cell's size, left out if it would be too small to read."""
        if (points := min(size * self.points, small() + 2)) >= _SMALLEST_TEXT:
            style = {"ha": "center", "va": "center_baseline", **style}
            self.axes.text(at[0], at[1], str(text), size=points, zorder=6, in_layout=False, **style)

    def muddy(self) -> list[tuple[int, int, int]]:
        """Each muddy passage's two cells, and the turns that it takes."""
        passages = self.maze.adjacency
        return [(a, b, n) for a in passages for b, n in passages[a].items() if a < b and n > 1]

    def _mud(self) -> None:
        patches = []
        for first, second, _ in self.muddy():
            ends = self.centres([first, second])
            patches.append(ends.mean(axis=0) + _CELL * (0.8 - 0.52 * np.abs(ends[1] - ends[0])))
        self.axes.add_collection(PolyCollection(patches, facecolors=_MUD, linewidths=0))

    def _walls(self) -> None:
        cells = list(self.maze.adjacency)
        walls = [
            centre + _CELL[list(corners)]
            for cell, centre in zip(cells, self.centres(cells), strict=True)
            for side, corners in _SIDES.items()
            if side not in self.maze.exits(cell)
        ]
        width = min(0.07 * self.points, 2)
        self.axes.add_collection(LineCollection(walls, colors=INK, lw=width, capstyle="round"))

    def _shapes(self, shape: NDArray, cells: Iterable[int], fills: Any, edge: Any = "face") -> None:
        outlines = list(self.centres(cells)[:, None] + shape)
        self.axes.add_collection(PolyCollection(outlines, fc=fills, ec=edge, linewidths=0.4))


def key(maze: Maze, players: Iterable[str]) -> list[Any]:
    """Legend entries for these players and for what the maze holds."""
    entries: list[Any] = [Line2D([], [], **_marker(p), ms=5, label=p) for p in players]
    entries.append(Patch(facecolor=YELLOW, edgecolor=INK, linewidth=0.4, label="cheese"))
    if any(map(maze.longest_wait, maze.adjacency)):
        entries.append(Patch(facecolor=_MUD, label="mud"))
    if len(maze.adjacency) < maze.cells:
        entries.append(Patch(facecolor=GREY, label="hole"))
    return entries


def _marker(player: str) -> dict[str, Any]:
    shape = {"marker": _MARKERS[player], "linestyle": "none", "color": COLOURS[player]}
    return shape | {"markeredgecolor": "white", "markeredgewidth": 0.5}


def maze_aspect(maze: Maze) -> float:
    return min(max(maze.height / maze.width, 0.15), TALLEST)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def maze_caption(maze: Maze, *notes: str) -> str:
    name = textwrap.shorten(maze.title, 200, placeholder="…")
    size = f"{maze.width}×{maze.height} cells, {counted(len(maze.cheese), 'cheese')}."
    return " ".join([f"{name}: {size}" if name else size, *notes])


# One solved maze: itself, its winning regions, a sure win played out, and its odds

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


# Charts: how a saved game turned, how the arena grows, and a tournament's win rates

MAX_EVENTS_TOLD = 6


def review_figure(review: pd.DataFrame) -> Figure:
    """Who had a sure win after each turn, with the turns at which that changed."""
    events, end = review[review.event != ""], review.iloc[-1]
    told = events.tail(MAX_EVENTS_TOLD)
    name = textwrap.shorten(review.attrs["maze"]["title"], 200, placeholder="…")
    notes = [
        f"{name}: rat {end.rat_score:g}, python {end.python_score:g}.",
        f"The last {len(told)} of {len(events)} changes:" * (len(told) < len(events)),
        *(map(_told, told.itertuples()) if len(told) else ["The verdict never changed."]),
    ]
    figure, axes = new_figure("Where the game was won and lost", " ".join(notes), 0.55)
    for (player, colour), side in zip(COLOURS.items(), (1, -1), strict=True):
        turns = review.turns.where(review.winner == player, 0).to_numpy(float)
        edges = [*(review.turn - 0.5), end.turn + 0.5]
        label = f"the {player} has a sure win"
        axes.stairs(side * turns, edges, fill=True, color=colour, alpha=0.75, label=label)
    axes.axhline(0, color=GREY, linewidth=0.6)
    for turn in told.turn:
        axes.axvline(turn - 0.5, ymax=0.92, color=INK, linewidth=0.6, linestyle=":")
        place: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "ha": "center"}
        axes.text(turn - 0.5, 0.93, str(turn), size=small(), **place)
    axes.margins(y=0.15)
    axes.use_sticky_edges = False
    axes.set(xlabel="After turn", ylabel="Turns that the win still needs")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    legend_above(axes, 2)
    return figure


def _told(row: Any) -> str:
    """One change of verdict, with the move of whoever is worse off for it."""
    player = next(p for p in COLOURS if row.event.startswith(f"{p} throws") or _beaten(p, row))
    played, advised = getattr(row, f"{player}_move"), getattr(row, f"{player}_advised")
    instead = f", not {advised}" if advised != played else ""
    return f"Turn {row.turn}: {row.event} ({player} played {played}{instead})."


def _beaten(player: str, row: Any) -> bool:
    return row.winner not in (player, "neither")


def growth_figure(growth: pd.DataFrame) -> Figure:
    size = f"{growth.attrs['width']}×{growth.attrs['height']}"
    footer = (
        f"Generated {size} mazes. Vertices are pairs of places, for each set of cheeses left and "
        "each unfinished score. Time is for the winner and turns of every vertex, on one core."
    )
    title = "Each cheese more than doubles the arena"
    figure, (vertices, seconds) = new_figure(title, footer, 0.5, columns=2)
    for mud, rows in growth.groupby("mud"):
        label = f"{mud:.0%} mud" if mud else "no mud"
        vertices.plot(rows.cheeses, rows.vertices, marker="s" if mud else "o", label=label)
        seconds.plot(rows.cheeses, rows.seconds, marker="s" if mud else "o")
    for axes, label in [(vertices, "Vertices"), (seconds, "Seconds to solve")]:
        axes.set(xlabel="Cheeses", ylabel=label, yscale="log")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")
    vertices.yaxis.set_major_formatter(EngFormatter())
    vertices.legend(loc="lower right")
    return figure


MAX_BOTS_PAIRED = 5


def tournament_figure(standings: pd.DataFrame, pairings: pd.DataFrame) -> Figure:
    """Each bot against all the others; and, if there are only a few, each pair."""
    rank = {bot: place for place, bot in enumerate(standings.bot)}
    panels = {"Against all the others": standings.assign(label=standings.bot.map(_short))}
    if 2 < len(rank) <= MAX_BOTS_PAIRED:
        pairs = pairings[pairings.bot.map(rank) < pairings.rival.map(rank)]
        pairs = pairs.sort_values(["bot", "rival"], key=lambda bots: bots.map(rank))
        labels = pairs.bot.map(_short) + " v " + pairs.rival.map(_short)
        panels["The first against the second"] = pairs.assign(label=labels)
    heights = [len(rows) + 0.5 for rows in panels.values()]
    aspect = aspect_for_lines(1.4 * sum(heights) + 2 * len(panels) + 3)
    layout: dict[str, Any] = {"height_ratios": heights, "sharex": True, "squeeze": False}
    figure, _ = new_figure("Win rates", _footer(standings), aspect, len(panels), **layout)
    for axes, (title, rows) in zip(figure.axes, panels.items(), strict=True):
        axes.set_title(title, size=small())
        _draw_rates(axes, rows)
    figure.axes[-1].set_xlabel("Matches won, a draw counting half")
    return figure


def _draw_rates(axes: Axes, rows: pd.DataFrame) -> None:
    places = range(len(rows))
    axes.axvline(0.5, color=GREY, linewidth=0.6, linestyle=":")
    axes.hlines(places, rows.rate_low, rows.rate_high, color=BLUE, clip_on=False)
    axes.plot(rows.rate, places, "o", color=BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6))
    axes.set_yticks(places, rows.label)
    axes.tick_params(axis="y", length=0, pad=6)
    axes.grid(axis="x")
    percent(axes.xaxis)
    for place, rate in enumerate(rows.rate):
        at = axes.get_yaxis_transform()
        axes.text(
            1.16, place, f"{MARK}{rate:.0%}", transform=at, ha="right", va="center", size=small()
        )


def _footer(standings: pd.DataFrame) -> str:
    about, faults, cut = standings.attrs, standings.faults.sum(), standings.cut.sum() // 2
    maze, title = about["maze"], textwrap.shorten(about["title"], 200, placeholder="…")
    return " ".join(
        [
            f"{title}: each pair played once on each of {standings.mazes.iloc[0]:,} mazes of",
            f"{maze['width']}×{maze['height']} cells and {maze['cheeses']} cheeses.",
            f"{MARK} marks a simulated figure. Lines are 95% intervals, which count mazes.",
            f"The bot 'search' had {about['nodes']:,} nodes a turn." * about["searching"],
            f"Matches lost by a crash or a hang: {faults:,}." * bool(faults),
            f"Matches cut at the turn cap, and scored as they stood: {cut:,}." * bool(cut),
        ]
    )


def _short(name: str) -> str:
    return name if len(name) <= 20 else f"{name[:11]}…{name[-8:]}"
