"""A board's figures for the page, in words and ready to draw. Workers run these."""

import math
import warnings
from copy import copy
from typing import Any

import numpy as np

from ladderlab.analysis.excitement import analyse_excitement
from ladderlab.analysis.races import analyse_race
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import MAX_DECIMALS, Estimate
from ladderlab.boards.model import Board
from ladderlab.editor.boxes import blaming
from ladderlab.editor.edits import RaceSettings
from ladderlab.editor.traps import explain
from ladderlab.exact.analysis import analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.game.board_games import game_of, is_game
from ladderlab.game.games import Game
from ladderlab.game.models import Model
from ladderlab.plot.printing.forms import Measures
from ladderlab.plot.styling.wording import number, pace, share, simulated_time, whole

MAX_EXACT_STATES = 50_000
"""Far below the library's own, so that a race of tokens that meet answers in about a second."""
MAX_EXPLORED, MAX_SQUARES_FOR_BEST = 10_000, 150
RACES, CROWD_RACES, PYTHON_RACES = 50_000, 10_000, 1000
MAX_BARS = 120
_SHOWN_SHARE, _MOST = 0.99, 0.9
_BEST = "Both players make the choices that give the best chance of winning."
_SOONEST = "Each player makes the choices that finish soonest, and ignores the others."
_GREEDY = "Each player is greedy, and makes the choice that gains the most ground at once."
_EXCITEMENT = {
    **dict.fromkeys(("lead_changes", "favourite_changes", "suspense", "surprise"), False),
    **dict.fromkeys(("comeback", "waiting_share"), True),
}
"""Each measure, and whether it is shown in per cent."""
Answer = dict[str, Any]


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
        return explain(board, exact) | {"problem": "A player alone never finishes."}
    is_sure = exact.ending == "always"

    def over_by(part: float) -> str:
        return "never" if exact.win_probability < part else whole(exact.quick_quantile(part))

    return explain(board, exact) | {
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
    return seats, nobody * (found.nobody_wins > 1e-9)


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
    for name, is_share in _EXCITEMENT.items():
        if estimate := Estimate.from_row(row, name):
            answer[name], marks = estimate.text(percent=is_share), estimate.note
        elif not math.isnan(row[name]):
            answer[name] = share(row[name]) if is_share else number(row[name])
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
