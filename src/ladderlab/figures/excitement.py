"""The winning chance through one race."""

from matplotlib.figure import Figure

from ladderlab.board.model import Board
from ladderlab.figures.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    caption,
    legend_above,
    new_figure,
    notice,
    percent,
    whole_ticks,
)
from ladderlab.figures.tables import Tables


def winning_chance(board: Board, tables: Tables) -> Figure:
    """The first seat's chance after each turn, over the two tokens' squares."""
    title, race = "The chance of winning through one race", tables["winning_chance"]
    note = race.attrs.get("note", "")
    if not len(race):
        return notice(title, caption(board), note)
    draws = (race.first_wins + race.second_wins < 1 - 1e-9).any()
    about = "One simulated race of two; the chances are exact."
    footer = caption(board, about, "In the gap, nobody wins." * bool(draws), note)
    figure, (chance, squares) = new_figure(
        title, footer, 0.75, 2, sharex=True, height_ratios=(3, 2)
    )
    chance.fill_between(race.turn, race.first_wins, color=BLUE, alpha=0.6, linewidth=0)
    chance.fill_between(race.turn, 1 - race.second_wins, 1, color=ORANGE, alpha=0.3, linewidth=0)
    chance.plot(race.turn, race.first_wins, color=INK, linewidth=1)
    chance.axhline(0.5, color=GREY, linewidth=0.6, linestyle=":")
    chance.set(ylim=(0, 1), ylabel="First seat's chance")
    percent(chance.yaxis)
    squares.plot(race.turn, race.first_square, color=BLUE, label="first seat")
    squares.plot(race.turn, race.second_square, "--", color=ORANGE, label="second seat")
    squares.set(ylim=(0, board.squares * 1.03), xlim=(0, max(race.turn.max(), 1)))
    squares.set(xlabel="Turns of both players", ylabel="Square")
    whole_ticks(squares.xaxis)
    whole_ticks(squares.yaxis, 4)
    legend_above(squares)
    return figure
