"""The columns of a campaign's row that measure excitement."""

from ladderlab.analysis.excitement import MAX_GAMES, excitement_of
from ladderlab.analysis.games import Pairing
from ladderlab.analysis.measures import MEASURES, NEED_CHANCES, QUICK_SQUARES
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.race_chain import NotSolved
from ladderlab.studies.campaigns.played import Play
from ladderlab.studies.campaigns.work import Row

_COUNTED = [name for name in MEASURES if name not in NEED_CHANCES]
FLOAT_COLUMNS = [*MEASURES, *(f"{name}_{end}" for name in _COUNTED for end in ("low", "high"))]
WHOLE_COLUMNS = [f"{name}_races" for name in _COUNTED]


def excitement_figures(
    exact: Analysis | Pairing, players: int, play: Play, asked: bool | None
) -> Row:
    """Unless they are `asked` for or refused, only those that are exact and quick."""
    quick = (
        players == 2
        and isinstance(exact, Analysis)
        and exact._table.turn_states <= QUICK_SQUARES + 1
    )
    if players == 1 or not (quick if asked is None else asked):
        return {}
    games = min(play.games, MAX_GAMES) if asked else 0
    try:
        found = excitement_of(exact, players, games, play.seed, play.turn_cap)
    except NotSolved as reason:
        return {"note": f"No excitement, as {reason}."} if asked else {}
    figures = found.row()
    return {name: figures[name] for name in FLOAT_COLUMNS} | dict.fromkeys(
        WHOLE_COLUMNS, found.games
    )
