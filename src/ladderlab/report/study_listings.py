"""The tables about designs, games with choices, campaigns and published claims."""

from collections import Counter
from typing import Any

from ladderlab.analysis.overview import FIGURES
from ladderlab.plot.styling.style import caption
from ladderlab.plot.styling.wording import (
    change,
    for_whom,
    jump_label,
    number,
    play_in_words,
    quantity_in_words,
    share,
    whole,
)
from ladderlab.report.listing import Column, Listing, about_endless, draws_column
from ladderlab.report.results import Results

_STRONGEST_PAIRS = 5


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
        about = {
            "brief": brief,
            "rules": results.board_of(f"designs/{brief}/goals").rules.describe(),
        }
        asked = results.table(f"designs/{brief}/goals").attrs["brief"]
        for goal in results.rows(f"designs/{brief}/goals"):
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
    rows = [row | {"game": row["name"], "races": _races(row)} for row in results.rows("overview")]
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


def _races(row: dict[str, Any]) -> str:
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


def campaigns(results: Results) -> Listing:
    """The size of every campaign."""
    columns = [
        Column("campaign", "Campaign"),
        Column("cases", "Cases", whole),
        Column("kind", "Of"),
    ]
    rows = [
        {
            "campaign": name,
            "cases": results.table(f"campaigns/{name}/overview").boards.sum(),
            "kind": "a board, its rules and a number of players",
        }
        for name in results.names("campaigns", "overview")
    ] + [
        {
            "campaign": name,
            "cases": results.table(f"campaigns/{name}/pairs").attrs["pairs"],
            "kind": "two changes to one board",
        }
        for name in results.names("campaigns", "pairs")
    ]
    return Listing("campaigns", "The cases that each campaign analysed.", columns, rows, "campaign")


def campaign(results: Results, name: str) -> Listing:
    """What one campaign found."""
    if results.has(f"campaigns/{name}/pairs"):
        return _pairs(results, name)
    columns = [
        Column("rules", "Rules"),
        Column("players", "Players", whole),
        Column("mean_rounds", "Rounds", number),
        Column("boards", "Boards", whole),
        *(
            Column(ending, ending.capitalize(), whole)
            for ending in ("always", "sometimes", "never")
        ),
        Column("averaged", "With a mean", whole),
    ]
    about = (
        f"Campaign {name}: how many boards one player finishes, and the average of the mean "
        "rounds on those where it is finite and was found."
    )
    rows = results.rows(f"campaigns/{name}/overview")
    return Listing(f"campaigns/{name}", about, columns, rows, row_name="{}; {} playing")


def _pairs(results: Results, name: str) -> Listing:
    def spelt(pair: dict[str, Any], side: str) -> str:
        return f"{pair[f'{side}_change']} {jump_label(pair[f'{side}_start'], pair[f'{side}_end'])}"

    columns = [
        Column("first", "One change"),
        Column("second", "The other"),
        Column("mean", "Mean", number),
        Column("delta_mean", "Change", change),
        Column("interaction", "Beyond their sum", change),
        Column("rules"),
    ]
    pairs = results.table(f"campaigns/{name}/pairs")
    board = results.board_of(f"campaigns/{name}/pairs")
    rules = {"rules": board.rules.describe()}
    rows = [
        pair | rules | {side: spelt(pair, side) for side in ("first", "second")}
        for pair in pairs.head(_STRONGEST_PAIRS).to_dict("records")
    ]
    about = f"Campaign {name}: the pairs of changes that interact most, in turns. {caption(board)}"
    return Listing(f"campaigns/{name}", about, columns, rows, row_name="{} and {}")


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
