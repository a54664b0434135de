"""Tables by name: how a drawing is given them, and what the figures look up in them."""

import inspect
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import pandas as pd

from ladderlab.boards.model import Board
from ladderlab.plot.styling.wording import NEVER_FINISHED, finished_alone

Tables = Mapping[str, pd.DataFrame]
"""As in `results/boards/<board>/`, each with its metadata in `attrs`."""

_MAX_POINTS = 2000


def draw(drawing: str, tables: Tables, **known: Any) -> Any:
    """Call a drawing of the registry with whichever of these its arguments name.

    They are `tables`, any one table, the `board` that the tables are about, and what is `known`.
    """
    module, name = drawing.split(":")
    function = getattr(import_module(f"ladderlab.{module}"), name)
    wanted, offered = inspect.signature(function).parameters, {**tables, "tables": tables, **known}
    if "board" in wanted and "board" not in offered:
        offered["board"] = board_of(tables)
    return function(**{name: offered[name] for name in wanted})


def board_of(tables: Tables) -> Board:
    """The board that the tables are about."""
    return Board.from_dict(next(iter(tables.values())).attrs["board"])


def only_row(table: pd.DataFrame) -> dict[str, Any]:
    """The values of a one-row table, with None for any that is missing."""
    return {name: None if pd.isna(value) else value for name, value in table.iloc[0].items()}


def ending_note(tables: Tables) -> str:
    """What a reader must know if one player's game may not end; empty if it always does."""
    if "exact" not in tables:  # as with several tokens
        return ""
    exact = only_row(tables["exact"])
    return {
        "always": "",
        "sometimes": finished_alone(exact["win_probability"]),
        "never": NEVER_FINISHED,
    }[exact["ending"]]


def policy_note(players: pd.DataFrame) -> str:
    """How the tokens were picked in a table of races; empty if there was nothing to pick."""
    names = players.attrs.get("policies", ())
    if len(set(names)) > 1:
        return f"The seats play {', '.join(names)}."
    return f"Everyone plays {names[0]}." if names else ""


def bulk(table: pd.DataFrame, part: float = 0.995) -> pd.DataFrame:
    """The rows of a distribution up to its thin tail, and few enough to draw."""
    before = table.probability.cumsum() - table.probability
    kept = table[before <= part * table.probability.sum()]
    return kept.iloc[:: max(len(kept) // _MAX_POINTS, 1)]
