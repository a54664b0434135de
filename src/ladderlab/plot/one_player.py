"""The board, and the figures of one player's game."""

from typing import Any

from ladderlab.analysis.choice_tables import policy_table
from ladderlab.analysis.convergence import convergence_table
from ladderlab.analysis.sweep import rule_comparison as compare_rules
from ladderlab.base.errors import InputError
from ladderlab.base.fields import whole
from ladderlab.boards.model import Board
from ladderlab.boards.stages import MOVE_TABLES, require
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.choices.solution import Choices, solve_choices
from ladderlab.game.games import Game
from ladderlab.game.models import Model
from ladderlab.plot.artwork.board import can_draw
from ladderlab.plot.canvas import Canvas, drawn, registered
from ladderlab.plot.figures import chain, results
from ladderlab.plot.figures import occupancy as board_figures
from ladderlab.plot.tables import (
    Subject,
    analysis_of,
    board_of,
    checked_run,
    exact_tables,
    with_run,
    with_sweep,
)
from ladderlab.simulation.run import simulate
from ladderlab.simulation.tally import Run, Sums

Chained = Board | Model | Game | Analysis[Any]
MAX_TURN = 10_000


def board(board: Subject, ax: Canvas | None = None) -> Canvas:
    """The board itself."""
    return registered(ax, "board", board_of(board), {})


def lengths(
    exact: Subject | Analysis[Any], run: Run | None = None, ax: Canvas | None = None
) -> Canvas:
    """The exact distribution of a game's length, under that of a simulated `run`."""
    if isinstance(exact, Analysis) and not isinstance(exact.game, Board):
        return drawn(ax, results.model_lengths, exact, run and checked_run(run))
    return registered(ax, "lengths", board_of(exact), with_run(exact, run, "lengths"))


def games(run: Run, ax: Canvas | None = None) -> Canvas:
    """The lengths of simulated games, with the interval of their mean."""
    return drawn(ax, results.run_lengths, checked_run(run))


def convergence(
    exact: Subject, ax: Canvas | None = None, *, games: float = 10**6, seed: int = 0
) -> Canvas:
    """The error of the simulated mean, for runs of up to `games` games."""
    played = Sums.of(simulate(board_of(exact), games, seed))
    table = convergence_table(analysis_of(exact), [played], seed, None, "rolls")
    return registered(ax, "convergence", board_of(exact), {"convergence": table})


def cumulative(exact: Subject, ax: Canvas | None = None) -> Canvas:
    """The chance of having finished by each turn."""
    return registered(ax, "cumulative", board_of(exact), exact_tables(exact, "cumulative"))


def jump_uses(exact: Subject, run: Run | None = None, ax: Canvas | None = None) -> Canvas:
    """The expected uses of each jump, and those of a simulated `run`."""
    return registered(ax, "jump_uses", board_of(exact), with_run(exact, run, "jump_uses"))


def occupancy(exact: Subject, ax: Canvas | None = None, *, turn: int | None = None) -> Canvas:
    """Where a token may be after `turn`. Without it: eleven turns, or turn 10 on an `ax`."""
    if ax is None and turn is None:
        return registered(ax, "occupancy", board_of(exact), exact_tables(exact, "occupancy"))
    turn = 10 if turn is None else whole(turn)
    if not 0 <= turn <= MAX_TURN:
        raise InputError(f"cannot plot turn {turn:,}; use 0 to {MAX_TURN:,}")
    chances = analysis_of(exact).occupancy(turn)[turn] if can_draw(board_of(exact)) else None
    return drawn(ax, board_figures.after_turn, board_of(exact), chances, turn)


def matrix(exact: Chained, ax: Canvas | None = None, *, name: str = "P") -> Canvas:
    """The transition matrix of one turn, or Q, R, N or B. A small one shows its numbers."""
    found: Analysis[Any] = exact if isinstance(exact, Analysis) else analyse(exact)
    if name == "P" and isinstance(found.game, Board):
        return registered(ax, "matrix", found.game, exact_tables(found, "matrix"))
    return drawn(ax, chain.numbered_matrix, found, name)


def states(exact: Chained, ax: Canvas | None = None) -> Canvas:
    """The state diagram of a small chain."""
    return registered(ax, "states", exact, {})


def matrix_excerpts(exact: Subject, ax: Canvas | None = None) -> Canvas:
    """A few rows of that matrix, as fractions."""
    tables = exact_tables(exact, "matrix_excerpts")
    return registered(ax, "matrix_excerpts", board_of(exact), tables)


def rule_comparison(
    board: Subject, ax: Canvas | None = None, *, largest_spinner: int = 20
) -> Canvas:
    """The mean under each finish rule, against the faces of the spinner."""
    tables = {"rule_comparison": compare_rules(board_of(board), whole(largest_spinner))}
    return registered(ax, "rule_comparison", board_of(board), tables)


def sweep_map(board: Subject, ax: Canvas | None = None) -> Canvas:
    """What adding each possible jump does to the mean."""
    return registered(ax, "sweep_map", board_of(board), with_sweep(board))


def removals(board: Subject, ax: Canvas | None = None) -> Canvas:
    """What removing each jump does to the mean."""
    return registered(ax, "removals", board_of(board), with_sweep(board))


def policy(best: Choices | Board, ax: Canvas | None = None) -> Canvas:
    """What to pick on each square, on a board that offers a choice."""
    if isinstance(best, Board):
        require(MOVE_TABLES, best)
    solved = best if isinstance(best, Choices) else solve_choices(board_of(best))
    return registered(ax, "policy", solved.board, {"policy": policy_table(solved)}, "choices/board")
