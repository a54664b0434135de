"""The part of `ladderlab show` that is about excitement."""

import math
from collections.abc import Iterator
from typing import Any

from ladderlab.analysis.excitement import excitement_of
from ladderlab.analysis.measures import MEASURES, QUICK_SQUARES, SHARES
from ladderlab.base.estimate import Estimate
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.race_chain import NotSolved

_RACES, _TURNS_IN_ALL = 20_000, 2e6
_LABELS = {
    "lead_changes": "lead changes",
    "favourite_changes": "favourite changes",
    "suspense": "suspense",
    "surprise": "surprise",
    "comeback": "comeback",
    "waiting_share": "waiting",
}
_MEANINGS = {
    "comeback": " of races are won from last place at half time",
    "waiting_share": " of turns are lost to an overshoot",
}


def gather_excitement(exact: Analysis, race: dict[str, Any] | None) -> dict[str, Any] | None:
    """For the players of the race that was asked for; or for two, if that takes only a moment."""
    players = race["players"] if race else 2
    if players < 2 or (not race and exact._table.turn_states > QUICK_SQUARES + 1):
        return None
    if exact.ending == "never" and not exact.board.has_rescue:
        return None
    turns = race["mean_turns_if_won"] if race else math.nan
    races = min(_RACES, int(round(_TURNS_IN_ALL / turns, -2))) if turns > 0 else 0
    try:
        return excitement_of(exact, players, races, 0).row()
    except NotSolved as reason:
        return {"players": players, "method": "none", "note": f"not measured, as {reason}"}


def excitement_lines(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    how = found.get("note") or found["method"]
    if found["method"] == "simulated":
        how = f"simulated, {found['races']:,} races, with 95% intervals"
    yield "excitement", f"of {found['players']} players ({how})"
    for name in MEASURES:
        if not math.isnan(value := found.get(name, math.nan)):
            estimate, plain = Estimate.from_row(found, name), ".2%" if name in SHARES else ".6g"
            figure = estimate.text(percent=name in SHARES) if estimate else format(value, plain)
            yield _LABELS[name], figure + _MEANINGS.get(name, "")
