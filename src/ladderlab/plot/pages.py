"""Whole pages and animations."""

import os
from pathlib import Path
from typing import Any, Literal, get_args

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion, word
from ladderlab.plot.artwork.themes import read_theme
from ladderlab.plot.canvas import Canvas, house_style, page_on
from ladderlab.plot.figures.registry import entry_at
from ladderlab.plot.printing.forms import WITHOUT_CARD, Form, Measures, Paper
from ladderlab.plot.printing.page import Page, as_pdf
from ladderlab.plot.printing.printouts import pages_of
from ladderlab.plot.printing.rules_card import USUAL_PLAYERS
from ladderlab.plot.styling.gifs import save_gif
from ladderlab.plot.styling.tables import draw
from ladderlab.plot.tables import Subject, board_of, exact_tables, noted, with_times
from ladderlab.simulation.record import record_games
from ladderlab.simulation.run import reason_not_to_simulate

ThemeName = str | os.PathLike[str]
"""A shipped theme's name, or the path of a theme file."""


def sheet(
    board: Subject,
    ax: Canvas | None = None,
    *,
    paper: Paper = "a4",
    theme: ThemeName = "classic",
    seconds_per_turn: float = 10,
) -> Canvas:
    """A page to print and play, with its card of rules if that fits."""
    form = Measures(paper=paper).paper
    return page_on(ax, lambda: _pages(board, form, theme, seconds_per_turn)[0])


def rules_card(
    board: Subject,
    ax: Canvas | None = None,
    *,
    theme: ThemeName = "classic",
    seconds_per_turn: float = 10,
) -> Canvas:
    """The card of rules and playing times alone."""
    return page_on(ax, lambda: _pages(board, "rules_card", theme, seconds_per_turn)[0])


def printout(
    board: Subject,
    form: Form = "a4",
    *,
    theme: ThemeName = "classic",
    seconds_per_turn: float | None = 10,
    **measures: Any,
) -> bytes:
    """A PDF of every page of one form. `measures` are such as `paper`, `width` and `bleed`.

    With no `seconds_per_turn` the card gives no playing times, and nothing is solved.
    """
    if word(form) not in get_args(Form):
        raise InputError(f"there is no form {shown(form)}; {suggestion(form, get_args(Form))}")
    with house_style():
        return as_pdf(_pages(board, word(form), theme, seconds_per_turn, Measures.parse(measures)))


def _pages(
    subject: Subject,
    form: Form,
    theme: ThemeName,
    seconds_per_turn: float | None,
    measures: Measures | None = None,
) -> list[Page]:
    board, look, tables = board_of(subject), read_theme(theme), None
    if seconds_per_turn is not None and form not in WITHOUT_CARD and not board.rules.offers_choice:
        tables = with_times(subject, USUAL_PLAYERS, seconds_per_turn)
    return pages_of(board, tables, form, look, measures)


def animate(
    board: Subject,
    path: str | os.PathLike[str],
    kind: Literal["cloud", "race"] = "cloud",
    *,
    seed: int = 0,
) -> None:
    """Write a GIF: the chance of each square turn by turn, or a race of two played with `seed`."""
    if Path(path).suffix.lower() != ".gif":
        raise InputError(f"{path}: an animation is a GIF; end its name in .gif")
    played = board_of(board)
    if kind == "cloud":
        tables = exact_tables(board, "cloud")
    elif kind == "race":
        reason = reason_not_to_simulate(played, None) or ""
        rolls = record_games(played, 2, 0 if reason else 1, seed)
        tables = noted({"kept_race": rolls}, seed=seed, note=reason)
    else:
        raise InputError(f"there is no animation {shown(kind)}; use cloud or race")
    with house_style():
        save_gif(draw(entry_at(Path("board", kind)).drawing, tables, board=played), Path(path))
