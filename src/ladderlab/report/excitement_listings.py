"""The tables about excitement: of two players on each board, of more, and after one change."""

from collections.abc import Callable
from typing import Any

from ladderlab.analysis.measures import IN_WORDS, MEASURES, NEED_CHANCES, SHARES
from ladderlab.plot.styling.style import caption
from ladderlab.plot.styling.wording import change, number, share, whole
from ladderlab.report.listing import Column, Listing
from ladderlab.report.results import Results

_MAX_CHANGES = 5
_HEADINGS = {
    "lead_changes": "Lead changes",
    "favourite_changes": "Favourites",
    "suspense": "Suspense",
    "surprise": "Surprise",
    "comeback": "Comeback",
    "waiting_share": "Waiting",
}


def _show(name: str) -> Callable[[Any], str]:
    return share if name in SHARES else number


def _columns(*names: str) -> list[Column]:
    return [Column(name, _HEADINGS[name], _show(name)) for name in names]


def excitement(results: Results) -> Listing:
    columns = [Column("board"), Column("title", "Board"), Column("rules")]
    columns += [Column("race_turns", "Turns", number), *_columns(*MEASURES)]
    rows = [
        {key: results.summary(name)[key] for key in ("board", "title", "rules")} | _of_two(row)
        for name in results.boards
        for row in results.rows(f"boards/{name}/excitement")[:1]
    ]
    about = (
        "What an average race of two is like: both players' turns until one wins or neither can, "
        "its changes of lead and of favourite, its suspense and surprise, the chance that the "
        "winner was behind at half time, and the share of turns lost to a roll too high to finish "
        "with. The table of boards gives the rules."
    )
    return Listing("excitement", about, columns, rows, "board")


def _of_two(row: dict[str, Any]) -> dict[str, Any]:
    """Only a board too large to solve has intervals, and the macros that go with them."""
    exact = row["method"] != "simulated"
    row = {name.replace("mean_turns", "race_turns"): value for name, value in row.items()}
    return {name: row[name] for name in ("race_turns", *MEASURES)} if exact else row


def by_players(results: Results, board: str) -> Listing:
    counted = (name for name in MEASURES if name not in NEED_CHANCES)
    columns = [
        Column("players", "Players", whole),
        Column("mean_turns", "Turns", number),
        *_columns(*counted),
        Column("rules"),
    ]
    rules = {"rules": results.summary(board)["rules"]}
    measured = results.rows(f"boards/{board}/excitement")
    rows = [row | rules for row in measured if row["method"] != "none"]
    about = f"Excitement by the number of players. {caption(results.board(board))}"
    return Listing(f"{board}/excitement", about, columns, rows)


def exciting_changes(results: Results, board: str) -> Listing:
    columns = [
        Column("measure", "Measure"),
        Column("change", "Change"),
        Column("kind", "Jump"),
        Column("start", "Start", whole),
        Column("end", "End", whole),
        Column("value", "After it", lambda value: number(value, 3)),
        Column("gain", "Gain", lambda value: number(value, 3, signed=True)),
        Column("delta_mean_turns", "Turns", change),
        Column("rules"),
    ]
    rows, swept = [], f"boards/{board}/sweep_excitement"
    for name in results.table(swept).attrs["measures"] if results.has(swept) else ():
        table = results.table(swept).rename(columns={name: "value", f"delta_{name}": "gain"})
        waiting = name == "waiting_share"  # the one measure of which less is better
        best = table.dropna(subset="gain").sort_values("gain", ascending=waiting)[:_MAX_CHANGES]
        labels = {"measure": IN_WORDS[name], "rules": results.summary(board)["rules"]}
        rows += best.assign(**labels).to_dict("records")
    about = "The changes of one jump that do most for a race of two, and their effect on its turns."
    about = f"{about} {caption(results.board(board))}"
    return Listing(f"{board}/exciting_changes", about, columns, rows, row_name="{}: {} {} {} → {}")
