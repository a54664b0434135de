"""A board's figures for the page, in words and ready to draw. Workers run these."""

import math
import warnings
from copy import copy
from itertools import groupby
from typing import Any

import numpy as np

from ladderlab.analysis.excitement import analyse_excitement
from ladderlab.analysis.measures import MEASURES, SHARES
from ladderlab.analysis.races import analyse_race
from ladderlab.analysis.sweep import changed_means_if_finished, changed_moments
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import MAX_DECIMALS, Estimate
from ladderlab.boards.model import Board
from ladderlab.editor.boxes import blaming, in_box_words
from ladderlab.editor.edits import RaceSettings, Snapshot, with_jump
from ladderlab.exact.analysis import analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.exact.lone_game import LoneGame
from ladderlab.game.board_games import game_of, is_game
from ladderlab.game.compiler import compile_each_die
from ladderlab.game.games import Game
from ladderlab.game.graph import find_reach
from ladderlab.game.models import Model
from ladderlab.plot.artwork.board import TOO_LARGE, can_draw
from ladderlab.plot.printing.forms import Measures
from ladderlab.plot.styling.wording import (
    NO_DRAWS,
    marked,
    number,
    pace,
    share,
    simulated_time,
    whole,
)

MAX_EXACT_STATES = 50_000
"""Far below the library's own, so that a race of tokens that meet answers in about a second."""
MAX_EXPLORED, MAX_SQUARES_FOR_BEST = 10_000, 150
RACES, CROWD_RACES, PYTHON_RACES = 50_000, 10_000, 1000
MAX_BARS = 120
_SHOWN_SHARE, _MOST = 0.99, 0.9
_BEST = "Both players make the choices that give the best chance of winning."
_SOONEST = "Each player makes the choices that finish soonest, and ignores the others."
_GREEDY = "Each player is greedy, and makes the choice that gains the most ground at once."
Answer = dict[str, Any]
_MOST_NAMED = 6
Jump = tuple[int, int]


def as_played(board: Board) -> Board | Model:
    """The board, or where the player has choices, the game of making the best ones."""
    return solve_choices(board).game if board.rules.offers_choice else board


def _raced(board: Board, players: int, races: int) -> tuple[Board | Model | Game, Answer, str]:
    """What to race and how, so that the answer comes promptly; and the policy in words."""
    is_apart = not (board.several_tokens or board.tokens_meet)
    if is_apart and analyse(as_played(board)).ending == "never":
        raise InputError("nobody can ever win on this board")
    if not is_game(board):
        return board, {"games": races}, ""
    if not board.several_tokens:
        if players == 2 and board.squares <= MAX_SQUARES_FOR_BEST:
            return board, {"policies": "best", "games": PYTHON_RACES}, _BEST
        if is_apart:  # exact at once, for any number of players
            return as_played(board), {"games": races}, _SOONEST
        races = PYTHON_RACES
    game = copy(game_of(board, players))
    game.max_states = min(game.max_states, MAX_EXPLORED)
    has_choices = board.rules.offers_choice or board.rules.tokens > 1
    return game, {"policies": "greedy", "games": races}, _GREEDY * has_choices


def length(board: Board, settings: RaceSettings) -> Answer:
    """One player's game."""
    if board.several_tokens:
        return {"absent": "A game of several tokens is measured only as a race."}
    exact = analyse(as_played(board))
    if exact.ending == "never":
        return _why_endless(board, exact) | {"problem": "A player alone never finishes."}
    is_sure = exact.ending == "always"

    def over_by(part: float) -> str:
        return "never" if exact.win_probability < part else whole(exact.quick_quantile(part))

    return _why_endless(board, exact) | {
        "mean": number(exact.mean_if_finished),
        "of": "on average" if is_sure else "on average, in the games that end",
        "std": number(math.sqrt(exact.variance_if_finished)),
        "minimum": whole(exact.minimum),
        "median": over_by(0.5),
        "p90": over_by(_MOST),
        "note": "With the best choices." if board.rules.offers_choice else "",
        **_bars(exact.pmf),
    }


def _bars(pmf: np.ndarray) -> Answer:
    """The distribution up to its thin tail, as chances per turn in bars of `turns_per_bar`."""
    if not pmf.sum():
        return {"bars": [], "turns_per_bar": 1}
    shown = int(np.searchsorted(pmf.cumsum(), _SHOWN_SHARE * pmf.sum())) + 1
    width = math.ceil(shown / MAX_BARS)
    bars = np.add.reduceat(pmf, np.arange(0, len(pmf), width))[: math.ceil(shown / width)]
    return {"bars": (bars / width).tolist(), "turns_per_bar": width}


def race(board: Board, settings: RaceSettings) -> Answer:
    """Minutes and seats. If they had to be simulated, each is marked and has its interval."""
    game, how, policy = _raced(board, settings.players, RACES)
    if "policies" not in how:
        how["exact_states"] = MAX_EXACT_STATES
    found = analyse_race(game, settings.players, **how)
    if not found.seat_wins.any():
        where = f"in any of {found.games:,} simulated races" if found.games else "on this board"
        raise InputError(f"nobody ever wins {where}")
    seconds = settings.seconds_per_turn
    if math.isnan(minutes := found.minutes(seconds)):
        raise InputError("games on this board are too long to time; take out some snakes")
    mean, (seats, nobody) = found.minutes_estimate(seconds), _chances(found)
    which = ", in the games that end" * bool(nobody)
    sentences = [f"That is {pace(settings.players, seconds)}{which}."]
    if math.isfinite(most := found.minutes(seconds, _MOST)):
        played = found.minutes_estimate(seconds, _MOST)
        within = simulated_time(played) if played else number(most, 1)
        sentences.append(f"Nine games in ten end within {within} minutes.")
    notes = [mean.note if mean else "", policy]
    return {
        "minutes": number(minutes, 1),
        "interval": simulated_time(mean, MAX_DECIMALS) if mean else "",
        "most": " ".join(sentences),
        "method": found.method,
        "chances": found.seat_wins.tolist(),
        "seats": seats,
        "nobody": nobody,
        "note": " ".join(filter(None, notes)),
    }


def _chances(found: Race) -> tuple[list[str], str]:
    """Each seat's chance of winning, and that of nobody if there is any."""
    if found.games:
        seats = [seat.text(percent=True) for seat in found.seat_estimates]
        nobody = found.estimates["nobody_wins"].text(percent=True)
    else:
        seats, nobody = [share(chance) for chance in found.seat_wins], share(found.nobody_wins)
    return seats, nobody * (found.nobody_wins > NO_DRAWS)


def excitement(board: Board, settings: RaceSettings) -> Answer:
    """Of a race of two, for which every measure is defined."""
    return _excitement_of(board, 2, RACES)


def crowd(board: Board, settings: RaceSettings) -> Answer:
    """The excitement of a race of three or more, which has to be played."""
    return _excitement_of(board, settings.players, CROWD_RACES)


def _excitement_of(board: Board, players: int, races: int) -> Answer:
    game, how, policy = _raced(board, players, races)
    row = analyse_excitement(game, players, **how).row()
    answer, marks = {"method": row["method"]}, ""
    for name in MEASURES:
        if estimate := Estimate.from_row(row, name):
            marks = estimate.note
        if estimate or not math.isnan(row[name]):
            answer[name] = marked(row, name, share if name in SHARES else number)
    return answer | {"note": f"{marks} {policy}".strip()}


def printout(board: Board, settings: RaceSettings, asked: Answer) -> tuple[bytes, str]:
    """The PDF, and a word on any font that it lacks."""
    from ladderlab import plot  # most sittings never print
    from ladderlab.plot.styling.fonts import MissingFont

    measures = {name: asked[name] for name in ("paper", "width", "height") if asked.get(name)}
    for name, typed in measures.items():
        with blaming(name, typed):
            Measures.parse({name: typed})
    how = {"theme": asked["theme"], "seconds_per_turn": settings.seconds_per_turn, **measures}
    with warnings.catch_warnings(record=True, action="always", category=MissingFont) as caught:
        pdf = plot.printout(board, asked["form"], **how)
    missing = (str(each.message) for each in caught or () if each.category is MissingFont)
    return pdf, next(missing, "")


# Why a game may never end


def _why_endless(board: Board, exact: LoneGame) -> Answer:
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


# The mean with the end that is being dragged on each square


def shading(board: Board, fixed: int, moving_start: bool, replacing: int | None) -> Answer:
    """For each square from 0: a mean, null if a game might never end, or why it is not allowed.

    `fixed` is the end that stays, and `replacing` the start of the jump if it is not a new one.
    """
    if not can_draw(board):
        raise InputError(TOO_LARGE)
    if board.several_tokens:
        raise InputError("squares are not shaded in a game of several tokens")
    jumps = [(n, fixed) if moving_start else (fixed, n) for n in range(board.squares + 1)]
    rest = board.with_jumps({s: e for s, e in board.jumps.items() if s != replacing})
    swept = _swept(rest, jumps)

    def outcome(jump: Jump) -> float | str | None:
        if math.isfinite(swept.get(jump, math.nan)):
            return swept[jump]
        try:
            changed = with_jump(Snapshot(board), *jump, replacing).board
            return None if jump in swept else _finite(_mean(changed))
        except InputError as error:
            return in_box_words(error)

    outcomes = [outcome(jump) for jump in jumps]
    quantity = "mean of the games that end" if board.has_rescue else "mean"
    return {
        "outcomes": outcomes,
        "shortest": _shortest(outcomes),
        "now": _finite(_mean(board)),
        "quantity": quantity,
    }


def _shortest(outcomes: list[Any]) -> list[int]:
    """The squares with the least mean, unless all have it."""
    means = {square: mean for square, mean in enumerate(outcomes) if isinstance(mean, float)}
    least = min(means.values(), default=0)
    best = [square for square, mean in means.items() if math.isclose(mean, least)]
    return best if len(best) < len(means) else []


def _swept(board: Board, jumps: list[Jump]) -> dict[Jump, float]:
    """The means of those jumps that the sweep can add, which is far quicker than solving each."""
    taken = {0, *board.jumps, *board.moving_squares}
    quick = [(start, end) for start, end in jumps if start not in taken and start != end]
    if board.rules.offers_choice or not quick:
        return {}
    start, end = np.transpose(quick)
    if board.has_rescue:
        means = changed_means_if_finished(board, start, end)
    else:
        _, means, _ = changed_moments(board, start, end)
    found = zip(quick, means.tolist(), strict=True)
    return {jump: mean for jump, mean in found if not math.isnan(mean)}


def _mean(board: Board) -> float:
    if board.rules.offers_choice:
        return solve_choices(board).mean
    return analyse(board).mean_if_finished if board.has_rescue else analyse(board).mean


def _finite(mean: float) -> float | None:
    return mean if math.isfinite(mean) else None
