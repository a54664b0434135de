"""A board's figures for the page, in words and ready to draw. Workers run these."""

import math
import warnings
from typing import Any

import numpy as np

from ladderlab.analysis.excitement import analyse_excitement
from ladderlab.analysis.races import analyse_race
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.boards.model import Board
from ladderlab.editor.boxes import box_name
from ladderlab.editor.edits import RaceSettings
from ladderlab.editor.traps import explain
from ladderlab.exact.analysis import analyse
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.exact.durations import Race
from ladderlab.game.models import Model
from ladderlab.plot.styling.wording import number, pace, share, whole

MAX_EXACT_STATES = 50_000
"""Far below the library's own, so that a race of tokens that meet answers in about a second."""
RACES, CROWD_RACES = 50_000, 10_000
MAX_BARS = 120
_SHOWN_SHARE, _MOST = 0.99, 0.9
_BEST_PLAY = "Each player makes the choices that finish soonest, and ignores the others."
_EXCITEMENT = {
    **dict.fromkeys(("lead_changes", "favourite_changes", "suspense", "surprise"), False),
    **dict.fromkeys(("comeback", "waiting_share"), True),
}
"""Each measure, and whether it is shown in per cent."""
Answer = dict[str, Any]


def as_played(board: Board) -> Board | Model:
    """The board, or where the player has choices, the game of making the best ones."""
    return solve_choices(board).game if board.rules.offers_choice else board


def _winnable(board: Board) -> Board | Model:
    if board.rules.offers_choice and board.tokens_meet:
        choice = box_name("dice" if board.rules.dice else "optional_ladders")
        meeting = "a wait for rescue" if board.rules.meeting == "share" else box_name("meeting")
        raise InputError(f"races are not worked out with both {choice} and {meeting}; drop one")
    game = as_played(board)
    if analyse(game).ending == "never" and not board.tokens_meet:
        raise InputError("nobody can ever win on this board")
    return game


def length(board: Board, settings: RaceSettings) -> Answer:
    """One player's game."""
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
    game = _winnable(board)
    found = analyse_race(game, settings.players, exact_states=MAX_EXACT_STATES, games=RACES)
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
        within = played.text(most_decimals=1) if played else number(most, 1)
        sentences.append(f"Nine games in ten end within {within} minutes.")
    notes = [mean.note if mean else "", _BEST_PLAY * board.rules.offers_choice]
    return {
        "minutes": number(minutes, 1),
        "interval": mean.text() if mean else "",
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
    (row,) = analyse_excitement(_winnable(board), players, games=races).table().to_dict("records")
    answer, marks = {"method": row["method"]}, ""
    for name, is_share in _EXCITEMENT.items():
        if estimate := Estimate.from_row(row, name):
            answer[name], marks = estimate.text(percent=is_share), estimate.note
        elif not math.isnan(row[name]):
            answer[name] = share(row[name]) if is_share else number(row[name])
    return answer | {"note": f"{marks} {_BEST_PLAY * board.rules.offers_choice}".strip()}


def printout(board: Board, settings: RaceSettings, form: str, theme: str) -> tuple[bytes, str]:
    """The PDF, and a word on any font that it lacks."""
    from ladderlab import plot  # most sittings never print
    from ladderlab.plot.styling.fonts import MissingFont

    with warnings.catch_warnings(record=True, action="always", category=MissingFont) as caught:
        pdf = plot.printout(board, form, theme=theme, seconds_per_turn=settings.seconds_per_turn)  # type: ignore[arg-type]
    missing = (str(each.message) for each in caught or () if each.category is MissingFont)
    return pdf, next(missing, "")
