"""The tables of campaigns and designed experiments, and the answer that each gives in words."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ladderlab.base.estimate import MARK, Estimate, exceeds
from ladderlab.plot.figures.campaigns import about, about_intervals, effect_in_words, leading
from ladderlab.plot.styling.style import caption
from ladderlab.plot.styling.wording import change, jump_label, number, whole
from ladderlab.report.listing import Column, Listing
from ladderlab.report.results import Results

MAX_ROWS = 300
MAX_SENTENCES = 4
_STRONGEST_PAIRS = 5
_CASES = {
    "overview": "a board, its rules and a number of players",
    "pairs": "two changes to one board",
}
_OPEN_ENDS = " A few very long games leave some effects with one bound or none."
Row = Mapping[Any, Any]


def campaigns(results: Results) -> Listing:
    """The size of every campaign."""
    columns = [
        Column("campaign", "Campaign"),
        Column("cases", "Cases", whole),
        Column("kind", "Of"),
    ]
    rows = []
    for table, kind in _CASES.items():
        for name in results.names("campaigns", table):
            found = results.table(f"campaigns/{name}/{table}")
            cases = found.attrs["pairs"] if table == "pairs" else found.boards.sum()
            rows.append({"campaign": name, "cases": cases, "kind": kind})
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


# Experiments


def experiments(results: Results) -> Listing:
    columns = [
        Column("experiment", "Experiment"),
        Column("name"),
        Column("boards", "Boards", whole),
        Column("response", "Response"),
        Column("answer", "Answer"),
    ]
    rows = []
    for name in results.names("campaigns", "effects"):
        table = results.table(f"campaigns/{name}/effects")
        facts = {"boards": table.attrs["boards"], "response": table.attrs["words"]}
        rows.append({"experiment": name, "name": name, "answer": " ".join(_answer(table))} | facts)
    return Listing("experiments", "What each experiment found.", columns, rows, "experiment")


def effects(results: Results, name: str) -> Listing:
    table = results.table(f"campaigns/{name}/effects")
    measures = [Column("effect", "Effect", change), Column("ratio", "Ratio", number)]
    by_ratios = leading(table) == "ratio"
    columns = [
        Column("contrast"),
        Column("change", "Change"),
        Column("kind"),
        Column("under", "Under"),
        *(reversed(measures) if by_ratios else measures),
        Column("boards", "Boards", whole),
    ]
    rows = [
        row | {"contrast": _name(name, row), "change": effect_in_words(row)}
        for row in table.head(MAX_ROWS).to_dict("records")
    ]
    cut = f" The first {MAX_ROWS} of {len(table):,} rows." * (len(table) > MAX_ROWS)
    said = (
        f"Experiment {name}: effects on the {table.attrs['words']}, from {about(table)} One change "
        "“with” another is their interaction: how much more it does when the other is also made. "
        "One “against” another is how much larger its effect is. Ratios are of geometric means."
        f"{_OPEN_ENDS * by_ratios}{cut}"
    )
    return Listing(f"experiments/{name}", said, columns, rows, "contrast")


def _name(experiment: str, row: Row) -> str:
    link = {"effect": "", "interaction": "with", "comparison": "against"}[row["kind"]]
    parts = experiment, row["factor"], row["level"], link, row["other_factor"], row["other_level"]
    return " ".join(filter(None, [*parts, row["under"]]))


def _answer(table: pd.DataFrame) -> Iterator[str]:
    """Which factor matters more, under each setting if there are few; or else the plain effects."""
    rows, measure, facts = table.to_dict("records"), leading(table), table.attrs
    known = [(row, found) for row in rows if (found := Estimate.from_row(row, measure))]
    compared = [pair for pair in known if pair[0]["kind"] == "comparison"]
    apart = [pair for pair in compared if pair[0]["under"]]
    told = apart if 0 < len(apart) <= MAX_SENTENCES else compared or known
    told = told if told is apart else [pair for pair in told if not pair[0]["under"]]
    if not told:
        yield "No factor has two levels with boards that finish."
        return
    for row, found in told[:MAX_SENTENCES]:
        words = (_compared if compared else _changed)(row, found, measure == "ratio")
        yield f"Under {row['under']}, {words}." if row["under"] else f"Overall, {words}."
    if remark := about_intervals(table, measure).strip():
        yield remark
    if facts["left_out"]:
        yield f"Boards with no finite value are left out: {facts['left_out']:,}."
    yield f"{MARK} marks a figure from {facts['boards']:,} random boards, with its 95% interval."


def _compared(row: Row, gap: Estimate, is_ratio: bool) -> str:
    first, second = _as_a_change(row), _as_a_change(row, "other_")
    by = "a factor of " * is_ratio
    if exceeds(gap, int(is_ratio)):
        return f"{first} matters more than {second}, by {by}{gap.text()}"
    if exceeds(int(is_ratio), gap):
        value, low, high = (1 / x if is_ratio else -x for x in (gap.value, gap.high, gap.low))
        less = Estimate(value, low, high, gap.games)
        return f"{second} matters more than {first}, by {by}{less.text()}"
    return f"these boards cannot tell whether {first} or {second} matters more ({by}{gap.text()})"


def _as_a_change(row: Row, prefix: str = "") -> str:
    """`changing snake length from 5–15 to 20–60`."""
    before, after = (row[prefix + part].replace(" to ", "–") for part in ("baseline", "level"))
    return f"changing {row[prefix + 'factor'].replace('_', ' ')} from {before} to {after}"


def _changed(row: Row, effect: Estimate, is_ratio: bool) -> str:
    verb = "multiplies" if is_ratio else "changes"
    return f"{effect_in_words(row)} {verb} it by {effect.text(signed=not is_ratio)}"
