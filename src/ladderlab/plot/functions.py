"""The public functions of `ladderlab.plot`. Most make a figure's tables, and draw it by name."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any, Literal, get_args

import pandas as pd
from matplotlib.figure import Figure

from ladderlab.analysis import excitement_tables
from ladderlab.analysis.choice_tables import policy_table
from ladderlab.analysis.convergence import convergence_table
from ladderlab.analysis.race_tables import race_tables, timing_table
from ladderlab.analysis.simulation_tables import simulation_tables
from ladderlab.analysis.sweep import reason_not_to_sweep, sweep_jumps
from ladderlab.analysis.sweep import rule_comparison as compare_rules
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion, whole, word
from ladderlab.boards.model import Board
from ladderlab.boards.stages import MOVE_TABLES, ONE_TOKEN, SWEEP, require
from ladderlab.design.judging import Candidate
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.choices.solution import Choices, solve_choices
from ladderlab.exact.durations import Race
from ladderlab.exact.tables import BOARD_TABLES
from ladderlab.game.games import Game
from ladderlab.game.models import Model
from ladderlab.plot.artwork.board import can_draw
from ladderlab.plot.artwork.themes import read_theme
from ladderlab.plot.canvas import Canvas, drawn, house_style, page_on, registered
from ladderlab.plot.figures import chain, results
from ladderlab.plot.figures.occupancy import after_turn
from ladderlab.plot.figures.registry import entry_at
from ladderlab.plot.printing.card import USUAL_PLAYERS
from ladderlab.plot.printing.forms import WITHOUT_CARD, Form, Measures, Paper
from ladderlab.plot.printing.page import Page, as_pdf
from ladderlab.plot.printing.printouts import pages_of
from ladderlab.plot.styling.saving import Picture
from ladderlab.plot.styling.tables import draw
from ladderlab.simulation.record import record_games
from ladderlab.simulation.run import reason_not_to_simulate, simulate
from ladderlab.simulation.tally import Run, Sums

Chained = Board | Model | Game | Analysis[Any]
MAX_TURN = 10_000
MAX_DRAWN_STATES = 10_000
ThemeName = str | os.PathLike[str]
"""A shipped theme's name, or the path of a theme file."""
Subject = Board | Analysis
Tables = dict[str, pd.DataFrame]
RACES = 20_000
"""Played for each number of players, from `SEED`."""
SEED = 0


# One player's game


def board(board: Subject, ax: Canvas | None = None) -> Canvas:
    """The board itself."""
    return registered(ax, "board", _board_of(board), {})


def lengths(
    exact: Subject | Analysis[Any], run: Run | None = None, ax: Canvas | None = None
) -> Canvas:
    """The exact distribution of a game's length, under that of a simulated `run`."""
    if isinstance(exact, Analysis) and not isinstance(exact.game, Board):
        return drawn(ax, results.model_lengths, exact, run and _checked_run(run))
    return _with_run(ax, "lengths", exact, run)


def games(run: Run, ax: Canvas | None = None) -> Canvas:
    """The lengths of simulated games, with the interval of their mean."""
    return drawn(ax, results.run_lengths, _checked_run(run))


def convergence(
    exact: Subject, ax: Canvas | None = None, *, games: float = 10**6, seed: int = 0
) -> Canvas:
    """The error of the simulated mean, for runs of up to `games` games."""
    played = Sums.of(simulate(_board_of(exact), games, seed))
    table = convergence_table(_analysis_of(exact), [played], seed, None, "rolls")
    return registered(ax, "convergence", _board_of(exact), {"convergence": table})


def cumulative(exact: Subject, ax: Canvas | None = None) -> Canvas:
    """The chance of having finished by each turn."""
    return _exact(ax, "cumulative", exact)


def jump_uses(exact: Subject, run: Run | None = None, ax: Canvas | None = None) -> Canvas:
    """The expected uses of each jump, and those of a simulated `run`."""
    return _with_run(ax, "jump_uses", exact, run)


def occupancy(exact: Subject, ax: Canvas | None = None, *, turn: int | None = None) -> Canvas:
    """Where a token may be after `turn`. Without it: eleven turns, or turn 10 on an `ax`."""
    if ax is None and turn is None:
        return _exact(ax, "occupancy", exact)
    turn = 10 if turn is None else whole(turn)
    if not 0 <= turn <= MAX_TURN:
        raise InputError(f"cannot plot turn {turn:,}; use 0 to {MAX_TURN:,}")
    chances = _analysis_of(exact).occupancy(turn)[turn] if can_draw(_board_of(exact)) else None
    return drawn(ax, after_turn, _board_of(exact), chances, turn)


def matrix(exact: Chained, ax: Canvas | None = None, *, name: str = "P") -> Canvas:
    """The transition matrix of one turn, or Q, R, N or B. A small one shows its numbers."""
    found: Analysis[Any] = exact if isinstance(exact, Analysis) else analyse(exact)
    if name == "P" and isinstance(found.game, Board):
        return _exact(ax, "matrix", found)
    return drawn(ax, chain.numbered_matrix, found, name)


def states(exact: Chained, ax: Canvas | None = None) -> Canvas:
    """The state diagram of a small chain."""
    return registered(ax, "states", exact, {})


def matrix_excerpts(exact: Subject, ax: Canvas | None = None) -> Canvas:
    """A few rows of that matrix, as fractions."""
    return _exact(ax, "matrix_excerpts", exact)


def rule_comparison(
    board: Subject, ax: Canvas | None = None, *, largest_spinner: int = 20
) -> Canvas:
    """The mean under each finish rule, against the faces of the spinner."""
    tables = {"rule_comparison": compare_rules(_board_of(board), whole(largest_spinner))}
    return registered(ax, "rule_comparison", _board_of(board), tables)


def sweep_map(board: Subject, ax: Canvas | None = None) -> Canvas:
    """What adding each possible jump does to the mean."""
    return _exact(ax, "sweep_map", board, **_swept(board))


def removals(board: Subject, ax: Canvas | None = None) -> Canvas:
    """What removing each jump does to the mean."""
    return _exact(ax, "removals", board, **_swept(board))


def policy(best: Choices | Board, ax: Canvas | None = None) -> Canvas:
    """What to pick on each square, on a board that offers a choice."""
    if isinstance(best, Board):
        require(MOVE_TABLES, best)
    solved = best if isinstance(best, Choices) else solve_choices(_board_of(best))
    return registered(ax, "policy", solved.board, {"policy": policy_table(solved)}, "choices/board")


# Races. The figures of a board set those of 1 to `max_players` side by side.


def race(race: Race, ax: Canvas | None = None) -> Canvas:
    """The result of `analyse_race`: each seat's chance, and the rounds until someone wins."""
    if not isinstance(race, Race):
        raise InputError(f"cannot plot {shown(race)} as a race; give the result of analyse_race")
    return drawn(ax, results.race_summary, race)


def players(board: Subject, ax: Canvas | None = None, *, max_players: int = 6) -> Canvas:
    """The length of a race against the number of players."""
    return registered(ax, "players", _board_of(board), _raced(board, max_players))


def minutes(
    board: Subject, ax: Canvas | None = None, *, max_players: int = 6, seconds_per_turn: float = 10
) -> Canvas:
    """Playing time against the number of players."""
    tables = _raced(board, max_players, seconds_per_turn)
    return registered(ax, "minutes", _board_of(board), tables)


def seats(board: Subject, ax: Canvas | None = None, *, max_players: int = 6) -> Canvas:
    """Each seat's chance of winning."""
    return registered(ax, "seats", _board_of(board), _raced(board, max_players))


def race_lengths(board: Subject, ax: Canvas | None = None, *, max_players: int = 6) -> Canvas:
    """The distributions of rounds until someone wins, and until all finish."""
    return registered(ax, "race_lengths", _board_of(board), _raced(board, max_players))


def pair_wins(board: Subject, ax: Canvas | None = None) -> Canvas:
    """In a race of two, the mover's chance from each pair of squares."""
    require(ONE_TOKEN, _board_of(board))
    return registered(ax, "pair_wins", _board_of(board), _raced(board, 2))


def winning_chance(board: Subject, ax: Canvas | None = None, *, seed: int = 0) -> Canvas:
    """The first seat's exact chance after each turn of one race of two, played with `seed`."""
    exact = _analysis_of(board)
    rolls = pd.DataFrame(record_games(exact.board, 2, 1, seed))
    race, note = excitement_tables.winning_chance(exact, rolls)
    race.attrs["note"] = note
    return registered(ax, "winning_chance", exact.board, {"winning_chance": race})


# Whole pages and animations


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
    board, look, tables = _board_of(subject), read_theme(theme), None
    if seconds_per_turn is not None and form not in WITHOUT_CARD and not board.rules.offers_choice:
        tables = _timed(subject, seconds_per_turn)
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
    played = _board_of(board)
    if kind == "cloud":
        tables = _exact_tables(board, "cloud")
    elif kind == "race":
        reason = reason_not_to_simulate(played, None) or ""
        rolls = record_games(played, 2, 0 if reason else 1, seed)
        tables = _noted({"kept_race": rolls}, seed=seed, note=reason)
    else:
        raise InputError(f"there is no animation {shown(kind)}; use cloud or race")
    with house_style():
        draw(entry_at(Path("board", kind)).drawing, tables, board=played).save(Path(path))


# The tables that the figures read, made in memory as the pipeline makes them on disk


def _board_of(subject: Subject) -> Board:
    board = subject.game if isinstance(subject, Analysis) else subject
    if not isinstance(board, Board):
        raise InputError(f"cannot plot {shown(subject)} so; give a Board, or its analysis")
    return board


def _analysis_of(subject: Subject) -> Analysis:
    board = _board_of(subject)
    return subject if isinstance(subject, Analysis) else analyse(board)


def _exact_tables(subject: Subject, figure: str = "board") -> Tables:
    """Those of a figure's tables, as the registry lists them, that an analysis gives."""
    exact, names = _analysis_of(subject), entry_at(PurePath("board", figure)).tables
    return {name: exact.table(name) for name in names if name in BOARD_TABLES}


def _checked_run(run: object) -> Run:
    if not isinstance(run, Run):
        raise InputError(f"run is {shown(run)}; give the result of simulate, and axes as ax=")
    return run


def _exact(ax: Any, figure: str, subject: Subject, **more: pd.DataFrame) -> Any:
    return registered(ax, figure, _board_of(subject), _exact_tables(subject, figure) | more)


def _with_run(ax: Any, figure: str, subject: Subject, run: Run | None) -> Any:
    exact = _analysis_of(subject)
    if run is None:
        return _exact(ax, figure, exact)
    if _checked_run(run).jump_uses.keys() != exact.board.jumps.keys():
        raise InputError("this run was played on a board with other jumps; simulate this board")
    played = _noted(simulation_tables(exact, run, None, ""))  # figures show no test of agreement
    return _exact(ax, figure, exact, **played)


def _swept(subject: Subject) -> Tables:
    require(SWEEP, board := _board_of(subject))
    reason = reason_not_to_sweep(board) or ""
    sweep = sweep_jumps(Board(1) if reason else board)  # the first has no rows
    return _noted({"sweep": sweep}, note=reason)


def _raced(subject: Subject, max_players: int, seconds_per_turn: float = 10) -> Tables:
    if not 1 <= whole(max_players) <= 100 or not seconds_per_turn > 0:
        raise InputError("cannot plot such races; give 1 to 100 players, and a time above 0")
    board, players = _board_of(subject), whole(max_players)
    made, note = race_tables(board, players, RACES, seconds_per_turn, SEED, None)
    facts = {"note": note, "seconds_per_turn": seconds_per_turn}
    if board.several_tokens:
        return _noted(made, **facts, policies=["greedy"])
    return _exact_tables(subject) | _noted(made, **facts)


def _timed(subject: Subject, seconds_per_turn: float) -> Tables:
    """All that a card of rules needs."""
    if _board_of(subject).several_tokens:
        return _raced(subject, max(USUAL_PLAYERS), seconds_per_turn)
    exact = _analysis_of(subject)
    table = timing_table(exact, USUAL_PLAYERS, RACES, seconds_per_turn, SEED)
    untimed = next(iter(table.note[table.method == "none"]), "")
    facts = {"seconds_per_turn": seconds_per_turn, "untimed": untimed}
    return _exact_tables(exact) | _noted({"players": table}, **facts)


def _noted(made: Mapping[str, Any], **facts: Any) -> Tables:
    """The tables as DataFrames, with the facts that their files would hold as metadata."""
    tables = {name: pd.DataFrame(table) for name, table in made.items()}
    for table in tables.values():
        table.attrs = facts
    return tables


# The picture that a notebook shows for a board or a result


def picture_of(shown: object) -> bytes | None:
    """A PNG; None where there is nothing to draw, or where asking would start a long solve."""
    figure = _figure_of(shown)
    return figure._repr_png_() if isinstance(figure, Picture) else None


def _figure_of(shown: object) -> Figure | None:
    match shown:
        case Board() if can_draw(shown):
            return board(shown)
        case Candidate():
            return _figure_of(shown.board)
        case Analysis(game=Board() as played) if can_draw(played) and shown.ending != "never":
            return lengths(shown)
        case Analysis(game=Model() as model) if len(model.states) <= MAX_DRAWN_STATES:
            return lengths(shown)
        case Run() if shown.counts.any():
            return games(shown)
        case Race():
            return race(shown)
        case Choices() if can_draw(shown.board):
            return policy(shown) if shown.board.rules.dice else board(shown.board)
    return None
