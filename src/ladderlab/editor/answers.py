"""A board's figures for the page, in words and ready to draw. Workers run these."""

import math
import warnings
from typing import Any

import numpy as np

from ladderlab.board.model import Board
from ladderlab.choices.solution import solve_choices
from ladderlab.compare.excitement import analyse_excitement
from ladderlab.compare.races import analyse_race
from ladderlab.editor.work import Company
from ladderlab.errors import InputError
from ladderlab.estimate import UNPLAYED, Estimate
from ladderlab.exact.analysis import analyse
from ladderlab.exact.durations import Race
from ladderlab.exact.lone_game import LoneGame
from ladderlab.figures.wording import number, pace, share, whole
from ladderlab.moves.models import Model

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
        choice = "Dice to choose from" if board.rules.dice else "A ladder may be declined"
        meeting = "rescue" if board.rules.meeting == "share" else "Landing on another player"
        raise InputError(f"races are not worked out with both “{choice}” and “{meeting}”; drop one")
    game = as_played(board)
    if analyse(game).ending == "never" and not board.tokens_meet:
        raise InputError("nobody can ever win on this board")
    return game


def length(board: Board, company: Company) -> Answer:
    """One player's game."""
    exact = analyse(as_played(board))
    traps = _traps(board, exact)
    return {
        "mean": number(exact.mean),
        "std": number(exact.std),
        "minimum": whole(exact.minimum),
        "median": whole(exact.median),
        "p90": whole(exact.quantile(_MOST)),
        "traps": traps,
        "warning": _warning(board, exact, traps),
        "note": "With the best choices." if board.rules.offers_choice else "",
        **_bars(exact.pmf),
    }


def _traps(board: Board, exact: Any) -> list[int]:
    if not board.rules.offers_choice:
        return exact.traps
    best = solve_choices(board)
    return np.flatnonzero(best.visited & (best.win_chances == 0)).tolist()


def _warning(board: Board, exact: LoneGame, traps: list[int]) -> str:
    if exact.ending == "always":
        return ""
    listed = ", ".join(map(str, traps[:8])) + f" and {len(traps) - 8} more" * (len(traps) > 8)
    where = f" There is no way to the finish from the striped squares: {listed}." * bool(traps)
    if exact.ending == "never":
        return f"This board can never be finished.{where}"
    who = "A lone player is never rescued, so only" if board.has_rescue else "Only"
    ends, mean = share(exact.win_probability), number(exact.mean_if_finished)
    return f"{who} {ends} of games end, and those take {mean} turns on average.{where}"


def _bars(pmf: np.ndarray) -> Answer:
    """The distribution up to its thin tail, as chances per turn in bars of `turns_per_bar`."""
    if not pmf.sum():
        return {"bars": [], "turns_per_bar": 1}
    shown = int(np.searchsorted(pmf.cumsum(), _SHOWN_SHARE * pmf.sum())) + 1
    width = math.ceil(shown / MAX_BARS)
    bars = np.add.reduceat(pmf, np.arange(0, len(pmf), width))[: math.ceil(shown / width)]
    return {"bars": (bars / width).tolist(), "turns_per_bar": width}


def race(board: Board, company: Company) -> Answer:
    """Minutes and seats. If they had to be simulated, each is marked and has its interval."""
    game = _winnable(board)
    found = analyse_race(game, company.players, exact_states=MAX_EXACT_STATES, games=RACES)
    figures = (_simulated if found.games else _exact)(found, company.seconds_per_turn)
    notes = [
        figures.pop("note", ""),
        "Minutes are those of the games that someone wins." if figures["nobody"] else "",
        _BEST_PLAY if board.rules.offers_choice else "",
    ]
    return figures | {
        "pace": pace(company.players, company.seconds_per_turn),
        "method": found.method,
        "chances": found.seat_wins.tolist(),
        "note": " ".join(filter(None, notes)),
    }


def _exact(found: Race, seconds: float) -> Answer:
    return {
        "minutes": number(found.minutes(seconds), 1),
        "minutes_p90": number(found.minutes(seconds, _MOST), 1),
        "seats": [share(chance) for chance in found.seat_wins],
        "nobody": share(found.nobody_wins) if found.nobody_wins > 1e-9 else "",
    }


def _simulated(found: Race, seconds: float) -> Answer:
    mean, most = (found.minutes_estimate(seconds, part) or UNPLAYED for part in (None, _MOST))
    return {
        "minutes": mean.text(),
        "minutes_p90": most.text(),
        "seats": [seat.text(percent=True) for seat in found.seat_estimates],
        "nobody": found.estimates["nobody_wins"].text(percent=True) if found.nobody_wins else "",
        "note": most.note,
    }


def excitement(board: Board, company: Company) -> Answer:
    """Of a race of two, for which every measure is defined."""
    return _excitement_of(board, 2, RACES)


def crowd(board: Board, company: Company) -> Answer:
    """The excitement of a company of three or more, which has to be played."""
    return _excitement_of(board, company.players, CROWD_RACES)


def _excitement_of(board: Board, players: int, races: int) -> Answer:
    (row,) = analyse_excitement(_winnable(board), players, games=races).table().to_dict("records")
    answer = {"method": row["method"], "note": _BEST_PLAY if board.rules.offers_choice else ""}
    for name, is_share in _EXCITEMENT.items():
        if estimate := Estimate.from_row(row, name):
            answer |= {name: estimate.text(percent=is_share), "note": estimate.note}
        else:
            answer[name] = share(row[name]) if is_share else number(row[name])
    return answer


def printout(board: Board, company: Company, form: str, theme: str) -> tuple[bytes, str]:
    """The PDF, and a word on any font that it lacks."""
    from ladderlab import plot  # most sittings never print
    from ladderlab.figures.fonts import MissingFont

    with warnings.catch_warnings(record=True, action="always", category=MissingFont) as caught:
        pdf = plot.printout(board, form, theme=theme, seconds_per_turn=company.seconds_per_turn)  # type: ignore[arg-type]
    missing = (str(each.message) for each in caught or () if each.category is MissingFont)
    return pdf, next(missing, "")
