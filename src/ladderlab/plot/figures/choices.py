"""Pictures of a board with a choice of dice: the policy, the race, and the simulated check."""

import textwrap
from string import ascii_uppercase
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from ladderlab.base.estimate import Estimate, note_on
from ladderlab.boards.layout import Layout
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import either
from ladderlab.plot.artwork.board import TOO_LARGE, can_draw, draw_board
from ladderlab.plot.styling import style
from ladderlab.plot.styling.style import caption, keyed_figure, legend_above, new_figure, notice
from ladderlab.plot.styling.wording import marked

_COLOURS: list[Any] = [
    *(style.SKY, style.ORANGE, style.GREEN, style.PURPLE, style.YELLOW, style.RED, style.BLUE),
    *map(mpl.colormaps["tab20b"], (2, 6, 10, 14, 18, 0, 4, 8, 16)),
]
_MAX_LISTED = 12
_LEFT_OUT = "Squares on which no token rests are left out."


def policy_figure(board: Board, policy: pd.DataFrame) -> Figure:
    """The die to pick on each square."""
    if not board.rules.dice:
        return _ladders_figure(board, policy)
    title, start = "The die that finishes soonest", policy.iloc[board.rules.start_of(0)]
    outcome = _outcome(start, "mean")
    opening = f"Begin with die {ascii_uppercase[start.die]}. {_declined(board, policy)}".strip()
    footer = caption(board, outcome, opening, "Pale squares are never reached under this policy.")
    if not can_draw(board):
        return notice(title, footer, TOO_LARGE)
    layout, shown = Layout.of(board), policy[_rests(board) & (policy.square > 0)]
    shown = shown[shown.square != board.winning_square]
    key = _dice_key(board, [_tint(die, 0.8) for die in range(len(_COLOURS))])
    figure, axes = keyed_figure(title, footer, layout.aspect, key, 2)
    shading = {
        row.square: _tint(row.die, 0.8 if row.visited else 0.25) for row in shown.itertuples()
    }
    draw_board(axes, board, shading, jump_opacity=0.45)
    cell = 72 * mpl.rcParams["figure.figsize"][0] * layout.side_within(1, 1.5)
    for row in shown.itertuples():
        _, y, x, top = layout.room(row.square)
        look: dict[str, Any] = {"weight": "bold"} if row.visited else {"color": style.GREY}
        letter, size = ascii_uppercase[row.die], min(0.36 * cell * (top - y), 14)
        axes.text(x - 0.08, y + 0.08, letter, size=size, ha="right", in_layout=False, **look)
    return figure


def _ladders_figure(board: Board, policy: pd.DataFrame) -> Figure:
    title, start = "The ladders to climb", policy.iloc[board.rules.start_of(0)]
    footer = caption(board, _outcome(start, "least mean"), _declined(board, policy))
    if not can_draw(board):
        return notice(title, footer, TOO_LARGE)
    tints = _tint(0, 0.4), _tint(1, 0.9)  # one pale and one dark, for print in grey
    key = [Patch(color=tints[0], label="climb"), Patch(color=tints[1], label="decline")]
    figure, axes = keyed_figure(title, footer, Layout.of(board).aspect, key, 2)
    declined = set(policy.square[policy.declines_ladder])
    shading = {foot: tints[foot in declined] for foot in board.ladders}
    draw_board(axes, board, shading, jump_opacity=0.45)
    return figure


def _outcome(start: pd.Series, mean: str) -> str:
    if start.win_probability < 1:
        return f"No policy is certain to finish; this one does in {start.win_probability:.2%}."
    return f"The {mean} is {start.turns_left:.4g} turns."


def _declined(board: Board, policy: pd.DataFrame) -> str:
    if not board.rules.optional_ladders:
        return ""
    feet = tuple(policy.square[policy.declines_ladder].tolist())
    if len(feet) > _MAX_LISTED:
        return f"Decline {len(feet)} of the ladders."
    return f"Decline the ladder on {either(feet)}." if feet else "Climb every ladder."


def chances_figure(board: Board, race: pd.DataFrame) -> Figure:
    """The mover's chance from each pair of squares, and where a win is sure."""
    title = "The chance that the player to move wins"
    if race.empty:
        return _no_race(title, board, race)
    footer = caption(board, "Both players choose as well as they can.", _LEFT_OUT)
    figure, axes = new_figure(title, footer, 0.85)
    colours = style.DIVERGING.reversed()
    chances = _show_pairs(axes, board, race.win_probability, cmap=colours, vmin=0, vmax=1)
    sure = race.win_probability.where(race.sure_turns.notna())
    _show_pairs(axes, board, sure, cmap=ListedColormap([style.YELLOW]))
    bar = figure.colorbar(chances, ax=axes, label="Chance that the mover wins", aspect=28, pad=0.03)
    style.percent(bar.ax.yaxis)
    if not board.rules.optional_ladders:  # their sure wins are not solved
        key = Patch(color=style.YELLOW, label="a sure win, whatever is rolled")
        legend_above(axes, handles=[key])
    return figure


def changes_figure(board: Board, race: pd.DataFrame) -> Figure:
    """The die to switch to, wherever the lone player's die would cost some chance of winning."""
    title = "Where racing an opponent changes the die"
    if race.empty:
        return _no_race(title, board, race)
    if not board.rules.dice:
        return notice(title, caption(board), "There is only one die.")
    notes = "The key gives the better die; elsewhere the lone player's die is as good as any."
    key = _dice_key(board, _COLOURS)
    figure, axes = keyed_figure(title, caption(board, notes, _LEFT_OUT), 0.85, key, 2)
    colours = ListedColormap(["#f8f8f8", *_COLOURS])
    dice = race.die.where(race.changed, -1)
    _show_pairs(axes, board, dice, cmap=colours, vmin=-1.5, vmax=len(_COLOURS) - 0.5)
    return figure


def checks_figure(board: Board, checks: pd.DataFrame) -> Figure:
    """How far the games played are from each exact figure."""
    title, checks = "The policies, played roll by roll", checks.dropna(subset="z")
    if checks.empty:
        return notice(title, caption(board), "No games could test the exact figures.")
    rows = checks.to_dict("records")
    played = note_on(filter(None, (Estimate.from_row(row, "simulated") for row in rows)))
    footer = caption(board, played, "The band is two standard errors either way.")
    figure, axes = new_figure(title, footer, 0.14 + 0.12 * len(checks))
    reach = max(4, 1.1 * checks.z.abs().max())
    axes.axvspan(-2, 2, color=style.FAINT, linewidth=0)
    axes.axvline(0, color=style.GREY, linewidth=0.6)
    axes.plot(checks.z, range(len(checks)), "o")
    labels = [
        f"{row['check']}\nexact {row['exact']:.5g}; {marked(row, 'simulated')} in {row['games']:,}"
        for row in rows
    ]
    axes.set_yticks(range(len(checks)), labels, size=style.small())
    axes.set(xlim=(-reach, reach), ylim=(len(checks) - 0.5, -0.5), xlabel="Standard errors")
    return figure


def _no_race(title: str, board: Board, race: pd.DataFrame) -> Figure:
    return notice(title, caption(board), f"Not solved: {race.attrs['note']}.")


def _rests(board: Board) -> NDArray[np.bool_]:
    """The squares on which a token can be left."""
    kept = {*board.destinations().values(), board.rules.start, board.rules.restart_on}
    kept.update(board.rules.starts)
    if board.rules.optional_ladders or board.rules.ladder_chance != 1:
        kept |= board.ladders.keys()
    squares = np.arange(board.squares + (board.goal is not None))
    return ~np.isin(squares, list(board.jumps.keys() - kept))


def _show_pairs(axes: Axes, board: Board, values: pd.Series, **colours: Any) -> Any:
    squares = np.flatnonzero(_rests(board))
    matrix = values.to_numpy(float).reshape(len(_rests(board)), -1)[np.ix_(squares, squares)]
    ticks = range(0, len(squares), -(-len(squares) // 10))
    for axis, label in [(axes.xaxis, "Mover's square"), (axes.yaxis, "Opponent's square")]:
        axis.set_ticks(ticks, squares[ticks].astype(str))
        axis.set_label_text(label)
    return axes.imshow(matrix.T, origin="lower", aspect="auto", **colours)


def _tint(die: int, strength: float) -> Any:
    return tuple(1 - strength * (1 - part) for part in to_rgb(_COLOURS[die]))


def _dice_key(board: Board, colours: list[Any]) -> list[Patch]:
    entries = []
    for number, die in enumerate(board.rules.dice):
        faces = textwrap.shorten(str(die).removeprefix("die with "), 28, placeholder="…")
        faces = f"always {die.faces[0]}" if len(die.faces) == 1 else faces
        entries.append(Patch(color=colours[number], label=f"{ascii_uppercase[number]}: {faces}"))
    return entries
