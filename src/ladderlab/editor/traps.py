"""Why a game may never end, in words and as squares to mark."""

from itertools import groupby
from typing import Any

import numpy as np

from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.lone_game import LoneGame
from ladderlab.game.compiler import compile_each_die
from ladderlab.game.graph import find_reach
from ladderlab.plot.styling.wording import share

_MOST_NAMED = 6


def explain(board: Board, exact: LoneGame) -> dict[str, Any]:
    """`traps` are squares with no way to the finish, and `causes` those that make them so."""
    if exact.ending == "always":
        return {"traps": [], "causes": [], "alert": "", "warning": ""}
    traps = _traps(board)
    causes, why = _causes(board, traps)
    if exact.ending == "never":
        alert, traps = "This board can never be finished", []  # stripes would only hide the cause
    else:
        alert = f"Only {share(exact.win_probability)} of games end"
        why += ["There is no way to the finish from a striped square."] * (traps != causes)
    if board.tokens_meet:
        alert += " by a player alone" if exact.ending == "never" else " for a player alone"
    warning = " ".join([f"{alert}.", *why])
    return {"traps": traps, "causes": causes, "alert": f"{alert}.", "warning": warning}


def _traps(board: Board) -> list[int]:
    if not board.rules.offers_choice:
        return analyse(board).traps
    best = solve_choices(board)
    return np.flatnonzero(best.visited & (best.win_chances == 0)).tolist()


def _causes(board: Board, traps: list[int]) -> tuple[list[int], list[str]]:
    """Traps that a token never leaves, and the wall: what it lands on beyond the last other one."""
    left, landed = set[int](), set[int]()
    for table in compile_each_die(board):
        trapped = table.rows.each(np.isin(table.square, traps) & ~find_reach(table).can_finish)
        squares, landing = table.rows.each(table.square)[trapped], table.moves.landing[trapped]
        moves = table.square[table.moves.next[trapped]] != squares
        left |= set(squares[moves | (landing > squares)].tolist())
        landed |= set(landing.tolist())
    stuck = [square for square in traps if square not in left]
    held = [n for n in stuck if n in board.special and board.special[n].hold == "rescue"]
    wall = sorted(n for n in landed if n > max(left, default=board.squares) and n not in stuck)
    wall = [n for n in wall if n in board.snakes or n in board.special]
    why = []
    if wall:
        kind = "snake" if board.snakes.keys() >= set(wall) else "setback"
        subject = f"{kind}s on {_named(wall)} block" if wall[1:] else f"{kind} on {wall[0]} blocks"
        why.append(f"The {subject} the way: no roll gets past.")
    elif left:
        why.append(f"From {_place(last := max(left))}, no rolls lead on to the finish.")
        wall = [last]
    if held:
        why.append(f"A player waits for rescue on {_named(held)}.")
    if dead_ends := [square for square in stuck if square not in held]:
        where = _named(dead_ends) if dead_ends[1:] else _place(dead_ends[0])
        why.append(f"No roll can move a player from {where}.")
    return sorted(wall + stuck), why


def _place(square: int) -> str:
    return f"square {square}" if square else "the start"


def _named(squares: list[int]) -> str:
    """`12, 13 and 54 to 59`."""
    names: list[str] = []
    for _, pairs in groupby(enumerate(squares), lambda pair: pair[1] - pair[0]):
        run = [str(square) for _, square in pairs]
        names += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    *most, last = names[:_MOST_NAMED] + ["others"] * (len(names) > _MOST_NAMED)
    return f"{', '.join(most)} and {last}" if most else last
