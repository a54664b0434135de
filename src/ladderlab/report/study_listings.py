"""The tables about designs, games with choices, published claims and comparisons."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from ladderlab.analysis.overview import FIGURES
from ladderlab.plot.styling.wording import (
    change,
    for_whom,
    names_for_a_reader,
    number,
    play_in_words,
    points,
    quantity_in_words,
    share,
    whole,
)
from ladderlab.report.listing import Column, Listing, about_endless, draws_column
from ladderlab.report.results import Results

_whole_change = partial(number, decimals=0, signed=True)
_NAMES = (Column("comparison"), Column("board"), Column("title"), Column("name", "Board"))


def designs(results: Results) -> Listing:
    columns = [
        Column("brief", "Brief"),
        Column("quantity"),
        Column("in_words", "Quantity"),
        Column("asked", "Asked"),
        Column("value", "Found", lambda value: f"{value:,.6g}"),
        Column("outcome", "Outcome"),
        Column("rules", "Rules"),
    ]
    rows = []
    for brief in results.names("designs", "goals"):
        goals = f"designs/{brief}/goals"
        about = {"brief": brief, "rules": results.board_of(goals).rules.describe()}
        asked = results.table(goals).attrs["brief"]
        for goal in results.rows(goals):
            outcome = f"missed by {goal['missed_by']:.3g}" if goal["missed"] else "met"
            if goal["rank"] == 1:
                words = quantity_in_words(goal["quantity"], asked) + for_whom(goal, asked)
                rows.append(goal | about | {"outcome": outcome, "in_words": words})
    said = "What each brief asked for, and what its best board gives. Turns are one player's."
    return Listing("designs", said, columns, rows, row_name="{}: {}")


def choices(results: Results) -> Listing:
    columns = [
        Column("board"),
        Column("title", "Board"),
        Column("mean", "Mean", number),
        Column("std", "SD", number),
        Column("first_seat", "First seat", share),
        Column("simulated_mean", "Simulated", number),
        Column("rules", "Rules"),
    ]
    rows = []
    for name in results.names("choices", "summary"):
        row, race = results.summary(name), results.table(f"choices/{name}/race")
        first, second = results.board(name).rules.starts_for(2)
        opening = race[(race.square == first) & (race.opponent == second)].win_probability
        found = {"mean": row["exact_mean"], "std": row["exact_std"], "first_seat": opening.max()}
        rows.append(row | found)
    about = (
        "Boards with a choice of dice, played as well as can be: one player's turns, and the "
        "chance of a win that the first player can guarantee in a race of two."
    )
    return Listing("choices", about + about_endless(rows), columns, rows, "board")


def overview(results: Results) -> Listing:
    """Its macros begin with `Game`. Games with choices come first, and plain boards last."""
    rows = [
        row | {"game": row["name"], "races": _races_played(row)} for row in results.rows("overview")
    ]
    rows.sort(key=lambda row: (row["decisions"] == 0, row["name"] in results.boards))
    columns = [
        Column("game"),
        Column("title", "Game"),
        Column("best_against_random", "v. random", share),
        Column("decisions", "Decisions", number),
        Column("mean_turns", "Turns", number),
        Column("best_against_greedy", "v. greedy", share),
        Column("empty_share", "Empty", share),
        Column("players", "Seats", whole),
        Column("first_seat_wins", "First seat", share),
        draws_column(rows, heading="Nobody"),
        Column("lead_changes", "Leads", number),
        Column("races", "Races" * any(row["races"] for row in rows)),
        *map(Column, ("policies", "rules", "method", "note")),
    ]
    about = (
        "How often best play beats random and greedy play, which a game of one seat cannot show; "
        "its decisions in a game, and the share of them that hardly matter; all players' turns, "
        "who wins, and the changes of lead."
    )
    played = (row for row in rows if set(row["policies"].split(", ")) - {"best", ""})
    others = "; ".join(f"{row['title']} ({play_in_words(row['policies'])})" for row in played)
    about += f" The last three are under best play{f', but for {others}' * bool(others)}."
    return Listing("overview", about, columns, rows, "game")


def _races_played(row: dict[str, Any]) -> str:
    """How many were played for a row's simulated figures."""
    counts = sorted({row[f"{name}_races"] for name in FIGURES} - {0})
    return " to ".join(map(whole, counts[:1] + counts[1:][-1:]))


def against(results: Results, name: str) -> Listing:
    """How each policy fares in one game."""
    rows = results.rows(f"games/{name}/skill")
    opposed = any(row["opponent"] for row in rows)
    columns = [Column("policy", "Policy"), Column("opponent", "Against" * opposed)]
    columns.append(Column("win_probability", "Wins", share))
    title = results.row(f"games/{name}/summary")["title"]
    about = f"{title}: the chance of winning{', over both orders of seats' * opposed}."
    return Listing(f"games/{name}", about, columns, rows)


def claims(results: Results) -> Listing:
    columns = [
        Column("id"),
        Column("source"),
        Column("claim", "Claim"),
        Column("published", "Published"),
        Column("computed"),
        Column("computed_marked", "Computed"),
        Column("verdict", "Verdict"),
        Column("evidence", "Evidence"),
        Column("game"),
        Column("rules"),
        Column("address"),
        Column("inferred"),
    ]
    rows = results.rows("claims") + [row for each in results.chapters for row in each.claims]
    rows = [{"computed_marked": row["computed"]} | row for row in rows]
    about = "Published claims, each computed again under its source's rules."
    return Listing("claims", about, columns, rows, group="source")


def verdicts(results: Results) -> Listing:
    counts = Counter(row["verdict"] for row in claims(results).rows)
    rows = [{"verdict": verdict, "claims": count} for verdict, count in counts.most_common()]
    columns = [Column("verdict", "Verdict"), Column("claims", "Claims", whole)]
    return Listing("verdicts", "The number of claims with each verdict.", columns, rows, "verdict")


# Comparisons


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
