"""A board's exact analysis as tables. `results/README.md` describes the columns."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.statistics import WHOLE_STATISTICS, statistics

if TYPE_CHECKING:
    from ladderlab.exact.analysis import Analysis, ModelAnalysis

Maker = Callable[[Any], pd.DataFrame]
OCCUPANCY_TURNS = 100


def statistics_table(record: dict[str, Any]) -> pd.DataFrame:
    """The one row of `statistics`, with types that do not depend on its values."""
    row = {**record, "traps": " ".join(map(str, record["traps"]))}
    return pd.DataFrame([row]).astype(dict.fromkeys(WHOLE_STATISTICS, "Int64"))


def detail_tables(exact: "Analysis") -> dict[str, pd.DataFrame]:
    """The tables that go square by square, jump by jump or turn by turn."""
    return {name: make(exact) for name, make in BOARD_TABLES.items() if name != "exact"}


def named_table(makers: Mapping[str, Maker], name: str, exact: LoneGame) -> pd.DataFrame:
    if not isinstance(name, str) or name not in makers:
        raise InputError(f"there is no table {shown(name)}; {suggestion(name, makers)}")
    return makers[name](exact)


def _exact(exact: "Analysis | ModelAnalysis") -> pd.DataFrame:
    return statistics_table(statistics(exact))


def _lengths(exact: LoneGame) -> pd.DataFrame:
    lengths = {"turns": np.arange(len(exact.pmf)), "probability": exact.pmf}
    return pd.DataFrame(lengths | {"cumulative": np.cumsum(exact.pmf)})


def _transitions(exact: "Analysis") -> pd.DataFrame:
    moves = exact.transition_matrix.tocoo()
    start, end = moves.row.astype(np.int64), moves.col.astype(np.int64)
    return pd.DataFrame({"start": start, "end": end, "probability": moves.data})


def _states(exact: "ModelAnalysis") -> pd.DataFrame:
    states = [repr(state) for state in exact.model.states]
    return pd.DataFrame({"state": states, "turns_left": list(exact.turns_left.values())})


def _squares(exact: "Analysis") -> pd.DataFrame:
    squares = np.arange(exact.board.squares + 1)
    columns = {
        "square": squares,
        "turns_left": exact.turns_left,
        "visits": exact.visits,
        "in_reduced_matrix": np.isin(squares, exact.resting_squares),
        "trap": np.isin(squares, exact.traps),
    }
    return pd.DataFrame(columns)


def jumps_table(exact: "Analysis") -> pd.DataFrame:
    """Each jump, with its expected uses a game."""
    start, end = np.array(list(exact.board.jumps.items()), np.int64).reshape(-1, 2).T
    kind = pd.array(np.where(end > start, "ladder", "snake"), dtype="str")
    uses = np.array(list(exact.jump_uses.values()), float)
    return pd.DataFrame({"start": start, "end": end, "kind": kind, "uses": uses})


def _route(exact: "Analysis") -> pd.DataFrame:
    rolls, squares = (exact.shortest.rolls, exact.shortest.squares) if exact.shortest else ([], [])
    return pd.DataFrame({"roll": rolls, "square": squares}, dtype=np.int64)


def _occupancy(exact: "Analysis") -> pd.DataFrame:
    turns = min(OCCUPANCY_TURNS, max(10, 10**7 // exact.board.squares))
    chances = exact.occupancy(turns)
    turn, square = np.nonzero(chances)
    return pd.DataFrame({"turn": turn, "square": square, "probability": chances[turn, square]})


BOARD_TABLES: dict[str, Maker] = {
    "exact": _exact,
    "lengths": _lengths,
    "squares": _squares,
    "jumps": jumps_table,
    "route": _route,
    "occupancy": _occupancy,
    "transitions": _transitions,
}
MODEL_TABLES: dict[str, Maker] = {"exact": _exact, "lengths": _lengths, "states": _states}
