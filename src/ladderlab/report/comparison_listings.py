"""The tables of a comparison: one player's games, and races."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from ladderlab.plot.styling.wording import (
    change,
    names_for_a_reader,
    number,
    points,
    share,
    whole,
)
from ladderlab.report.listing import Column, Listing, draws_column
from ladderlab.report.results import Results

_whole_change = partial(number, decimals=0, signed=True)
_NAMES = (Column("comparison"), Column("board"), Column("title"), Column("name", "Board"))


def comparisons(results: Results) -> Iterator[Listing]:
    for name in results.names("comparisons", "differences"):
        table = results.table(f"comparisons/{name}/differences")
        yield from comparison_listings(name, table, table.attrs["seconds_per_turn"])


def comparison_listings(name: str, differences: pd.DataFrame, pace: float) -> list[Listing]:
    """Their macros begin with `Comparison`, then the comparison's name and the board's."""
    named = differences.assign(name=names_for_a_reader(differences)).to_dict("records")
    rows = [row | {"comparison": f"{name} {row['board']}"} for row in named]
    assumed = "".join(
        f" Assumed for {row['name']}: {row['assumed']}." for row in rows if row["assumed"]
    )
    listings = [_lengths(name, rows)] * bool(differences.win_probability.notna().any())
    listings.append(_races(name, rows, pace))
    return [replace(listing, caption=listing.caption + assumed) for listing in listings]


def _lengths(name: str, rows: list[dict[str, Any]]) -> Listing:
    all_end = not any(row["win_probability"] < 1 for row in rows)
    columns = [*_NAMES, Column("win_probability", "" if all_end else "Ends alone", share)]
    for figure, heading in (("mean", "Mean"), ("std", "SD")):
        columns += [Column(figure, heading, number), Column(f"delta_{figure}", "Change", change)]
    for figure, heading in (("p10", ""), ("median", "Median"), ("p90", "90%")):
        columns += [
            Column(figure, heading, whole),
            Column(f"delta_{figure}", heading and "Change", _whole_change),
        ]
    columns += [Column("ends_sooner", "Ends sooner", share)]
    columns += [Column(figure, "", share) for figure in ("ends_together", "ends_later")]
    columns.append(Column("rules", "Rules"))
    about = (
        f"One player's exact turns, and their change from {rows[0]['name']}. “Ends sooner” is "
        "the chance of finishing before someone who plays that at the same time."
    )
    return Listing(f"comparisons/{name}/lengths", about, columns, rows, "comparison")


def _races(name: str, rows: list[dict[str, Any]], pace: float) -> Listing:
    columns = [*_NAMES, Column("players", "", whole), Column("minutes", "Minutes", number)]
    columns.append(Column("delta_minutes", "Change", change))
    for seat in ("first", "last"):
        columns.append(Column(f"{seat}_seat_wins", f"{seat.capitalize()} seat wins", share))
        columns.append(Column(f"delta_{seat}_seat_wins", "Change", points))
    columns.append(Column("note"))
    columns.append(nobody := draws_column(rows))
    columns.append(Column("delta_nobody_wins", nobody.heading and "Change", points))
    notes = (f"{row['name']}: {row['note']}" for row in rows if row["method"] == "none")
    about = (
        f"Races of {rows[0]['players']} at {pace:g} seconds a roll, until someone wins, and their "
        f"change from {rows[0]['name']}. {' '.join(notes)}"
    )
    return Listing(f"comparisons/{name}/races", about.strip(), columns, rows, "comparison")
