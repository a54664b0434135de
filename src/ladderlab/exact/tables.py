"""An analysis as records and tables. `results/README.md` describes the columns."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion
from ladderlab.boards.model import Board
from ladderlab.exact.linear import as_fractions
from ladderlab.exact.textbook import turn_by_turn

if TYPE_CHECKING:
    import pandas as pd

    from ladderlab.exact.analysis import Analysis

Columns = dict[str, Any]
QUANTILES = {"median": 0.5, "p10": 0.1, "p25": 0.25, "p75": 0.75, "p90": 0.9, "p99": 0.99}
WHOLE_STATISTICS = ("minimum", "mode", *QUANTILES)
"""The figures that are whole numbers, or None where a board has none."""
OCCUPANCY_TURNS, MAX_FRACTION_TURNS = 100, 1000
_MOMENTS = ("mean_if_finished", "variance_if_finished", "mean_rolls", "variance_rolls")


def moments(exact: "Analysis[Any]") -> dict[str, Any]:
    """The statistics that take one factorisation, however long games are."""
    names = "ending", "win_probability", "mean", "variance", "std", *_MOMENTS
    return {name: getattr(exact, name) for name in names}


def statistics(exact: "Analysis[Any]") -> dict[str, Any]:
    """The headline figures, in turns. Numbers that can outgrow 64 bits are given as text."""
    states = exact._table.squares + 1
    return moments(exact) | {
        "minimum": exact.minimum,
        "shortest_games": _digits(exact.shortest.ways if exact.shortest else 0),
        "mode": exact.quick_mode,
        **{name: exact.quick_quantile(share) for name, share in QUANTILES.items()},
        "tail": exact.tail,
        "states": states,
        "reduced_states": len(exact.resting_squares) if isinstance(exact.game, Board) else states,
        "traps": exact.traps,
    }


def left_out(record: dict[str, Any]) -> list[str]:
    """Those of the `statistics` that exist, but would have taken too long to find."""
    shares = {"mode": 0, **QUANTILES}
    return [n for n in shares if record[n] is None and shares[n] < record["win_probability"]]


def fraction_statistics(exact: "Analysis[Any]") -> dict[str, str]:
    """The mean and variance of the games that end, as `numerator/denominator`."""
    mean, variance = map(fraction_text, exact.fractions) if exact.fractions else ("", "")
    return {"mean_fraction": mean, "variance_fraction": variance}


def fraction_text(value: Fraction) -> str:
    return f"{_digits(value.numerator)}/{_digits(value.denominator)}".removesuffix("/1")


def _digits(number: int) -> str:
    return f"{Decimal(number):f}"  # `str` refuses an integer of over 4,300 digits


def statistics_table(record: dict[str, Any]) -> "pd.DataFrame":
    """The one row of `statistics`, with types that do not depend on its values."""
    import pandas as pd  # slow to import

    row = {**record, "traps": " ".join(map(str, record["traps"]))}
    return pd.DataFrame([row]).astype(dict.fromkeys(WHOLE_STATISTICS, "Int64"))


def detail_tables(exact: "Analysis") -> dict[str, "pd.DataFrame"]:
    """The pipeline's tables that go square by square, jump by jump or turn by turn."""
    return {name: exact.table(name) for name in BOARD_TABLES if name not in ("exact", "long_run")}


def named_table(name: str, floats: "Analysis[Any]", exact: "Analysis[Any]") -> "pd.DataFrame":
    """`exact` is the analysis in `floats` itself, or else the same in fractions."""
    import pandas as pd

    names = BOARD_TABLES if isinstance(exact.game, Board) else MODEL_TABLES
    if not isinstance(name, str) or name not in names:
        raise InputError(f"there is no table {shown(name)}; {suggestion(name, names)}")
    if name == "exact":
        return statistics_table(statistics(floats) | moments(exact))
    columns = _lengths(floats, exact) if name == "lengths" else _MAKERS[name](exact)
    table = pd.DataFrame(columns)
    if exact is not floats:
        for column in _RATIONAL.intersection(columns):
            table[column] = as_fractions(table[column].to_numpy())
    return table.astype({"kind": "str"}) if "kind" in table else table


def _lengths(floats: "Analysis[Any]", exact: "Analysis[Any]") -> Columns:
    pmf: Any = floats.pmf
    if exact is not floats:
        table, turns = exact._table, min(len(pmf), MAX_FRACTION_TURNS + 1)
        won = turn_by_turn(table, (np.arange(table.states) == table.goal).astype(int), True)
        pmf = np.diff([chances[1] for chances in islice(won, turns)], prepend=0)
    return {"turns": np.arange(len(pmf)), "probability": pmf, "cumulative": np.cumsum(pmf)}


def _named(exact: "Analysis[Any]", squares: Any) -> Any:
    """A model's states are written as Python writes them, so that any table can be saved."""
    if isinstance(exact.game, Board):
        return np.asarray(squares, np.int64)
    return [repr(exact._places[square]) for square in squares]


def _place(exact: "Analysis[Any]") -> str:
    return "square" if isinstance(exact.game, Board) else "state"


def _transitions(exact: "Analysis[Any]") -> Columns:
    start, end, chance = exact._transitions
    return {"start": _named(exact, start), "end": _named(exact, end), "probability": chance}


def _states(exact: "Analysis[Any]") -> Columns:
    states = exact.model.states
    return {
        "state": _named(exact, range(len(states))),
        "turns_left": [exact.turns_left[state] for state in states],
        "visits": [exact.visits[state] for state in states],
    }


def _squares(exact: "Analysis") -> Columns:
    squares = np.arange(exact.board.squares + 1)
    return {
        "square": squares,
        "turns_left": exact.turns_left,
        "visits": exact.visits,
        "in_reduced_matrix": np.isin(squares, exact.resting_squares),
        "trap": np.isin(squares, exact.traps),
    }


def _jumps(exact: "Analysis") -> Columns:
    start, end = np.array(list(exact.board.jumps.items()), np.int64).reshape(-1, 2).T
    uses = np.array(list(exact.jump_uses.values()), exact._chain.chance.dtype)
    kind = np.where(end > start, "ladder", "snake")
    return {"start": start, "end": end, "kind": kind, "uses": uses}


def _route(exact: "Analysis") -> Columns:
    rolls, squares = (exact.shortest.rolls, exact.shortest.squares) if exact.shortest else ([], [])
    return {"roll": np.array(rolls, np.int64), "square": np.array(squares, np.int64)}


def _occupancy(exact: "Analysis[Any]") -> Columns:
    turns = min(OCCUPANCY_TURNS, max(10, 10**7 // exact._table.squares))
    chances = exact._occupancy(turns)
    turn, square = np.nonzero(chances)
    place = {_place(exact): _named(exact, square)}
    return {"turn": turn, **place, "probability": chances[turn, square]}


def _long_run(exact: "Analysis[Any]") -> Columns:
    shares = [exact.long_run[place] for place in exact._places]
    return {_place(exact): _named(exact, range(len(shares))), "share": shares}


_MAKERS: dict[str, Callable[[Any], Columns]] = {
    "squares": _squares,
    "states": _states,
    "jumps": _jumps,
    "route": _route,
    "occupancy": _occupancy,
    "transitions": _transitions,
    "long_run": _long_run,
}
_RATIONAL = {"probability", "cumulative", "turns_left", "visits", "uses", "share"}
BOARD_TABLES = ("exact", "lengths", *(name for name in _MAKERS if name != "states"))
MODEL_TABLES = ("exact", "lengths", "states", "occupancy", "transitions", "long_run")
